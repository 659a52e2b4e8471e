//! What people write: edits, confirmations, and undoing them.

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};
use text::TaggedText;
use ts_rs::TS;

use crate::columns::{Json, Queries, json, parsed};
use crate::segments::{self, Segment};
use crate::{Error, PostEditScorer, Result, Status, Store, rewards};

#[derive(Clone, Debug, Deserialize, TS)]
#[non_exhaustive]
pub struct Edit {
    pub segment: i64,
    /// The revision that the person saw.
    pub revision: i64,
    pub target: TaggedText,
    pub confirm: bool,
    /// The arm whose candidate the person started from.
    pub arm: Option<String>,
}

pub struct Saved {
    pub segment: Segment,
    /// Someone else wrote the segment first. The edit is in its history, but was not applied.
    pub is_conflict: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum EditKind {
    Edit,
    Undo,
    Redo,
    Conflict,
}

/// A line of a segment's history.
#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct EditRecord {
    pub kind: EditKind,
    pub target: TaggedText,
    pub status: Status,
    pub made_at: String,
}

/// All of a segment that an edit changes.
#[derive(PartialEq, Serialize, Deserialize)]
struct State {
    target: TaggedText,
    status: Status,
    shown: Option<i64>,
}

impl Edit {
    pub fn new(segment: i64, revision: i64, target: TaggedText, confirm: bool, arm: Option<String>) -> Self {
        Self { segment, revision, target, confirm, arm }
    }
}

impl State {
    fn of(segment: &Segment) -> Self {
        Self { target: segment.target.clone(), status: segment.status, shown: segment.shown }
    }
}

impl Store {
    /// Stores the text exactly as it is. A confirmation rewards the segment's candidates in the same step.
    pub fn save(&mut self, edit: &Edit) -> Result<Saved> {
        let scorer = self.scorer;
        self.write(|transaction| Self::save_one(transaction, edit, scorer))
    }

    /// All of them or none.
    pub fn save_all(&mut self, edits: &[Edit]) -> Result<()> {
        let scorer = self.scorer;
        self.write(|transaction| {
            edits.iter().try_for_each(|edit| Self::save_one(transaction, edit, scorer).map(drop))
        })
    }

    fn save_one(transaction: &Connection, edit: &Edit, scorer: PostEditScorer) -> Result<Saved> {
        edit.target.check_tags()?;
        let segment = segments::get(transaction, edit.segment)?;
        if edit.confirm && edit.target.is_blank() && !segment.source.is_blank() {
            return Err(Error::EmptyConfirmation);
        }
        let sql = "SELECT max(id) FROM candidates WHERE segment = ? AND arm = ?";
        let shown = match edit.arm == segment.arm {
            true => segment.shown,
            false => transaction.query_row(sql, params![segment.id, edit.arm], |row| row.get(0))?,
        };
        let status = if edit.confirm { Status::Confirmed } else { Status::Edited };
        let state = State { target: edit.target.clone(), status, shown };
        if state == State::of(&segment) {
            Ok(Saved { segment, is_conflict: false })
        } else if edit.revision == segment.revision {
            Ok(Saved {
                segment: apply(transaction, &segment, &state, EditKind::Edit, scorer)?,
                is_conflict: false,
            })
        } else {
            log(transaction, &segment, &state, EditKind::Conflict)?;
            Ok(Saved { segment, is_conflict: true })
        }
    }

    /// Takes back the document's last edit, and any reward that it gave. Returns the segment that changed.
    pub fn undo(&mut self, document: i64) -> Result<Option<Segment>> {
        self.retrace(document, EditKind::Undo)
    }

    pub fn redo(&mut self, document: i64) -> Result<Option<Segment>> {
        self.retrace(document, EditKind::Redo)
    }

    fn retrace(&mut self, document: i64, kind: EditKind) -> Result<Option<Segment>> {
        let scorer = self.scorer;
        self.write(|transaction| {
            let (done, undone) = stacks(transaction, document)?;
            let (stack, column) = if kind == EditKind::Undo { (done, "before") } else { (undone, "after") };
            let Some(edit) = stack.last() else { return Ok(None) };
            let read = |row: &rusqlite::Row| Ok((row.get("segment")?, json::<State>(row, column)?));
            let (segment, state) =
                transaction.one("such edit", "SELECT * FROM edits WHERE id = ?", [edit], read)?;
            apply(transaction, &segments::get(transaction, segment)?, &state, kind, scorer).map(Some)
        })
    }

    /// Oldest first.
    pub fn history(&self, segment: i64) -> Result<Vec<EditRecord>> {
        self.connection.all("SELECT * FROM edits WHERE segment = ? ORDER BY id", [segment], |row| {
            let State { target, status, .. } = json(row, "after")?;
            Ok(EditRecord { kind: parsed(row, "kind")?, target, status, made_at: row.get("made_at")? })
        })
    }
}

/// The edits that can be undone and those that can be redone, each with the next one last.
fn stacks(connection: &Connection, document: i64) -> Result<(Vec<i64>, Vec<i64>)> {
    let sql = "SELECT e.id, kind FROM edits e JOIN segments s ON s.id = segment
               WHERE document = ? AND position IS NOT NULL ORDER BY e.id";
    let (mut done, mut undone) = (Vec::new(), Vec::new());
    for (id, kind) in connection.all(sql, [document], |row| Ok((row.get("id")?, parsed(row, "kind")?)))? {
        match kind {
            EditKind::Edit => {
                done.push(id);
                undone.clear();
            }
            EditKind::Undo => undone.extend(done.pop()),
            EditKind::Redo => done.extend(undone.pop()),
            EditKind::Conflict => {}
        }
    }
    Ok((done, undone))
}

fn apply(
    connection: &Connection,
    segment: &Segment,
    state: &State,
    kind: EditKind,
    scorer: PostEditScorer,
) -> Result<Segment> {
    log(connection, segment, state, kind)?;
    connection.run(
        "UPDATE segments SET target = ?, target_tags = ?, status = ?, shown = ?, revision = revision + 1 WHERE id = ?",
        params![state.target.text, Json(&state.target.tags), state.status.to_string(), state.shown, segment.id],
    )?;
    let changed = segments::get(connection, segment.id)?;
    if changed.status == Status::Confirmed {
        rewards::score_against_target(connection, &changed, 0, scorer)?;
    } else if segment.status == Status::Confirmed {
        rewards::withdraw(connection, segment.id)?;
    }
    Ok(changed)
}

fn log(connection: &Connection, segment: &Segment, after: &State, kind: EditKind) -> Result<i64> {
    let sql = "INSERT INTO edits (segment, kind, before, after) VALUES (?, ?, ?, ?)";
    connection.run(sql, params![segment.id, kind.to_string(), Json(State::of(segment)), Json(after)])
}
