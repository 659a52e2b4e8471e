//! Filling segments with the memory's exact matches, which needs no model.

use home::Settings;
use ids::{DocumentId, SegmentId};
use serde::Serialize;
use store::{FilledFrom, PRETRANSLATE, Segment, Status};
use text::TaggedText;
use ts_rs::TS;

use crate::checks::{list_segments, number};
use crate::error::Result;
use crate::handle::Project;
use crate::memory;
use crate::trace::Trace;

/// How well the match fits that a segment was filled with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum MatchKind {
    /// The memory has the same source.
    Exact,
    /// The memory has the same source, after the same sentence.
    Context,
}

/// What a pre-translation has done.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Pretranslated {
    /// The number of segments that were filled.
    pub matches: u32,
    /// How many of those have a context match.
    pub context_matches: u32,
    /// What the user should check.
    pub warnings: Vec<String>,
}

/// Gives each untranslated segment of a document its exact match, if the memory has one.
pub fn pretranslate(project: &Project, document: DocumentId) -> Result<Pretranslated> {
    let pair = project.scope(document)?.pair();
    let mut waiting = project.stored_segments(document)?;
    waiting.retain(|segment| segment.is_open() && segment.status == Status::Untranslated && segment.key != 0);
    let mut outcome = Pretranslated::default();
    let mut filled: Vec<(SegmentId, TaggedText, Trace)> = Vec::new();
    let mut guessed = Vec::new();
    for segment in &waiting {
        let Some((found, has_tags)) = memory::exact_match(project, &pair, segment)? else { continue };
        if !has_tags && !segment.source.anchors().is_empty() {
            guessed.push(number(segment));
        }
        outcome.matches += 1;
        outcome.context_matches += u32::from(found.is_in_context);
        let target = found.target.clone();
        filled.push((
            segment.id,
            target,
            Trace { matches: vec![found], is_from_memory: true, ..Trace::default() },
        ));
    }
    if !filled.is_empty() {
        project.with_store(|store| {
            let session = store.start_session(document, PRETRANSLATE, &Settings::default())?;
            store.fill_from_memory(session, &filled)?;
            store.end_session(session, "finished")
        })?;
    }
    if !guessed.is_empty() {
        outcome
            .warnings
            .push(format!("check the places of the tags in {}, which are a guess", list_segments(&guessed)));
    }
    Ok(outcome)
}

/// The kind of match that a segment's translation is, for as long as no person has touched it.
pub fn kind(project: &Project, segment: &Segment) -> Result<Option<MatchKind>> {
    if segment.status != Status::Machine || segment.filled_from != Some(FilledFrom::Memory) {
        return Ok(None);
    }
    let matches = project.trace(segment.id)?.unwrap_or_default().matches;
    Ok(Some(if matches.first().is_some_and(|found| found.is_in_context) {
        MatchKind::Context
    } else {
        MatchKind::Exact
    }))
}
