//! Adding units to the memory and to its index.

use std::collections::HashMap;

use knowledge::{Posting, Unit};
use rusqlite::{Connection, params};
use text::folded;

use crate::columns::{Json, Queries};
use crate::segments::key_of;
use crate::{Pair, Result};

pub(crate) struct Writer<'a> {
    connection: &'a Connection,
    /// The new postings of each list, so that it is written once.
    lists: HashMap<i64, Vec<u8>>,
    added: usize,
}

pub(super) fn list_id(pair: i64, feature: u32) -> i64 {
    pair << 32 | i64::from(feature)
}

impl<'a> Writer<'a> {
    pub fn new(connection: &'a Connection) -> Self {
        Self { connection, lists: HashMap::new(), added: 0 }
    }

    /// `segment` names the confirmed segment that it is. An imported unit that is there already is left out.
    pub fn add(
        &mut self,
        (id, pair): (i64, &Pair),
        unit: &Unit,
        segment: Option<&str>,
        is_private: bool,
    ) -> Result<()> {
        let Unit { source, target, context, origin } = unit;
        let key = key_of(&source.text, &pair.from);
        let sql = "SELECT 1 FROM units WHERE key = ? AND pair = ? AND source = ? AND target = ? AND context = ? AND segment IS NULL";
        if segment.is_none()
            && self.connection.prepare_cached(sql)?.exists(params![
                key,
                id,
                source.text,
                target.text,
                context
            ])?
        {
            return Ok(());
        }
        let folded_source = folded(&source.text, &pair.from);
        let both = format!("{folded_source}\n{}", folded(&target.text, &pair.to));
        let unit = self.connection.run(
            "INSERT INTO units (pair, key, source, source_tags, target, target_tags, context, origin, folded, segment, is_private)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![id, key, source.text, Json(&source.tags), target.text, Json(&target.tags), context, origin, both, segment, is_private],
        )?;
        let posting = Posting { unit: unit as u32, size: Posting::size_of(&folded_source) }.to_bytes();
        for feature in knowledge::features(&folded_source).concat() {
            self.lists.entry(list_id(id, feature)).or_default().extend(posting);
        }
        self.added += 1;
        Ok(())
    }

    /// Returns how many units were added.
    pub fn finish(self) -> Result<usize> {
        let mut lists: Vec<_> = self.lists.into_iter().collect();
        lists.sort_unstable_by_key(|(id, _)| *id);
        for (id, new) in lists {
            let mut postings = super::search::postings(self.connection, id)?;
            postings.extend(new);
            let newest = &postings[postings.len().saturating_sub(Posting::MOST_IN_LIST * Posting::BYTES)..];
            self.connection.run("INSERT OR REPLACE INTO unit_lists VALUES (?, ?)", (id, newest))?;
        }
        Ok(self.added)
    }
}
