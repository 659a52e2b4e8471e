//! Looking a text up in the memory.

use knowledge::{Matcher, Posting, Unit};
use rusqlite::{Connection, Params, Row};
use text::folded;

use super::writer::list_id;
use crate::columns::{Json, Queries, tagged};
use crate::{Pair, Result, Store};

/// The units that are compared letter by letter, for each kind of feature.
const SHORTLIST: usize = 200;
/// A memory of no more units is compared whole, so that nothing in it is missed.
const MOST_SCANNED: i64 = 400;

pub struct Found {
    pub unit: Unit,
    /// From 0 to 100.
    pub score: f64,
    /// The document and the segment of the asking project that it is, if any.
    pub own: Option<(i64, i64)>,
}

/// A unit with its folded texts, and the name of its segment.
type Stored = (Unit, String, Option<String>);

impl Store {
    /// The units that score at least `least`, the newest first. `identity` is that of the project that asks.
    pub fn matches(&self, pair: &Pair, matcher: &Matcher, least: f64, identity: &str) -> Result<Vec<Found>> {
        let _snapshot = self.connection.unchecked_transaction()?;
        let (pairs, key) = (pair.served_by(&self.connection)?, knowledge::hash(&matcher.form));
        // A sentence may have been confirmed a thousand times.
        let sql = "SELECT max(id) FROM units WHERE key = ? AND pair IN (SELECT value FROM json_each(?))
                   GROUP BY target, context, segment IS NULL ORDER BY 1 DESC LIMIT 200";
        let mut ids: Vec<u32> = self.connection.all(sql, (key, Json(&pairs)), |row| row.get(0))?;
        if least < 100.0 {
            ids.extend(self.shortlist(&pairs, matcher)?);
        }
        let condition = "id IN (SELECT value FROM json_each(?)) AND +pair IN (SELECT value FROM json_each(?)) ORDER BY id DESC";
        let stored = self.stored(condition, (Json(ids), Json(&pairs)))?;
        let found = |(unit, both, segment): Stored| {
            let score = matcher.score(&unit.source.text, both.split('\n').next()?, least)?;
            Some(Found { unit, score, own: segment.and_then(|name| super::place_in(identity, &name)) })
        };
        Ok(stored.into_iter().filter_map(found).collect())
    }

    /// The newest units that have `text` on either side.
    pub fn concordance(&self, pair: &Pair, text: &str, most: u32) -> Result<Vec<Unit>> {
        let condition = "pair IN (SELECT value FROM json_each(?)) AND (instr(folded, ?) OR instr(folded, ?)) ORDER BY id DESC LIMIT ?";
        let values =
            (Json(pair.served_by(&self.connection)?), folded(text, &pair.from), folded(text, &pair.to), most);
        Ok(self.stored(condition, values)?.into_iter().map(|(unit, ..)| unit).collect())
    }

    /// The `most` newest, oldest first.
    pub fn units(&self, pair: &Pair, most: u32) -> Result<Vec<Unit>> {
        let condition = "pair IN (SELECT value FROM json_each(?)) ORDER BY id DESC LIMIT ?";
        Ok(self
            .stored(condition, (Json(pair.served_by(&self.connection)?), most))?
            .into_iter()
            .rev()
            .map(|(unit, ..)| unit)
            .collect())
    }

    /// Grows with every unit that is added.
    pub fn last_unit(&self) -> Result<i64> {
        self.connection.one("units", "SELECT coalesce(max(id), 0) FROM units", [], |row| row.get(0))
    }

    fn shortlist(&self, pairs: &[i64], matcher: &Matcher) -> Result<Vec<u32>> {
        if self.last_unit()? <= MOST_SCANNED {
            return self.connection.all("SELECT id FROM units", [], |row| row.get(0));
        }
        let mut units = Vec::new();
        for features in knowledge::features(&matcher.folded) {
            let ids =
                pairs.iter().flat_map(|&pair| features.iter().map(move |&feature| list_id(pair, feature)));
            let lists: Vec<Vec<u8>> = ids.map(|id| postings(&self.connection, id)).collect::<Result<_>>()?;
            units.extend(knowledge::shortlist(&lists, Posting::size_of(&matcher.folded), SHORTLIST));
        }
        Ok(units)
    }

    fn stored(&self, condition: &'static str, values: impl Params) -> Result<Vec<Stored>> {
        let sql = format!(
            "SELECT source, source_tags, target, target_tags, context, origin, folded, segment FROM units WHERE {condition}"
        );
        self.connection.all(&sql, values, |row| Ok((read_unit(row)?, row.get(6)?, row.get(7)?)))
    }
}

/// From the first six columns.
pub(crate) fn read_unit(row: &Row) -> rusqlite::Result<Unit> {
    Ok(Unit { source: tagged(row, 0)?, target: tagged(row, 2)?, context: row.get(4)?, origin: row.get(5)? })
}

pub(super) fn postings(connection: &Connection, list: i64) -> Result<Vec<u8>> {
    Ok(connection
        .all("SELECT postings FROM unit_lists WHERE id = ?", [list], |row| row.get(0))?
        .pop()
        .unwrap_or_default())
}
