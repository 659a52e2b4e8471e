//! A folder of files in, and the same tree out.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use files::{FolderFile, OutputFile};
use formats::{Columns, Format};
use serde::{Deserialize, Serialize};
use text::Language;
use ts_rs::TS;

use crate::document::Document;
use crate::error::Result;
use crate::export::{self, Exported};
use crate::handle::Project;
use crate::inputs;
use crate::source::{ReadOptions, Source};

/// The name of the project's fact that holds the other files of its folders, by the path of each folder.
const FOLDERS: &str = "folders";

/// A folder that has been read.
pub struct Folder {
    /// The documents, each named by its path within the folder.
    pub sources: Vec<Source>,
    /// The files that are delivered as they are.
    pub rest: FolderRest,
    /// Why files that should have text are not translated.
    pub warnings: Vec<String>,
}

/// The files of a folder that are not translated.
pub struct FolderRest {
    root: PathBuf,
    files: Vec<OtherFile>,
}

/// A file that is delivered as it is. Projects store it.
#[derive(Clone, Serialize, Deserialize)]
struct OtherFile {
    #[serde(flatten)]
    file: FolderFile,
    /// Whether the file is a document that could not be read, and not a picture or the like.
    is_refused: bool,
}

/// What was written of a whole project.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Delivered {
    /// Each translated file, by its path within the folder.
    pub documents: Vec<(String, Exported)>,
    /// The number of files that were copied as they are.
    pub copied: u32,
    /// What is missing or not translated, besides segments.
    pub warnings: Vec<String>,
}

impl Folder {
    /// Reads every document in a folder and its subfolders. `options` hold for the files that they can apply to.
    pub fn read(root: &Path, from: &Language, to: &Language, options: &ReadOptions) -> Result<Self> {
        let mut sources = Vec::new();
        let mut files = Vec::new();
        let mut warnings = Vec::new();
        for file in files::files_in(root)? {
            let format = match Format::of(&file.path) {
                Ok(Format::Text) if !file.name.to_lowercase().ends_with(".txt") => {
                    files.push(OtherFile { file, is_refused: false });
                    continue;
                }
                Ok(Format::Text) => options.format.filter(|format| format.is_plain()),
                known => known.ok(),
            };
            let Columns { sources: columns, target, sheets } = options.columns.clone();
            let columns = match format {
                Some(Format::Xlsx) => options.columns.clone(),
                Some(Format::Ods) => Columns { sheets, ..Columns::default() },
                Some(Format::Csv | Format::Tsv) => Columns { sources: columns, target, ..Columns::default() },
                _ => Columns::default(),
            };
            let read = Source::read(&file.path, from.clone(), ReadOptions { format, columns, ..*options });
            match read.and_then(|source| source.into_language(to)) {
                Ok(source) if source.segments().is_empty() => {
                    files.push(OtherFile { file, is_refused: false })
                }
                Ok(source) => sources.push(source.named(file.name)),
                Err(failure) => {
                    warnings.push(format!("{failure}. It will be delivered as it is"));
                    files.push(OtherFile { file, is_refused: true });
                }
            }
        }
        if sources.is_empty() {
            return Err(files::Error::NoDocuments(root.into()).into());
        }
        let root = dunce::canonicalize(root).map_err(files::Error::io(root))?;
        Ok(Self { sources, rest: FolderRest { root, files }, warnings })
    }
}

impl FolderRest {
    /// Has the project deliver these files with its documents. A file that is put into the folder later is not sent.
    pub fn keep(self, project: &Project) -> Result<()> {
        let mut folders = stored(project)?;
        folders.insert(self.root, self.files);
        project.with_store(|store| store.set_fact(FOLDERS, &folders))
    }
}

fn stored(project: &Project) -> Result<BTreeMap<PathBuf, Vec<OtherFile>>> {
    project.with_store(|store| store.fact(FOLDERS))
}

/// Fails if `folder` is, or lies within, a folder that was sent by the client.
pub fn check_outside(folder: &Path, source: &Path) -> Result<()> {
    let absolute = std::path::absolute(folder).map_err(files::Error::io(folder))?;
    let nearest = absolute.ancestors().find_map(|ancestor| dunce::canonicalize(ancestor).ok());
    if nearest
        .zip(dunce::canonicalize(source).ok())
        .is_some_and(|(output, source)| output.starts_with(source))
    {
        return Err(files::Error::WithinSource(folder.into()).into());
    }
    Ok(())
}

/// Writes all documents into a folder under their own names, with the other files of the folders that they came from.
/// Where there are several target languages, each has a subfolder. Every name is checked before any file is written.
pub fn deliver(project: &Project, folder: &Path) -> Result<Delivered> {
    let documents = project.documents()?;
    let folders = stored(project)?;
    for root in folders.keys() {
        check_outside(folder, root)?;
    }
    let mut languages: Vec<&str> = documents.iter().map(|document| document.to.tag.tag()).collect();
    languages.sort_unstable();
    languages.dedup();
    let within = |language: &str, name: &Path| {
        let steps = name.components().filter(|step| matches!(step, Component::Normal(_)));
        Path::new(if languages.len() > 1 { language } else { "" }).join(steps.collect::<PathBuf>())
    };
    let is_document =
        |file: &FolderFile| documents.iter().any(|document| document.path.as_ref() == Some(&file.path));
    let others: Vec<&OtherFile> =
        folders.values().flatten().filter(|other| !is_document(&other.file)).collect();
    let copies = languages
        .iter()
        .flat_map(|language| others.iter().map(|other| (within(language, other.file.name.as_ref()), *other)));
    let copies: Vec<(PathBuf, &OtherFile)> = copies.collect();
    let names = output_names(&documents, &others);
    let names: Vec<PathBuf> =
        documents.iter().zip(names).map(|(document, name)| within(document.to.tag.tag(), &name)).collect();
    let mut taken = HashSet::new();
    for name in names.iter().chain(copies.iter().map(|(name, _)| name)) {
        // Windows and macOS take names that differ only in letter case for one file.
        let spelled = name.to_string_lossy();
        if !taken.insert(if cfg!(target_os = "linux") {
            spelled.into_owned()
        } else {
            spelled.to_lowercase()
        }) {
            return Err(files::Error::SameName(name.clone()).into());
        }
        if folder.join(name).exists() {
            inputs::output_file(project, &folder.join(name))?;
        }
    }
    let mut delivered = Delivered { documents: Vec::new(), copied: 0, warnings: Vec::new() };
    for (document, name) in documents.iter().zip(names) {
        let mut exported = export::render(project, document.id)?;
        create(&folder.join(&name))?.write(&std::mem::take(&mut exported.bytes))?;
        delivered.documents.push((name.display().to_string(), exported));
    }
    for (name, OtherFile { file, is_refused }) in copies {
        match File::open(&file.path) {
            Ok(input) => {
                create(&folder.join(name))?.copy(input)?;
                delivered.copied += 1;
                delivered.warnings.extend(
                    is_refused
                        .then(|| format!("{} could not be read, and is delivered untranslated", file.name)),
                );
            }
            Err(cause) => {
                delivered.warnings.push(format!("{} is missing from the delivery: {cause}", file.name))
            }
        }
    }
    Ok(delivered)
}

/// The name of each document's translation. `a.pdf` becomes `a.docx`, or `a.pdf.docx` if the client has an `a.docx`.
fn output_names(documents: &[Document], others: &[&OtherFile]) -> Vec<PathBuf> {
    let sent: HashSet<&Path> = documents
        .iter()
        .map(|document| &document.name)
        .chain(others.iter().map(|other| &other.file.name))
        .map(Path::new)
        .collect();
    let name = |document: &Document| {
        let source = Path::new(&document.name);
        match (document.format.output_name(source), document.format.output_extension()) {
            (new, Some(extension)) if new != source && sent.contains(new.as_path()) => {
                source.with_added_extension(extension)
            }
            (new, _) => new,
        }
    };
    documents.iter().map(name).collect()
}

fn create(path: &Path) -> Result<OutputFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(files::Error::io(folder))?;
    Ok(OutputFile::new(path)?)
}
