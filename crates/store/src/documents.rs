//! Documents, and importing them again after a change.

use std::collections::{HashMap, VecDeque};

use rusqlite::{Connection, Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use text::{Language, TaggedText};

use crate::columns::{Json, Queries, json, parsed};
use crate::segments::{self, Segment};
use crate::{Result, Status, Store};

/// What a policy learns about: documents that agree in all of this share their rewards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    pub from: Language,
    pub to: Language,
    pub domain: String,
}

#[derive(Clone, Debug)]
pub struct Document {
    pub id: i64,
    pub name: String,
    pub path: Option<String>,
    pub scope: Scope,
    pub format: String,
    pub segments: u32,
    pub translated: u32,
    pub confirmed: u32,
}

pub struct NewDocument<'a, Skeleton> {
    pub name: &'a str,
    pub path: Option<&'a str>,
    pub scope: &'a Scope,
    pub format: &'a str,
    pub skeleton: &'a Skeleton,
    pub segments: &'a [TaggedText],
}

impl Store {
    /// Adds a document, or brings the one that `is_same` picks up to date. A sentence that is still in the
    /// file keeps all its work; one that has gone keeps it out of sight, in case it comes back.
    pub fn import(
        &mut self,
        new: &NewDocument<impl Serialize>,
        is_same: impl Fn(&Document) -> bool,
    ) -> Result<i64> {
        let NewDocument { name, path, scope, format, skeleton, segments } = new;
        self.write(|transaction| {
            let existing = all(transaction)?.into_iter().find(is_same).map(|document| document.id);
            let id = transaction.one(
                "document",
                "INSERT INTO documents (id, name, path, source_language, target_language, domain, format, skeleton)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
                 ON CONFLICT DO UPDATE SET name = ?2, path = ?3, domain = ?6, skeleton = ?8 RETURNING id",
                params![existing, name, path, scope.from.tag(), scope.to.tag(), scope.domain, format, Json(skeleton)],
                |row| row.get(0),
            )?;
            merge_segments(transaction, id, segments)?;
            Ok(id)
        })
    }

    pub fn documents(&self) -> Result<Vec<Document>> {
        all(&self.connection)
    }

    /// The skeleton and the segments that fill it, as they were at one moment.
    pub fn contents<Skeleton: DeserializeOwned>(&self, document: i64) -> Result<(Skeleton, Vec<Segment>)> {
        let snapshot = self.connection.unchecked_transaction()?;
        let sql = "SELECT skeleton FROM documents WHERE id = ?";
        let skeleton = snapshot.one("such document", sql, [document], |row| json(row, "skeleton"))?;
        Ok((skeleton, self.segments(document)?))
    }
}

fn all(connection: &Connection) -> Result<Vec<Document>> {
    let sql = "SELECT d.id, name, path, source_language, target_language, domain, format, count(position) AS segments,
                   count(position) FILTER (WHERE status <> 'untranslated') AS translated,
                   count(position) FILTER (WHERE status = 'confirmed') AS confirmed
               FROM documents d LEFT JOIN segments ON document = d.id GROUP BY d.id ORDER BY d.id";
    connection.all(sql, [], read)
}

fn read(row: &Row) -> rusqlite::Result<Document> {
    Ok(Document {
        id: row.get("id")?,
        name: row.get("name")?,
        path: row.get("path")?,
        scope: Scope {
            from: parsed(row, "source_language")?,
            to: parsed(row, "target_language")?,
            domain: row.get("domain")?,
        },
        format: row.get("format")?,
        segments: row.get("segments")?,
        translated: row.get("translated")?,
        confirmed: row.get("confirmed")?,
    })
}

fn merge_segments(connection: &Connection, document: i64, sources: &[TaggedText]) -> Result<()> {
    let mut unmatched: HashMap<String, VecDeque<Segment>> = HashMap::new();
    for old in
        segments::select(connection, "document = ? ORDER BY position IS NULL, position, s.id", document)?
    {
        unmatched.entry(text::nfc(&old.source.text).into_owned()).or_default().push_back(old);
    }
    connection.run("UPDATE segments SET position = NULL WHERE document = ?", [document])?;
    for (source, position) in sources.iter().zip(0..) {
        let Some(old) = unmatched.get_mut(&*text::nfc(&source.text)).and_then(VecDeque::pop_front) else {
            let sql = "INSERT INTO segments (document, position, source, source_tags) VALUES (?, ?, ?, ?)";
            connection.run(sql, params![document, position, source.text, Json(&source.tags)])?;
            continue;
        };
        let keeps_tags = old.source.tags == source.tags || old.status == Status::Untranslated;
        let tags = if keeps_tags { old.target.tags } else { source.carry_tags_to(old.target.text).tags };
        let sql =
            "UPDATE segments SET position = ?, source = ?, source_tags = ?, target_tags = ? WHERE id = ?";
        connection.run(sql, params![position, source.text, Json(&source.tags), Json(tags), old.id])?;
    }
    Ok(())
}
