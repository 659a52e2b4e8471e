//! An open project file, with the libraries that it links to.

mod cache;
pub mod links;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use files::PROJECT_EXTENSION;
use home::{Home, Settings};
use ids::{DocumentId, SegmentId};
use serde::{Deserialize, Serialize};
use store::Backups;
use store::{Access, LanguagePair, PostEditScorer, Reward, Scope, Session, Store};
use text::Language;

use crate::document::Document;
use crate::error::{Error, Result};
use crate::trace::Trace;

pub(crate) const POST_EDIT_SCORER: PostEditScorer =
    PostEditScorer { name: quality::POST_EDIT_SCORER, score: quality::post_edit_score };
/// The purpose of a session that translates a document.
pub const TRANSLATE: &str = "translate";
/// The purpose of a session that only tries a model, and leaves the document's settings as they are.
pub const COMPARE: &str = "compare";
/// The name of the project's fact that holds its [`Privacy`].
const PRIVACY: &str = "privacy";
const DEFAULT_DOMAIN: &str = "general";

/// An open project file. Clones share one connection, and the file is closed when the last is dropped.
#[derive(Clone)]
pub struct Project {
    path: Option<PathBuf>,
    store: Arc<Mutex<Store>>,
    opened_links: Arc<Mutex<Vec<links::Opened>>>,
    cache: Arc<Mutex<cache::Cache>>,
}

impl fmt::Debug for Project {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Project").field(&self.path).finish()
    }
}

impl Project {
    /// The extension of a project's file.
    pub const EXTENSION: &str = PROJECT_EXTENSION;

    /// Opens an existing project. A read-only file is opened for reading.
    pub fn open(path: &Path) -> Result<Self> {
        Self::with_access(path, Access::Write)
    }

    /// Opens a project, creating its file if need be.
    pub fn open_or_create(path: &Path) -> Result<Self> {
        Self::with_access(path, Access::Create)
    }

    pub(crate) fn with_access(path: &Path, access: Access) -> Result<Self> {
        Self::new(Some(path), Store::open(path, access, Some(backups_of(path)), POST_EDIT_SCORER))
    }

    /// Makes a project that has no file.
    pub fn in_memory() -> Result<Self> {
        Self::new(None, Store::in_memory(POST_EDIT_SCORER))
    }

    /// Makes a project from the result of opening a store. A failure names `path`.
    pub fn new(path: Option<&Path>, store: store::Result<Store>) -> Result<Self> {
        let mut store = store.map_err(|cause| in_project(path, cause))?;
        store.set_author(Home::from_environment().author());
        Ok(Self {
            path: path.map(Into::into),
            store: Arc::new(Mutex::new(store)),
            opened_links: Arc::default(),
            cache: Arc::default(),
        })
    }

    /// Closes the file when the program ends. It waits for a write that is in progress, and lets no job that
    /// is slow to stop begin another. Every clone is empty from then on.
    pub fn close(self) -> Result<()> {
        self.with_store(|store| Store::in_memory(POST_EDIT_SCORER).map(|empty| *store = empty))?;
        self.open_links().map(drop)
    }

    /// Sets the name that signs all later work in the project.
    pub fn set_author(&self, author: String) {
        self.store.lock().unwrap_or_else(PoisonError::into_inner).set_author(author);
    }

    /// Whether the project was opened for reading only.
    pub fn is_read_only(&self) -> bool {
        self.store.lock().unwrap_or_else(PoisonError::into_inner).is_read_only()
    }

    /// The path of the project's file. `None` for a project in memory.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The id and the name of each document.
    pub fn document_names(&self) -> Result<Vec<(DocumentId, String)>> {
        self.with_store(|store| store.document_names())
    }

    /// The documents that were not removed, oldest first.
    pub fn documents(&self) -> Result<Vec<Document>> {
        Ok(self.with_store(|store| store.documents())?.into_iter().map(Into::into).collect())
    }

    /// The document with this id. Fails if there is none, or it was removed.
    pub fn document(&self, id: DocumentId) -> Result<Document> {
        let found = self.documents()?.into_iter().find(|document| document.id == id);
        found.ok_or_else(|| in_project(self.path(), store::Error::NotFound("such document")))
    }

    /// A letter for each segment: `b` if it is blank, `l` if it is locked, and else the first of its status.
    pub fn outline(&self, document: DocumentId) -> Result<String> {
        self.with_store(|store| store.outline(document))
    }

    /// The document's language pair and domain.
    pub fn scope(&self, document: DocumentId) -> Result<Scope> {
        self.with_store(|store| store.scope(document))
    }

    /// The record of how the segment was translated, if it has one.
    pub fn trace(&self, segment: SegmentId) -> Result<Option<Trace>> {
        self.with_store(|store| store.trace(segment))
    }

    /// The document's sessions, oldest first.
    pub fn sessions(&self, document: DocumentId) -> Result<Vec<Session<Settings>>> {
        self.with_store(|store| store.sessions(document))
    }

    /// The logged rewards of the document's language pair and domain, oldest first, and then those that
    /// labels give.
    pub fn rewards(&self, document: DocumentId) -> Result<Vec<Reward>> {
        let scope = self.scope(document)?;
        self.with_store(|store| Ok([store.rewards(&scope, 0)?, store.label_rewards(&scope)?].concat()))
    }

    /// Whether personal data is hidden from the models, in every job on any of the project's text.
    pub fn pseudonymizes(&self) -> Result<bool> {
        Ok(self.privacy()?.is_on)
    }

    /// Whether and how the project hides personal data.
    pub fn privacy(&self) -> Result<Privacy> {
        self.with_store(|store| store.fact(PRIVACY))
    }

    /// Records whether and how personal data is hidden. Returns whether that is a change.
    pub(crate) fn store_privacy(&self, privacy: &Privacy) -> Result<bool> {
        if self.privacy()? == *privacy {
            return Ok(false);
        }
        self.with_store(|store| store.set_fact(PRIVACY, privacy))?;
        Ok(true)
    }

    /// Reads a segment as it is stored, without the findings and terms that a front end is shown.
    pub fn stored_segment(&self, segment: SegmentId) -> Result<store::Segment> {
        self.with_store(|store| store.segment(segment))
    }

    /// Reads a document's segments as they are stored, in order.
    pub fn stored_segments(&self, document: DocumentId) -> Result<Vec<store::Segment>> {
        self.with_store(|store| store.segments(document))
    }

    /// Returns the value that is kept in memory under `key`. `make` makes it anew unless it has these `versions`.
    pub fn cached<Key: Eq + std::hash::Hash + Send + 'static, Value: Send + Sync + 'static, Failure>(
        &self,
        key: Key,
        versions: cache::Versions,
        make: impl FnOnce() -> std::result::Result<Value, Failure>,
    ) -> std::result::Result<Arc<Value>, Failure> {
        if let Some((known, value)) = self.cache().table::<Key, Value>().get(&key)
            && *known == versions
        {
            return Ok(value.clone());
        }
        let value = Arc::new(make()?);
        self.cache().table().insert(key, (versions, value.clone()));
        Ok(value)
    }

    /// Drops all values that [`Self::cached`] has kept.
    pub(crate) fn clear_cache(&self) {
        *self.cache() = cache::Cache::default();
    }

    fn cache(&self) -> std::sync::MutexGuard<'_, cache::Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Copies into `library` whatever `sharing` allows and the library lacks.
    pub(crate) fn copy_into(&self, library: &Self, sharing: store::Sharing) -> Result<()> {
        library.with_store(|theirs| {
            self.store.lock().unwrap_or_else(PoisonError::into_inner).share(theirs, sharing)
        })
    }

    /// Runs `action` on the store, under its lock. A failure names the project's file.
    pub fn with_store<T>(&self, action: impl FnOnce(&mut Store) -> store::Result<T>) -> Result<T> {
        // A panic rolls its transaction back, so the store is still sound.
        let mut store = self.store.lock().unwrap_or_else(PoisonError::into_inner);
        let result = action(&mut store);
        if matches!(result, Err(store::Error::Damaged)) {
            store.mark_suspect();
        }
        result.map_err(|cause| in_project(self.path(), cause))
    }
}

/// Normalizes a domain that the user typed: trimmed and in lower case, or `general` if it is missing or
/// blank.
pub fn domain_named(typed: Option<&str>) -> String {
    typed
        .map(|typed| typed.trim().to_lowercase())
        .filter(|typed| !typed.is_empty())
        .unwrap_or_else(|| DEFAULT_DOMAIN.into())
}

pub(crate) fn in_project(path: Option<&Path>, cause: store::Error) -> Error {
    Error::Store { name: path.map_or("the project".into(), |path| path.display().to_string()), cause }
}

/// Whether a project hides personal data. Projects store it: add fields only with a default.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Privacy {
    /// Whether personal data is hidden from the models.
    pub is_on: bool,
    /// The model that finds names to hide, as in [`Settings::name_model`].
    pub name_model: Option<String>,
}

pub(crate) fn backups_of(project: &Path) -> Backups {
    Backups::of(project, &Home::from_environment().folder().join("backups"))
}

/// Makes a language pair.
pub fn pair(from: &Language, to: &Language) -> LanguagePair {
    LanguagePair { from: from.clone(), to: to.clone() }
}
