//! The verbs that `memory`, `glossary` and `culture` share.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use workbench::{Language, Project, Resource, ResourceFile};

use crate::input::{STANDARD_INPUT, unless_dash};
use crate::output::{count, json_lines, note, print, table, warn};

#[derive(clap::Args)]
pub struct Shelf {
    /// The project or the library that holds it
    #[arg(long, value_name = "FILE")]
    project: PathBuf,
    /// [default: that of the project's only language pair]
    #[arg(long, value_name = "LANGUAGE", requires = "to")]
    from: Option<String>,
    #[arg(long, value_name = "LANGUAGE", requires = "from")]
    to: Option<String>,
    /// Have the project use this library and add to it. It is created if need be
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
pub enum Common {
    /// Adds a file's entries for one language pair: all of them, or none if it is damaged
    #[command(mut_arg("from", |from| from.required(true)))]
    Import {
        /// TMX for a memory or TBX for a glossary, or CSV or TSV; - for standard input
        file: PathBuf,
        #[command(flatten)]
        shelf: Shelf,
        /// Keep them out of the library
        #[arg(long)]
        private: bool,
        /// Print the numbers added, known and skipped as JSON
        #[arg(long)]
        json: bool,
    },
    /// Writes the project's own entries as TMX or TBX (notes as TSV), or as CSV or TSV if the file's name says so
    Export {
        /// The same as --output
        #[arg(conflicts_with = "output")]
        file: Option<PathBuf>,
        /// [default: standard output]
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,
        #[command(flatten)]
        shelf: Shelf,
    },
    /// Lists the files that the entries came from
    Files(Shelf),
    /// Takes the entries of one file out of the project and its library
    Forget {
        /// As `files` lists it
        name: String,
        #[command(flatten)]
        shelf: Shelf,
    },
}

pub struct Opened {
    pub project: Project,
    pub from: Language,
    pub to: Language,
}

/// Without a `library`, the project keeps the one that it has.
pub fn attach(project: &Project, library: Option<&Path>) -> Result<()> {
    library.map(|library| project.attach_library(library)).transpose()?;
    if let Some(lost) = project.library_info()?.filter(|library| !library.is_attached) {
        warn(format!("the library {} cannot be opened, and is not used", lost.path.display()));
    }
    Ok(())
}

impl Shelf {
    fn pair(&self) -> Result<Option<(Language, Language)>> {
        self.from
            .as_ref()
            .zip(self.to.as_ref())
            .map(|(from, to)| Ok((from.parse()?, to.parse()?)))
            .transpose()
    }

    pub fn open(&self, may_create: bool) -> Result<Opened> {
        let pair = self.pair()?;
        let may_create = pair.is_some() && (may_create || self.library.is_some());
        let project =
            if may_create { Project::open_or_create(&self.project) } else { Project::open(&self.project) }?;
        attach(&project, self.library.as_deref())?;
        let mut pairs = pair.map_or_else(|| project.pairs(), |pair| Ok(vec![pair]))?;
        if pairs.is_empty() {
            pairs = project
                .documents()?
                .into_iter()
                .map(|document| (document.from.tag, document.to.tag))
                .collect();
            pairs.dedup();
        }
        match (pairs.pop(), pairs.is_empty()) {
            (Some((from, to)), true) => Ok(Opened { project, from, to }),
            _ => bail!(
                "{} does not have just one language pair: name one with --from and --to",
                self.project.display()
            ),
        }
    }
}

impl Common {
    pub fn run(self, resource: Resource) -> Result<()> {
        match self {
            Self::Import { file, shelf, private, json } => import(resource, &file, &shelf, private, json),
            Self::Export { file, output, shelf } => {
                let Opened { project, from, to } = shelf.open(false)?;
                match file.or(output).as_deref().and_then(unless_dash) {
                    Some(path) => Ok(project.export_resource(resource, &from, &to, path)?),
                    None => print(project.render_resource(resource, &from, &to, Path::new(""))?),
                }
            }
            Self::Files(shelf) => {
                let Opened { project, from, to } = shelf.open(false)?;
                let rows = project.holdings(resource, &from, &to)?.into_iter();
                print(table(
                    ["entries", "in", "file"],
                    rows.map(|(holding, is_shared)| {
                        [
                            holding.entries.to_string(),
                            if is_shared { "library" } else { "project" }.into(),
                            holding.origin,
                        ]
                    }),
                ))
            }
            Self::Forget { name, shelf } => {
                let Opened { project, from, to } = shelf.open(false)?;
                if project.remove_holding(resource, &from, &to, &name)? {
                    Ok(())
                } else {
                    bail!("no entry comes from {name}")
                }
            }
        }
    }
}

/// The file is read first, so that a damaged one leaves no new project behind.
fn import(resource: Resource, path: &Path, shelf: &Shelf, is_private: bool, json: bool) -> Result<()> {
    let Some((from, to)) = shelf.pair()? else { bail!("an import needs --from and --to") };
    let file = match unless_dash(path) {
        Some(path) => ResourceFile::read(resource, path, &from, &to)?,
        None => ResourceFile::from_reader(resource, Path::new(STANDARD_INPUT), std::io::stdin(), &from, &to)?,
    };
    let imported = shelf.open(true)?.project.import_resource(file, is_private)?;
    imported.warnings.iter().for_each(warn);
    let added = count(
        imported.added,
        match resource {
            Resource::Memory => "unit",
            Resource::Notes => "note",
            _ => "term",
        },
    );
    note(format!("Added {added}; {} known already, {} skipped", imported.known, imported.skipped));
    if json { print(json_lines([imported])?) } else { Ok(()) }
}
