//! What a draft owes to earlier translations, and what becomes of it when those change.

use ids::SegmentId;
use knowledge::{Span, lowercase_words, replacements};
use serde::Serialize;
use store::{Segment, Status};
use text::TaggedText;
use ts_rs::TS;

use crate::error::Result;
use crate::evidence::Precedent;
use crate::handle::Project;
use crate::trace::Trace;

/// The memory's part in an untouched draft.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Learned {
    /// The draft that the model writes by itself. `None` means that the memory has changed nothing.
    pub plain: Option<TaggedText>,
    /// The words that differ from that draft and come from an earlier translation.
    pub borrowings: Vec<Borrowing>,
    /// A draft that was written while the user was in the segment, and that waits to take the target's place.
    pub newer: Option<TaggedText>,
}

/// Some words of a draft, and the earlier translation that they come from.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Borrowing {
    /// The words' place in the draft.
    pub span: Span,
    /// The earlier translation.
    pub precedent: Precedent,
    /// The number of its segment, if that is in the same document.
    pub number: Option<u32>,
}

/// Returns the memory's part in a segment's draft. `None` if it has none, or if a person has touched the draft.
pub(crate) fn of_segment(project: &Project, segment: &Segment) -> Result<Option<Learned>> {
    let Some(trace) = trace_of_draft(project, segment)? else { return Ok(None) };
    let Some(proposal) = trace.proposal() else { return Ok(None) };
    let plain = trace.plain_draft().map(|plain| segment.source.adopt(plain.target()));
    if proposal.text != segment.target.text {
        let newer = segment.source.adopt(proposal.target());
        return Ok(trace.is_waiting.then(|| Learned { plain, borrowings: Vec::new(), newer: Some(newer) }));
    }
    let Some(plain) = plain else { return Ok(None) };
    let mut borrowings = Vec::new();
    for (span, precedent) in borrowed_words(&plain.text, &proposal.text, &trace.precedents) {
        let number = match precedent.segment.filter(|_| precedent.document == Some(segment.document)) {
            Some(cited) => project.stored_segment(cited)?.position.map(|position| position + 1),
            None => None,
        };
        borrowings.push(Borrowing { span, precedent: precedent.clone(), number });
    }
    Ok(Some(Learned { plain: Some(plain), borrowings, newer: None }))
}

/// Makes the draft that waits in a segment's trace its target, unless a person has touched the segment meanwhile.
pub fn take_newer_draft(project: &Project, segment: SegmentId) -> Result<Segment> {
    let segment = project.stored_segment(segment)?;
    match trace_of_draft(project, &segment)? {
        Some(trace) if trace.is_waiting => show_proposal(project, segment, trace),
        _ => Ok(segment),
    }
}

/// Gives the plain draft back to the untouched segments that took words from what `changed` segments no longer say.
/// Returns those.
pub(crate) fn withdraw_unconfirmed(project: &Project, changed: &[Segment]) -> Result<Vec<Segment>> {
    let is_gone = |precedent: &Precedent| {
        let now = changed.iter().find(|segment| precedent.segment == Some(segment.id));
        now.is_some_and(|now| now.status != Status::Confirmed || now.target.text != precedent.target.text)
    };
    let ids: Vec<SegmentId> = changed.iter().map(|segment| segment.id).collect();
    let mut reverted = Vec::new();
    for id in project.with_store(|store| store.drafts_citing(&ids))? {
        let mut trace = project.trace(id)?.unwrap_or_default();
        if !trace.withdraw(is_gone).is_empty() {
            reverted.push(show_proposal(project, project.stored_segment(id)?, trace)?);
        }
    }
    Ok(reverted)
}

/// The trace of a segment whose target is a model's untouched draft.
pub fn trace_of_draft(project: &Project, segment: &Segment) -> Result<Option<Trace>> {
    let is_draft = segment.status == Status::Machine && segment.is_open() && segment.filled_from.is_none();
    // What a reviewer has passed must be what is delivered.
    if is_draft && !project.with_store(|store| store.was_sent_for_review(segment))? {
        project.trace(segment.id)
    } else {
        Ok(None)
    }
}

/// Makes a trace's proposal the segment's target, so that it waits no longer.
fn show_proposal(project: &Project, segment: Segment, mut trace: Trace) -> Result<Segment> {
    trace.is_waiting = false;
    let Some(proposal) = trace.proposal() else { return Ok(segment) };
    let target = segment.source.adopt(proposal.target());
    project.with_store(|store| store.redraft(segment.id, &proposal.arm, &target, &trace))
}

/// Finds the runs of words that `draft` has in place of `plain`'s, each with the precedent that has most of them.
/// A run of which no precedent has half is the model's own.
fn borrowed_words<'a>(plain: &str, draft: &str, precedents: &'a [Precedent]) -> Vec<(Span, &'a Precedent)> {
    let known: Vec<Vec<String>> =
        precedents.iter().map(|precedent| lowercase_words(&precedent.target.text)).collect();
    let mut borrowed = Vec::new();
    for change in replacements(plain, draft) {
        let new = lowercase_words(&draft[change.new.clone()]);
        // A long word says more of its origin than an article does.
        let shared = |index: &usize| -> usize {
            new.iter().filter(|word| known[*index].contains(word)).map(|word| word.chars().count()).sum()
        };
        let letters: usize = new.iter().map(|word| word.chars().count()).sum();
        let is_origin = |index: &usize| shared(index) > 0 && 2 * shared(index) >= letters;
        if let Some(best) = (0..known.len()).rev().max_by_key(shared).filter(is_origin) {
            borrowed.push((text::code_points(draft, change.new).into(), &precedents[best]));
        }
    }
    borrowed
}
