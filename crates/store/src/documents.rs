//! The documents of a project.

use rusqlite::{Connection, Row};
use serde::de::DeserializeOwned;
use text::Language;

use crate::columns::{Queries, json, parsed};
use crate::{Error, Pair, Result, Segment, Store};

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

impl Scope {
    pub fn pair(&self) -> Pair {
        Pair { from: self.from.clone(), to: self.to.clone() }
    }
}

impl Store {
    pub fn documents(&self) -> Result<Vec<Document>> {
        select(&self.connection, "NOT is_removed")
    }

    /// Takes a document out of sight. Importing it again brings it back with its work.
    pub fn remove_document(&mut self, document: i64) -> Result<()> {
        let sql = "UPDATE documents SET is_removed = 1 WHERE id = ?";
        self.write(|transaction| transaction.run(sql, [document]).map(drop))
    }

    pub fn scope(&self, document: i64) -> Result<Scope> {
        heading(&self.connection, document).map(|(_, scope)| scope)
    }

    pub fn skeleton<Skeleton: DeserializeOwned>(&self, document: i64) -> Result<Skeleton> {
        let sql = "SELECT skeleton FROM documents WHERE id = ?";
        self.connection.one("such document", sql, [document], |row| json(row, 0))
    }

    /// The skeleton and the segments that fill it, as they were at one moment.
    pub fn contents<Skeleton: DeserializeOwned>(&self, document: i64) -> Result<(Skeleton, Vec<Segment>)> {
        let _snapshot = self.connection.unchecked_transaction()?;
        Ok((self.skeleton(document)?, self.segments(document)?))
    }
}

pub(crate) fn select(connection: &Connection, condition: &'static str) -> Result<Vec<Document>> {
    let sql = format!(
        "SELECT d.id, name, path, source_language, target_language, domain, format, count(position) AS segments,
             count(position) FILTER (WHERE status <> 'untranslated') AS translated,
             count(position) FILTER (WHERE status = 'confirmed') AS confirmed
         FROM documents d LEFT JOIN segments ON document = d.id WHERE {condition} GROUP BY d.id ORDER BY d.id"
    );
    connection.all(&sql, [], read)
}

/// A document's name and scope.
pub(crate) fn heading(connection: &Connection, document: i64) -> Result<(String, Scope)> {
    let sql = "SELECT name, source_language, target_language, domain FROM documents WHERE id = ?";
    let found = connection.all(sql, [document], |row| Ok((row.get("name")?, read_scope(row)?)));
    found?.pop().ok_or(Error::NotFound("such document"))
}

pub(crate) fn read_scope(row: &Row) -> rusqlite::Result<Scope> {
    Ok(Scope {
        from: parsed(row, "source_language")?,
        to: parsed(row, "target_language")?,
        domain: row.get("domain")?,
    })
}

fn read(row: &Row) -> rusqlite::Result<Document> {
    Ok(Document {
        id: row.get("id")?,
        name: row.get("name")?,
        path: row.get("path")?,
        scope: read_scope(row)?,
        format: row.get("format")?,
        segments: row.get("segments")?,
        translated: row.get("translated")?,
        confirmed: row.get("confirmed")?,
    })
}
