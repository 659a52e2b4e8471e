//! A document's translation, in the document's own format.

use std::path::Path;

use formats::{Filling, Skeleton};
use ids::DocumentId;
use serde::Serialize;
use store::Status;
use ts_rs::TS;

use crate::checks::{Finding, conflicts_among, list_segments, number};
use crate::document::Document;
use crate::error::Result;
use crate::findings::Check;
use crate::handle::Project;
use crate::{checks, inputs};

/// A translated file, with what the user should know about it.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Exported {
    /// The file's contents.
    #[serde(skip)]
    pub bytes: Vec<u8>,
    /// The number of unlocked segments that have no translation, and so kept their source.
    pub untranslated: u32,
    /// The messages about untranslated segments, and about conflicts that nobody has settled.
    pub warnings: Vec<String>,
    /// What is probably wrong in the translations that were written.
    pub findings: Vec<Finding>,
}

/// Builds the translated file in memory.
pub fn render(project: &Project, document: DocumentId) -> Result<Exported> {
    let (skeleton, segments) = project.with_store(|store| store.contents::<Skeleton>(document))?;
    let is_missing = |segment: &store::Segment| segment.target.is_blank() && !segment.source.is_blank();
    let fillings = segments.iter().map(|segment| Filling {
        slot: segment.slots[0] as usize,
        spacing: &segment.spacing,
        source: &segment.source,
        target: if is_missing(segment) { None } else { Some(&segment.target) },
        is_confirmed: segment.status == Status::Confirmed,
    });
    let bytes = skeleton
        .fill(&fillings.collect::<Vec<_>>())
        .map_err(|cause| files::Error::Unreadable { name: "the stored document".into(), cause })?;
    let missing = segments.iter().filter(|segment| is_missing(segment) && !segment.is_locked);
    let missing: Vec<u32> = missing.map(number).collect();
    let mut warnings = Vec::new();
    if !missing.is_empty() {
        warnings.push(format!("{} kept the source text, for want of a translation", list_segments(&missing)));
    }
    let is_protected_cell = |segment: &&store::Segment| {
        let metadata = &segment.metadata;
        segment.is_locked
            && metadata.is_locked
            && metadata.place.as_ref().is_some_and(|place| place.sheet.is_some())
    };
    let protected: Vec<u32> =
        segments.iter().filter(|segment| is_missing(segment)).filter(is_protected_cell).map(number).collect();
    if !protected.is_empty() {
        warnings.push(format!(
            "{} kept the source text, as a formula or a list depends on it",
            list_segments(&protected)
        ));
    }
    warnings.extend(conflicts_among(&segments));
    let mut findings = checks::findings(project, document)?;
    let reviewed: Vec<u32> = findings
        .iter()
        .filter(|finding| finding.check == Check::Review)
        .map(|finding| finding.segment)
        .collect();
    if !reviewed.is_empty() {
        warnings.push(format!(
            "a reviewer's changes to {} are neither accepted nor rejected",
            list_segments(&reviewed)
        ));
    }
    findings.retain(|finding| finding.check.is_dismissable());
    Ok(Exported { bytes, untranslated: missing.len() as u32, warnings, findings })
}

/// Writes the translated file to `path`. Fails if that would replace an input, or the extension does not suit
/// the format.
pub fn write(project: &Project, document: DocumentId, path: &Path) -> Result<Exported> {
    let Document { name, format, .. } = project.document(document)?;
    let output = inputs::output_file(project, path)?;
    output.must_suit(format, &name)?;
    let exported = render(project, document)?;
    output.write(&exported.bytes)?;
    Ok(exported)
}
