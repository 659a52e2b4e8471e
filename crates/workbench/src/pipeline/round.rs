//! The steps that a group of segments takes together: embed, choose, translate, score, store.

use std::cell::RefCell;
use std::time::Instant;

use arms::{Hints, Input, Output};
use nn::KeepGoing;
use quality::{Flag, Pair};
use store::{NewCandidate, Proposal, Segment};
use text::TaggedText;

use super::Summary;
use super::assessor::{Assessor, Meaning, Offer};
use super::pool::Pool;
use crate::learner::Learner;
use crate::{Candidate, Project, Result, Trace};

/// Its methods take `&self`, because the cursor's round runs inside a pause of another.
pub(super) struct Pipeline<'a> {
    pub project: &'a Project,
    pub session: i64,
    pub pool: Pool<'a>,
    /// Without one, nothing is scored.
    pub assessor: Option<Assessor>,
    pub learner: RefCell<Learner<'a>>,
    pub seed: u32,
    pub summary: RefCell<Summary>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    Background,
    /// The user is waiting, so no arm is swapped into memory.
    Urgent,
}

/// A segment on its way.
pub(super) struct Draft {
    pub segment: Segment,
    pub trace: Trace,
    meaning: Meaning,
    outputs: Vec<(String, Output)>,
}

impl Draft {
    fn new(segment: Segment) -> Self {
        Self { segment, trace: Trace::default(), meaning: Meaning::default(), outputs: Vec::new() }
    }

    fn offers(&self) -> impl Iterator<Item = Offer<'_>> {
        let (source, source_reading) = (&self.segment.source.text, self.meaning.reading.as_deref());
        self.outputs.iter().map(move |(arm, output)| Offer {
            arm,
            pair: Pair { source, source_reading, translation: &output.text },
            log_probability: output.log_probability,
        })
    }

    fn needs_an_arm(&self) -> bool {
        self.outputs.is_empty() && !self.segment.source.is_blank()
    }
}

impl Pipeline<'_> {
    pub fn draft(&self, segments: Vec<Segment>, pace: Pace, keep_going: KeepGoing) -> Result<Vec<Draft>> {
        let mut drafts: Vec<Draft> = segments.into_iter().map(Draft::new).collect();
        self.timed("embed", || self.embed_sources(&mut drafts, keep_going))?;
        // The segments of an arm that fails are chosen for again.
        while drafts.iter().any(Draft::needs_an_arm) {
            let mut open: Vec<&mut Draft> = drafts.iter_mut().filter(|draft| draft.needs_an_arm()).collect();
            self.timed("choose", || self.choose(&mut open, pace))?;
            self.timed("translate", || self.translate(&mut open, keep_going))?;
        }
        self.timed("score", || self.score(&mut drafts, keep_going))?;
        Ok(drafts)
    }

    fn embed_sources(&self, drafts: &mut [Draft], keep_going: KeepGoing) -> Result<()> {
        let Some(assessor) = &self.assessor else { return Ok(()) };
        let open: Vec<&mut Draft> = drafts.iter_mut().filter(|draft| draft.needs_an_arm()).collect();
        let sources: Vec<_> =
            open.iter().map(|draft| (draft.segment.id, draft.segment.source.text.as_str())).collect();
        let meanings = assessor.meanings(self.project, &sources, keep_going)?;
        open.into_iter().zip(meanings).for_each(|(draft, meaning)| draft.meaning = meaning);
        Ok(())
    }

    fn choose(&self, drafts: &mut [&mut Draft], pace: Pace) -> Result<()> {
        let mut names = self.pool.names();
        if pace == Pace::Urgent
            && self.pool.is_crowded()
            && names.iter().any(|name| self.pool.is_at_hand(name))
        {
            names.retain(|name| self.pool.is_at_hand(name));
        }
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let mut round = self.learner.borrow_mut().start_round()?;
        for draft in drafts {
            let seed = u64::from(self.seed) << 32 ^ draft.segment.id.cast_unsigned();
            draft.trace.choice = Some(round.choose(&names, &draft.meaning.vector, seed));
            draft.trace.failures = self.pool.failures();
        }
        Ok(())
    }

    /// Each arm gets all of its segments in one call, and those in memory go before any that would evict them.
    fn translate(&self, drafts: &mut [&mut Draft], keep_going: KeepGoing) -> Result<()> {
        let mut names = self.pool.names();
        names.sort_by_cached_key(|name| !self.pool.is_at_hand(name));
        for arm in names {
            let is_chosen = |draft: &&mut &mut Draft| {
                draft.trace.choice.as_ref().is_some_and(|choice| choice.chosen().any(|chosen| chosen == arm))
            };
            let chosen: Vec<_> = drafts.iter_mut().filter(is_chosen).collect();
            if chosen.is_empty() {
                continue;
            }
            let position = |draft: &Draft| draft.segment.position.unwrap_or_default() as usize;
            let inputs: Vec<Input> = chosen
                .iter()
                .map(|draft| Input {
                    text: &draft.segment.source.text,
                    position: position(draft),
                    hints: Hints::NONE,
                })
                .collect();
            let outputs = self.outputs(&arm, &inputs, keep_going)?.unwrap_or_default();
            for (draft, output) in chosen.into_iter().zip(outputs) {
                draft.outputs.push((arm.clone(), output));
            }
        }
        Ok(())
    }

    fn score(&self, drafts: &mut [Draft], keep_going: KeepGoing) -> Result<()> {
        let offers: Vec<Offer> = drafts.iter().flat_map(Draft::offers).collect();
        let estimates =
            self.assessor.as_ref().map(|assessor| assessor.estimates(&offers, keep_going)).transpose()?;
        let mut estimates = estimates.into_iter().flatten();
        for Draft { segment, outputs, trace, .. } in drafts {
            for (arm, output) in outputs.drain(..) {
                let (mut quality, mut flags) = (estimates.next(), decoding_flags(&output));
                match &mut quality {
                    Some(estimate) => {
                        flags.into_iter().for_each(|flag| estimate.add_flag(flag));
                        flags = estimate.flags.clone();
                    }
                    None => flags.extend(output.text.trim().is_empty().then_some(Flag::Empty)),
                }
                let warnings = flags.iter().map(ToString::to_string).collect();
                let TaggedText { text, tags } = segment.source.carry_tags_to(output.text);
                trace.candidates.push(Candidate { arm, text, tags, quality, warnings, reward: None });
            }
            self.assessor.as_ref().inspect(|assessor| assessor.ranker.reward(&mut trace.candidates));
            trace.candidates.sort_by(|a, b| b.score().total_cmp(&a.score()));
        }
        Ok(())
    }

    /// Stores each draft's best candidate as its target.
    pub fn store(&self, drafts: &[Draft]) -> Result<Vec<Segment>> {
        let proposals: Vec<_> = drafts.iter().map(|draft| proposal(draft, &draft.trace, true)).collect();
        self.timed("store", || self.project.with_store(|store| store.propose(self.session, &proposals)))
    }

    /// Stores the draft's candidates beside those that the segment has, and returns the joint trace.
    pub fn store_beside(&self, draft: &Draft) -> Result<Trace> {
        self.project.with_store(|store| {
            let mut trace: Trace = store.trace(draft.segment.id)?.unwrap_or_default();
            trace.candidates.extend(draft.trace.candidates.iter().cloned());
            self.assessor.as_ref().inspect(|assessor| assessor.ranker.reward(&mut trace.candidates));
            store.propose(self.session, &[proposal(draft, &trace, false)])?;
            Ok(trace)
        })
    }

    pub fn timed<T>(&self, step: &str, work: impl FnOnce() -> T) -> T {
        let accounted = || self.summary.borrow().seconds.values().sum::<f64>();
        let (started, before) = (Instant::now(), accounted());
        let result = work();
        // A round for the cursor may have run meanwhile, and has counted its own time.
        let seconds = started.elapsed().as_secs_f64() - (accounted() - before);
        *self.summary.borrow_mut().seconds.entry(step.into()).or_default() += seconds;
        result
    }
}

fn decoding_flags(output: &Output) -> Vec<Flag> {
    let guessed = Flag::GuessedPlaceholders { placeholders: output.guessed.clone() };
    let flags = [
        (output.looped, Flag::Looped),
        (output.cut_off, Flag::CutOff),
        (!output.guessed.is_empty(), guessed),
    ];
    flags.into_iter().filter_map(|(applies, flag)| applies.then_some(flag)).collect()
}

fn proposal<'a>(draft: &'a Draft, trace: &'a Trace, fills_target: bool) -> Proposal<'a, Trace> {
    // Every arm gets a bare number right, so it says nothing about any.
    let teaches = text::has_words(&draft.segment.source.text);
    let candidates = draft.trace.candidates.iter().map(|Candidate { arm, text, quality, .. }| NewCandidate {
        arm,
        text,
        quality: serde_json::json!(quality),
        reward: quality.as_ref().filter(|_| teaches).map(|quality| (quality.score, quality.scorer.as_str())),
    });
    Proposal {
        segment: draft.segment.id,
        candidates: candidates.collect(),
        fills_target,
        trace: Some(trace),
        context: Some(draft.meaning.vector.as_slice()).filter(|context| !context.is_empty()),
    }
}
