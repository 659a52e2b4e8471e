//! LinUCB (<https://arxiv.org/abs/1003.0146>): a ridge regression for each arm, with an intercept and
//! centred rewards.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{add_scaled, dot};

const CONFIDENCE: f64 = 0.4;
const RIDGE: f64 = 4.0;
/// Hardly restrained, so that an arm's general level is learned long before its strengths.
const INTERCEPT_RIDGE: f64 = 0.25;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LinUcb {
    arms: BTreeMap<String, Regression>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Regression {
    /// Over weighted rewards, for the estimate.
    fit: Inverse,
    /// Over pulls, for the bonus: a person's praise must not use up an arm's exploration.
    coverage: Inverse,
    features_by_reward: Vec<f64>,
    features: Vec<f64>,
}

/// The inverse of a design matrix, by rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Inverse(Vec<Vec<f64>>);

fn with_intercept(features: &[f64]) -> Vec<f64> {
    [&[1.0], features].concat()
}

impl LinUcb {
    pub fn learn(&mut self, arm: &str, features: &[f64], reward: f64, weight: f64) {
        self.count_pull(arm, features);
        let features = with_intercept(features);
        let regression = self.regression(arm, features.len());
        regression.fit.add(&features, weight);
        add_scaled(&mut regression.features_by_reward, weight * reward, &features);
        add_scaled(&mut regression.features, weight, &features);
    }

    pub fn count_pull(&mut self, arm: &str, features: &[f64]) {
        self.regression(arm, features.len() + 1).coverage.add(&with_intercept(features), 1.0);
    }

    /// The expected reward, if the arm has had one, and the bonus.
    pub fn predict(&self, arm: &str, features: &[f64]) -> (Option<f64>, f64) {
        let Some(regression) = self.arms.get(arm) else { return (None, 0.0) };
        let features = with_intercept(features);
        let bonus = CONFIDENCE * dot(&regression.coverage.times(&features), &features).max(0.0).sqrt();
        // The intercept's column holds the plain totals.
        let estimate = (regression.features[0] > 0.0).then(|| {
            let mean = regression.features_by_reward[0] / regression.features[0];
            let mut centred = regression.features_by_reward.clone();
            add_scaled(&mut centred, -mean, &regression.features);
            mean + dot(&regression.fit.times(&centred), &features)
        });
        (estimate, bonus)
    }

    fn regression(&mut self, arm: &str, size: usize) -> &mut Regression {
        self.arms.entry(arm.into()).or_insert_with(|| Regression {
            fit: Inverse::new(size),
            coverage: Inverse::new(size),
            features_by_reward: vec![0.0; size],
            features: vec![0.0; size],
        })
    }
}

impl Inverse {
    fn new(size: usize) -> Self {
        let mut rows = vec![vec![0.0; size]; size];
        for (index, row) in rows.iter_mut().enumerate() {
            row[index] = 1.0 / if index == 0 { INTERCEPT_RIDGE } else { RIDGE };
        }
        Self(rows)
    }

    fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.0.iter().map(|row| dot(row, vector)).collect()
    }

    /// The Sherman-Morrison update for one more weighted row of data.
    fn add(&mut self, features: &[f64], weight: f64) {
        let direction = self.times(features);
        let factor = weight / (1.0 + weight * dot(&direction, features));
        for (row, along) in self.0.iter_mut().zip(&direction) {
            add_scaled(row, -factor * along, &direction);
        }
    }
}
