//! The project as a file: opening it, and knowing that it is sound before anything is written to it.

use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags};
use tempfile::TempDir;

use crate::migrations::MIGRATIONS;
use crate::paths::{JOURNALS, copy_bytes, for_sqlite, with_ending};
use crate::{Backups, Error, FORMAT_VERSION, Result, schema};

/// How a project file is opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Reading and writing. The file is created if need be.
    Create,
    /// Reading and writing, or only reading if the file or its folder is read-only.
    Write,
    /// Reading only.
    Read,
}

pub(crate) struct ProjectFile {
    pub path: PathBuf,
    pub backups: Option<Backups>,
    pub is_read_only: bool,
    /// The file's canonical path. `None` for a backup, or another file that is not the user's.
    pub canonical_path: Option<String>,
    /// The file's size and time when it was last known to be sound. Checking a large file takes seconds, so
    /// it is done only if something other than Tarjuman has changed these.
    sound_stamp: Option<String>,
    /// The open file's inode, which tells the file that is open from one that a sync program has put in its
    /// place.
    inode: u64,
    /// The folder of the copy that is read in place of a read-only file of an older format.
    copy: Option<TempDir>,
}

impl ProjectFile {
    pub fn open(path: &Path, access: Access, backups: Option<Backups>) -> Result<(Self, Connection)> {
        // An absolute path is never taken for a URI or for ":memory:".
        let path = std::path::absolute(path).map_err(|_| Error::Missing)?;
        if !path.exists() {
            if access != Access::Create {
                return Err(Error::Missing);
            }
            if let Some(backups) = &backups {
                backups.set_aside();
            }
        }
        let is_read_only = access == Access::Read || is_write_protected(&path);
        let mut file = Self {
            path,
            backups,
            is_read_only,
            canonical_path: None,
            sound_stamp: None,
            inode: 0,
            copy: None,
        };
        let was_project = file.stored_stamp().is_some();
        let connection = if is_read_only {
            file.connect_for_reading()
        } else {
            file.connect(access == Access::Create && !was_project)
        };
        if file.backups.is_some() {
            file.canonical_path =
                dunce::canonicalize(&file.path).ok().map(|path| path.to_string_lossy().into());
        }
        match connection {
            Err(Error::Foreign) if was_project => Err(Error::Damaged),
            connection => Ok((file, connection?)),
        }
    }

    fn connect(&mut self, may_create: bool) -> Result<Connection> {
        let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        flags.set(OpenFlags::SQLITE_OPEN_CREATE, may_create);
        let mut connection = Connection::open_with_flags(for_sqlite(&self.path), flags)?;
        schema::version(&connection, may_create, MIGRATIONS)?;
        self.check(&connection)?;
        schema::prepare(&mut connection, may_create, MIGRATIONS)?;
        self.inode = inode(&self.metadata()?);
        self.mark_sound();
        Ok(connection)
    }

    fn connect_for_reading(&mut self) -> Result<Connection> {
        if !has_old_log(&self.path) {
            let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
            let connection = Connection::open_with_flags(for_sqlite(&self.path), flags)?;
            match schema::version(&connection, false, MIGRATIONS) {
                Ok(FORMAT_VERSION) => {
                    self.check(&connection)?;
                    self.mark_sound();
                    return Ok(connection);
                }
                Ok(_) | Err(Error::ReadOnly) => {}
                Err(failure) => return Err(failure),
            }
        }
        // Migrating a file, or rolling back a write that was killed, needs a place that can be written.
        let folder = TempDir::new().map_err(Error::Io)?;
        let copy = folder.path().join("project");
        for ending in [""].into_iter().chain(JOURNALS) {
            let original = with_ending(&self.path, ending);
            if original.exists() {
                copy_bytes(&original, &with_ending(&copy, ending)).map_err(Error::Io)?;
            }
        }
        let (_, connection) = Self::open(&copy, Access::Write, None)?;
        self.copy = Some(folder);
        Ok(connection)
    }

    /// Fails unless the file may be written. If another file has taken its place, `connection` is opened on that,
    /// and the one on the former file is returned.
    pub fn prepare_write(&mut self, connection: &mut Connection) -> Result<Option<Connection>> {
        if self.is_read_only {
            return Err(Error::ReadOnly);
        }
        let is_replaced = inode(&self.metadata()?) != self.inode;
        if !is_replaced && self.is_known_sound() {
            return Ok(None);
        }
        let new = self.connect(false).map_err(|failure| match failure {
            Error::Foreign => Error::Damaged,
            failure => failure,
        })?;
        Ok(Some(std::mem::replace(connection, new)).filter(|_| is_replaced))
    }

    fn check(&self, connection: &Connection) -> Result<()> {
        if self.is_known_sound() {
            return Ok(());
        }
        let verdict: String = connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        if verdict == "ok" { Ok(()) } else { Err(Error::Damaged) }
    }

    fn is_known_sound(&self) -> bool {
        let stamp = self.stamp();
        stamp.is_some() && (stamp == self.sound_stamp || stamp == self.stored_stamp())
    }

    /// Records that the file is sound as it now is. To be called after each write.
    pub fn mark_sound(&mut self) {
        self.set_stamp(self.stamp().unwrap_or_default());
    }

    /// Has the file checked before the next write.
    pub fn mark_suspect(&mut self) {
        self.set_stamp(String::new());
    }

    fn set_stamp(&mut self, stamp: String) {
        if let Some(backups) =
            self.backups.as_ref().filter(|backups| backups.stamp().as_ref() != Some(&stamp))
        {
            backups.set_stamp(&stamp);
        }
        self.sound_stamp = Some(stamp);
    }

    fn stamp(&self) -> Option<String> {
        let metadata = self.metadata().ok()?;
        Some(format!("{} {} {:?}", inode(&metadata), metadata.len(), metadata.modified().ok()?))
    }

    fn stored_stamp(&self) -> Option<String> {
        self.backups.as_ref()?.stamp()
    }

    fn metadata(&self) -> Result<Metadata> {
        self.path.metadata().map_err(|_| Error::Missing)
    }
}

fn is_write_protected(path: &Path) -> bool {
    let (Ok(metadata), Some(folder)) = (path.metadata(), path.parent()) else { return false };
    let takes_no_journal = tempfile::tempfile_in(folder).is_err_and(|cause| {
        matches!(cause.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
    });
    metadata.is_file() && (metadata.permissions().readonly() || takes_no_journal)
}

/// Whether the header says that the file uses a write-ahead log, as those up to format 6 do. Even a reader
/// would leave that log's files beside it.
fn has_old_log(path: &Path) -> bool {
    use std::io::Read;
    let mut header = [0; 19];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok() && header[18] == 2
}

#[cfg(unix)]
fn inode(metadata: &Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::ino(metadata)
}

/// Always zero, as Windows does not let an open file be replaced.
#[cfg(not(unix))]
fn inode(_: &Metadata) -> u64 {
    0
}
