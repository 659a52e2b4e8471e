//! The ways in which a project file can fail.

use rusqlite::ErrorCode;

use crate::FORMAT_VERSION;

/// The result of an operation on a project file.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure of the project file. Each message is worded to follow the file's name and a colon.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file does not exist.
    #[error("there is no such project file")]
    Missing,
    /// The file is not a project.
    #[error("this is not a Tarjuman project")]
    Foreign,
    /// The file failed its integrity check.
    #[error("this file is damaged, so nothing was written to it; restore one of its backups")]
    Damaged,
    #[error(
        "this project has format {0}, from a newer Tarjuman; this one reads up to format {FORMAT_VERSION}"
    )]
    /// The file has this format, which is newer than [`FORMAT_VERSION`].
    Newer(usize),
    /// The project lacks the row that this names.
    #[error("the project has no {0}")]
    NotFound(&'static str),
    /// An empty target was confirmed for a source that has text.
    #[error("the translation is empty, and cannot be confirmed")]
    EmptyConfirmation,
    /// A locked segment was to be changed.
    #[error("the segment is locked")]
    Locked,
    /// A segment with a reviewer's open change was to be split or merged.
    #[error("a reviewer has changed this segment; accept or reject that change first")]
    OpenSuggestion,
    /// A segment cannot be split at that position.
    #[error("a segment can be split only between two of its words, and not within a pair of tags")]
    Unsplittable,
    /// Two segments cannot be merged.
    #[error("only segments that follow one another in a paragraph, with no tag between them, can be merged")]
    Unmergeable,
    /// A target's tags are invalid.
    #[error(transparent)]
    Tags(#[from] text::InvalidTags),
    /// A job wanted to store its work after [`crate::Store::expire_sessions`].
    #[error("a memory, a glossary or a library was taken away while the models were at work")]
    StaleSession,
    /// The disk is full.
    #[error("the disk is full, so this change was not saved; all that came before it is")]
    DiskFull,
    /// The file cannot be written.
    #[error("it cannot be changed: the file or its folder is read-only, or the folder does not exist")]
    ReadOnly,
    /// SQLite reported an I/O error.
    #[error("the disk is full or failing, so this change was not saved ({0})")]
    Disk(rusqlite::Error),
    /// The backup before a migration failed.
    #[error("it has an older format, and no backup can be made before upgrading it: {0}")]
    Backup(std::io::Error),
    /// A file operation outside SQLite failed.
    #[error("{0}")]
    Io(std::io::Error),
    /// SQLite reported any other error.
    #[error("{0}")]
    Sqlite(rusqlite::Error),
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => Self::Foreign,
            Some(ErrorCode::DatabaseCorrupt) => Self::Damaged,
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen) => Self::ReadOnly,
            Some(ErrorCode::SystemIoFailure) => Self::Disk(error),
            _ => Self::Sqlite(error),
        }
    }
}
