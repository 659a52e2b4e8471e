//! Glossaries and memories as tables. Without a header, the columns are the source, the target and a note.

use std::collections::{HashMap, HashSet};

use knowledge::Term;
use text::Language;

use super::status::TermStatus;
use super::{Collected, LanguagePair, ListFormat};
use crate::delimited::{CellStyle, Field, Grid, unguarded};
use crate::error::{Error, line_of};
use crate::language_columns::names_language;
use crate::limits::MAX_LINES_BEFORE_HEADER;

const SOURCES: [&str; 5] = ["source", "source term", "source text", "term", "src"];
const TARGETS: [&str; 6] = ["target", "target term", "target text", "translation", "tgt", "trg"];
const NOTES: [&str; 6] = ["note", "notes", "comment", "comments", "definition", "description"];
const FORBIDDEN: [&str; 7] =
    ["forbidden", "forbidden term", "forbidden terms", "is forbidden", "do not use", "deprecated", "banned"];

/// Where a list's rows begin, and which column holds what.
struct ListLayout {
    first_row: usize,
    source: usize,
    target: usize,
    note: Option<usize>,
    /// The column that says whether the target is forbidden, or else holds a forbidden translation.
    forbidden: Option<usize>,
    status: Option<usize>,
}

/// What a table holds, which decides what becomes of a status.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ListKind {
    Memory,
    Glossary,
}

pub(super) fn read(
    content: &str,
    format: ListFormat,
    pair: &LanguagePair,
    kind: ListKind,
) -> Result<Collected<Term>, Error> {
    // A list that was saved with another delimiter than its name says is read all the same.
    let grid =
        Grid::read(content, if format == ListFormat::Tsv { &[',', ';', '\t'] } else { &['\t', ',', ';'] })?;
    let layout = ListLayout::new(&grid, pair)?;
    let mut collected = Collected::new();
    let mut preferred = HashSet::new();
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
        let status = match TermStatus::parse(status) {
            _ if answer == Some(true) => TermStatus::Forbidden,
            // A table without a header has its status where a note would be.
            _ if layout.first_row == 0
                && kind == ListKind::Glossary
                && TermStatus::parse(note) == TermStatus::Forbidden =>
            {
                TermStatus::Forbidden
            }
            status => status,
        };
        let is_forbidden = status == TermStatus::Forbidden;
        let reason = match kind {
            ListKind::Glossary => status.reason_to_skip(),
            ListKind::Memory if is_forbidden => Some("a status that rejects the translation".to_owned()),
            ListKind::Memory => None,
        };
        if target.is_empty() || source.is_empty() && !is_forbidden {
            if answer.is_some() && filled(row) > 0 && !source.starts_with('#') {
                collected.skip("an empty text".into(), content, row[0].place.start);
            }
        } else if let Some(reason) = reason {
            collected.skip(reason, content, row[0].place.start);
        } else {
            if status == TermStatus::Preferred {
                preferred.insert(collected.entries.len());
            }
            collected.entries.push(term(target, is_forbidden));
        }
        if answer.is_none() && kind == ListKind::Glossary {
            collected.entries.push(term(forbidden, true));
        }
    }
    if kind == ListKind::Glossary {
        put_first(&mut collected.entries, &preferred);
    }
    match grid.rows.iter().find(|row| filled(row) > 0).filter(|_| grid.rows.iter().all(|row| row.len() < 2)) {
        Some(row) => Err(Error::Damaged {
            line: line_of(content, row[0].place.start),
            cause: "it is not XML, nor a table with a source and a target".into(),
        }),
        None => Ok(collected),
    }
}

/// Reads a workbook's sheets, each given by its name and as CSV. If any has a header, those without one are left
/// out, as they hold instructions or the like.
pub(super) fn read_sheets(
    sheets: &[(String, String)],
    pair: &LanguagePair,
    kind: ListKind,
) -> Result<Collected<Term>, Error> {
    let has_header = |content: &str| {
        let grid = Grid::read(content, &[',']);
        grid.and_then(|grid| ListLayout::new(&grid, pair)).is_ok_and(|layout| layout.first_row > 0)
    };
    let mut chosen: Vec<bool> = sheets.iter().map(|(_, content)| has_header(content)).collect();
    if !chosen.contains(&true) {
        *chosen.first_mut().ok_or(Error::NoRows)? = true;
    }
    let mut all = Collected::new();
    for ((name, content), is_chosen) in sheets.iter().zip(chosen) {
        if is_chosen {
            let own = read(content, ListFormat::Csv, pair, kind)?;
            all.entries.extend(own.entries);
            all.skipped.extend(own.skipped);
        } else {
            all.warnings.push(format!(
                "has a sheet, \"{name}\", without a header that names both languages; it is left out"
            ));
        }
    }
    Ok(all)
}

/// Swaps each term that is marked as preferred with the first translation of its source, as the first is the one
/// used.
fn put_first(terms: &mut [Term], preferred: &HashSet<usize>) {
    let mut firsts = HashMap::new();
    for index in 0..terms.len() {
        let (first, is_settled) = firsts.entry(terms[index].source.clone()).or_insert((index, false));
        if preferred.contains(&index) && !*is_settled {
            terms.swap(*first, index);
            *is_settled = true;
        }
    }
}

/// The column with the status of the target's terms. A table may have one for each language.
fn status_column(header: &[Field], (source, target): (usize, usize), pair: &LanguagePair) -> Option<usize> {
    let qualifiers = header.iter().enumerate().filter_map(|(column, field)| {
        let name = field.text.to_lowercase();
        if !name.contains("status") {
            return None;
        }
        let rest = name.replace("status", "");
        Some((column, rest.trim_matches(|mark: char| !mark.is_alphanumeric()).to_owned()))
    });
    let columns = qualifiers.filter(|(column, rest)| {
        ![source, target].contains(column) && !names_language(rest, pair.from) && !rest.starts_with("source")
    });
    let is_of_target = |rest: &str| names_language(rest, pair.to) || rest.starts_with("target");
    columns.min_by_key(|(column, rest)| (!is_of_target(rest), *column < target)).map(|(column, _)| column)
}

fn filled(row: &[Field]) -> usize {
    row.iter().filter(|field| !field.text.trim().is_empty()).count()
}

impl ListLayout {
    fn new(grid: &Grid, pair: &LanguagePair) -> Result<Self, Error> {
        let side = |row, language: &Language, names: &[&str]| {
            grid.column(row, |name| names_language(name, language) && !name.contains("status"))
                .or_else(|| grid.column(row, |name| names.contains(&name)))
        };
        let sides = |row| (side(row, pair.from, &SOURCES), side(row, pair.to, &TARGETS));
        let mut top =
            (0..grid.rows.len().min(MAX_LINES_BEFORE_HEADER)).filter(|&row| filled(&grid.rows[row]) > 1);
        let first = top.clone().next();
        let header = top.find_map(|row| match sides(row) {
            (Some(source), Some(target)) if source != target => Some((row, source, target)),
            _ => None,
        });
        if let Some((row, source, target)) = header {
            let named = |names: &[&str]| grid.column(row, |name| names.contains(&name));
            let note = named(&NOTES);
            let forbidden = named(&FORBIDDEN);
            let status = status_column(&grid.rows[row], (source, target), pair);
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

/// Writes a table whose TSV form quotes nothing, and so has spaces for the tabs and line ends in a cell.
pub(crate) fn write<'a, const COLUMNS: usize>(
    format: ListFormat,
    header: [&'a str; COLUMNS],
    rows: impl Iterator<Item = [&'a str; COLUMNS]>,
) -> String {
    write_with(format, header, rows, |_| false)
}

/// Writes a table as a spreadsheet saves it, from which [`read`] gets every cell back.
pub(super) fn write_quoted<'a, const COLUMNS: usize>(
    format: ListFormat,
    header: [&'a str; COLUMNS],
    rows: impl Iterator<Item = [&'a str; COLUMNS]>,
) -> String {
    write_with(format, header, rows, |text| text.starts_with('"') || text.contains(['\t', '\r', '\n']))
}

/// Writes a table. A CSV begins with a byte-order mark, without which Excel misreads all but ASCII.
fn write_with<'a, const COLUMNS: usize>(
    format: ListFormat,
    header: [&'a str; COLUMNS],
    rows: impl Iterator<Item = [&'a str; COLUMNS]>,
    needs_quotes: fn(&str) -> bool,
) -> String {
    let (delimiter, start) = if format == ListFormat::Tsv { ('\t', "") } else { (',', "\u{FEFF}") };
    let cell = |text: &str| {
        CellStyle { delimiter, is_quoted: needs_quotes(text), sign: None }.with_text(text.into())
    };
    let line = |row: [&str; COLUMNS]| row.map(cell).join(&delimiter.to_string()) + "\n";
    start.to_owned() + &[header].into_iter().chain(rows).map(line).collect::<String>()
}
