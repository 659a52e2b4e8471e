//! Policies that choose an arm for each sentence, and the rewards that they learn from.
//!
//! Arms are only names here. A policy is a pure function of its observations, in order, so any state can
//! be rebuilt from the reward log.

mod bandits;
mod policy;
mod rewards;

pub use policy::{ArmEstimate, Choice, Observation, Policy, PolicyKind, Reason, Round};
pub use rewards::{CalibratedReward, CandidateRewards, PostEdit, SETTLING_REWARDS, calibrate};

#[cfg(test)]
mod tests;
