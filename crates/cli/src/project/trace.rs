//! Why a segment got its translation.

use anyhow::Result;
use workbench::{Candidate, Choice, Correction, Fusion, Group, Segment, Stop, Trace};

use crate::output::{json_lines, print, score, table};
use crate::qe::reasons;

pub fn show(trace: &Trace, segment: &Segment, as_json: bool) -> Result<()> {
    if as_json {
        return print(json_lines([trace])?);
    }
    let fused = trace.fusion.as_ref().map(|fusion| &fusion.candidate);
    let candidates =
        trace.candidates.iter().chain(fused).map(|candidate| row(candidate, &segment.source.text));
    let scorer = trace.candidates.iter().find_map(|candidate| candidate.quality.as_ref());
    let notes = trace.failures.iter().map(ToString::to_string).chain(trace.notes.clone()).map(|note| [note]);
    let terms = trace.terms.iter().map(|term| [format!("{} -> {}", term.source, term.target)]);
    let matches = trace
        .matches
        .iter()
        .map(|found| [found.score.to_string(), format!("{} -> {}", found.source.text, found.target.text)]);
    let cultural = trace.cultural_notes.iter().map(|used| {
        let uses: Vec<String> =
            used.uses.iter().map(|one| format!("{} for {}", one.means, one.arm)).collect();
        [
            score(Some(used.hit.score.into())),
            if uses.is_empty() { "-".into() } else { uses.join(", ") },
            used.hit.note.concept.clone(),
        ]
    });
    let parts = [
        trace.is_from_memory.then(|| "An exact match, so no model ran\n".into()),
        (!trace.matches.is_empty()).then(|| table(["score", "memory"], matches)),
        (!trace.terms.is_empty()).then(|| table(["terms"], terms)),
        (!trace.cultural_notes.is_empty()).then(|| table(["score", "used as", "cultural note"], cultural)),
        trace.policy.filter(|policy| policy.follows_dqn()).map(|policy| format!("Driven by {policy}\n")),
        trace.choice.as_ref().map(choice),
        trace.group.as_ref().map(|found| group(found, trace)),
        Some(table(["qe", "complete", "faithful", "reward", "arm", "candidate"], candidates)),
        (!trace.corrections.is_empty()).then(|| {
            table(["margin", "threshold", "arm", "correction"], trace.corrections.iter().map(correction))
        }),
        trace.fusion.as_ref().map(fusion),
        (notes.clone().count() > 0).then(|| table(["notes"], notes)),
        scorer.map(|quality| format!("qe: {}\n", quality.scorer)),
    ];
    print(parts.into_iter().flatten().collect::<Vec<_>>().join("\n"))
}

fn choice(choice: &Choice) -> String {
    let arms = choice.arms.iter().map(|arm| {
        let name = format!("{}{}", arm.arm, if arm.chosen { " (chosen)" } else { "" });
        [score(arm.estimate), format!("{:+.3}", arm.bonus), arm.pulls.to_string(), name]
    });
    format!("Policy: {}\n{}", choice.policy, table(["estimate", "bonus", "pulls", "arm"], arms))
}

fn group(group: &Group, trace: &Trace) -> String {
    let arms = group.arms.iter().map(|arm| {
        let has_run = trace.candidates.iter().any(|candidate| candidate.arm == arm.arm);
        [
            score(arm.value),
            if has_run { "yes" } else { "no" }.into(),
            format!("{}{}", arm.arm, if arm.chosen { " (in the group)" } else { "" }),
        ]
    });
    let stop = match trace.stop {
        Some(Stop::Easy) => ", stopped because the first candidate scored high",
        Some(_) => ", stopped because the first two agreed",
        None => "",
    };
    format!("DQN: epsilon {:.2}{stop}\n{}", group.epsilon, table(["q-value", "ran", "arm"], arms))
}

fn correction(step: &Correction) -> [String; 4] {
    let outcome = step.attempt.as_ref().map_or("not needed".into(), |attempt| {
        let verdict =
            attempt.objection.as_ref().map_or("kept".into(), |objection| format!("rejected, as {objection}"));
        let by = attempt.enhancer.as_deref().unwrap_or("span repair");
        format!(
            "{verdict} ({by}, {:.3} -> {:.3}): {}",
            attempt.reward_before, attempt.reward_after, attempt.after
        )
    });
    [score(Some(step.margin)), score(Some(step.threshold)), step.arm.clone(), outcome]
}

fn fusion(fusion: &Fusion) -> String {
    let spans = fusion.origins.iter().map(|span| {
        [span.arm.clone(), fusion.candidate.text.chars().take(span.end).skip(span.start).collect()]
    });
    let objection = fusion.objection.as_ref().map(|objection| format!("Not used, as {objection}\n"));
    table(["from", "fused text"], spans) + &objection.unwrap_or_default()
}

fn row(
    Candidate { arm, text, quality, warnings, reward, own_estimate, .. }: &Candidate,
    source: &str,
) -> [String; 6] {
    let reasons = quality.as_ref().map_or(warnings.clone(), |estimate| reasons(estimate, source, text));
    let directions = quality.as_ref().and_then(|estimate| estimate.directions);
    [
        score(quality.as_ref().map(|estimate| estimate.score)),
        score(directions.map(|both| both.completeness)),
        score(directions.map(|both| both.faithfulness)),
        score(*reward),
        own_estimate.map_or(arm.clone(), |own| format!("{arm} (its own estimate: {own:.2})")),
        reasons.iter().fold(text.clone(), |line, reason| format!("{line} [{reason}]")),
    ]
}
