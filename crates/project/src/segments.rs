//! A document's segments, as front ends get them: with their terms and their findings.

use ids::{DocumentId, SegmentId};
use knowledge::{Glossary, TermHit};
use quality::Estimate;
use serde::Serialize;
use store::{FilledFrom, LanguagePair, Status};
use text::{SegmentMetadata, TaggedText};
use ts_rs::TS;

use crate::error::Result;
use crate::handle::Project;
use crate::learning::{self, Learned};
use crate::pretranslation::{self, MatchKind};
use crate::{findings, lengths, terms};

/// A segment with its terms and findings, as a front end shows it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Segment {
    /// The segment's id.
    pub id: SegmentId,
    /// The segment's place in the document, from 1.
    pub number: u32,
    /// The text to translate.
    pub source: TaggedText,
    /// The translation.
    pub target: TaggedText,
    /// The texts in the source that a translation must repeat letter for letter.
    pub placeholders: Vec<String>,
    /// How far the translation has come.
    pub status: Status,
    /// The number of times that people have written the segment. An edit names the revision that it started
    /// from.
    pub revision: i64,
    /// The arm whose candidate the target started from.
    pub arm: Option<String>,
    /// The quality score of the arm's candidate, for as long as the target is its text.
    pub qe: Option<f64>,
    /// The score in `qe`, with its scorer and its reasons.
    pub estimate: Option<Estimate>,
    /// The messages of the findings that nobody has dismissed.
    pub warnings: Vec<String>,
    /// The id of the segment's document.
    pub document: DocumentId,
    /// The glossary's terms in the source.
    pub terms: Vec<TermHit>,
    /// What the file says about the segment.
    pub metadata: SegmentMetadata,
    /// Whether the segment is locked against changes.
    pub is_locked: bool,
    /// Where the target came from, if it was filled in and not typed or translated.
    pub filled_from: Option<FilledFrom>,
    /// Whether a new version of the file has put the target in doubt. The first warning says how.
    pub has_conflict: bool,
    /// The number of comments on the segment.
    pub comments: u32,
    /// The memory's part in the draft, for as long as no person has touched it.
    pub learned: Option<Learned>,
    /// The kind of match that the target is, for as long as no person has touched it.
    pub match_kind: Option<MatchKind>,
}

/// The result of saving an edit.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Saved {
    /// The segment as it is now.
    pub segment: Segment,
    /// Whether someone else wrote the segment first. The edit is then in its history, but was not applied.
    pub is_conflict: bool,
    /// The repetitions that the confirmation filled in, in any document.
    pub repetitions: Vec<Segment>,
    /// Why a library did not get the edit, or no backup was made. The edit is in the project either way.
    pub warnings: Vec<String>,
}

/// All of a document's segments, in order.
pub fn all(project: &Project, document: DocumentId) -> Result<Vec<Segment>> {
    views(project, project.stored_segments(document)?)
}

/// The document's segments that have these numbers, in order.
pub fn numbered(project: &Project, document: DocumentId, numbers: &[u32]) -> Result<Vec<Segment>> {
    let positions: Vec<u32> = numbers.iter().filter_map(|number| number.checked_sub(1)).collect();
    views(project, project.with_store(|store| store.segments_at(document, &positions))?)
}

/// The document in which a person last wrote, or else `None`.
pub fn last_document(project: &Project) -> Result<Option<DocumentId>> {
    Ok(project.with_store(|store| store.last_edited(None))?.map(|segment| segment.document))
}

/// The number of the segment of a document in which a person last wrote.
pub fn last_edited(project: &Project, document: DocumentId) -> Result<Option<u32>> {
    Ok(project.with_store(|store| store.last_edited(Some(document)))?.as_ref().map(crate::checks::number))
}

/// Adds the terms and findings to stored segments, which may be from several documents.
pub fn views(project: &Project, stored: Vec<store::Segment>) -> Result<Vec<Segment>> {
    let mut views = Vec::with_capacity(stored.len());
    let mut stored = stored.into_iter().peekable();
    while let Some(document) = stored.peek().map(|segment| segment.document) {
        let pair = project.scope(document)?.pair();
        let glossary = terms::glossary(project, &pair)?;
        while let Some(segment) = stored.next_if(|segment| segment.document == document) {
            let neighbours = lengths::neighbours(project, &segment)?;
            let learned = learning::of_segment(project, &segment)?;
            let match_kind = pretranslation::kind(project, &segment)?;
            views.push(Segment {
                learned,
                match_kind,
                ..Segment::new(segment, &neighbours, &pair, &glossary)
            });
        }
    }
    Ok(views)
}

/// Adds the terms and findings to one stored segment.
pub fn view(project: &Project, stored: store::Segment) -> Result<Segment> {
    let pair = project.scope(stored.document)?.pair();
    let glossary = terms::glossary(project, &pair)?;
    let neighbours = lengths::neighbours(project, &stored)?;
    let learned = learning::of_segment(project, &stored)?;
    let match_kind = pretranslation::kind(project, &stored)?;
    Ok(Segment { learned, match_kind, ..Segment::new(stored, &neighbours, &pair, &glossary) })
}

impl Segment {
    /// Adds tags to a translation that was typed as plain text. They go where the text has their labels, such
    /// as `<1>`. Without any labels, they are placed in proportion.
    pub fn typed(&self, text: &str) -> TaggedText {
        let known = [&self.target.tags[..], &self.source.tags].concat();
        match TaggedText::from_labelled(text, &known) {
            labelled if !labelled.tags.is_empty() && !self.source.seems_labelled() => labelled,
            _ if self.target.tags.iter().all(|tag| self.source.tags.contains(tag))
                || self.target.is_blank() =>
            {
                self.source.carry_tags_to(text.into())
            }
            _ => self.target.carry_tags_to(text.into()),
        }
    }

    fn new(
        stored: store::Segment,
        neighbours: &[store::Segment],
        pair: &LanguagePair,
        glossary: &Glossary,
    ) -> Self {
        let terms = glossary.find(&stored.source.text);
        // Nobody can mend a locked segment.
        let findings = if stored.is_locked {
            Vec::new()
        } else {
            findings::of_segment(&stored, neighbours, pair, glossary, &terms)
        };
        let store::Segment {
            id,
            document,
            position,
            source,
            target,
            status,
            revision,
            arm,
            quality,
            metadata,
            is_locked,
            filled_from,
            comments,
            conflict,
            ..
        } = stored;
        let estimate = serde_json::from_value::<Estimate>(quality).ok();
        Self {
            number: position.map_or(0, |position| position + 1),
            placeholders: text::placeholders(&source.text).map(|span| source.text[span].into()).collect(),
            qe: estimate.as_ref().map(|estimate| estimate.score),
            estimate,
            id,
            source,
            target,
            status,
            revision,
            arm,
            warnings: findings.into_iter().map(|(_, message)| message).collect(),
            has_conflict: conflict.is_some(),
            document,
            terms,
            metadata,
            is_locked,
            filled_from,
            comments,
            learned: None,
            match_kind: None,
        }
    }
}
