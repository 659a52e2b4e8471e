//! The files that scores are taken from.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use formats::Table;

use crate::{Error, Result};

/// One text a line, as it is.
#[derive(Clone, Debug)]
pub struct Lines {
    pub(crate) name: String,
    pub(crate) lines: Vec<String>,
}

/// A table with the columns `source` and `translation`.
pub struct Pairs {
    name: String,
    table: Table,
}

/// The code points of each word, and whether it is wrong.
pub(super) type TaggedWords = Vec<(Range<usize>, bool)>;

fn in_file<T>(name: &str, result: std::result::Result<T, formats::Error>) -> Result<T> {
    result.map_err(|cause| Error::Source { name: name.into(), cause })
}

fn open<T>(path: &Path, read: impl FnOnce(&str, File) -> Result<T>) -> Result<T> {
    let name = path.display().to_string();
    read(&name, in_file(&name, File::open(path).map_err(Into::into))?)
}

/// Each row's cells in these columns of a table.
pub(crate) fn read_columns<const COLUMNS: usize>(
    path: &Path,
    names: [&str; COLUMNS],
) -> Result<Vec<[String; COLUMNS]>> {
    open(path, |name, file| {
        let table = in_file(name, Table::read(file, &names))?;
        let columns: Vec<Vec<&str>> = in_file(name, names.iter().map(|name| table.texts(name)).collect())?;
        Ok((0..table.lines().count())
            .map(|row| std::array::from_fn(|column| columns[column][row].into()))
            .collect())
    })
}

impl Lines {
    pub fn read(path: &Path) -> Result<Self> {
        open(path, Self::from_reader)
    }

    pub fn from_reader(name: &str, reader: impl Read) -> Result<Self> {
        Ok(Self { name: name.into(), lines: in_file(name, formats::read_lines(reader))? })
    }

    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    /// Fails unless all have equally many lines, once blank ones that only some have at the end are dropped.
    pub(crate) fn align<'a>(files: impl IntoIterator<Item = &'a mut Self>) -> Result<()> {
        let mut files: Vec<&mut Self> = files.into_iter().collect();
        let Some((count, shortest)) = files.iter().map(|file| (file.lines.len(), file.name.clone())).min()
        else {
            return Ok(());
        };
        for Self { name, lines } in &mut files {
            if lines[count..].iter().any(|line| !line.trim().is_empty()) {
                return Err(Error::Invalid(format!(
                    "{name} has {} lines, but {shortest} has {count}",
                    lines.len()
                )));
            }
            lines.truncate(count);
        }
        Ok(())
    }
}

impl Pairs {
    pub fn read(path: &Path) -> Result<Self> {
        open(path, Self::from_reader)
    }

    pub fn from_reader(name: &str, reader: impl Read) -> Result<Self> {
        let pairs = Self {
            name: name.into(),
            table: in_file(name, Table::read(reader, &["source", "translation"]))?,
        };
        pairs.texts()?;
        Ok(pairs)
    }

    /// Each row's source and translation.
    pub fn texts(&self) -> Result<Vec<(&str, &str)>> {
        Ok(self.column("source")?.into_iter().zip(self.column("translation")?).collect())
    }

    pub(super) fn has(&self, column: &str) -> bool {
        self.table.has(column)
    }

    pub(super) fn column(&self, column: &str) -> Result<Vec<&str>> {
        in_file(&self.name, self.table.texts(column))
    }

    pub(super) fn numbers(&self, column: &str) -> Result<Vec<f64>> {
        in_file(&self.name, self.table.numbers(column))
    }

    /// For each row's translation, from the column `word_tags`.
    pub(super) fn word_tags(&self) -> Result<Vec<TaggedWords>> {
        let tagged = |((translation, tags), line): ((&str, &str), usize)| {
            let is_wrong = |tag: &str| {
                ["OK", "BAD"].iter().position(|known| known.eq_ignore_ascii_case(tag)).map(|index| index == 1)
            };
            let mut next = 0;
            let spans = translation.split(char::is_whitespace).map(|word| {
                let start = next;
                next += word.chars().count() + 1;
                start..next - 1
            });
            let spans: Vec<Range<usize>> = spans.filter(|span| !span.is_empty()).collect();
            let tags = tags
                .split_whitespace()
                .map(is_wrong)
                .collect::<Option<Vec<bool>>>()
                .filter(|tags| tags.len() == spans.len());
            let fault = formats::Error::Cell {
                line,
                column: "word_tags".into(),
                expected: "OK or BAD for each word",
            };
            in_file(&self.name, tags.map(|tags| spans.into_iter().zip(tags).collect()).ok_or(fault))
        };
        self.column("translation")?
            .into_iter()
            .zip(self.column("word_tags")?)
            .zip(self.table.lines())
            .map(tagged)
            .collect()
    }
}
