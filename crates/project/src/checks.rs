//! The pass over a translation before it is delivered.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ids::DocumentId;
use knowledge::Tones;
use serde::Serialize;
use store::{LanguagePair, Segment, Status};
use ts_rs::TS;

use crate::document::Document;
use crate::error::Result;
use crate::findings::Check;
use crate::handle::Project;
use crate::unedited_matches::UneditedMatches;
use crate::{findings, terms};

/// How many of the memory's units Yoruba spellings are learned from. They are read again when the memory has
/// grown by a fortieth of this.
const UNITS_FOR_TONES: u32 = 2000;

/// A problem that a check has found in a segment.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Finding {
    /// The segment's number.
    pub segment: u32,
    /// The check that found the problem.
    pub check: Check,
    /// The problem, in words for the user.
    pub message: String,
}

/// Checks a document, and returns the findings in its order. Locked segments are left out. Spelling and tone
/// marks are not checked here.
pub fn findings(project: &Project, document: DocumentId) -> Result<Vec<Finding>> {
    let pair = project.scope(document)?.pair();
    let segments = project.stored_segments(document)?;
    let glossary = terms::glossary(project, &pair)?;
    let earlier = project.with_store(|store| store.earlier_repetitions(document))?;
    let names: HashMap<DocumentId, String> = project.document_names()?.into_iter().collect();
    let mut first_by_source = HashMap::new();
    for segment in &earlier {
        first_by_source.entry((segment.key, &segment.metadata.context)).or_insert(segment);
    }
    let mut unedited = UneditedMatches::default();
    let suggestions = project.with_store(|store| store.suggestions())?;
    let reviewed: HashSet<_> = suggestions.into_iter().map(|suggestion| suggestion.content.segment).collect();
    let mut findings = Vec::new();
    for segment in segments.iter().filter(|segment| !segment.is_locked && !segment.source.is_blank()) {
        let mut add = |check, message: String| {
            if !segment.has_dismissed(&message) {
                findings.push(Finding { segment: number(segment), check, message });
            }
        };
        for (check, message) in
            findings::of_segment(segment, &segments, &pair, &glossary, &glossary.find(&segment.source.text))
        {
            add(check, message);
        }
        if reviewed.contains(&segment.id) {
            add(Check::Review, "a reviewer's change is neither accepted nor rejected".into());
        }
        if segment.target.is_blank() {
            add(Check::Empty, "the segment has no translation".into());
            continue;
        }
        let first: &Segment =
            first_by_source.entry((segment.key, &segment.metadata.context)).or_insert(segment);
        if first.id != segment.id
            && text::matching_form(&first.target.text, &pair.to)
                != text::matching_form(&segment.target.text, &pair.to)
        {
            let file = names.get(&first.document).filter(|_| first.document != document);
            let file = file.map(|name| format!(" of {name}")).unwrap_or_default();
            add(
                Check::Inconsistent,
                format!("segment {}{file} has the same source, and another translation", number(first)),
            );
        }
        if let Some(message) = unedited.check(project, segment)? {
            add(Check::Inconsistent, message);
        }
        if segment.status != Status::Confirmed {
            add(Check::Unconfirmed, "the segment is not confirmed".into());
        }
    }
    Ok(findings)
}

/// What to tell the user after an import, if it has put translations in doubt.
pub fn conflict_warning(project: &Project, document: &Document) -> Result<Option<String>> {
    Ok(conflicts_among(&project.stored_segments(document.id)?)
        .map(|warning| format!("{}: {warning}", document.name)))
}

/// The Yoruba spellings that the memory has, with their tone marks. `None` unless the target is Yoruba.
pub fn tones(project: &Project, pair: &LanguagePair) -> Result<Option<Arc<Tones>>> {
    if pair.to.code() != "yo" {
        return Ok(None);
    }
    let versions =
        project.with_stores(|store| Ok((store.last_unit()? / i64::from(UNITS_FOR_TONES / 40), 0)))?;
    let make = || {
        let units = project.with_stores(|store| store.units(pair, UNITS_FOR_TONES))?.concat();
        Ok(Tones::new(
            super::memory::distinct(units, |unit| unit).iter().map(|unit| unit.target.text.as_str()),
        ))
    };
    project.cached(pair.clone(), versions, make).map(Some)
}

pub(crate) fn conflicts_among(segments: &[Segment]) -> Option<String> {
    let numbers: Vec<u32> =
        segments.iter().filter(|segment| segment.conflict.is_some()).map(number).collect();
    let advice = "The history has both sides, and confirming a segment settles it";
    if numbers.is_empty() {
        return None;
    }
    Some(format!("the new version of the file is in conflict with {}. {advice}", list_segments(&numbers)))
}

/// Lists segment numbers for a message, as in "segment 4" or "3 segments (4, 7, 9)". A long list is cut
/// short.
pub fn list_segments(numbers: &[u32]) -> String {
    const MAX_LISTED: usize = 20;
    let listed: Vec<String> = numbers.iter().take(MAX_LISTED).map(u32::to_string).collect();
    match numbers.len() {
        1 => format!("segment {}", listed[0]),
        count => format!(
            "{count} segments ({}{})",
            listed.join(", "),
            if count > MAX_LISTED { " and more" } else { "" }
        ),
    }
}

/// The segment's number in its document, from 1. It is 0 for a segment that has no position.
pub fn number(segment: &Segment) -> u32 {
    segment.position.map_or(0, |position| position + 1)
}
