//! The models on this machine, and those of them that are in memory.

use std::cell::Cell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use arms::{Catalog, Hub, LocalArm, Progress, Repository};
use nn::{Backend, KeepGoing, SentenceEncoder};

use crate::job::Reporter;
use crate::{Error, Event, Home, Result, Settings};

/// Clones share their loaded models, which stay in memory from one job to the next.
#[derive(Clone)]
pub struct Workbench(Arc<Shared>);

struct Shared {
    home: Home,
    hub: Hub,
    arms: Loaded<LocalArm>,
    encoders: Loaded<SentenceEncoder>,
}

/// By folder, and by device and precision.
type Loaded<Model> = Mutex<HashMap<(PathBuf, String), Arc<Model>>>;

impl Default for Workbench {
    fn default() -> Self {
        Self::new()
    }
}

impl Workbench {
    pub fn new() -> Self {
        Self::with_home(Home::from_environment())
    }

    pub fn with_home(home: Home) -> Self {
        let (arms, encoders) = Default::default();
        Self(Arc::new(Shared { home, hub: Hub::from_environment(), arms, encoders }))
    }

    pub fn home(&self) -> &Home {
        &self.0.home
    }

    pub(crate) fn hub(&self) -> &Hub {
        &self.0.hub
    }

    pub(crate) fn backend(settings: &Settings) -> Result<Backend> {
        let backend = Backend::new(settings.device, settings.precision).map_err(Error::Backend)?;
        Ok(backend.with_cache(dirs::cache_dir().map(|caches| caches.join("tarjuman/converted"))))
    }

    /// The model's folder, after downloading what it lacks.
    pub(crate) fn fetch(
        &self,
        name: &str,
        repository: &Repository,
        reporter: &Reporter,
    ) -> arms::Result<PathBuf> {
        let last_megabyte = Cell::new(None);
        let report = |Progress { done_bytes, total_bytes }| {
            let megabyte = Some(done_bytes >> 20);
            if last_megabyte.replace(megabyte) != megabyte || done_bytes == total_bytes {
                reporter.send(Event::Downloading { model: name.into(), done_bytes, total_bytes });
            }
        };
        self.hub().fetch(repository, &report, &|| reporter.keep_going())
    }

    pub(crate) fn local_arm(
        &self,
        name: &str,
        folder: &Path,
        backend: &Backend,
        reporter: &Reporter,
    ) -> arms::Result<Arc<LocalArm>> {
        load_once(&self.0.arms, name, folder, backend, reporter, LocalArm::load)
    }

    pub(crate) fn encoder(&self, backend: &Backend, reporter: &Reporter) -> Result<Arc<SentenceEncoder>> {
        let model = Catalog::built_in().encoder();
        let folder = self.fetch(&model.id, &model.repository(), reporter).map_err(Error::model(&model.id))?;
        load_once(&self.0.encoders, &model.id, &folder, backend, reporter, SentenceEncoder::load)
            .map_err(Error::model(&model.id))
    }
}

fn load_once<Model, Failure>(
    loaded: &Loaded<Model>,
    name: &str,
    folder: &Path,
    backend: &Backend,
    reporter: &Reporter,
    load: fn(&Path, &Backend, KeepGoing) -> std::result::Result<Model, Failure>,
) -> std::result::Result<Arc<Model>, Failure> {
    let mut loaded = loaded.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (folder.to_owned(), backend.to_string());
    if let Some(model) = loaded.get(&key) {
        return Ok(model.clone());
    }
    reporter.send(Event::Loading { model: name.into() });
    let model = Arc::new(load(folder, backend, &|| reporter.keep_going())?);
    loaded.insert(key, model.clone());
    Ok(model)
}
