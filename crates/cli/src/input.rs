//! The document that a command reads.

use std::path::{Path, PathBuf};

use anyhow::Result;
use workbench::{Format, Source};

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
                Source::from_reader("standard input", std::io::stdin(), format.unwrap_or_default(), language)?
            }
        })
    }
}

pub fn unless_dash(path: &Path) -> Option<&Path> {
    Some(path).filter(|&path| path != "-")
}
