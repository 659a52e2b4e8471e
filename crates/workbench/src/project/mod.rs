//! A project: documents, their translations, and all that was learned on the way.

mod checks;
mod editing;
mod exchange;
mod export;
mod finding;
mod library;
mod memory;
mod notes;
mod statistics;
mod terms;
mod views;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ensemble::{PolicyKind, Preset};
use store::{NewDocument, PostEditScorer, Reward, Scope, Session, Store};
use text::Language;

pub use checks::{Check, Finding};
pub use exchange::{Imported, Resource, ResourceFile};
pub use export::Exported;
pub use finding::{Filter, Query, Selection, Side};
pub(crate) use library::Inheritance;
pub use library::LibraryInfo;
pub(crate) use memory::pair;
pub use memory::{Concordance, MemoryMatch};
pub(crate) use notes::place_of;
pub use statistics::{Band, Statistics};
pub(crate) use terms::term_flags;
pub use views::{Document, Saved, Segment};

use crate::learner::Learner;
use crate::pipeline::COMPARE;
use crate::{Error, Result, Settings, Source, Standing, Trace};

const SCORER: PostEditScorer =
    PostEditScorer { name: quality::POST_EDIT_SCORER, score: quality::post_edit_score };
/// The purpose of a session that translates a document.
pub(crate) const TRANSLATE: &str = "translate";
const DEFAULT_DOMAIN: &str = "general";

/// Clones share one connection. The file is closed when the last is dropped.
#[derive(Clone)]
pub struct Project {
    path: Option<PathBuf>,
    store: Arc<Mutex<Store>>,
    attached: Arc<Mutex<library::Attached>>,
}

impl fmt::Debug for Project {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Project").field(&self.path).finish()
    }
}

impl Project {
    pub const EXTENSION: &str = "tarjuman";

    pub fn open(path: &Path) -> Result<Self> {
        Self::new(Some(path), Store::open(path, false, SCORER))
    }

    pub fn open_or_create(path: &Path) -> Result<Self> {
        Self::new(Some(path), Store::open(path, true, SCORER))
    }

    /// A project that leaves no file.
    pub fn in_memory() -> Result<Self> {
        Self::new(None, Store::in_memory(SCORER))
    }

    fn new(path: Option<&Path>, store: store::Result<Store>) -> Result<Self> {
        let store = store.map_err(|cause| in_project(path, cause))?;
        Ok(Self { path: path.map(Into::into), store: Arc::new(Mutex::new(store)), attached: Arc::default() })
    }

    /// For a program that is ending: leaves one complete file even if a job is slow to stop. Every clone is
    /// empty from then on.
    pub fn close(self) -> Result<()> {
        self.with_store(|store| Store::in_memory(SCORER).map(|empty| *store = empty))?;
        *self.attached.lock().unwrap_or_else(PoisonError::into_inner) = Default::default();
        Ok(())
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Adds a document, or brings an earlier import of it up to date and keeps all of its work.
    /// Policies learn for each `domain` apart.
    pub fn import(&self, source: &Source, to: &Language, domain: Option<&str>) -> Result<Document> {
        let known_domain = self.find(source, to)?.map(|document| document.domain);
        let domain =
            domain_named(domain.filter(|typed| !typed.trim().is_empty()).or(known_domain.as_deref()));
        let content = source.content_for(to)?;
        let new = NewDocument {
            name: &source.name,
            path: source.path.as_deref().and_then(Path::to_str),
            scope: &Scope { from: source.language().clone(), to: to.clone(), domain },
            format: &source.format().to_string(),
            skeleton: &content.skeleton,
            segments: &content.segments,
            briefs: &content.briefs,
            existing: content.existing(),
        };
        self.document(self.with_store(|store| store.import(&new, |old| source.is_imported_as(old, to)))?)
    }

    /// The document that [`Project::import`] would bring up to date.
    pub fn find(&self, source: &Source, to: &Language) -> Result<Option<Document>> {
        let documents = self.with_store(|store| store.documents())?;
        Ok(documents.into_iter().find(|document| source.is_imported_as(document, to)).map(Into::into))
    }

    pub fn documents(&self) -> Result<Vec<Document>> {
        Ok(self.with_store(|store| store.documents())?.into_iter().map(Into::into).collect())
    }

    pub fn document(&self, id: i64) -> Result<Document> {
        let found = self.documents()?.into_iter().find(|document| document.id == id);
        found.ok_or_else(|| in_project(self.path(), store::Error::NotFound("such document")))
    }

    /// Takes a document out of sight. Importing it again brings it back with its work.
    pub fn remove_document(&self, document: i64) -> Result<()> {
        self.with_store(|store| store.remove_document(document))
    }

    pub fn segments(&self, document: i64) -> Result<Vec<Segment>> {
        self.views(self.with_store(|store| store.segments(document))?)
    }

    /// Those that have these numbers, in order.
    pub fn segments_numbered(&self, document: i64, numbers: &[u32]) -> Result<Vec<Segment>> {
        let positions: Vec<u32> = numbers.iter().filter_map(|number| number.checked_sub(1)).collect();
        self.views(self.with_store(|store| store.segments_at(document, &positions))?)
    }

    /// A letter for each segment: `b` if it is blank, `l` if it is locked, and else the first of its status.
    pub fn outline(&self, document: i64) -> Result<String> {
        self.with_store(|store| store.outline(document))
    }

    pub(crate) fn scope(&self, document: i64) -> Result<Scope> {
        self.with_store(|store| store.scope(document))
    }

    pub fn trace(&self, segment: i64) -> Result<Option<Trace>> {
        self.with_store(|store| store.trace(segment))
    }

    /// Oldest first.
    pub fn sessions(&self, document: i64) -> Result<Vec<Session<Settings>>> {
        self.with_store(|store| store.sessions(document))
    }

    /// Those that the document was last translated with.
    pub fn settings(&self, document: i64) -> Result<Option<Settings>> {
        let last = self.sessions(document)?.into_iter().rfind(|session| session.purpose != COMPARE);
        Ok(last.map(|session| session.settings))
    }

    /// The log of the document's language pair and domain, oldest first, and then what the labels come to.
    pub fn rewards(&self, document: i64) -> Result<Vec<Reward>> {
        let scope = self.scope(document)?;
        self.with_store(|store| Ok([store.rewards(&scope, 0)?, store.label_rewards(&scope)?].concat()))
    }

    /// How the arms have done in the document's language pair and domain, the best first.
    pub fn standings(&self, document: i64) -> Result<Vec<Standing>> {
        Learner::load(self, self.scope(document)?, PolicyKind::Ucb, Preset::Default, None)?.standings()
    }

    pub(crate) fn with_store<T>(&self, action: impl FnOnce(&mut Store) -> store::Result<T>) -> Result<T> {
        // A panic rolls its transaction back, so the store is still sound.
        let mut store = self.store.lock().unwrap_or_else(PoisonError::into_inner);
        action(&mut store).map_err(|cause| in_project(self.path(), cause))
    }
}

pub(crate) fn domain_named(typed: Option<&str>) -> String {
    typed
        .map(|typed| typed.trim().to_lowercase())
        .filter(|typed| !typed.is_empty())
        .unwrap_or_else(|| DEFAULT_DOMAIN.into())
}

fn in_project(path: Option<&Path>, cause: store::Error) -> Error {
    Error::Project { name: path.map_or("the project".into(), |path| path.display().to_string()), cause }
}
