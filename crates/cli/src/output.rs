//! Results for standard output, and messages for standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};
use serde::Serialize;

pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(bytes.as_ref()).and_then(|()| output.flush()).context("standard output")
}

/// Unlike `eprintln!`, it does not panic when nobody is reading.
pub fn note(message: impl Display) {
    writeln!(io::stderr(), "{message}").ok();
}

/// One object a line.
pub fn json_lines(rows: impl IntoIterator<Item = impl Serialize>) -> Result<String> {
    rows.into_iter().map(|row| Ok(serde_json::to_string(&row)? + "\n")).collect()
}

/// Aligned columns. The last is not padded, so it may hold text in any script.
pub fn table<const COLUMNS: usize>(
    header: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> String {
    // A control character in someone's text must not reach the terminal.
    let printable = |cell: String| cell.replace(char::is_control, " ");
    let rows: Vec<_> =
        [header.map(String::from)].into_iter().chain(rows).map(|row| row.map(printable)).collect();
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        rows.iter().filter(|_| column + 1 < COLUMNS).map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    let line = |row: &[String; COLUMNS]| {
        let padded = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width.saturating_sub(cell.chars().count()))));
        format!("{}\n", padded.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

pub fn score(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.3}"))
}

pub fn count(number: u32, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
