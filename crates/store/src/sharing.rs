//! Passing a project's memory, terms, notes and policy experiences on to a library. Doing it twice changes
//! nothing.

use std::collections::HashMap;

use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::columns::json;
use crate::memory::{UNIT_COLUMNS, UnitWriter, read_unit};
use crate::queries::Queries;
use crate::resources::{Provenance, Removal};
use crate::{Result, Store, experiences, facts, labelling, notes, pairs, secrets, terms};

/// The fact that changes when a file is restored from a backup, so that its projects give it everything
/// again.
pub(crate) const GENERATION: &str = "generation";

/// What a library is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sharing {
    /// What the policies have learned, which holds no text.
    Lessons,
    /// Also the memory, the terms and the notes that are not private.
    Resources,
    /// Also the texts that are to be hidden from models.
    ResourcesAndSecrets,
}

/// How much text a project would copy into a library.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Shareable {
    /// The number of confirmed segments.
    pub confirmed: u32,
    /// The number of imported memory units.
    pub units: u32,
    /// The number of terms.
    pub terms: u32,
    /// The number of cultural notes.
    pub notes: u32,
}

/// The last row of each table that a library has been given.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Watermark {
    removal: i64,
    unit: i64,
    term: i64,
    reward: i64,
    note: i64,
    /// The last label and the last withdrawal.
    label: (i64, i64),
    /// A hash of all the hidden texts.
    secrets: i64,
}

impl Store {
    /// Brings a library up to date with what this project has added and removed since it last shared.
    pub fn share(&mut self, library: &mut Self, sharing: Sharing) -> Result<()> {
        let generation: String = facts::get(&library.connection, GENERATION)?;
        let fact = format!("shared with {}{generation}", library.identity()?);
        let owner = self.owner()?;
        let now = Watermark::now(&self.connection, sharing)?;
        // A library that was never given anything has nothing to give up.
        let first = Watermark {
            removal: if generation.is_empty() { now.removal } else { 0 },
            ..Watermark::default()
        };
        let known: Option<Watermark> = facts::get(&self.connection, &fact)?;
        if known == Some(now) {
            return Ok(());
        }
        let before = known.unwrap_or(first);
        if known.is_none() {
            self.set_fact(&fact, &before)?;
        }
        let sql = "SELECT removal FROM removals WHERE id > ? AND id <= ? ORDER BY id";
        let removals: Vec<Removal> =
            self.connection.all(sql, [before.removal, now.removal], |row| json(row, 0))?;
        let remove =
            |library: &Connection| removals.iter().try_for_each(|removal| removal.apply(library, &owner));
        if removals.iter().any(|removal| matches!(removal, Removal::Entries { .. })) {
            library.erase_everywhere(|file| file.write(|transaction| remove(transaction)))?;
        }
        let snapshot = self.connection.unchecked_transaction()?;
        library.write(|library| {
            remove(library)?;
            if sharing >= Sharing::Resources {
                before.add_entries(&snapshot, library, &owner)?;
            }
            if before.secrets != now.secrets {
                secrets::copy_hidden(&snapshot, library)?;
            }
            experiences::add(
                library,
                &experiences::since(&snapshot, before.reward, before.label != now.label)?,
            )
        })?;
        drop(snapshot);
        self.set_fact(&fact, &now)
    }

    /// Counts the entries that are not private.
    pub fn shareable(&self) -> Result<Shareable> {
        let sql = "SELECT count(segment), count(*) - count(segment), (SELECT count(*) FROM terms WHERE NOT is_private),
                       (SELECT count(*) FROM notes WHERE NOT is_private) FROM units WHERE NOT is_private";
        self.connection.one("rows", sql, [], |row| {
            Ok(Shareable {
                confirmed: row.get(0)?,
                units: row.get(1)?,
                terms: row.get(2)?,
                notes: row.get(3)?,
            })
        })
    }

    pub(crate) fn start_generation(&mut self) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO facts VALUES (?, json_quote(' ' || hex(randomblob(4))))";
        self.write(|transaction| transaction.run(sql, [GENERATION]).map(drop))
    }
}

impl Watermark {
    fn now(project: &Connection, sharing: Sharing) -> Result<Self> {
        let last = |table| {
            project.one("rows", &format!("SELECT coalesce(max(id), 0) FROM {table}"), [], |row| row.get(0))
        };
        let mut now =
            Self { reward: last("rewards")?, label: labelling::version(project)?, ..Self::default() };
        if sharing >= Sharing::Resources {
            now.removal = last("removals")?;
            now.unit = last("units")?;
            now.term = last("terms")?;
            now.note = last("notes")?;
        }
        if sharing == Sharing::ResourcesAndSecrets {
            now.secrets = knowledge::hash(&secrets::hidden(project)?.join("\n"));
        }
        Ok(now)
    }

    fn add_entries(self, project: &Connection, library: &Connection, owner: &str) -> Result<()> {
        let pairs = pairs::all(project)?.into_iter().map(|(own, pair)| Ok((own, (pair.id(library)?, pair))));
        let pairs: HashMap<i64, _> = pairs.collect::<Result<_>>()?;

        let mut writer = UnitWriter::new(library);
        let sql = &format!(
            "SELECT {UNIT_COLUMNS}, pair, segment FROM units WHERE id > ? AND NOT is_private ORDER BY id"
        );
        let read =
            |row: &rusqlite::Row| Ok((read_unit(row)?, row.get(9)?, row.get::<_, Option<String>>(10)?));
        for (unit, own, segment) in project.all(sql, [self.unit], read)? {
            let (id, pair) = &pairs[&own];
            let provenance = Provenance { origin: &unit.origin, owner, is_private: false };
            writer.add((*id, pair), &unit, segment.as_deref(), provenance)?;
        }
        writer.finish()?;

        let sql = "SELECT source, target, note, is_forbidden, pair, origin, author, changed_at FROM terms
                   WHERE id > ? AND NOT is_private ORDER BY id";
        let read = |row: &rusqlite::Row| {
            Ok((terms::read(row)?, row.get(4)?, [row.get::<_, String>(5)?, row.get(6)?, row.get(7)?]))
        };
        for (term, own, [origin, author, changed_at]) in project.all(sql, [self.term], read)? {
            let provenance = Provenance { origin: &origin, owner, is_private: false };
            let signature = terms::Signature { author: &author, changed_at: &changed_at };
            terms::add(library, pairs[&own].0, &term, provenance, signature)?;
        }
        let sql = "SELECT note, origin, pair FROM notes WHERE id > ? AND NOT is_private ORDER BY id";
        let read = |row: &rusqlite::Row| Ok((json(row, 0)?, row.get::<_, String>(1)?, row.get(2)?));
        for (note, origin, own) in project.all(sql, [self.note], read)? {
            notes::add(
                library,
                pairs[&own].0,
                &note,
                Provenance { origin: &origin, owner, is_private: false },
            )?;
        }
        Ok(())
    }
}
