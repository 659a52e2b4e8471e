//! The files in a folder that a client has sent.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use crate::error::{Error, Result};
use crate::output::PROJECT_EXTENSION;

pub(crate) const MAX_FILES: usize = 10_000;

/// A file within a folder. Projects store it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FolderFile {
    /// The file's path within the folder, with forward slashes.
    pub name: String,
    /// The file's absolute path.
    pub path: PathBuf,
}

/// The files in a folder and its subfolders, by name. Hidden files, the lock files of office programs, symbolic links
/// and Tarjuman's own files are left out.
pub fn files_in(folder: &Path) -> Result<Vec<FolderFile>> {
    let root = dunce::canonicalize(folder).map_err(Error::io(folder))?;
    let is_sent = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !name.starts_with('.') && !name.starts_with("~$") && !name.contains(&format!(".{PROJECT_EXTENSION}"))
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(&root).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_sent) {
        let entry =
            entry.map_err(|cause| Error::io(cause.path().unwrap_or(folder).to_owned())(cause.into()))?;
        if entry.file_type().is_file() {
            let steps = entry.path().iter().skip(root.iter().count()).map(|step| step.to_string_lossy());
            files.push(FolderFile { name: steps.collect::<Vec<_>>().join("/"), path: entry.into_path() });
        }
        if files.len() > MAX_FILES {
            return Err(Error::TooManyFiles(folder.into()));
        }
    }
    Ok(files)
}
