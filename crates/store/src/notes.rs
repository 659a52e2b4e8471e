//! Cultural notes, their vectors, and people's verdicts on where they were found.

use std::collections::HashMap;

use knowledge::Note;
use rusqlite::{Connection, params};

use crate::columns::{Json, Queries, json};
use crate::{Holding, Pair, Result, Store};

pub struct Verdict {
    pub sentence: String,
    pub concept: String,
    pub is_right: bool,
}

impl Store {
    /// All of them or none. Each takes the place of one with its concept. Returns how many were new or changed.
    pub fn add_notes(&mut self, pair: &Pair, notes: &[Note], is_private: bool) -> Result<usize> {
        self.write(|transaction| {
            let id = pair.id(transaction)?;
            notes.iter().map(|note| add(transaction, id, note, is_private).map(usize::from)).sum()
        })
    }

    /// Those that `is_gone` picks. Returns how many there were.
    pub fn remove_notes(&mut self, pair: &Pair, is_gone: impl Fn(&Note) -> bool) -> Result<usize> {
        self.write(|transaction| {
            let gone: Vec<i64> = select(transaction, pair)?
                .into_iter()
                .filter(|(_, note)| is_gone(note))
                .map(|(id, _)| id)
                .collect();
            Ok(transaction
                .execute("DELETE FROM notes WHERE id IN (SELECT value FROM json_each(?))", [Json(gone)])?)
        })
    }

    /// Oldest first.
    pub fn notes(&self, pair: &Pair) -> Result<Vec<Note>> {
        Ok(select(&self.connection, pair)?.into_iter().map(|(_, note)| note).collect())
    }

    pub fn note_holdings(&self, pair: &Pair) -> Result<Vec<Holding>> {
        self.holdings("(SELECT pair, note ->> 'origin' AS origin FROM notes)", pair)
    }

    /// Changes whenever a note does.
    pub fn notes_version(&self) -> Result<(i64, i64)> {
        self.version_of("notes")
    }

    /// By the hash of what the encoder read.
    pub fn note_vectors(&self, encoder: &str) -> Result<HashMap<i64, Vec<u8>>> {
        Ok(self
            .connection
            .all("SELECT text, vector FROM note_vectors WHERE encoder = ?", [encoder], |row| row.try_into())?
            .into_iter()
            .collect())
    }

    pub fn add_note_vectors(&mut self, encoder: &str, vectors: &[(i64, Vec<u8>)]) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO note_vectors VALUES (?, ?, ?)";
        self.write(|transaction| {
            vectors
                .iter()
                .try_for_each(|(text, vector)| transaction.run(sql, (encoder, text, vector)).map(drop))
        })
    }

    /// With None, an earlier verdict is taken back.
    pub fn add_verdict(
        &mut self,
        pair: &Pair,
        sentence: &str,
        concept: &str,
        is_right: Option<bool>,
    ) -> Result<()> {
        let sql = "INSERT INTO verdicts (pair, sentence, concept, is_right) VALUES (?, ?, ?, ?)";
        self.write(|transaction| {
            transaction.run(sql, (pair.id(transaction)?, sentence, concept, is_right)).map(drop)
        })
    }

    /// Those that stand: on one sentence, or else on all.
    pub fn verdicts(&self, pair: &Pair, sentence: Option<&str>) -> Result<Vec<Verdict>> {
        let sql = format!(
            "SELECT sentence, concept, is_right FROM (SELECT *, max(id) FROM verdicts WHERE pair IN (SELECT value FROM json_each(?1)) AND {}
             GROUP BY sentence, concept) WHERE is_right IS NOT NULL",
            if sentence.is_some() { "sentence = ?2" } else { "?2 IS NULL" }
        );
        let read = |row: &rusqlite::Row| {
            Ok(Verdict { sentence: row.get(0)?, concept: row.get(1)?, is_right: row.get(2)? })
        };
        self.connection.all(&sql, (Json(pair.served_by(&self.connection)?), sentence), read)
    }
}

/// Whether the notes have changed.
pub(crate) fn add(connection: &Connection, pair: i64, note: &Note, is_private: bool) -> Result<bool> {
    let known = connection.all(
        "SELECT note FROM notes WHERE pair = ? AND concept = ?",
        (pair, &note.concept),
        |row| json::<Note>(row, 0),
    )?;
    let sql = "INSERT OR REPLACE INTO notes (pair, concept, note, is_private) VALUES (?, ?, ?, ?)";
    Ok(!known.contains(note)
        && connection.run(sql, params![pair, note.concept, Json(note), is_private]).map(|_| true)?)
}

fn select(connection: &Connection, pair: &Pair) -> Result<Vec<(i64, Note)>> {
    let sql = "SELECT id, note FROM notes WHERE pair IN (SELECT value FROM json_each(?)) ORDER BY id";
    connection.all(sql, [Json(pair.served_by(connection)?)], |row| Ok((row.get(0)?, json(row, 1)?)))
}
