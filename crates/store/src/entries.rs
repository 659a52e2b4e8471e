//! Single entries of the memory and the glossary: listing them, and changing one.

use knowledge::{Term, Unit};
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};
use text::{TaggedText, folded};
use ts_rs::TS;

use crate::columns::Json;
use crate::memory::{UNIT_COLUMNS, UnitWriter, read_unit};
use crate::queries::Queries;
use crate::resources::{self, Provenance};
use crate::segments::key_of;
use crate::terms::{self, Signature};
use crate::{Entry, LanguagePair, Resource, Result, Store};

/// A unit of the memory or a term, with where it came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct ListedEntry {
    /// The source text.
    pub source: String,
    /// The translation.
    pub target: String,
    /// The translation with a label for each tag.
    pub tagged: String,
    /// A term's note.
    pub note: String,
    /// Whether a term's translation must not be used.
    pub is_forbidden: bool,
    /// The name of the file that the entry came from.
    pub origin: String,
    /// Whether the entry is a confirmed segment of the document `origin`.
    pub is_confirmed: bool,
    /// Who last changed the entry. It is empty if that is not known.
    pub author: String,
    /// When the entry was last changed, in UTC. It is empty if that is not known.
    pub changed_at: String,
}

/// What an entry is to be. A field that is `None` stays as it is.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(rename = "EntryRevision")]
pub struct Revision {
    /// The source text.
    pub source: Option<String>,
    /// The translation, in which labels such as `<1>` stand for a unit's tags.
    pub target: Option<String>,
    /// A term's note.
    pub note: Option<String>,
    /// Whether a term's translation must not be used.
    pub is_forbidden: Option<bool>,
}

impl Store {
    /// The `limit` newest units that have `text` on either side or as their origin or author.
    pub fn listed_units(&self, pair: &LanguagePair, text: &str, limit: u32) -> Result<Vec<ListedEntry>> {
        let sql = format!(
            "SELECT {UNIT_COLUMNS}, segment IS NOT NULL FROM units WHERE {} AND +pair IN (SELECT value FROM json_each(?1))
             AND (instr(folded, ?2) OR instr(folded, ?3) OR origin = ?4 OR author = ?4) ORDER BY id DESC LIMIT ?5",
            self.visible
        );
        let values = (
            Json(pair.served_by(&self.connection)?),
            folded(text, &pair.from),
            folded(text, &pair.to),
            text,
            limit,
        );
        self.connection.all(&sql, values, |row| {
            let Unit { source, target, origin, author, changed_at, .. } = read_unit(row)?;
            Ok(ListedEntry {
                source: source.text,
                tagged: target.labelled(|_| true),
                target: target.text,
                note: String::new(),
                is_forbidden: false,
                origin,
                is_confirmed: row.get(9)?,
                author,
                changed_at,
            })
        })
    }

    /// All terms of a pair, the newest first.
    pub fn listed_terms(&self, pair: &LanguagePair) -> Result<Vec<ListedEntry>> {
        let sql = format!(
            "SELECT source, target, note, is_forbidden, origin, author, changed_at FROM terms
             WHERE {} AND pair IN (SELECT value FROM json_each(?)) ORDER BY id DESC",
            self.visible
        );
        self.connection.all(&sql, [Json(pair.served_by(&self.connection)?)], |row| {
            let Term { source, target, note, is_forbidden } = terms::read(row)?;
            Ok(ListedEntry {
                source,
                tagged: target.clone(),
                target,
                note,
                is_forbidden,
                origin: row.get(4)?,
                is_confirmed: false,
                author: row.get(5)?,
                changed_at: row.get(6)?,
            })
        })
    }

    /// Changes every copy of a unit or a term, which keeps its origin. Returns whether there was any.
    pub fn revise(
        &mut self,
        resource: Resource,
        pair: &LanguagePair,
        old: &Entry,
        new: &Revision,
    ) -> Result<bool> {
        let visible = self.visible;
        let author = self.author.clone();
        self.write(|transaction| {
            let signature = Signature { author: &author, changed_at: &now(transaction)? };
            let change = Change { connection: transaction, visible, pair, old, new, signature };
            if resource == Resource::Memory { change.units() } else { change.terms() }
        })
    }
}

pub(crate) fn now(connection: &Connection) -> Result<String> {
    connection.one("clock", "SELECT strftime('%FT%TZ')", [], |row| row.get(0))
}

/// A revision that is being made. Rows are replaced and not updated, so that indexes and libraries follow.
struct Change<'a> {
    connection: &'a Connection,
    visible: &'static str,
    pair: &'a LanguagePair,
    old: &'a Entry,
    new: &'a Revision,
    signature: Signature<'a>,
}

/// What a row keeps through a revision.
struct Kept {
    pair: i64,
    origin: String,
    owner: String,
    is_private: bool,
}

impl Kept {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            pair: row.get("pair")?,
            origin: row.get("origin")?,
            owner: row.get("owner")?,
            is_private: row.get("is_private")?,
        })
    }

    fn provenance(&self) -> Provenance<'_> {
        Provenance { origin: &self.origin, owner: &self.owner, is_private: self.is_private }
    }
}

impl Change<'_> {
    fn units(&self) -> Result<bool> {
        let sql = format!(
            "SELECT {UNIT_COLUMNS}, pair, owner, is_private, segment FROM units
             WHERE {} AND key = ? AND pair IN (SELECT value FROM json_each(?)) AND source = ? AND target = ?",
            self.visible
        );
        let pairs = Json(self.pair.served_by(self.connection)?);
        let values =
            params![key_of(&self.old.source, &self.pair.from), pairs, self.old.source, self.old.target];
        let read =
            |row: &Row| Ok((read_unit(row)?, Kept::read(row)?, row.get::<_, Option<String>>("segment")?));
        let rows = self.connection.all(&sql, values, read)?;
        self.remove_old(Resource::Memory)?;
        let mut writer = UnitWriter::new(self.connection);
        for (old, kept, segment) in &rows {
            let mut unit = old.clone();
            if let Some(source) = self.new.source.as_ref().filter(|source| **source != old.source.text) {
                unit.source = old.source.carry_tags_to(source.clone());
            }
            if let Some(target) = &self.new.target {
                unit.target =
                    TaggedText::from_labelled(target, &[&old.target.tags[..], &old.source.tags].concat());
            }
            unit.author = self.signature.author.into();
            unit.changed_at = self.signature.changed_at.into();
            writer.add((kept.pair, self.pair), &unit, segment.as_deref(), kept.provenance())?;
        }
        writer.finish()?;
        Ok(!rows.is_empty())
    }

    fn terms(&self) -> Result<bool> {
        let sql = format!(
            "SELECT source, target, note, is_forbidden, pair, origin, owner, is_private FROM terms
             WHERE {} AND pair IN (SELECT value FROM json_each(?)) AND source = ? AND target = ?",
            self.visible
        );
        let values = params![Json(self.pair.served_by(self.connection)?), self.old.source, self.old.target];
        let rows = self.connection.all(&sql, values, |row| Ok((terms::read(row)?, Kept::read(row)?)))?;
        self.remove_old(Resource::Glossary)?;
        for (old, kept) in &rows {
            let Revision { source, target, note, is_forbidden } = self.new.clone();
            let term = Term {
                source: source.unwrap_or(old.source.clone()),
                target: target.unwrap_or(old.target.clone()),
                note: note.unwrap_or(old.note.clone()),
                is_forbidden: is_forbidden.unwrap_or(old.is_forbidden),
            };
            terms::add(self.connection, kept.pair, &term, kept.provenance(), self.signature)?;
        }
        Ok(!rows.is_empty())
    }

    fn remove_old(&self, resource: Resource) -> Result<()> {
        let mut gone = resources::select(self.connection, resource, self.pair, None, self.visible)?;
        gone.retain(|row| row.entry == *self.old);
        resources::delete(self.connection, resource, self.pair, gone).map(drop)
    }
}
