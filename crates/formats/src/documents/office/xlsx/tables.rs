//! Excel's tables. Each names its columns a second time, and Excel calls a workbook damaged if the two differ.

use std::collections::{HashMap, HashSet};

use super::cells::{self, parse_address};
use super::strings::{SharedStrings, escape, unescape};
use super::workbook::Workbook;
use crate::archive::Parts;
use crate::documents::office::formulas::Formulas;
use crate::error::Error;
use crate::template::Template;
use crate::xml::{self, Element, with_attribute};

pub(super) const TABLE_TYPE: &str = ".table+xml";
/// The longest name of a column, with room for a number that tells it from another.
const MAX_NAME_LETTERS: usize = 250;

/// A table's column, and the cells in which the sheet shows its name and the label of its total.
struct Column<'a, 'file> {
    element: &'a Element<'file>,
    header: Option<(usize, usize)>,
    total: Option<(usize, usize)>,
}

fn columns<'a, 'file>(table: &'a Element<'file>) -> Vec<Column<'a, 'file>> {
    let range = table.attribute("ref").and_then(|range| range.split_once(':'));
    let Some(((left, top), (_, bottom))) =
        range.and_then(|(first, last)| parse_address(first).zip(parse_address(last)))
    else {
        return Vec::new();
    };
    let has_header = table.attribute("headerRowCount") != Some("0");
    let column = |(column, element): (usize, &'a Element<'file>)| Column {
        element,
        header: has_header.then_some((column, top)),
        total: element
            .attribute("totalsRowLabel")
            .filter(|_| table.has_flag("totalsRowCount"))
            .map(|_| (column, bottom)),
    };
    (left..).zip(table.all("tableColumns").flat_map(|all| all.all("tableColumn"))).map(column).collect()
}

fn tables_of(book: &mut Workbook, sheet: &str) -> Result<Vec<String>, Error> {
    Ok(book
        .package
        .related(sheet)?
        .into_iter()
        .filter(|link| link.kind == "table")
        .map(|link| link.part)
        .collect())
}

/// The header cells that formulas refer to by their text.
pub(super) fn fixed_cells(
    book: &mut Workbook,
    sheet: &str,
    formulas: &Formulas,
) -> Result<HashSet<(usize, usize)>, Error> {
    let mut fixed = HashSet::new();
    for table in tables_of(book, sheet)? {
        book.package.archive.with_part(&table, |content| {
            let is_named = |column: &Column| {
                formulas.names_column(&unescape(column.element.attribute("name").unwrap_or_default()))
            };
            fixed.extend(
                columns(&xml::parse(content)?)
                    .into_iter()
                    .filter(is_named)
                    .filter_map(|column| column.header),
            );
            Ok(())
        })?;
    }
    Ok(fixed)
}

/// Names each column after its translated header. Of two equal headers the second gets a number, as in Excel.
pub(super) fn rename_columns(book: &mut Workbook, parts: &mut Parts) -> Result<(), Error> {
    if book.package.of_types(&[TABLE_TYPE]).is_empty() {
        return Ok(());
    }
    let translated = book.strings_part.as_ref().and_then(|name| parts.get(name)).cloned();
    let strings_content = translated.map_or_else(|| book.strings_content(), Ok)?;
    let strings_root = book.parse_strings(&strings_content)?;
    let strings = SharedStrings::new(&strings_root);
    for sheet in book.sheets.clone() {
        let tables = tables_of(book, &sheet.part)?;
        if tables.is_empty() {
            continue;
        }
        let content =
            parts.get(&sheet.part).cloned().map_or_else(|| book.package.archive.text(&sheet.part), Ok)?;
        let root = xml::parse(&content)?;
        let rows = cells::rows(&root);
        let by_address: HashMap<_, _> = rows
            .iter()
            .flat_map(|row| row.cells.iter().map(|cell| ((cell.column, row.number), cell)))
            .collect();
        let cell_at = |address: Option<(usize, usize)>| {
            by_address.get(&address?).filter(|cell| strings.item(cell).is_some())
        };
        let mut new_sheet = Template::new(&content);
        for table in tables {
            parts.extend(book.package.archive.scan(&table, |template, table| {
                let mut taken = HashSet::new();
                for Column { element, header, total } in columns(table) {
                    if let Some(cell) = cell_at(total) {
                        set_text(template, element, "totalsRowLabel", &strings.shown_text(cell));
                    }
                    let Some(cell) = cell_at(header) else { continue };
                    let shown = strings.shown_text(cell);
                    let name = unique_name(&shown, &mut taken);
                    set_text(template, element, "name", &name);
                    if name != shown {
                        new_sheet.replace(cell.element.outer.clone(), with_text(cell.element, &name));
                    }
                }
                Ok(())
            })?);
        }
        parts.extend(Some((sheet.part, new_sheet.finish())).filter(|(_, new)| *new != content));
    }
    Ok(())
}

fn unique_name(shown: &str, taken: &mut HashSet<String>) -> String {
    let stem: String = shown.chars().take(MAX_NAME_LETTERS).collect();
    let mut name = stem.clone();
    let mut number = 1;
    while !taken.insert(name.to_lowercase()) {
        number += 1;
        name = format!("{stem}{number}");
    }
    name
}

fn set_text(template: &mut Template, element: &Element, attribute: &str, text: &str) {
    if let Some(place) = element.value_place(attribute)
        && element.attribute(attribute).is_some_and(|old| unescape(old) != text)
    {
        let value = escape(text).replace('"', "&quot;").replace('\'', "&apos;");
        template.replace(place, value.replace('\n', "_x000a_").replace('\t', "_x0009_"));
    }
}

fn with_text(cell: &Element, text: &str) -> String {
    let prefix = cell.prefix;
    let tag = with_attribute(&cell.start_tag(), "t", Some("inlineStr"));
    format!(
        "{tag}<{prefix}is><{prefix}t xml:space=\"preserve\">{}</{prefix}t></{prefix}is></{prefix}c>",
        escape(text)
    )
}
