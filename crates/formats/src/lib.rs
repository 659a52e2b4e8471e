//! Documents in and out, and the files in which memories, glossaries and labels travel.
//!
//! Reading a file gives its segments and a [`Skeleton`] of everything else. Filling the skeleton with the
//! translations gives the translated file, in which all that was not translated is as it was.
//!
//! Each module of `documents` implements `document_format::DocumentFormat`. It finds a file's paragraphs as `inline`
//! content and hands them to the `builder`, which makes the `skeleton`. On export, `filling` puts the translations in.
//!
//! A module imports from the module that defines an item, never from the re-exports here.

#![warn(missing_docs)]

mod archive;
mod builder;
mod charset;
mod cutting;
mod declared;
mod delimited;
mod document;
mod document_format;
mod documents;
mod encoding;
mod error;
mod exchange;
mod file_names;
mod filling;
mod inline;
mod input;
mod label_files;
mod language_columns;
mod limits;
mod lines;
mod options;
mod preview;
mod printf;
mod report;
mod review;
mod skeleton;
mod table;
mod template;
mod word_file;
mod xml;

pub use charset::{Charset, UnknownCharset};
pub use document::{Document, ReadSettings, Skeleton};
pub use documents::Format;
pub use documents::subtitles::{ShownCue, shown_cues};
pub use encoding::transcode;
pub use error::Error;
pub use exchange::{
    Collected, ListFormat, read_glossary, read_memory, read_notes, write_glossary, write_memory, write_notes,
};
pub use filling::Filling;
pub use input::check_list_size;
pub use label_files::{LabelFormat, read_labels, write_label_rows, write_labels};
pub use limits::{MAX_BYTES, MAX_SEGMENTS};
pub use options::Columns;
pub use preview::{EncodingPreview, preview_encodings};
pub use report::Report;
pub use review::{
    ReturnedRow, ReviewComment, ReviewDocument, ReviewRow, ReviewState, read_review, write_review_docx,
    write_review_xliff,
};
pub use table::{Table, read_lines};

#[cfg(test)]
mod tests;
