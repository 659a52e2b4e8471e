//! A project's documents, and its library.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use workbench::{FORMAT_VERSION, Language, Project};

use super::Place;
use crate::input::{Reading, unless_dash};
use crate::output::{count, json_lines, note, print, warn};
use crate::resources::attach;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Lists the documents and their progress
    Info(Place),
    /// Adds documents without translating them, or brings earlier imports up to date
    Add {
        /// The project file; it is created if need be
        project: PathBuf,
        #[arg(required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        reading: Reading,
        #[arg(long, value_name = "LANGUAGE")]
        to: String,
        /// The project's policies learn for each domain apart [default: general]
        #[arg(long, value_name = "NAME")]
        domain: Option<String>,
    },
    /// Takes a document out of sight; adding it again brings its work back
    Remove(Place),
    /// Writes the translated document
    Export {
        #[command(flatten)]
        at: Place,
        /// [default: standard output]
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,
    },
    /// Prints the path of the project's library, or changes it
    Library {
        /// The project file
        project: PathBuf,
        /// The library to use from now on; it is created if need be
        library: Option<PathBuf>,
        /// Use none
        #[arg(long, conflicts_with = "library")]
        none: bool,
    },
}

impl Action {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Info(at) => info(&at),
            Self::Add { project, files, reading, to, domain } => {
                let to: Language = to.parse()?;
                // One damaged file leaves the project as it was.
                let sources =
                    files.iter().map(|file| reading.read(file, Some(&to))).collect::<Result<Vec<_>>>()?;
                let project = Project::open_or_create(&project)?;
                for source in sources {
                    let document = project.import(&source, &to, domain.as_deref())?;
                    note(format!(
                        "{}: {}, {} translated",
                        document.name,
                        count(document.segments, "segment"),
                        document.translated
                    ));
                }
                Ok(())
            }
            Self::Remove(at) => at.with(|project, id| Ok(project.remove_document(id)?)),
            Self::Export { at, output } => at.with(|project, id| export(project, id, output)),
            Self::Library { project, library, none } => {
                let project = Project::open(&project)?;
                if none {
                    project.detach_library()?
                } else {
                    attach(&project, library.as_deref())?
                }
                print(
                    project
                        .library_info()?
                        .map(|library| format!("{}\n", library.path.display()))
                        .unwrap_or_default(),
                )
            }
        }
    }
}

fn info(at: &Place) -> Result<()> {
    let documents = Project::open(&at.project)?.documents()?;
    if at.json {
        return print(json_lines([json!({"format": FORMAT_VERSION, "documents": documents})])?);
    }
    at.print(
        documents,
        ["document", "pair", "domain", "segments", "translated", "confirmed", "name"],
        |one| {
            let pair = format!("{} to {}", one.from.tag, one.to.tag);
            let [segments, translated, confirmed] =
                [one.segments, one.translated, one.confirmed].map(|n| n.to_string());
            [one.id.to_string(), pair, one.domain, segments, translated, confirmed, one.name]
        },
    )
}

fn export(project: &Project, document: i64, output: Option<PathBuf>) -> Result<()> {
    let exported = match output.as_deref().and_then(unless_dash) {
        Some(path) => project.export(document, path)?,
        None => {
            project.render(document).map_err(Into::into).and_then(|one| print(&one.bytes).map(|()| one))?
        }
    };
    if exported.untranslated > 0 {
        warn(format!(
            "{} kept the source text, for want of a translation",
            count(exported.untranslated, "segment")
        ));
    }
    Ok(())
}
