//! The `tarjuman project` commands that list, add, remove and export documents.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;
use workbench::{
    BilingualFormat, DocumentId, FORMAT_VERSION, Language, Project, bilingual, export, folders, importing,
};

use crate::input::ReadFlags;
use crate::libraries::LibraryFlags;
use crate::output::{count, json_lines, note, print, report, warn};
use crate::place::Place;
use crate::settings::one_of;
use crate::streams::unless_dash;
use crate::versions::VersionFlags;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Lists the documents and their progress
    Info(Place),
    /// Adds documents without translating them, or brings earlier imports up to date
    Add {
        /// The project file; it is created if need be
        project: PathBuf,
        /// Documents, or folders of them
        #[arg(required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        reading: Box<ReadFlags>,
        #[arg(long, value_name = "LANGUAGE")]
        to: String,
        /// The project's policies learn for each domain apart [default: general]
        #[arg(long, value_name = "NAME")]
        domain: Option<String>,
        #[command(flatten)]
        libraries: LibraryFlags,
        #[command(flatten)]
        version: VersionFlags,
    },
    /// Takes a document out of sight and out of the memory; adding it again brings its work back
    Remove(Place),
    /// Writes the translated document, all documents as a folder, or the job in both its languages
    Export {
        #[command(flatten)]
        at: Place,
        /// [default: standard output]
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,
        /// Write a reviewer's table or XLIFF, or the job's own memory, of all documents unless one is named
        #[arg(long = "as", value_name = "KIND", value_parser = one_of::<BilingualFormat>(), ignore_case = true)]
        bilingual: Option<BilingualFormat>,
        /// Write every document into the folder OUT, in the tree that it came in
        #[arg(long, requires = "output", conflicts_with_all = ["bilingual", "document"])]
        all: bool,
    },
}

impl Action {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Info(at) => info(&at),
            Self::Add { project, files, reading, to, domain, libraries, version } => {
                ensure!(
                    version.replaces.is_none() || files.len() == 1,
                    "only one file can replace a document"
                );
                let to: Language = to.parse()?;
                // All files are read first, so that a damaged one leaves the project as it was.
                let read =
                    files.iter().map(|file| reading.read_all(file, &to)).collect::<Result<Vec<_>>>()?;
                let (sources, folders): (Vec<_>, Vec<_>) = read.into_iter().unzip();
                let sources = sources.into_iter().flatten().collect();
                let project = Project::open_or_create(&project)?;
                libraries.apply(&project)?;
                let outcome = version.plan(&project, sources, &to)?.apply(&project, domain.as_deref())?;
                folders.into_iter().flatten().try_for_each(|rest| rest.keep(&project))?;
                outcome.conflicts.iter().for_each(warn);
                for document in &outcome.documents {
                    note(format!(
                        "{}: {}, {} translated",
                        document.name,
                        count(document.segments, "segment"),
                        document.translated
                    ));
                }
                outcome.warnings.iter().for_each(warn);
                Ok(())
            }
            Self::Remove(at) => at.with(|project, id| Ok(importing::remove_document(project, id)?)),
            Self::Export { at, output: Some(folder), all: true, .. } => {
                at.with_all(|project, _| deliver(project, &folder))
            }
            Self::Export { at, output, bilingual: Some(format), .. } => {
                at.with_all(|project, documents| match output.as_deref().and_then(unless_dash) {
                    Some(path) => Ok(bilingual::write(project, documents, format, path)?),
                    None => print(bilingual::render(project, documents, format)?),
                })
            }
            Self::Export { at, output, .. } => at.with(|project, id| export(project, id, output)),
        }
    }
}

fn info(at: &Place) -> Result<()> {
    let project = Project::open(&at.project)?;
    let documents = project.documents()?;
    if at.json {
        return print(json_lines([
            json!({"format": FORMAT_VERSION, "documents": documents, "client": project.client()?, "pseudonymize": project.pseudonymizes()?}),
        ])?);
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

fn export(project: &Project, document: DocumentId, output: Option<PathBuf>) -> Result<()> {
    let exported = match output.as_deref().and_then(unless_dash) {
        Some(path) => export::write(project, document, path)?,
        None => {
            let rendered = export::render(project, document)?;
            print(&rendered.bytes)?;
            rendered
        }
    };
    report(&exported);
    Ok(())
}

/// Writes all of a project's documents into a folder, and reports on each.
pub fn deliver(project: &Project, folder: &Path) -> Result<()> {
    let delivered = folders::deliver(project, folder)?;
    for (name, exported) in &delivered.documents {
        note(format!("Wrote {name}"));
        report(exported);
    }
    if delivered.copied > 0 {
        note(format!("Copied {}", count(delivered.copied, "other file")));
    }
    delivered.warnings.iter().for_each(warn);
    Ok(())
}
