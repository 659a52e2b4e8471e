//! What the rules and the user's lists find in a translation.

use std::sync::Arc;

use arms::Output;
use knowledge::{Address, Glossary, Negation, Offence, TermHit};
use project::findings::{add_new_flags, has_kind};
use project::terms::term_flags;
use quality::{Estimate, Flag, FlagCategory};
use store::LanguagePair;

use crate::draft::Draft;

/// The rules that judge a translation beyond the quick checks of the quality estimate.
pub trait Rules: Send + Sync {
    /// Adds its own findings to `flags`, and takes out those that it knows to be wrong.
    fn refine(&self, source: &str, translation: &str, pair: &LanguagePair, flags: &mut Vec<Flag>);

    /// Whether a candidate with this flag should give way to one without.
    fn is_serious(&self, flag: &Flag) -> bool;
}

/// The rules that a translator's findings come from.
pub struct Proofreading;

impl Rules for Proofreading {
    fn refine(&self, source: &str, translation: &str, pair: &LanguagePair, flags: &mut Vec<Flag>) {
        if !translation.trim().is_empty() {
            // Proofreading knows numbers in words, so its word on numbers holds.
            flags.retain(|flag| flag.category() != FlagCategory::Numbers);
            add_new_flags(flags, quality::proofread(source, translation, &pair.from, &pair.to));
        }
    }

    fn is_serious(&self, flag: &Flag) -> bool {
        flag.is_serious()
    }
}

/// Checks the candidates of one job, with no model.
pub struct Checker {
    pub(crate) pair: LanguagePair,
    pub(crate) rules: Box<dyn Rules>,
    pub(crate) glossary: Arc<Glossary>,
    pub(crate) offence: Offence,
    /// The negations of the source's language and of the target's.
    pub(crate) negations: [Negation; 2],
    /// The words that address the reader, in the target's language.
    pub(crate) address: Address,
    /// Whether offensive words that a model adds are starred out, and not only flagged.
    pub(crate) filters_offence: bool,
}

impl Checker {
    /// Returns all findings in a translation of the draft's source.
    pub(crate) fn flags(&self, draft: &Draft, text: &str) -> Vec<Flag> {
        self.refine(draft, text, quality::check(draft.source(), text, &self.pair.from, &self.pair.to))
    }

    /// Returns all findings, given the `flags` that an estimate's quick checks have found.
    pub(crate) fn refine(&self, draft: &Draft, text: &str, mut flags: Vec<Flag>) -> Vec<Flag> {
        self.rules.refine(draft.source(), text, &self.pair, &mut flags);
        if let Some(typography) = &draft.typography {
            quality::excuse_typography(&mut flags, typography);
        }
        add_new_flags(&mut flags, term_flags(&self.glossary, &draft.term_hits, text));
        let words: Vec<String> =
            self.offence.added(draft.source(), text).into_iter().map(|(_, word)| word).collect();
        if !words.is_empty() {
            add_new_flags(&mut flags, [Flag::AddedOffence { words }]);
        }
        flags
    }

    /// Returns a flag of `text` of a kind that the translation with the flags `before` did not have.
    pub(crate) fn new_fault(&self, draft: &Draft, before: &[Flag], text: &str) -> Option<Flag> {
        self.flags(draft, text).into_iter().find(|flag| !has_kind(before, flag))
    }

    /// Returns the source's words and the term, for each of the draft's terms that `text` lacks.
    pub(crate) fn missing_terms(&self, draft: &Draft, text: &str) -> Vec<(String, String)> {
        let mut missing = Vec::new();
        for index in self.glossary.check(&draft.term_hits, text).missing {
            let hit = &draft.term_hits[index];
            if let Some(term) = hit.preferred() {
                missing.push((text::nfc(&hit.text).into(), term.target.clone()));
            }
        }
        missing
    }

    /// Counts the terms and renderings that `text` lacks, and the forbidden terms that it has.
    pub(crate) fn term_faults(&self, draft: &Draft, text: &str) -> usize {
        self.glossary.check(&draft.term_hits, text).count()
            + self.glossary.check(&draft.renderings, text).missing.len()
    }

    /// Whether `text` has no form of this term or rendering.
    pub(crate) fn lacks(&self, hit: &TermHit, text: &str) -> bool {
        !self.glossary.check(std::slice::from_ref(hit), text).missing.is_empty()
    }

    /// Returns `text` with a star for each letter of an added insult but its first. `None` means that it stays as it is.
    pub(crate) fn starred(&self, draft: &Draft, text: &str) -> Option<String> {
        if !self.filters_offence {
            return None;
        }
        let added = self.offence.added(draft.source(), text);
        if added.is_empty() {
            return None;
        }
        let is_starred = |at: usize| added.iter().any(|(span, _)| span.start < at && at < span.end);
        Some(text.chars().enumerate().map(|(at, letter)| if is_starred(at) { '*' } else { letter }).collect())
    }
}

/// Returns what went wrong while a model wrote an output.
pub(crate) fn decoding_flags(output: &Output) -> Vec<Flag> {
    let guessed = Flag::GuessedPlaceholders { placeholders: output.guessed.clone() };
    let flags = [
        (output.looped, Flag::Looped),
        (output.cut_off && !output.filtered, Flag::CutOff),
        (output.filtered, Flag::Filtered),
        (!output.damaged_words.is_empty(), Flag::LostLetters { words: output.damaged_words.clone() }),
        (
            !output.dropped_sentences.is_empty(),
            Flag::MissingSentences { sentences: output.dropped_sentences.clone() },
        ),
        (!output.guessed.is_empty(), guessed),
    ];
    flags.into_iter().filter_map(|(applies, flag)| applies.then_some(flag)).collect()
}

/// Lowers an estimate for each kind of flag that it has not counted.
pub(crate) fn count_flags(estimate: &mut Estimate, flags: &[Flag]) {
    for flag in flags {
        if !has_kind(&estimate.flags, flag) {
            estimate.add_flag(flag.clone());
        }
    }
}
