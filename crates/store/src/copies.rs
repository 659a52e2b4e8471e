//! Telling a copy of a project from its original, so that what is removed in one stays in the libraries for
//! the other.

use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use crate::queries::Queries;
use crate::{Result, Store, facts};

/// The fact that holds the path at which the file was last written.
const LAST_PATH: &str = "place";
/// The fact that a copy adds to the identity that it shares with its original.
const SUFFIX: &str = "copy suffix";

impl Store {
    /// The name under which the project's entries stand, in it and in libraries.
    pub fn owner(&self) -> Result<String> {
        owner(&self.connection)
    }
}

pub(crate) fn owner(connection: &Connection) -> Result<String> {
    Ok(facts::identity(connection)? + &facts::get::<String>(connection, SUFFIX)?)
}

/// Records the file's path before a write, and gives a copy an owner's name of its own. A file is a copy, and
/// has not just moved, if its original is still in place.
pub(crate) fn record_path(connection: &Connection, path: &str) -> Result<()> {
    let last: String = facts::get(connection, LAST_PATH)?;
    if last == path {
        return Ok(());
    }
    let old = owner(connection)?;
    if !last.is_empty() && owner_at(Path::new(&last), path).as_ref() == Some(&old) {
        let sql = "INSERT OR REPLACE INTO facts VALUES (?, json_quote('/x' || hex(randomblob(4))))";
        connection.run(sql, [SUFFIX])?;
        let names = (&old, owner(connection)?);
        let sql =
            "UPDATE units SET owner = ?2, segment = ?2 || substr(segment, length(?1) + 1) WHERE owner = ?1";
        connection.run(sql, names.clone())?;
        connection.run("UPDATE terms SET owner = ?2 WHERE owner = ?1", names.clone())?;
        connection.run("UPDATE notes SET owner = ?2 WHERE owner = ?1", names)?;
    }
    facts::set(connection, LAST_PATH, &path)
}

/// The owner's name of the project at `path`. `None` if it holds no project, or now leads to the file at
/// `own_path`.
fn owner_at(path: &Path, own_path: &str) -> Option<String> {
    let path = dunce::canonicalize(path).ok().filter(|path| path != Path::new(own_path))?;
    owner(&Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY).ok()?).ok()
}
