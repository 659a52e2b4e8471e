//! A job in both its languages: for a reviewer, or as a memory of its own.

use std::path::Path;

use formats::{ListFormat, ReviewComment, ReviewDocument, ReviewRow, ReviewState};
use ids::{DocumentId, SegmentId};
use serde::Deserialize;
use store::{FilledFrom, Segment, Status};
use strum::{EnumString, VariantNames};
use text::Language;
use ts_rs::TS;

use crate::checks::number;
use crate::error::{Error, Result};
use crate::handle::Project;
use crate::inputs;

/// A file that has a job's sources beside their translations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, EnumString, VariantNames, TS)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum BilingualFormat {
    /// A Word document with a table, for a reviewer.
    ReviewDocx,
    /// XLIFF 1.2, for a reviewer who has a translation tool.
    Xliff,
    /// The confirmed segments as a memory, with their dates and authors.
    Tmx,
}

/// What a reviewer's file says of the segment that a row was made from.
#[derive(PartialEq)]
pub(crate) struct RowKey {
    pub segment: SegmentId,
    /// The [`source_hash`].
    pub source: String,
    /// The [`hash`] of the translation that was sent.
    pub target: String,
}

impl RowKey {
    fn written(&self) -> String {
        format!("{}-{}-{}", self.segment, self.source, self.target)
    }

    pub fn parse(key: &str) -> Option<Self> {
        let [segment, source, target] = key.split('-').collect::<Vec<_>>()[..] else { return None };
        Some(Self { segment: SegmentId(segment.parse().ok()?), source: source.into(), target: target.into() })
    }
}

/// A hash of labelled text, which is the same after a word processor has saved it.
pub(crate) fn hash(labelled: &str) -> String {
    let is_lost = |letter: char| {
        letter.is_control() && !matches!(letter, '\n' | '\t')
            || matches!(letter, '\u{200E}' | '\u{FFFE}' | '\u{FFFF}')
    };
    format!("{:08x}", knowledge::hash(text::nfc(&labelled.replace(is_lost, "")).trim()) as u32)
}

/// A hash of a source and its target language, so that the review of another language is never taken for this one's.
pub(crate) fn source_hash(segment: &Segment, to: &Language) -> String {
    hash(&format!("{to} {}", segment.source.text))
}

/// Builds the file for some documents in memory. The drafts in a reviewer's file are not redrafted from then on.
pub fn render(project: &Project, documents: &[DocumentId], format: BilingualFormat) -> Result<Vec<u8>> {
    if format == BilingualFormat::Tmx {
        return memory(project, documents).map(String::into_bytes);
    }
    if !project.is_read_only() {
        project.with_store(|store| store.mark_sent_for_review(documents))?;
    }
    let documents = documents.iter().map(|&id| review_document(project, id)).collect::<Result<Vec<_>>>()?;
    if format == BilingualFormat::Xliff {
        return Ok(formats::write_review_xliff(&documents).into_bytes());
    }
    Ok(formats::write_review_docx(&documents)
        .map_err(|cause| files::Error::Unreadable { name: "the review".into(), cause })?)
}

/// Writes the file for some documents to `path`.
pub fn write(
    project: &Project,
    documents: &[DocumentId],
    format: BilingualFormat,
    path: &Path,
) -> Result<()> {
    let output = inputs::output_file(project, path)?;
    output.must_end_in(match format {
        BilingualFormat::ReviewDocx => &["docx"],
        BilingualFormat::Xliff => &["xlf", "xliff", "xml"],
        BilingualFormat::Tmx => &["tmx", "xml"],
    })?;
    Ok(output.write(&render(project, documents, format)?)?)
}

fn memory(project: &Project, documents: &[DocumentId]) -> Result<String> {
    let missing = || crate::handle::in_project(project.path(), store::Error::NotFound("document"));
    let pair = project.scope(*documents.first().ok_or_else(missing)?)?.pair();
    let mut units = Vec::new();
    for &document in documents {
        if project.scope(document)?.pair() != pair {
            return Err(Error::SeveralPairs);
        }
        units.extend(project.with_store(|store| store.confirmed_units(document))?);
    }
    Ok(formats::write_memory(&units, ListFormat::Xml, &pair.from, &pair.to))
}

fn review_document(project: &Project, id: DocumentId) -> Result<ReviewDocument> {
    let document = project.document(id)?;
    let mut rows = Vec::new();
    for segment in project.stored_segments(id)?.into_iter().filter(|segment| !segment.source.is_blank()) {
        let notes = segment
            .metadata
            .notes
            .iter()
            .map(|note| ReviewComment { author: String::new(), text: note.clone() });
        let own = project.with_store(|store| store.comments(segment.id))?.into_iter();
        let key = RowKey {
            segment: segment.id,
            source: source_hash(&segment, &document.to.tag),
            target: hash(&segment.target.labelled(|_| true)),
        };
        rows.push(ReviewRow {
            number: number(&segment),
            key: key.written(),
            state: state(&segment),
            comments: notes
                .chain(own.map(|comment| ReviewComment { author: comment.author, text: comment.text }))
                .collect(),
            source: segment.source,
            target: segment.target,
        });
    }
    Ok(ReviewDocument { name: document.name, from: document.from.tag, to: document.to.tag, rows })
}

fn state(segment: &Segment) -> ReviewState {
    match segment.status {
        _ if segment.is_locked => ReviewState::Locked,
        Status::Untranslated => ReviewState::Untranslated,
        Status::Machine if segment.filled_from == Some(FilledFrom::Memory) => ReviewState::Match,
        Status::Machine => ReviewState::Machine,
        Status::Edited => ReviewState::Edited,
        Status::Confirmed => ReviewState::Confirmed,
    }
}
