//! What a user chooses for a run of the models.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use arms::ArmSource;
use ensemble::{Method, PolicyKind, Preset};
use files::OutputFile;
use nn::{Backend, Device, Precision, Search};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::{Error, Result};

/// The settings of a job. They are stored with each session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    /// The names of the arms. An empty list means the catalog's choice for the language pair.
    pub arms: Vec<String>,
    /// The policy that chooses among the arms.
    pub policy: PolicyKind,
    /// The beam width. 1 means greedy search.
    pub beam: u32,
    /// The most sentences that a model decodes together. `None` means what suits the device.
    pub batch: Option<u32>,
    /// The precision that models run with. `None` means the device's default.
    pub precision: Option<Precision>,
    /// The device that models run on.
    pub device: Device,
    /// The seed of the policy's random choices.
    pub seed: u32,
    /// The policy's hyperparameters.
    pub preset: Preset,
    /// The most arms in the DQN's group.
    pub k: u32,
    /// The effort, from 0 to 100. With less, more sentences stop after one or two arms, and fewer are
    /// corrected.
    pub effort: u32,
    /// The instruction model that corrects weak candidates. `None` means the first among the arms, if any.
    pub enhancer: Option<String>,
    /// Whether to hide personal data from the models, and put it back in what they write. Once a job has
    /// asked for it, it holds for the whole project until `project::privacy::set_pseudonymize` turns it off.
    pub pseudonymize: bool,
    /// Whether a server on another computer may be sent personal data. Otherwise a job that uses one hides it.
    pub trusts_servers: bool,
    /// The model that finds names to hide: a catalog id, a folder, or `none`. `None` means the catalog's
    /// choice.
    pub name_model: Option<String>,
    /// Whether offensive words that a model adds are replaced with stars. They are flagged either way.
    pub filters_offence: bool,
    /// The fusion model's file, or `consensus`. `None` means the project's own model, if that has beaten
    /// consensus.
    pub fuser: Option<String>,
    /// Whether confirmed segments and memories guide the models, and a repaired match competes with them.
    pub is_guided: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            arms: Vec::new(),
            policy: PolicyKind::default(),
            beam: 2,
            batch: None,
            precision: None,
            device: Device::Auto,
            seed: 0,
            preset: Preset::Default,
            k: 3,
            effort: 60,
            enhancer: None,
            pseudonymize: false,
            trusts_servers: false,
            name_model: None,
            filters_offence: false,
            fuser: None,
            is_guided: true,
        }
    }
}

impl Settings {
    /// The allowed values of [`Self::beam`].
    pub const BEAMS: RangeInclusive<u32> = 1..=32;
    /// The allowed values of [`Self::batch`].
    pub const BATCHES: RangeInclusive<u32> = 1..=4096;
    /// The allowed values of [`Self::k`].
    pub const GROUP_SIZES: RangeInclusive<u32> = 1..=64;
    /// The allowed values of [`Self::effort`].
    pub const EFFORTS: RangeInclusive<u32> = 0..=100;

    /// The same settings without the `file:` arms, whose lines belong to one document.
    pub fn for_another_document(mut self) -> Self {
        self.arms.retain(|name| !matches!(ArmSource::parse(name, &[]), Ok(ArmSource::File(_))));
        self
    }

    /// The recordings, models and adapters that the settings name by their paths.
    pub fn files(&self) -> Vec<PathBuf> {
        let names = self.arms.iter().chain(&self.enhancer).chain(&self.fuser).chain(&self.name_model);
        let path = |name: &String| match ArmSource::parse(name, &[]).ok()? {
            ArmSource::File(path) | ArmSource::Local(path) | ArmSource::Adapter(path, _) => Some(path),
            _ => None,
        };
        names.filter_map(path).collect()
    }

    /// Fails if `output` is one of [`Self::files`].
    pub fn protect_files(&self, output: &OutputFile) -> files::Result<()> {
        self.files()
            .iter()
            .try_for_each(|file| output.must_not_be(file, "a file that one of the models reads"))
    }

    /// The same settings with absolute paths for all models, so that they hold in
    /// any working folder.
    pub fn with_absolute_paths(mut self) -> Self {
        let models = self.arms.iter_mut().chain(&mut self.enhancer).chain(&mut self.fuser);
        for name in models.chain(&mut self.name_model) {
            if let Ok(source) = ArmSource::parse(name, &[]) {
                *name = absolute_name(name, &source);
            }
        }
        self
    }

    /// The beam width and batch size for `backend`. Fails if either is out of range.
    pub fn search(&self, backend: &Backend) -> Result<Search> {
        let beam = within("beam", self.beam, Self::BEAMS)?;
        let batch = match self.batch {
            Some(batch) => within("batch", batch, Self::BATCHES)?,
            None => Search::usual_batch(backend),
        };
        Ok(Search { beam, batch })
    }

    /// The policy with its settings. Fails if `k` or `effort` is out of range.
    pub fn method(&self) -> Result<Method> {
        let k = within("size of a group", self.k, Self::GROUP_SIZES)?;
        let effort = within("effort", self.effort, Self::EFFORTS)?;
        let kind = match (self.policy, self.preset) {
            // The paper that comes nearest to the whole ensemble.
            (PolicyKind::Ensemble, Preset::Paper) => PolicyKind::SmartgenPlusPlus,
            (kind, _) => kind,
        };
        Ok(Method { kind, preset: self.preset, k, effort: effort as f64 / 100.0 })
    }
}

fn within(name: &'static str, value: u32, range: RangeInclusive<u32>) -> Result<usize> {
    if range.contains(&value) { Ok(value as usize) } else { Err(Error::OutOfRange { name, range }) }
}

/// Returns an arm's name with its path made absolute, so that it holds in any working folder. A name that is
/// not a model's or an adapter's path stays as it is.
pub fn absolute_name(name: &str, source: &ArmSource) -> String {
    let (path, base) = match source {
        ArmSource::Local(path) => (path, None),
        ArmSource::Adapter(path, base) => (path, base.as_ref()),
        _ => return name.into(),
    };
    let absolute: PathBuf = std::path::absolute(path).as_ref().unwrap_or(path).components().collect();
    format!("{}{}", absolute.display(), base.map(|base| format!("@{base}")).unwrap_or_default())
}
