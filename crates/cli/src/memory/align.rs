//! `tarjuman memory align`: making a memory from a document and its old translation.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use workbench::alignment::{self, AlignmentFile, RowCounts};
use workbench::{Charset, Format, Language, ReadOptions, Source, Workbench};

use crate::input::{EncodingFlag, with_advice};
use crate::output::{count, json_lines, note, print, warn};
use crate::progress::follow;
use crate::settings::one_of;
use crate::streams::{STANDARD_INPUT, unless_dash};

#[derive(clap::Args)]
pub struct Align {
    /// The document, in any format that `translate` reads, or - for standard input
    source: PathBuf,
    /// Its translation, in the same format or another
    target: PathBuf,
    /// The document's language
    #[arg(long, value_name = "LANGUAGE")]
    from: String,
    /// The translation's language
    #[arg(long, value_name = "LANGUAGE")]
    to: String,
    /// A TMX file with the sound pairs, or a TSV or CSV file with every row, to correct and then import
    /// [default: TMX on standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Take each line as one sentence
    #[arg(long, conflicts_with = "format")]
    lines: bool,
    /// The format of both files [default: by each file's name]
    #[arg(long, value_parser = one_of::<Format>(), ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    encoding: EncodingFlag,
    /// The encoding of the translation, if it is not the document's
    #[arg(long, value_name = "NAME")]
    target_encoding: Option<Charset>,
    /// Take the doubtful pairs as sound
    #[arg(long)]
    keep_doubtful: bool,
    /// Print every row as one JSON object, instead of TMX
    #[arg(long)]
    json: bool,
}

impl Align {
    pub fn run(self) -> Result<()> {
        workbench::set_threads(None);
        if unless_dash(&self.source).is_none() && unless_dash(&self.target).is_none() {
            bail!("only one of the two files can be standard input");
        }
        let source =
            self.read(&self.source, self.from.parse()?, self.encoding.charset).map_err(with_advice)?;
        let target_encoding = self.target_encoding.or(self.encoding.charset);
        let target =
            self.read(&self.target, self.to.parse()?, target_encoding).map_err(with_advice_for_target)?;
        let file = match self.output.as_deref().and_then(unless_dash) {
            Some(path) => Some(AlignmentFile::new(path, &[self.source, self.target], None)?),
            None => None,
        };
        let mut alignment = follow(Workbench::new().align(source, target))?;
        let counts = alignment.counts();
        note(summary(counts));
        if self.keep_doubtful {
            alignment.accept_all();
        } else if counts.doubtful > 0 && file.as_ref().is_some_and(AlignmentFile::is_table) {
            note("An import skips a doubtful pair until you clear its cell in the column \"forbidden\"");
        } else if counts.doubtful > 0 && (file.is_some() || !self.json) {
            warn(
                "the doubtful pairs are left out; correct them in a table with -o NAME.tsv, or add --keep-doubtful",
            );
        }
        match file {
            Some(file) => file.write(&alignment)?,
            None if !self.json => print(alignment::to_tmx(&alignment)?)?,
            None => {}
        }
        if self.json { print(json_lines(&alignment.rows)?) } else { Ok(()) }
    }

    fn read(&self, path: &Path, language: Language, encoding: Option<Charset>) -> workbench::Result<Source> {
        let format = self.format.or(self.lines.then_some(Format::Lines));
        let options = ReadOptions { format, encoding, ..ReadOptions::default() };
        let document = match unless_dash(path) {
            Some(path) => Source::read(path, language, options)?,
            None => Source::from_reader(STANDARD_INPUT, std::io::stdin(), language, options)?,
        };
        document.warnings().iter().for_each(warn);
        Ok(document)
    }
}

fn with_advice_for_target(error: workbench::Error) -> anyhow::Error {
    match error {
        workbench::Error::Files(error) if error.is_wrong_encoding() => {
            anyhow!("{error}, or name its encoding with --target-encoding NAME, such as windows-1252")
        }
        error => with_advice(error),
    }
}

fn summary(RowCounts { sound, doubtful, lone_sources, lone_targets }: RowCounts) -> String {
    format!(
        "Found {} and {}; without a partner are {} of the document and {lone_targets} of the translation",
        count(sound, "sound pair"),
        count(doubtful, "doubtful one"),
        count(lone_sources, "sentence"),
    )
}
