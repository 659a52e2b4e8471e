//! Which sheets, rows and columns of a table are translated, by the user's choice or by the header.

use text::Language;

use crate::builder::Builder;
use crate::delimited::Grid;
use crate::error::Error;
use crate::language_columns::{names_language, other_language};
use crate::options::{Columns, ReadOptions};

/// The first row to translate, and the columns, all counted from 0.
pub(crate) struct Selection {
    pub first_row: usize,
    /// The source columns. `None` means all of them.
    pub sources: Option<Vec<usize>>,
    pub target: Option<usize>,
}

impl Selection {
    pub fn new(grid: &Grid, columns: &Columns, options: &ReadOptions) -> Result<Self, Error> {
        let Columns { sources, target, .. } = columns;
        let mut first_row = 0;
        let mut find = |wanted: &String| -> Result<usize, Error> {
            let named = grid.header(|name| name == wanted.trim().to_lowercase());
            match wanted.trim().parse::<usize>() {
                Ok(number @ 1..=1000) if grid.rows.iter().any(|row| row.len() + 1 >= number) => {
                    Ok(number - 1)
                }
                _ => {
                    let (row, column) = named.ok_or_else(|| Error::MissingColumn(wanted.clone()))?;
                    first_row = first_row.max(row + 1);
                    Ok(column)
                }
            }
        };
        let sources = sources.iter().map(&mut find).collect::<Result<Vec<_>, _>>()?;
        let target = match target {
            Some(target) => Some(find(target)?),
            None => None,
        };
        let selection = if sources.is_empty() {
            Self::by_header(grid, options, target)
        } else {
            Self { first_row, sources: Some(sources), target }
        };
        match (selection.sources.as_deref(), selection.target) {
            (_, None) => Ok(selection),
            (Some(&[source]), Some(target)) if source != target => Ok(selection),
            _ => Err(Error::foreign(
                "read with these columns",
                "a target column needs one other column as its source",
            )),
        }
    }

    /// The row that names the columns, if any does.
    pub(super) fn header_row(&self, grid: &Grid) -> Option<usize> {
        self.first_row.checked_sub(1).or_else(|| grid.first_full_row())
    }

    /// Refuses a target column that is named after another language. It cannot be renamed, as whatever reads the
    /// table looks for it by its name.
    pub fn check_target_language(&self, grid: &Grid, options: &ReadOptions) -> Result<(), Error> {
        let (Some(row), Some(target), Some(to)) = (self.header_row(grid), self.target, options.to.as_ref())
        else {
            return Ok(());
        };
        // With columns that were chosen by number, the first row may be text.
        let is_header =
            self.first_row > 0 || grid.column(row, |name| names_source(name, &options.from)).is_some();
        let column = grid.rows[row].get(target).map_or("", |field| field.text.trim());
        match other_language(&column.to_lowercase(), to) {
            Some(named) if is_header => Err(Error::OtherLanguage {
                column: column.into(),
                named: format!("{} ({named})", named.name()).into(),
                to: format!("{} ({to})", to.name()).into(),
            }),
            _ => Ok(()),
        }
    }

    fn by_header(grid: &Grid, options: &ReadOptions, target: Option<usize>) -> Self {
        let is_source = |name: &str| names_source(name, &options.from);
        let is_target = |name: &str| {
            matches!(name, "target" | "target text" | "translation")
                || options.to.as_ref().is_some_and(|to| names_language(name, to))
        };
        // Further down, or in a title, the name of a language is only text.
        match grid.first_full_row().and_then(|row| Some((row, grid.column(row, is_source)?))) {
            Some((row, source)) => {
                let target = target.or(grid.column(row, is_target).filter(|&target| target != source));
                Self { first_row: row + 1, sources: Some(vec![source]), target }
            }
            None => Self { first_row: 0, sources: None, target },
        }
    }
}

fn names_source(name: &str, from: &Language) -> bool {
    matches!(name, "source" | "source text") || names_language(name, from)
}

/// Whether each of a workbook's sheets is translated. `sheets` has each name, and whether that sheet is hidden.
pub(crate) fn chosen_sheets<W>(
    builder: &mut Builder<W>,
    sheets: &[(&str, bool)],
) -> Result<Vec<bool>, Error> {
    let asked = &builder.options.columns.sheets;
    let mut chosen: Vec<bool> = sheets.iter().map(|(_, is_hidden)| asked.is_empty() && !is_hidden).collect();
    for wanted in asked {
        let by_name =
            sheets.iter().position(|(name, _)| name.trim().to_lowercase() == wanted.trim().to_lowercase());
        let by_number = wanted.trim().parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let Some(index) = by_name.or(by_number).filter(|&index| index < sheets.len()) else {
            let known: Vec<String> = sheets.iter().map(|(name, _)| format!("\"{name}\"")).collect();
            return Err(Error::MissingSheet { name: wanted.clone(), known: known.join(", ") });
        };
        chosen[index] = true;
    }
    for (&(name, is_hidden), &is_chosen) in sheets.iter().zip(&chosen) {
        // A name such as "Sheet1" is the program's own.
        if is_chosen && !name.ends_with(|last: char| last.is_ascii_digit()) {
            builder.leave_out("the names of sheets");
        } else if is_hidden && asked.is_empty() {
            builder.leave_out(format!("the hidden sheet \"{name}\""));
        }
    }
    Ok(chosen)
}
