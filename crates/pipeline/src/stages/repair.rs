//! Having the memory's best match compete with the arms, once it is repaired to fit the segment.

use arms::Output;
use knowledge::{Repair, merge_changes};
use nn::KeepGoing;
use project::{Candidate, Precedent};
use text::TaggedText;

use crate::draft::Draft;
use crate::error::Result;
use crate::models::gateway::Gateway;
use crate::stages::carry_over;
use crate::stages::gate::Gate;
use crate::stages::score::{ArmOutput, Score};

/// The lowest score of a match that is repaired.
const MIN_SCORE: u32 = 75;

/// The stage that adds a repaired match to the candidates.
#[derive(Clone, Copy)]
pub struct RepairMatch<'a> {
    pub gateway: &'a Gateway,
    pub score: Score<'a>,
    pub gate: Gate<'a>,
}

/// A match with none of its differences left.
struct Repaired {
    target: TaggedText,
    /// Whether only numbers, names, placeholders and end marks were replaced, so that every word is a person's.
    is_literal: bool,
}

impl RepairMatch<'_> {
    /// A literal repair becomes the draft unless it has a fault that the best candidate lacks. Any other stands beside
    /// the guided candidates, which have followed the same match and made their words agree.
    pub fn run(&self, drafts: &mut [Draft], keep_going: KeepGoing) -> Result<()> {
        for index in 0..drafts.len() {
            let Some(Repaired { target, is_literal }) = self.repair(&drafts[index], keep_going)? else {
                continue;
            };
            let draft = &mut drafts[index];
            let found = &mut draft.trace.matches[0];
            found.repaired = Some(target.clone());
            let is_same =
                |known: &&Precedent| known.source == found.source && known.target.text == found.target.text;
            let new = || Precedent::new(found.source.clone(), found.target.clone(), found.origin.clone());
            let precedent = draft.precedents.iter().find(is_same).cloned().unwrap_or_else(new);
            let Some(best) = draft.trace.proposal().filter(|best| best.text != target.text) else { continue };
            let checker = self.gate.checker;
            let has_fewer_terms =
                checker.term_faults(draft, &target.text) > checker.term_faults(draft, &best.text);
            let objection = self
                .gate
                .new_fault(draft, (&best.text, Vec::new()), (&target.text, Vec::new()))
                .or_else(|| carry_over::find(checker, draft, &best.text, &target.text, &[&precedent]))
                .or_else(|| has_fewer_terms.then(|| "it lacks a term of the glossary".into()));
            if let Some(cause) = objection {
                draft
                    .trace
                    .notes
                    .push(format!("a similar sentence from the memory was adapted, but not used: {cause}"));
                draft.trace.matches[0].repaired = None;
                continue;
            }
            let output = Output { text: target.text, borrowed: vec![precedent.key], ..Output::default() };
            draft.precedents.push(precedent);
            self.score.run(
                drafts,
                vec![ArmOutput { draft: index, arm: Candidate::REPAIRED.into(), output }],
                keep_going,
            )?;
            let trace = &mut drafts[index].trace;
            if is_literal {
                trace.candidates.rotate_right(1);
                if let Some(fusion) = &mut trace.fusion {
                    fusion.objection = Some("the memory has nearly the same sentence".into());
                }
            }
        }
        Ok(())
    }

    /// Repairs a draft's best match. `None` means that it has no high one, or that some difference cannot be mended.
    fn repair(&self, draft: &Draft, keep_going: KeepGoing) -> Result<Option<Repaired>> {
        let Some(found) = draft.trace.matches.first().filter(|found| found.score >= MIN_SCORE) else {
            return Ok(None);
        };
        let repair =
            Repair::new(&found.source.text, &found.target, draft.source(), &self.gate.checker.glossary);
        // An equal source that was not filled in has another context, and may mean something else there.
        if repair.is_complete {
            return Ok(Some(Repaired {
                is_literal: !repair.swaps_terms && found.score < 100,
                target: repair.target,
            }));
        }
        // An arm translates both sources, and what differs between its two texts is carried over to the match.
        let arms = &self.gateway.arms;
        let arm =
            draft.contenders().into_iter().map(|candidate| &candidate.arm).find(|arm| arms.is_local(arm));
        let may_be_read = !found.is_confidential && !self.gateway.guards.hides();
        let Some(arm) = arm.filter(|_| may_be_read) else { return Ok(None) };
        let translate = || self.gateway.translate_texts(arm, [&*repair.source, draft.source()], keep_going);
        let [old, new] = &self.gateway.timings.time("translate", translate)?[..] else { return Ok(None) };
        Ok(merge_changes(&old.text, &new.text, &repair.target)
            .map(|target| Repaired { target, is_literal: false }))
    }
}
