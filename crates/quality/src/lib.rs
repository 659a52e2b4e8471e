//! How good a translation is: estimated from its source, measured against a reference, or ranked among
//! others.

#![warn(missing_docs)]

mod estimate;
mod flag;
mod languages;
mod linear;
mod proofreading;
mod qe;
mod reference;
mod reward;
mod rivalry;
mod rules;

pub use estimate::{Directions, Estimate, Mark};
pub use flag::{Flag, FlagCategory};
pub use languages::{Profiles, detect_language};
pub use proofreading::{excuse_typography, proofread};
pub use qe::{
    EncodedText, Evidence, Head, Links, Measured, RatedPair, ScoringEncoder, SentencePair, TaggedPair,
    TrainingFeatures, TrainingSet, Tuning, Written,
};
pub use reference::{POST_EDIT_SCORER, post_edit_score, reference_score};
pub use reward::{Entry, Example, PairwiseAccuracy, Phrasebook, Phrases, RewardModel};
pub use rivalry::{Rivals, compare_by_source, gain, reward_among};
pub use rules::{CopiedParts, check, check_copied_parts, check_tags};
