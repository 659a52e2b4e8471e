//! What a format is told about the file that it reads.

use serde::{Deserialize, Serialize};
use text::Language;
use ts_rs::TS;

use crate::charset::Charset;

/// The user's `ReadSettings` without the format, so that no format depends on the list of all formats.
pub(crate) struct ReadOptions {
    pub from: Language,
    pub to: Option<Language>,
    pub columns: Columns,
    pub encoding: Option<Charset>,
}

/// The columns of a table to translate, each by its name in the header row, its number from 1, or in a workbook its letter.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Columns {
    /// The source columns. With none, the header decides; if it names no source, every cell with words is translated.
    pub sources: Vec<String>,
    /// The column for the translation of the one source. Without it, a translation replaces its source.
    pub target: Option<String>,
    /// The sheets of a workbook to translate, each by its name or its number. With none, all that are not hidden are.
    pub sheets: Vec<String>,
}
