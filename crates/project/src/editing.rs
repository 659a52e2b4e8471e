//! What a person does to segments.

use formats::Skeleton;
use ids::{DocumentId, SegmentId};
use store::{Comment, Edit, EditRecord, Occasion};
use text::{Direction, TaggedText};

use crate::error::{Error, Result};
use crate::handle::Project;
use crate::segments::{Saved, Segment};
use crate::{learning, segments, sharing};

/// Saves an edit, with its text exactly as it is. A confirmation rewards the segment's candidates at once,
/// enters the memory, and fills in the repetitions that no person has written.
pub fn save(project: &Project, edit: &Edit) -> Result<Saved> {
    let store::Saved { segment, is_conflict, repetitions } = project.with_store(|store| store.save(edit))?;
    let warnings = sharing::catch_up(project, Occasion::Edit);
    Ok(Saved {
        segment: segments::view(project, segment)?,
        is_conflict,
        repetitions: segments::views(project, repetitions)?,
        warnings,
    })
}

/// Takes back the document's last step, and any reward that it gave. Returns the segments that changed, which after
/// a replacement or a confirmation may be many. After a split or a merge, the segments that follow get new numbers.
pub fn undo(project: &Project, document: DocumentId) -> Result<Vec<Segment>> {
    with_dependent_drafts(project, project.with_store(|store| store.undo(document))?)
}

/// Applies the document's last undone step again. Returns the segments that changed.
pub fn redo(project: &Project, document: DocumentId) -> Result<Vec<Segment>> {
    with_dependent_drafts(project, project.with_store(|store| store.redo(document))?)
}

/// The segment's edits, oldest first.
pub fn history(project: &Project, segment: SegmentId) -> Result<Vec<EditRecord>> {
    project.with_store(|store| store.history(segment))
}

/// Splits a segment before the code point `at` of its source. The segments that follow get new numbers.
pub fn split(project: &Project, segment: SegmentId, at: usize) -> Result<()> {
    project.with_store(|store| store.split(segment, at))
}

/// Joins a segment and the next.
pub fn merge(project: &Project, segment: SegmentId) -> Result<()> {
    project.with_store(|store| {
        let skeleton: Skeleton = store.skeleton(store.segment(segment)?.document)?;
        store.merge(segment, |slot| skeleton.joint(slot))
    })
}

/// Locks or unlocks segments. Neither a person nor a machine changes a locked segment.
pub fn lock(project: &Project, segments: &[SegmentId], is_locked: bool) -> Result<Vec<Segment>> {
    segments::views(project, project.with_store(|store| store.lock(segments, is_locked))?)
}

/// Hides findings of a segment, by their messages, for as long as its translation stays as it is.
pub fn dismiss(project: &Project, segment: SegmentId, messages: &[String]) -> Result<Segment> {
    segments::view(project, project.with_store(|store| store.dismiss(segment, messages))?)
}

/// Shows a segment's dismissed findings again.
pub fn restore_findings(project: &Project, segment: SegmentId) -> Result<Segment> {
    segments::view(project, project.with_store(|store| store.restore_findings(segment))?)
}

/// The segment's comments, oldest first.
pub fn comments(project: &Project, segment: SegmentId) -> Result<Vec<Comment>> {
    project.with_store(|store| store.comments(segment))
}

/// Adds a comment to a segment, and returns the segment. Fails if the text is blank.
pub fn add_comment(project: &Project, segment: SegmentId, text: &str) -> Result<Segment> {
    if text.trim().is_empty() {
        return Err(Error::EmptyComment);
    }
    segments::view(project, project.with_store(|store| store.add_comment(segment, text))?)
}

/// Removes the comment with this id, and returns its segment.
pub fn remove_comment(project: &Project, comment: i64) -> Result<Segment> {
    segments::view(project, project.with_store(|store| store.remove_comment(comment))?)
}

/// Normalizes the yeh, kaf, digits and half-spaces of Persian or Dari translations, in the segments `only` or
/// else in all. In any right-to-left language, it marks the numbers that would show reversed. Returns the segments that changed.
pub fn tidy_persian(
    project: &Project,
    document: DocumentId,
    only: Option<&[SegmentId]>,
) -> Result<Vec<Segment>> {
    let to = project.scope(document)?.to;
    if to.direction() != Direction::Rtl {
        return Err(Error::NotPersian(to.into()));
    }
    let is_persian = matches!(to.code(), "fa" | "prs" | "pes");
    rewrite_segments(project, document, only, |store::Segment { source, target, .. }| {
        let tidy = if is_persian { text::tidy_persian(target) } else { target.clone() };
        text::with_numbers_in_order(&source.text, &tidy)
    })
}

/// Applies `change` to the targets of the segments `only`, or else of all, as one step for undo. A confirmed
/// segment stays confirmed unless it becomes blank, and a locked one is skipped. Returns the segments that
/// changed.
pub fn rewrite(
    project: &Project,
    document: DocumentId,
    only: Option<&[SegmentId]>,
    change: impl Fn(&TaggedText) -> TaggedText,
) -> Result<Vec<Segment>> {
    rewrite_segments(project, document, only, |segment| change(&segment.target))
}

/// Like [`rewrite`], with a `change` that reads the whole segment.
fn rewrite_segments(
    project: &Project,
    document: DocumentId,
    only: Option<&[SegmentId]>,
    change: impl Fn(&store::Segment) -> TaggedText,
) -> Result<Vec<Segment>> {
    let edit = |segment: store::Segment| {
        let target = change(&segment);
        if segment.is_locked || target == segment.target {
            return None;
        }
        let stays_confirmed = segment.status == store::Status::Confirmed && !target.is_blank();
        Some(Edit::new(segment.id, segment.revision, target, stays_confirmed, segment.arm))
    };
    let segments = project.with_store(|store| match only {
        Some(ids) => ids.iter().map(|&id| store.segment(id)).collect(),
        None => store.segments(document),
    })?;
    let edits: Vec<Edit> = segments.into_iter().filter_map(edit).collect();
    let saved = project.with_store(|store| store.save_all(&edits))?;
    changed(
        project,
        saved.into_iter().filter(|saved| !saved.is_conflict).map(|saved| saved.segment).collect(),
    )
}

/// Takes back what drafts have learned from confirmations that a step has undone, and adds those drafts to its segments.
fn with_dependent_drafts(project: &Project, mut segments: Vec<store::Segment>) -> Result<Vec<Segment>> {
    for draft in learning::withdraw_unconfirmed(project, &segments)? {
        match segments.iter_mut().find(|known| known.id == draft.id) {
            Some(known) => *known = draft,
            None => segments.push(draft),
        }
    }
    changed(project, segments)
}

/// Makes the newer draft that waits in a segment its target. See [`crate::Learned::newer`].
pub fn take_newer_draft(project: &Project, segment: SegmentId) -> Result<Segment> {
    segments::view(project, learning::take_newer_draft(project, segment)?)
}

fn changed(project: &Project, segments: Vec<store::Segment>) -> Result<Vec<Segment>> {
    // The next save reports a library that has not caught up.
    sharing::catch_up(project, Occasion::Edit);
    segments::views(project, segments)
}
