//! The bilingual files that go to a reviewer, and come back with changes and comments.

mod docx;
mod xliff;

use std::io::Read;

use text::{Language, TaggedText};

pub use self::docx::write as write_review_docx;
pub use self::xliff::write as write_review_xliff;
use crate::error::Error;
use crate::limits::MAX_ARCHIVE_BYTES;
use crate::{archive, input};

/// A document as a reviewer gets it.
pub struct ReviewDocument {
    /// The document's name.
    pub name: String,
    /// The source language.
    pub from: Language,
    /// The target language.
    pub to: Language,
    /// The segments, in order.
    pub rows: Vec<ReviewRow>,
}

/// A segment as a reviewer gets it.
pub struct ReviewRow {
    /// The segment's number in its document.
    pub number: u32,
    /// What finds the segment again. It has only ASCII letters, digits and hyphens.
    pub key: String,
    /// The source text.
    pub source: TaggedText,
    /// The translation.
    pub target: TaggedText,
    /// How far the translation has come.
    pub state: ReviewState,
    /// The comments on the segment, and its file's notes.
    pub comments: Vec<ReviewComment>,
}

/// How far a translation has come, and whose it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReviewState {
    /// There is no translation.
    Untranslated,
    /// A model wrote it.
    Machine,
    /// It is a match from the memory.
    Match,
    /// A person wrote it, and has not confirmed it.
    Edited,
    /// A person has confirmed it.
    Confirmed,
    /// It may not be changed.
    Locked,
}

/// A comment in a reviewer's file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReviewComment {
    /// Who wrote it. It is empty if that is not known.
    pub author: String,
    /// The comment.
    pub text: String,
}

/// A row of a file that has come back. Its texts have their tags as labels, such as `<1>`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReturnedRow {
    /// The key that the row was sent with, unless it was lost.
    pub key: Option<String>,
    /// The source text.
    pub source: String,
    /// The translation, with all tracked changes applied.
    pub target: String,
    /// Who has changed the translation. It is empty if the file does not say.
    pub reviewer: String,
    /// The comments on the row.
    pub comments: Vec<ReviewComment>,
}

/// Reads a reviewer's DOCX or XLIFF, which are told apart by their content.
pub fn read_review(input: impl Read) -> Result<Vec<ReturnedRow>, Error> {
    let bytes = input::read(input, MAX_ARCHIVE_BYTES)?;
    if archive::is_archive(&bytes) { docx::read(&bytes) } else { xliff::read(&bytes) }
}

/// What comes before a key in a file.
const KEY_PREFIX: &str = "tj-";

fn key_in(text: &str) -> Option<String> {
    let (_, rest) = text.split_once(KEY_PREFIX)?;
    Some(rest.chars().take_while(|mark| mark.is_ascii_alphanumeric() || *mark == '-').collect())
}

/// A text in pieces: each stretch of it, and the tag that follows.
fn pieces(text: &TaggedText) -> Vec<(String, Option<&text::Tag>)> {
    let mut letters = text.text.chars();
    let mut done = 0;
    let mut pieces = Vec::new();
    for tag in &text.tags {
        pieces.push((letters.by_ref().take(tag.at.saturating_sub(done)).collect(), Some(tag)));
        done = done.max(tag.at);
    }
    pieces.push((letters.collect(), None));
    pieces
}
