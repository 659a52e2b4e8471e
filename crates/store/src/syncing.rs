//! Keeping this computer's edits when a sync program replaces the open project with another computer's version.

use std::collections::BTreeSet;
use std::path::Path;

use ids::SegmentId;
use rusqlite::Connection;

use crate::columns::Json;
use crate::edits::{TargetState, UndoStep};
use crate::paths::{for_sqlite, replaced_path};
use crate::queries::Queries;
use crate::sharing::GENERATION;
use crate::{Conflict, EditKind, Error, Result, Segment, Store, facts, segments};

impl Store {
    /// Writes the translations that only the `former` file has into the one that is now at `path`. The former file
    /// is also kept beside it, for its splits, comments and other work.
    pub(crate) fn carry_over(&mut self, former: &Connection, path: &Path) -> Result<()> {
        // A restored backup has a new generation, and is meant to lack the later edits.
        let lineage =
            |file| Ok::<_, Error>((facts::identity(file)?, facts::get::<String>(file, GENERATION)?));
        if lineage(former)? != lineage(&self.connection)? {
            return Ok(());
        }
        let shared = last_shared_edit(former, &self.connection)?;
        let ours = edited_after(former, shared)?;
        if ours.is_empty() {
            return Ok(());
        }
        former.run("VACUUM INTO ?", [for_sqlite(&replaced_path(path)).to_string_lossy()])?;
        self.in_undo_step(EditKind::Edit, |step| {
            let theirs = edited_after(step.connection(), shared)?;
            ours.iter().try_for_each(|id| carry(step, &segments::get(former, *id)?, theirs.contains(id)))
        })
    }
}

/// The id of the newest edit that both files have, or zero.
fn last_shared_edit(ours: &Connection, theirs: &Connection) -> Result<i64> {
    let mut newest_first = ours.prepare("SELECT id, segment, made_at, after FROM edits ORDER BY id DESC")?;
    let mut same =
        theirs.prepare("SELECT 1 FROM edits WHERE id = ? AND segment = ? AND made_at = ? AND after = ?")?;
    for edit in newest_first.query_map([], |row| <(i64, i64, String, String)>::try_from(row))? {
        let edit = edit?;
        let id = edit.0;
        if same.exists(edit)? {
            return Ok(id);
        }
    }
    Ok(0)
}

fn edited_after(connection: &Connection, edit: i64) -> Result<BTreeSet<SegmentId>> {
    let sql = "SELECT segment FROM edits WHERE id > ? AND kind <> 'conflict'";
    Ok(connection.all(sql, [edit], |row| row.get(0))?.into_iter().collect())
}

/// Gives a segment our translation, or a conflict if the other computer has written or locked it too.
fn carry(step: &mut UndoStep, ours: &Segment, has_their_edit: bool) -> Result<()> {
    let connection = step.connection();
    let theirs = segments::select(connection, "s.id = ?", [ours.id])?.pop();
    // Each computer numbers its new segments for itself.
    let Some(theirs) =
        theirs.filter(|theirs| theirs.document == ours.document && theirs.source == ours.source)
    else {
        return Ok(());
    };
    if theirs.target == ours.target && (has_their_edit || theirs.status == ours.status) {
        return Ok(());
    }
    let state = TargetState { shown: None, ..TargetState::of(ours) };
    if has_their_edit || theirs.is_locked || theirs.position.is_none() {
        step.log(&theirs, &state, EditKind::Conflict)?;
        let conflict = Json(Conflict::Synced(ours.target.text.clone()));
        let sql = "UPDATE segments SET conflict = ?, revision = max(revision, ?) + 1 WHERE id = ?";
        connection.run(sql, (conflict, ours.revision, ours.id))?;
    } else {
        step.apply(&theirs, &state)?;
        // The editor still holds our revision, and its next save is no conflict.
        connection.run("UPDATE segments SET revision = ? WHERE id = ?", (ours.revision, ours.id))?;
    }
    Ok(())
}
