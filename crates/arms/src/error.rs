//! The errors of arms, servers and downloads.

use std::path::PathBuf;

use text::Language;

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why an arm cannot be found, loaded or run. Each message is worded to follow the model's name.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The name matches no kind of arm.
    #[error(
        "it is not a catalog id, a folder, an adapter, a repository (owner/name), a server's name, file:PATH or copy"
    )]
    UnknownArm,
    /// The arm does not translate this language pair.
    #[error("it does not translate {} ({from}) to {} ({to})", from.name(), to.name())]
    UnsupportedPair {
        /// The source language.
        from: Box<Language>,
        /// The target language.
        to: Box<Language>,
    },
    /// A file of translations does not match the document's length.
    #[error("it has {lines} lines, but the document has {segments} segments")]
    LineCount {
        /// The lines in the file.
        lines: usize,
        /// The segments in the document.
        segments: usize,
    },
    /// A file of translations has a line neither for each segment nor for each line of the source.
    #[error(
        "it has {lines} lines, but the document has {segments} segments on {source_lines} lines. It needs a line for each segment, or one for each line"
    )]
    UnmatchedLines {
        /// The lines in the file.
        lines: usize,
        /// The segments in the document.
        segments: usize,
        /// The lines or paragraphs that those segments take.
        source_lines: usize,
    },
    /// A file of translations cannot be read.
    #[error("{} {cause}", path.display())]
    Recording {
        /// The file.
        path: PathBuf,
        /// The reader's error.
        cause: Box<formats::Error>,
    },
    /// The model is not on the disk, and downloads are forbidden.
    #[error("it is not downloaded, and HF_HUB_OFFLINE forbids downloading it")]
    Offline,
    /// A download failed, for the given reason.
    #[error("the download failed: {0}")]
    Download(String),
    /// The model cannot be had, or cannot do what was asked, for the given reason.
    #[error("{0}")]
    Unavailable(String),
    /// A file in the download cache cannot be read or written.
    #[error("{}: {cause}", path.display())]
    Disk {
        /// The file or folder.
        path: PathBuf,
        /// The system's error.
        cause: std::io::Error,
    },
    /// The model needs more memory than is allowed.
    #[error("it needs about {needed_mb} MB of memory, and models may use {allowed_mb} MB")]
    TooLarge {
        /// The model's estimated size.
        needed_mb: u64,
        /// The limit for models.
        allowed_mb: u64,
    },
    /// The work is commercial, which the named licence forbids.
    #[error("its licence ({0}) does not allow commercial work, which is turned on in the model settings")]
    NotCommercial(String),
    /// The model's tokenizer does not give the ids that the catalog lists.
    #[error(
        "its tokenizer gives {found:?} for \"{text}\" instead of {expected:?}; remove it and download it again"
    )]
    WrongTokens {
        /// The text that was tokenized.
        text: String,
        /// The ids that the tokenizer gave.
        found: Vec<u32>,
        /// The ids in the catalog.
        expected: Vec<u32>,
    },
    /// A server failed or is set up wrongly, for the given reason.
    #[error("{0}")]
    Server(String),
    /// The caller asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// Loading or running a local model failed.
    #[error(transparent)]
    Model(nn::Error),
}

impl Error {
    pub(crate) fn unsupported_pair(from: &Language, to: &Language) -> Self {
        Self::UnsupportedPair { from: from.clone().into(), to: to.clone().into() }
    }

    pub(crate) fn disk(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        |cause| Self::Disk { path: path.into(), cause }
    }
}

impl From<nn::Error> for Error {
    fn from(error: nn::Error) -> Self {
        match error {
            nn::Error::Cancelled => Self::Cancelled,
            other => Self::Model(other),
        }
    }
}
