//! The files that lie beside a project file, and copying them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::backup_folder::since_epoch;

/// The endings of the files in which SQLite keeps a write that is not finished, or an older release's log.
pub(crate) const JOURNALS: [&str; 2] = ["-journal", "-wal"];

/// Copies a file. Unlike `fs::copy`, it does not pass a write protection on.
pub(crate) fn copy_bytes(from: &Path, to: &Path) -> std::io::Result<()> {
    std::io::copy(&mut fs::File::open(from)?, &mut fs::File::create(to)?).map(drop)
}

/// Appends `ending` to a path, whatever its extension.
pub(crate) fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// The name under which a version of the project that is replaced now stays beside it.
pub(crate) fn replaced_path(project: &Path) -> PathBuf {
    with_ending(project, &format!(".replaced-{}.bak", since_epoch(SystemTime::now()).as_millis()))
}

/// The earlier versions that lie beside a project, with their journals.
pub(crate) fn earlier_versions(project: &Path) -> Vec<PathBuf> {
    let project = dunce::canonicalize(project).unwrap_or_else(|_| project.into());
    let (Some(folder), Some(name)) = (project.parent(), project.file_name()) else { return Vec::new() };
    let is_version = |other: &str| {
        let ending = other.strip_prefix(&*name.to_string_lossy())?;
        let numbered = ending.strip_prefix(".replaced-").or(ending.strip_prefix(".format-"))?;
        Some(numbered.trim_start_matches(|digit: char| digit.is_ascii_digit()).starts_with(".bak"))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let versions = entries.filter(|entry| is_version(&entry.file_name().to_string_lossy()) == Some(true));
    versions.map(|entry| entry.path()).collect()
}

/// An absolute path in the form that SQLite can open. On Windows, a long one must begin with `\\?\`.
pub(crate) fn for_sqlite(path: &Path) -> PathBuf {
    // Windows allows 260 characters, and the endings of a journal or a copy need some of them.
    const MAX_PLAIN_LENGTH: usize = 220;
    let verbatim = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    let is_long = cfg!(windows) && path.as_os_str().len() > MAX_PLAIN_LENGTH;
    is_long.then(verbatim).flatten().unwrap_or_else(|| path.into())
}
