//! Glossaries and memories as tables. Without a header, the columns are the source, the target and a note.

use knowledge::Term;
use text::Language;

use super::{Collected, ListFormat, Pair};
use crate::Error;
use crate::error::line_of;
use crate::sheet::{Cell, Field, Grid, names_language, unguarded};
use crate::table::MOST_LINES_BEFORE_HEADER;

const SOURCES: [&str; 5] = ["source", "source term", "source text", "term", "src"];
const TARGETS: [&str; 6] = ["target", "target term", "target text", "translation", "tgt", "trg"];
const NOTES: [&str; 6] = ["note", "notes", "comment", "comments", "definition", "description"];

struct Layout {
    first_row: usize,
    source: usize,
    target: usize,
    note: Option<usize>,
    /// It says whether the target is forbidden, or else holds a forbidden translation.
    forbidden: Option<usize>,
    status: Option<usize>,
}

pub(super) fn read(content: &str, format: ListFormat, pair: &Pair) -> Result<Collected<Term>, Error> {
    // A list that was saved with another delimiter than its name says is read all the same.
    let grid =
        Grid::read(content, if format == ListFormat::Tsv { &[',', ';', '\t'] } else { &['\t', ',', ';'] })?;
    let (layout, mut collected) = (Layout::new(&grid, pair)?, Collected::new());
    for row in &grid.rows[layout.first_row..] {
        let cell = |column: Option<usize>| {
            column.and_then(|column| row.get(column)).map_or("", |field| unguarded(field.text.trim()))
        };
        let [source, target, note, forbidden, status] =
            [Some(layout.source), Some(layout.target), layout.note, layout.forbidden, layout.status]
                .map(cell);
        let term = |target: &str, is_forbidden| Term {
            source: source.into(),
            target: target.into(),
            note: note.into(),
            is_forbidden,
        };
        let answer = match forbidden.to_lowercase().as_str() {
            "yes" | "y" | "true" | "1" | "x" | "forbidden" => Some(true),
            "" | "no" | "n" | "false" | "0" => Some(false),
            _ => None,
        };
        let is_forbidden = answer == Some(true)
            || ["forbidden", "deprecated", "banned"].contains(&status.to_lowercase().as_str());
        if !target.is_empty() && (is_forbidden || !source.is_empty()) {
            collected.entries.push(term(target, is_forbidden));
        } else if answer.is_some() && filled(row) > 0 && !source.starts_with('#') {
            collected.skip("an empty text".into(), content, row[0].place.start);
        }
        collected.entries.extend(answer.is_none().then(|| term(forbidden, true)));
    }
    match grid.rows.iter().find(|row| filled(row) > 0).filter(|_| grid.rows.iter().all(|row| row.len() < 2)) {
        Some(row) => Err(Error::Damaged {
            line: line_of(content, row[0].place.start),
            cause: "it is not XML, nor a table with a source and a target".into(),
        }),
        None => Ok(collected),
    }
}

fn filled(row: &[Field]) -> usize {
    row.iter().filter(|field| !field.text.trim().is_empty()).count()
}

impl Layout {
    fn new(grid: &Grid, pair: &Pair) -> Result<Self, Error> {
        let side = |row, language: &Language, names: &[&str]| {
            grid.column(row, |name| names_language(name, language))
                .or_else(|| grid.column(row, |name| names.contains(&name)))
        };
        let sides = |row| (side(row, pair.from, &SOURCES), side(row, pair.to, &TARGETS));
        let mut top =
            (0..grid.rows.len().min(MOST_LINES_BEFORE_HEADER)).filter(|&row| filled(&grid.rows[row]) > 1);
        let first = top.clone().next();
        let header = top.find_map(|row| match sides(row) {
            (Some(source), Some(target)) if source != target => Some((row, source, target)),
            _ => None,
        });
        if let Some((row, source, target)) = header {
            let named = |names: &[&str]| grid.column(row, |name| names.contains(&name));
            let (note, forbidden, status) =
                (named(&NOTES), named(&["forbidden", "forbidden term"]), named(&["status"]));
            return Ok(Self { first_row: row + 1, source, target, note, forbidden, status });
        }
        // A header of other languages must not be read by position.
        let is_header_cell = |field: &Field| {
            let name = field.text.trim().to_lowercase();
            [&SOURCES[..], &TARGETS].concat().contains(&name.as_str())
                || name.split(['-', '_']).next().is_some_and(|code| code.len() == 2)
                    && name.parse::<Language>().is_ok()
        };
        match first
            .map(|row| (sides(row), grid.rows[row].iter().filter(|field| is_header_cell(field)).count()))
        {
            Some(((Some(_), None), 2..)) => Err(Error::MissingColumn(pair.to.to_string())),
            Some(((None, _), 2..)) => Err(Error::MissingColumn(pair.from.to_string())),
            _ => {
                Ok(Self { first_row: 0, source: 0, target: 1, note: Some(2), forbidden: None, status: None })
            }
        }
    }
}

/// A CSV begins with a byte-order mark, without which Excel misreads all but ASCII.
pub(crate) fn write<'a, const COLUMNS: usize>(
    format: ListFormat,
    header: [&'a str; COLUMNS],
    rows: impl Iterator<Item = [&'a str; COLUMNS]>,
) -> String {
    let (delimiter, start) = if format == ListFormat::Tsv { ('\t', "") } else { (',', "\u{FEFF}") };
    let cell = Cell { delimiter, is_quoted: false, sign: None };
    let line = |row: [&str; COLUMNS]| {
        row.map(|text| cell.with_text(text.into())).join(&delimiter.to_string()) + "\n"
    };
    start.to_owned() + &[header].into_iter().chain(rows).map(line).collect::<String>()
}
