//! What can go wrong with a file.

use std::fmt::Display;

use crate::limits::{MAX_BYTES, MAX_LINE_BYTES, MAX_SEGMENTS};

/// Why a file cannot be read or written. Each message is worded to follow the file's name.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The operating system could not read the file.
    #[error("cannot be read: {0}")]
    Unreadable(#[from] std::io::Error),
    /// A document has nothing but white space.
    #[error("is empty: it has no text to translate")]
    Empty,
    /// A file that should be text has a zero byte.
    #[error("is a binary file, not text")]
    Binary,
    /// The bytes are not valid in the encoding that was chosen, declared or assumed.
    #[error("is not {expected} text (see line {line}): if it is no binary file, save it again as UTF-8")]
    WrongEncoding {
        /// The first line that is not valid, from 1.
        line: usize,
        /// The encoding's name.
        expected: &'static str,
    },
    /// A text file has more than [`MAX_BYTES`].
    #[error("is larger than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    /// A file has more segments or lines than [`MAX_SEGMENTS`].
    #[error("has more than the limit of {MAX_SEGMENTS} segments")]
    TooManySegments,
    /// A file passes some other limit.
    #[error("has more than the limit of {limit} {what}")]
    Beyond {
        /// The largest amount that is allowed.
        limit: u64,
        /// What is counted, in the plural.
        what: &'static str,
    },
    /// The file's extension, which this holds, names a format that cannot be translated.
    #[error("is a .{0} file; {advice}", advice = crate::file_names::advice(.0))]
    Unsupported(String),
    /// A PDF has no text that can be recovered. The string says why.
    #[error(
        "has no text that can be translated: {0}. Ask for the original file, or run text recognition (OCR) on it"
    )]
    NoText(&'static str),
    /// A workbook lacks the sheet that was chosen.
    #[error("has no sheet \"{name}\"; its sheets are {known}")]
    MissingSheet {
        /// The name that was asked for.
        name: String,
        /// The names that the workbook has.
        known: String,
    },
    /// A file breaks its format's syntax.
    #[error("is damaged in line {line}: {cause}")]
    Damaged {
        /// The line of the fault, from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A file is not in the format that it was read as.
    #[error("is not {format}: {cause}")]
    Foreign {
        /// The expected format, worded to follow "is not".
        format: &'static str,
        /// What shows that it is another.
        cause: String,
    },
    /// A file within an archive has a fault.
    #[error("has a part, {part}, that {cause}")]
    InPart {
        /// The file's name in the archive.
        part: String,
        /// The fault.
        cause: Box<Self>,
    },
    /// A table, a memory or a glossary has no content.
    #[error("is empty")]
    NoRows,
    /// A line of a data file is too long to be a segment.
    #[error("has a line of more than the limit of {MAX_LINE_BYTES} bytes (line {line})")]
    LongLine {
        /// The line's number, from 1.
        line: usize,
    },
    /// The header lacks the column of this name.
    #[error("has no column \"{0}\" in its header row")]
    MissingColumn(String),
    /// A table's target column is named after another language than the target.
    #[error("has its column \"{column}\" for {named}; choose another target column for {to}")]
    OtherLanguage {
        /// The column's name.
        column: Box<str>,
        /// The language that the column is named after.
        named: Box<str>,
        /// The target language.
        to: Box<str>,
    },
    /// The header has the column of this name twice.
    #[error("has two columns \"{0}\"")]
    RepeatedColumn(String),
    /// A row has more cells than the header, or lacks one that is needed.
    #[error("has the wrong number of cells in line {line}: {cells} where the header has {columns}")]
    Ragged {
        /// The row's line, from 1.
        line: usize,
        /// How many cells the row has.
        cells: usize,
        /// How many cells the header has.
        columns: usize,
    },
    /// A label can be parsed, but breaks a rule such as the range of scores.
    #[error("has a wrong label in line {line}: {cause}")]
    Label {
        /// The label's line, from 1.
        line: usize,
        /// The rule that it breaks.
        cause: String,
    },
    /// A cell holds the wrong kind of value.
    #[error("needs {expected} in the column \"{column}\" of line {line}")]
    Cell {
        /// The row's line, from 1.
        line: usize,
        /// The column's name.
        column: String,
        /// What the cell should hold.
        expected: &'static str,
    },
}

impl Error {
    /// An [`Error::Damaged`] for the line of `content` that has the byte `at`.
    pub(crate) fn damaged(content: &str, at: usize, cause: impl Display) -> Self {
        Self::Damaged { line: line_of(content, at), cause: cause.to_string() }
    }

    pub(crate) fn foreign(format: &'static str, cause: impl Display) -> Self {
        Self::Foreign { format, cause: cause.to_string() }
    }

    /// Names the part of an archive that has this fault.
    pub(crate) fn in_part(self, part: &str) -> Self {
        Self::InPart { part: part.into(), cause: self.into() }
    }

    pub(crate) fn beyond(limit: impl TryInto<u64>, what: &'static str) -> Self {
        Self::Beyond { limit: limit.try_into().unwrap_or(u64::MAX), what }
    }
}

/// The number of the line that has the byte `at`, from 1.
pub(crate) fn line_of(content: &str, at: usize) -> usize {
    1 + content.bytes().take(at).filter(|&byte| byte == b'\n').count()
}
