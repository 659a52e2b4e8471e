//! What a translator's resources say about a sentence: memory matches, terms, spelling, cultural notes,
//! personal data and offensive words. Sentence alignment and term extraction make such resources.

#![warn(missing_docs)]

mod address;
mod alignment;
mod culture;
mod glossary;
mod inflection;
mod memory;
mod negation;
mod privacy;
mod safety;
mod spelling;
mod term_extraction;
mod tones;
mod word_diff;
mod word_patterns;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use address::Address;
pub use alignment::{Bead, EmbeddedSentence, align_sentences};
pub use culture::{Example, Hit, Note, NoteIndex, Projection, Strategy, Training, Vectors};
pub use glossary::{Glossary, Term, TermFaults, TermHit};
pub use inflection::Inflector;
pub use memory::{
    Change, Cover, Difference, Matcher, Posting, Repair, Unit, covering, differences, features, hash,
    merge_changes, rarity, recency, shortlist, source_key, word_features,
};
pub use negation::Negation;
pub use privacy::{Pseudonymizer, Pseudonyms, Secret, SecretKind};
pub use safety::{Gender, LoadedTerms, Offence, gender_of, gender_probes};
pub use spelling::Speller;
pub use term_extraction::{SupportedTranslation, TermLimits, TermSuggestion, suggest_terms};
pub use tones::Tones;
pub use word_diff::{Replacement, lowercase_words, replacements};

/// A range of code points in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "TextSpan")]
pub struct Span {
    /// The offset of the first code point.
    pub start: usize,
    /// The offset after the last code point.
    pub end: usize,
}

impl From<Range<usize>> for Span {
    fn from(Range { start, end }: Range<usize>) -> Self {
        Self { start, end }
    }
}

/// Each word or mark of a text that is in no placeholder, with its place.
fn words(text: &str) -> impl Iterator<Item = (Span, &str)> {
    let mut placeholders = text::placeholders(text).peekable();
    let mut byte = 0;
    let mut point = 0;
    text::words(text).filter_map(move |word| {
        let start = point + text[byte..word.start].chars().count();
        byte = word.end;
        point = start + text[word.clone()].chars().count();
        while placeholders.next_if(|span| span.end <= word.start).is_some() {}
        let is_free = placeholders.peek().is_none_or(|span| span.start > word.start);
        is_free.then(|| (Span { start, end: point }, &text[word]))
    })
}
