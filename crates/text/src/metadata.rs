//! What a file says about a segment, besides its text.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::tagged::TaggedText;

/// What a file says about a segment. Projects store it: add fields only with a default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct SegmentMetadata {
    /// What identifies the unit across versions of its file. It is empty where the file has none.
    pub id: String,
    /// The file's notes for the translator.
    pub notes: Vec<String>,
    /// What tells equal sources apart that need different translations, as the forms of a plural do.
    pub context: String,
    /// Whether the file forbids changing the translation.
    pub is_locked: bool,
    /// The most characters that the translation may have, if the file sets a limit.
    #[serde(rename = "most_letters")]
    pub max_letters: Option<u32>,
    /// How long a subtitle shows. For a sentence in several cues, this is the time of the first.
    pub milliseconds: Option<u32>,
    /// What parts a subtitle from the segment before it, if they share a cue: a space or a line end.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub cue_joint: Option<String>,
    /// Where the segment stands in its document.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub place: Option<Place>,
}

/// Where a segment stands in its document. Projects store it: add fields only with a default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "SegmentPlace")]
pub struct Place {
    /// What the segment is a part of.
    pub role: Role,
    /// The number of the slide, from 1.
    pub slide: Option<u32>,
    /// The name of the sheet, in a workbook.
    pub sheet: Option<String>,
    /// The cell's address, such as `B2`, in a workbook.
    pub cell: Option<String>,
    /// A number that the segments of one table row share.
    pub row: Option<u32>,
}

/// The part of a document that a segment belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "SegmentRole")]
pub enum Role {
    /// An ordinary paragraph.
    #[default]
    Body,
    /// A heading, or the title of a slide.
    Heading,
    /// An item of a list.
    ListItem,
    /// A cell of a table or a sheet.
    Cell,
    /// A footnote or an endnote.
    Footnote,
    /// A page's header or footer.
    Margin,
    /// A comment in the client's file.
    Comment,
    /// A speaker's notes.
    Notes,
    /// A chart or a diagram.
    Chart,
    /// A text box.
    TextBox,
    /// Alternative text, a screen tip or another label that a property holds.
    Label,
    /// A slide master or a layout.
    Master,
}

/// A translation that the file has already.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Existing {
    /// The translation, with tags that match the source's.
    pub target: TaggedText,
    /// Whether the file marks the translation as finished.
    pub is_confirmed: bool,
}
