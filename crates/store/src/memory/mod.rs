//! The translation memory: imported units, and every confirmed segment.

mod covering;
mod index;
mod search;
mod writer;

use ids::{DocumentId, SegmentId};
use knowledge::{Matcher, Unit};
use rusqlite::Connection;

pub use self::covering::Coverage;
pub use self::search::MemoryHit;
pub(crate) use self::search::{UNIT_COLUMNS, read_unit};
pub(crate) use self::writer::UnitWriter;
use crate::queries::Queries;
use crate::resources::{Provenance, Removal, as_owner};
use crate::segments::{self, key_of};
use crate::{FilledFrom, LanguagePair, Result, Segment, Status, Store, copies, documents};

/// The score from which a match is offered to the translator, and so may have gone into a translation.
pub const MIN_SHOWN_SCORE: u32 = 60;

impl Store {
    /// Adds all of the units or none, under the name `origin`. Returns how many were new.
    pub fn add_units(
        &mut self,
        pair: &LanguagePair,
        units: &[Unit],
        origin: &str,
        is_private: bool,
    ) -> Result<usize> {
        self.write(|transaction| {
            let mut writer = UnitWriter::new(transaction);
            let id = pair.id(transaction)?;
            as_owner(transaction, origin, is_private, |provenance| {
                for unit in units {
                    writer.add((id, pair), unit, None, provenance)?;
                }
                Ok(())
            })?;
            writer.finish()
        })
    }

    /// A document's confirmed segments as units, in its order.
    pub fn confirmed_units(&self, document: DocumentId) -> Result<Vec<Unit>> {
        let (origin, _) = documents::name_and_scope(&self.connection, document)?;
        let confirmed = self
            .segments(document)?
            .into_iter()
            .filter(|segment| segment.status == Status::Confirmed && segment.key != 0);
        confirmed.map(|segment| unit_of(&self.connection, segment, origin.clone())).collect()
    }

    /// The key of the segment before this one, which is 0 at a document's start. `None` for a hidden segment.
    pub fn preceding(&self, segment: &Segment) -> Result<Option<i64>> {
        preceding(&self.connection, segment)
    }
}

fn preceding(connection: &Connection, segment: &Segment) -> Result<Option<i64>> {
    let Some(position) = segment.position else { return Ok(None) };
    let sql = "SELECT key FROM segments WHERE document = ? AND position < ? AND key <> 0 ORDER BY position DESC LIMIT 1";
    Ok(Some(connection.all(sql, (segment.document, position), |row| row.get(0))?.pop().unwrap_or_default()))
}

/// A confirmed segment as a unit, signed by whoever last wrote its translation. One that came with the file has the
/// time of its import.
fn unit_of(connection: &Connection, segment: Segment, origin: String) -> Result<Unit> {
    let sql = "SELECT author, made_at FROM (
                   SELECT id, author, made_at FROM edits WHERE segment = ? AND kind = 'edit' AND after ->> '$.target.text' = ?
                   UNION ALL SELECT 0, '', imported_at FROM documents INDEXED BY documents_import_times WHERE id = ?)
               ORDER BY id DESC LIMIT 1";
    let values = (segment.id, &segment.target.text, segment.document);
    let (author, changed_at) = connection.one("such document", sql, values, |row| row.try_into())?;
    let preceding = preceding(connection, &segment)?;
    let Segment { source, target, metadata, .. } = segment;
    Ok(Unit { source, target, context: metadata.context, origin, author, changed_at, preceding })
}

/// Brings the memory into line with segments that may have been confirmed, or ceased to be.
pub(crate) fn sync_segments(connection: &Connection, segments: &[SegmentId]) -> Result<()> {
    if segments.is_empty() {
        return Ok(());
    }
    let mut writer = UnitWriter::new(connection);
    let owner = copies::owner(connection)?;
    for &id in segments {
        let segment = segments::get(connection, id)?;
        let name = segment_name(&owner, &segment);
        let sql = "DELETE FROM units WHERE segment = ? RETURNING is_private";
        let was_private: Option<bool> = connection.all(sql, [&name], |row| row.get(0))?.pop();
        let mut is_shared = false;
        if segment.status == Status::Confirmed
            && segment.key != 0
            && !documents::is_removed(connection, segment.document)?
        {
            let (origin, scope) = documents::name_and_scope(connection, segment.document)?;
            let pair = scope.pair();
            let is_private = was_private == Some(true) || draws_on_private_unit(connection, &pair, &segment)?;
            let unit = unit_of(connection, segment, origin)?;
            let provenance = Provenance { origin: &unit.origin, owner: &owner, is_private };
            writer.add((pair.id(connection)?, &pair), &unit, Some(&name), provenance)?;
            is_shared = !is_private;
        }
        if was_private == Some(false) && !is_shared {
            Removal::Segment(name).log(connection)?;
        }
    }
    writer.finish().map(drop)
}

/// Whether a private unit has the segment's source, or is a match for it and resembles its translation.
fn draws_on_private_unit(connection: &Connection, pair: &LanguagePair, segment: &Segment) -> Result<bool> {
    if !connection.prepare_cached("SELECT 1 FROM units WHERE is_private")?.exists([])? {
        return Ok(false);
    }
    // Nobody was shown matches for a translation that came with the file.
    let min_score =
        if segment.filled_from == Some(FilledFrom::File) { 100.0 } else { MIN_SHOWN_SCORE.into() };
    let found = search::matches(
        connection,
        "true",
        pair,
        &Matcher::new(&segment.source.text, &pair.from),
        min_score,
        "",
    )?;
    let ours = Matcher::new(&segment.target.text, &pair.to);
    let resembles =
        |theirs: &str| ours.score(theirs, &text::folded(theirs, &pair.to), MIN_SHOWN_SCORE.into()).is_some();
    Ok(found
        .iter()
        .any(|found| found.is_private && (found.score == 100.0 || resembles(&found.unit.target.text))))
}

/// The name of a segment in memories and libraries. Its key tells apart two copies of a project that have
/// gone their own ways.
pub(crate) fn segment_name(owner: &str, segment: &Segment) -> String {
    format!("{owner} {} {} {}", segment.document, segment.id, segment.key)
}

/// The document and the segment that a name stands for, if they are this project's.
pub(crate) fn segment_of_name(identity: &str, name: &str) -> Option<(DocumentId, SegmentId)> {
    let mut numbers = name.strip_prefix(identity)?.split_whitespace().flat_map(str::parse);
    Some((DocumentId(numbers.next()?), SegmentId(numbers.next()?)))
}

/// Gives the segments of an older format their keys, and enters the confirmed ones.
pub(crate) fn index_older_segments(connection: &Connection) -> Result<()> {
    for document in documents::select(connection, "true")? {
        let segments = segments::select(connection, "document = ?", [document.id])?;
        for segment in &segments {
            connection.run(
                "UPDATE segments SET key = ? WHERE id = ?",
                (key_of(&segment.source.text, &document.scope.from), segment.id),
            )?;
        }
        let confirmed = segments.iter().filter(|segment| segment.status == Status::Confirmed);
        sync_segments(connection, &confirmed.map(|segment| segment.id).collect::<Vec<_>>())?;
    }
    Ok(())
}
