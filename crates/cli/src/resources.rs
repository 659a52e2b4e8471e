//! The flags and commands that `memory`, `glossary` and `culture` share.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use workbench::{Charset, Home, Language, Project, Resource, ResourceFile, clients, exchange, resources};

use crate::client::find_or_add;
use crate::input::{EncodingFlag, with_advice};
use crate::libraries::LibraryFlags;
use crate::output::{count, json_lines, note, print, table, warn};
use crate::streams::{STANDARD_INPUT, unless_dash};

#[derive(clap::Args)]
pub struct ResourceScope {
    /// The project or the library that holds it [default: the library of the --client]
    #[arg(long, value_name = "FILE", required_unless_present = "client")]
    project: Option<PathBuf>,
    /// [default: that of the project's only language pair]
    #[arg(long, value_name = "LANGUAGE", requires = "to")]
    from: Option<String>,
    #[arg(long, value_name = "LANGUAGE", requires = "from")]
    to: Option<String>,
    #[command(flatten)]
    libraries: LibraryFlags,
}

#[derive(clap::Subcommand)]
pub enum Common {
    /// Adds a file's entries for one language pair: all of them, or none if it is damaged
    #[command(mut_arg("from", |from| from.required(true)))]
    Import {
        /// TMX for a memory or TBX for a glossary, or XLSX, CSV or TSV; - for standard input
        file: PathBuf,
        #[command(flatten)]
        encoding: EncodingFlag,
        #[command(flatten)]
        scope: ResourceScope,
        /// Keep them, and the segments that are confirmed from them, out of the client's and every other library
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
        scope: ResourceScope,
    },
    /// Lists the files that the entries came from
    Files(ResourceScope),
    /// Takes the entries of one file out of the project, its libraries and their backups
    Forget {
        /// As `files` lists it
        name: String,
        #[command(flatten)]
        scope: ResourceScope,
    },
}

/// An open project or library, and the language pair that a command works on.
pub struct Opened {
    pub project: Project,
    pub from: Language,
    pub to: Language,
}

impl ResourceScope {
    fn pair(&self) -> Result<Option<(Language, Language)>> {
        let (Some(from), Some(to)) = (&self.from, &self.to) else { return Ok(None) };
        Ok(Some((from.parse()?, to.parse()?)))
    }

    /// Opens the project or the client's library. Without `--from` and `--to`, it must have just one language pair.
    pub fn open(&self, may_create: bool) -> Result<Opened> {
        let pair = self.pair()?;
        let project = self.open_project(may_create, pair.is_some())?;
        let mut pairs = match pair {
            Some(pair) => vec![pair],
            None => exchange::pairs(&project)?,
        };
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
                project.path().unwrap_or(Path::new("")).display()
            ),
        }
    }

    fn open_project(&self, may_create: bool, has_pair: bool) -> Result<Project> {
        let LibraryFlags { client, library } = &self.libraries;
        let Some(path) = &self.project else {
            if library.is_some() {
                bail!("--library needs --project");
            }
            let name = client.as_deref().unwrap_or_default();
            let client =
                if may_create { find_or_add(name)? } else { clients::get(&Home::from_environment(), name)? };
            return Ok(Project::open(&client.library)?);
        };
        let may_create = has_pair && (may_create || client.is_some() || library.is_some());
        let project = if may_create { Project::open_or_create(path) } else { Project::open(path) }?;
        self.libraries.apply(&project)?;
        Ok(project)
    }
}

impl Common {
    pub fn run(self, resource: Resource) -> Result<()> {
        match self {
            Self::Import { file, encoding, scope, private, json } => {
                import(resource, &file, encoding.charset, &scope, private, json)
            }
            Self::Export { file, output, scope } => {
                let Opened { project, from, to } = scope.open(false)?;
                match file.or(output).as_deref().and_then(unless_dash) {
                    Some(path) => Ok(exchange::export(&project, resource, &from, &to, path)?),
                    None => print(exchange::render(&project, resource, &from, &to, Path::new(""))?),
                }
            }
            Self::Files(scope) => {
                let Opened { project, from, to } = scope.open(false)?;
                let rows = resources::list(&project, resource, &from, &to)?.into_iter();
                print(table(
                    ["entries", "in", "file"],
                    rows.map(|holding| {
                        let place = if holding.library.is_some() { "library" } else { "project" };
                        [holding.entries.to_string(), place.into(), holding.name]
                    }),
                ))
            }
            Self::Forget { name, scope } => {
                let Opened { project, from, to } = scope.open(false)?;
                Ok(resources::forget(&project, resource, &from, &to, &name)?)
            }
        }
    }
}

/// Imports a resource file. The file is read first, so that a damaged one leaves no new project behind.
fn import(
    resource: Resource,
    path: &Path,
    encoding: Option<Charset>,
    scope: &ResourceScope,
    is_private: bool,
    json: bool,
) -> Result<()> {
    let Some((from, to)) = scope.pair()? else { bail!("an import needs --from and --to") };
    let file = match unless_dash(path) {
        Some(path) => ResourceFile::read(resource, path, encoding, &from, &to),
        None => ResourceFile::from_reader(
            resource,
            Path::new(STANDARD_INPUT),
            std::io::stdin(),
            encoding,
            &from,
            &to,
        ),
    };
    let file = file.map_err(with_advice)?;
    let imported = exchange::import(&scope.open(true)?.project, file, is_private)?;
    imported.warnings.iter().for_each(warn);
    let noun = match resource {
        Resource::Memory => "unit",
        Resource::Notes => "note",
        _ => "term",
    };
    let added = count(imported.added, noun);
    note(format!("Added {added}; {} known already, {} skipped", imported.known, imported.skipped));
    if json { print(json_lines([imported])?) } else { Ok(()) }
}
