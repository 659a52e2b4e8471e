//! Translation memory: finding the units that may match a sentence, and scoring the matches.

mod coverage;
mod fuzzy;
mod index;
mod repair;

use serde::Serialize;
use text::{Language, TaggedText};
use ts_rs::TS;

pub use self::coverage::{Cover, covering, rarity, recency, word_features};
pub use self::fuzzy::{Change, Difference, Matcher, differences};
pub use self::index::{Posting, features, hash, shortlist};
pub use self::repair::{Repair, merge_changes};

/// A translation unit: one source with its translation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Unit {
    /// The source text.
    pub source: TaggedText,
    /// The translated text.
    pub target: TaggedText,
    /// See [`text::SegmentMetadata::context`].
    pub context: String,
    /// The name of the file that it came from.
    pub origin: String,
    /// Who last changed the translation. It is empty if that is not known.
    pub author: String,
    /// When the translation was last changed, as in `2026-05-01T09:30:00Z`. It is empty if that is not known.
    pub changed_at: String,
    /// The [`source_key`] of the segment before it, which is 0 at a document's start. `None` if it is not known.
    pub preceding: Option<i64>,
}

impl Unit {
    /// Makes a unit of which nothing else is known.
    pub fn new(source: TaggedText, target: TaggedText) -> Self {
        Self { source, target, ..Self::default() }
    }
}

/// A hash of a source's matching form, which its repetitions share. It is 0 for a blank source.
pub fn source_key(source: &str, language: &Language) -> i64 {
    let form = text::matching_form(source, language);
    if form.is_empty() { 0 } else { hash(&form) }
}
