//! Adding a document, and importing it again after a change.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use rusqlite::{Connection, params};
use serde::Serialize;
use text::{Brief, Existing, TaggedText};

use crate::columns::{Json, Queries};
use crate::segments::{self, key_of};
use crate::{Document, FilledFrom, Result, Scope, Segment, Status, Store, documents, memory};

pub struct NewDocument<'a, Skeleton> {
    pub name: &'a str,
    pub path: Option<&'a str>,
    pub scope: &'a Scope,
    pub format: &'a str,
    pub skeleton: &'a Skeleton,
    pub segments: &'a [TaggedText],
    /// Both by the segment's index.
    pub briefs: &'a BTreeMap<usize, Brief>,
    pub existing: &'a BTreeMap<usize, Existing>,
}

/// The segments that a document had, by what the file must still say for them to stay.
struct Earlier {
    /// By source and context.
    single: HashMap<(String, String), VecDeque<Segment>>,
    /// Those that were split or merged, by the number of their slots and the outline of their sources.
    reshaped: HashMap<(usize, String), VecDeque<Vec<Segment>>>,
    widths: BTreeSet<usize>,
    /// The ids of those that stay.
    kept: HashSet<i64>,
}

impl Store {
    /// Adds a document, or brings the one that `is_same` picks up to date. A sentence that is still in the
    /// file keeps all its work; one that has gone keeps it out of sight, in case it comes back.
    pub fn import(
        &mut self,
        new: &NewDocument<impl Serialize>,
        is_same: impl Fn(&Document) -> bool,
    ) -> Result<i64> {
        let NewDocument { name, path, scope, format, skeleton, .. } = new;
        self.write(|transaction| {
            let known = documents::select(transaction, "true")?.into_iter().find(is_same).map(|document| document.id);
            let id = transaction.one(
                "document",
                "INSERT INTO documents (id, name, path, source_language, target_language, domain, format, skeleton)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
                 ON CONFLICT DO UPDATE SET name = ?2, path = ?3, domain = ?6, format = ?7, skeleton = ?8, is_removed = 0 RETURNING id",
                params![known, name, path, scope.from.tag(), scope.to.tag(), scope.domain, format, Json(skeleton)],
                |row| row.get(0),
            )?;
            new.place_segments(transaction, id)?;
            Ok(id)
        })
    }
}

impl<Skeleton> NewDocument<'_, Skeleton> {
    fn place_segments(&self, connection: &Connection, document: i64) -> Result<()> {
        let mut earlier = Earlier::read(connection, document)?;
        connection.run("UPDATE segments SET position = NULL WHERE document = ?", [document])?;
        let (mut slot, mut position, mut confirmed) = (0, 0, Vec::new());
        while let Some(source) = self.segments.get(slot) {
            let brief = self.briefs.get(&slot).cloned().unwrap_or_default();
            if let Some((width, group)) = earlier.take_reshaped(&self.segments[slot..]) {
                for old in &group {
                    let [first, last] = old.slots.map(|own| slot as u32 + own - group[0].slots[0]);
                    connection.run(
                        "UPDATE segments SET position = ?, slot = ?, last_slot = ? WHERE id = ?",
                        (position, first, last, old.id),
                    )?;
                    position += 1;
                }
                slot += width;
                continue;
            }
            let old = earlier.take_single(source, &brief);
            let id = self.place(connection, (document, position, slot), &brief, old.as_ref())?;
            // What nobody has touched here follows the file.
            let follows_file =
                old.is_none_or(|old| old.status.is_untouched() || old.filled_from == Some(FilledFrom::File));
            if let Some(Existing { target, is_confirmed }) = self.existing.get(&slot).filter(|_| follows_file)
            {
                let status = if *is_confirmed { Status::Confirmed } else { Status::Edited };
                let sql = "UPDATE segments SET target = ?, target_tags = ?, status = ?, shown = NULL, filled_from = 'file' WHERE id = ?";
                connection.run(sql, params![target.text, Json(&target.tags), status.to_string(), id])?;
                confirmed.push(id);
            }
            (slot, position) = (slot + 1, position + 1);
        }
        memory::follow_segments(connection, &confirmed)
    }

    /// Returns the segment's id.
    fn place(
        &self,
        connection: &Connection,
        (document, position, slot): (i64, u32, usize),
        brief: &Brief,
        old: Option<&Segment>,
    ) -> Result<i64> {
        let (source, slot) = (&self.segments[slot], slot as u32);
        let (key, tags) = (key_of(&source.text, &self.scope.from), Json(&source.tags));
        let Some(old) = old else {
            let sql = "INSERT INTO segments (document, position, slot, last_slot, source, source_tags, key, brief, is_locked)
                       VALUES (?1, ?2, ?3, ?3, ?4, ?5, ?6, ?7, ?8)";
            return connection.run(
                sql,
                params![document, position, slot, source.text, tags, key, Json(brief), brief.is_locked],
            );
        };
        let keeps_tags = old.source.tags == source.tags || old.status == Status::Untranslated;
        let target = if keeps_tags { old.target.clone() } else { source.adopt(old.target.clone()) };
        let is_locked = if old.brief.is_locked == brief.is_locked { old.is_locked } else { brief.is_locked };
        let sql = "UPDATE segments SET position = ?1, slot = ?2, last_slot = ?2, source = ?3, source_tags = ?4, target_tags = ?5,
                       key = ?6, brief = ?7, is_locked = ?8 WHERE id = ?9";
        connection.run(
            sql,
            params![
                position,
                slot,
                source.text,
                tags,
                Json(&target.tags),
                key,
                Json(brief),
                is_locked,
                old.id
            ],
        )?;
        Ok(old.id)
    }
}

impl Earlier {
    fn read(connection: &Connection, document: i64) -> Result<Self> {
        let (single, reshaped, widths, kept) = Default::default();
        let mut earlier = Self { single, reshaped, widths, kept };
        let all = segments::select(
            connection,
            "document = ? ORDER BY position IS NULL, position, s.id",
            [document],
        )?;
        for group in all.chunk_by(|last, next| next.position.is_some() && next.slots[0] <= last.slots[1]) {
            let width = (group[group.len() - 1].slots[1] - group[0].slots[0]) as usize + 1;
            if group[0].position.is_some() && (group.len(), width) != (1, 1) {
                let key = (width, outline(group.iter().map(|segment| &segment.source)));
                earlier.reshaped.entry(key).or_default().push_back(group.to_vec());
                earlier.widths.insert(width);
            }
            for old in group {
                earlier.single.entry(Self::key(&old.source, &old.brief)).or_default().push_back(old.clone());
            }
        }
        Ok(earlier)
    }

    fn key(source: &TaggedText, brief: &Brief) -> (String, String) {
        (text::nfc(&source.text).into(), brief.context.clone())
    }

    fn take_single(&mut self, source: &TaggedText, brief: &Brief) -> Option<Segment> {
        let waiting = self.single.get_mut(&Self::key(source, brief))?;
        std::iter::from_fn(|| waiting.pop_front()).find(|old| self.kept.insert(old.id))
    }

    /// The group that the first of `sources` make, and how many of them.
    fn take_reshaped(&mut self, sources: &[TaggedText]) -> Option<(usize, Vec<Segment>)> {
        let (width, group) = self.widths.iter().rev().find_map(|&width| {
            let group =
                self.reshaped.get_mut(&(width, outline(sources.get(..width)?.iter())))?.pop_front()?;
            group.iter().all(|old| !self.kept.contains(&old.id)).then_some((width, group))
        })?;
        self.kept.extend(group.iter().map(|old| old.id));
        Some((width, group))
    }
}

/// The same for some sources however they are cut.
fn outline<'a>(sources: impl Iterator<Item = &'a TaggedText>) -> String {
    text::nfc(&sources.map(TaggedText::to_markup).collect::<String>()).split_whitespace().collect()
}
