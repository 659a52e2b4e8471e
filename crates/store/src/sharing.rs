//! Passing a project's memory, terms, notes and lessons on to a library. Doing it twice changes nothing.

use std::collections::HashMap;

use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use crate::columns::{Queries, json};
use crate::memory::{self, Writer, read_unit};
use crate::{Result, Store, facts, labelling, lessons, notes, pairs, terms};

/// The last row of each table that a library has been given.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Shared {
    edit: i64,
    unit: i64,
    term: i64,
    reward: i64,
    note: i64,
    /// And the last withdrawal.
    label: (i64, i64),
}

impl Store {
    pub fn share(&mut self, library: &mut Self) -> Result<()> {
        let fact = format!("shared with {}", facts::identity(&library.connection)?);
        let snapshot = self.connection.unchecked_transaction()?;
        let (before, now): (Shared, _) = (facts::get(&snapshot, &fact)?, Shared::now(&snapshot)?);
        if before == now {
            return Ok(());
        }
        library.write(|library| before.pass_on_the_rest(&snapshot, library))?;
        drop(snapshot);
        self.write(|transaction| facts::set(transaction, &fact, &now))
    }
}

impl Shared {
    fn now(project: &Connection) -> Result<Self> {
        let last = |table| {
            project.one("rows", &format!("SELECT coalesce(max(id), 0) FROM {table}"), [], |row| row.get(0))
        };
        Ok(Self {
            edit: last("edits")?,
            unit: last("units")?,
            term: last("terms")?,
            reward: last("rewards")?,
            note: last("notes")?,
            label: labelling::version(project)?,
        })
    }

    fn pass_on_the_rest(self, project: &Connection, library: &Connection) -> Result<()> {
        let pairs = pairs::all(project)?.into_iter().map(|(own, pair)| Ok((own, (pair.id(library)?, pair))));
        let pairs: HashMap<i64, _> = pairs.collect::<Result<_>>()?;

        let mut writer = Writer::new(library);
        let sql = "SELECT source, source_tags, target, target_tags, context, origin, pair FROM units
                   WHERE id > ? AND segment IS NULL AND NOT is_private ORDER BY id";
        for (unit, own) in project.all(sql, [self.unit], |row| Ok((read_unit(row)?, row.get(6)?)))? {
            let (id, pair) = &pairs[&own];
            writer.add((*id, pair), &unit, None, false)?;
        }
        writer.finish()?;

        // A translation that came confirmed in its file has a unit, but no edit.
        let names: Vec<String> = project.all(
            "SELECT segment FROM units WHERE id > ? AND +segment IS NOT NULL",
            [self.unit],
            |row| row.get(0),
        )?;
        let identity = facts::identity(project)?;
        let mut changed: Vec<i64> =
            project.all("SELECT segment FROM edits WHERE id > ?", [self.edit], |row| row.get(0))?;
        changed.extend(
            names.iter().filter_map(|name| memory::place_in(&identity, name)).map(|(_, segment)| segment),
        );
        changed.sort_unstable();
        changed.dedup();
        memory::mirror_segments(project, library, &changed)?;

        let sql = "SELECT source, target, note, is_forbidden, origin, pair FROM terms WHERE id > ? AND NOT is_private ORDER BY id";
        for (term, origin, own) in project
            .all(sql, [self.term], |row| Ok((terms::read(row)?, row.get::<_, String>(4)?, row.get(5)?)))?
        {
            terms::add(library, pairs[&own].0, &term, &origin, false)?;
        }
        let sql = "SELECT note, pair FROM notes WHERE id > ? AND NOT is_private ORDER BY id";
        for (note, own) in project.all(sql, [self.note], |row| Ok((json(row, 0)?, row.get(1)?)))? {
            notes::add(library, pairs[&own].0, &note, false)?;
        }
        lessons::add(
            library,
            &lessons::since(project, self.reward, self.label != labelling::version(project)?)?,
        )
    }
}
