//! One interface to all of the bandits.

use std::collections::BTreeMap;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};
use ts_rs::TS;

use crate::bandits::{LinUcb, NeuralLinUcb, Tally, project};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames, Serialize, Deserialize, TS,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum PolicyKind {
    #[default]
    Ucb,
    Thompson,
    Linucb,
    NeuralLinucb,
    /// A baseline: any arm.
    Random,
    /// A baseline: every arm.
    All,
}

/// A reward for an arm, on the one calibrated scale from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Observation<'a> {
    pub arm: &'a str,
    pub reward: f64,
    /// Its say in the estimate. It is one pull whatever its weight.
    pub weight: f64,
    /// The sentence's vector. Only contextual policies read it.
    pub context: &'a [f32],
}

/// What has been learned. Arms may come and go: each is known by its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    kind: PolicyKind,
    tallies: BTreeMap<String, Tally>,
    contextual: Option<Contextual>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Contextual {
    Linear(LinUcb),
    Neural(NeuralLinUcb),
}

/// Why a sentence went to its arm.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Choice {
    pub policy: PolicyKind,
    pub reason: Reason,
    pub arms: Vec<ArmEstimate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    OnlyArm,
    /// Every arm is tried once before any is trusted.
    FirstTry,
    BestEstimate,
    /// Its bonus lifted it past an arm with a better estimate.
    Exploring,
    Random,
    AllArms,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct ArmEstimate {
    pub arm: String,
    /// The expected reward; none before the arm's first.
    pub estimate: Option<f64>,
    /// Added to the estimate for exploration. Thompson sampling draws it, and it can be negative.
    pub bonus: f64,
    /// Earlier pulls, also those whose reward had not arrived.
    pub pulls: u64,
    pub chosen: bool,
}

/// Choices made before any of their rewards arrive. Each counts as a pull, so that a batch does not
/// explore one arm only.
pub struct Round(Policy);

impl PolicyKind {
    pub fn is_contextual(self) -> bool {
        matches!(self, Self::Linucb | Self::NeuralLinucb)
    }
}

impl Policy {
    pub fn new(kind: PolicyKind) -> Self {
        let contextual = match kind {
            PolicyKind::Linucb => Some(Contextual::Linear(LinUcb::default())),
            PolicyKind::NeuralLinucb => Some(Contextual::Neural(NeuralLinUcb::new())),
            _ => None,
        };
        Self { kind, tallies: BTreeMap::new(), contextual }
    }

    pub fn learn(&mut self, Observation { arm, reward, weight, context }: Observation) {
        self.tallies.entry(arm.into()).or_default().learn(reward, weight);
        match &mut self.contextual {
            Some(Contextual::Linear(model)) => model.learn(arm, &project(context), reward, weight),
            Some(Contextual::Neural(model)) => model.learn(arm, &project(context), reward, weight),
            None => {}
        }
    }

    /// Each arm's mean reward and its number of pulls.
    pub fn means(&self) -> impl Iterator<Item = (&str, f64, u64)> {
        self.tallies.iter().filter_map(|(arm, tally)| Some((arm.as_str(), tally.mean()?, tally.pulls)))
    }

    pub fn start_round(&self) -> Round {
        Round(self.clone())
    }
}

impl Round {
    /// The same `seed` in the same state gives the same choice.
    pub fn choose(&mut self, arms: &[&str], context: &[f32], seed: u64) -> Choice {
        let Policy { kind, tallies, contextual } = &mut self.0;
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut linear = contextual.as_mut().map(|model| match model {
            Contextual::Linear(model) => (model, project(context)),
            Contextual::Neural(model) => model.head_and_features(&project(context)),
        });
        let all_pulls = tallies.values().map(|tally| tally.pulls).sum();
        let mut estimate = |arm: &&str| {
            let tally = tallies.get(*arm).copied().unwrap_or_default();
            let (estimate, bonus) = match (&linear, *kind) {
                (Some((model, features)), _) => model.predict(arm, features),
                (None, PolicyKind::Ucb) => (tally.mean(), tally.confidence_bonus(all_pulls)),
                (None, PolicyKind::Thompson) => (tally.mean(), tally.sampled_bonus(&mut random)),
                (None, _) => (tally.mean(), 0.0),
            };
            ArmEstimate { arm: (*arm).into(), estimate, bonus, pulls: tally.pulls, chosen: false }
        };
        let mut estimates: Vec<ArmEstimate> = arms.iter().map(&mut estimate).collect();
        let (picked, reason) = pick(*kind, &estimates, &mut random);
        for (index, estimate) in estimates.iter_mut().enumerate() {
            estimate.chosen = picked.is_none_or(|picked| picked == index);
        }
        for estimate in estimates.iter().filter(|estimate| estimate.chosen) {
            tallies.entry(estimate.arm.clone()).or_default().pulls += 1;
            if let Some((model, features)) = &mut linear {
                model.count_pull(&estimate.arm, features);
            }
        }
        Choice { policy: *kind, reason, arms: estimates }
    }
}

/// The index of one arm, or none for all of them.
fn pick(kind: PolicyKind, arms: &[ArmEstimate], random: &mut impl Rng) -> (Option<usize>, Reason) {
    if arms.len() < 2 {
        return (None, Reason::OnlyArm);
    }
    match (kind, arms.iter().position(|arm| arm.pulls == 0)) {
        (PolicyKind::All, _) => return (None, Reason::AllArms),
        (PolicyKind::Random, _) => return (Some(random.random_range(0..arms.len())), Reason::Random),
        (_, Some(untried)) => return (Some(untried), Reason::FirstTry),
        (_, None) => {}
    }
    // An arm whose first reward is still to come is taken to be as good as the best.
    let best = arms.iter().filter_map(|arm| arm.estimate).fold(0.0, f64::max);
    let score = |index: &usize| arms[*index].estimate.unwrap_or(best) + arms[*index].bonus;
    let picked = (0..arms.len()).rev().max_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or(0);
    let is_best = arms[picked].estimate.is_some_and(|estimate| estimate >= best);
    (Some(picked), if is_best { Reason::BestEstimate } else { Reason::Exploring })
}

impl Choice {
    pub fn chosen(&self) -> impl Iterator<Item = &str> {
        self.arms.iter().filter(|estimate| estimate.chosen).map(|estimate| estimate.arm.as_str())
    }
}
