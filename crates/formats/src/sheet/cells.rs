//! The cells of a CSV or TSV file, with their places in it.

use std::ops::Range;

use crate::Error;
use crate::table::MOST_LINES_BEFORE_HEADER;

pub(crate) struct Field {
    /// With its quotation marks.
    pub place: Range<usize>,
    pub text: String,
}

pub(crate) struct Grid {
    pub delimiter: char,
    pub rows: Vec<Vec<Field>>,
}

impl Grid {
    /// The delimiter is the one of `delimiters` that parts the most of the first rows alike.
    pub fn read(content: &str, delimiters: &[char]) -> Result<Self, Error> {
        let regularity = |delimiter: &char| {
            let first = rows(content, *delimiter).take(5 * MOST_LINES_BEFORE_HEADER).map_while(Result::ok);
            let widths: Vec<usize> = first.map(|row| row.len()).filter(|&width| width > 1).collect();
            widths.iter().map(|width| widths.iter().filter(|other| *other == width).count()).max()
        };
        let announced = content
            .strip_prefix("sep=")
            .and_then(|rest| rest.chars().next())
            .filter(char::is_ascii_punctuation);
        let delimiter = announced.or(delimiters.iter().copied().max_by_key(regularity)).unwrap_or(',');
        Ok(Self {
            delimiter,
            rows: rows(content, delimiter).skip(announced.iter().count()).collect::<Result<_, _>>()?,
        })
    }

    /// The first row near the top with a cell that `is_wanted` picks, and that cell's column.
    pub fn header(&self, is_wanted: impl Fn(&str) -> bool) -> Option<(usize, usize)> {
        let mut top = self.rows.iter().take(MOST_LINES_BEFORE_HEADER).enumerate();
        top.find_map(|(index, _)| Some((index, self.column(index, &is_wanted)?)))
    }

    /// The first row that is more than a title.
    pub fn first_full_row(&self) -> Option<usize> {
        let widest = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        let filled = |row: &Vec<Field>| row.iter().filter(|field| !field.text.trim().is_empty()).count();
        self.rows.iter().position(|row| filled(row) >= widest.min(2))
    }

    /// `is_wanted` is given each name in lower case.
    pub fn column(&self, header: usize, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
        self.rows[header].iter().position(|field| is_wanted(&field.text.trim().to_lowercase()))
    }
}

fn rows(content: &str, delimiter: char) -> impl Iterator<Item = Result<Vec<Field>, Error>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let mut row = Vec::new();
        while at < content.len() || !row.is_empty() {
            let Some(field) = field(content, at, delimiter) else {
                return Some(Err(Error::damaged(
                    content,
                    std::mem::replace(&mut at, content.len()),
                    "a quotation mark is never closed",
                )));
            };
            let rest = &content[field.place.end..];
            at = field.place.end + if rest.starts_with("\r\n") { 2 } else { 1 };
            row.push(field);
            if !rest.starts_with(delimiter) {
                return Some(Ok(row));
            }
        }
        None
    })
}

/// A cell is quoted only if its closing mark ends it. Between tabs, a stray mark is text.
fn field(content: &str, start: usize, delimiter: char) -> Option<Field> {
    let (rest, ends) = (&content[start..], [delimiter, '\r', '\n']);
    if let Some(inner) = rest.strip_prefix('"') {
        let mut marks = inner.match_indices('"').map(|(at, _)| at).peekable();
        let close = std::iter::from_fn(|| marks.next().map(|at| (at, marks.next_if_eq(&(at + 1)).is_some())))
            .find(|(_, is_doubled)| !is_doubled);
        match close {
            Some((end, _))
                if inner[end + 1..].chars().next().is_none_or(|next| ends.contains(&next))
                    && !(delimiter == '\t' && inner[..end].contains('\t')) =>
            {
                return Some(Field {
                    place: start..start + end + 2,
                    text: inner[..end].replace("\"\"", "\""),
                });
            }
            None if delimiter != '\t' => return None,
            _ => {}
        }
    }
    let length = rest.find(ends).unwrap_or(rest.len());
    Some(Field { place: start..start + length, text: rest[..length].into() })
}
