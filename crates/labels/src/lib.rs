//! People's judgements of translations: what to ask, and what the answers say.
//!
//! A [`Label`] is one answer. `queue` says which question teaches most, `ratings` puts the answers on one
//! scale, and `annotators` and `ranking` report on them. All of it is a function of the labels that stand, so
//! one that is withdrawn leaves no mark.

#![warn(missing_docs)]

pub mod annotators;
mod campaign;
mod check;
mod label;
mod queue;
pub mod ranking;
mod ratings;

pub use annotators::{
    Agreement, Annotator, Disagreement, PairAgreement, agreement, annotators, disagreements,
};
pub use campaign::{Campaign, CampaignItem, Protocol, SystemOutput};
pub use check::{damaged, is_corroborated, most_central};
pub use label::{Category, Draw, Fault, Judgement, Label, Mistake, Severity, Task};
pub use queue::{MAX_SHOWN, Prospect, most_telling, worth};
pub use ranking::{ArmRank, ArmRanking, rank_arms};
pub use ratings::{Measure, Verdict, verdicts};

/// The mean of `values`, or zero if there are none.
fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut sum = 0.0;
    let mut count = 0.0_f64;
    for value in values {
        sum += value;
        count += 1.0;
    }
    sum / count.max(1.0)
}

#[cfg(test)]
mod tests;
