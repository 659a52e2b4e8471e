//! Bringing raw rewards to one scale: that of the quality estimate.
//!
//! A good sentence may have an estimate of 0.85 and a post-edit score of 0.5. Left so, an arm would be
//! punished for being reviewed. So the distance of a post-edit score from 1 is shrunk, until the edited
//! candidates average what their estimates did.

/// Until a project has edits of its own, it is as if it had this many ordinary ones.
const PRIOR_EDITS: f64 = 8.0;
const PRIOR_ESTIMATE: f64 = 0.8;
const PRIOR_POST_EDIT: f64 = 0.6;
/// A person's judgement says more than an estimate.
const PERSON_WEIGHT: f64 = 4.0;

/// The raw rewards that stand for one candidate.
#[derive(Clone, Copy, Debug)]
pub struct CandidateRewards {
    pub estimate: f64,
    pub post_edit: Option<PostEdit>,
}

#[derive(Clone, Copy, Debug)]
pub enum PostEdit {
    /// The person started from this candidate.
    Shown { score: f64 },
    /// The person started from another, which scored `shown_score`; zero if from an empty line.
    Unseen { score: f64, shown_score: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CalibratedReward {
    pub reward: f64,
    pub weight: f64,
}

/// One reward for each candidate: a person's replaces the estimate.
pub fn calibrate(candidates: &[CandidateRewards]) -> Vec<CalibratedReward> {
    let slope = slope(candidates);
    let on_scale = |score: f64| (1.0 - (1.0 - score) * slope).clamp(0.0, 1.0);
    let calibrated = candidates.iter().map(|candidate| {
        let (score, trust) = match candidate.post_edit {
            None => (0.0, 0.0),
            // A post-edit resembles the text that it started from. The more of that text was kept, the
            // less it says against a candidate that merely differs.
            Some(PostEdit::Unseen { score, shown_score }) if score <= shown_score => {
                (score, 1.0 - shown_score)
            }
            Some(PostEdit::Shown { score } | PostEdit::Unseen { score, .. }) => (score, 1.0),
        };
        CalibratedReward {
            reward: trust * on_scale(score) + (1.0 - trust) * candidate.estimate,
            weight: 1.0 + trust * (PERSON_WEIGHT - 1.0),
        }
    });
    calibrated.collect()
}

/// Unchanged confirmations are left out, so that one can never lower another reward.
fn slope(candidates: &[CandidateRewards]) -> f64 {
    let mut estimate_gaps = PRIOR_EDITS * (1.0 - PRIOR_ESTIMATE);
    let mut post_edit_gaps = PRIOR_EDITS * (1.0 - PRIOR_POST_EDIT);
    for candidate in candidates {
        if let Some(PostEdit::Shown { score: score @ ..1.0 }) = candidate.post_edit {
            estimate_gaps += 1.0 - candidate.estimate;
            post_edit_gaps += 1.0 - score;
        }
    }
    estimate_gaps / post_edit_gaps
}
