//! Bringing models to this machine, and into its memory.

use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arms::{ArmSource, Hub, LocalArm, LocalModel, Progress, Repository};
use home::{Home, Settings};
use jobs::{Event, Reporter};
use nn::{AdapterCard, Backend, ModelFiles};

use crate::backend::backend_for;
use crate::cache::{ModelCache, ModelKey};
use crate::device_check::checked_for_generator;
use crate::error::{Error, Result};
use crate::rules::ModelRules;
use crate::scorers::MetricModel;

/// The access to models: it downloads, loads and caches them. Clones share their loaded models, which stay in
/// memory from one job to the next.
#[derive(Clone)]
pub struct Runtime(Arc<Shared>);

struct Shared {
    home: Home,
    hub: Hub,
    arms: ModelCache<LocalArm>,
    encoders: ModelCache<quality::ScoringEncoder>,
    metrics: ModelCache<MetricModel>,
}

/// A model that is on the disk and has passed the checks that need no weights.
#[derive(Clone)]
pub struct OpenModel {
    /// The name that the model was opened by.
    pub name: String,
    /// The model's files and tokenizer, without its weights loaded.
    pub model: Arc<LocalModel>,
    /// The memory that the loaded model takes, in MB. For an adapter, this includes its base.
    pub memory_mb: u64,
    /// The model's key in the cache.
    pub key: ModelKey,
    backend: Backend,
    /// An adapter's file, with its base. Their memory is counted together.
    adapter: Option<(PathBuf, Box<Self>)>,
}

impl Runtime {
    /// Makes a runtime for the user of `home`, with no model in memory.
    pub fn new(home: Home) -> Self {
        Self(Arc::new(Shared {
            home,
            hub: Hub::from_environment(),
            arms: ModelCache::default(),
            encoders: ModelCache::default(),
            metrics: ModelCache::default(),
        }))
    }

    /// The cache of loaded sentence encoders.
    pub fn encoders(&self) -> &ModelCache<quality::ScoringEncoder> {
        &self.0.encoders
    }

    pub(crate) fn metrics(&self) -> &ModelCache<MetricModel> {
        &self.0.metrics
    }

    /// The user's home.
    pub fn home(&self) -> &Home {
        &self.0.home
    }

    /// The hub that models are downloaded from.
    pub fn hub(&self) -> &Hub {
        &self.0.hub
    }

    /// The model's folder or file, after downloading what it lacks.
    pub fn fetch(&self, name: &str, repository: &Repository, reporter: &Reporter) -> arms::Result<PathBuf> {
        let last_megabyte = Cell::new(None);
        let report = |Progress { done_bytes, total_bytes }| {
            let megabyte = Some(done_bytes >> 20);
            if last_megabyte.replace(megabyte) != megabyte || done_bytes == total_bytes {
                reporter.send(Event::Downloading { model: name.into(), done_bytes, total_bytes });
            }
        };
        self.hub().fetch(repository, &report, &|| reporter.keep_going())
    }

    /// Opens a model's files, downloading them if need be. Fails if the architecture is not supported.
    pub fn files(&self, name: &str, source: &ArmSource, reporter: &Reporter) -> arms::Result<ModelFiles> {
        let path = match (source, source.repository()) {
            (ArmSource::Local(path), _) => path.clone(),
            (_, Some(repository)) => self.fetch(name, &repository, reporter)?,
            _ => return Err(arms::Error::Unavailable("it is not a model that runs on this machine".into())),
        };
        let files = ModelFiles::open(&path)?;
        nn::Architecture::of(&files)?;
        Ok(files)
    }

    /// Opens a model or an adapter, downloading it if need be, and runs the checks that need no weights.
    pub fn open(
        &self,
        name: &str,
        source: &ArmSource,
        backend: &Backend,
        reporter: &Reporter,
    ) -> arms::Result<OpenModel> {
        if let ArmSource::Adapter(path, base) = source {
            return self.open_adapter(name, path, base.as_deref(), backend, reporter);
        }
        let files = self.files(name, source, reporter)?;
        let backend = &checked_for_generator(name, &files, backend, reporter)?;
        let key = (files.fingerprint()?, backend.to_string());
        let memory_mb = files.loaded_bytes(backend)?.div_ceil(1_000_000);
        let model = match self.0.arms.get(&key) {
            Some(loaded) => loaded.model.clone(),
            None => Arc::new(LocalModel::new(files)?),
        };
        if let Some(known) = source.known_tokens() {
            known.compare(&model)?;
        }
        Ok(OpenModel { name: name.into(), model, memory_mb, key, backend: backend.clone(), adapter: None })
    }

    fn open_adapter(
        &self,
        name: &str,
        path: &Path,
        base: Option<&str>,
        backend: &Backend,
        reporter: &Reporter,
    ) -> arms::Result<OpenModel> {
        let card = AdapterCard::read(path)?;
        let unavailable = arms::Error::Unavailable;
        let base_name = base.unwrap_or(&card.base).to_owned();
        let open_base = || match ModelRules::read(self.home())
            .map_err(|cause| unavailable(cause.to_string()))?
            .admit(&base_name)?
        {
            ArmSource::Adapter(..) => Err(unavailable("it is an adapter itself".into())),
            source => Ok((
                self.open(&base_name, &source, backend, reporter)?,
                self.files(&base_name, &source, reporter)?,
            )),
        };
        let (base, files) = open_base().map_err(|cause| match cause {
            arms::Error::Cancelled => cause,
            cause => unavailable(format!(
                "its base model is {base_name}, and {cause}. Name that model's place here as FILE@MODEL"
            )),
        })?;
        let backend = base.backend.clone();
        let mut hasher = DefaultHasher::new();
        let file = path.metadata().map_err(|cause| arms::Error::Disk { path: path.into(), cause })?;
        (base.key.0, path.canonicalize().ok(), file.len(), file.modified().ok()).hash(&mut hasher);
        let key = (hasher.finish(), backend.to_string());
        let model = match self.0.arms.get(&key) {
            Some(loaded) => loaded.model.clone(),
            None => Arc::new(LocalModel::new(files)?.adapted(card)?),
        };
        let memory_mb = base.memory_mb + (2 * file.len()).div_ceil(1_000_000);
        Ok(OpenModel {
            name: name.into(),
            model,
            memory_mb,
            key,
            backend,
            adapter: Some((path.into(), base.into())),
        })
    }

    /// Where a model is, if it is on this machine.
    pub fn path_of(&self, source: &ArmSource) -> Option<PathBuf> {
        match source {
            ArmSource::Local(path) | ArmSource::Adapter(path, _) => {
                Some(path.clone()).filter(|path| path.exists())
            }
            source => self.hub().downloaded(&source.repository()?),
        }
    }

    /// The repositories that the arm `name` needs and that are not on this machine.
    pub fn missing_downloads(&self, name: &str, source: &ArmSource) -> Vec<Repository> {
        let repositories = source.models(name).into_iter().filter_map(|(_, source)| source.repository());
        repositories.filter(|repository| self.hub().downloaded(repository).is_none()).collect()
    }

    /// Whether the model is loaded already.
    pub fn is_resident(&self, open: &OpenModel) -> bool {
        self.0.arms.get(&open.key).is_some()
    }

    /// Loads a model's weights, or returns the arm from the cache. `budget_mb` is for all arms together.
    pub fn load(&self, open: &OpenModel, budget_mb: u64, reporter: &Reporter) -> arms::Result<Arc<LocalArm>> {
        open.check_fit(budget_mb)?;
        if let Some((path, base)) = &open.adapter {
            let own_mb = open.memory_mb - base.memory_mb;
            let base = self.load(base, budget_mb, reporter)?;
            return self.0.arms.get_or_load(&open.key, own_mb, budget_mb, || {
                LocalArm::adapted(base, open.model.clone(), path)
            });
        }
        self.0.arms.get_or_load(&open.key, open.memory_mb, budget_mb, || {
            reporter.send(Event::Loading { model: open.name.clone() });
            tracing::info!(memory_mb = open.memory_mb, backend = %open.backend, "loading a model");
            LocalArm::load(open.model.clone(), &open.backend, &|| reporter.keep_going())
        })
    }

    /// Resolves, opens and loads the model `name`, within the user's [`ModelRules`].
    pub fn load_named(&self, name: &str, backend: &Backend, reporter: &Reporter) -> Result<Arc<LocalArm>> {
        let rules = ModelRules::read(self.home())?;
        let load = || {
            self.load(&self.open(name, &rules.admit(name)?, backend, reporter)?, rules.memory_mb, reporter)
        };
        load().map_err(Error::model(name))
    }

    /// Takes a model out of memory, and deletes what was converted from it.
    pub(crate) fn discard(&self, path: &Path) -> Result<()> {
        // The model may be a scorer, and Windows deletes no file that is still mapped.
        self.0.encoders.clear();
        self.0.metrics.clear();
        // Nothing was converted from files that cannot be read.
        let Ok(fingerprint) = ModelFiles::open(path).and_then(|files| files.fingerprint()) else {
            return Ok(());
        };
        self.0.arms.evict(fingerprint);
        match backend_for(&Settings::default())?.cache_folder(fingerprint).filter(|folder| folder.exists()) {
            Some(folder) => Ok(std::fs::remove_dir_all(&folder).map_err(files::Error::io(folder))?),
            None => Ok(()),
        }
    }
}

impl OpenModel {
    /// Fails if the model needs more memory than `allowed_mb`.
    pub fn check_fit(&self, allowed_mb: u64) -> arms::Result<()> {
        if self.memory_mb > allowed_mb {
            return Err(arms::Error::TooLarge { needed_mb: self.memory_mb, allowed_mb });
        }
        Ok(())
    }

    /// The device that the model runs on. It is the CPU if a GPU has failed its check.
    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    pub(crate) fn cache_folder(&self) -> Option<PathBuf> {
        self.backend.cache_folder(self.key.0)
    }
}
