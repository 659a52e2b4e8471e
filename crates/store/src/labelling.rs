//! People's labels, which are only ever added or withdrawn.

use ids::{DocumentId, SegmentId};
use labels::{Judgement, Label};
use rusqlite::{Connection, Row, params};

use crate::columns::{Json, json, parsed};
use crate::queries::Queries;
use crate::{LanguagePair, Result, Store};

impl Store {
    /// Adds all of the labels or none. One whose id is known is passed over, even if it was withdrawn.
    /// Returns how many were new.
    pub fn add_labels(&mut self, pair: &LanguagePair, labels: &[Label]) -> Result<usize> {
        self.write(|transaction| {
            let pair = pair.id(transaction)?;
            labels.iter().map(|label| add(transaction, pair, label).map(usize::from)).sum()
        })
    }

    /// The labels that were not withdrawn, oldest first. With `through`, only those that had been added by
    /// that [`Self::labels_version`]. A judgement that was stored without systems has the arms that wrote its text.
    pub fn labels(&self, pair: &LanguagePair, through: Option<i64>) -> Result<Vec<Label>> {
        let mut labels = current(&self.connection, pair, through)?;
        for label in &mut labels {
            self.name_systems(label)?;
        }
        Ok(labels)
    }

    fn name_systems(&self, label: &mut Label) -> Result<()> {
        let is_unnamed = |one: &Judgement| one.systems.is_empty() && one.damaged_from.is_none();
        let Some(segment) = label.segment else { return Ok(()) };
        if !label.judgements.iter().any(is_unnamed) {
            return Ok(());
        }
        let candidates = self.candidates_of(segment)?;
        for judgement in label.judgements.iter_mut().filter(|one| is_unnamed(one)) {
            let text = text::nfc(judgement.text.trim());
            let writers = candidates.iter().filter(|candidate| candidate.text.trim() == text);
            judgement.systems = writers.map(|candidate| candidate.arm.clone()).collect();
            judgement.systems.sort();
            judgement.systems.dedup();
        }
        Ok(())
    }

    /// The ids of the last label and the last withdrawal, which change whenever the labels do.
    pub fn labels_version(&self) -> Result<(i64, i64)> {
        version(&self.connection)
    }

    /// Withdraws or restores the label that has `name` as its id, or all of an annotator's. Returns how many
    /// changed.
    pub fn set_withdrawn(
        &mut self,
        pair: &LanguagePair,
        name: Option<&str>,
        annotator: Option<&str>,
        is_withdrawn: bool,
    ) -> Result<usize> {
        let sql = "INSERT INTO withdrawals (label, is_withdrawn) SELECT id, ?1 FROM labels
                   WHERE pair IN (SELECT value FROM json_each(?2)) AND (name = ?3 OR annotator = ?4) AND (id IN (SELECT id FROM standing_labels)) = ?1";
        self.write(|transaction| {
            Ok(transaction
                .execute(sql, params![is_withdrawn, Json(pair.served_by(transaction)?), name, annotator])?)
        })
    }

    /// Each segment of a document that has at least this many distinct candidates, with its source.
    pub fn segments_to_label(
        &self,
        document: DocumentId,
        min_candidates: u32,
    ) -> Result<Vec<(SegmentId, String)>> {
        let sql = "SELECT id, source FROM segments s WHERE document = ? AND position IS NOT NULL
                   AND (SELECT count(DISTINCT trim(text)) FROM candidates WHERE segment = s.id AND trim(text) <> '') >= ? ORDER BY position";
        self.connection.all(sql, (document, min_candidates), |row| row.try_into())
    }

    /// The id of the last trace, which grows with every one that is stored.
    pub fn last_trace(&self) -> Result<i64> {
        self.connection.one("traces", "SELECT coalesce(max(id), 0) FROM traces", [], |row| row.get(0))
    }
}

pub(crate) fn version(connection: &Connection) -> Result<(i64, i64)> {
    let sql =
        "SELECT (SELECT coalesce(max(id), 0) FROM labels), (SELECT coalesce(max(id), 0) FROM withdrawals)";
    connection.one("labels", sql, [], |row| row.try_into())
}

fn add(connection: &Connection, pair: i64, label: &Label) -> Result<bool> {
    let Label {
        id,
        annotator,
        task,
        draw,
        segment,
        source,
        judgements,
        comment,
        milliseconds,
        given_at,
        campaign,
        document,
        segment_number,
    } = label;
    let sql =
        "INSERT OR IGNORE INTO labels VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id";
    let values = params![
        id,
        pair,
        segment,
        annotator,
        task.to_string(),
        draw.to_string(),
        source,
        comment,
        milliseconds,
        given_at,
        campaign,
        document,
        segment_number
    ];
    let Some(row): Option<i64> = connection.all(sql, values, |row| row.get(0))?.pop() else {
        return Ok(false);
    };
    for Judgement { text, score, rank, errors, damaged_from, systems, post_edit } in judgements {
        connection.run(
            "INSERT INTO judgements VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![row, text, score, rank, Json(errors), damaged_from, Json(systems), post_edit],
        )?;
    }
    Ok(true)
}

pub(crate) fn current(
    connection: &Connection,
    pair: &LanguagePair,
    through: Option<i64>,
) -> Result<Vec<Label>> {
    let sql = "SELECT l.name, annotator, task, draw, l.segment, l.source, l.comment, milliseconds, given_at, j.text, j.score, j.rank, errors, damaged_from,
                      systems, post_edit, campaign, coalesce(document_name, d.name), coalesce(segment_number, s.position + 1)
               FROM standing_labels l LEFT JOIN judgements j ON label = l.id
               LEFT JOIN segments s ON s.id = l.segment LEFT JOIN documents d ON d.id = s.document
               WHERE l.pair IN (SELECT value FROM json_each(?)) AND l.id <= ? ORDER BY l.id, j.id";
    let mut labels =
        connection.all(sql, (Json(pair.served_by(connection)?), through.unwrap_or(i64::MAX)), read)?;
    labels.dedup_by(|next, last| {
        let is_same = next.id == last.id;
        if is_same {
            last.judgements.append(&mut next.judgements);
        }
        is_same
    });
    Ok(labels)
}

/// Reads a label with at most one of its judgements.
fn read(row: &Row) -> rusqlite::Result<Label> {
    let mut judgements = Vec::new();
    if let Some(text) = row.get(9)? {
        judgements.push(Judgement {
            text,
            score: row.get(10)?,
            rank: row.get(11)?,
            errors: json(row, 12)?,
            damaged_from: row.get(13)?,
            systems: json(row, 14)?,
            post_edit: row.get(15)?,
        });
    }
    Ok(Label {
        id: row.get(0)?,
        annotator: row.get(1)?,
        task: parsed(row, 2)?,
        draw: parsed(row, 3)?,
        segment: row.get(4)?,
        source: row.get(5)?,
        comment: row.get(6)?,
        milliseconds: row.get(7)?,
        given_at: row.get(8)?,
        campaign: row.get(16)?,
        document: row.get(17)?,
        segment_number: row.get(18)?,
        judgements,
    })
}
