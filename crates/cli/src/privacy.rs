//! `tarjuman privacy`: previewing and correcting what is hidden from the models.

use std::path::PathBuf;

use anyhow::Result;
use workbench::{Project, Workbench, privacy, settings};

use crate::output::{count, note, print, table, warn};
use crate::place::Place;
use crate::progress::follow;

/// Shows and corrects what --pseudonymize hides
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Lists the segments that have something to hide, as a model would read them
    Preview {
        #[command(flatten)]
        at: Place,
        /// A catalog id, a folder, or none [default: the one that the document was translated with]
        #[arg(long, value_name = "MODEL")]
        name_model: Option<String>,
        /// Also list the segments in which nothing was found, where a name may have been missed
        #[arg(long)]
        all: bool,
    },
    /// Hides personal data from the models in all of the project's jobs, as --pseudonymize does
    On {
        /// The project file
        project: PathBuf,
    },
    /// Lets the models read the project's text as it is
    Off {
        /// The project file
        project: PathBuf,
    },
    /// Has texts hidden wherever they stand, in any of their forms
    Hide(Texts),
    /// Has texts sent as they are
    Allow(Texts),
    /// Leaves texts to the rules again
    Forget(Texts),
    /// Lists the texts that were named
    List {
        /// A project or a library
        project: PathBuf,
    },
}

#[derive(clap::Args)]
struct Texts {
    /// A project, or a library to name them for all its projects. It is created if need be
    project: PathBuf,
    #[arg(required = true)]
    texts: Vec<String>,
}

impl Texts {
    /// Lists each text as hidden or allowed. `None` leaves it to the rules again.
    fn set(&self, is_hidden: Option<bool>) -> Result<()> {
        let project = Project::open_or_create(&self.project)?;
        Ok(self.texts.iter().try_for_each(|text| privacy::set_hidden(&project, text, is_hidden))?)
    }
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        match self.action {
            Action::Preview { at, name_model, all } => at.with(|project, document| {
                workbench::set_threads(None);
                let mut settings = privacy::with_own_privacy(
                    project,
                    settings::last_used(project, document)?.unwrap_or_default(),
                )?;
                settings.name_model = name_model.or(settings.name_model);
                let preview = follow(Workbench::new().preview_privacy(project, document, settings))?;
                preview.warning.iter().for_each(warn);
                let (listed, others): (Vec<_>, Vec<_>) =
                    preview.segments.into_iter().partition(|segment| all || !segment.hidden.is_empty());
                if !others.is_empty() {
                    note(format!(
                        "{} would be sent with nothing hidden; --all lists them",
                        count(others.len() as u32, "segment")
                    ));
                }
                at.print(listed, ["segment", "sent"], |segment| {
                    let hidden: Vec<String> =
                        segment.hidden.iter().map(|one| format!("{}: {}", one.kind, one.text)).collect();
                    [segment.number.to_string(), format!("{}  [{}]", segment.sent, hidden.join("; "))]
                })
            }),
            Action::On { project } => Ok(privacy::set_pseudonymize(&Project::open(&project)?, true)?),
            Action::Off { project } => Ok(privacy::set_pseudonymize(&Project::open(&project)?, false)?),
            Action::Hide(texts) => texts.set(Some(true)),
            Action::Allow(texts) => texts.set(Some(false)),
            Action::Forget(texts) => texts.set(None),
            Action::List { project } => {
                let rows = privacy::listed_texts(&Project::open(&project)?)?.into_iter();
                print(table(
                    ["is", "text"],
                    rows.map(|(text, is_hidden)| [if is_hidden { "hidden" } else { "allowed" }.into(), text]),
                ))
            }
        }
    }
}
