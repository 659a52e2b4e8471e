//! Cultural notes as tables.

use std::io::Read;

use knowledge::{Note, Strategy};

use super::{ListFormat, lists};
use crate::delimited::unguarded;
use crate::documents::office::xlsx::sheets_as_tables;
use crate::error::Error;
use crate::limits::MAX_BYTES;
use crate::table::Table;
use crate::{archive, input};

const COLUMNS: &[&str] = &["concept", "knowledge"];
const UNREVIEWED: &str = "unreviewed";

/// Reads a table or a workbook of cultural notes. A missing column or a wrong cell fails the whole file.
pub fn read_notes(input: impl Read) -> Result<Vec<Note>, Error> {
    let bytes = input::read(input, MAX_BYTES)?;
    if !archive::is_archive(&bytes) {
        return of_table(&Table::read(&bytes[..], COLUMNS)?);
    }
    // A sheet without the columns holds something else, unless no sheet has them.
    let tables =
        sheets_as_tables(&bytes)?.into_iter().map(|(_, content)| Table::read(content.as_bytes(), COLUMNS));
    let (others, tables): (Vec<_>, Vec<_>) =
        tables.partition(|table| matches!(table, Err(Error::MissingColumn(_))));
    let mut notes = Vec::new();
    for table in if tables.is_empty() { others } else { tables } {
        notes.extend(of_table(&table?)?);
    }
    Ok(notes)
}

fn of_table(table: &Table) -> Result<Vec<Note>, Error> {
    let [concepts, knowledge, strategies, renderings, paraphrases, origins, states] =
        ["concept", "knowledge", "strategy", "rendering", "paraphrase", "origin", "status"]
            .map(|name| table.optional_texts(name));
    let columns = [concepts?, knowledge?, strategies?, renderings?, paraphrases?, origins?, states?];
    let note = |(row, line): (usize, usize)| {
        let [concept, knowledge, strategy, rendering, paraphrase, origin, status] =
            columns.each_ref().map(|column| unguarded(column[row].trim()).to_owned());
        let wrong = |column: &str, expected| Error::Cell { line, column: column.into(), expected };
        let strategy = if strategy.is_empty() {
            Strategy::default()
        } else {
            strategy.parse().map_err(|_| wrong("strategy", "literal, explanatory or adapted"))?
        };
        let note = Note {
            concept,
            knowledge,
            strategy,
            rendering,
            paraphrase,
            origin,
            is_unreviewed: status.eq_ignore_ascii_case(UNREVIEWED),
        };
        if note.concept.contains(char::is_alphanumeric) { Ok(note) } else { Err(wrong("concept", "a word")) }
    };
    table.lines().enumerate().map(note).collect()
}

/// Writes cultural notes as TSV, unless `format` is CSV.
pub fn write_notes(notes: &[Note], format: ListFormat) -> String {
    let strategies: Vec<String> = notes.iter().map(|note| note.strategy.to_string()).collect();
    let rows = notes.iter().zip(&strategies).map(|(note, strategy)| {
        [
            &note.concept[..],
            &note.knowledge,
            strategy,
            &note.rendering,
            &note.paraphrase,
            &note.origin,
            if note.is_unreviewed { UNREVIEWED } else { "" },
        ]
    });
    let format = if format == ListFormat::Csv { format } else { ListFormat::Tsv };
    lists::write(
        format,
        ["concept", "knowledge", "strategy", "rendering", "paraphrase", "origin", "status"],
        rows,
    )
}
