//! What people write: edits and confirmations, and the repetitions that those fill.

use ids::{DocumentId, SegmentId};
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};
use text::{Existing, TaggedText};
use ts_rs::TS;

use crate::columns::{Json, json, parsed};
use crate::queries::Queries;
use crate::segments::{self, Segment};
use crate::{Error, FilledFrom, PostEditScorer, Result, Status, Store, memory, rewards};

/// A person's change to a segment's target.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct Edit {
    /// The segment to change.
    pub segment: SegmentId,
    /// The revision that the person saw.
    pub revision: i64,
    /// The new target.
    pub target: TaggedText,
    /// Whether the person also confirms the target.
    pub confirm: bool,
    /// The arm whose candidate the person started from.
    pub arm: Option<String>,
    /// How long the person has worked on the segment since it was last saved.
    #[serde(default)]
    pub milliseconds: u32,
}

/// The result of saving an edit.
pub struct Saved {
    /// The segment as it now is.
    pub segment: Segment,
    /// Whether someone else wrote the segment first. The edit is then in its history, but was not applied.
    pub is_conflict: bool,
    /// The repetitions that the confirmation filled in, in any document.
    pub repetitions: Vec<Segment>,
}

/// The cause of an entry in a segment's history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EditKind {
    /// A person changed or confirmed the target.
    Edit,
    /// An edit was undone.
    Undo,
    /// An edit was redone.
    Redo,
    /// A change clashed with another, and was kept but not applied.
    Conflict,
    /// A new version of the file changed the segment.
    Import,
}

/// A line of a segment's history.
#[derive(Clone, Debug, Serialize, TS)]
pub struct EditRecord {
    /// The cause of the change.
    pub kind: EditKind,
    /// The target after the change.
    pub target: TaggedText,
    /// The status after the change.
    pub status: Status,
    /// When the change was made, in UTC.
    pub made_at: String,
    /// Who made the change. It is empty if that is not known.
    pub author: String,
    /// Where the target came from. `None` if a person or a model wrote it.
    pub filled_from: Option<FilledFrom>,
}

/// The part of a segment that an edit changes. Projects store it.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct TargetState {
    pub target: TaggedText,
    pub status: Status,
    pub shown: Option<i64>,
    #[serde(default)]
    pub filled_from: Option<FilledFrom>,
}

/// An undo step: the changes that are undone together.
pub(crate) struct UndoStep<'a> {
    connection: &'a Connection,
    scorer: PostEditScorer,
    kind: EditKind,
    /// Who the step's edits are signed by.
    pub author: String,
    /// The id of the step's first edit.
    first: Option<i64>,
    changed: Vec<SegmentId>,
}

impl Edit {
    /// Makes an edit that took no time.
    pub fn new(
        segment: SegmentId,
        revision: i64,
        target: TaggedText,
        confirm: bool,
        arm: Option<String>,
    ) -> Self {
        Self { segment, revision, target, confirm, arm, milliseconds: 0 }
    }
}

impl TargetState {
    pub fn untranslated() -> Self {
        Self { target: TaggedText::default(), status: Status::Untranslated, shown: None, filled_from: None }
    }

    pub fn from_file(Existing { target, is_confirmed }: &Existing) -> Self {
        let status = if *is_confirmed { Status::Confirmed } else { Status::Edited };
        Self { target: target.clone(), status, shown: None, filled_from: Some(FilledFrom::File) }
    }

    pub fn of(segment: &Segment) -> Self {
        Self {
            target: segment.target.clone(),
            status: segment.status,
            shown: segment.shown,
            filled_from: segment.filled_from,
        }
    }
}

impl Store {
    /// Saves an edit, with its text exactly as it is. A confirmation rewards the segment's candidates, enters
    /// the memory, and fills in the repetitions that no person has written.
    pub fn save(&mut self, edit: &Edit) -> Result<Saved> {
        self.in_undo_step(EditKind::Edit, |step| step.save_with_repetitions(edit))
    }

    /// Saves all of the edits or none, as one undo step. No repetition is filled.
    pub fn save_all(&mut self, edits: &[Edit]) -> Result<Vec<Saved>> {
        self.in_undo_step(EditKind::Edit, |step| edits.iter().map(|edit| step.save(edit)).collect())
    }

    pub(crate) fn in_undo_step<T>(
        &mut self,
        kind: EditKind,
        work: impl FnOnce(&mut UndoStep) -> Result<T>,
    ) -> Result<T> {
        let scorer = self.scorer;
        let author = self.author.clone();
        self.write(|connection| {
            let mut step = UndoStep { connection, scorer, kind, author, first: None, changed: Vec::new() };
            let result = work(&mut step)?;
            memory::sync_segments(connection, &step.changed)?;
            Ok(result)
        })
    }

    /// The segment in which a person last wrote: in one document, or else in any that was not removed.
    pub fn last_edited(&self, document: Option<DocumentId>) -> Result<Option<Segment>> {
        let sql = "SELECT s.id FROM edits e CROSS JOIN segments s ON s.id = segment CROSS JOIN documents d ON d.id = document
                   WHERE kind = 'edit' AND step IS NULL AND position IS NOT NULL AND NOT is_removed AND d.id = coalesce(?, d.id)
                   ORDER BY e.id DESC LIMIT 1";
        let id = self.connection.all(sql, [document], |row| row.get(0))?.pop();
        id.map(|id| segments::get(&self.connection, id)).transpose()
    }

    /// A segment's history, oldest first.
    pub fn history(&self, segment: SegmentId) -> Result<Vec<EditRecord>> {
        let read = |row: &rusqlite::Row| {
            Ok((
                parsed(row, "kind")?,
                json(row, "before")?,
                json(row, "after")?,
                row.get("made_at")?,
                row.get("author")?,
            ))
        };
        let edits: Vec<(EditKind, TargetState, TargetState, String, String)> =
            self.connection.all("SELECT * FROM edits WHERE segment = ? ORDER BY id", [segment], read)?;
        let mut history: Vec<EditRecord> = Vec::new();
        for (kind, before, after, made_at, author) in edits {
            // A translation that came with the file or from a split has no edit of its own.
            let is_unrecorded =
                kind == EditKind::Import && history.iter().all(|record| record.target != before.target);
            let record = |TargetState { target, status, filled_from, .. }| EditRecord {
                kind,
                target,
                status,
                made_at: made_at.clone(),
                author: author.clone(),
                filled_from,
            };
            if is_unrecorded {
                history.push(record(before));
            }
            history.push(record(after));
        }
        Ok(history)
    }
}

impl<'a> UndoStep<'a> {
    pub(crate) fn save_with_repetitions(&mut self, edit: &Edit) -> Result<Saved> {
        let mut saved = self.save(edit)?;
        if edit.confirm && !saved.is_conflict && saved.segment.key != 0 {
            saved.repetitions = self.fill_repetitions(&saved.segment)?;
        }
        Ok(saved)
    }

    fn save(&mut self, edit: &Edit) -> Result<Saved> {
        edit.target.check_tags()?;
        let sql = "UPDATE segments SET editing_ms = min(editing_ms + ?, 4000000000) WHERE id = ?";
        self.connection.run(sql, (edit.milliseconds, edit.segment))?;
        let segment = segments::get(self.connection, edit.segment)?;
        if segment.is_locked {
            return Err(Error::Locked);
        }
        if edit.confirm && edit.target.is_blank() && !segment.source.is_blank() {
            return Err(Error::EmptyConfirmation);
        }
        let sql = "SELECT max(id) FROM candidates WHERE segment = ? AND arm = ?";
        let shown = if edit.arm == segment.arm {
            segment.shown
        } else {
            self.connection.query_row(sql, params![segment.id, edit.arm], |row| row.get(0))?
        };
        let status = if edit.confirm { Status::Confirmed } else { Status::Edited };
        let state = TargetState { target: edit.target.clone(), status, shown, filled_from: None };
        let is_same = state == TargetState { filled_from: None, ..TargetState::of(&segment) };
        let is_conflict = !is_same && edit.revision != segment.revision;
        if is_conflict {
            self.log(&segment, &state, EditKind::Conflict)?;
        }
        let segment = if is_same && edit.confirm && edit.revision == segment.revision {
            self.connection.run("UPDATE segments SET conflict = NULL WHERE id = ?", [segment.id])?;
            Segment { conflict: None, ..segment }
        } else if is_same || is_conflict {
            segment
        } else {
            self.apply(&segment, &state)?
        };
        Ok(Saved { segment, is_conflict, repetitions: Vec::new() })
    }

    fn fill_repetitions(&mut self, original: &Segment) -> Result<Vec<Segment>> {
        // The plus keeps SQLite from going through the whole document instead of the key's index.
        let condition = "key = ?1 AND position IS NOT NULL AND NOT is_locked AND s.id <> ?2 AND +document IN (
                             SELECT theirs.id FROM documents theirs JOIN documents ours USING (source_language, target_language)
                             WHERE ours.id = ?3 AND NOT theirs.is_removed)";
        let mut filled = Vec::new();
        for other in
            segments::select(self.connection, condition, (original.key, original.id, original.document))?
        {
            let is_open = other.is_untouched() || other.filled_from == Some(FilledFrom::Repetition);
            let target = other.source.adopt(original.target.clone());
            let state = TargetState {
                target,
                status: Status::Edited,
                shown: None,
                filled_from: Some(FilledFrom::Repetition),
            };
            if is_open
                && other.metadata.context == original.metadata.context
                && state != TargetState::of(&other)
            {
                filled.push(self.apply(&other, &state)?);
            }
        }
        Ok(filled)
    }

    pub(crate) fn connection(&self) -> &'a Connection {
        self.connection
    }

    /// Marks segments whose memory units are brought up to date at the end of the step.
    pub(crate) fn sync_memory_later(&mut self, segments: impl IntoIterator<Item = SegmentId>) {
        self.changed.extend(segments);
    }

    pub(crate) fn apply(&mut self, segment: &Segment, state: &TargetState) -> Result<Segment> {
        let edit = self.log(segment, state, self.kind)?;
        self.first.get_or_insert(edit);
        let TargetState { target, status, shown, filled_from } = state;
        self.connection.run(
            "UPDATE segments SET target = ?, target_tags = ?, status = ?, shown = ?, filled_from = ?, conflict = NULL, revision = revision + 1 WHERE id = ?",
            params![target.text, Json(&target.tags), status.to_string(), shown, filled_from.map(|from| from.to_string()), segment.id],
        )?;
        let changed = segments::get(self.connection, segment.id)?;
        if changed.status == Status::Confirmed {
            rewards::score_against_target(self.connection, &changed, 0, self.scorer)?;
        } else if segment.status == Status::Confirmed {
            rewards::withdraw(self.connection, segment.id)?;
        }
        if changed.status == Status::Confirmed || segment.status == Status::Confirmed {
            self.changed.push(segment.id);
        }
        Ok(changed)
    }

    pub(crate) fn log(&self, segment: &Segment, after: &TargetState, kind: EditKind) -> Result<i64> {
        let sql = "INSERT INTO edits (segment, kind, before, after, step, author) VALUES (?, ?, ?, ?, ?, ?)";
        self.connection.run(
            sql,
            params![
                segment.id,
                kind.to_string(),
                Json(TargetState::of(segment)),
                Json(after),
                self.first,
                self.author
            ],
        )
    }
}
