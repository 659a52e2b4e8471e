use std::path::Path;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};
use ts_rs::TS;

use crate::Error;

/// Formats whose markup a plain-text translation would destroy.
const UNSUPPORTED: &[&str] = &["doc", "odt", "rtf", "pdf", "xlsx", "pptx", "tmx", "tbx", "xml", "json"];

/// How a file is cut into segments.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames, TS,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Format {
    /// Plain text, a sentence to a segment.
    #[default]
    Text,
    /// A line to a segment, blank lines too.
    Lines,
    Docx,
    /// 1.2, 2.x and SDLXLIFF.
    Xliff,
    Po,
    Srt,
    Vtt,
    Markdown,
    Html,
    Csv,
    Tsv,
}

impl Format {
    /// The format that a file's name calls for.
    pub fn of(path: &Path) -> Result<Self, Error> {
        Ok(match extension(path).as_str() {
            "docx" | "docm" | "dotx" => Self::Docx,
            "xlf" | "xliff" | "sdlxliff" | "mqxliff" | "mxliff" => Self::Xliff,
            "po" | "pot" => Self::Po,
            "srt" => Self::Srt,
            "vtt" => Self::Vtt,
            "md" | "markdown" => Self::Markdown,
            "html" | "htm" | "xhtml" => Self::Html,
            "csv" => Self::Csv,
            "tsv" => Self::Tsv,
            other if UNSUPPORTED.contains(&other) => return Err(Error::Unsupported(other.into())),
            _ => Self::Text,
        })
    }

    pub fn is_plain(self) -> bool {
        matches!(self, Self::Text | Self::Lines)
    }
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
