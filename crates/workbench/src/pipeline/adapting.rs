//! What a cultural note changes. An instruction model is told of it, and a MoDE model attends to it. For any other
//! model, an adapted note gives a second source with its paraphrase, or a rendering that the model must write, or both.

use arms::{Hints, Input, Output};
use knowledge::{Hit, Strategy, Term, TermHit};
use nn::KeepGoing;
use quality::CopiedParts;

use super::draft::Draft;
use super::round::Pipeline;
use crate::{NoteMeans, NoteUse, Result, UsedNote};

/// A paraphrase takes the place of all words between the concept's first and its last. It may swallow this many others.
const MOST_LOST_WORDS: usize = 2;

/// A second attempt at a segment.
#[derive(Default)]
struct Adaptation {
    source: String,
    hints: Hints,
    /// Each with the index of its note.
    means: Vec<(usize, NoteMeans)>,
}

impl Draft {
    pub fn take_notes(&mut self, hits: impl IntoIterator<Item = Hit>) {
        self.trace.cultural_notes = hits.into_iter().map(|hit| UsedNote { hit, uses: Vec::new() }).collect();
        self.renderings =
            self.trace.cultural_notes.iter().filter_map(|used| self.rendering(&used.hit)).collect();
    }

    /// Records that `arm` had all the notes in its prompt.
    pub fn note_prompt(&mut self, arm: &str) {
        self.note_all(arm, NoteMeans::Prompt);
    }

    fn note_all(&mut self, arm: &str, means: NoteMeans) {
        (0..self.trace.cultural_notes.len()).for_each(|note| self.note_use(note, arm, means));
    }

    fn note_use(&mut self, note: usize, arm: &str, means: NoteMeans) {
        let (uses, new) = (&mut self.trace.cultural_notes[note].uses, NoteUse { arm: arm.into(), means });
        uses.extend((!uses.contains(&new)).then_some(new));
    }

    fn rendering(&self, Hit { note, span, .. }: &Hit) -> Option<TermHit> {
        let span = span.unwrap_or((0..0).into());
        let terms =
            vec![Term { source: note.concept.clone(), target: note.rendering.clone(), ..Term::default() }];
        let text = text::excerpt(&self.segment.source.text, span.start..span.end);
        (note.strategy == Strategy::Adapted && !note.rendering.is_empty()).then_some(TermHit {
            span,
            text,
            terms,
        })
    }

    /// The source's words that the note's paraphrase may stand for.
    fn paraphrased(&self, Hit { note, span, .. }: &Hit) -> Option<String> {
        let words = text::excerpt(&self.segment.source.text, span.map(|span| span.start..span.end)?);
        let is_tight =
            words.split_whitespace().count() <= note.concept.split_whitespace().count() + MOST_LOST_WORDS;
        (note.strategy == Strategy::Adapted && !note.paraphrase.is_empty() && is_tight).then_some(words)
    }
}

impl Pipeline<'_> {
    /// `outputs` are the arm's first attempts. A second takes the place of one only if it is sound.
    pub(super) fn apply_notes(
        &self,
        arm: &str,
        drafts: &mut [&mut Draft],
        outputs: &mut [Output],
        keep_going: KeepGoing,
    ) -> Result<()> {
        if self.pool.takes_instructions(arm) {
            drafts.iter_mut().take(outputs.len()).for_each(|draft| draft.note_prompt(arm));
        } else if self.pool.attends_to_notes(arm) {
            drafts.iter_mut().take(outputs.len()).for_each(|draft| draft.note_all(arm, NoteMeans::Attention));
        } else if self.pool.maker(arm).is_some() {
            let due: Vec<(usize, Adaptation)> = outputs
                .iter()
                .enumerate()
                .filter_map(|(index, first)| Some((index, self.adaptation(drafts[index], first)?)))
                .collect();
            let inputs: Vec<Input> = due
                .iter()
                .map(|(_, one)| Input { text: &one.source, position: 0, hints: &one.hints })
                .collect();
            let attempts = self.outputs(arm, &inputs, keep_going)?.unwrap_or_default();
            for ((index, adaptation), attempt) in due.into_iter().zip(attempts) {
                let (draft, first) = (&mut *drafts[index], &outputs[index].text);
                let is_whole = !(attempt.looped || attempt.cut_off || attempt.text.is_empty());
                let keeps_terms =
                    self.missing_terms(draft, &attempt.text).len() <= self.missing_terms(draft, first).len();
                if is_whole
                    && keeps_terms
                    && CopiedParts::of(&draft.segment.source.text, first).survive_in(&attempt.text)
                {
                    let is_done = |&(note, means): &(usize, NoteMeans)| {
                        means != NoteMeans::Rendering || !self.lacks_rendering(draft, note, &attempt.text)
                    };
                    let done: Vec<_> = adaptation.means.into_iter().filter(is_done).collect();
                    done.iter().for_each(|&(note, means)| draft.note_use(note, arm, means));
                    if !done.is_empty() {
                        outputs[index] = attempt;
                    }
                }
            }
        }
        Ok(())
    }

    fn adaptation(&self, draft: &Draft, first: &Output) -> Option<Adaptation> {
        let mut adaptation = Adaptation { source: draft.input.clone(), ..Adaptation::default() };
        for (index, UsedNote { hit, .. }) in draft.trace.cultural_notes.iter().enumerate() {
            let (rendering, lacks_it) =
                (draft.rendering(hit), self.lacks_rendering(draft, index, &first.text));
            if rendering.is_some() && !lacks_it {
                continue;
            }
            let mut anchor = rendering.map(|rendering| rendering.text);
            if let Some(words) = draft.paraphrased(hit).filter(|words| adaptation.source.contains(words)) {
                adaptation.source = adaptation.source.replacen(&words, &hit.note.paraphrase, 1);
                adaptation.means.push((index, NoteMeans::Paraphrase));
                anchor = anchor.and(Some(hit.note.paraphrase.clone()));
            }
            if let Some(words) = anchor {
                adaptation.hints.required.push((text::nfc(&words).into(), hit.note.rendering.clone()));
                adaptation.means.push((index, NoteMeans::Rendering));
            }
        }
        // Of the empty text, every term is missing.
        adaptation.hints.required.extend(self.missing_terms(draft, ""));
        Some(adaptation).filter(|adaptation| !adaptation.means.is_empty())
    }

    fn lacks_rendering(&self, draft: &Draft, note: usize, text: &str) -> bool {
        let rendering = draft.rendering(&draft.trace.cultural_notes[note].hit);
        self.resources
            .as_ref()
            .is_some_and(|resources| !resources.glossary.check(rendering.as_slice(), text).missing.is_empty())
    }
}
