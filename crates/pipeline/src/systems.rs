//! What single systems make of a document on their own, with no memory, terms or fusion, so that they can be compared.

use std::path::Path;

use arms::{Hints, Input, LineGroup, MatchedLines};
use formats::{Format, Skeleton};
use home::Settings;
use project::{Document, Project, settings};
use runtime::backend::backend_for;
use scoring::QualityScorer;
use store::Segment;
use text::TagKind;

use crate::context::JobContext;
use crate::error::{Error, Result};
use crate::setup::try_out;
use crate::stages::Pipeline;

/// Groups a document's segments by the lines of its file, or by its paragraphs where it is no plain text.
pub fn line_groups(project: &Project, document: &Document) -> Result<Vec<LineGroup>> {
    let skeleton: Skeleton = project.with_store(|store| store.skeleton(document.id))?;
    let mut starts = skeleton.paragraph_starts();
    starts.sort_unstable();
    starts.dedup();
    let mut groups: Vec<LineGroup> = Vec::new();
    let mut passed = 0;
    for segment in project.stored_segments(document.id)? {
        let begun = starts.partition_point(|&start| start <= segment.slots[1] as usize);
        let mut lines = begun.saturating_sub(passed);
        let begins_line = lines > 0 && starts[passed] <= segment.slots[0] as usize;
        passed = passed.max(begun);
        if document.format == Format::Text {
            lines += segment.source.tags.iter().filter(|tag| tag.kind == TagKind::LineBreak).count();
        }
        let length = segment.source.text.chars().count();
        match groups.last_mut() {
            Some(group) if !begins_line => {
                group.source_lengths.push(length);
                group.lines += lines;
            }
            _ => groups.push(LineGroup { source_lengths: vec![length], lines: lines.max(1) }),
        }
    }
    Ok(groups)
}

/// Reads a system's translation of a whole document from a file.
pub fn read_file(path: &Path, document: &Document, groups: &[LineGroup]) -> arms::Result<MatchedLines> {
    arms::FileArm::read_lines(path, &document.to.tag, groups)
}

/// Returns a model's translation of each of the segments. Fails if the model does.
pub fn translate(
    context: JobContext,
    document: &Document,
    arm: &str,
    segments: &[&Segment],
) -> Result<Vec<String>> {
    let usual = settings::last_used(context.project, document.id)?.unwrap_or_default();
    let settings = Settings { arms: vec![arm.into()], ..usual };
    let mut inputs = Vec::new();
    for segment in segments {
        let position = segment.position.unwrap_or(0) as usize;
        inputs.push(Input { text: &segment.source.text, position, hints: Hints::NONE });
    }
    let reporter = context.reporter;
    try_out(context, document, settings, |Pipeline { gateway, .. }| {
        reporter.in_steps(&format!("Translating with {arm}"), &inputs, |chunk| {
            let outputs = gateway.translate(arm, chunk, &|| reporter.keep_going())?;
            Ok::<_, Error>(outputs.into_iter().map(|output| output.text).collect())
        })
    })
}

/// Loads the quality estimate for a document's languages. It is not tuned to the project's labels, which may favour a system.
pub fn quality_scorer(context: JobContext, document: &Document) -> Result<QualityScorer> {
    let backend = backend_for(&settings::last_used(context.project, document.id)?.unwrap_or_default())?;
    let pair = (&document.from.tag, &document.to.tag);
    Ok(QualityScorer::open(context.runtime, None, pair, &backend, context.reporter)?)
}
