//! A short report with one table, such as a quote, as a file to send.

use crate::delimited::CellStyle;
use crate::error::Error;
use crate::word_file::{ALIGNED_RIGHT, BOLD, HEADING, WordFile, line, paragraph, run};

/// The percentage of a table's width that its first column takes.
const FIRST_COLUMN: u32 = 16;

/// A report. Its table has names in its first column, figures in the others, and totals in its last row.
pub struct Report {
    /// The heading.
    pub title: String,
    /// The paragraphs above the table.
    pub introduction: Vec<String>,
    /// The names of the columns.
    pub header: Vec<String>,
    /// The rows.
    pub rows: Vec<Vec<String>>,
    /// The paragraphs below the table.
    pub remarks: Vec<String>,
}

impl Report {
    /// The report as a Word document.
    pub fn to_docx(&self) -> Result<Vec<u8>, Error> {
        let mut file = WordFile::default();
        file.body += &line(&self.title, HEADING);
        file.body.extend(self.introduction.iter().map(|text| line(text, "")));
        let share = (100 - FIRST_COLUMN) / (self.header.len() as u32 - 1).max(1);
        let header: Vec<(&str, u32)> = self
            .header
            .iter()
            .enumerate()
            .map(|(column, name)| (name.as_str(), if column == 0 { FIRST_COLUMN } else { share }))
            .collect();
        let rows = self.rows.iter().enumerate().map(|(index, row)| {
            let look = if index + 1 == self.rows.len() { BOLD } else { "" };
            let cell = |(column, text): (usize, &String)| {
                paragraph(&run(text, look, None), if column == 0 { "" } else { ALIGNED_RIGHT }, None)
            };
            row.iter().enumerate().map(cell).collect()
        });
        file.add_table(&header, rows);
        file.body.extend(self.remarks.iter().map(|text| line(text, "")));
        file.finish()
    }

    /// The report's table as CSV, with the byte-order mark that Excel needs.
    pub fn to_csv(&self) -> String {
        let cell = |text: &String| {
            CellStyle { delimiter: ',', is_quoted: false, sign: None }.with_text(text.clone())
        };
        let line = |row: &Vec<String>| row.iter().map(cell).collect::<Vec<_>>().join(",") + "\n";
        "\u{FEFF}".to_owned() + &[&self.header].into_iter().chain(&self.rows).map(line).collect::<String>()
    }
}
