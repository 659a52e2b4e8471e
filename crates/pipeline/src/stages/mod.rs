//! The stages, and the order in which a round of segments takes them.
//!
//! Each stage is a type that holds only what it needs, and its `run` changes the round's drafts. A [`Pipeline`] owns
//! the parts that they share.

pub mod adapt;
mod call;
mod carry_over;
mod correct;
mod fuse;
pub mod gate;
mod guide;
pub mod hints;
mod inflect;
mod judge;
mod meaning;
mod mixed_source;
mod rank;
mod repair;
mod respell;
pub mod retrieve;
pub mod score;
pub mod select;
pub mod splice;
pub mod tag;
pub mod terms;
#[cfg(test)]
mod tests;
pub mod translate;
pub mod typeset;

use ensemble::Method;
use nn::KeepGoing;
use store::Segment;

use crate::checker::Checker;
use crate::draft::Draft;
use crate::error::Result;
use crate::models::fusion_model::FusionModel;
use crate::models::gateway::Gateway;
use crate::scorer::Scorer;
use crate::stages::adapt::AdaptToNotes;
use crate::stages::call::CallArms;
use crate::stages::correct::Correct;
use crate::stages::fuse::Fuse;
use crate::stages::gate::Gate;
use crate::stages::guide::Guide;
use crate::stages::repair::RepairMatch;
use crate::stages::retrieve::Retrieve;
use crate::stages::score::Score;
use crate::stages::select::Selector;
use crate::stages::splice::{Splicer, Voting};
use crate::stages::tag::PlaceTags;
use crate::stages::terms::EnforceTerms;
use crate::stages::translate::Translate;
use crate::stages::typeset::ChooseTypography;

/// All that turns segments into drafts in one job. An experiment passes in its own arms, selector, scorer or rules.
pub struct Pipeline {
    /// The door to the arms.
    pub gateway: Gateway,
    /// The rules and lists that candidates are checked against.
    pub checker: Checker,
    /// The models that embed, estimate and rank.
    pub scorer: Box<dyn Scorer>,
    /// The policy that chooses the arms.
    pub selector: Box<dyn Selector>,
    /// The look-up of terms, notes and matches. `None` means that the arms get the source alone.
    pub retrieve: Option<Retrieve>,
    /// The choice of typography. `None` means that the arms' texts stay as they were written.
    pub typography: Option<ChooseTypography>,
    /// How many arms are called, and whether their candidates are corrected and fused.
    pub method: Method,
    /// The weights of the candidates in a correction or a fusion.
    pub voting: Voting,
    /// The trained fusion model. `None` means consensus fusion.
    pub fusion_model: Option<FusionModel>,
    /// Whether a line break within a segment is the author's, and not just where a line was full.
    pub has_hard_lines: bool,
    /// The device and the precision, as in "CPU, int8".
    pub backend: String,
}

/// Takes a round's drafts before they are finished.
pub(crate) type OnFirstDrafts<'a> = dyn Fn(&[Draft]) -> Result<()> + 'a;

/// Whether anybody is waiting for a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pace {
    Background,
    /// The user is waiting, so no arm is swapped into memory.
    Urgent,
}

impl Pipeline {
    /// Takes one round of segments through all stages.
    pub(crate) fn draft(
        &self,
        segments: Vec<Segment>,
        pace: Pace,
        keep_going: KeepGoing,
    ) -> Result<Vec<Draft>> {
        self.draft_in_steps(segments, pace, None, keep_going)
    }

    /// Like [`Self::draft`]. Under the ensemble, `on_first_drafts` gets the round as soon as one arm has written.
    pub(crate) fn draft_in_steps(
        &self,
        segments: Vec<Segment>,
        pace: Pace,
        on_first_drafts: Option<&OnFirstDrafts>,
        keep_going: KeepGoing,
    ) -> Result<Vec<Draft>> {
        let timings = &self.gateway.timings;
        let (blank, mut round): (Vec<Draft>, Vec<Draft>) =
            segments.into_iter().map(Draft::new).partition(|draft| draft.segment.source.is_blank());
        let drafts = &mut round[..];
        self.prepare(drafts);
        timings.time("embed", || self.scorer.embed(drafts, keep_going))?;
        if let Some(retrieve) = &self.retrieve {
            timings.time("look up", || retrieve.run(drafts))?;
        }
        if let Some(typography) = &self.typography {
            timings.time("look up", || typography.run(drafts, &self.gateway.arms))?;
        }
        timings.time("choose", || self.select(drafts, pace))?;
        let has_more_to_come = |draft: &Draft| draft.ensemble_choice().is_some() && draft.group_size > 1;
        if let Some(show) = on_first_drafts.filter(|_| drafts.iter().any(has_more_to_come)) {
            self.call_arms().next_wave(drafts, keep_going)?;
            timings.time("tag", || self.place_tags().run(drafts, keep_going))?;
            show(drafts)?;
        }
        self.call_arms().run(drafts, keep_going)?;
        if self.method.kind.corrects() {
            timings.time("correct", || self.correct().run(drafts, keep_going))?;
        }
        if self.method.kind.fuses() {
            timings.time("fuse", || self.fuse().run(drafts, keep_going))?;
        }
        if self.retrieve.as_ref().is_some_and(|retrieve| retrieve.precedents.is_some()) {
            self.repair_match().run(drafts, keep_going)?;
        }
        self.adapt_to_notes().run(drafts, keep_going)?;
        self.observe_other_arms(drafts, keep_going)?;
        timings.time("tag", || self.place_tags().run(drafts, keep_going))?;
        for draft in drafts {
            draft.trace.failures = self.gateway.arms.failures();
        }
        round.extend(blank);
        Ok(round)
    }

    /// Has the arms read each source line by line, where its breaks are the author's.
    fn prepare(&self, drafts: &mut [Draft]) {
        for draft in drafts.iter_mut().filter(|_| self.has_hard_lines) {
            let lines = draft.segment.source.with_line_feeds();
            // A name that a break divides might not be known for one.
            if !draft.source().contains(['\n', '\r'])
                && self.gateway.guards.hides_alike(draft.source(), &lines.text)
            {
                draft.read_as_lines(&lines);
            }
        }
    }

    /// Lets the selector choose. In an urgent round, arms that are out of memory come only after all others.
    fn select(&self, drafts: &mut [Draft], pace: Pace) -> Result<()> {
        let arms = &self.gateway.arms;
        let names = arms.names();
        let is_eligible =
            |name: &&str| pace == Pace::Background || !arms.is_crowded() || arms.is_loaded(name);
        let (mut eligible, mut reserves): (Vec<&str>, Vec<&str>) =
            names.iter().map(String::as_str).partition(is_eligible);
        if eligible.is_empty() {
            eligible = std::mem::take(&mut reserves);
        }
        self.selector.select(drafts, &eligible)?;
        for draft in drafts {
            draft.order.extend(reserves.iter().map(ToString::to_string));
        }
        Ok(())
    }

    fn observe_other_arms(&self, drafts: &mut [Draft], keep_going: KeepGoing) -> Result<()> {
        for draft in drafts.iter_mut() {
            draft.pending = self.selector.arms_to_observe(draft);
        }
        if drafts.iter().all(|draft| draft.pending.is_empty()) {
            return Ok(());
        }
        self.call_arms().call_pending(drafts, keep_going)
    }

    fn gate(&self) -> Gate<'_> {
        Gate { checker: &self.checker, scorer: &*self.scorer, timings: &self.gateway.timings }
    }

    fn splicer(&self) -> Splicer<'_> {
        Splicer { gateway: &self.gateway, score: self.score(), voting: self.voting }
    }

    pub(crate) fn translate(&self) -> Translate<'_> {
        Translate {
            gateway: &self.gateway,
            guide: Guide { gateway: &self.gateway, gate: self.gate() },
            terms: EnforceTerms { gateway: &self.gateway, gate: self.gate() },
        }
    }

    fn score(&self) -> Score<'_> {
        Score { scorer: &*self.scorer, checker: &self.checker }
    }

    fn call_arms(&self) -> CallArms<'_> {
        CallArms {
            translate: self.translate(),
            score: self.score(),
            selector: &*self.selector,
            method: self.method,
        }
    }

    fn correct(&self) -> Correct<'_> {
        Correct {
            gateway: &self.gateway,
            call_arms: self.call_arms(),
            scorer: &*self.scorer,
            splicer: self.splicer(),
            method: self.method,
        }
    }

    fn fuse(&self) -> Fuse<'_> {
        Fuse {
            gateway: &self.gateway,
            scorer: &*self.scorer,
            splicer: self.splicer(),
            model: self.fusion_model.as_ref(),
            preset: self.method.preset,
        }
    }

    fn repair_match(&self) -> RepairMatch<'_> {
        RepairMatch { gateway: &self.gateway, score: self.score(), gate: self.gate() }
    }

    pub(crate) fn adapt_to_notes(&self) -> AdaptToNotes<'_> {
        AdaptToNotes { gateway: &self.gateway, score: self.score(), gate: self.gate() }
    }

    pub(crate) fn place_tags(&self) -> PlaceTags<'_> {
        PlaceTags { gateway: &self.gateway, scorer: &*self.scorer }
    }
}
