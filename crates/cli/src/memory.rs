//! `tarjuman memory`: making and searching a translation memory, and warming a policy up on it.

mod align;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use serde_json::{Value, json};
use workbench::{Change, MemoryMatch, Resource, Workbench, memory, settings};

use crate::entries;
use crate::input::read_lines;
use crate::output::{count, json_lines, note, print, table};
use crate::progress::follow;
use crate::resources::{Common, Opened, ResourceScope};
use crate::settings::SettingFlags;

/// Fills, searches and exports a translation memory
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(flatten)]
    Common(Common),
    #[command(flatten)]
    Entries(entries::Action),
    /// Takes one unit out of the project and its libraries. No confirmed segment changes
    Remove(entries::Named),
    /// Makes a memory from a document and its old translation
    Align(align::Align),
    /// Finds the sentences that are most like one, the best first
    Search(Search),
    /// Finds the newest units that have some text on either side
    Concordance {
        #[arg(allow_hyphen_values = true)]
        text: String,
        #[command(flatten)]
        scope: ResourceScope,
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: usize,
        /// One JSON array, instead of a table
        #[arg(long)]
        json: bool,
    },
    /// Runs every arm on some of the memory's sentences, so that the policy knows them before the job begins
    WarmUp {
        #[command(flatten)]
        scope: ResourceScope,
        /// The most sentences to learn from
        #[arg(long, value_name = "N", default_value_t = 100)]
        limit: usize,
        /// The project's policies learn for each domain apart [default: general]
        #[arg(long, value_name = "NAME")]
        domain: Option<String>,
        #[command(flatten)]
        flags: SettingFlags,
    },
}

#[derive(clap::Args)]
struct Search {
    #[arg(allow_hyphen_values = true, required_unless_present = "each", conflicts_with = "each")]
    text: Option<String>,
    /// Search for each line of this file instead, and report the time that it took
    #[arg(long, value_name = "FILE")]
    each: Option<PathBuf>,
    #[command(flatten)]
    scope: ResourceScope,
    /// From 0 to 100
    #[arg(long, value_name = "SCORE", default_value_t = 50, value_parser = clap::value_parser!(u32).range(0..=100))]
    least: u32,
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: usize,
    /// One JSON array a search, instead of a table
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        match self.action {
            Action::Common(common) => common.run(Resource::Memory),
            Action::Align(align) => align.run(),
            Action::Entries(action) => action.run(Resource::Memory),
            Action::Remove(unit) => unit.delete(Resource::Memory),
            Action::Search(search) => search.run(),
            Action::Concordance { text, scope, limit, json } => {
                let Opened { project, from, to } = scope.open(false)?;
                let lines = memory::concordance(&project, &from, &to, &text, limit)?;
                print(if json {
                    json_lines([lines])?
                } else {
                    table(
                        ["file", "text"],
                        lines
                            .into_iter()
                            .map(|line| [line.origin, format!("{} -> {}", line.source, line.target)]),
                    )
                })
            }
            Action::WarmUp { scope, limit, domain, flags } => {
                workbench::set_threads(None);
                let Opened { project, from, to } = scope.open(false)?;
                let workbench = Workbench::new();
                let settings = settings::starting(&project, workbench.home(), None, &from, &to)?;
                let summary = follow(workbench.warm_up_on_memory(
                    &project,
                    (from, to),
                    domain,
                    limit,
                    flags.for_project(&project, settings)?,
                ))?;
                let learned = count(summary.translated, "sentence");
                if summary.is_cancelled {
                    bail!("cancelled after {learned}");
                }
                note(format!("Learned from {learned}"));
                Ok(())
            }
        }
    }
}

impl Search {
    fn run(self) -> Result<()> {
        let Opened { project, from, to } = self.scope.open(false)?;
        let sentences = match &self.each {
            Some(path) => read_lines(path)?.lines().to_vec(),
            None => Vec::from_iter(self.text),
        };
        let started = Instant::now();
        let results = sentences
            .iter()
            .map(|sentence| memory::search(&project, &from, &to, sentence, self.least, self.limit))
            .collect::<Result<Vec<_>, _>>()?;
        if self.each.is_some() {
            note(format!("Searched in {:.3} seconds", started.elapsed().as_secs_f64()));
        }
        let as_json = |found: MemoryMatch| json!({"source": found.source.text, "target": found.target.text, "score": found.score, "origin": found.origin, "differences": found.differences});
        let as_row = |found: MemoryMatch| {
            [found.score.to_string(), format!("{} -> {}", differences(&found), found.target.text)]
        };
        if self.json {
            let arrays =
                results.into_iter().map(|matches| matches.into_iter().map(as_json).collect::<Vec<Value>>());
            return print(json_lines(arrays)?);
        }
        let tables =
            results.into_iter().map(|matches| table(["score", "text"], matches.into_iter().map(as_row)));
        print(tables.collect::<String>())
    }
}

/// Formats a match's source with its differences from the query, marked as `git diff --word-diff` marks them.
fn differences(found: &MemoryMatch) -> String {
    let marked = found.differences.iter().map(|part| match part.change {
        Change::Same => part.text.clone(),
        Change::Removed => format!("[-{}-]", part.text),
        Change::Added => format!("{{+{}+}}", part.text),
    });
    marked.collect()
}
