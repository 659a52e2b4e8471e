//! The glossary.

use knowledge::Term;
use rusqlite::{Connection, Row, params};

use crate::columns::{Json, Queries};
use crate::{Holding, Pair, Result, Store};

impl Store {
    /// All of them or none. Returns how many were new, or changed a note or a prohibition.
    pub fn add_terms(
        &mut self,
        pair: &Pair,
        terms: &[Term],
        origin: &str,
        is_private: bool,
    ) -> Result<usize> {
        self.write(|transaction| {
            let id = pair.id(transaction)?;
            terms.iter().map(|term| add(transaction, id, term, origin, is_private).map(usize::from)).sum()
        })
    }

    /// Those that `is_gone` picks by their text and their origin. Returns how many there were.
    pub fn remove_terms(&mut self, pair: &Pair, is_gone: impl Fn(&Term, &str) -> bool) -> Result<usize> {
        self.write(|transaction| {
            let all = select(transaction, pair)?.into_iter();
            let gone: Vec<i64> =
                all.filter(|(_, term, origin)| is_gone(term, origin)).map(|(id, ..)| id).collect();
            Ok(transaction
                .execute("DELETE FROM terms WHERE id IN (SELECT value FROM json_each(?))", [Json(gone)])?)
        })
    }

    /// Oldest first.
    pub fn terms(&self, pair: &Pair) -> Result<Vec<Term>> {
        Ok(select(&self.connection, pair)?.into_iter().map(|(_, term, _)| term).collect())
    }

    pub fn term_holdings(&self, pair: &Pair) -> Result<Vec<Holding>> {
        self.holdings("terms", pair)
    }

    /// Changes whenever a term does.
    pub fn terms_version(&self) -> Result<(i64, i64)> {
        self.version_of("terms")
    }

    /// For a table whose ids are never used again, and whose rows are replaced but not updated.
    pub(crate) fn version_of(&self, table: &'static str) -> Result<(i64, i64)> {
        let sql =
            format!("SELECT (SELECT coalesce(max(id), 0) FROM {table}), (SELECT count(*) FROM {table})");
        self.connection.one("rows", &sql, [], |row| row.try_into())
    }
}

/// Whether the glossary has changed.
pub(crate) fn add(
    connection: &Connection,
    pair: i64,
    term: &Term,
    origin: &str,
    is_private: bool,
) -> Result<bool> {
    let Term { source, target, note, is_forbidden } = term;
    let sql = "SELECT 1 FROM terms WHERE pair = ?1 AND source = ?2 AND target = ?3 AND ?4 IN (note, '') AND is_forbidden = ?5";
    if connection.prepare_cached(sql)?.exists(params![pair, source, target, note, is_forbidden])? {
        return Ok(false);
    }
    let sql = "INSERT OR REPLACE INTO terms (pair, source, target, note, is_forbidden, origin, is_private) VALUES (?, ?, ?, ?, ?, ?, ?)";
    connection.run(sql, params![pair, source, target, note, is_forbidden, origin, is_private]).map(|_| true)
}

/// Each with its id and its origin.
fn select(connection: &Connection, pair: &Pair) -> Result<Vec<(i64, Term, String)>> {
    let sql = "SELECT source, target, note, is_forbidden, origin, id FROM terms WHERE pair IN (SELECT value FROM json_each(?)) ORDER BY id";
    connection.all(sql, [Json(pair.served_by(connection)?)], |row| Ok((row.get(5)?, read(row)?, row.get(4)?)))
}

/// From the first four columns.
pub(crate) fn read(row: &Row) -> rusqlite::Result<Term> {
    Ok(Term { source: row.get(0)?, target: row.get(1)?, note: row.get(2)?, is_forbidden: row.get(3)? })
}
