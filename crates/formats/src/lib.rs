//! Documents in and out.
//!
//! Reading a file gives its segments and a [`Skeleton`] of everything else. Filling the skeleton with the
//! segments gives the same bytes again; filling it with their translations gives the translated file.

mod encoding;
mod plain;
mod table;

use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};
use text::{Language, TaggedText};

use encoding::Encoding;
pub use table::{Table, read_lines};

pub const MOST_BYTES: u64 = 64 << 20;
pub const MOST_SEGMENTS: usize = 500_000;

/// Formats whose markup a plain-text translation would destroy.
const STRUCTURED: &[&str] = &[
    "doc", "docx", "odt", "rtf", "pdf", "xlsx", "pptx", "xlf", "xliff", "sdlxliff", "tmx", "tbx", "po",
    "pot", "srt", "vtt", "htm", "html", "xml", "json",
];

/// How a file is cut into segments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Format {
    /// Plain text, a sentence to a segment.
    #[default]
    Text,
    /// A line to a segment, blank lines too.
    Lines,
}

/// Worded to follow the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot be read: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("is empty: it has no text to translate")]
    Empty,
    #[error("is a binary file, not text")]
    Binary,
    #[error("is not UTF-8 text (see line {line}): it is a binary file, or must be saved again as UTF-8")]
    WrongEncoding { line: usize },
    #[error("is larger than the limit of {} MiB", MOST_BYTES >> 20)]
    TooLarge,
    #[error("has more than the limit of {MOST_SEGMENTS} segments")]
    TooManySegments,
    #[error("is a .{0} file, and only plain text is supported")]
    Unsupported(String),
    #[error("is empty")]
    NoRows,
    #[error("has a line of more than the limit of {} bytes (line {line})", table::MOST_LINE_BYTES)]
    LongLine { line: usize },
    #[error("has no column \"{0}\" in its header row")]
    MissingColumn(String),
    #[error("has two columns \"{0}\"")]
    RepeatedColumn(String),
    #[error("has the wrong number of cells in line {line}: {cells} where the header has {columns}")]
    Ragged { line: usize, cells: usize, columns: usize },
    #[error("needs {expected} in the column \"{column}\" of line {line}")]
    Cell { line: usize, column: String, expected: &'static str },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    pub segments: Vec<TaggedText>,
    pub skeleton: Skeleton,
}

/// What a file holds besides its segments. Projects store it, so that a file can be exported whatever
/// becomes of the original or of the rules for splitting.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skeleton {
    format: Format,
    encoding: Encoding,
    /// The text before each segment, and after the last.
    gaps: Vec<String>,
}

impl Format {
    /// The format that a file's name calls for.
    pub fn of(path: &Path) -> Result<Self, Error> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if STRUCTURED.contains(&extension.as_str()) {
            Err(Error::Unsupported(extension))
        } else {
            Ok(Self::Text)
        }
    }
}

impl Document {
    pub fn read(input: impl Read, format: Format, language: &Language) -> Result<Self, Error> {
        let (content, encoding) = read_text(input)?;
        if content.trim().is_empty() {
            return Err(Error::Empty);
        }
        let spans: Vec<_> = match format {
            Format::Text => plain::sentence_spans(&content, language).take(MOST_SEGMENTS + 1).collect(),
            Format::Lines => plain::line_spans(&content).take(MOST_SEGMENTS + 1).collect(),
        };
        if spans.len() > MOST_SEGMENTS {
            return Err(Error::TooManySegments);
        }
        let starts = spans.iter().map(|span| span.start).chain([content.len()]);
        let ends = [0].into_iter().chain(spans.iter().map(|span| span.end));
        let gaps = ends.zip(starts).map(|(end, start)| content[end..start].to_owned()).collect();
        let segments = spans.into_iter().map(|span| plain::unwrap_lines(&content[span])).collect();
        Ok(Self { segments, skeleton: Skeleton { format, encoding, gaps } })
    }
}

fn read_text(input: impl Read) -> Result<(String, Encoding), Error> {
    let mut bytes = Vec::new();
    if input.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
        return Err(Error::TooLarge);
    }
    encoding::decode(&bytes).map(|(content, encoding)| (content.into_owned(), encoding))
}

impl Skeleton {
    pub fn format(&self) -> Format {
        self.format
    }

    /// The file with `segments`, one for each that was read, in their places.
    pub fn fill<'a>(&self, segments: impl IntoIterator<Item = &'a TaggedText>) -> Vec<u8> {
        let mut segments = segments.into_iter();
        let mut content = String::new();
        for gap in &self.gaps {
            content.push_str(gap);
            let written = segments.next().map(TaggedText::to_markup).unwrap_or_default();
            match self.format {
                Format::Text => content.push_str(&written),
                Format::Lines => content.push_str(&written.replace(['\r', '\n'], " ")),
            }
        }
        self.encoding.encode(&content)
    }
}

#[cfg(test)]
mod tests;
