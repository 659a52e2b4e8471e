//! Looking a text up in the memory.

use ids::{DocumentId, SegmentId};
use knowledge::{Matcher, Unit};
use rusqlite::{Connection, Params, Row};
use text::folded;

use super::index::{last_unit, shortlist};
use crate::columns::{Json, tagged};
use crate::queries::Queries;
use crate::{LanguagePair, Result, Store};

pub(crate) const UNIT_COLUMNS: &str =
    "source, source_tags, target, target_tags, context, origin, author, changed_at, preceding";
/// The condition for the units of some ids and pairs, the newest first.
const AMONG: &str =
    "id IN (SELECT value FROM json_each(?)) AND +pair IN (SELECT value FROM json_each(?)) ORDER BY id DESC";

/// A unit of the memory that matches a sentence.
pub struct MemoryHit {
    /// The unit.
    pub unit: Unit,
    /// The fuzzy-match score, from 0 to 100.
    pub score: f64,
    /// The unit's document and segment, if it is a confirmed segment of the asking project.
    pub own: Option<(DocumentId, SegmentId)>,
    /// Whether the unit is kept from libraries and other projects.
    pub is_private: bool,
    /// Whether no model may read the unit. The caller sets it.
    pub is_confidential: bool,
}

pub(super) struct UnitRow {
    pub id: u32,
    unit: Unit,
    /// The source and the target as they are searched, with a line feed between.
    folded: String,
    /// The name of the confirmed segment that the unit stands for.
    pub segment: Option<String>,
    is_private: bool,
}

impl UnitRow {
    fn scored(self, matcher: &Matcher, min_score: f64, identity: &str) -> Option<MemoryHit> {
        let score = matcher.score(&self.unit.source.text, self.folded.split('\n').next()?, min_score)?;
        Some(self.into_hit(score, identity))
    }

    pub fn into_hit(self, score: f64, identity: &str) -> MemoryHit {
        let own = self.segment.and_then(|name| super::segment_of_name(identity, &name));
        MemoryHit { unit: self.unit, score, own, is_private: self.is_private, is_confidential: false }
    }
}

impl Store {
    /// The units that score at least `min_score`, the newest first. `identity` is that of the project that
    /// asks.
    pub fn matches(
        &self,
        pair: &LanguagePair,
        matcher: &Matcher,
        min_score: f64,
        identity: &str,
    ) -> Result<Vec<MemoryHit>> {
        let _snapshot = self.connection.unchecked_transaction()?;
        matches(&self.connection, self.visible, pair, matcher, min_score, identity)
    }

    /// The exact matches that followed a source with the key `preceding`, the newest first.
    pub fn matches_in_context(
        &self,
        pair: &LanguagePair,
        matcher: &Matcher,
        preceding: i64,
        identity: &str,
    ) -> Result<Vec<MemoryHit>> {
        let condition = "key = ? AND +pair IN (SELECT value FROM json_each(?)) AND preceding = ? ORDER BY id DESC LIMIT 200";
        let values = (knowledge::hash(&matcher.form), Json(pair.served_by(&self.connection)?), preceding);
        let rows = unit_rows(&self.connection, self.visible, condition, values)?;
        Ok(rows.into_iter().filter_map(|row| row.scored(matcher, 100.0, identity)).collect())
    }

    /// The score of the best match, if it is at least `min_score`. The confirmed segments of the project of this
    /// `identity` do not count: those of `document`, or without one, all.
    pub fn best_score(
        &self,
        pair: &LanguagePair,
        matcher: &Matcher,
        min_score: f64,
        (identity, document): (&str, Option<DocumentId>),
    ) -> Result<Option<f64>> {
        let _snapshot = self.connection.unchecked_transaction()?;
        let pairs = pair.served_by(&self.connection)?;
        let ids = candidates(&self.connection, &pairs, matcher, min_score)?;
        let sql = format!("SELECT source, folded, segment FROM units WHERE {} AND {AMONG}", self.visible);
        let mut best = None;
        self.connection.all(&sql, (Json(ids), Json(&pairs)), |row| {
            let own =
                row.get_ref(2)?.as_str_or_null()?.and_then(|name| super::segment_of_name(identity, name));
            if own.is_none_or(|(theirs, _)| document.is_some_and(|ours| ours != theirs)) {
                let folded = row.get_ref(1)?.as_str()?.split('\n').next().unwrap_or_default();
                best = matcher.score(row.get_ref(0)?.as_str()?, folded, best.unwrap_or(min_score)).or(best);
            }
            Ok(())
        })?;
        Ok(best)
    }

    /// The newest units that have `text` on either side.
    pub fn concordance(&self, pair: &LanguagePair, text: &str, limit: u32) -> Result<Vec<Unit>> {
        let condition = "pair IN (SELECT value FROM json_each(?)) AND (instr(folded, ?) OR instr(folded, ?)) ORDER BY id DESC LIMIT ?";
        let values = (
            Json(pair.served_by(&self.connection)?),
            folded(text, &pair.from),
            folded(text, &pair.to),
            limit,
        );
        Ok(unit_rows(&self.connection, self.visible, condition, values)?
            .into_iter()
            .map(|row| row.unit)
            .collect())
    }

    /// The `limit` newest units of a pair, oldest first.
    pub fn units(&self, pair: &LanguagePair, limit: u32) -> Result<Vec<Unit>> {
        let condition = "pair IN (SELECT value FROM json_each(?)) ORDER BY id DESC LIMIT ?";
        let newest = unit_rows(
            &self.connection,
            self.visible,
            condition,
            (Json(pair.served_by(&self.connection)?), limit),
        )?;
        Ok(newest.into_iter().rev().map(|row| row.unit).collect())
    }

    /// A value that changes whenever a unit does.
    pub fn units_version(&self) -> Result<(i64, i64)> {
        self.version_of("units")
    }

    /// The id of the last unit, which grows with every one that is added.
    pub fn last_unit(&self) -> Result<i64> {
        last_unit(&self.connection)
    }
}

pub(super) fn matches(
    connection: &Connection,
    visible: &str,
    pair: &LanguagePair,
    matcher: &Matcher,
    min_score: f64,
    identity: &str,
) -> Result<Vec<MemoryHit>> {
    let pairs = pair.served_by(connection)?;
    let ids = candidates(connection, &pairs, matcher, min_score)?;
    Ok(unit_rows(connection, visible, AMONG, (Json(ids), Json(&pairs)))?
        .into_iter()
        .filter_map(|row| row.scored(matcher, min_score, identity))
        .collect())
}

/// The ids of the units that may score `min_score`.
fn candidates(connection: &Connection, pairs: &[i64], matcher: &Matcher, min_score: f64) -> Result<Vec<u32>> {
    let key = knowledge::hash(&matcher.form);
    // A sentence may have been confirmed a thousand times.
    let sql = "SELECT max(id) FROM units WHERE key = ? AND pair IN (SELECT value FROM json_each(?))
               GROUP BY target, context, segment IS NULL, is_private ORDER BY 1 DESC LIMIT 200";
    let mut ids: Vec<u32> = connection.all(sql, (key, Json(pairs)), |row| row.get(0))?;
    if min_score < 100.0 {
        ids.extend(shortlist(connection, pairs, matcher)?);
    }
    Ok(ids)
}

pub(super) fn unit_rows(
    connection: &Connection,
    visible: &str,
    condition: &'static str,
    values: impl Params,
) -> Result<Vec<UnitRow>> {
    let sql = format!(
        "SELECT {UNIT_COLUMNS}, folded, segment, is_private, id FROM units WHERE {visible} AND {condition}"
    );
    connection.all(&sql, values, |row| {
        Ok(UnitRow {
            unit: read_unit(row)?,
            folded: row.get(9)?,
            segment: row.get(10)?,
            is_private: row.get(11)?,
            id: row.get(12)?,
        })
    })
}

/// Reads a unit from the first columns, which are the nine [`UNIT_COLUMNS`].
pub(crate) fn read_unit(row: &Row) -> rusqlite::Result<Unit> {
    Ok(Unit {
        source: tagged(row, 0)?,
        target: tagged(row, 2)?,
        context: row.get(4)?,
        origin: row.get(5)?,
        author: row.get(6)?,
        changed_at: row.get(7)?,
        preceding: row.get(8)?,
    })
}
