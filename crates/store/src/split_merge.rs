//! Splitting and merging segments. The old ones are hidden with their history, and new ones take their place.
//! Each such *reshaping* is logged, so that undo can change the two back.

use ids::SegmentId;
use rusqlite::{Connection, params};
use text::TaggedText;

use crate::columns::{Json, json};
use crate::queries::Queries;
use crate::segments::{self, key_of};
use crate::{EditKind, Error, FilledFrom, Result, Segment, Status, Store, documents};

impl Store {
    /// Splits a segment at the code point `at` of its source. What a person wrote stays with the first part.
    pub fn split(&mut self, segment: SegmentId, at: usize) -> Result<()> {
        self.write(|transaction| {
            let whole = editable(transaction, segment)?;
            let (first, spacing, second) = whole.source.split(at).ok_or(Error::Unsplittable)?;
            let untranslated = without_target(&whole);
            let mut kept = if whole.is_untouched() { untranslated.clone() } else { whole.clone() };
            kept.target.tags.retain(|tag| second.tags.iter().all(|moved| moved.id != tag.id));
            let parts = [
                Segment { source: first, ..kept },
                Segment { source: second, spacing, editing_ms: 0, ..untranslated },
            ];
            replace(transaction, &[whole], &parts)
        })
    }

    /// Merges a segment with the next. `separator` gives the space between a slot and the next, if they may
    /// be merged.
    pub fn merge(
        &mut self,
        segment: SegmentId,
        separator: impl FnOnce(usize) -> Option<&'static str>,
    ) -> Result<()> {
        self.write(|transaction| {
            let first = editable(transaction, segment)?;
            let next = segments::select(
                transaction,
                "document = ? AND position = ? + 1",
                (first.document, first.position),
            )?
            .pop();
            let second = editable(transaction, next.ok_or(Error::Unmergeable)?.id)?;
            let spacing = if second.slots[0] <= first.slots[1] {
                if second.spacing.is_empty() { "" } else { " " }
            } else {
                separator(first.slots[1] as usize).ok_or(Error::Unmergeable)?
            };
            let highest = first.source.highest_number().max(first.target.highest_number());
            let offset =
                if second.source.tags.iter().chain(&second.target.tags).all(|tag| tag.number() > highest) {
                    0
                } else {
                    highest
                };
            let mut whole = Segment {
                slots: [first.slots[0], second.slots[1]],
                editing_ms: first.editing_ms.saturating_add(second.editing_ms),
                ..first.clone()
            };
            whole.source.append(spacing, &second.source, offset);
            whole.target.append(
                if first.target.is_blank() || second.target.is_blank() { "" } else { " " },
                &second.target,
                offset,
            );
            whole.filled_from = origin_of_merge([&first, &second]);
            whole.conflict = first.conflict.clone().or(second.conflict.clone());
            if first.is_untouched() && second.is_untouched() {
                whole = without_target(&whole);
            }
            replace(transaction, &[first, second], &[whole])
        })
    }

    /// The segment that has taken the place of one that was split or merged: the first part, or the merged one.
    pub fn successor(&self, segment: SegmentId) -> Result<Option<SegmentId>> {
        let sql = "SELECT r.id, shown ->> 0 FROM reshapings r, json_each(hidden) WHERE value = ? AND r.id > ? ORDER BY r.id DESC LIMIT 1";
        let mut step = (segment, 0);
        while segments::get(&self.connection, step.0)?.position.is_none() {
            let next = self.connection.all(sql, step, |row| Ok((row.get(1)?, row.get::<_, i64>(0)?)))?.pop();
            let Some(next) = next else { return Ok(None) };
            step = next;
        }
        Ok(Some(step.0).filter(|found| *found != segment))
    }
}

fn without_target(segment: &Segment) -> Segment {
    Segment { target: TaggedText::default(), filled_from: None, conflict: None, ..segment.clone() }
}

/// The origin of a merged target, which is a person's own only if no part of it is a draft.
fn origin_of_merge(parts: [&Segment; 2]) -> Option<FilledFrom> {
    if parts.iter().any(|part| part.status == Status::Machine) {
        return Some(FilledFrom::Merge);
    }
    parts[0].filled_from.filter(|_| parts[0].filled_from == parts[1].filled_from)
}

/// Reads a segment, and fails if it is hidden or locked, or if hiding it would hide a reviewer's open change.
fn editable(connection: &Connection, id: SegmentId) -> Result<Segment> {
    if connection
        .prepare_cached("SELECT 1 FROM suggestions WHERE segment = ? AND verdict IS NULL")?
        .exists([id])?
    {
        return Err(Error::OpenSuggestion);
    }
    match segments::get(connection, id)? {
        Segment { position: None, .. } => Err(Error::NotFound("such segment any more")),
        Segment { is_locked: true, .. } => Err(Error::Locked),
        segment => Ok(segment),
    }
}

/// Reverses the reshaping with this id, as an undo or a redo. Returns the segments that have come back.
pub(crate) fn reverse(connection: &Connection, reshaping: i64, kind: EditKind) -> Result<Vec<Segment>> {
    let sql = "SELECT hidden, shown, comments FROM reshapings WHERE id = ?";
    let (hidden, shown, comments): (Vec<SegmentId>, Vec<SegmentId>, Vec<(i64, SegmentId)>) =
        connection.one("such split or merge", sql, [reshaping], |row| {
            Ok((json(row, 0)?, json(row, 1)?, json(row, 2)?))
        })?;
    let current = shown.iter().map(|&id| editable(connection, id)).collect::<Result<Vec<_>>>()?;
    exchange(connection, &current, &hidden, kind)?;
    for (comment, segment) in comments {
        connection.run(
            "UPDATE comments SET segment = ? WHERE id = ? AND segment = ?",
            (segment, comment, hidden[0]),
        )?;
    }
    hidden.iter().map(|&id| segments::get(connection, id)).collect()
}

/// Hides the `old` segments, puts the hidden `new` ones in their place, and logs that. The first gets all comments.
fn exchange(connection: &Connection, old: &[Segment], new: &[SegmentId], kind: EditKind) -> Result<()> {
    let document = old[0].document;
    let start = old[0].position.unwrap_or_default();
    let old: Vec<SegmentId> = old.iter().map(|segment| segment.id).collect();
    connection.run(
        "INSERT INTO reshapings (document, kind, last_edit, hidden, shown, comments)
         SELECT ?1, ?2, (SELECT coalesce(max(id), 0) FROM edits), ?3, ?4, json_group_array(json_array(id, segment))
         FROM comments WHERE segment IN (SELECT value FROM json_each(?3))",
        params![document, kind.to_string(), Json(&old), Json(new)],
    )?;
    for id in &old {
        connection.run("UPDATE segments SET position = NULL WHERE id = ?", [id])?;
        connection.run("UPDATE comments SET segment = ? WHERE segment = ?", (new[0], id))?;
    }
    let sql = "UPDATE segments SET position = position + ? WHERE document = ? AND position > ?";
    connection.run(sql, (new.len() as i64 - old.len() as i64, document, start))?;
    for (position, id) in (start..).zip(new) {
        connection.run("UPDATE segments SET position = ? WHERE id = ?", (position, id))?;
    }
    Ok(())
}

fn replace(connection: &Connection, old: &[Segment], new: &[Segment]) -> Result<()> {
    let document = old[0].document;
    let (_, scope) = documents::name_and_scope(connection, document)?;
    let mut ids = Vec::new();
    for segment in new {
        let Segment { source, target, slots, spacing, metadata, editing_ms, filled_from, conflict, .. } =
            segment;
        let status = match filled_from {
            _ if target.is_blank() => Status::Untranslated,
            Some(FilledFrom::Merge) => Status::Machine,
            _ => Status::Edited,
        };
        let key = key_of(&source.text, &scope.from);
        let filled_from = filled_from.map(|from| from.to_string());
        ids.push(SegmentId(connection.run(
            "INSERT INTO segments (document, slot, last_slot, spacing, source, source_tags, target, target_tags, status, key, brief,
                 editing_ms, filled_from, conflict)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![document, slots[0], slots[1], spacing, source.text, Json(&source.tags), target.text, Json(&target.tags), status.to_string(), key, Json(metadata), editing_ms, filled_from, conflict.as_ref().map(Json)],
        )?));
    }
    exchange(connection, old, &ids, EditKind::Edit)
}
