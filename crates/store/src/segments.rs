//! Reading segments.

use rusqlite::{Connection, Row};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};
use text::TaggedText;
use ts_rs::TS;

use crate::columns::{Queries, json, parsed};
use crate::{Error, Result, Store};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    Untranslated,
    Machine,
    Edited,
    Confirmed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    pub id: i64,
    pub document: i64,
    /// From zero; none once the file no longer has this sentence.
    pub position: Option<u32>,
    pub source: TaggedText,
    pub target: TaggedText,
    pub status: Status,
    pub revision: i64,
    /// The arm of the candidate that the target started from.
    pub arm: Option<String>,
    /// That candidate's, for as long as the target is its text.
    pub quality: serde_json::Value,
    pub(crate) shown: Option<i64>,
}

impl Status {
    /// Whether a machine may replace the target.
    pub fn is_untouched(self) -> bool {
        matches!(self, Self::Untranslated | Self::Machine)
    }
}

impl Store {
    pub fn segments(&self, document: i64) -> Result<Vec<Segment>> {
        select(&self.connection, "document = ? AND position IS NOT NULL ORDER BY position", document)
    }

    pub fn segment(&self, id: i64) -> Result<Segment> {
        get(&self.connection, id)
    }
}

pub(crate) fn get(connection: &Connection, id: i64) -> Result<Segment> {
    select(connection, "s.id = ?", id)?.pop().ok_or(Error::NotFound("such segment"))
}

pub(crate) fn select(connection: &Connection, condition: &'static str, id: i64) -> Result<Vec<Segment>> {
    let sql = format!(
        "SELECT s.*, arm, iif(c.text = target, quality, NULL) AS quality
         FROM segments s LEFT JOIN candidates c ON c.id = shown WHERE {condition}"
    );
    connection.all(&sql, [id], read)
}

fn read(row: &Row) -> rusqlite::Result<Segment> {
    Ok(Segment {
        id: row.get("id")?,
        document: row.get("document")?,
        position: row.get("position")?,
        source: TaggedText { text: row.get("source")?, tags: json(row, "source_tags")? },
        target: TaggedText { text: row.get("target")?, tags: json(row, "target_tags")? },
        status: parsed(row, "status")?,
        revision: row.get("revision")?,
        arm: row.get("arm")?,
        quality: json(row, "quality")?,
        shown: row.get("shown")?,
    })
}
