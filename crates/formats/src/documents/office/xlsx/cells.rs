//! The rows and cells of a sheet, and their addresses.

use crate::xml::Element;

/// The rows of a sheet in Excel.
const MAX_ROWS: usize = 1 << 20;

pub(super) struct Row<'a, 'file> {
    /// The row's number, from 1.
    pub number: usize,
    pub element: &'a Element<'file>,
    pub cells: Vec<Cell<'a, 'file>>,
}

pub(super) struct Cell<'a, 'file> {
    /// The cell's column, from 0.
    pub column: usize,
    pub element: &'a Element<'file>,
}

impl Cell<'_, '_> {
    pub fn has_formula(&self) -> bool {
        self.element.child("f").is_some()
    }

    /// The index of the shared string that the cell shows.
    pub fn shared_index(&self) -> Option<usize> {
        self.element
            .child("v")
            .filter(|_| self.element.attribute("t") == Some("s"))?
            .text()
            .trim()
            .parse()
            .ok()
    }
}

/// A sheet's rows. A row or a cell without an address follows the one before it.
pub(super) fn rows<'a, 'file>(sheet: &'a Element<'file>) -> Vec<Row<'a, 'file>> {
    let mut rows: Vec<Row> = Vec::new();
    for element in sheet.all("sheetData").flat_map(|data| data.all("row")) {
        let next = rows.last().map_or(1, |last| last.number + 1);
        let own = element.attribute("r").and_then(|number| number.parse().ok());
        let mut cells: Vec<Cell> = Vec::new();
        for element in element.all("c") {
            let next = cells.last().map_or(0, |last| last.column + 1);
            let column = element.attribute("r").and_then(parse_address).map_or(next, |(column, _)| column);
            cells.push(Cell { column, element });
        }
        rows.push(Row { number: own.filter(|&number| number <= MAX_ROWS).unwrap_or(next), element, cells });
    }
    rows
}

/// The column, from 0, that some capital letters name.
pub(super) fn parse_column(letters: &str) -> Option<usize> {
    let is_valid =
        (1..=3).contains(&letters.len()) && letters.bytes().all(|letter| letter.is_ascii_uppercase());
    is_valid
        .then(|| letters.bytes().fold(0, |column, letter| column * 26 + usize::from(letter - b'A' + 1)) - 1)
}

/// The column and the row's number in an address such as `B2`.
pub(super) fn parse_address(address: &str) -> Option<(usize, usize)> {
    let (letters, digits) = address.split_at(address.find(|mark: char| mark.is_ascii_digit())?);
    Some((parse_column(letters)?, digits.parse().ok()?))
}

pub(super) fn address(column: usize, row: usize) -> String {
    let mut address = row.to_string();
    let mut rest = column + 1;
    while rest > 0 {
        address.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    address
}
