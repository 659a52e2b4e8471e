//! What can go wrong in this crate.

use std::path::PathBuf;

use text::Language;

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A failure. Its message is a whole one for the user.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The project's file cannot be opened, read or written.
    #[error("{name}: {cause}")]
    Store {
        /// The project's path, or "the project" if it has no file.
        name: String,
        /// The store's error.
        cause: store::Error,
    },
    /// A change is in the project, but not yet in a library.
    #[error("your work is saved in the project, and will reach {library} later: {cause}")]
    NotShared {
        /// The library's name.
        library: String,
        /// Why the library did not get the change.
        cause: Box<Error>,
    },
    /// A reviewer's change was to be accepted for a part of the segment that it was written for.
    #[error(
        "this change was written before its segment was split, and would repeat the other part; carry it over by hand, and then reject it"
    )]
    SplitSinceReview,
    /// The backup to be restored is gone.
    #[error("{} no longer has that backup", .0.display())]
    NoSuchBackup(PathBuf),
    /// This machine knows no client of that name.
    #[error("there is no client named {0}")]
    NoSuchClient(String),
    /// A client cannot have that name.
    #[error("a client's name needs a letter or a digit, and has at most {max_chars} characters")]
    BadClientName {
        /// The most characters that a name may have.
        max_chars: usize,
    },
    /// Another client was asked for, but a project never changes its client.
    #[error("this project is for {own}; work for {asked} needs a project of its own")]
    OtherClient {
        /// The project's client.
        own: String,
        /// The client that was asked for.
        asked: String,
    },
    /// The library to be attached is that of the project's client.
    #[error("the project uses its own client's resources already")]
    OwnClientAttached,
    /// The library to be detached is that of the project's client.
    #[error("a project's own client cannot be detached")]
    OwnClientDetached,
    /// The library to be attached is the project's own file.
    #[error("{} is the project itself, and cannot be its library", .0.display())]
    OwnLibrary(PathBuf),
    /// A part of a library was to be attached for writing.
    #[error("only a whole library can be added to; a part of one is read-only")]
    WritablePart,
    /// The part to be attached is not in the library.
    #[error("that library has no {resource} from a file named {origin}")]
    NoSuchPart {
        /// The kind of resource that was asked for.
        resource: store::Resource,
        /// The file name that was asked for.
        origin: String,
    },
    /// The project has no memory, glossary or notes of that name.
    #[error("no entry comes from {0}")]
    NoSuchResource(String),
    /// What is to be removed lies in a library that the project may not change.
    #[error("{name} is in {library}, which is read-only")]
    ReadOnlyResource {
        /// The name of what was to be removed.
        name: String,
        /// The library's name.
        library: String,
    },
    /// Columns were named for a file that is no table.
    #[error(
        "{0} has no such columns or sheets to choose: columns are for XLSX, CSV and TSV, and sheets for XLSX and ODS"
    )]
    NoColumns(String),
    /// A new version has other languages than its document.
    #[error("{name} is translated from {from} into {to}, and its new version must be too")]
    OtherLanguages {
        /// The document's name.
        name: String,
        /// The document's source language.
        from: Box<Language>,
        /// The document's target language.
        to: Box<Language>,
    },
    /// A comment has no text.
    #[error("the comment is empty")]
    EmptyComment,
    /// The clean-up was asked for in a language that is written from left to right.
    #[error("the clean-up is for Persian, Dari and other right-to-left languages, and this translation is into {}", .0.name())]
    NotPersian(Box<Language>),
    /// A term lacks one of its sides.
    #[error("an entry needs a source and a target; only a forbidden term may have no source")]
    IncompleteTerm,
    /// A cultural note has no concept.
    #[error("a note needs a concept: the words that it is about")]
    NoteWithoutConcept,
    /// No cultural note has that concept.
    #[error("there is no note on {0}")]
    NoSuchNote(String),
    /// The starter set does not cover the source language.
    #[error("there are no starter notes for {}", .0.name())]
    NoStarterNotes(Box<Language>),
    /// A text to be hidden has nothing that could be found.
    #[error("the text has no letter or digit")]
    NothingToHide,
    /// A search's regular expression, or its replacement, cannot be used.
    #[error(transparent)]
    Pattern(#[from] text::InvalidPattern),
    /// A price or a weight is out of range.
    #[error("a price, a minimum or a weight must be a number from 0")]
    BadRates,
    /// One memory was asked for of documents in several language pairs.
    #[error("the project has several language pairs; export the memory of one document at a time")]
    SeveralPairs,
    /// The rows of a reviewer's file fit none of the project's segments.
    #[error("{0} is the review of another job or language: its rows do not fit this project's segments")]
    OtherReview(String),
    /// A file cannot be read or written.
    #[error(transparent)]
    Files(#[from] files::Error),
}
