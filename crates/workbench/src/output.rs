//! Writing a file so that a failure leaves what was there.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// A place that is known to take a file.
pub struct OutputFile {
    path: PathBuf,
}

impl OutputFile {
    /// Fails now, not after an hour's work, if the file cannot be written.
    pub fn new(path: &Path) -> Result<Self> {
        let output = Self { path: path.into() };
        let probe = match fs::metadata(path) {
            Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(found) if !found.is_file() => Ok(()),
            Ok(found) if found.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
            _ => draft_beside(&output.real_path()).map(drop).map_err(|cause| cause.kind().into()),
        };
        probe.map_err(Error::file(path))?;
        Ok(output)
    }

    /// Fails if this is `other`, of which `what` says what it is.
    pub fn must_not_be(&self, other: &Path, what: &'static str) -> Result<()> {
        let same_name = std::path::absolute(&self.path).ok() == std::path::absolute(other).ok();
        if same_name || self.path.is_file() && same_file::is_same_file(&self.path, other).unwrap_or(false) {
            return Err(Error::WouldOverwrite { path: self.path.clone(), what });
        }
        Ok(())
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let write = || {
            let existing = fs::metadata(&self.path).ok();
            if existing.as_ref().is_some_and(|found| !found.is_file()) {
                return fs::write(&self.path, bytes);
            }
            let path = self.real_path();
            let mut draft = draft_beside(&path)?;
            draft.write_all(bytes)?;
            existing.map(|found| draft.as_file().set_permissions(found.permissions())).transpose()?;
            draft.as_file().sync_all()?;
            draft.persist(path).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(Error::file(&self.path))
    }

    /// A link is written through, not replaced.
    fn real_path(&self) -> PathBuf {
        self.path.canonicalize().unwrap_or_else(|_| self.path.clone())
    }
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let path = std::path::absolute(path)?;
    // Unlike a temporary file's, its permissions are those of any new file.
    tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), |draft| fs::File::create_new(draft))
}
