//! Finding and loading the models that score.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arms::{Catalog, CatalogModel, Repository, Role};
use jobs::{Event, Reporter};
use nn::{Backend, Comet, KeepGoing, MetricX, SentenceEncoder, Triplet};
use quality::ScoringEncoder;
use text::Language;

use crate::cache::ModelKey;
use crate::device_check::checked;
use crate::error::{Error, Result};
use crate::handle::Runtime;

/// The texts on which a scorer's device is checked.
const SAMPLE: [&str; 3] =
    ["The house is small.", "Ilé náà kéré.", "Nobody has seen the 14 boats since Monday."];

/// A scorer whose files are on the disk.
pub struct ScorerFiles {
    /// The scorer's name, as the user is shown it.
    pub name: String,
    /// The memory that the loaded scorer takes, in MB. It is 0 for one outside the catalog.
    pub memory_mb: u64,
    folder: PathBuf,
}

/// A loaded COMET or MetricX model, and its name.
#[derive(Clone)]
pub struct LearnedMetric {
    /// The model's name, as the user is shown it.
    pub name: String,
    model: Arc<MetricModel>,
}

pub(crate) enum MetricModel {
    Comet(Box<Comet>),
    MetricX(Box<MetricX>),
}

/// Finds a scorer by its catalog id or its folder, and downloads it if need be.
pub fn find_scorer(runtime: &Runtime, name: &str, reporter: &Reporter) -> Result<ScorerFiles> {
    let folder = Path::new(name);
    match Catalog::built_in().find(name).filter(|model| !matches!(model.role, Role::Translator | Role::Names))
    {
        Some(model) => fetch_scorer(runtime, model, reporter),
        None if folder.is_dir() => {
            let folder = dunce::canonicalize(folder).map_err(files::Error::io(folder))?;
            Ok(ScorerFiles {
                name: folder.file_name().unwrap_or_default().to_string_lossy().into(),
                memory_mb: 0,
                folder,
            })
        }
        None => Err(Error::UnknownScorer(name.into())),
    }
}

fn fetch_scorer(runtime: &Runtime, model: &CatalogModel, reporter: &Reporter) -> Result<ScorerFiles> {
    let folder = runtime.fetch(&model.id, &model.repository(), reporter).map_err(Error::model(&model.id))?;
    Ok(ScorerFiles { name: model.name.clone(), memory_mb: model.memory_mb, folder })
}

/// Finds the sentence encoder that `TARJUMAN_ENCODER` names, or else the catalog's best. If the best cannot
/// be fetched, another from the catalog is used, with a warning.
pub fn find_encoder(runtime: &Runtime, reporter: &Reporter) -> Result<ScorerFiles> {
    if let Some(name) = std::env::var("TARJUMAN_ENCODER").ok().filter(|name| !name.is_empty()) {
        return find_scorer(runtime, &name, reporter);
    }
    let best = Catalog::built_in().encoder();
    let (failure, is_refused) = match fetch_scorer(runtime, best, reporter) {
        Err(failure @ Error::Model { cause: arms::Error::Unavailable(_), .. }) => (failure, true),
        Err(failure @ Error::Model { .. }) => (failure, false),
        outcome => return outcome,
    };
    let others = || Catalog::built_in().with_role(Role::Encoder).filter(|other| other.id != best.id);
    let (downloaded, absent): (Vec<_>, Vec<_>) =
        others().partition(|other| runtime.hub().downloaded(&other.repository()).is_some());
    for other in downloaded.into_iter().chain(absent.into_iter().filter(|_| is_refused)) {
        match fetch_scorer(runtime, other, reporter) {
            Err(Error::Model { .. }) => {}
            outcome => {
                return outcome
                    .inspect(|found| reporter.warn(format!("{} scores instead of {failure}", found.name)));
            }
        }
    }
    Err(failure)
}

/// The repository of the encoder that a job would first have to download, if there is one.
pub fn missing_encoder(runtime: &Runtime) -> Option<Repository> {
    let is_folder = std::env::var_os("TARJUMAN_ENCODER").is_some_and(|name| Path::new(&name).is_dir());
    Some(Catalog::built_in().encoder().repository())
        .filter(|encoder| !is_folder && runtime.hub().downloaded(encoder).is_none())
}

/// The best learned metric for the pair that the user has downloaded, and may use.
pub fn installed_metric(
    runtime: &Runtime,
    role: Role,
    from: &Language,
    to: &Language,
) -> Result<Option<ScorerFiles>> {
    let is_commercial = !runtime.home().preferences()?.is_non_commercial;
    let mut suitable = Catalog::built_in()
        .with_role(role)
        .filter(|model| model.covers(from, to) && !(is_commercial && model.is_non_commercial));
    Ok(suitable.find_map(|model| {
        let folder = runtime.hub().downloaded(&model.repository())?;
        Some(ScorerFiles { name: model.name.clone(), memory_mb: model.memory_mb, folder })
    }))
}

/// The memory that the encoder and the pair's COMET estimator take from the budget for models, in MB.
pub fn scorers_memory_mb(runtime: &Runtime, from: &Language, to: &Language) -> Result<u64> {
    let comet = installed_metric(runtime, Role::Estimator, from, to)?;
    Ok(Catalog::built_in().encoder().memory_mb + comet.map_or(0, |comet| comet.memory_mb))
}

/// Loads a sentence encoder, or returns it from the cache.
pub fn load_encoder(
    runtime: &Runtime,
    found: &ScorerFiles,
    backend: &Backend,
    reporter: &Reporter,
) -> Result<Arc<ScoringEncoder>> {
    let loaded = runtime.encoders().get_or_load(&found.key(backend), 1, 0, || {
        reporter.send(Event::Loading { model: found.name.clone() });
        let keep_going = &|| reporter.keep_going();
        let load = |backend: &Backend| SentenceEncoder::load(&found.folder, backend, keep_going);
        let sample = |backend: &Backend| {
            Ok(load(backend)?.encode(&SAMPLE, keep_going)?.into_iter().flat_map(|text| text.vector).collect())
        };
        let backend = checked(&found.name, found.key(backend).0, backend, &sample, reporter)?;
        ScoringEncoder::new(&found.name, load(&backend)?, keep_going)
    });
    loaded.map_err(Error::model(&found.name))
}

/// Loads a learned metric, or returns it from the cache. A tokenizer is downloaded if its folder has none.
pub fn load_metric(
    runtime: &Runtime,
    found: &ScorerFiles,
    backend: &Backend,
    reporter: &Reporter,
) -> Result<LearnedMetric> {
    let key = found.key(backend);
    let loaded = runtime.metrics().get_or_load(&key, 1, 0, || -> arms::Result<MetricModel> {
        let is_metricx = MetricX::is_in(&found.folder);
        let (repository, file) = Catalog::metric_tokenizer(is_metricx);
        let mut tokenizer = found.folder.join(file);
        if !tokenizer.exists() {
            tokenizer = runtime.fetch(&found.name, &repository, reporter)?.join(file);
        }
        reporter.send(Event::Loading { model: found.name.clone() });
        let keep_going = &|| reporter.keep_going();
        let load = |backend: &Backend| -> nn::Result<_> {
            Ok(if is_metricx {
                MetricModel::MetricX(MetricX::load(&found.folder, &tokenizer, backend, keep_going)?.into())
            } else {
                MetricModel::Comet(Comet::load(&found.folder, &tokenizer, backend, keep_going)?.into())
            })
        };
        let triplets =
            SAMPLE.map(|translation| Triplet { source: SAMPLE[0], translation, reference: Some(SAMPLE[1]) });
        let sample = |backend: &Backend| load(backend)?.score(&triplets, keep_going);
        Ok(load(&checked(&found.name, key.0, backend, &sample, reporter)?)?)
    });
    Ok(LearnedMetric { name: found.name.clone(), model: loaded.map_err(Error::model(&found.name))? })
}

/// Loads a learned metric if one was found. A failure to load is only a warning, and the work goes on without
/// it.
pub fn load_optional_metric(
    runtime: &Runtime,
    found: Option<ScorerFiles>,
    backend: &Backend,
    reporter: &Reporter,
) -> Result<Option<LearnedMetric>> {
    let Some(found) = found else { return Ok(None) };
    match load_metric(runtime, &found, backend, reporter) {
        Err(Error::Model { name, cause }) => {
            reporter.warn(format!("{name} is left out: {cause}"));
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}

impl ScorerFiles {
    /// Whether the files are those of a COMET or a MetricX model.
    pub fn is_learned_metric(&self) -> bool {
        self.folder.join(Comet::SETTINGS).exists() || MetricX::is_in(&self.folder)
    }

    fn key(&self, backend: &Backend) -> ModelKey {
        let mut hasher = DefaultHasher::new();
        self.folder.hash(&mut hasher);
        (hasher.finish(), backend.to_string())
    }
}

impl MetricModel {
    fn score(&self, triplets: &[Triplet], keep_going: KeepGoing) -> nn::Result<Vec<f32>> {
        match self {
            Self::Comet(model) => model.score(triplets, keep_going),
            Self::MetricX(model) => model.score(triplets, keep_going),
        }
    }
}

impl LearnedMetric {
    /// Scores rows of a source, a translation and perhaps a reference. An empty translation scores 0.
    pub fn score(&self, rows: &[(&str, &str, Option<&str>)], keep_going: KeepGoing) -> Result<Vec<f32>> {
        let triplets: Vec<Triplet> = rows
            .iter()
            .map(|&(source, translation, reference)| Triplet { source, translation, reference })
            .collect();
        let scores = self.model.score(&triplets, keep_going).map_err(Error::model(&self.name))?;
        let usable = |(score, row): (f32, &Triplet)| {
            if score.is_finite() && !row.translation.trim().is_empty() { score } else { 0.0 }
        };
        Ok(scores.into_iter().zip(&triplets).map(usable).collect())
    }
}
