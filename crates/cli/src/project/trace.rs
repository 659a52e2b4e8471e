//! Why a segment got its translation.

use anyhow::Result;
use workbench::{Candidate, Choice, Segment, Trace};

use crate::output::{json_lines, print, score, table};
use crate::qe::reasons;

pub fn show(trace: &Trace, segment: &Segment, as_json: bool) -> Result<()> {
    if as_json {
        return print(json_lines([trace])?);
    }
    let candidates = trace.candidates.iter().map(|candidate| row(candidate, &segment.source.text));
    let scorer = trace.candidates.iter().find_map(|candidate| candidate.quality.as_ref());
    let parts = [
        trace.choice.as_ref().map(choice),
        Some(table(["qe", "complete", "faithful", "reward", "arm", "candidate"], candidates)),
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

fn row(Candidate { arm, text, quality, warnings, reward, .. }: &Candidate, source: &str) -> [String; 6] {
    let reasons = quality.as_ref().map_or(warnings.clone(), |estimate| reasons(estimate, source, text));
    let directions = quality.as_ref().and_then(|estimate| estimate.directions);
    [
        score(quality.as_ref().map(|estimate| estimate.score)),
        score(directions.map(|both| both.completeness)),
        score(directions.map(|both| both.faithfulness)),
        score(*reward),
        arm.clone(),
        reasons.iter().fold(text.clone(), |line, reason| format!("{line} [{reason}]")),
    ]
}
