//! Having an arm write each segment as its precedents would have it, and also plainly, to compare.

use arms::{Hints, Input, Output};
use knowledge::Matcher;
use nn::KeepGoing;

use crate::draft::Draft;
use crate::error::Result;
use crate::models::gateway::Gateway;
use crate::precedents::is_near;
use crate::stages::gate::Gate;
use crate::stages::respell::respell;

/// The stage that gets an arm's guided outputs, and falls back on the plain ones where those are safer.
#[derive(Clone, Copy)]
pub struct Guide<'a> {
    pub gateway: &'a Gateway,
    pub gate: Gate<'a>,
}

impl Guide<'_> {
    /// Returns an output for each draft under its `hints`, or none at all if the arm has failed.
    pub fn run(
        &self,
        arm: &str,
        drafts: &mut [&mut Draft],
        hints: &[Hints],
        keep_going: KeepGoing,
    ) -> Result<Vec<Output>> {
        let unguided: Vec<Hints> =
            hints.iter().map(|hints| Hints { precedents: Vec::new(), ..hints.clone() }).collect();
        let guided: Vec<usize> =
            (0..drafts.len()).filter(|&index| !hints[index].precedents.is_empty()).collect();
        // Both go in one call, since a second sentence in a batch costs far less than the first.
        let mut inputs: Vec<Input> =
            drafts.iter().zip(&unguided).map(|(draft, hints)| draft.input(hints)).collect();
        inputs.extend(guided.iter().map(|&index| drafts[index].input(&hints[index])));
        let mut outputs = self.gateway.translate(arm, &inputs, keep_going)?;
        let attempts = outputs.split_off(drafts.len().min(outputs.len()));

        // Where a near match has misled the model, the other precedents may still have words to lend.
        let mut retries = Vec::new();
        for (index, attempt) in guided.into_iter().zip(attempts) {
            let draft = &mut *drafts[index];
            if !self.adopt(arm, draft, &mut outputs[index], attempt) && self.drop_near_matches(draft) {
                retries
                    .push((index, Hints { precedents: draft.guidance.clone(), ..unguided[index].clone() }));
            }
        }
        retries.retain(|(_, hints)| !hints.precedents.is_empty());
        let inputs: Vec<Input> = retries.iter().map(|(index, hints)| drafts[*index].input(hints)).collect();
        for ((index, _), attempt) in retries.iter().zip(self.gateway.translate(arm, &inputs, keep_going)?) {
            self.adopt(arm, drafts[*index], &mut outputs[*index], attempt);
        }
        Ok(outputs)
    }

    /// Puts a guided `attempt` in the place of the plain `output`. Returns false if the gate objects.
    fn adopt(&self, arm: &str, draft: &mut Draft, output: &mut Output, mut attempt: Output) -> bool {
        respell(&mut attempt, &draft.precedents);
        if attempt.text == output.text {
            return true;
        }
        if let Some(cause) = self.gate.objection_to_guidance(draft, output, &attempt) {
            draft.trace.notes.push(format!(
                "{arm} tried to follow your earlier translations, but its plain draft was kept: {cause}"
            ));
            return false;
        }
        draft.plain_outputs.insert(arm.into(), std::mem::replace(output, attempt));
        true
    }

    /// Takes the near matches out of a draft's guidance. Returns whether it had any.
    fn drop_near_matches(&self, draft: &mut Draft) -> bool {
        let from = &self.gate.checker.pair.from;
        let matcher = Matcher::new(draft.source(), from);
        let near = draft.precedents.iter().filter(|precedent| is_near(&matcher, precedent, from));
        let near: Vec<u32> = near.map(|precedent| precedent.key).collect();
        draft.guidance.extract_if(.., |precedent| near.contains(&precedent.key)).count() > 0
    }
}
