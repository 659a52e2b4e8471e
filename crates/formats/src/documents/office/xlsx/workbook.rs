//! A workbook's sheets, and their cells as plain text.

use super::cells::{self, Cell};
use super::strings::SharedStrings;
use crate::delimited::CellStyle;
use crate::documents::office::package::Package;
use crate::error::Error;
use crate::xml::{self, Element};

/// The columns of a memory, a glossary or notes that are read. No list needs more.
const MAX_LIST_COLUMNS: usize = 500;

pub(super) struct Workbook<'a> {
    pub package: Package<'a>,
    pub sheets: Vec<Sheet>,
    /// The name of the part that holds the shared strings.
    pub strings_part: Option<String>,
}

#[derive(Clone)]
pub(super) struct Sheet {
    pub name: String,
    pub part: String,
    pub is_hidden: bool,
}

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut package = Package::open(bytes, "an Excel workbook", &["spreadsheetml", "excel"])?;
        let main = package.main.clone();
        let mut related = package.related(&main)?;
        let sheets = package.archive.with_part(&main, |content| {
            let sheet = |entry: &Element| {
                let link = related
                    .iter()
                    .position(|link| Some(link.id.as_str()) == entry.prefixed_attribute("id"))?;
                Some(Sheet {
                    name: entry.attribute("name")?.into(),
                    part: related.swap_remove(link).part,
                    is_hidden: entry.attribute("state").is_some_and(|state| state != "visible"),
                })
            };
            Ok(xml::parse(content)?.all("sheets").flat_map(Element::elements).filter_map(sheet).collect())
        })?;
        let strings_part =
            related.into_iter().find(|link| link.kind == "sharedStrings").map(|link| link.part);
        Ok(Self { package, sheets, strings_part })
    }

    /// The markup of each sheet.
    pub fn contents(&mut self) -> Result<Vec<String>, Error> {
        self.sheets.iter().map(|sheet| self.package.archive.text(&sheet.part)).collect()
    }

    /// The markup of the shared strings, which is an empty list if the workbook has none.
    pub fn strings_content(&mut self) -> Result<String, Error> {
        self.strings_part.as_ref().map_or(Ok("<sst/>".into()), |name| self.package.archive.text(name))
    }

    pub fn parse_strings<'file>(&self, content: &'file str) -> Result<Element<'file>, Error> {
        xml::parse(content).map_err(|cause| cause.in_part(self.strings_part.as_deref().unwrap_or_default()))
    }
}

/// The name of each sheet that shows and has any content, with that content as CSV. A row's number is its line's.
pub(crate) fn sheets_as_tables(bytes: &[u8]) -> Result<Vec<(String, String)>, Error> {
    let mut book = Workbook::open(bytes)?;
    let content = book.strings_content()?;
    let root = book.parse_strings(&content)?;
    let strings = SharedStrings::new(&root);
    let mut tables = Vec::new();
    for sheet in book.sheets.iter().filter(|sheet| !sheet.is_hidden) {
        let table = book.package.archive.with_part(&sheet.part, |content| {
            let mut table = String::new();
            let mut line = 1;
            for row in cells::rows(&xml::parse(content)?) {
                table += &"\n".repeat(row.number.saturating_sub(line));
                line = line.max(row.number);
                table += &as_line(&row.cells, &strings);
            }
            Ok(table)
        })?;
        if !table.trim().is_empty() {
            tables.push((sheet.name.clone(), table));
        }
    }
    Ok(tables)
}

fn as_line(cells: &[Cell], strings: &SharedStrings) -> String {
    let mut line = String::new();
    let mut column = 0;
    for cell in cells.iter().filter(|cell| cell.column < MAX_LIST_COLUMNS) {
        let text = strings.shown_text(cell);
        if !text.is_empty() {
            line += &",".repeat(cell.column.saturating_sub(column));
            line += &CellStyle { delimiter: ',', is_quoted: true, sign: text.chars().next() }.with_text(text);
            column = cell.column;
        }
    }
    line
}
