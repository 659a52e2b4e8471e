//! `tarjuman project backups`, `restore` and `delete`: a project's backups.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use workbench::{Backup, Home, backups, recent};

use crate::output::{ask, json_lines, note, print, table};

#[derive(clap::Subcommand)]
pub enum Action {
    /// Lists the backups of a project or a library, the newest first
    Backups {
        /// The project file, which may be damaged or gone
        project: PathBuf,
        /// One JSON object a backup
        #[arg(long)]
        json: bool,
    },
    /// Goes back to a backup. The file that it replaces is kept beside it
    Restore {
        /// The project file, which may be damaged or gone
        project: PathBuf,
        /// As `backups` numbers them
        #[arg(default_value_t = 1)]
        backup: usize,
    },
    /// Deletes a project with all its backups. Its client's library keeps what the project gave to it
    Delete {
        /// The project file, which may be damaged or gone
        project: PathBuf,
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
}

impl Action {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Backups { project, json: true } => print(json_lines(backups::list(&project))?),
            Self::Backups { project, json: false } => {
                let row = |(number, backup): (u32, Backup)| {
                    let progress = backup
                        .documents
                        .iter()
                        .map(|one| format!("{}: {} of {} confirmed", one.name, one.confirmed, one.segments));
                    [number.to_string(), backup.made_at, progress.collect::<Vec<_>>().join("; ")]
                };
                print(table(["backup", "time", "documents"], (1..).zip(backups::list(&project)).map(row)))
            }
            Self::Restore { project, backup } => {
                let chosen =
                    backup.checked_sub(1).and_then(|index| backups::list(&project).into_iter().nth(index));
                let chosen =
                    chosen.with_context(|| format!("{} has no backup {backup}", project.display()))?;
                let kept = backups::restore(&project, &chosen.path)?;
                let kept = kept.map(|path| format!("; the file that was there is now {}", path.display()));
                note(format!("Restored the backup of {}{}", chosen.made_at, kept.unwrap_or_default()));
                Ok(())
            }
            Self::Delete { project, yes } => {
                let name = project.display();
                let question = format!("Delete {name} and all its backups? This cannot be undone.");
                ensure!(
                    yes || ask(&question)? == Some(true),
                    "{name} was not deleted; add --yes to delete it"
                );
                recent::delete(&Home::from_environment(), &project)?;
                note(format!("Deleted {name} and its backups"));
                Ok(())
            }
        }
    }
}
