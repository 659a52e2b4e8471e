//! The units of the memory that a segment was drafted with, as its trace keeps them.

use ids::{DocumentId, SegmentId};
use knowledge::Difference;
use serde::{Deserialize, Serialize};
use text::TaggedText;
use ts_rs::TS;

/// A unit of the memory that matches a sentence. Traces store it: add fields only with a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct MemoryMatch {
    /// The unit's source.
    pub source: TaggedText,
    /// The unit's target, with the tags of the segment that it was found for.
    pub target: TaggedText,
    /// The match score, from 0 to 100. Only an exact match has 100.
    pub score: u32,
    /// The name of the file that the unit came from.
    pub origin: String,
    /// The differences from the unit's source to the sentence that was looked up.
    pub differences: Vec<Difference>,
    /// Whether the unit comes from work whose personal data is hidden, so that no model is shown it.
    #[serde(default)]
    pub is_confidential: bool,
    /// The translation with the segment's own numbers, names and differing words, as far as those could be put in.
    /// `None` means that nothing could be, or that nothing differs.
    #[serde(default)]
    pub repaired: Option<TaggedText>,
    /// Whether `repaired` still has a difference that the translator must mend, or a name or a term to check.
    #[serde(default)]
    pub is_partly_repaired: bool,
    /// Whether the unit is an exact match that also followed the same sentence.
    #[serde(default)]
    pub is_in_context: bool,
}

/// A unit of the memory that may show how to translate some of a segment's words.
///
/// Traces store it: add fields only with a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Precedent {
    /// A hash of the source and the target.
    pub key: u32,
    /// The unit's source.
    pub source: TaggedText,
    /// The unit's translation.
    pub target: TaggedText,
    /// The name of the file that the unit came from.
    pub origin: String,
    /// The segment's document, if the unit was confirmed in this project.
    pub document: Option<DocumentId>,
    /// The segment, if the unit was confirmed in this project.
    pub segment: Option<SegmentId>,
    /// How lately the unit was confirmed: 1 for the last segment, and 0 for an imported unit.
    #[serde(skip)]
    pub recency: f32,
}

impl Precedent {
    /// Makes a precedent that is no segment of this project.
    pub fn new(source: TaggedText, target: TaggedText, origin: String) -> Self {
        let key = knowledge::hash(&format!("{}\n{}", source.text, target.text)) as u32;
        Self { key, source, target, origin, document: None, segment: None, recency: 0.0 }
    }
}
