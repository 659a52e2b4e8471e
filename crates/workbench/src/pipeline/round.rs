//! The steps that a group of segments takes together: embed, choose, translate, score, store.

use std::cell::RefCell;
use std::time::Instant;

use arms::{Catalog, Hints, Input, Output};
use nn::KeepGoing;
use quality::{Estimate, Flag};
use store::{NewCandidate, Proposal, Segment};
use text::TaggedText;

use super::Summary;
use super::meanings::{Meanings, Pair};
use super::pool::Pool;
use crate::learner::Learner;
use crate::{Candidate, Project, Result, Trace};

/// Its methods take `&self`, because the cursor's round runs inside a pause of another.
pub(super) struct Pipeline<'a> {
    pub project: &'a Project,
    pub session: i64,
    pub pool: Pool<'a>,
    /// Without them, nothing is scored.
    pub meanings: Option<Meanings>,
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
    source: String,
    context: Vec<f32>,
    outputs: Vec<(String, Output)>,
}

impl Draft {
    fn new(segment: Segment) -> Self {
        let source = text::nfc(&segment.source.text).into_owned();
        Self { segment, source, trace: Trace::default(), context: Vec::new(), outputs: Vec::new() }
    }

    fn pairs(&self) -> impl Iterator<Item = Pair<'_>> {
        self.outputs.iter().map(|(_, output)| Pair {
            source: &self.source,
            source_vector: &self.context,
            translation: &output.text,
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
        let Some(meanings) = &self.meanings else { return Ok(()) };
        let open: Vec<&mut Draft> = drafts.iter_mut().filter(|draft| draft.needs_an_arm()).collect();
        let sources: Vec<_> = open.iter().map(|draft| (draft.segment.id, draft.source.as_str())).collect();
        let vectors = meanings.of_sources(self.project, &sources, keep_going)?;
        open.into_iter().zip(vectors).for_each(|(draft, vector)| draft.context = vector);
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
            draft.trace.choice = Some(round.choose(&names, &draft.context, seed));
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
        let pairs: Vec<Pair> = drafts.iter().flat_map(Draft::pairs).collect();
        let similarities =
            self.meanings.as_ref().map(|meanings| meanings.similarities(&pairs, keep_going)).transpose()?;
        let (mut similarities, encoder) =
            (similarities.into_iter().flatten(), &Catalog::built_in().encoder().name);
        for Draft { segment, source, outputs, trace, .. } in drafts {
            for (arm, output) in outputs.drain(..) {
                let mut flags = decoding_flags(&output);
                if self.meanings.is_some() || output.text.trim().is_empty() {
                    flags.extend(quality::check(source, &text::nfc(&output.text), &self.pool.task().to));
                }
                let warnings = flags.iter().map(ToString::to_string).collect();
                let quality = similarities.next().map(|cosine| Estimate::new(encoder, cosine, flags));
                let TaggedText { text, tags } = segment.source.carry_tags_to(output.text);
                trace.candidates.push(Candidate { arm, text, tags, quality, warnings });
            }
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
    let teaches = text::has_words(&draft.source);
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
        context: Some(draft.context.as_slice()).filter(|context| !context.is_empty()),
    }
}
