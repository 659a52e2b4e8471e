//! `tarjuman project review`: a reviewer's file, and the verdicts on its changes.

use std::path::PathBuf;

use anyhow::{Context, Result};
use workbench::{Change, Project, ReviewChange, review};

use crate::output::{count, json_lines, note, print, table, warn};

#[derive(clap::Args)]
pub struct Arguments {
    /// The project file
    project: PathBuf,
    /// The DOCX or XLIFF that the reviewer has sent back
    file: Option<PathBuf>,
    /// Accept the changes of these numbers, with commas, or all that have no caution
    #[arg(long, value_name = "N|all", value_delimiter = ',')]
    accept: Vec<String>,
    /// Reject the changes of these numbers, or all that are left
    #[arg(long, value_name = "N|all", value_delimiter = ',')]
    reject: Vec<String>,
    /// One JSON object for each open change, instead of a table
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let project = Project::open(&self.project)?;
        if let Some(file) = &self.file {
            let taken = review::import(&project, file)?;
            note(format!(
                "Took in {} and {}",
                count(taken.changes, "change"),
                count(taken.comments, "comment")
            ));
            taken.warnings.iter().for_each(warn);
        }
        let open = review::changes(&project)?;
        let [named_accepted, named_rejected] = [numbers(&self.accept)?, numbers(&self.reject)?];
        let is_unnamed = |change: &&ReviewChange| {
            !named_accepted.contains(&change.id) && !named_rejected.contains(&change.id)
        };
        let (mut accepted, mut rejected) = (named_accepted.clone(), named_rejected.clone());
        for change in open.iter().filter(is_unnamed) {
            if has_all(&self.accept) && change.caution.is_none() {
                accepted.push(change.id);
            } else if has_all(&self.reject) {
                rejected.push(change.id);
            }
        }
        if !self.accept.is_empty() {
            review::accept(&project, &accepted)?;
            note(format!("Accepted {}", count(accepted.len() as u32, "change")));
        }
        if !self.reject.is_empty() {
            review::reject(&project, &rejected)?;
            note(format!("Rejected {}", count(rejected.len() as u32, "change")));
        }
        let open = review::changes(&project)?;
        if self.json {
            return print(json_lines(open)?);
        }
        if open.is_empty() {
            note("No change is open");
            return Ok(());
        }
        print(table(["change", "document", "segment", "reviewer", "text"], open.into_iter().map(row)))
    }
}

fn has_all(typed: &[String]) -> bool {
    typed.iter().any(|word| word.eq_ignore_ascii_case("all"))
}

fn numbers(typed: &[String]) -> Result<Vec<i64>> {
    let named = typed.iter().filter(|word| !word.eq_ignore_ascii_case("all"));
    named
        .map(|word| {
            word.trim().parse().with_context(|| format!("{word} is neither the number of a change nor all"))
        })
        .collect()
}

/// A change, with its differences marked as `git diff --word-diff` marks them.
fn row(change: ReviewChange) -> [String; 5] {
    let marked = change.differences.iter().map(|part| match part.change {
        Change::Same => part.text.clone(),
        Change::Removed => format!("[-{}-]", part.text),
        Change::Added => format!("{{+{}+}}", part.text),
    });
    let remarks = change.caution.iter().map(|caution| format!(" (caution: {caution})"));
    let comments = change.comments.iter().map(|comment| format!(" ({comment})"));
    let text = marked.chain(remarks).chain(comments).collect();
    [change.id.to_string(), change.document.to_string(), change.segment.to_string(), change.reviewer, text]
}
