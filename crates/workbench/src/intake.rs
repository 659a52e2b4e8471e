//! Setting a job up: finding or making the project for some files, for the client that they are for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use formats::{Charset, Columns, Format};
use home::Home;
use ids::DocumentId;
use project::folders::FolderRest;
use project::{
    Client, Document, Folder, Project, ReadOptions, Recognition, ResourceFile, Source, clients, exchange,
    importing, libraries,
};
use serde::{Deserialize, Serialize};
use store::Resource;
use text::Language;
use ts_rs::TS;

use crate::error::{Error, Result};
use crate::import::{Import, Versioning};

/// The files of a job, and what the user has said about them.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct Intake {
    /// The files and folders to translate.
    pub paths: Vec<PathBuf>,
    /// The source language.
    pub from: Language,
    /// The target language.
    pub to: Language,
    /// Whether each line is a segment, whatever the format.
    pub lines: bool,
    /// A table's columns to translate.
    pub columns: Columns,
    /// The encoding of each file, memory or glossary that the user named one for.
    #[ts(type = "{ [key in string]: string }")]
    pub encodings: BTreeMap<PathBuf, Charset>,
    /// The domain that the policies learn for.
    pub domain: String,
    /// Who the job is for. A client is added if need be. It is not read for files that join a project.
    pub client: Option<String>,
    /// The memories to import with the files.
    pub memories: Vec<PathBuf>,
    /// The glossaries to import with the files.
    pub glossaries: Vec<PathBuf>,
    /// The document that the first file is a new version of, in the project that it joins.
    pub replaces: Option<DocumentId>,
    /// For each file that the user was asked about, whether it is a new version.
    pub answers: BTreeMap<PathBuf, bool>,
}

/// A file that may be a new version of a document. Nothing was imported.
#[derive(Clone, Debug, Serialize, TS)]
pub struct VersionQuestion {
    /// The file in question.
    pub path: PathBuf,
    /// The document that it may be a version of.
    pub document: Document,
}

/// The outcome of an intake.
pub enum Taken {
    /// The project, the document of the first file, and any warnings.
    Imported(Project, Document, Vec<String>),
    /// A question that the user must answer first.
    Unclear(VersionQuestion),
}

/// The documents of an intake, with those in its folders.
#[derive(Default)]
struct Sources {
    sources: Vec<Source>,
    /// The path by which the user is asked about each document.
    paths: Vec<PathBuf>,
    folders: Vec<FolderRest>,
    warnings: Vec<String>,
}

impl Intake {
    fn read_sources(&self) -> Result<Sources> {
        let mut read = Sources::default();
        for path in &self.paths {
            let format = self.lines.then_some(Format::Lines);
            let options = ReadOptions {
                format,
                columns: self.columns.clone(),
                encoding: self.encodings.get(path).copied(),
            };
            if path.is_dir() {
                let Folder { sources, rest, warnings } = Folder::read(path, &self.from, &self.to, &options)?;
                read.paths.extend(sources.iter().map(|source| source.path.clone().unwrap_or_default()));
                read.sources.extend(sources);
                read.folders.push(rest);
                read.warnings.extend(warnings);
            } else {
                read.paths.push(path.clone());
                read.sources.push(Source::read(path, self.from.clone(), options)?.into_language(&self.to)?);
            }
        }
        Ok(read)
    }

    fn read_resources(&self) -> Result<Vec<ResourceFile>> {
        let mut files = Vec::new();
        for (resource, paths) in [(Resource::Memory, &self.memories), (Resource::Glossary, &self.glossaries)]
        {
            for path in paths {
                files.push(ResourceFile::read(
                    resource,
                    path,
                    self.encodings.get(path).copied(),
                    &self.from,
                    &self.to,
                )?);
            }
        }
        Ok(files)
    }
}

/// Adds the files to the project that they `join`, or else to the first file's own project in this folder.
/// Every file is read, and every question answered, before any is added.
pub fn take_in(home: &Home, intake: &Intake, join: Option<Project>) -> Result<Taken> {
    let Sources { sources, paths, folders, mut warnings } = intake.read_sources()?;
    let resource_files = intake.read_resources()?;
    let first = sources.first().ok_or(Error::NoFile)?;
    let first_name = intake.paths[0].file_name().unwrap_or_default().to_string_lossy().into_owned();
    warnings.extend(sources.iter().flat_map(Source::warnings));
    let mut client = None;
    let mut known = join;
    if known.is_none() {
        if let Some(name) = &intake.client {
            client = Some(clients::add(home, name)?);
        }
        let may_be_version = intake.answers.get(&paths[0]) != Some(&false);
        known = project_with(home, &first_name, first, &intake.to, client.as_ref(), may_be_version)?;
    }
    let versioning = intake.replaces.map_or(Versioning::Recognize, Versioning::Replace);
    let mut import = Import::plan(known.as_ref(), sources, &intake.to, versioning)?;
    for (path, file) in paths.iter().zip(import.files()) {
        match (file.question(), intake.answers.get(path)) {
            (Some(document), None) => {
                return Ok(Taken::Unclear(VersionQuestion {
                    path: path.clone(),
                    document: document.clone(),
                }));
            }
            (_, answer) => file.answer(answer == Some(&true)),
        }
    }
    let project = match known {
        Some(project) => project,
        None => new_project(home, &first_name, &intake.to)?,
    };
    if let Some(client) = client
        && let Some(library) = libraries::set_client(&project, &client)?
    {
        warnings.push(format!(
            "this project now uses its client's resources, and no longer {}",
            library.display()
        ));
    }
    for file in resource_files {
        warnings.extend(exchange::import(&project, file, false)?.warnings);
    }
    let mut outcome = import.apply(&project, Some(&intake.domain))?;
    folders.into_iter().try_for_each(|rest| rest.keep(&project))?;
    warnings.extend(outcome.conflicts);
    warnings.extend(outcome.warnings);
    Ok(Taken::Imported(project, outcome.documents.swap_remove(0), warnings))
}

/// The project in this folder that has `source` already, or else the first that may have it. Another client's
/// is never taken, and one without a client only if it has no other document.
fn project_with(
    home: &Home,
    name: &str,
    source: &Source,
    to: &Language,
    client: Option<&Client>,
    may_be_version: bool,
) -> Result<Option<Project>> {
    let mut unclear = None;
    for number in 1.. {
        let path = project_path(home, name, to, number)?;
        if !path.exists() {
            break;
        }
        let Ok(project) = Project::open(&path) else { continue };
        let recognition = importing::recognize(&project, source, to)?;
        let is_for_client = match (project.client()?, client) {
            (None, None) => true,
            (Some(name), Some(client)) => client.is_named(&name),
            (None, Some(_)) => {
                matches!(recognition, Recognition::VersionOf(_)) && project.documents()?.len() == 1
            }
            (Some(_), None) => false,
        };
        match recognition {
            Recognition::VersionOf(_) if is_for_client => return Ok(Some(project)),
            Recognition::MaybeVersionOf(_) if is_for_client && may_be_version => {
                unclear = unclear.or(Some(project))
            }
            _ => {}
        }
    }
    Ok(unclear)
}

fn new_project(home: &Home, file_name: &str, to: &Language) -> Result<Project> {
    let mut number = 1;
    while project_path(home, file_name, to, number)?.exists() {
        number += 1;
    }
    let project = Project::open_or_create(&project_path(home, file_name, to, number)?)?;
    // A job can do without what earlier ones have learned.
    libraries::share_experience(&project, home).ok();
    Ok(project)
}

fn project_path(home: &Home, file_name: &str, to: &Language, number: u32) -> Result<PathBuf> {
    let stem = Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy();
    // File systems limit a name's length.
    let stem = &stem[..stem.floor_char_boundary(160)];
    let suffix = if number == 1 { String::new() } else { format!(" {number}") };
    Ok(home.place("projects", &format!("{stem}{suffix}.{to}.{}", Project::EXTENSION))?)
}
