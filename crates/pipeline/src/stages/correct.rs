//! The Competitive Correction Block (<https://arxiv.org/abs/2501.15219>, algorithm 1): a candidate that lags far
//! behind the one before it is improved with the help of arms that the DQN rejected.

use arms::{Hints, Input, Output};
use ensemble::{Method, Passage, Preset};
use metrics::Grams;
use nn::KeepGoing;
use project::{Attempt, Candidate, Correction, NoteMeans};
use quality::{CopiedParts, Estimate};

use crate::checker::decoding_flags;
use crate::draft::{Corrected, Draft};
use crate::error::Result;
use crate::models::gateway::Gateway;
use crate::scorer::{Offer, Scorer};
use crate::stages::call::CallArms;
use crate::stages::hints::all_hints;
use crate::stages::rank;
use crate::stages::splice::{Budget, Splicer, Splicing, passage_of};
use crate::stages::typeset::typeset;

/// An answer that shares less of its letters than this with every candidate is no translation of the source.
const MIN_LIKENESS: f32 = 0.2;
/// A repair gets few trials, as most repaired candidates still lose to the best.
const BUDGET: Budget = Budget { trials: 2, min_gain: 0.0 };

/// The stage that corrects weak candidates, with the enhancer or else by span repair.
#[derive(Clone, Copy)]
pub struct Correct<'a> {
    pub gateway: &'a Gateway,
    pub call_arms: CallArms<'a>,
    pub scorer: &'a dyn Scorer,
    pub splicer: Splicer<'a>,
    pub method: Method,
}

/// A correction that is due.
struct Case {
    /// The draft's index in the round.
    draft: usize,
    /// The index among the draft's corrections.
    step: usize,
    weak: Candidate,
    /// The candidates to draw on.
    helpers: Vec<Candidate>,
}

/// What is offered in place of a weak candidate.
struct Replacement {
    passage: Passage,
    estimate: Option<Estimate>,
    /// The enhancer's name and its prompt. `None` means span repair.
    enhancer: Option<(String, String)>,
}

impl Correct<'_> {
    pub fn run(&self, drafts: &mut [Draft], keep_going: KeepGoing) -> Result<()> {
        let groups: Vec<Vec<String>> = drafts.iter().map(|draft| draft.called.clone()).collect();
        for draft in drafts.iter_mut().filter(|draft| draft.trace.stop.is_none()) {
            self.measure_margins(draft);
        }
        self.call_arms.call_pending(drafts, keep_going)?;
        let mut cases = Vec::new();
        for (index, draft) in drafts.iter().enumerate() {
            cases.extend(due_cases(index, draft, &groups[index]));
        }
        let mut answers = self.enhance(drafts, &cases, keep_going)?.into_iter();
        let mut enhanced = Vec::new();
        for case in &cases {
            let answer = answers.next().transpose();
            enhanced.push(answer.unwrap_or_else(|refusal| {
                drafts[case.draft].trace.notes.push(refusal);
                None
            }));
        }
        let unanswered: Vec<&Case> = cases
            .iter()
            .zip(&enhanced)
            .filter(|(_, answer)| answer.is_none())
            .map(|(case, _)| case)
            .collect();
        let mut repairs = self.repair(drafts, &unanswered, keep_going)?.into_iter();
        for (case, answer) in cases.iter().zip(enhanced) {
            let draft = &mut drafts[case.draft];
            let Some(replacement) = answer.or_else(|| repairs.next()) else { continue };
            if let Some((name, _)) = &replacement.enhancer {
                draft.record_all_notes(name, NoteMeans::Prompt);
            }
            self.settle(draft, case, replacement);
        }
        // The paper fuses only the group, and not the arms that were called to help it.
        if self.method.preset == Preset::Paper {
            for (draft, group) in drafts.iter_mut().zip(groups) {
                draft.called = group;
            }
        }
        Ok(())
    }

    /// Records each candidate's margin, and calls the rejected arms if one reaches the threshold.
    fn measure_margins(&self, draft: &mut Draft) {
        let threshold = self.method.threshold();
        let trusted = draft.ensemble_choice().and_then(|choice| choice.chosen().next()).map(String::from);
        // The ensemble spends a correction only on its most trusted arm's candidate, as no other is likely to win by it.
        let pairs = draft.trace.candidates.windows(2);
        for pair in pairs.filter(|pair| trusted.as_ref().is_none_or(|arm| pair[1].arm == *arm)) {
            let margin = (pair[0].score() - pair[1].score()).abs();
            draft.trace.corrections.push(Correction {
                arm: pair[1].arm.clone(),
                margin,
                threshold,
                attempt: None,
            });
        }
        if draft.trace.corrections.iter().any(|step| step.margin >= threshold) {
            let alive = self.gateway.arms.names();
            let mut rejected = draft.order.clone();
            rejected.retain(|arm| alive.contains(arm) && !draft.called.contains(arm));
            for arm in rejected.iter().take(self.method.reserves()) {
                draft.call(arm);
            }
        }
    }

    /// Returns for each case the enhancer's replacement, or why its answer is none. Without an enhancer that works,
    /// it returns nothing.
    fn enhance(
        &self,
        drafts: &[Draft],
        cases: &[Case],
        keep_going: KeepGoing,
    ) -> Result<Vec<std::result::Result<Replacement, String>>> {
        let timings = &self.gateway.timings;
        let hints: Vec<Hints> = cases.iter().map(|case| case.hints(&drafts[case.draft])).collect();
        let inputs: Vec<Input> =
            cases.iter().zip(&hints).map(|(case, hints)| drafts[case.draft].input(hints)).collect();
        let Some((name, mut outputs)) =
            timings.time("translate", || self.gateway.enhance(&inputs, keep_going))?
        else {
            return Ok(Vec::new());
        };
        for (case, output) in cases.iter().zip(&mut outputs) {
            let draft = &drafts[case.draft];
            output.text = typeset(self.splicer.score.checker, draft, draft.unlabelled(&output.text).0);
        }
        let offers: Vec<Offer> = cases
            .iter()
            .zip(&outputs)
            .map(|(case, output)| Offer::new(&drafts[case.draft], &name, &output.text))
            .collect();
        let estimates = timings.time("score", || self.scorer.estimate(&offers, keep_going))?;
        let mut answers = Vec::new();
        for (index, estimate) in estimates.into_iter().enumerate() {
            let case = &cases[index];
            answers.push(match self.fault_of_answer(&drafts[case.draft], &case.weak, &outputs[index]) {
                Some(fault) => Err(format!(
                    "{name}'s correction of {} was set aside for span repair: {fault}",
                    case.weak.arm
                )),
                None => Ok(Replacement {
                    passage: Passage::new(&name, &outputs[index].text),
                    estimate: Some(estimate),
                    enhancer: Some((name.clone(), self.gateway.prompt_for(&inputs[index]))),
                }),
            });
        }
        Ok(answers)
    }

    fn fault_of_answer(&self, draft: &Draft, weak: &Candidate, answer: &Output) -> Option<String> {
        if let Some(flag) = decoding_flags(answer).first() {
            return Some(flag.to_string());
        }
        let grams = Grams::of(&answer.text);
        let is_alike =
            |candidate: &Candidate| grams.agreement(&Grams::of(&candidate.text))[1] >= MIN_LIKENESS;
        if !draft.trace.candidates.iter().any(is_alike) {
            return Some("the answer is like none of the translations".into());
        }
        if let Some(flag) = self.splicer.score.checker.new_fault(draft, &weak.flags, &answer.text) {
            return Some(flag.to_string());
        }
        if !CopiedParts::of(draft.source(), &weak.text).survive_in(&answer.text) {
            return Some("it changes a number or a placeholder".into());
        }
        None
    }

    /// Swaps into each weak candidate the helpers' spans that all the candidates together favour.
    fn repair(
        &self,
        drafts: &mut [Draft],
        cases: &[&Case],
        keep_going: KeepGoing,
    ) -> Result<Vec<Replacement>> {
        let splicing = |case: &&Case| {
            let draft = &drafts[case.draft];
            let vote = |one: &Candidate| (passage_of(one), self.splicer.vote(draft, &one.arm, one.score()));
            Splicing {
                draft: case.draft,
                start: passage_of(&case.weak),
                donors: case.helpers.iter().map(passage_of).collect(),
                votes: draft.contenders().into_iter().map(vote).collect(),
            }
        };
        let splicings: Vec<Splicing> = cases.iter().map(splicing).collect();
        let passages = self.splicer.run(drafts, &splicings, BUDGET, keep_going)?;
        let texts: Vec<String> = passages.iter().map(Passage::text).collect();
        let offers = cases.iter().zip(&texts).map(|(case, text)| (&drafts[case.draft], text.as_str()));
        let mut estimates = self.splicer.estimate(offers, keep_going)?.into_iter();
        let replacement = |passage| Replacement { passage, estimate: estimates.next(), enhancer: None };
        Ok(passages.into_iter().map(replacement).collect())
    }

    /// Keeps or rejects a replacement. The default preset keeps it only if the reward model prefers it, among the same
    /// rivals.
    fn settle(
        &self,
        draft: &mut Draft,
        case: &Case,
        Replacement { passage, estimate, enhancer }: Replacement,
    ) {
        let weak = &case.weak;
        let after = passage.text();
        let mut rivals =
            vec![Candidate { text: after.clone(), quality: estimate, reward: None, ..weak.clone() }];
        rivals.extend(draft.trace.candidates.iter().filter(|rival| rival.arm != weak.arm).cloned());
        rank::reward(self.scorer, draft, &mut rivals);
        let reward_before = weak.score();
        let reward_after = if after == weak.text.trim() { reward_before } else { rivals[0].score() };
        let objection = if after == weak.text.trim() {
            Some("nothing better was found".into())
        } else if self.method.preset == Preset::Default && reward_after <= reward_before {
            Some("the reward model prefers the original".into())
        } else {
            self.splicer.score.checker.new_fault(draft, &weak.flags, &after).map(|flag| flag.to_string())
        };
        let is_kept = objection.is_none();
        let (enhancer, prompt) = enhancer.unzip();
        if is_kept {
            draft.corrected.push(Corrected {
                arm: weak.arm.clone(),
                passage,
                reward: reward_after,
                is_new: enhancer.is_some(),
            });
        }
        let before = weak.text.clone();
        let attempt =
            Attempt { enhancer, prompt, before, after, reward_before, reward_after, is_kept, objection };
        draft.trace.corrections[case.step].attempt = Some(attempt);
    }
}

impl Case {
    fn hints(&self, draft: &Draft) -> Hints {
        let candidates = [&self.weak].into_iter().chain(&self.helpers);
        let drafts = candidates.map(|candidate| (candidate.text.clone(), candidate.score())).collect();
        Hints { drafts, ..all_hints(&draft.trace) }
    }
}

/// Returns a draft's corrections that are due. With no rejected arm to draw on, the rest of the `group` serves.
fn due_cases(index: usize, draft: &Draft, group: &[String]) -> Vec<Case> {
    let (members, rejected): (Vec<&Candidate>, Vec<&Candidate>) =
        draft.contenders().into_iter().partition(|candidate| group.contains(&candidate.arm));
    let helpers = if rejected.is_empty() { members } else { rejected };
    let mut cases = Vec::new();
    for (step, correction) in draft.trace.corrections.iter().enumerate() {
        if correction.margin >= correction.threshold
            && let Some(weak) = draft.candidate(&correction.arm)
        {
            let others = helpers.iter().copied().filter(|helper| helper.arm != weak.arm);
            cases.push(Case { draft: index, step, weak: weak.clone(), helpers: others.cloned().collect() });
        }
    }
    cases
}
