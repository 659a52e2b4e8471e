//! Cultural notes, their vectors, and people's verdicts on where they were found.

use std::collections::{HashMap, HashSet};

use knowledge::Note;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::columns::{Json, json};
use crate::queries::Queries;
use crate::resources::{Provenance, as_owner};
use crate::{LanguagePair, Result, Store};

/// A person's verdict on whether a cultural note applies to a sentence.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(rename = "NoteVerdict")]
pub struct Verdict {
    /// The source sentence.
    pub sentence: String,
    /// The note's concept.
    pub concept: String,
    /// Whether the note applies.
    pub is_right: bool,
    /// Who gave it. Empty for a verdict from a release that did not record names.
    pub author: String,
    /// The author's reason, or an empty string.
    pub comment: String,
    /// When it was given, in UTC.
    pub given_at: String,
}

impl Store {
    /// Adds all of the notes or none. Each takes the place of one with its concept. Returns how many were new
    /// or changed.
    pub fn add_notes(
        &mut self,
        pair: &LanguagePair,
        notes: &[Note],
        origin: &str,
        is_private: bool,
    ) -> Result<usize> {
        self.write(|transaction| {
            let id = pair.id(transaction)?;
            as_owner(transaction, origin, is_private, |provenance| {
                notes.iter().map(|note| add(transaction, id, note, provenance).map(usize::from)).sum()
            })
        })
    }

    /// The notes of a language pair, oldest first. Of a concept that several imports have, the last note
    /// holds.
    pub fn notes(&self, pair: &LanguagePair) -> Result<Vec<Note>> {
        let sql = &format!(
            "SELECT note FROM notes WHERE pair IN (SELECT value FROM json_each(?)) AND {} ORDER BY id DESC",
            self.visible
        );
        let mut notes: Vec<Note> =
            self.connection.all(sql, [Json(pair.served_by(&self.connection)?)], |row| json(row, 0))?;
        let mut seen = HashSet::new();
        notes.retain(|note| seen.insert(note.concept.clone()));
        notes.reverse();
        Ok(notes)
    }

    /// A value that changes whenever a note does.
    pub fn notes_version(&self) -> Result<(i64, i64)> {
        self.version_of("notes")
    }

    /// The cached note vectors of an encoder, by the hash of the text that it read.
    pub fn note_vectors(&self, encoder: &str) -> Result<HashMap<i64, Vec<u8>>> {
        Ok(self
            .connection
            .all("SELECT text, vector FROM note_vectors WHERE encoder = ?", [encoder], |row| row.try_into())?
            .into_iter()
            .collect())
    }

    /// Caches note vectors, each with the hash of the text that the encoder read.
    pub fn add_note_vectors(&mut self, encoder: &str, vectors: &[(i64, Vec<u8>)]) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO note_vectors VALUES (?, ?, ?)";
        self.write_cache(|transaction| {
            for (text, vector) in vectors {
                transaction.run(sql, (encoder, text, vector))?;
            }
            Ok(())
        })
    }

    /// Records whether a note applies to a sentence, under the name of [`Self::author`]. `None` takes an earlier verdict back.
    pub fn add_verdict(
        &mut self,
        pair: &LanguagePair,
        sentence: &str,
        concept: &str,
        is_right: Option<bool>,
        comment: &str,
    ) -> Result<()> {
        let author = self.author().to_owned();
        let sql = "INSERT INTO verdicts (pair, sentence, concept, is_right, author, comment) VALUES (?, ?, ?, ?, ?, ?)";
        self.write(|transaction| {
            transaction
                .run(sql, (pair.id(transaction)?, sentence, concept, is_right, &author, comment))
                .map(drop)
        })
    }

    /// The current verdicts on one sentence, or else on all.
    pub fn verdicts(&self, pair: &LanguagePair, sentence: Option<&str>) -> Result<Vec<Verdict>> {
        let sql = format!(
            "SELECT sentence, concept, is_right, author, comment, given_at
             FROM (SELECT *, max(id) FROM verdicts WHERE pair IN (SELECT value FROM json_each(?1)) AND {}
             GROUP BY sentence, concept) WHERE is_right IS NOT NULL",
            if sentence.is_some() { "sentence = ?2" } else { "?2 IS NULL" }
        );
        let read = |row: &rusqlite::Row| {
            Ok(Verdict {
                sentence: row.get(0)?,
                concept: row.get(1)?,
                is_right: row.get(2)?,
                author: row.get(3)?,
                comment: row.get(4)?,
                given_at: row.get(5)?,
            })
        };
        self.connection.all(&sql, (Json(pair.served_by(&self.connection)?), sentence), read)
    }
}

/// Adds a note, and returns whether the notes have changed.
pub(crate) fn add(connection: &Connection, pair: i64, note: &Note, from: Provenance) -> Result<bool> {
    let sql = "SELECT note, id, origin = ? AND owner IN (?, '') FROM notes WHERE pair = ? AND concept = ? ORDER BY id";
    let read = |row: &rusqlite::Row| Ok((json(row, 0)?, row.get(1)?, row.get(2)?));
    let copies: Vec<(Note, i64, bool)> =
        connection.all(sql, params![from.origin, from.owner, pair, note.concept], read)?;
    let is_known = copies.last().is_some_and(|(last, ..)| last == note);
    if let Some((_, own, _)) = copies.iter().find(|(.., is_own)| *is_own) {
        if is_known {
            return Ok(false);
        }
        connection.run("DELETE FROM notes WHERE id = ?", [own])?;
    }
    let sql = "INSERT OR REPLACE INTO notes (pair, concept, note, is_private, origin, owner) VALUES (?, ?, ?, ?, ?, ?)";
    connection.run(sql, params![pair, note.concept, Json(note), from.is_private, from.origin, from.owner])?;
    Ok(!is_known)
}
