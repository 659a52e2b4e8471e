//! The record of how one segment was translated. Projects store it: add fields only with a default.

use std::fmt;

use ensemble::Choice;
use quality::Estimate;
use serde::{Deserialize, Serialize};
use text::Tag;
use ts_rs::TS;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[non_exhaustive]
pub struct Trace {
    /// None where no policy was asked: for a blank segment, or an arm that the user called on.
    pub choice: Option<Choice>,
    /// The policy's best first, then those that the user asked for.
    pub candidates: Vec<Candidate>,
    /// The arms that had dropped out of the job by then.
    pub failures: Vec<ArmFailure>,
}

/// One arm's translation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Candidate {
    pub arm: String,
    pub text: String,
    /// The source's tags, at their places in `text`.
    pub tags: Vec<Tag>,
    pub quality: Option<Estimate>,
    /// What is probably wrong with it, in words.
    pub warnings: Vec<String>,
    /// The reward model's score among the segment's candidates, from 0 to 1. None for a lone one.
    #[serde(default)]
    pub reward: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct ArmFailure {
    pub arm: String,
    pub cause: String,
}

impl Candidate {
    pub(crate) fn score(&self) -> f64 {
        self.reward.or(self.quality.as_ref().map(|quality| quality.score)).unwrap_or(0.0)
    }
}

impl fmt::Display for ArmFailure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.arm, self.cause)
    }
}
