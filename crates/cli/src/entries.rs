//! The commands of `memory` and `glossary` that list, change and delete single entries.

use anyhow::Result;
use workbench::{Entry, LocatedEntry, Resource, Revision, entries};

use crate::output::{json_lines, print, table};
use crate::resources::{Opened, ResourceScope};

#[derive(clap::Subcommand)]
pub enum Action {
    /// Lists the newest entries, with their origin, date and author
    List {
        /// Only those with this text on either side, or as their origin or author
        #[arg(long, value_name = "TEXT", default_value = "", allow_hyphen_values = true)]
        find: String,
        #[command(flatten)]
        scope: ResourceScope,
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: u32,
        /// One JSON object an entry, instead of a table
        #[arg(long)]
        json: bool,
    },
    /// Changes one entry in the project and its libraries. No document changes
    #[command(group(clap::ArgGroup::new("change").required(true).multiple(true)))]
    Edit {
        #[command(flatten)]
        entry: Named,
        #[arg(long, value_name = "TEXT", group = "change", allow_hyphen_values = true)]
        new_source: Option<String>,
        #[arg(long, value_name = "TEXT", group = "change", allow_hyphen_values = true)]
        new_target: Option<String>,
        /// A term's new note
        #[arg(long, value_name = "TEXT", group = "change")]
        note: Option<String>,
        /// Whether a term's target must not be used
        #[arg(long, value_name = "true|false", group = "change")]
        forbidden: Option<bool>,
    },
}

#[derive(clap::Args)]
pub struct Named {
    #[arg(allow_hyphen_values = true)]
    source: String,
    #[arg(allow_hyphen_values = true)]
    target: String,
    #[command(flatten)]
    scope: ResourceScope,
}

impl Named {
    pub fn delete(self, resource: Resource) -> Result<()> {
        let Opened { project, from, to } = self.scope.open(false)?;
        Ok(entries::delete(
            &project,
            resource,
            &from,
            &to,
            &Entry { source: self.source, target: self.target },
        )?)
    }
}

impl Action {
    pub fn run(self, resource: Resource) -> Result<()> {
        match self {
            Self::List { find, scope, limit, json } => {
                let Opened { project, from, to } = scope.open(false)?;
                let listed = entries::list(&project, resource, &from, &to, &find, limit)?;
                let row = |LocatedEntry { entry, .. }| {
                    let text = format!(
                        "{} -> {}{}",
                        entry.source,
                        entry.target,
                        if entry.is_forbidden { " (forbidden)" } else { "" }
                    );
                    [entry.changed_at.chars().take(10).collect(), entry.author, entry.origin, text]
                };
                print(if json {
                    json_lines(listed)?
                } else {
                    table(["date", "author", "file", "text"], listed.into_iter().map(row))
                })
            }
            Self::Edit {
                entry: Named { source, target, scope },
                new_source,
                new_target,
                note,
                forbidden,
            } => {
                let Opened { project, from, to } = scope.open(false)?;
                let revision =
                    Revision { source: new_source, target: new_target, note, is_forbidden: forbidden };
                Ok(entries::revise(&project, resource, &from, &to, &Entry { source, target }, &revision)?)
            }
        }
    }
}
