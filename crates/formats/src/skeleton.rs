//! The stored form of what a file holds besides its segments.
//!
//! Projects keep these types as JSON: rename nothing without `#[serde(rename)]`, and add fields only with a default.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize};
use text::Existing;

use crate::encoding::Encoding;
use crate::inline::Inline;

/// The skeleton of a file in one format, whose paragraphs are written by a `W`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SkeletonBody<W> {
    /// The encoding that the translated file is written in.
    pub encoding: Encoding,
    /// The text before each slot, and after the last. Only plain text uses this.
    pub gaps: Vec<String>,
    /// The name and the text of each file, with references to blocks. Only an archive has several.
    #[serde(default)]
    pub parts: Vec<(String, String)>,
    /// The blocks that the parts refer to by index.
    #[serde(default = "Vec::new")]
    pub blocks: Vec<Block<W>>,
    /// The translations that the file came with, by slot.
    #[serde(default, deserialize_with = "by_slot")]
    pub existing: BTreeMap<usize, Existing>,
    /// The whole original file in Base64, if it is an archive.
    #[serde(default)]
    pub archive: Option<String>,
}

/// A piece of the file that depends on the translation. It refers only to blocks before it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Block<W> {
    #[serde(rename = "passage")]
    Paragraph(ParagraphBlock<W>),
    ByStatus(StatusBlock),
    /// Markup that declares UTF-8. It is written once a translation has changed the file.
    Charset(String),
}

/// A paragraph or a translation unit: consecutive slots and the markup around them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ParagraphBlock<W> {
    /// The paragraph's first slot.
    pub slot: usize,
    /// The file's own markup, which is written for as long as nothing in the paragraph has changed.
    pub original: String,
    /// The content before each slot, and after the last.
    pub gaps: Vec<Vec<Inline>>,
    pub writer: W,
    /// Whether the translation goes beside its source, and not in its place.
    pub is_bilingual: bool,
    /// How many of the slots just before its own are written within its markup, as XLIFF's sub-flows are.
    #[serde(default)]
    pub nested: usize,
}

/// Markup that records the status of some slots, in each of the forms that it can take.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StatusBlock {
    pub slots: Range<usize>,
    pub unchanged: String,
    pub draft: String,
    pub confirmed: String,
}

impl<W> SkeletonBody<W> {
    pub fn empty(encoding: Encoding) -> Self {
        Self {
            encoding,
            gaps: Vec::new(),
            parts: Vec::new(),
            blocks: Vec::new(),
            existing: BTreeMap::new(),
            archive: None,
        }
    }

    /// The first slot of each paragraph, in order. In plain text, a line end between two slots begins one.
    pub fn paragraph_starts(&self) -> Vec<usize> {
        let of_blocks = self.blocks.iter().filter_map(|block| match block {
            Block::Paragraph(paragraph) => Some(paragraph.slot),
            _ => None,
        });
        let of_gaps =
            (0..self.gaps.len()).filter(|&slot| slot == 0 || self.gaps[slot].contains(['\r', '\n']));
        of_blocks.chain(of_gaps).collect()
    }

    /// The space between a slot and the next, if both are in one paragraph with only white space between them.
    pub fn joint_in_paragraph(&self, slot: usize) -> Option<&'static str> {
        self.blocks.iter().find_map(|block| match block {
            Block::Paragraph(paragraph)
                if paragraph.slots().contains(&slot) && paragraph.slots().contains(&(slot + 1)) =>
            {
                white_space(&paragraph.gaps[slot + 1 - paragraph.slot]).map(joint_for)
            }
            _ => None,
        })
    }
}

impl<W> ParagraphBlock<W> {
    pub fn slots(&self) -> Range<usize> {
        self.slot..self.slot + self.gaps.len() - 1
    }
}

/// A gap's text, if it is nothing but white space.
pub(crate) fn white_space(gap: &[Inline]) -> Option<&str> {
    match gap {
        [] => Some(""),
        [Inline::Text(text)] if text.trim().is_empty() => Some(text),
        _ => None,
    }
}

/// What replaces a gap when the segments around it are merged.
pub(crate) fn joint_for(gap: &str) -> &'static str {
    if gap.is_empty() { "" } else { " " }
}

/// Reads a map whose keys are slots. Within a tagged enum, serde does not turn JSON's string keys into numbers.
fn by_slot<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<usize, Existing>, D::Error> {
    let mut map = BTreeMap::new();
    for (slot, existing) in BTreeMap::<String, Existing>::deserialize(deserializer)? {
        map.insert(slot.parse().map_err(serde::de::Error::custom)?, existing);
    }
    Ok(map)
}
