//! The JSON form of segments. Scripts rely on the fields: add to them, and change none.

use anyhow::Result;
use serde::Serialize;
use workbench::{Candidate, DocumentPlace, FilledFrom, Learned, MatchKind, Project, Segment, Trace};

use crate::output::json_lines;

/// A segment as `--json` prints it.
#[derive(Serialize)]
pub struct Row {
    pub number: u32,
    pub source: String,
    pub target: String,
    pub status: String,
    pub qe: Option<f64>,
    pub warnings: Vec<String>,
    pub locked: bool,
    pub filled_from: Option<FilledFrom>,
    /// Whether a new version of the file has put the target in doubt.
    pub conflict: bool,
    /// The target with a label for each tag, as `project edit` takes it.
    pub tagged: String,
    /// The memory's part in an untouched draft.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub learned: Option<Learned>,
    /// The kind of match that an untouched target is.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub match_kind: Option<MatchKind>,
    /// Where the segment stands in its document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<DocumentPlace>,
}

/// A segment together with its trace.
#[derive(Serialize)]
struct TracedRow {
    #[serde(flatten)]
    row: Row,
    /// The arms that ran on the segment.
    arms: Vec<String>,
    trace: Trace,
}

impl From<Segment> for Row {
    fn from(segment: Segment) -> Self {
        let Segment {
            number,
            source,
            target,
            status,
            qe,
            warnings,
            is_locked: locked,
            filled_from,
            has_conflict,
            learned,
            match_kind,
            metadata,
            ..
        } = segment;
        let tagged = target.labelled(|_| true);
        Self {
            number,
            source: source.text,
            target: target.text,
            status: status.to_string(),
            qe,
            warnings,
            locked,
            filled_from,
            conflict: has_conflict,
            tagged,
            learned,
            match_kind,
            place: metadata.place,
        }
    }
}

/// Serializes each segment, with its trace, as one line of JSON.
pub fn segments_as_json(project: &Project, segments: Vec<Segment>) -> Result<String> {
    let traced = |segment: Segment| {
        let trace = project.trace(segment.id)?.unwrap_or_default();
        let names = trace.candidates.iter().map(|candidate| candidate.arm.clone());
        let arms = names.filter(|arm| arm != Candidate::REPAIRED).collect();
        Ok(TracedRow { row: segment.into(), arms, trace })
    };
    json_lines(segments.into_iter().map(traced).collect::<Result<Vec<_>>>()?)
}
