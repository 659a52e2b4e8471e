//! The translated document around a segment, in paragraphs as a reader gets them.

use formats::Skeleton;
use ids::DocumentId;
use serde::Serialize;
use text::{Place, TaggedText};
use ts_rs::TS;

use crate::checks::number;
use crate::error::Result;
use crate::handle::Project;

/// A paragraph of a preview.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct PreviewParagraph {
    /// Where the paragraph stands.
    pub place: Place,
    /// The paragraph's segments.
    pub segments: Vec<PreviewSegment>,
}

/// A segment as the translated document has it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct PreviewSegment {
    /// The segment's number.
    pub number: u32,
    /// The translation, or the source if there is none.
    pub text: TaggedText,
    /// Whether `text` is a translation.
    pub is_translated: bool,
}

/// The paragraphs of the segments that are at most `reach` away from the segment of this number.
pub fn around(
    project: &Project,
    document: DocumentId,
    center: u32,
    reach: u32,
) -> Result<Vec<PreviewParagraph>> {
    // A skeleton holds the whole file, and is slow to read.
    let version = project.with_store(|store| store.last_segment())?;
    let read = || {
        project
            .with_store(|store| store.skeleton::<Skeleton>(document))
            .map(|skeleton| skeleton.paragraph_starts())
    };
    let starts = project.cached(document, vec![(version, 0)], read)?;
    let last = center.saturating_add(reach).min(formats::MAX_SEGMENTS as u32 * 2);
    let positions: Vec<u32> = (center.saturating_sub(reach.saturating_add(1))..last).collect();
    let mut paragraphs: Vec<PreviewParagraph> = Vec::new();
    let mut current = None;
    for segment in project.with_store(|store| store.segments_at(document, &positions))? {
        if segment.source.is_blank() {
            continue;
        }
        let index = Some(starts.partition_point(|&start| start <= segment.slots[0] as usize));
        let is_translated = !segment.target.is_blank();
        let number = number(&segment);
        let shown = PreviewSegment {
            number,
            text: if is_translated { segment.target } else { segment.source },
            is_translated,
        };
        match paragraphs.last_mut().filter(|_| index == current) {
            Some(paragraph) => paragraph.segments.push(shown),
            None => paragraphs.push(PreviewParagraph {
                place: segment.metadata.place.unwrap_or_default(),
                segments: vec![shown],
            }),
        }
        current = index;
    }
    Ok(paragraphs)
}
