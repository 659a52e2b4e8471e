//! `tarjuman glossary suggest`: the terms of a job that the glossary lacks.

use anyhow::Result;
use workbench::term_suggestions::{self, SupportedTranslation, TermLimits, TermSuggestion};

use crate::output::{json_lines, note, print, table};
use crate::resources::{Opened, ResourceScope};

#[derive(clap::Args)]
pub struct Suggest {
    #[command(flatten)]
    scope: ResourceScope,
    /// The fewest different segments that must have a term
    #[arg(long, value_name = "N", default_value_t = TermLimits::default().min_count, value_parser = clap::value_parser!(u32).range(1..))]
    min_count: u32,
    /// The most terms to list
    #[arg(long, value_name = "N", default_value_t = TermLimits::default().limit)]
    limit: usize,
    /// One JSON array, instead of a table
    #[arg(long)]
    json: bool,
}

impl Suggest {
    pub fn run(self) -> Result<()> {
        let Opened { project, from, to } = self.scope.open(false)?;
        let limits = TermLimits { min_count: self.min_count, limit: self.limit };
        let suggestions = term_suggestions::suggest(&project, &from, &to, limits)?;
        if self.json {
            return print(json_lines([suggestions])?);
        }
        if suggestions.is_empty() {
            note(format!("No new term is in {} or more segments; see --min-count", self.min_count));
            return Ok(());
        }
        print(table(["segments", "term"], suggestions.into_iter().flat_map(rows)))
    }
}

/// A term's row, and below it that of its example.
fn rows(TermSuggestion { source, count, example, translation, .. }: TermSuggestion) -> [[String; 2]; 2] {
    let term = match translation {
        Some(SupportedTranslation { target, agreeing_units, units }) => {
            format!("{source} -> {target}  ({agreeing_units} of {units} in the memory)")
        }
        None => source,
    };
    [[count.to_string(), term], [String::new(), format!("  {example}")]]
}
