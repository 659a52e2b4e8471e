//! Turning arms' outputs into candidates, with their estimates and their findings.

use arms::Output;
use nn::KeepGoing;
use project::Candidate;
use project::findings::add_new_flags;
use quality::{Estimate, Flag, SentencePair};

use crate::checker::{Checker, count_flags, decoding_flags};
use crate::draft::Draft;
use crate::error::Result;
use crate::scorer::{Offer, Scorer};
use crate::stages::typeset::{typeset, typeset_with_pins};
use crate::stages::{meaning, rank};

/// What an arm has written for one of a round's drafts.
pub struct ArmOutput {
    /// The draft's index in the round.
    pub draft: usize,
    pub arm: String,
    pub output: Output,
}

/// The stage that scores and checks outputs.
#[derive(Clone, Copy)]
pub struct Score<'a> {
    pub scorer: &'a dyn Scorer,
    pub checker: &'a Checker,
}

impl Score<'_> {
    /// Puts each output at the end of its draft's candidates.
    pub fn run(
        &self,
        drafts: &mut [Draft],
        mut outputs: Vec<ArmOutput>,
        keep_going: KeepGoing,
    ) -> Result<()> {
        for ArmOutput { draft, arm, output } in &mut outputs {
            self.clean(&mut drafts[*draft], arm, output);
        }
        let texts = outputs.iter().map(|ArmOutput { draft, arm, output }| {
            let offer = Offer::new(&drafts[*draft], arm, &output.text);
            (&drafts[*draft], Offer { log_probability: output.log_probability, ..offer })
        });
        let mut estimates = self.estimate(texts, keep_going)?.into_iter();
        for ArmOutput { draft, arm, output } in outputs {
            self.add_candidate(&mut drafts[draft], &arm, output, estimates.next());
        }
        Ok(())
    }

    /// Returns the estimate of each offer for its draft, or none at all.
    pub(crate) fn estimate<'b>(
        &self,
        offers: impl Iterator<Item = (&'b Draft, Offer<'b>)>,
        keep_going: KeepGoing,
    ) -> Result<Vec<Estimate>> {
        let (plain_sources, offers): (Vec<Option<String>>, Vec<Offer>) =
            offers.map(|(draft, offer)| (meaning::plain_source(draft), offer)).unzip();
        let mut estimates = self.scorer.estimate(&offers, keep_going)?;
        for ((estimate, offer), source) in estimates.iter_mut().zip(&offers).zip(&plain_sources) {
            let Some(source) = source else { continue };
            let pair = SentencePair::new(source, offer.pair.translation);
            if let Some(meant) = self
                .scorer
                .estimate(&[Offer { arm: offer.arm, pair, log_probability: None }], keep_going)?
                .pop()
            {
                *estimate = meaning::joined(meant, estimate.clone());
            }
        }
        Ok(estimates)
    }

    /// Gives a draft's candidates their rewards among each other, and puts the best first.
    pub fn rank(&self, draft: &mut Draft) {
        let mut candidates = std::mem::take(&mut draft.trace.candidates);
        draft.votes = rank::reward(self.scorer, draft, &mut candidates);
        draft.trace.candidates = candidates;
        draft.rank();
    }

    /// Takes the tags' labels out of an output, and on request the insults that the arm has added. Sets its typography.
    fn clean(&self, draft: &mut Draft, arm: &str, output: &mut Output) {
        let (mut text, mut pins) = draft.unlabelled(&output.text);
        // A repaired match is a person's words.
        if arm != Candidate::REPAIRED {
            (text, pins) = typeset_with_pins(self.checker, draft, text, pins);
        }
        draft.reviews.entry(arm.into()).or_default().pins = pins;
        output.text = text;
        if let Some(starred) = self.checker.starred(draft, &output.text) {
            draft.trace.notes.push(format!("stars stand for offensive words that {arm} added"));
            output.text = starred;
        }
    }

    fn add_candidate(&self, draft: &mut Draft, arm: &str, output: Output, mut estimate: Option<Estimate>) {
        let mut flags = match &estimate {
            Some(estimate) => self.checker.refine(draft, &output.text, estimate.flags.clone()),
            None => self.checker.flags(draft, &output.text),
        };
        add_new_flags(&mut flags, decoding_flags(&output));
        if let Some(estimate) = &mut estimate {
            count_flags(estimate, &flags);
        }
        let term_faults = self.checker.term_faults(draft, &output.text);
        let review = draft.reviews.entry(arm.into()).or_default();
        review.term_faults = term_faults;
        review.is_broken =
            flags.iter().any(|flag| matches!(flag, Flag::Empty | Flag::Looped | Flag::Repeats));
        review.is_faulty = flags.iter().any(|flag| self.checker.rules.is_serious(flag));
        let mut candidate = Candidate::new(arm, &draft.segment.source, output.text, estimate);
        candidate.own_estimate = output.own_estimate;
        if let Some(plain) = draft.plain_outputs.remove(arm) {
            let text = typeset(self.checker, draft, draft.unlabelled(&plain.text).0);
            let text = self.checker.starred(draft, &text).unwrap_or(text);
            let mut unguided = Candidate::new(arm, &draft.segment.source, text, None);
            unguided.set_flags(self.checker.flags(draft, &unguided.text));
            candidate.plain = Some(unguided.into());
        }
        draft.cite(&output.borrowed);
        candidate.borrowed = output.borrowed;
        candidate.set_flags(flags);
        draft.trace.candidates.push(candidate);
    }
}
