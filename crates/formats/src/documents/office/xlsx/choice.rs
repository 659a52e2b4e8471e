//! Which sheets and columns of a workbook are translated.

use super::cells::{Row, parse_column};
use super::strings::SharedStrings;
use super::workbook::Sheet;
use crate::delimited::{Field, Grid};
use crate::documents::office::Builder;
use crate::documents::sheet::{Selection, chosen_sheets};
use crate::error::Error;
use crate::limits::MAX_LINES_BEFORE_HEADER;
use crate::options::Columns;

/// The columns among which one can be chosen.
const MAX_COLUMNS: usize = 1000;
/// How far beyond the last filled column a letter still names one. `FR` is more likely a missing header.
const MAX_EMPTY_COLUMNS: usize = 5;

/// For each sheet, whether it is translated.
pub(super) fn sheets(builder: &mut Builder, sheets: &[Sheet]) -> Result<Vec<bool>, Error> {
    let listed: Vec<(&str, bool)> =
        sheets.iter().map(|sheet| (sheet.name.as_str(), sheet.is_hidden)).collect();
    chosen_sheets(builder, &listed)
}

/// The columns of a sheet to translate. Its `first_row` counts among `rows`.
pub(super) fn columns(
    builder: &mut Builder,
    rows: &[Row],
    strings: &SharedStrings,
) -> Result<Selection, Error> {
    let mut grid = Grid { delimiter: ',', rows: Vec::new() };
    let mut width = 0;
    for row in rows.iter().take(MAX_LINES_BEFORE_HEADER) {
        let mut fields: Vec<Field> =
            (0..MAX_COLUMNS).map(|_| Field { place: 0..0, text: String::new() }).collect();
        for cell in row.cells.iter().filter(|cell| cell.column < MAX_COLUMNS) {
            fields[cell.column].text = strings.shown_text(cell);
        }
        grid.rows.push(fields);
    }
    for cell in rows.iter().flat_map(|row| &row.cells) {
        width = width.max(cell.column + 1);
    }
    let by_number = |name: &String| match parse_column(name.trim()) {
        Some(column)
            if column < width + MAX_EMPTY_COLUMNS
                && grid.header(|own| own == name.trim().to_lowercase()).is_none() =>
        {
            (column + 1).to_string()
        }
        _ => name.clone(),
    };
    let asked = &builder.options.columns;
    let columns = Columns {
        sources: asked.sources.iter().map(by_number).collect(),
        target: asked.target.as_ref().map(by_number),
        sheets: Vec::new(),
    };
    let selection = Selection::new(&grid, &columns, builder.options)?;
    if asked.sources.is_empty() && selection.sources.is_some() {
        // A column called "Source" may well be one of many with text. Only a pair of columns makes a sheet bilingual.
        if selection.target.is_none() {
            return Ok(Selection { first_row: 0, sources: None, target: None });
        }
        let sheet = builder.place.sheet.clone().unwrap_or_default();
        builder.warnings.push(format!(
            "has a source and a target column in the sheet \"{sheet}\", so only the one is translated into the other"
        ));
    }
    selection.check_target_language(&grid, builder.options)?;
    Ok(selection)
}
