//! Adding units to the memory and to its index.

use knowledge::Unit;
use rusqlite::{Connection, params};
use text::folded;

use crate::columns::Json;
use crate::queries::Queries;
use crate::resources::Provenance;
use crate::segments::key_of;
use crate::{LanguagePair, Result};

/// Adds units to the memory within one transaction. [`Self::finish`] brings the index up to date.
pub(crate) struct UnitWriter<'a> {
    connection: &'a Connection,
    /// How many of the units were in no earlier import.
    new: usize,
}

impl<'a> UnitWriter<'a> {
    pub fn new(connection: &'a Connection) -> Self {
        Self { connection, new: 0 }
    }

    /// Adds a unit. `segment` names the confirmed segment that the unit is, and it replaces that segment's
    /// earlier unit. An imported unit is left out if the same import has it already.
    pub fn add(
        &mut self,
        (id, pair): (i64, &LanguagePair),
        unit: &Unit,
        segment: Option<&str>,
        from: Provenance,
    ) -> Result<()> {
        let Unit { source, target, context, author, changed_at, preceding, .. } = unit;
        let key = key_of(&source.text, &pair.from);
        if let Some(name) = segment {
            self.connection.run("DELETE FROM units WHERE segment = ?", [name])?;
        } else {
            let sql = "SELECT origin = ? AND owner IN (?, '') FROM units
                       WHERE key = ? AND pair = ? AND source = ? AND target = ? AND context = ? AND preceding IS ? AND segment IS NULL";
            let values =
                params![from.origin, from.owner, key, id, source.text, target.text, context, preceding];
            let copies_are_own: Vec<bool> = self.connection.all(sql, values, |row| row.get(0))?;
            if copies_are_own.contains(&true) {
                return Ok(());
            }
            self.new += usize::from(copies_are_own.is_empty());
        }
        let both = format!("{}\n{}", folded(&source.text, &pair.from), folded(&target.text, &pair.to));
        self.connection.run(
            "INSERT INTO units (pair, key, source, source_tags, target, target_tags, context, origin, folded, segment, is_private, owner,
                 author, changed_at, preceding)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![id, key, source.text, Json(&source.tags), target.text, Json(&target.tags), context, from.origin, both, segment, from.is_private, from.owner, author, changed_at, preceding],
        )?;
        Ok(())
    }

    /// Indexes the waiting units if there are enough, and returns how many units were new.
    pub fn finish(self) -> Result<usize> {
        super::index::update(self.connection)?;
        Ok(self.new)
    }
}
