//! Who labelled what, how far they agree, and where they do not.

use std::collections::{BTreeMap, BTreeSet};

use ids::SegmentId;
use metrics::{Interval, Resamples};
use serde::Serialize;
use ts_rs::TS;

use crate::ranking::MIN_SEGMENTS;
use crate::ratings::{Rating, ratings};
use crate::{Draw, Label, Measure, Task, mean};

/// The smallest gaps between two annotators' ratings that a reviewer is asked to look at.
const MIN_SCORE_GAP: f64 = 0.25;
const MIN_RANK_GAP: f64 = 0.6;

/// The statistics of one annotator.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Annotator {
    /// The annotator's name.
    pub name: String,
    /// The number of questions answered.
    pub labels: u32,
    /// The number of questions skipped.
    pub skipped: u32,
    /// The mean score before standardising, from 0 to 100. `None` without scores.
    pub mean_score: Option<f64>,
    /// The median time for a label, in seconds. `None` if none was timed.
    pub seconds: Option<f64>,
    /// The number of attention checks taken.
    pub checks: u32,
    /// The number of checks in which the damaged copy was put below its original.
    pub checks_passed: u32,
}

/// Inter-annotator agreement on the translations that several annotators rated.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "AnnotatorAgreement")]
pub struct Agreement {
    /// The measure that the translations were rated by.
    pub measure: Measure,
    /// The number of translations that several annotators rated.
    pub translations: u32,
    /// Krippendorff's alpha for interval data. `None` where the ratings never vary.
    pub alpha: Option<f64>,
    /// Alpha's 95% confidence interval, by a bootstrap over the sources. `None` where those are too few.
    pub alpha_interval: Option<Interval>,
    /// Whether `alpha` and its interval are of standardised scores.
    pub is_standardised: bool,
    /// Alpha of the ratings as they were given.
    pub raw_alpha: Option<f64>,
    /// The agreement of each pair of annotators.
    pub pairs: Vec<PairAgreement>,
}

/// The agreement of two annotators.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct PairAgreement {
    /// The two annotators' names.
    pub annotators: [String; 2],
    /// The number of translations that both rated.
    pub translations: u32,
    /// Kendall's tau-b. `None` where either's ratings never vary.
    pub tau: Option<f64>,
}

/// A translation that annotators rated very differently.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Disagreement {
    /// The translation's segment, if the project has it.
    pub segment: Option<SegmentId>,
    /// The name of the segment's document, if it is known.
    pub document: Option<String>,
    /// The segment's number, if it is known.
    pub segment_number: Option<u32>,
    /// The systems that wrote the translation.
    pub systems: Vec<String>,
    /// The source text.
    pub source: String,
    /// The translation, in NFC.
    pub text: String,
    /// The measure that it was rated by.
    pub measure: Measure,
    /// Each annotator's name, rating from 0 to 100, and comment. Scores are standardised.
    pub ratings: Vec<(String, f64, String)>,
    /// The same ratings as they were given.
    pub raw_ratings: Vec<f64>,
    /// The distance from the lowest rating to the highest, from 0 to 100.
    pub gap: f64,
}

/// Computes each annotator's statistics, in the order of their names.
pub fn annotators(labels: &[Label]) -> Vec<Annotator> {
    let mut by_name: BTreeMap<&str, Vec<&Label>> = BTreeMap::new();
    for label in labels.iter() {
        by_name.entry(&label.annotator).or_default().push(label);
    }
    let describe = |(name, all): (&str, Vec<&Label>)| {
        let (skipped, given): (Vec<&Label>, Vec<&Label>) =
            all.into_iter().partition(|label| label.judgements.is_empty());
        let scored = given
            .iter()
            .filter(|label| label.task != Task::Rank && label.draw != Draw::Review)
            .flat_map(|label| &label.judgements);
        let scores: Vec<f64> =
            scored.filter(|one| one.damaged_from.is_none()).filter_map(|one| one.score).collect();
        let mut times: Vec<u32> =
            given.iter().map(|label| label.milliseconds).filter(|&time| time > 0).collect();
        times.sort_unstable();
        let checks: Vec<bool> = given.iter().filter_map(|label| passes_check(label)).collect();
        Annotator {
            name: name.into(),
            labels: given.len() as u32,
            skipped: skipped.len() as u32,
            mean_score: (!scores.is_empty()).then(|| mean(scores)),
            seconds: times.get(times.len() / 2).map(|&time| f64::from(time) / 1000.0),
            checks: checks.len() as u32,
            checks_passed: checks.iter().filter(|passed| **passed).count() as u32,
        }
    };
    by_name.into_iter().map(describe).collect()
}

fn passes_check(label: &Label) -> Option<bool> {
    let copy = label.judgements.iter().find(|one| one.damaged_from.is_some())?;
    let original = label.judgements.iter().find(|one| Some(&one.text) == copy.damaged_from.as_ref())?;
    Some(copy.merit(label.task) < original.merit(label.task))
}

/// Computes the agreement for each measure that several annotators have used on the same translations.
pub fn agreement(labels: &[Label]) -> Vec<Agreement> {
    let all = ratings(labels);
    let of_measure = |measure: Measure| {
        let units = all
            .iter()
            .filter(|(subject, _)| subject.2 == measure)
            .map(|(_, ratings)| ratings.iter().filter(|one| !one.is_review()).collect::<Vec<_>>());
        let units: Vec<Vec<&Rating>> = units.filter(|unit| unit.len() > 1).collect();
        let mut shared: BTreeMap<[&String; 2], Vec<(f64, f64)>> = BTreeMap::new();
        for unit in &units {
            for a in unit {
                for b in unit.iter().filter(|b| a.label.annotator < b.label.annotator) {
                    shared
                        .entry([&a.label.annotator, &b.label.annotator])
                        .or_default()
                        .push((a.value, b.value));
                }
            }
        }
        let pair = |(names, values): ([&String; 2], Vec<_>)| PairAgreement {
            annotators: names.map(String::clone),
            translations: values.len() as u32,
            tau: metrics::kendall(&values),
        };
        let values = |of: fn(&Rating) -> f64| -> Vec<Vec<f64>> {
            units.iter().map(|unit| unit.iter().map(|one| of(one)).collect()).collect()
        };
        let alpha = metrics::krippendorff(&values(|one| one.value));
        Agreement {
            measure,
            translations: units.len() as u32,
            alpha,
            alpha_interval: alpha.and_then(|_| alpha_interval(&units)),
            is_standardised: measure == Measure::Score,
            raw_alpha: metrics::krippendorff(&values(|one| one.raw)),
            pairs: shared.into_iter().map(pair).collect(),
        }
    };
    [Measure::Score, Measure::Rank]
        .map(of_measure)
        .into_iter()
        .filter(|found| found.translations > 0)
        .collect()
}

/// Resamples whole sources, as the ratings of one source's translations are not independent. `units` must be
/// in the order of their sources.
fn alpha_interval(units: &[Vec<&Rating>]) -> Option<Interval> {
    let values = |unit: &Vec<&Rating>| unit.iter().map(|one| one.value).collect();
    let by_source = units.chunk_by(|a, b| a[0].label.source == b[0].label.source);
    let sources: Vec<Vec<Vec<f64>>> = by_source.map(|source| source.iter().map(values).collect()).collect();
    // A resample whose ratings never vary shows no agreement beyond chance.
    let alpha = |some: &[&Vec<Vec<f64>>]| {
        metrics::krippendorff(&some.iter().copied().flatten().collect::<Vec<_>>()).unwrap_or(0.0)
    };
    (sources.len() >= MIN_SEGMENTS).then(|| Resamples::of(&Vec::from_iter(&sources), alpha).interval())
}

/// Finds the disagreements that no reviewer has settled, the widest first.
pub fn disagreements(labels: &[Label]) -> Vec<Disagreement> {
    let all = ratings(labels);
    let mut found = Vec::new();
    for ((source, text, measure), ratings) in &all {
        let values = || ratings.iter().map(|one| one.value.clamp(0.0, 1.0));
        let gap = values().fold(0.0, f64::max) - values().fold(1.0, f64::min);
        let is_settled = || {
            all.get(&(source, text.clone(), Measure::Score))
                .is_some_and(|scores| scores.iter().any(Rating::is_review))
        };
        let min_gap = if *measure == Measure::Score { MIN_SCORE_GAP } else { MIN_RANK_GAP };
        if gap >= min_gap && !is_settled() {
            let systems: BTreeSet<&String> = ratings.iter().flat_map(|one| &one.judgement.systems).collect();
            found.push(Disagreement {
                document: ratings.iter().find_map(|one| one.label.document.clone()),
                segment_number: ratings.iter().find_map(|one| one.label.segment_number),
                systems: systems.into_iter().cloned().collect(),
                raw_ratings: ratings.iter().map(|one| 100.0 * one.raw).collect(),
                segment: ratings.iter().find_map(|one| one.label.segment),
                source: (*source).into(),
                text: text.to_string(),
                measure: *measure,
                ratings: ratings
                    .iter()
                    .zip(values())
                    .map(|(one, value)| {
                        (one.label.annotator.clone(), 100.0 * value, one.label.comment.clone())
                    })
                    .collect(),
                gap: 100.0 * gap,
            });
        }
    }
    found.sort_by(|a, b| b.gap.total_cmp(&a.gap));
    found
}
