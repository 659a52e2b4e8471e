//! Undo and redo, which the logs of edits and of reshapings are enough for.

use ids::DocumentId;
use rusqlite::Connection;

use crate::columns::{json, parsed};
use crate::edits::{TargetState, UndoStep};
use crate::queries::Queries;
use crate::{EditKind, Error, Result, Segment, Store, segments, split_merge};

/// A change that can be undone or redone.
#[derive(Clone, Copy)]
enum Change {
    /// An edit, with the id of the first in its step.
    Edit { id: i64, step: i64 },
    /// A split or a merge, by the id of the reshaping that last applied it or took it back.
    Reshaping(i64),
}

impl Store {
    /// Takes back the document's last step, and any reward that it gave. Returns the segments that changed,
    /// with the one that the person wrote first. After a split or a merge, they are those that have come back.
    pub fn undo(&mut self, document: DocumentId) -> Result<Vec<Segment>> {
        self.undo_or_redo(document, EditKind::Undo)
    }

    /// Applies the document's last undone step again, and returns the segments that changed.
    pub fn redo(&mut self, document: DocumentId) -> Result<Vec<Segment>> {
        self.undo_or_redo(document, EditKind::Redo)
    }

    fn undo_or_redo(&mut self, document: DocumentId, kind: EditKind) -> Result<Vec<Segment>> {
        self.in_undo_step(kind, |step| {
            let (done, undone) = stacks(step.connection(), document)?;
            let stack = if kind == EditKind::Undo { done } else { undone };
            let last_step = stack.chunk_by(Change::shares_step_with).next_back().unwrap_or_default();
            let mut changed = Vec::new();
            for change in last_step.iter().rev() {
                match *change {
                    Change::Edit { id, .. } => changed.push(restore(step, id, kind)?),
                    Change::Reshaping(id) => return split_merge::reverse(step.connection(), id, kind),
                }
            }
            if kind == EditKind::Undo {
                changed.reverse();
            }
            Ok(changed)
        })
    }
}

impl Change {
    fn shares_step_with(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Edit { step: ours, .. }, Self::Edit { step: theirs, .. }) if ours == theirs)
    }
}

/// Gives an edit's segment the state that it had before the edit for an undo, and after it for a redo.
fn restore(step: &mut UndoStep, edit: i64, kind: EditKind) -> Result<Segment> {
    let column = if kind == EditKind::Undo { "before" } else { "after" };
    let read = |row: &rusqlite::Row| Ok((row.get("segment")?, json::<TargetState>(row, column)?));
    let (segment, state) =
        step.connection().one("such edit", "SELECT * FROM edits WHERE id = ?", [edit], read)?;
    let segment = segments::get(step.connection(), segment)?;
    if segment.is_locked { Err(Error::Locked) } else { step.apply(&segment, &state) }
}

/// The changes that can be undone and those that can be redone, each with the next one last.
fn stacks(connection: &Connection, document: DocumentId) -> Result<(Vec<Change>, Vec<Change>)> {
    // The edits of a hidden segment count only if undoing a reshaping can bring the segment back.
    let sql =
        "SELECT e.id, coalesce(step, e.id), kind, NULL FROM edits e CROSS JOIN segments s ON s.id = segment
               WHERE document = ?1 AND (position IS NOT NULL
                   OR s.id IN (SELECT value FROM reshapings r, json_each(r.hidden) WHERE r.document = ?1))
               UNION ALL SELECT last_edit, 0, kind, id FROM reshapings WHERE document = ?1
               ORDER BY 1, 4";
    let read = |row: &rusqlite::Row| {
        let edit = Change::Edit { id: row.get(0)?, step: row.get(1)? };
        Ok((row.get::<_, Option<i64>>(3)?.map_or(edit, Change::Reshaping), parsed(row, 2)?))
    };
    let mut done = Vec::new();
    let mut undone = Vec::new();
    for (change, kind) in connection.all(sql, [document], read)? {
        // An edit is restored from its first row, and a reshaping is reversed from its latest.
        let moved = |earlier: Change| if matches!(change, Change::Reshaping(_)) { change } else { earlier };
        match kind {
            EditKind::Edit | EditKind::Import => {
                done.push(change);
                undone.clear();
            }
            EditKind::Undo => undone.extend(done.pop().map(moved)),
            EditKind::Redo => done.extend(undone.pop().map(moved)),
            EditKind::Conflict => {}
        }
    }
    Ok((done, undone))
}
