//! The document that a command reads.

use std::path::{Path, PathBuf};

use anyhow::Result;
use workbench::{Format, Lines, Pairs, Source};

const STANDARD_INPUT: &str = "standard input";

#[derive(clap::Args)]
pub struct Input {
    /// A text file, or - for standard input
    input: PathBuf,
    /// Its language, as a BCP 47 tag such as en, yo or fa-IR
    #[arg(long, value_name = "LANGUAGE")]
    pub from: String,
    /// Take each line as one segment, instead of each sentence
    #[arg(long)]
    lines: bool,
}

impl Input {
    /// None for standard input.
    pub fn path(&self) -> Option<&Path> {
        unless_dash(&self.input)
    }

    pub fn read(&self) -> Result<Source> {
        let (language, format) = (self.from.parse()?, self.lines.then_some(Format::Lines));
        Ok(match self.path() {
            Some(path) => Source::read(path, format, language)?,
            None => {
                Source::from_reader(STANDARD_INPUT, std::io::stdin(), format.unwrap_or_default(), language)?
            }
        })
    }
}

pub fn read_lines(path: &Path) -> Result<Lines> {
    Ok(unless_dash(path).map_or_else(|| Lines::from_reader(STANDARD_INPUT, std::io::stdin()), Lines::read)?)
}

pub fn read_pairs(path: &Path) -> Result<Pairs> {
    Ok(unless_dash(path).map_or_else(|| Pairs::from_reader(STANDARD_INPUT, std::io::stdin()), Pairs::read)?)
}

pub fn unless_dash(path: &Path) -> Option<&Path> {
    Some(path).filter(|&path| path != "-")
}
