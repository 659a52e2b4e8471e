//! The project file: one SQLite database, which several processes may have open.
//!
//! Every write is one short `BEGIN IMMEDIATE` transaction. Edits, labels and rewards are only ever added.
//! Settings, traces and policy state are JSON whose meaning belongs to the caller.

#![warn(missing_docs)]

mod backup_folder;
mod backups;
mod campaigns;
mod columns;
mod comments;
mod copies;
mod dismissals;
mod documents;
mod edits;
mod entries;
mod error;
mod experiences;
mod facts;
mod file;
mod importing;
mod label_rewards;
mod labelling;
mod leases;
mod locks;
mod log;
mod memory;
mod migrations;
mod monitoring;
mod notes;
mod outputs;
mod pairs;
mod paths;
mod proposals;
mod queries;
mod redacting;
mod resources;
mod reviewed;
mod rewards;
mod schema;
mod secrets;
mod segment_matching;
mod segments;
mod sessions;
mod sharing;
mod split_merge;
mod suggestions;
mod syncing;
mod terms;
mod trainings;
mod undo;

use std::path::Path;

use rusqlite::{Connection, Transaction, TransactionBehavior};

pub use backup_folder::{Backup, Backups};
pub use backups::Occasion;
pub use comments::Comment;
pub use documents::{Document, Scope};
pub use edits::{Edit, EditKind, EditRecord, Saved};
pub use entries::{ListedEntry, Revision};
pub use error::{Error, Result};
pub use experiences::PolicyExperience;
pub use file::Access;
pub use importing::NewDocument;
pub use label_rewards::LabelledCandidate;
pub use log::{LogEntry, LogFilter};
pub use memory::{Coverage, MIN_SHOWN_SCORE, MemoryHit};
pub use migrations::FORMAT_VERSION;
pub use monitoring::StoredTrace;
pub use notes::Verdict;
pub use pairs::LanguagePair;
pub use proposals::{NewCandidate, Proposal};
pub use redacting::SegmentTrace;
pub use resources::{Entry, ImportedResource, Resource, ResourceRow};
pub use reviewed::{Reviewed, ReviewedCandidate};
pub use rewards::{Origin, PostEditScorer, Reward, Snapshot};
pub use schema::is_project_header;
pub use segments::{Conflict, FilledFrom, Segment, Status};
pub use sessions::Session;
pub use sharing::{Shareable, Sharing};
pub use suggestions::{NewSuggestion, Suggestion};
pub use terms::TYPED;

/// The purpose of a session that writes drafts again, after the memory has changed.
pub const REDRAFT: &str = "redraft";

/// The purpose of a session that fills segments from the memory, and runs no model.
pub const PRETRANSLATE: &str = "pretranslate";

/// An open project or library. Each module of this crate adds the methods for its own tables.
pub struct Store {
    connection: Connection,
    scorer: PostEditScorer,
    /// The file behind the connection. `None` for a project in memory.
    file: Option<file::ProjectFile>,
    /// The SQL condition that a row of the memory, the terms or the notes must meet to be read.
    visible: &'static str,
    /// The name that signs edits, comments and terms.
    author: String,
}

impl Store {
    /// Opens a project, and brings it to the current format. A damaged file is refused and left as it is.
    pub fn open(
        path: &Path,
        access: Access,
        backups: Option<Backups>,
        scorer: PostEditScorer,
    ) -> Result<Self> {
        let (file, connection) = file::ProjectFile::open(path, access, backups)?;
        Ok(Self { connection, scorer, file: Some(file), visible: "true", author: String::new() })
    }

    /// Makes a project without a file, which lasts as long as the value.
    pub fn in_memory(scorer: PostEditScorer) -> Result<Self> {
        let mut connection = Connection::open_in_memory()?;
        schema::prepare(&mut connection, true, migrations::MIGRATIONS)?;
        Ok(Self { connection, scorer, file: None, visible: "true", author: String::new() })
    }

    /// Sets the name that signs all later edits, comments and terms.
    pub fn set_author(&mut self, author: String) {
        self.author = author;
    }

    /// The name that signs edits, comments and terms.
    pub fn author(&self) -> &str {
        &self.author
    }

    /// Stops reading private entries, for a file that serves another project as a library.
    pub fn hide_private_entries(&mut self) {
        self.visible = "NOT is_private";
    }

    /// Whether every write would be refused.
    pub fn is_read_only(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.is_read_only)
    }

    /// Has the file checked before its next write. To be called when a query has met damage.
    pub fn mark_suspect(&mut self) {
        if let Some(file) = &mut self.file {
            file.mark_suspect();
        }
    }

    /// Runs `change` in one transaction, which is rolled back if it fails.
    fn write<T>(&mut self, change: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let canonical_path = self.file.as_ref().and_then(|file| file.canonical_path.clone());
        self.checked_write(|connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            if let Some(canonical_path) = canonical_path {
                copies::record_path(&transaction, &canonical_path)?;
            }
            let result = change(&transaction)?;
            transaction.commit()?;
            Ok(result)
        })
    }

    /// Writes to a cache. That only saves time, so a read-only project does without.
    fn write_cache(&mut self, change: impl FnOnce(&Transaction) -> Result<()>) -> Result<()> {
        if self.is_read_only() { Ok(()) } else { self.write(change) }
    }

    /// Runs `change` only if the file is writable and known to be sound.
    fn checked_write<T>(&mut self, change: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        if let Some(file) = &mut self.file
            && let Some(former) = file.prepare_write(&mut self.connection)?
        {
            let path = file.path.clone();
            self.carry_over(&former, &path)?;
        }
        let result = change(&mut self.connection)?;
        self.file.iter_mut().for_each(file::ProjectFile::mark_sound);
        Ok(result)
    }
}

#[cfg(test)]
mod tests;
