//! The systems in the order that people put them in, and whether that order is sure.
//!
//! As at WMT, each pair of systems gets Wilcoxon's signed-rank test on the segments that they share, and a
//! cluster ends where every system above beats every system below.

mod edits;
mod errors;
mod values;

pub use metrics::Interval;
use metrics::Resamples;
use serde::Serialize;
use strum::Display;
use ts_rs::TS;

pub use self::edits::{EditRate, edit_rates};
pub use self::errors::{CategoryErrors, SystemErrors, errors_by_system};
use self::values::{SegmentValues, SystemValues};
use crate::{Label, mean};

/// The fewest segments that get a confidence interval or a test. The bootstrap of fewer values than this is
/// too narrow to believe.
pub const MIN_SEGMENTS: usize = 10;
/// The p-value below which a difference is significant.
pub const SIGNIFICANCE_LEVEL: f64 = 0.05;

/// What systems are ranked by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Display, TS)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[ts(rename = "RankingCriterion")]
pub enum Criterion {
    /// The score from 0 to 100, standardised for each annotator.
    Score,
    /// The percentage of its rivals that a translation beat, with a tie as half.
    Rank,
    /// The MQM penalty of a segment's error spans. Lower is better.
    Mqm,
    /// The TER of a translation against its post-edit, in percent. Lower is better.
    EditRate,
}

impl Criterion {
    /// The criterion's name within a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Score => "score",
            Self::Rank => "rank",
            Self::Mqm => "MQM penalty",
            Self::EditRate => "edit rate",
        }
    }

    /// The factor that makes a greater value the better one.
    fn sign(self) -> f64 {
        if matches!(self, Self::Mqm | Self::EditRate) { -1.0 } else { 1.0 }
    }
}

/// The systems in the order of people's labels.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ArmRanking {
    /// What the systems are ranked by.
    pub measure: Criterion,
    /// Whether the means, intervals and tests are of scores that were standardised for each annotator.
    pub is_standardised: bool,
    /// The systems, the best first.
    pub arms: Vec<ArmRank>,
    /// The test of each pair of systems, in the order of the ranking.
    pub tests: Vec<PairedTest>,
    /// What the ranking shows about its first system.
    pub outcome: Outcome,
    /// The outcome in words.
    pub conclusion: String,
}

/// What a ranking shows about its first system.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "RankingOutcome")]
pub enum Outcome {
    /// It beats every other system, here and in every other ranking of the report.
    Best,
    /// It beats every other system here, but another ranking does not show that.
    Unconfirmed,
    /// It does not beat every other system.
    Undecided {
        /// The first system that it does not beat.
        rival: String,
    },
    /// It is the only system.
    Alone,
}

/// One system's place in a ranking.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ArmRank {
    /// The system's name.
    pub arm: String,
    /// The number of segments on which the system was judged.
    pub segments: u32,
    /// The mean over those segments.
    pub mean: f64,
    /// The mean of the values as they were given, before any standardising.
    pub raw_mean: f64,
    /// The mean's 95% confidence interval. `None` where there are too few labels.
    pub interval: Option<Interval>,
    /// Whether the system leads the next one by more than chance would explain.
    pub beats_next: bool,
    /// The system's cluster, from 1. It beats every system of a later cluster.
    pub cluster: u32,
    /// The best and the worst rank that the tests leave open.
    pub rank_range: [u32; 2],
}

/// Wilcoxon's signed-rank test of two systems.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct PairedTest {
    /// The two systems, the higher in the ranking first.
    pub systems: [String; 2],
    /// The number of segments on which both were judged.
    pub segments: u32,
    /// The first system's mean on those segments, less the second's. `None` if there are none.
    pub difference: Option<f64>,
    /// The two-sided p-value. `None` where there are too few segments.
    pub p_value: Option<f64>,
    /// The p-value after Holm's correction for all tests of the ranking.
    pub holm_p_value: Option<f64>,
    /// The system that is significantly better, by the uncorrected p-value.
    pub winner: Option<String>,
}

/// Ranks the systems by each criterion that the labels give. Labels must be oldest first. With
/// `is_random_only`, labels that the queue chose and imported ones are left out.
pub fn rank_arms(labels: &[Label], is_random_only: bool) -> Vec<ArmRanking> {
    let by_criterion = values::by_criterion(labels, is_random_only);
    let mut rankings: Vec<ArmRanking> =
        by_criterion.into_iter().map(|(criterion, values)| rank(criterion, values)).collect();
    let is_confirmed =
        rankings.iter().all(|one| one.outcome == Outcome::Best && one.arms[0].arm == rankings[0].arms[0].arm);
    for ranking in &mut rankings {
        if ranking.outcome == Outcome::Best && !is_confirmed {
            ranking.outcome = Outcome::Unconfirmed;
        }
        let first = &ranking.arms[0].arm;
        ranking.conclusion = match &ranking.outcome {
            Outcome::Best => format!("{first} is the best"),
            Outcome::Unconfirmed => format!("{first} comes first, but another measure does not confirm it"),
            Outcome::Undecided { rival } => format!("there are too few labels to tell {first} from {rival}"),
            Outcome::Alone => "a ranking needs labels on two systems".into(),
        };
    }
    rankings
}

/// Ranks one system or more, and leaves the conclusion empty.
fn rank(criterion: Criterion, SystemValues { systems, is_standardised }: SystemValues) -> ArmRanking {
    let mean_of = |own: &SegmentValues| mean(own.values().map(|one| one.value));
    let mut sorted: Vec<(&str, SegmentValues)> = systems.into_iter().collect();
    sorted.sort_by(|a, b| (criterion.sign() * mean_of(&b.1)).total_cmp(&(criterion.sign() * mean_of(&a.1))));
    let tests = test_all_pairs(criterion, &sorted);
    let count = sorted.len();
    let mut beats = vec![vec![false; count]; count];
    for ((above, below), test) in pairs(count).zip(&tests) {
        beats[above][below] = test.winner.as_deref() == Some(sorted[above].0);
        beats[below][above] = test.winner.as_deref() == Some(sorted[below].0);
    }
    let mut arms = Vec::new();
    let mut cluster = 0;
    for (place, (system, own)) in sorted.iter().enumerate() {
        if beats[..place].iter().all(|above| above[place..].iter().all(|&is_win| is_win)) {
            cluster += 1;
        }
        let wins = beats[place].iter().filter(|&&is_win| is_win).count();
        let losses = beats.iter().filter(|other| other[place]).count();
        let values: Vec<f64> = own.values().map(|one| one.value).collect();
        arms.push(ArmRank {
            arm: (*system).into(),
            segments: own.len() as u32,
            mean: mean_of(own),
            raw_mean: mean(own.values().map(|one| one.raw)),
            interval: (values.len() >= MIN_SEGMENTS).then(|| {
                Resamples::of(&values, |some| some.iter().sum::<f64>() / some.len() as f64).interval()
            }),
            beats_next: beats[place].get(place + 1) == Some(&true),
            cluster,
            rank_range: [losses as u32 + 1, (count - wins) as u32],
        });
    }
    let outcome = match (1..count).find(|&other| !beats[0][other]) {
        Some(rival) => Outcome::Undecided { rival: sorted[rival].0.into() },
        None if count == 1 => Outcome::Alone,
        None => Outcome::Best,
    };
    ArmRanking { measure: criterion, is_standardised, arms, tests, outcome, conclusion: String::new() }
}

/// Each pair of places in a ranking, the higher first.
fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |above| (above + 1..count).map(move |below| (above, below)))
}

fn test_all_pairs(criterion: Criterion, sorted: &[(&str, SegmentValues)]) -> Vec<PairedTest> {
    let test = |(above, below): (usize, usize)| {
        let (first, ours) = &sorted[above];
        let (second, theirs) = &sorted[below];
        let differences: Vec<f64> =
            ours.iter().filter_map(|(place, own)| Some(own.value - theirs.get(place)?.value)).collect();
        let result = (differences.len() >= MIN_SEGMENTS).then(|| metrics::wilcoxon(&differences));
        let winner = result
            .filter(|result| result.p_value < SIGNIFICANCE_LEVEL)
            .map(|result| if result.is_positive == (criterion.sign() > 0.0) { first } else { second });
        PairedTest {
            systems: [first.to_string(), second.to_string()],
            segments: differences.len() as u32,
            difference: (!differences.is_empty()).then(|| mean(differences)),
            p_value: result.map(|result| result.p_value),
            holm_p_value: None,
            winner: winner.map(ToString::to_string),
        }
    };
    let mut tests: Vec<PairedTest> = pairs(sorted.len()).map(test).collect();
    let adjusted = metrics::holm(&tests.iter().filter_map(|test| test.p_value).collect::<Vec<_>>());
    for (test, p_value) in tests.iter_mut().filter(|test| test.p_value.is_some()).zip(adjusted) {
        test.holm_p_value = Some(p_value);
    }
    tests
}
