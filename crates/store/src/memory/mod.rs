//! The translation memory: imported units, and every confirmed segment.

mod search;
mod writer;

use knowledge::Unit;
use rusqlite::Connection;
use serde::Serialize;
use ts_rs::TS;

pub use self::search::Found;
pub(crate) use self::search::read_unit;
pub(crate) use self::writer::Writer;
use crate::columns::{Json, Queries};
use crate::segments::{self, key_of};
use crate::{Pair, Result, Segment, Status, Store, documents, facts};

/// The units or the terms that came from one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct Holding {
    pub origin: String,
    pub entries: u32,
}

impl Store {
    /// All of them or none. Returns how many were new.
    pub fn add_units(&mut self, pair: &Pair, units: &[Unit], is_private: bool) -> Result<usize> {
        self.write(|transaction| {
            let (mut writer, id) = (Writer::new(transaction), pair.id(transaction)?);
            units.iter().try_for_each(|unit| writer.add((id, pair), unit, None, is_private))?;
            writer.finish()
        })
    }

    /// Those of a file that was imported. Returns how many there were.
    pub fn remove_units(&mut self, pair: &Pair, origin: &str) -> Result<usize> {
        let sql = "DELETE FROM units WHERE origin = ? AND pair IN (SELECT value FROM json_each(?))";
        self.write(|transaction| Ok(transaction.execute(sql, (origin, Json(pair.served_by(transaction)?)))?))
    }

    pub fn unit_holdings(&self, pair: &Pair) -> Result<Vec<Holding>> {
        self.holdings("units", pair)
    }

    pub(crate) fn holdings(&self, table: &'static str, pair: &Pair) -> Result<Vec<Holding>> {
        let sql = format!(
            "SELECT origin, count(*) FROM {table} WHERE pair IN (SELECT value FROM json_each(?)) GROUP BY origin"
        );
        self.connection.all(&sql, [Json(pair.served_by(&self.connection)?)], |row| {
            Ok(Holding { origin: row.get(0)?, entries: row.get(1)? })
        })
    }
}

/// Brings the memory into line with segments that may have been confirmed, or ceased to be.
pub(crate) fn follow_segments(connection: &Connection, segments: &[i64]) -> Result<()> {
    mirror_segments(connection, connection, segments)
}

/// Makes the memory of `library` hold just those of a project's segments that are confirmed.
pub(crate) fn mirror_segments(project: &Connection, library: &Connection, segments: &[i64]) -> Result<()> {
    let (mut writer, identity) = (Writer::new(library), facts::identity(project)?);
    for &id in segments {
        let segment = segments::get(project, id)?;
        let name = name_of(&identity, &segment);
        library.run("DELETE FROM units WHERE segment = ?", [&name])?;
        if segment.status == Status::Confirmed && segment.key != 0 {
            let (origin, scope) = documents::heading(project, segment.document)?;
            let unit = Unit {
                source: segment.source,
                target: segment.target,
                context: segment.brief.context,
                origin,
            };
            writer.add((scope.pair().id(library)?, &scope.pair()), &unit, Some(&name), false)?;
        }
    }
    writer.finish().map(drop)
}

/// The key tells apart two copies of a project that have gone their own ways.
pub(crate) fn name_of(identity: &str, segment: &Segment) -> String {
    format!("{identity} {} {} {}", segment.document, segment.id, segment.key)
}

/// The document and the segment that a name stands for, if they are this project's.
pub(crate) fn place_in(identity: &str, name: &str) -> Option<(i64, i64)> {
    let mut numbers = name.strip_prefix(identity)?.split_whitespace().flat_map(str::parse);
    numbers.next().zip(numbers.next())
}

/// Gives the segments of an older format their keys, and enters the confirmed ones.
pub(crate) fn index_older_segments(connection: &Connection) -> Result<()> {
    for document in documents::select(connection, "true")? {
        let segments = segments::select(connection, "document = ?", [document.id])?;
        for segment in &segments {
            connection.run(
                "UPDATE segments SET key = ? WHERE id = ?",
                [key_of(&segment.source.text, &document.scope.from), segment.id],
            )?;
        }
        let confirmed = segments.iter().filter(|segment| segment.status == Status::Confirmed);
        follow_segments(connection, &confirmed.map(|segment| segment.id).collect::<Vec<_>>())?;
    }
    Ok(())
}
