//! The glossary.

use std::collections::HashMap;

use knowledge::Term;
use rusqlite::{Connection, Row, params};

use crate::columns::Json;
use crate::queries::Queries;
use crate::resources::{Provenance, as_owner};
use crate::{LanguagePair, Result, Store, entries};

/// Who wrote a term, and when. Each is empty where it is not known.
#[derive(Clone, Copy)]
pub(crate) struct Signature<'a> {
    pub author: &'a str,
    pub changed_at: &'a str,
}

/// The origin of an entry that a person typed, in place of a file's name.
pub const TYPED: &str = "(added by hand)";

impl Store {
    /// Adds all of the terms or none. Returns how many were new, or changed a note or a prohibition.
    pub fn add_terms(
        &mut self,
        pair: &LanguagePair,
        terms: &[Term],
        origin: &str,
        is_private: bool,
    ) -> Result<usize> {
        let author = if origin == TYPED { self.author.clone() } else { String::new() };
        self.write(|transaction| {
            let signature = Signature { author: &author, changed_at: &entries::now(transaction)? };
            let id = pair.id(transaction)?;
            as_owner(transaction, origin, is_private, |provenance| {
                terms
                    .iter()
                    .map(|term| add(transaction, id, term, provenance, signature).map(usize::from))
                    .sum()
            })
        })
    }

    /// The terms of a language pair, oldest first. Of a term that several imports have, the last version
    /// holds.
    pub fn terms(&self, pair: &LanguagePair) -> Result<Vec<Term>> {
        let sql = &format!(
            "SELECT source, target, note, is_forbidden FROM terms WHERE pair IN (SELECT value FROM json_each(?)) AND {} ORDER BY id",
            self.visible
        );
        let mut terms = Vec::<Term>::new();
        let mut indices = HashMap::new();
        for term in self.connection.all(sql, [Json(pair.served_by(&self.connection)?)], read)? {
            let index = *indices.entry((term.source.clone(), term.target.clone())).or_insert(terms.len());
            match terms.get_mut(index) {
                Some(earlier) => *earlier = term,
                None => terms.push(term),
            }
        }
        Ok(terms)
    }

    /// A value that changes whenever a term does.
    pub fn terms_version(&self) -> Result<(i64, i64)> {
        self.version_of("terms")
    }

    /// A value that changes with a table's rows. It works only for a table whose ids are never used again,
    /// and whose rows are replaced but not updated.
    pub(crate) fn version_of(&self, table: &'static str) -> Result<(i64, i64)> {
        let sql =
            format!("SELECT (SELECT coalesce(max(id), 0) FROM {table}), (SELECT count(*) FROM {table})");
        self.connection.one("rows", &sql, [], |row| row.try_into())
    }
}

/// Adds a term, and returns whether the glossary has changed.
pub(crate) fn add(
    connection: &Connection,
    pair: i64,
    term: &Term,
    from: Provenance,
    signature: Signature,
) -> Result<bool> {
    let Term { source, target, note, is_forbidden } = term;
    let sql = "SELECT note, is_forbidden, id, origin = ? AND owner IN (?, '') FROM terms
               WHERE pair = ? AND source = ? AND target = ? ORDER BY id";
    let copies: Vec<(String, bool, i64, bool)> =
        connection.all(sql, params![from.origin, from.owner, pair, source, target], |row| row.try_into())?;
    let known = copies.last().filter(|last| (note.is_empty() || *note == last.0) && *is_forbidden == last.1);
    if let Some((.., own, _)) = copies.iter().find(|(.., is_own)| *is_own) {
        if known.is_some() {
            return Ok(false);
        }
        connection.run("DELETE FROM terms WHERE id = ?", [own])?;
    }
    let note = known.map_or(note, |(note, ..)| note);
    let sql = "INSERT OR REPLACE INTO terms (pair, source, target, note, is_forbidden, origin, is_private, owner, author, changed_at)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    connection.run(
        sql,
        params![
            pair,
            source,
            target,
            note,
            is_forbidden,
            from.origin,
            from.is_private,
            from.owner,
            signature.author,
            signature.changed_at
        ],
    )?;
    Ok(known.is_none())
}

/// Reads a term from the first four columns.
pub(crate) fn read(row: &Row) -> rusqlite::Result<Term> {
    Ok(Term { source: row.get(0)?, target: row.get(1)?, note: row.get(2)?, is_forbidden: row.get(3)? })
}
