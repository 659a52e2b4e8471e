//! Reading the input of a command, from a file or from standard input.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use workbench::folders::FolderRest;
use workbench::{Charset, Columns, Folder, Format, Language, Lines, PairTable, ReadOptions, Source};

use crate::output::warn;
use crate::settings::one_of;
use crate::streams::{STANDARD_INPUT, unless_dash};

#[derive(clap::Args)]
pub struct Input {
    /// A document, such as a DOCX, XLSX, PPTX, PDF, XLIFF or text file; a folder of them; or - for standard input
    input: PathBuf,
    #[command(flatten)]
    pub reading: ReadFlags,
}

#[derive(clap::Args)]
pub struct ReadFlags {
    /// Its language, as a BCP 47 tag such as en, yo or fa-IR
    #[arg(long, value_name = "LANGUAGE")]
    pub from: String,
    /// Take each line as one segment, instead of each sentence
    #[arg(long, conflicts_with = "format")]
    lines: bool,
    /// [default: by the file's name]
    #[arg(long, value_parser = one_of::<Format>(), ignore_case = true)]
    format: Option<Format>,
    /// The column of a table to translate, by its name, its number from 1, or in a workbook its letter. Repeat it for several
    /// [default: the one named source or after the language, or else all]
    #[arg(long = "column", value_name = "COLUMN")]
    columns: Vec<String>,
    /// The column that the translations go into [default: they replace their sources]
    #[arg(long, value_name = "COLUMN")]
    target_column: Option<String>,
    /// The sheet of a workbook to translate, by its name or its number. Repeat it for several [default: all that are not hidden]
    #[arg(long = "sheet", value_name = "SHEET")]
    sheets: Vec<String>,
    #[command(flatten)]
    encoding: EncodingFlag,
}

#[derive(clap::Args)]
pub struct EncodingFlag {
    /// The encoding of a file that is not UTF-8, such as windows-1252 [default: the one that the file declares]
    #[arg(long = "encoding", value_name = "NAME")]
    pub charset: Option<Charset>,
}

/// Converts the error of reading a file, and names the flag that would make the file readable, if there is one.
pub fn with_advice(error: impl Into<workbench::Error>) -> anyhow::Error {
    match error.into() {
        workbench::Error::Files(error) if error.is_wrong_encoding() => {
            anyhow!("{error}, or name its encoding with --encoding NAME, such as --encoding windows-1252")
        }
        workbench::Error::Files(error) if error.is_unknown_format() => {
            anyhow!("{error}. If it is one of these, say which with --format, such as --format text")
        }
        error => error.into(),
    }
}

impl Input {
    /// Returns the input's path, or `None` for standard input.
    pub fn path(&self) -> Option<&Path> {
        unless_dash(&self.input)
    }

    pub fn read_all(&self, to: &Language) -> Result<(Vec<Source>, Option<FolderRest>)> {
        self.reading.read_all(&self.input, to)
    }

    pub fn read(&self, to: Option<&Language>) -> Result<Source> {
        self.reading.read(&self.input, to)
    }
}

impl ReadFlags {
    fn options(&self) -> ReadOptions {
        let columns = Columns {
            sources: self.columns.clone(),
            target: self.target_column.clone(),
            sheets: self.sheets.clone(),
        };
        ReadOptions {
            format: self.format.or(self.lines.then_some(Format::Lines)),
            columns,
            encoding: self.encoding.charset,
        }
    }

    /// Reads a document or all in a folder, and prints their warnings. Also returns a folder's other files.
    pub fn read_all(&self, path: &Path, to: &Language) -> Result<(Vec<Source>, Option<FolderRest>)> {
        if !path.is_dir() {
            return Ok((vec![self.read(path, Some(to))?], None));
        }
        let Folder { sources, rest, warnings } =
            Folder::read(path, &self.from.parse()?, to, &self.options())?;
        warnings.into_iter().chain(sources.iter().flat_map(Source::warnings)).for_each(warn);
        Ok((sources, Some(rest)))
    }

    /// Reads a document, and prints its warnings. `to` is the target language, if it is known.
    pub fn read(&self, path: &Path, to: Option<&Language>) -> Result<Source> {
        let language = self.from.parse()?;
        let options = self.options();
        let source = match unless_dash(path) {
            Some(path) => Source::read(path, language, options),
            None => Source::from_reader(STANDARD_INPUT, std::io::stdin(), language, options),
        };
        let source = source.map_err(with_advice)?;
        let source = if let Some(to) = to { source.into_language(to)? } else { source };
        source.warnings().iter().for_each(warn);
        Ok(source)
    }
}

/// Reads the lines of a file, or of standard input for `-`.
pub fn read_lines(path: &Path) -> Result<Lines> {
    match unless_dash(path) {
        Some(path) => Ok(Lines::read(path)?),
        None => Ok(Lines::from_reader(STANDARD_INPUT, std::io::stdin())?),
    }
}

/// Reads a table of sources and translations from a file, or from standard input for `-`.
pub fn read_pairs(path: &Path) -> Result<PairTable> {
    match unless_dash(path) {
        Some(path) => Ok(PairTable::read(path)?),
        None => Ok(PairTable::from_reader(STANDARD_INPUT, std::io::stdin())?),
    }
}
