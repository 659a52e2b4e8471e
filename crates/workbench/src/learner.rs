//! A policy kept up to date with a project's reward log.

use std::collections::BTreeMap;

use ensemble::{
    CandidateRewards, Observation, Policy, PolicyKind, PostEdit, Round, SETTLING_REWARDS, calibrate,
};
use serde::{Deserialize, Serialize};
use store::{Origin, Reward, Scope, Snapshot};
use ts_rs::TS;

use crate::{Project, Result};

/// An arm's record in one language pair and domain.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct Standing {
    pub arm: String,
    /// Of estimates and, where a person has confirmed the segment, of calibrated post-edit scores.
    pub mean_reward: f64,
    pub pulls: u64,
}

pub(crate) struct Learner<'a> {
    project: &'a Project,
    scope: Scope,
    kind: PolicyKind,
    snapshot: Snapshot<Learned>,
}

#[derive(Serialize, Deserialize)]
struct Learned {
    policy: Policy,
    /// The scorer of the newest estimate, and how many it has given.
    estimator: Option<String>,
    estimates: usize,
}

impl Learned {
    fn new(kind: PolicyKind) -> Self {
        Self { policy: Policy::new(kind), estimator: None, estimates: 0 }
    }

    /// A person's reward replaces one that was already learned. That, and a scorer whose level is still
    /// settling, move the calibration of all.
    fn is_upset_by(&self, reward: &Reward) -> bool {
        reward.origin != Origin::Qe || reward.scorer != self.estimator || self.estimates < SETTLING_REWARDS
    }
}

impl<'a> Learner<'a> {
    pub fn load(project: &'a Project, scope: Scope, kind: PolicyKind) -> Result<Self> {
        let stored = project.with_store(|store| store.snapshot(&scope, &kind.to_string()))?;
        let snapshot = stored.unwrap_or_else(|| Snapshot { state: Learned::new(kind), last_reward: 0 });
        Ok(Self { project, scope, kind, snapshot })
    }

    pub fn start_round(&mut self) -> Result<Round> {
        self.catch_up()?;
        Ok(self.snapshot.state.policy.start_round())
    }

    /// The best first.
    pub fn standings(&mut self) -> Result<Vec<Standing>> {
        self.catch_up()?;
        let means = self.snapshot.state.policy.means();
        let mut standings: Vec<Standing> =
            means.map(|(arm, mean_reward, pulls)| Standing { arm: arm.into(), mean_reward, pulls }).collect();
        standings.sort_by(|a, b| b.mean_reward.total_cmp(&a.mean_reward));
        Ok(standings)
    }

    pub fn save(&mut self) -> Result<()> {
        self.catch_up()?;
        self.project
            .with_store(|store| store.save_snapshot(&self.scope, &self.kind.to_string(), &self.snapshot))
    }

    fn catch_up(&mut self) -> Result<()> {
        let rewards_after = |last| self.project.with_store(|store| store.rewards(&self.scope, last));
        let mut log = rewards_after(self.snapshot.last_reward)?;
        if log.iter().any(|reward| self.snapshot.state.is_upset_by(reward)) {
            log = rewards_after(0)?;
            self.snapshot.state = Learned::new(self.kind);
        }
        let (estimated, raw): (Vec<&Reward>, Vec<CandidateRewards>) = standing_rewards(&log).unzip();
        if let Some(newest) = estimated.last() {
            self.snapshot.state.estimator.clone_from(&newest.scorer);
            self.snapshot.state.estimates +=
                estimated.iter().filter(|reward| reward.scorer == newest.scorer).count();
        }
        for (Reward { arm, segment, .. }, calibrated) in estimated.into_iter().zip(calibrate(&raw)) {
            let context = match self.kind.is_contextual() {
                true => self.project.with_store(|store| store.context(*segment))?,
                false => Vec::new(),
            };
            let (reward, weight) = (calibrated.reward, calibrated.weight);
            self.snapshot.state.policy.learn(Observation { arm, reward, weight, context: &context });
        }
        self.snapshot.last_reward = log.last().map_or(self.snapshot.last_reward, |reward| reward.id);
        Ok(())
    }
}

/// Each estimate in the log, with its candidate's last post-edit score unless that was withdrawn.
fn standing_rewards(log: &[Reward]) -> impl Iterator<Item = (&Reward, CandidateRewards<'_>)> {
    let by_people = log.iter().filter(|reward| reward.origin != Origin::Qe);
    let last_words: BTreeMap<i64, &Reward> = by_people.map(|reward| (reward.candidate, reward)).collect();
    let post_edit = move |candidate: i64| {
        let Reward { value, shown, scorer, .. } = last_words.get(&candidate)?;
        let score = (*value)?;
        let shown_score = shown.and_then(|shown| last_words.get(&shown)?.value).unwrap_or(0.0);
        let post_edit = if *shown == Some(candidate) {
            PostEdit::Shown { score }
        } else {
            PostEdit::Unseen { score, shown_score }
        };
        Some((post_edit, scorer.as_deref()?))
    };
    log.iter().filter(|reward| reward.origin == Origin::Qe).filter_map(move |reward| {
        Some((
            reward,
            CandidateRewards {
                estimate: reward.value?,
                estimator: reward.scorer.as_deref()?,
                post_edit: post_edit(reward.candidate),
            },
        ))
    })
}
