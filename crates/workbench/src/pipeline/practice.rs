//! How a run differs from a translator's, when it learns from recordings or measures a policy.

use std::sync::Arc;

use arms::Arm;

use crate::Project;

/// The default is a translator's run.
#[derive(Clone, Default)]
pub(crate) struct Practice {
    /// What the session is called, if it is not a translation.
    pub purpose: Option<&'static str>,
    /// These take the place of the arms that the settings name.
    pub recordings: Vec<(String, Arc<dyn Arm>)>,
    pub teacher: Teacher,
    /// The policy still chooses, but all arms run, and it learns from all.
    pub calls_every_arm: bool,
    /// Nobody will read the traces, so what decides nothing is left out of them.
    pub is_unwatched: bool,
    /// Keeps estimates from one run to the next.
    pub cache: Option<Project>,
    pub omission: Option<Omission>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Teacher {
    /// With people's edits, as they come.
    #[default]
    Estimates,
    /// The segments are confirmed beforehand.
    References,
    /// The policy is frozen.
    Nobody,
}

/// A part that is left out, to see what it adds. Each also leaves out those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Omission {
    /// Fusion follows the plain recipe, without the reward model.
    LearnedFusion,
    /// The group is the arms with the best mean rewards.
    Network,
}

impl Practice {
    /// What is learned or measured must be the arms' own work.
    pub fn uses_resources(&self) -> bool {
        self.recordings.is_empty() && !self.calls_every_arm
    }

    pub fn omits(&self, part: Omission) -> bool {
        self.omission >= Some(part)
    }
}
