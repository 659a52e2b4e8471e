//! Calling arms, a wave at a time, until each segment has heard enough of them.

use arms::{Hints, Input, Output};
use ensemble::Stop;
use metrics::Grams;
use nn::KeepGoing;
use quality::{Flag, Pair};

use super::assessor::Offer;
use super::draft::{Draft, is_fatal};
use super::round::Pipeline;
use crate::{Candidate, Result};

/// The draft's index, the arm, and what it wrote.
type Called = (usize, String, Output);

impl Pipeline<'_> {
    pub(super) fn hear_groups(&self, drafts: &mut [Draft], keep_going: KeepGoing) -> Result<()> {
        loop {
            let alive = self.pool.names();
            drafts.iter_mut().for_each(|draft| self.plan_wave(draft, &alive));
            if drafts.iter().all(|draft| draft.wanted.is_empty()) {
                return Ok(());
            }
            self.call_wanted(drafts, keep_going)?;
        }
    }

    /// An arm that has failed gives its place to the next. So does a group that has given nothing usable.
    fn plan_wave(&self, draft: &mut Draft, alive: &[String]) {
        draft.heard.retain(|arm| draft.trace.candidates.iter().any(|candidate| candidate.arm == *arm));
        let mut waiting = draft
            .order
            .iter()
            .filter(|arm| alive.contains(arm) && !draft.heard.contains(arm))
            .cloned()
            .peekable();
        let (missing, has_more) = (draft.size.saturating_sub(draft.heard.len()), waiting.peek().is_some());
        // Arms that take turns in memory are loaded once a round, not once a wave.
        let adapts = self.method.adapts()
            && !self.pool.is_crowded()
            && !draft.trace.group.as_ref().is_some_and(|group| group.is_exploring);
        let stop = draft
            .trace
            .stop
            .or_else(|| (adapts && missing > 0 && has_more).then(|| self.reason_to_stop(draft)).flatten());
        // A replay holds a one-arm policy to its one arm.
        let may_retry = self.practice.recordings.is_empty() || self.method.kind.fuses();
        let count = match missing {
            _ if stop.is_some() => 0,
            0 => usize::from(may_retry && draft.heard_candidates().is_empty()),
            _ if adapts && draft.heard.len() < 2 => 1,
            _ => missing,
        };
        let next: Vec<String> = waiting.take(count).collect();
        if let (0, [arm]) = (missing, &next[..]) {
            draft
                .trace
                .notes
                .push(format!("{} gave nothing usable, so {arm} was asked", draft.heard.join(" and ")));
        }
        next.iter().for_each(|arm| draft.hear(arm));
        draft.trace.stop = stop;
    }

    fn reason_to_stop(&self, draft: &Draft) -> Option<Stop> {
        let candidates = draft.heard_candidates();
        let estimate = candidates.first()?.quality.as_ref().filter(|estimate| estimate.flags.is_empty())?;
        match (draft.heard.len(), &candidates[..]) {
            (1, _) => self.method.stop(estimate.score, None),
            (2, [first, second]) => self.method.stop(
                estimate.score,
                Some(Grams::of(&first.text).agreement(&Grams::of(&second.text))[0].into()),
            ),
            _ => None,
        }
    }

    /// Each arm gets all of its segments in one call, and those in memory go before any that would evict them.
    pub(super) fn call_wanted(&self, drafts: &mut [Draft], keep_going: KeepGoing) -> Result<()> {
        let (mut names, mut called) = (self.pool.names(), Vec::new());
        names.sort_by_cached_key(|name| !self.pool.is_at_hand(name));
        for arm in names {
            let askers: Vec<usize> =
                (0..drafts.len()).filter(|&index| drafts[index].wanted.contains(&arm)).collect();
            if !askers.is_empty() {
                let mut asking: Vec<&mut Draft> =
                    drafts.iter_mut().filter(|draft| draft.wanted.contains(&arm)).collect();
                let outputs = self.timed("translate", || self.write(&arm, &mut asking, keep_going))?;
                for (index, mut output) in askers.into_iter().zip(outputs) {
                    let (text, pins) = drafts[index].unlabelled(&output.text);
                    drafts[index].pins.insert(arm.clone(), pins);
                    output.text = self.guards.filtered(&mut drafts[index], &arm, text);
                    called.push((index, arm.clone(), output));
                }
            }
        }
        self.timed("score", || self.score(drafts, called, keep_going))
    }

    /// With all that the resources ask for. Empty if the arm has failed.
    pub(super) fn write(
        &self,
        arm: &str,
        drafts: &mut [&mut Draft],
        keep_going: KeepGoing,
    ) -> Result<Vec<Output>> {
        let mut outputs = self.outputs_with_terms(
            arm,
            &drafts.iter().map(|draft| &**draft).collect::<Vec<_>>(),
            keep_going,
        )?;
        self.apply_notes(arm, drafts, &mut outputs, keep_going).map(|()| outputs)
    }

    /// An output that lacks a term is written again, with the term required. Empty if the arm has failed.
    fn outputs_with_terms(&self, arm: &str, drafts: &[&Draft], keep_going: KeepGoing) -> Result<Vec<Output>> {
        let call = |asked: &[(usize, Hints)]| {
            let inputs: Vec<Input> =
                asked.iter().map(|(index, hints)| input(drafts[*index], hints)).collect();
            self.outputs(arm, &inputs, keep_going).map(Option::unwrap_or_default)
        };
        let hints = |index: usize| match drafts[index].trace.hints() {
            all if self.pool.takes_instructions(arm) => all,
            Hints { cultural_notes, .. } if self.pool.attends_to_notes(arm) => {
                Hints { cultural_notes, ..Hints::default() }
            }
            _ => Hints::default(),
        };
        let mut outputs = call(&(0..drafts.len()).map(|index| (index, hints(index))).collect::<Vec<_>>())?;
        let lacking = (0..outputs.len()).filter(|&index| {
            self.pool.maker(arm).is_some()
                && !self.missing_terms(drafts[index], &outputs[index].text).is_empty()
        });
        let mut again: Vec<(usize, Hints)> = lacking
            .map(|index| {
                (
                    index,
                    Hints {
                        required: self.missing_terms(drafts[index], &outputs[index].text),
                        ..hints(index)
                    },
                )
            })
            .collect();
        // A term that came of itself may go when another is required, and is then required too.
        for _ in 0..2 {
            let attempts = call(&again)?;
            let judge = |((index, mut hints), attempt): ((usize, Hints), Output)| {
                let [before, after] =
                    [&outputs[index], &attempt].map(|output| self.missing_terms(drafts[index], &output.text));
                if after.len() < before.len()
                    && !(attempt.looped || attempt.cut_off || attempt.text.is_empty())
                {
                    outputs[index] = attempt;
                }
                let lost: Vec<_> = after.into_iter().filter(|term| !hints.required.contains(term)).collect();
                hints.required.extend(lost.iter().cloned());
                (!lost.is_empty()).then_some((index, hints))
            };
            again = again.into_iter().zip(attempts).filter_map(judge).collect();
        }
        Ok(outputs)
    }

    fn score(&self, drafts: &mut [Draft], called: Vec<Called>, keep_going: KeepGoing) -> Result<()> {
        let offers: Vec<Offer> = called
            .iter()
            .map(|(index, arm, output)| Offer {
                log_probability: output.log_probability,
                ..offer(&drafts[*index], arm, &output.text)
            })
            .collect();
        let assessor = self.assessor.as_ref().filter(|assessor| assessor.gives_estimates);
        let mut estimates = assessor
            .map(|assessor| assessor.estimates(&offers, keep_going))
            .transpose()?
            .into_iter()
            .flatten();
        for (index, arm, output) in called {
            let (draft, mut quality, mut flags) =
                (&mut drafts[index], estimates.next(), decoding_flags(&output));
            flags.extend(self.list_flags(draft, &output.text));
            let term_faults = self.term_faults(draft, &output.text);
            draft.term_faults.insert(arm.clone(), term_faults);
            match &mut quality {
                Some(estimate) => {
                    flags.into_iter().for_each(|flag| estimate.add_flag(flag));
                    flags = estimate.flags.clone();
                }
                None => flags.extend(output.text.trim().is_empty().then_some(Flag::Empty)),
            }
            let warnings = flags.iter().map(ToString::to_string).collect();
            draft.trace.candidates.push(Candidate {
                warnings,
                own_estimate: output.own_estimate,
                ..Candidate::new(&arm, &draft.segment.source, output.text, quality)
            });
            draft.broken.extend(flags.iter().any(is_fatal).then_some(arm));
        }
        for draft in drafts.iter_mut().filter(|draft| !draft.wanted.is_empty()) {
            draft.wanted.clear();
            self.reward(&mut draft.trace.candidates, &draft.segment);
            draft.rank();
        }
        Ok(())
    }
}

pub(super) fn input<'a>(draft: &'a Draft, hints: &'a Hints) -> Input<'a> {
    Input { text: &draft.input, position: draft.segment.position.unwrap_or_default() as usize, hints }
}

pub(super) fn offer<'a>(draft: &'a Draft, arm: &'a str, translation: &'a str) -> Offer<'a> {
    let pair = Pair {
        source: &draft.segment.source.text,
        source_reading: draft.meaning.reading.as_deref(),
        translation,
    };
    Offer { arm, pair, log_probability: None }
}

pub(super) fn decoding_flags(output: &Output) -> Vec<Flag> {
    let guessed = Flag::GuessedPlaceholders { placeholders: output.guessed.clone() };
    let flags = [
        (output.looped, Flag::Looped),
        (output.cut_off && !output.filtered, Flag::CutOff),
        (output.filtered, Flag::Filtered),
        (output.lost_characters, Flag::LostCharacters),
        (!output.guessed.is_empty(), guessed),
    ];
    flags.into_iter().filter_map(|(applies, flag)| applies.then_some(flag)).collect()
}
