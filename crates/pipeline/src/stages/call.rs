//! Calling the selected arms, a wave at a time, until each segment has enough candidates.

use ensemble::{Method, Stop};
use metrics::Grams;
use nn::KeepGoing;

use crate::draft::Draft;
use crate::error::Result;
use crate::models::arm_set::ArmSet;
use crate::stages::score::{ArmOutput, Score};
use crate::stages::select::Selector;
use crate::stages::translate::Translate;

/// The stage that has the selected arms translate, and their outputs scored and ranked.
#[derive(Clone, Copy)]
pub struct CallArms<'a> {
    pub translate: Translate<'a>,
    pub score: Score<'a>,
    pub selector: &'a dyn Selector,
    pub method: Method,
}

impl CallArms<'_> {
    pub fn run(&self, drafts: &mut [Draft], keep_going: KeepGoing) -> Result<()> {
        while self.next_wave(drafts, keep_going)? {}
        Ok(())
    }

    /// Plans a wave and runs it. Returns false if no draft needs another.
    pub(crate) fn next_wave(&self, drafts: &mut [Draft], keep_going: KeepGoing) -> Result<bool> {
        let alive = self.arms().names();
        for draft in drafts.iter_mut() {
            self.plan_wave(draft, &alive);
        }
        if drafts.iter().all(|draft| draft.pending.is_empty()) {
            return Ok(false);
        }
        self.call_pending(drafts, keep_going)?;
        Ok(true)
    }

    /// Runs one wave. Each arm gets all of its segments in one call, and those in memory go before any that would
    /// evict them.
    pub(crate) fn call_pending(&self, drafts: &mut [Draft], keep_going: KeepGoing) -> Result<()> {
        let timings = &self.translate.gateway.timings;
        let mut names = self.arms().names();
        names.sort_by_cached_key(|name| !self.arms().is_loaded(name));
        let mut written = Vec::new();
        for arm in names {
            let (indices, mut asking): (Vec<usize>, Vec<&mut Draft>) =
                drafts.iter_mut().enumerate().filter(|(_, draft)| draft.pending.contains(&arm)).unzip();
            if asking.is_empty() {
                continue;
            }
            let outputs = timings.time("translate", || self.translate.run(&arm, &mut asking, keep_going))?;
            for (draft, output) in indices.into_iter().zip(outputs) {
                written.push(ArmOutput { draft, arm: arm.clone(), output });
            }
        }
        timings.time("score", || self.score.run(drafts, written, keep_going))?;
        for draft in drafts.iter_mut().filter(|draft| !draft.pending.is_empty()) {
            draft.pending.clear();
            self.score.rank(draft);
        }
        Ok(())
    }

    pub fn arms(&self) -> &ArmSet {
        &self.translate.gateway.arms
    }

    /// Chooses a draft's arms for the next wave. An arm that has failed gives its place to the next in the order.
    fn plan_wave(&self, draft: &mut Draft, alive: &[String]) {
        draft.called.retain(|arm| draft.trace.candidates.iter().any(|candidate| candidate.arm == *arm));
        let mut waiting = draft.order.clone();
        waiting.retain(|arm| alive.contains(arm) && !draft.called.contains(arm));
        let missing = draft.group_size.saturating_sub(draft.called.len());
        let may_stop_early = self.may_stop_early(draft);
        if draft.trace.stop.is_none() && may_stop_early && missing > 0 && !waiting.is_empty() {
            draft.trace.stop = self.reason_to_stop(draft);
        }
        if draft.trace.stop.is_some() {
            return;
        }
        if missing > 0 {
            // The ensemble's first arm writes alone, so that its draft can be shown at once.
            let is_first = draft.called.is_empty() && draft.ensemble_choice().is_some();
            let count = if is_first || may_stop_early && draft.called.len() < 2 { 1 } else { missing };
            for arm in waiting.iter().take(count) {
                draft.call(arm);
            }
        } else if let Some(arm) = waiting.first().filter(|_| self.selector.wants_another(draft)) {
            draft.trace.notes.push(format!(
                "{} gave no usable translation, so {arm} was asked",
                draft.called.join(" and ")
            ));
            draft.call(arm);
        }
    }

    fn may_stop_early(&self, draft: &Draft) -> bool {
        let is_exploring = draft.trace.group.as_ref().is_some_and(|group| group.is_exploring);
        // Arms that take turns in memory are loaded once a round, not once a wave.
        self.method.adapts() && !self.arms().is_crowded() && !is_exploring
    }

    fn reason_to_stop(&self, draft: &Draft) -> Option<Stop> {
        let candidates = draft.contenders();
        let estimate = candidates.first()?.quality.as_ref().filter(|estimate| estimate.flags.is_empty())?;
        match (draft.called.len(), &candidates[..]) {
            (1, _) => self.method.stop(estimate.score, None),
            (2, [first, second]) => {
                let agreement = Grams::of(&first.text).agreement(&Grams::of(&second.text))[0];
                self.method.stop(estimate.score, Some(agreement.into()))
            }
            _ => None,
        }
    }
}
