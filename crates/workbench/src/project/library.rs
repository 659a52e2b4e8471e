//! The library: a second file, through which memory, terms and what the policy has learned reach the next job.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, MutexGuard, PoisonError};

use knowledge::{Glossary, NoteIndex, Tones, Vectors};
use serde::Serialize;
use store::{Lesson, Pair, Reward, Scope, Store};
use ts_rs::TS;

use crate::{Error, Project, Result};

/// Values that take long to make, each with the versions of the rows that it was made from.
pub(crate) type Kept<Key, Value> = HashMap<Key, (Vec<(i64, i64)>, Arc<Value>)>;

/// What a project keeps in memory beside its file.
#[derive(Default)]
pub(crate) struct Attached {
    /// None until the file's own choice has been looked for.
    library: Option<Option<Project>>,
    pub glossaries: Kept<Pair, Glossary>,
    pub tones: Kept<Pair, Tones>,
    pub notes: Kept<Pair, NoteIndex>,
    /// By the encoder's name too.
    pub note_vectors: Kept<(Pair, String), Vectors>,
    /// By document.
    pub tokenizers: Kept<i64, tokenizer::Tokenizer>,
    /// By segment.
    pub prospects: Kept<i64, Vec<labels::Prospect>>,
    inheritances: Vec<(Scope, Arc<Inheritance>)>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct LibraryInfo {
    pub path: PathBuf,
    /// Otherwise it has been moved, or cannot be opened.
    pub is_attached: bool,
}

/// The rewards of other projects and of warm-ups, under ids below zero.
#[derive(Default)]
pub(crate) struct Inheritance {
    pub rewards: Vec<Reward>,
    pub vectors: HashMap<i64, Vec<f32>>,
}

impl Project {
    /// Reads from the library and adds to it from now on, whenever the project is open. It is created if need be.
    pub fn attach_library(&self, path: &Path) -> Result<()> {
        if self.path().is_some_and(|own| same_file::is_same_file(own, path).unwrap_or(false)) {
            return Err(Error::Invalid(format!(
                "{} is the project itself, and cannot be its library",
                path.display()
            )));
        }
        let library = Self::open_or_create(path)?;
        let path = path.canonicalize().map_err(Error::file(path))?;
        self.with_store(|store| store.set_library(path.to_str()))?;
        *self.attached() = Attached { library: Some(Some(library)), ..Attached::default() };
        self.share()
    }

    /// What the library has been given stays in it.
    pub fn detach_library(&self) -> Result<()> {
        self.with_store(|store| store.set_library(None))?;
        *self.attached() = Attached::default();
        Ok(())
    }

    pub fn library_info(&self) -> Result<Option<LibraryInfo>> {
        let path = self.with_store(|store| store.library())?;
        Ok(path.map(|path| LibraryInfo { path: path.into(), is_attached: self.library().is_some() }))
    }

    pub(crate) fn library(&self) -> Option<Self> {
        let open = || {
            let path = PathBuf::from(self.with_store(|store| store.library()).ok()??);
            let is_itself =
                self.path().is_some_and(|own| same_file::is_same_file(own, &path).unwrap_or(false));
            Self::open(&path).ok().filter(|_| !is_itself)
        };
        self.attached().library.get_or_insert_with(open).clone()
    }

    /// The result for the project, and then that for its library.
    pub(crate) fn with_stores<T>(
        &self,
        mut action: impl FnMut(&mut Store) -> store::Result<T>,
    ) -> Result<Vec<T>> {
        self.files().iter().map(|file| file.with_store(&mut action)).collect()
    }

    /// Itself, and then its library.
    pub(crate) fn files(&self) -> Vec<Self> {
        [self.clone()].into_iter().chain(self.library()).collect()
    }

    /// What `shelf` has under `key`. It is made anew unless it has these `versions`.
    pub(crate) fn kept<Key: Eq + Hash, Value>(
        &self,
        shelf: fn(&mut Attached) -> &mut Kept<Key, Value>,
        key: Key,
        versions: Vec<(i64, i64)>,
        make: impl FnOnce() -> Result<Value>,
    ) -> Result<Arc<Value>> {
        if let Some((_, value)) =
            shelf(&mut self.attached()).get(&key).filter(|(known, _)| *known == versions)
        {
            return Ok(value.clone());
        }
        let value = Arc::new(make()?);
        shelf(&mut self.attached()).insert(key, (versions, value.clone()));
        Ok(value)
    }

    pub(crate) fn share(&self) -> Result<()> {
        let Some(library) = self.library() else { return Ok(()) };
        library.with_store(|theirs| self.store.lock().unwrap_or_else(PoisonError::into_inner).share(theirs))
    }

    /// An edit is safe in the project whatever becomes of the library, which catches up the next time.
    pub(super) fn share_when_possible(&self) {
        self.share().ok();
    }

    pub(crate) fn add_lessons(&self, lessons: &[Lesson]) -> Result<()> {
        self.with_stores(|store| store.add_lessons(lessons))?;
        self.attached().inheritances.clear();
        Ok(())
    }

    /// As it was when it was first asked for.
    pub(crate) fn inheritance(&self, scope: &Scope) -> Result<Arc<Inheritance>> {
        if let Some((_, known)) = self.attached().inheritances.iter().find(|(known, _)| known == scope) {
            return Ok(known.clone());
        }
        let mut lessons = self.with_stores(|store| store.lessons(scope))?.concat();
        lessons.extend(
            self.library()
                .map(|library| library.with_store(|store| store.own_lessons(scope)))
                .transpose()?
                .unwrap_or_default(),
        );
        let (identity, mut seen) =
            (self.with_store(|store| store.identity())?, std::collections::HashSet::new());
        lessons.retain(|lesson| !lesson.name.starts_with(&identity) && seen.insert(lesson.name.clone()));
        let inheritance = Arc::new(Inheritance::new(lessons));
        self.attached().inheritances.push((scope.clone(), inheritance.clone()));
        Ok(inheritance)
    }

    fn attached(&self) -> MutexGuard<'_, Attached> {
        self.attached.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Inheritance {
    fn new(lessons: Vec<Lesson>) -> Self {
        let (mut inheritance, mut last_id) = (Self::default(), i64::MIN);
        for (segment, Lesson { rewards, source_length, vector, .. }) in (i64::MIN..).zip(lessons) {
            let mut ids = HashMap::new();
            let mut renumber = |old: i64| {
                last_id += 1;
                *ids.entry(old).or_insert(last_id)
            };
            for mut reward in rewards {
                (reward.candidate, reward.shown) =
                    (renumber(reward.candidate), reward.shown.map(&mut renumber));
                (reward.segment, reward.source_length) = (segment, source_length);
                inheritance.rewards.push(reward);
            }
            inheritance.vectors.insert(segment, vector);
        }
        inheritance
    }
}
