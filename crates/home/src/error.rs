//! What can go wrong in this crate.

use std::path::PathBuf;

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A failure. Its message is a whole one for the user.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A setting lies outside its range.
    #[error("the {name} must be from {} to {}", range.start(), range.end())]
    OutOfRange {
        /// The setting's name, as messages show it.
        name: &'static str,
        /// The values that are allowed.
        range: std::ops::RangeInclusive<u32>,
    },
    /// A word to be taken off the user's list of offensive words is not on it.
    #[error("{0} is not among the words that you added")]
    NotOwnWord(String),
    /// A file that should hold the window's messages is not a JSON object of texts.
    #[error("{} is not a file of the window's messages: {cause}", path.display())]
    NotMessages {
        /// The file that was chosen.
        path: PathBuf,
        /// What the JSON reader found wrong, with its line.
        cause: serde_json::Error,
    },
    /// A file that should translate the window's messages has other texts, or only the English ones.
    #[error("{} translates none of the window's messages. Translate the saved English file, and choose the export", .0.display())]
    NoTranslatedMessage(PathBuf),
    /// A file cannot be read or written.
    #[error(transparent)]
    Files(#[from] files::Error),
}
