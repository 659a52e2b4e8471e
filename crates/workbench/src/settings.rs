//! What a user chooses for a run of the models.

use std::ops::RangeInclusive;

use ensemble::PolicyKind;
use nn::{Backend, Device, Precision, Search};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, Result};

/// Stored with each session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// None stands for the catalog's choice for the language pair.
    pub arms: Vec<String>,
    pub policy: PolicyKind,
    /// One is greedy search.
    pub beam: u32,
    /// The most sentences that a model decodes together. None stands for what suits the device.
    pub batch: Option<u32>,
    /// None stands for the device's default.
    pub precision: Option<Precision>,
    pub device: Device,
    pub seed: u32,
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
#[non_exhaustive]
pub struct TranslateRequest {
    pub settings: Settings,
    /// Also redo the machine translations that no person has touched.
    pub again: bool,
    /// Leave out the quality estimate, and so its model, unless there are arms to choose between.
    pub skip_scores: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            arms: Vec::new(),
            policy: PolicyKind::default(),
            beam: 1,
            batch: None,
            precision: None,
            device: Device::Auto,
            seed: 0,
        }
    }
}

impl Settings {
    pub const BEAMS: RangeInclusive<u32> = 1..=32;
    pub const BATCHES: RangeInclusive<u32> = 1..=4096;

    pub(crate) fn search(&self, backend: &Backend) -> Result<Search> {
        let within = |name, value: u32, range: RangeInclusive<u32>| match range.contains(&value) {
            true => Ok(value as usize),
            false => {
                Err(Error::Invalid(format!("the {name} must be from {} to {}", range.start(), range.end())))
            }
        };
        Ok(Search {
            beam: within("beam", self.beam, Self::BEAMS)?,
            batch: self
                .batch
                .map_or(Ok(Search::usual_batch(backend)), |batch| within("batch", batch, Self::BATCHES))?,
        })
    }
}
