//! The project file: one SQLite database, which several processes may have open.
//!
//! Every write is one short `BEGIN IMMEDIATE` transaction. Edits, labels and rewards are only ever added.
//! Settings, traces and policy state are JSON whose meaning belongs to the caller.

mod annotations;
mod columns;
mod documents;
mod edits;
mod error;
mod facts;
mod importing;
mod label_rewards;
mod labelling;
mod leases;
mod lessons;
mod log;
mod memory;
mod notes;
mod outputs;
mod pairs;
mod proposals;
mod reshaping;
mod reviewed;
mod rewards;
mod runs;
mod schema;
mod secrets;
mod segments;
mod sessions;
mod sharing;
mod terms;
mod trainings;
mod undo;

use std::path::Path;

use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior};

pub use annotations::Comment;
pub use documents::{Document, Scope};
pub use edits::{Edit, EditKind, EditRecord, Saved};
pub use error::{Error, Result};
pub use importing::NewDocument;
pub use label_rewards::Judged;
pub use lessons::Lesson;
pub use log::{LogEntry, LogFilter};
pub use memory::{Found, Holding};
pub use notes::Verdict;
pub use pairs::Pair;
pub use proposals::{NewCandidate, Proposal};
pub use reviewed::{Reviewed, ReviewedCandidate};
pub use rewards::{Origin, PostEditScorer, Reward, Snapshot};
pub use runs::StoredTrace;
pub use schema::FORMAT_VERSION;
pub use segments::{FilledFrom, Segment, Status};
pub use sessions::Session;

pub struct Store {
    connection: Connection,
    scorer: PostEditScorer,
}

impl Store {
    /// Opens a project, and brings it to the current format.
    pub fn open(path: &Path, may_create: bool, scorer: PostEditScorer) -> Result<Self> {
        if !may_create && !path.exists() {
            return Err(Error::Missing);
        }
        // An absolute path is never taken for a URI or for ":memory:".
        let path = std::path::absolute(path).map_err(|_| Error::Missing)?;
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE
            | OpenFlags::SQLITE_OPEN_CREATE
            | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut connection = Connection::open_with_flags(path, flags)?;
        schema::prepare(&mut connection, may_create, schema::MIGRATIONS)?;
        Ok(Self { connection, scorer })
    }

    /// A project that lasts as long as the value.
    pub fn in_memory(scorer: PostEditScorer) -> Result<Self> {
        let mut connection = Connection::open_in_memory()?;
        schema::prepare(&mut connection, true, schema::MIGRATIONS)?;
        Ok(Self { connection, scorer })
    }

    fn write<T>(&mut self, change: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let result = change(&transaction)?;
        transaction.commit()?;
        Ok(result)
    }
}

#[cfg(test)]
mod tests;
