//! A project: documents, their translations, and all that was learned on the way.

mod export;
mod views;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ensemble::{PolicyKind, Preset};
use store::{Edit, EditRecord, NewDocument, PostEditScorer, Reward, Scope, Session, Store};
use text::Language;

pub use export::Exported;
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
        Ok(Self { path: path.map(Into::into), store: Arc::new(Mutex::new(store)) })
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Adds a document, or brings an earlier import of it up to date and keeps all of its work.
    /// Policies learn for each `domain` apart.
    pub fn import(&self, source: &Source, to: &Language, domain: Option<&str>) -> Result<Document> {
        let known_domain = self.find(source, to)?.map(|document| document.domain);
        let domain = domain.map(|typed| typed.trim().to_lowercase()).filter(|typed| !typed.is_empty());
        let domain = domain.or(known_domain).unwrap_or_else(|| DEFAULT_DOMAIN.into());
        let new = NewDocument {
            name: &source.name,
            path: source.path.as_deref().and_then(Path::to_str),
            scope: &Scope { from: source.language.clone(), to: to.clone(), domain },
            format: &source.format_name(),
            skeleton: &source.content.skeleton,
            segments: source.segments(),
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

    pub fn segments(&self, document: i64) -> Result<Vec<Segment>> {
        Ok(self.with_store(|store| store.segments(document))?.into_iter().map(Into::into).collect())
    }

    /// Stores the text exactly as it is. A confirmation rewards the segment's candidates at once.
    pub fn save(&self, edit: &Edit) -> Result<Saved> {
        self.with_store(|store| store.save(edit)).map(Into::into)
    }

    /// Takes back the document's last edit and any reward that it gave. Returns the segment that changed.
    pub fn undo(&self, document: i64) -> Result<Option<Segment>> {
        Ok(self.with_store(|store| store.undo(document))?.map(Into::into))
    }

    pub fn redo(&self, document: i64) -> Result<Option<Segment>> {
        Ok(self.with_store(|store| store.redo(document))?.map(Into::into))
    }

    /// Oldest first.
    pub fn history(&self, segment: i64) -> Result<Vec<EditRecord>> {
        self.with_store(|store| store.history(segment))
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

    /// The log of the document's language pair and domain, oldest first.
    pub fn rewards(&self, document: i64) -> Result<Vec<Reward>> {
        let scope = self.document(document)?.scope();
        self.with_store(|store| store.rewards(&scope, 0))
    }

    /// How the arms have done in the document's language pair and domain, the best first.
    pub fn standings(&self, document: i64) -> Result<Vec<Standing>> {
        Learner::load(self, self.document(document)?.scope(), PolicyKind::Ucb, Preset::Default, None)?
            .standings()
    }

    pub(crate) fn with_store<T>(&self, action: impl FnOnce(&mut Store) -> store::Result<T>) -> Result<T> {
        // A panic rolls its transaction back, so the store is still sound.
        let mut store = self.store.lock().unwrap_or_else(PoisonError::into_inner);
        action(&mut store).map_err(|cause| in_project(self.path(), cause))
    }
}

fn in_project(path: Option<&Path>, cause: store::Error) -> Error {
    Error::Project { name: path.map_or("the project".into(), |path| path.display().to_string()), cause }
}
