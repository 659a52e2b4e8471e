//! Collecting every system's translation of a campaign's segments.

use std::collections::BTreeSet;
use std::ops::Range;

use labels::{CampaignItem, SystemOutput};
use pipeline::{JobContext, systems};
use project::{Document, inputs};
use store::{LanguagePair, Segment};

use super::design::{DesignFault, System, SystemSource};
use crate::error::{Error, Result};
use crate::soundness;

/// The number of segments that are shown on either side of an item.
const CONTEXT_SEGMENTS: usize = 2;

/// Makes an item of each segment whose number is `chosen`, and that has words. Where a file follows the source's lines,
/// an item is a whole line, so that no system is blamed for where its line was cut.
pub(super) fn collect(
    context: JobContext,
    document: &Document,
    systems: &[System],
    chosen: &BTreeSet<u32>,
) -> Result<Vec<CampaignItem>> {
    let project = context.project;
    let segments = project.stored_segments(document.id)?;
    let groups = systems::line_groups(project, document)?;
    // Each system's text for every position. Files come first, so that a wrong one fails before a model runs.
    let mut texts = vec![vec![String::new(); segments.len()]; systems.len()];
    let mut is_by_line = false;
    for (system, own) in systems.iter().zip(&mut texts) {
        if let SystemSource::File(path) = &system.source {
            let matched = systems::read_file(path, document, &groups).map_err(|cause| Error::BadSystem {
                system: system.name.clone(),
                cause: cause.to_string(),
            })?;
            inputs::record(project, [path.as_path()])?;
            is_by_line |= matched.follows_source_lines;
            *own = matched.texts;
        }
    }
    let sizes = groups.iter().map(|group| group.source_lengths.len());
    let mut spans = if is_by_line { spans_of(sizes) } else { spans_of(segments.iter().map(|_| 1)) };
    spans.retain(|span| {
        span.clone().any(|at| chosen.contains(&(at as u32 + 1)) && text::has_words(&segments[at].source.text))
    });
    if spans.is_empty() {
        return Err(DesignFault::NoWords.into());
    }
    let positions: Vec<usize> = spans.iter().cloned().flatten().collect();
    let wanted: Vec<&Segment> = positions.iter().map(|&at| &segments[at]).collect();
    for (system, own) in systems.iter().zip(&mut texts) {
        if let SystemSource::Model(arm) = &system.source {
            for (&at, text) in positions.iter().zip(systems::translate(context, document, arm, &wanted)?) {
                own[at] = text;
            }
        }
    }
    let pair = document.scope().pair();
    let sources: Vec<String> = segments.iter().map(|segment| segment.source.text.clone()).collect();
    let item = |span: Range<usize>| {
        let source = joined(&sources[span.clone()]);
        let written: Vec<String> =
            texts.iter().map(|own| text::nfc(&joined(&own[span.clone()])).into()).collect();
        CampaignItem {
            segment: segments[span.start].id,
            number: span.start as u32 + 1,
            before: sources[span.start.saturating_sub(CONTEXT_SEGMENTS)..span.start].into(),
            after: sources[span.end..].iter().take(CONTEXT_SEGMENTS).cloned().collect(),
            outputs: distinct_outputs(&pair, &source, systems, &written),
            source,
        }
    };
    Ok(spans.into_iter().map(item).collect())
}

/// Consecutive ranges of these sizes.
fn spans_of(sizes: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut start = 0;
    for size in sizes {
        spans.push(start..start + size);
        start += size;
    }
    spans
}

fn joined(texts: &[String]) -> String {
    let parts: Vec<&str> = texts.iter().map(|text| text.trim()).filter(|text| !text.is_empty()).collect();
    parts.join(" ")
}

/// Merges the systems that wrote the same. The outputs are sorted by text, so that their order names no system.
fn distinct_outputs(
    pair: &LanguagePair,
    source: &str,
    systems: &[System],
    written: &[String],
) -> Vec<SystemOutput> {
    let unscored: Vec<(&str, Option<f64>)> = written.iter().map(|text| (text.as_str(), None)).collect();
    let soundest = soundness::soundest(pair, source, &unscored).map(|index| &written[index]);
    let output = |text: &String| {
        let writers = systems.iter().zip(written).filter(|(_, own)| *own == text);
        SystemOutput {
            text: text.clone(),
            systems: writers.map(|(system, _)| system.name.clone()).collect(),
            prefilled: Vec::new(),
            is_sound: soundest == Some(text),
        }
    };
    written.iter().collect::<BTreeSet<_>>().into_iter().map(output).collect()
}
