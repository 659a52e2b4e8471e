//! Putting all annotators' answers on one scale.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use ids::SegmentId;
use serde::Serialize;
use strum::Display;
use ts_rs::TS;

use crate::{Draw, Judgement, Label, Task, mean};

/// The strength of the prior: each annotator starts as if they had given this many scores like everybody's.
const PRIOR_SCORES: f64 = 5.0;

/// A scale on which translations are rated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Display, TS)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[ts(rename = "LabelMeasure")]
pub enum Measure {
    /// A score that is standardised for its annotator, and brought back to the mean and the spread of all.
    Score,
    /// The share of its rivals that a translation beat, with a tie as half.
    Rank,
}

/// What one annotator last said of one translation.
pub(crate) struct Rating<'a> {
    pub label: &'a Label,
    pub judgement: &'a Judgement,
    /// The rating before standardising, from 0 to 1.
    pub raw: f64,
    /// The rating, from 0 to 1. A standardised score may stray beyond.
    pub value: f64,
}

/// A source and a translation in NFC, with what they were measured by.
pub(crate) type Subject<'a> = (&'a str, Cow<'a, str>, Measure);

/// What all annotators together say of one translation.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// The source text.
    pub source: String,
    /// The translation, in NFC.
    pub text: String,
    /// The measure that it was rated by.
    pub measure: Measure,
    /// The reviewer's rating, or else the annotators' mean, from 0 to 1.
    pub value: f64,
    /// The segments in which the translation was judged.
    pub segments: Vec<SegmentId>,
    /// Whether any of its questions was drawn at random.
    pub is_random: bool,
}

/// Collects each annotator's last rating of each translation. Labels must be oldest first. A reviewer's
/// rating comes last, and is not standardised.
pub(crate) fn ratings(labels: &[Label]) -> BTreeMap<Subject<'_>, Vec<Rating<'_>>> {
    let mut all: BTreeMap<Subject, Vec<Rating>> = BTreeMap::new();
    for label in labels {
        for judgement in label.judgements.iter().filter(|one| one.damaged_from.is_none()) {
            let Some((measure, value)) = rate(label, judgement) else { continue };
            let ratings = all.entry((&label.source, text::nfc(&judgement.text), measure)).or_default();
            ratings.retain(|old| {
                old.label.annotator != label.annotator || old.is_review() != (label.draw == Draw::Review)
            });
            ratings.push(Rating { label, judgement, raw: value, value });
            ratings.sort_by_key(Rating::is_review);
        }
    }
    let scores = all
        .iter_mut()
        .filter(|((.., measure), _)| *measure == Measure::Score)
        .flat_map(|(_, ratings)| ratings);
    let scores = scores.filter(|rating| !rating.is_review());
    standardise(scores.map(|rating| (&*rating.label.annotator, &mut rating.value)).collect());
    all
}

impl Rating<'_> {
    pub fn is_review(&self) -> bool {
        self.label.draw == Draw::Review
    }
}

/// Rates one of a label's real translations from 0 to 1, before standardising. A post-edit has no rating, nor
/// has a rank without rivals.
pub(crate) fn rate(label: &Label, judgement: &Judgement) -> Option<(Measure, f64)> {
    match label.task {
        Task::PostEdit => None,
        Task::Score | Task::Spans => Some((Measure::Score, judgement.merit(label.task) / 100.0)),
        Task::Rank => {
            let own = judgement.merit(label.task);
            let real = label.judgements.iter().filter(|one| one.damaged_from.is_none());
            let merits: Vec<f64> = real.map(|one| one.merit(label.task)).collect();
            let wins: f64 =
                merits.iter().map(|&other| f64::from(own > other) + 0.5 * f64::from(own == other)).sum();
            // The translation has tied with itself.
            (merits.len() > 1).then(|| (Measure::Rank, (wins - 0.5) / (merits.len() - 1) as f64))
        }
    }
}

/// Brings each annotator's scores towards the mean and the spread of all. Each score comes with its annotator.
pub(crate) fn standardise(scores: Vec<(&str, &mut f64)>) {
    let overall_mean = mean(scores.iter().map(|(_, score)| **score));
    let variance = mean(scores.iter().map(|(_, score)| (**score - overall_mean).powi(2)));
    let mut by_annotator: HashMap<&str, Vec<&mut f64>> = HashMap::new();
    for (annotator, score) in scores {
        by_annotator.entry(annotator).or_default().push(score);
    }
    for own in by_annotator.into_values() {
        let shrunk_mean = |prior: f64, of: &dyn Fn(f64) -> f64| {
            (own.iter().map(|score| of(**score)).sum::<f64>() + PRIOR_SCORES * prior)
                / (own.len() as f64 + PRIOR_SCORES)
        };
        let own_mean = shrunk_mean(overall_mean, &|value| value);
        let stretch =
            (variance / shrunk_mean(variance, &|value| (value - own_mean).powi(2)).max(1e-12)).sqrt();
        for score in own {
            *score = overall_mean + (*score - own_mean) * stretch;
        }
    }
}

/// Combines the labels into verdicts, in the order of their sources. A translation's score comes before its
/// rank.
pub fn verdicts(labels: &[Label]) -> Vec<Verdict> {
    let verdict = |((source, text, measure), ratings): (Subject, Vec<Rating>)| {
        let value = match ratings.last() {
            Some(review) if review.is_review() => review.value,
            _ => mean(ratings.iter().map(|one| one.value)),
        };
        let mut segments: Vec<SegmentId> = ratings.iter().filter_map(|one| one.label.segment).collect();
        segments.sort_unstable();
        segments.dedup();
        let is_random = ratings.iter().any(|one| one.label.draw == Draw::Random);
        Verdict {
            source: source.into(),
            text: text.into(),
            measure,
            value: value.clamp(0.0, 1.0),
            segments,
            is_random,
        }
    };
    ratings(labels).into_iter().map(verdict).collect()
}
