//! The files that a project has read, none of which an export may replace.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use files::OutputFile;
use home::Settings;
use store::Resource;

use crate::error::Result;
use crate::handle::Project;

/// The name of the project's fact that lists the input files that no table records.
const INPUTS: &str = "inputs";

/// Checks `path` as an output. It refuses the project's own file, its libraries, and every file that it has
/// read.
pub fn output_file(project: &Project, path: &Path) -> Result<OutputFile> {
    let output = OutputFile::new(path)?;
    protect(project, &output)?;
    Ok(output)
}

/// Fails if `output` is the project's own file, one of its libraries, or a file that it has read.
pub fn protect(project: &Project, output: &OutputFile) -> Result<()> {
    if let Some(own) = project.path() {
        output.must_not_be(own, "the project")?;
    }
    for link in project.links()? {
        output.must_not_be(&link.path, "the library")?;
    }
    for document in project.with_store(|store| store.all_documents())? {
        if let Some(path) = document.path {
            output.must_not_be(Path::new(&path), "a source document")?;
        }
    }
    for input in project.with_store(|store| store.fact::<Vec<PathBuf>>(INPUTS))? {
        output.must_not_be(&input, "an input of the project")?;
    }
    for (.., session) in project.with_store(|store| store.all_sessions::<Settings>())? {
        session.settings.protect_files(output)?;
    }
    Resource::ALL.into_iter().try_for_each(|resource| protect_imports(project, resource, output))
}

/// Fails if `output` is an imported file. A library and an older project format record only the file's name,
/// so for those the name is compared.
fn protect_imports(project: &Project, resource: Resource, output: &OutputFile) -> Result<()> {
    const WHAT: &str = "a memory, a glossary or notes that the project uses";
    let mut names = Vec::new();
    let mut located = Vec::new();
    for (name, path) in project.with_stores(|store| store.imports(resource))?.concat() {
        match path {
            Some(path) => {
                output.must_not_be(Path::new(&path), WHAT)?;
                located.push(name);
            }
            None => names.push(name),
        }
    }
    if !output.path().is_file() {
        return Ok(());
    }
    for (_, library) in project.libraries()? {
        for pair in library.with_store(|store| store.pairs())? {
            let imports = library.with_store(|store| store.holdings(resource, &pair))?.into_iter();
            names.extend(
                imports
                    .filter(|import| !import.is_confirmed && !located.contains(&import.origin))
                    .map(|import| import.origin),
            );
        }
    }
    if names.iter().any(|name| output.path().file_name().is_some_and(|own| own == name.as_str())) {
        return Err(files::Error::WouldOverwrite { path: output.path().into(), what: WHAT }.into());
    }
    Ok(())
}

/// Records the absolute paths of files that were read for the project, so that no output replaces them.
pub fn record<'a>(project: &Project, paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let mut known: BTreeSet<PathBuf> = project.with_store(|store| store.fact(INPUTS))?;
    let count = known.len();
    known.extend(paths.into_iter().flat_map(dunce::canonicalize).filter(|path| path.to_str().is_some()));
    if known.len() == count || project.is_read_only() {
        return Ok(());
    }
    project.with_store(|store| store.set_fact(INPUTS, &known))
}
