//! A project's contents, as front ends get them.

use std::path::PathBuf;

use quality::Estimate;
use serde::Serialize;
use store::{Scope, Status};
use text::TaggedText;
use ts_rs::TS;

use crate::LanguageInfo;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "DocumentInfo")]
#[non_exhaustive]
pub struct Document {
    pub id: i64,
    pub name: String,
    /// Where it was imported from.
    pub path: Option<PathBuf>,
    pub from: LanguageInfo,
    pub to: LanguageInfo,
    pub domain: String,
    pub segments: u32,
    pub translated: u32,
    pub confirmed: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct Segment {
    pub id: i64,
    /// Its place in the document, from one.
    pub number: u32,
    pub source: TaggedText,
    pub target: TaggedText,
    /// The texts in the source that a translation must repeat letter for letter.
    pub placeholders: Vec<String>,
    pub status: Status,
    /// Counts people's writes. An edit names the revision that it started from.
    pub revision: i64,
    /// The arm whose candidate the target started from.
    pub arm: Option<String>,
    /// That candidate's score, for as long as the target is its text.
    pub qe: Option<f64>,
    /// That score, with its scorer and its reasons.
    pub estimate: Option<Estimate>,
    /// What is probably wrong with the target as it is now.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct Saved {
    pub segment: Segment,
    /// Someone else wrote the segment first. The edit is in its history, but was not applied.
    pub is_conflict: bool,
}

impl Document {
    pub(crate) fn scope(&self) -> Scope {
        Scope { from: self.from.tag.clone(), to: self.to.tag.clone(), domain: self.domain.clone() }
    }
}

impl From<store::Document> for Document {
    fn from(stored: store::Document) -> Self {
        let store::Document { id, name, path, scope, segments, translated, confirmed, .. } = stored;
        let (from, to, domain) = (scope.from.into(), scope.to.into(), scope.domain);
        Self { id, name, path: path.map(Into::into), from, to, domain, segments, translated, confirmed }
    }
}

impl From<store::Segment> for Segment {
    fn from(stored: store::Segment) -> Self {
        let store::Segment { id, position, source, target, status, revision, arm, quality, .. } = stored;
        let estimate = serde_json::from_value::<Estimate>(quality).ok();
        let warnings = match &estimate {
            Some(estimate) => estimate.flags.iter().map(ToString::to_string).collect(),
            None if target.is_blank() => Vec::new(),
            None => quality::check_copied_parts(&source.text, &target.text)
                .into_iter()
                .chain(quality::check_tags(&source, &target))
                .map(|flag| flag.to_string())
                .collect(),
        };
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
            warnings,
        }
    }
}

impl From<store::Saved> for Saved {
    fn from(saved: store::Saved) -> Self {
        Self { segment: saved.segment.into(), is_conflict: saved.is_conflict }
    }
}
