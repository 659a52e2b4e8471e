//! The named memories, glossaries and sets of notes in a file: what each import brought, and taking it out
//! again.

use std::collections::HashSet;

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};
use text::Language;
use ts_rs::TS;

use crate::columns::Json;
use crate::queries::Queries;
use crate::segments::key_of;
use crate::{LanguagePair, Result, Store, copies};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, EnumString, VariantNames, TS,
)]
/// A kind of resource that a project or a library holds.
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Resource {
    /// A translation memory.
    Memory,
    /// A glossary.
    Glossary,
    /// A list of cultural notes.
    Notes,
}

/// The entries of one import, or the confirmed segments of one document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportedResource {
    /// The name of the file that the entries came from.
    pub origin: String,
    /// The identity of the project that added them. Empty for an import into an older format.
    pub owner: String,
    /// Whether the entries are confirmed segments, and not an import.
    pub is_confirmed: bool,
    /// The number of entries.
    pub entries: u32,
}

/// A unit, a term or a note, by the texts that identify it. A note has its concept as its source, and no
/// target.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    /// The source text, or a note's concept.
    pub source: String,
    /// The target text. Empty for a note.
    pub target: String,
}

/// A row of a resource's table.
#[derive(Clone)]
pub struct ResourceRow {
    /// The texts that identify the row.
    pub entry: Entry,
    /// The name of the file that the row came from.
    pub origin: String,
    /// The owner's name of the project that added the row.
    pub owner: String,
    /// Whether the row is kept from libraries and other projects.
    pub is_private: bool,
    id: i64,
    /// The name of the confirmed segment that the row stands for.
    segment: Option<String>,
}

/// Who adds entries, and under which name.
#[derive(Clone, Copy)]
pub(crate) struct Provenance<'a> {
    pub origin: &'a str,
    pub owner: &'a str,
    pub is_private: bool,
}

/// What has left a project, in a form that holds none of its text. Projects store it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Removal {
    Segment(String),
    Entries { resource: Resource, from: Language, to: Language, origin: String, hashes: HashSet<i64> },
}

impl Resource {
    /// Every kind of resource.
    pub const ALL: [Self; 3] = [Self::Memory, Self::Glossary, Self::Notes];

    pub(crate) fn table(self) -> &'static str {
        match self {
            Self::Memory => "units",
            Self::Glossary => "terms",
            Self::Notes => "notes",
        }
    }

    /// An SQL expression for the resource's rows, with the same columns for all three.
    fn rows(self) -> &'static str {
        match self {
            Self::Memory => "units",
            Self::Glossary => "(SELECT *, NULL AS segment FROM terms)",
            Self::Notes => "(SELECT *, concept AS source, '' AS target, NULL AS segment FROM notes)",
        }
    }
}

impl Entry {
    fn hash(&self) -> i64 {
        knowledge::hash(&format!("{}\0{}", self.source, self.target))
    }
}

impl ImportedResource {
    /// Whether a row belongs to this resource.
    pub fn includes(&self, row: &ResourceRow) -> bool {
        (&self.origin, &self.owner, self.is_confirmed) == (&row.origin, &row.owner, row.segment.is_some())
    }
}

impl ResourceRow {
    /// Whether the row was imported, and is not a confirmed segment.
    pub fn is_imported(&self) -> bool {
        self.segment.is_none()
    }
}

impl Store {
    /// Lists the imports and confirmed documents that make up a resource for a language pair.
    pub fn holdings(&self, resource: Resource, pair: &LanguagePair) -> Result<Vec<ImportedResource>> {
        let sql = format!(
            "SELECT origin, owner, segment IS NOT NULL, count(*) FROM {} WHERE pair IN (SELECT value FROM json_each(?))
             AND {} GROUP BY 1, 2, 3 ORDER BY 1, 3, min(id)",
            resource.rows(),
            self.visible
        );
        self.connection.all(&sql, [Json(pair.served_by(&self.connection)?)], |row| {
            Ok(ImportedResource {
                origin: row.get(0)?,
                owner: row.get(1)?,
                is_confirmed: row.get(2)?,
                entries: row.get(3)?,
            })
        })
    }

    /// A resource's rows with this `origin`, or else all.
    pub fn held(
        &self,
        resource: Resource,
        pair: &LanguagePair,
        origin: Option<&str>,
    ) -> Result<Vec<ResourceRow>> {
        select(&self.connection, resource, pair, origin, self.visible)
    }

    /// Whether a resource has this entry.
    pub fn holds(&self, resource: Resource, pair: &LanguagePair, entry: &Entry) -> Result<bool> {
        let by_key = if resource == Resource::Memory { "key = ?4" } else { "?4 IS NOT NULL" };
        let sql = format!(
            "SELECT 1 FROM {} WHERE pair IN (SELECT value FROM json_each(?1)) AND source = ?2 AND target = ?3 AND {by_key} AND {}",
            resource.rows(),
            self.visible
        );
        let pairs = Json(pair.served_by(&self.connection)?);
        let key = key_of(&entry.source, &pair.from);
        Ok(self.connection.prepare_cached(&sql)?.exists(params![pairs, entry.source, entry.target, key])?)
    }

    /// Removes the rows that `is_gone` picks among those with this `origin`, or among all. Libraries give up
    /// what this file gave them of those rows when it next shares with them.
    pub fn remove(
        &mut self,
        resource: Resource,
        pair: &LanguagePair,
        origin: Option<&str>,
        is_gone: impl Fn(&ResourceRow) -> bool,
    ) -> Result<Vec<Entry>> {
        let visible = self.visible;
        self.write(|transaction| {
            let mut gone = select(transaction, resource, pair, origin, visible)?;
            gone.retain(is_gone);
            delete(transaction, resource, pair, gone)
        })
    }

    /// Each import of this kind that was ever made, with the path of its file if that is known.
    pub fn imports(&self, resource: Resource) -> Result<Vec<(String, Option<String>)>> {
        let sql = "SELECT name, path FROM imports WHERE resource = ? ORDER BY rowid";
        self.connection.all(sql, [resource.to_string()], |row| row.try_into())
    }

    /// Whether there are imported entries from `origin` with this privacy.
    pub fn has_import(&self, resource: Resource, origin: &str, is_private: bool) -> Result<bool> {
        let sql = format!(
            "SELECT 1 FROM {} WHERE origin = ? AND is_private = ? AND segment IS NULL",
            resource.rows()
        );
        Ok(self.connection.prepare(&sql)?.exists((origin, is_private))?)
    }

    /// Records that a file was imported as a resource.
    pub fn record_import(&mut self, resource: Resource, name: &str, path: Option<&str>) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO imports VALUES (?, ?, ?)";
        self.write(|transaction| transaction.run(sql, params![resource.to_string(), name, path]).map(drop))
    }

    /// Restricts this connection to one resource: the entries from `origin`, or else all of its kind.
    /// Temporary views hide the tables of the same names, so every query is restricted.
    pub fn restrict_to(&mut self, resource: Resource, origin: Option<&str>) -> Result<()> {
        self.connection.execute_batch("PRAGMA temp_store = MEMORY; CREATE TEMP TABLE wanted (name TEXT)")?;
        self.connection.run("INSERT INTO wanted VALUES (?)", [origin])?;
        for other in Resource::ALL {
            let condition = if other == resource {
                "origin = coalesce((SELECT name FROM wanted), origin)"
            } else {
                "false"
            };
            let table = other.table();
            self.connection.execute_batch(&format!(
                "CREATE TEMP VIEW {table} AS SELECT * FROM main.{table} WHERE {condition}"
            ))?;
        }
        Ok(())
    }
}

impl Removal {
    pub fn log(&self, project: &Connection) -> Result<()> {
        project.run("INSERT INTO removals (removal) VALUES (?)", [Json(self)]).map(drop)
    }

    /// Takes out of a library what `owner` gave it.
    pub fn apply(&self, library: &Connection, owner: &str) -> Result<()> {
        match self {
            Self::Segment(name) => library.run("DELETE FROM units WHERE segment = ?", [name]).map(drop),
            Self::Entries { resource, from, to, origin, hashes } => {
                let pair = LanguagePair { from: from.clone(), to: to.clone() };
                let mut gone = select(library, *resource, &pair, Some(origin), "true")?;
                gone.retain(|row| {
                    row.is_imported()
                        && [owner, ""].contains(&&*row.owner)
                        && hashes.contains(&row.entry.hash())
                });
                delete(library, *resource, &pair, gone).map(drop)
            }
        }
    }
}

/// Runs `add` with the project itself as the owner of what it adds.
pub(crate) fn as_owner<T>(
    connection: &Connection,
    origin: &str,
    is_private: bool,
    add: impl FnOnce(Provenance) -> Result<T>,
) -> Result<T> {
    add(Provenance { origin, owner: &copies::owner(connection)?, is_private })
}

pub(crate) fn select(
    connection: &Connection,
    resource: Resource,
    pair: &LanguagePair,
    origin: Option<&str>,
    visible: &str,
) -> Result<Vec<ResourceRow>> {
    let sql = format!(
        "SELECT source, target, origin, owner, is_private, id, segment FROM {}
         WHERE pair IN (SELECT value FROM json_each(?)) AND origin = coalesce(?, origin) AND {visible} ORDER BY origin, id",
        resource.rows()
    );
    connection.all(&sql, (Json(pair.served_by(connection)?), origin), |row| {
        Ok(ResourceRow {
            entry: Entry { source: row.get(0)?, target: row.get(1)? },
            origin: row.get(2)?,
            owner: row.get(3)?,
            is_private: row.get(4)?,
            id: row.get(5)?,
            segment: row.get(6)?,
        })
    })
}

/// Deletes rows, and logs their removal for libraries. `gone` must be sorted by origin.
pub(crate) fn delete(
    connection: &Connection,
    resource: Resource,
    pair: &LanguagePair,
    gone: Vec<ResourceRow>,
) -> Result<Vec<Entry>> {
    let sql = format!("DELETE FROM {} WHERE id IN (SELECT value FROM json_each(?))", resource.table());
    connection.run(&sql, [Json(gone.iter().map(|row| row.id).collect::<Vec<_>>())])?;
    for rows in gone.chunk_by(|a, b| a.origin == b.origin) {
        for name in rows.iter().flat_map(|row| &row.segment) {
            Removal::Segment(name.clone()).log(connection)?;
        }
        let shared = rows.iter().filter(|row| row.is_imported() && !row.is_private);
        let hashes: HashSet<i64> = shared.map(|row| row.entry.hash()).collect();
        if !hashes.is_empty() {
            let from = pair.from.clone();
            let to = pair.to.clone();
            let origin = rows[0].origin.clone();
            Removal::Entries { resource, from, to, origin, hashes }.log(connection)?;
        }
    }
    Ok(gone.into_iter().map(|row| row.entry).collect())
}
