//! Segments, and reading them.

use ids::{DocumentId, SegmentId};
pub(crate) use knowledge::source_key as key_of;
use rusqlite::{Connection, Params, Row};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};
use text::{SegmentMetadata, TaggedText};
use ts_rs::TS;

use crate::columns::{Json, json, parsed, tagged};
use crate::queries::Queries;
use crate::{Error, Result, Store};

/// How far a segment's translation has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    /// The segment has no target.
    Untranslated,
    /// The target is a draft that no person has worked on.
    Machine,
    /// The target is a person's work, but is not confirmed.
    Edited,
    /// A person has confirmed the target.
    Confirmed,
}

/// Where a target came from, if neither a model nor a person wrote it in this project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FilledFrom {
    /// The target came with the imported file.
    File,
    /// The target is a match from the memory.
    Memory,
    /// The target was copied from a confirmed segment with the same source.
    Repetition,
    /// A merge joined a person's words and a model's draft. It needs review as a draft does, but no model
    /// replaces it.
    Merge,
}

/// A sentence or other unit of a document, with its translation.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    /// The segment's id.
    pub id: SegmentId,
    /// The segment's document.
    pub document: DocumentId,
    /// The segment's position in its document, from zero. `None` for a hidden one, which the document no
    /// longer has.
    pub position: Option<u32>,
    /// The source text.
    pub source: TaggedText,
    /// The translation, which is empty until there is one.
    pub target: TaggedText,
    /// How far the translation has come.
    pub status: Status,
    /// A counter that each edit raises, by which a stale edit is told.
    pub revision: i64,
    /// The arm of the candidate that the target started from.
    pub arm: Option<String>,
    /// The quality estimate of that candidate, or null once the target differs from its text.
    pub quality: serde_json::Value,
    /// The findings of that candidate, or null once the target differs from its text.
    pub findings: serde_json::Value,
    /// The first and the last slot of the skeleton that the segment fills.
    pub slots: [u32; 2],
    /// The white space between the segment and an earlier one in its slot.
    pub spacing: String,
    /// What the file says about the segment.
    pub metadata: SegmentMetadata,
    /// Whether the segment is locked against changes.
    pub is_locked: bool,
    /// Where the target came from. `None` if a person or a model wrote it.
    pub filled_from: Option<FilledFrom>,
    /// What a new version of the file has put in doubt, if anything.
    pub conflict: Option<Conflict>,
    /// How long people have worked on the segment, in milliseconds.
    pub editing_ms: u32,
    /// The number of comments.
    pub comments: u32,
    /// A hash of the source's matching form, which repetitions share. Zero for a blank source.
    pub key: i64,
    /// The id of the candidate that the target started from.
    pub(crate) shown: Option<i64>,
    pub(crate) dismissals: Option<Dismissals>,
}

/// What a new version of the file, or of the project, has put in doubt. It stands until a person saves the
/// segment. Projects store it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Conflict {
    /// The file has this other translation, which was not applied.
    FileHas(String),
    /// The file's confirmed translation has taken the place of this unconfirmed one.
    Replaced(String),
    /// The translation may have been written for another unit with the same source.
    Doubtful,
    /// Another computer's translation has taken the place of this one.
    Synced(String),
}

/// Hashes of a target and of the messages that were dismissed for it. Projects store it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dismissals {
    pub target: i64,
    pub messages: Vec<i64>,
}

impl Segment {
    /// Whether the target holds no person's words.
    pub fn is_untouched(&self) -> bool {
        matches!(self.status, Status::Untranslated | Status::Machine)
            && self.filled_from != Some(FilledFrom::Merge)
    }

    /// Whether a machine may replace the target.
    pub fn is_open(&self) -> bool {
        self.is_untouched() && !self.is_locked
    }
}

impl Store {
    /// A document's segments, in order.
    pub fn segments(&self, document: DocumentId) -> Result<Vec<Segment>> {
        select(&self.connection, "document = ? AND position IS NOT NULL ORDER BY position", [document])
    }

    /// A document's segments at these positions, in order.
    pub fn segments_at(&self, document: DocumentId, positions: &[u32]) -> Result<Vec<Segment>> {
        let condition = "document = ? AND position IN (SELECT value FROM json_each(?)) ORDER BY position";
        select(&self.connection, condition, (document, Json(positions)))
    }

    /// The visible segments of any document whose source has the same matching form as this one's, which is
    /// among them.
    pub fn repetitions(&self, segment: &Segment) -> Result<Vec<Segment>> {
        select(&self.connection, "key = ? AND position IS NOT NULL", [segment.key])
    }

    /// The translated segments of earlier documents in the same languages whose sources this document has too.
    pub fn earlier_repetitions(&self, document: DocumentId) -> Result<Vec<Segment>> {
        let condition = "key IN (SELECT key FROM segments WHERE document = ?1 AND position IS NOT NULL)
            AND position IS NOT NULL AND NOT is_locked AND +document IN (
                SELECT theirs.id FROM documents theirs JOIN documents ours USING (source_language, target_language)
                WHERE ours.id = ?1 AND theirs.id < ?1 AND NOT theirs.is_removed)
            ORDER BY document, position";
        let mut found = select(&self.connection, condition, [document])?;
        found.retain(|segment| !segment.target.is_blank());
        Ok(found)
    }

    /// The id of the last segment, which grows with every one that is added.
    pub fn last_segment(&self) -> Result<i64> {
        self.connection.one("segments", "SELECT coalesce(max(id), 0) FROM segments", [], |row| row.get(0))
    }

    /// The segment with this id, even if it is hidden.
    pub fn segment(&self, id: SegmentId) -> Result<Segment> {
        get(&self.connection, id)
    }

    /// A document's outline, with a letter for each segment: `b` if it is blank, `l` if it is locked, and
    /// else its status's first.
    pub fn outline(&self, document: DocumentId) -> Result<String> {
        let sql = "SELECT coalesce(group_concat(letter, ''), '') FROM (
                       SELECT CASE WHEN key = 0 THEN 'b' WHEN is_locked THEN 'l' ELSE substr(status, 1, 1) END AS letter
                       FROM segments WHERE document = ? AND position IS NOT NULL ORDER BY position)";
        self.connection.one("such document", sql, [document], |row| row.get(0))
    }
}

pub(crate) fn get(connection: &Connection, id: SegmentId) -> Result<Segment> {
    select(connection, "s.id = ?", [id])?.pop().ok_or(Error::NotFound("such segment"))
}

/// The ids of a document's confirmed segments, visible or not.
pub(crate) fn confirmed(connection: &Connection, document: DocumentId) -> Result<Vec<SegmentId>> {
    connection.all("SELECT id FROM segments WHERE document = ? AND status = 'confirmed'", [document], |row| {
        row.get(0)
    })
}

pub(crate) fn select(
    connection: &Connection,
    condition: &'static str,
    values: impl Params,
) -> Result<Vec<Segment>> {
    let sql = format!(
        "SELECT s.id, document, position, source, source_tags, target, target_tags, status, revision, arm,
             iif(c.text = target, quality, NULL), shown, slot, last_slot, spacing, brief, is_locked, filled_from, editing_ms,
             (SELECT count(*) FROM comments WHERE segment = s.id), key, conflict, iif(c.text = target, findings, NULL), dismissals
         FROM segments s LEFT JOIN candidates c ON c.id = shown WHERE {condition}"
    );
    connection.all(&sql, values, read)
}

/// Reads a segment. Columns go by number, as finding them by name would take most of the time.
fn read(row: &Row) -> rusqlite::Result<Segment> {
    let slot = |column| row.get(column).map(Option::unwrap_or_default);
    Ok(Segment {
        id: row.get(0)?,
        document: row.get(1)?,
        position: row.get(2)?,
        source: tagged(row, 3)?,
        target: tagged(row, 5)?,
        status: parsed(row, 7)?,
        revision: row.get(8)?,
        arm: row.get(9)?,
        quality: json(row, 10)?,
        shown: row.get(11)?,
        slots: [slot(12)?, slot(13)?],
        spacing: row.get(14)?,
        metadata: json(row, 15)?,
        is_locked: row.get(16)?,
        filled_from: row.get::<_, Option<String>>(17)?.and_then(|name| name.parse().ok()),
        editing_ms: row.get(18)?,
        comments: row.get(19)?,
        key: row.get::<_, Option<i64>>(20)?.unwrap_or_default(),
        conflict: json(row, 21)?,
        findings: json(row, 22)?,
        dismissals: json(row, 23)?,
    })
}
