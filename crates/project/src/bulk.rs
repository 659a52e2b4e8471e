//! Confirming or locking all the segments that a filter picks.

use std::collections::HashSet;

use ids::DocumentId;
use serde::{Deserialize, Serialize};
use store::{Edit, Occasion, Status};
use ts_rs::TS;

use crate::error::Result;
use crate::findings::Check;
use crate::handle::Project;
use crate::{checks, sharing};

/// What to do with many segments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BulkAction {
    /// Confirm those that have a translation and no finding, as one step for undo.
    Confirm,
    /// Lock them.
    Lock,
    /// Unlock them.
    Unlock,
}

/// What became of many segments.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct BulkOutcome {
    /// The number of segments that have changed.
    pub changed: u32,
    /// What was left as it is, and why.
    pub warnings: Vec<String>,
}

/// Applies an action to a document's segments of these numbers. A segment with a finding is neither confirmed nor
/// locked, as nobody would look at it again.
pub fn apply(
    project: &Project,
    document: DocumentId,
    numbers: &[u32],
    action: BulkAction,
) -> Result<BulkOutcome> {
    let numbers: HashSet<u32> = numbers.iter().copied().collect();
    let mut segments = project.stored_segments(document)?;
    segments.retain(|segment| {
        let is_due = match action {
            BulkAction::Confirm => {
                !segment.is_locked && segment.status != Status::Confirmed && !segment.target.is_blank()
            }
            BulkAction::Lock => !segment.is_locked,
            BulkAction::Unlock => segment.is_locked,
        };
        is_due && numbers.contains(&checks::number(segment))
    });
    let findings = checks::findings(project, document)?.into_iter();
    let flagged: HashSet<u32> = findings
        .filter(|finding| !matches!(finding.check, Check::Unconfirmed | Check::Empty))
        .map(|finding| finding.segment)
        .collect();
    let (held_back, segments): (Vec<_>, Vec<_>) =
        segments.into_iter().partition(|segment| flagged.contains(&checks::number(segment)));
    let changed = segments.len() as u32;
    if action == BulkAction::Confirm {
        let confirm = |segment: store::Segment| {
            Edit::new(segment.id, segment.revision, segment.target, true, segment.arm)
        };
        project.with_store(|store| store.save_all(&Vec::from_iter(segments.into_iter().map(confirm))))?;
    } else {
        let ids: Vec<_> = segments.iter().map(|segment| segment.id).collect();
        project.with_store(|store| store.lock(&ids, action == BulkAction::Lock))?;
    }
    let mut warnings = sharing::catch_up(project, Occasion::Edit);
    if !held_back.is_empty() {
        let numbers: Vec<u32> = held_back.iter().map(checks::number).collect();
        warnings.push(format!("left out {}, where the check has a finding", checks::list_segments(&numbers)));
    }
    Ok(BulkOutcome { changed, warnings })
}
