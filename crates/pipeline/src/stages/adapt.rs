//! Having a model that cannot read cultural notes follow them.
//!
//! An instruction model is told of a note, and a MoDE model attends to it. Any other local model writes a second
//! candidate, from a source with the note's paraphrase, or with a rendering that it must write, or both.

use arms::{Hints, Input, Output};
use knowledge::{Hit, Strategy};
use nn::KeepGoing;
use project::{Candidate, NoteMeans, UsedNote};

use crate::draft::{Draft, is_trusted};
use crate::error::Result;
use crate::models::gateway::Gateway;
use crate::stages::gate::{Gate, Rewrite, words};
use crate::stages::mixed_source::with_terms;
use crate::stages::score::{ArmOutput, Score};
use crate::stages::typeset::typeset;

/// The words besides the concept's own that a paraphrase may swallow, as it replaces all from its first to its last.
const MAX_LOST_WORDS: usize = 2;

/// The stage that adds the candidates that follow cultural notes.
#[derive(Clone, Copy)]
pub struct AdaptToNotes<'a> {
    pub gateway: &'a Gateway,
    pub score: Score<'a>,
    pub gate: Gate<'a>,
}

/// A second request for a segment.
#[derive(Default)]
struct Adaptation {
    source: String,
    hints: Hints,
    /// How each note is applied, with the note's index.
    means: Vec<(usize, NoteMeans)>,
}

impl AdaptToNotes<'_> {
    /// Has the best of each draft's arms that cannot read notes write a second candidate. That becomes the draft only if
    /// its notes are trusted and it passes the gate.
    pub fn run(&self, drafts: &mut [Draft], keep_going: KeepGoing) -> Result<()> {
        for index in 0..drafts.len() {
            let draft = &mut drafts[index];
            if draft.trace.cultural_notes.is_empty() {
                continue;
            }
            let Some(plain) =
                draft.contenders().into_iter().find(|candidate| self.applies_to(&candidate.arm)).cloned()
            else {
                continue;
            };
            let Some(output) = self.rewrite(&plain.arm, draft, &plain.text, keep_going)? else { continue };
            let objection = self.objection(draft, &plain, &output, keep_going)?;
            let arm = Candidate::name_with_note(&plain.arm);
            self.score.run(drafts, vec![ArmOutput { draft: index, arm, output }], keep_going)?;
            let trace = &mut drafts[index].trace;
            if let Some(cause) = objection {
                trace.notes.push(format!("the candidate that follows the note is not the draft: {cause}"));
                continue;
            }
            trace.candidates.rotate_right(1);
            if let Some(fusion) = &mut trace.fusion {
                fusion.objection = Some("a candidate follows a cultural note".into());
            }
        }
        Ok(())
    }

    /// Whether an arm is local, and has no way of its own to read notes.
    pub(crate) fn applies_to(&self, arm: &str) -> bool {
        let arms = &self.gateway.arms;
        arms.is_local(arm) && !arms.takes_instructions(arm) && !arms.attends_to_notes(arm)
    }

    /// Returns what the arm writes when it follows the draft's notes. `None` means that they change nothing in its
    /// `plain` text.
    pub fn rewrite(
        &self,
        arm: &str,
        draft: &mut Draft,
        plain: &str,
        keep_going: KeepGoing,
    ) -> Result<Option<Output>> {
        let Adaptation { source, hints, mut means } = self.adaptation(draft, plain);
        if means.is_empty() {
            return Ok(None);
        }
        let Some(attempt) = self.write(arm, draft, &source, &hints, keep_going)? else { return Ok(None) };
        let text = draft.unlabelled(&attempt.text).0;
        if attempt.text.is_empty() || text == plain || typeset(self.gate.checker, draft, text) == plain {
            return Ok(None);
        }
        means.retain(|&(note, means)| {
            means != NoteMeans::Rendering || !self.lacks_rendering(draft, note, &attempt.text)
        });
        for &(note, means) in &means {
            draft.record_note(note, arm, means);
        }
        Ok(Some(attempt).filter(|_| !means.is_empty()))
    }

    /// Has the arm translate an adapted source. It is made to write the required words only if it would not by itself.
    fn write(
        &self,
        arm: &str,
        draft: &Draft,
        source: &str,
        hints: &Hints,
        keep_going: KeepGoing,
    ) -> Result<Option<Output>> {
        let translate = |hints: &Hints| {
            let input = Input { text: source, position: 0, hints };
            let outputs =
                self.gateway.timings.time("translate", || self.gateway.translate(arm, &[input], keep_going));
            outputs.map(|mut outputs| outputs.pop())
        };
        let Some(offered) = translate(&Hints { required: Vec::new(), ..hints.clone() })? else {
            return Ok(None);
        };
        let mut notes = 0..draft.trace.cultural_notes.len();
        let lacks_words = !self.gate.checker.missing_terms(draft, &offered.text).is_empty()
            || notes.any(|note| self.lacks_rendering(draft, note, &offered.text));
        if lacks_words && !hints.required.is_empty() { translate(hints) } else { Ok(Some(offered)) }
    }

    fn objection(
        &self,
        draft: &Draft,
        plain: &Candidate,
        output: &Output,
        keep_going: KeepGoing,
    ) -> Result<Option<String>> {
        let used =
            draft.trace.cultural_notes.iter().filter(|used| used.uses.iter().any(|one| one.arm == plain.arm));
        let hits: Vec<&Hit> = used.map(|used| &used.hit).collect();
        if !hits.iter().all(|hit| is_trusted(hit)) {
            return Ok(Some("nobody has reviewed the note, or marked it as right here".into()));
        }
        let asked_words =
            hits.iter().map(|hit| words(&hit.note.rendering).len().max(words(&hit.note.concept).len())).sum();
        let is_figurative = hits.iter().all(|hit| hit.verdict == Some(true));
        let rewrite = Rewrite { draft, plain: &plain.text, output, asked_words, is_figurative };
        Ok(self.gate.objections(&plain.arm, &[rewrite], keep_going)?.pop().flatten())
    }

    fn adaptation(&self, draft: &Draft, plain: &str) -> Adaptation {
        let mut adaptation = Adaptation { source: draft.input.clone(), ..Adaptation::default() };
        adaptation.hints.precedents.clone_from(&draft.guidance);
        for (index, UsedNote { hit, .. }) in draft.trace.cultural_notes.iter().enumerate() {
            let rendering = draft.rendering(hit);
            if rendering.is_some() && !self.lacks_rendering(draft, index, plain) {
                continue;
            }
            // The words of the source that the rendering must stand for.
            let mut anchor = rendering.map(|rendering| rendering.text);
            if let Some(words) =
                paraphrased_words(draft, hit).filter(|words| adaptation.source.contains(words))
            {
                adaptation.source = adaptation.source.replacen(&words, &hit.note.paraphrase, 1);
                adaptation.means.push((index, NoteMeans::Paraphrase));
                anchor = anchor.and(Some(hit.note.paraphrase.clone()));
            }
            if let Some(words) = anchor {
                adaptation.hints.required.push((text::nfc(&words).into(), hit.note.rendering.clone()));
                adaptation.means.push((index, NoteMeans::Rendering));
            }
        }
        // The empty text lacks every term.
        adaptation.hints.required.extend(self.gate.checker.missing_terms(draft, ""));
        if !self.gateway.guards.has_secrets(draft.source()) {
            (adaptation.source, adaptation.hints.required) =
                with_terms(&adaptation.source, adaptation.hints.required, &self.gate.checker.pair.to);
        }
        adaptation
    }

    fn lacks_rendering(&self, draft: &Draft, note: usize, text: &str) -> bool {
        let rendering = draft.rendering(&draft.trace.cultural_notes[note].hit);
        rendering.is_some_and(|rendering| self.gate.checker.lacks(&rendering, text))
    }
}

/// Returns the source's words that a note is about, unless too many others stand between them.
pub(super) fn noted_words(draft: &Draft, Hit { note, span, .. }: &Hit) -> Option<String> {
    let span = (*span)?;
    let words = text::excerpt(draft.source(), span.start..span.end);
    let is_tight =
        words.split_whitespace().count() <= note.concept.split_whitespace().count() + MAX_LOST_WORDS;
    is_tight.then_some(words)
}

/// Returns the source's words that a note's paraphrase may stand for.
fn paraphrased_words(draft: &Draft, hit: &Hit) -> Option<String> {
    noted_words(draft, hit)
        .filter(|_| hit.note.strategy == Strategy::Adapted && !hit.note.paraphrase.is_empty())
}
