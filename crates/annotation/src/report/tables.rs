//! A report's figures as tables for other tools, with one observation in each row and nothing rounded.

use serde::Deserialize;
use serde_json::{Value, json};
use strum::{EnumString, VariantNames};
use ts_rs::TS;

use super::LabelReport;

/// A table of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, EnumString, VariantNames, TS)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum ReportTable {
    /// Each system's place in each ranking.
    Systems,
    /// The test of each pair of systems in each ranking.
    Tests,
    /// Each system's errors by category and severity.
    Errors,
    /// Each system's edit rate.
    Edits,
    /// Each annotator's figures.
    Annotators,
    /// Krippendorff's alpha, and each pair of annotators' Kendall's tau.
    Agreement,
    /// Each rating of each translation that annotators differ on.
    Disagreements,
}

pub(super) struct Table {
    pub header: Vec<&'static str>,
    pub rows: Vec<Vec<Value>>,
}

macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$(json!($cell)),*] };
}

impl ReportTable {
    pub(super) fn of(self, report: &LabelReport) -> Table {
        match self {
            Self::Systems => systems(report),
            Self::Tests => tests(report),
            Self::Errors => errors(report),
            Self::Edits => edits(report),
            Self::Annotators => annotators(report),
            Self::Agreement => agreement(report),
            Self::Disagreements => disagreements(report),
        }
    }
}

fn systems(report: &LabelReport) -> Table {
    let header = vec![
        "measure",
        "system",
        "cluster",
        "best_rank",
        "worst_rank",
        "mean",
        "low",
        "high",
        "is_standardised",
        "raw_mean",
        "segments",
    ];
    let mut rows = Vec::new();
    for ranking in &report.rankings {
        for one in &ranking.arms {
            let [best, worst] = one.rank_range;
            let low = one.interval.map(|interval| interval.low);
            let high = one.interval.map(|interval| interval.high);
            rows.push(row![
                ranking.measure,
                one.arm,
                one.cluster,
                best,
                worst,
                one.mean,
                low,
                high,
                ranking.is_standardised,
                one.raw_mean,
                one.segments,
            ]);
        }
    }
    Table { header, rows }
}

fn tests(report: &LabelReport) -> Table {
    let header = vec![
        "measure",
        "system",
        "other_system",
        "segments",
        "difference",
        "is_standardised",
        "p_value",
        "holm_p_value",
        "winner",
    ];
    let mut rows = Vec::new();
    for ranking in &report.rankings {
        for one in &ranking.tests {
            let [first, second] = &one.systems;
            rows.push(row![
                ranking.measure,
                first,
                second,
                one.segments,
                one.difference,
                ranking.is_standardised,
                one.p_value,
                one.holm_p_value,
                one.winner,
            ]);
        }
    }
    Table { header, rows }
}

fn errors(report: &LabelReport) -> Table {
    let mut rows = Vec::new();
    for system in &report.errors {
        for one in &system.categories {
            for (severity, count) in [("minor", one.minor), ("major", one.major)] {
                rows.push(row![system.system, one.category, severity, count, system.judgements]);
            }
        }
    }
    Table { header: vec!["system", "category", "severity", "errors", "judgements"], rows }
}

fn edits(report: &LabelReport) -> Table {
    let rows = report
        .edit_rates
        .iter()
        .map(|one| row![one.system, one.hter, one.chrf, one.post_edits, one.unchanged]);
    Table { header: vec!["system", "hter", "chrf", "post_edits", "unchanged"], rows: rows.collect() }
}

fn annotators(report: &LabelReport) -> Table {
    let header =
        vec!["annotator", "labels", "skipped", "raw_mean_score", "median_seconds", "checks", "checks_passed"];
    let rows = report.annotators.iter().map(|one| {
        row![one.name, one.labels, one.skipped, one.mean_score, one.seconds, one.checks, one.checks_passed]
    });
    Table { header, rows: rows.collect() }
}

fn agreement(report: &LabelReport) -> Table {
    let header = vec![
        "measure",
        "statistic",
        "is_standardised",
        "value",
        "low",
        "high",
        "translations",
        "annotator",
        "other_annotator",
    ];
    let mut rows = Vec::new();
    for one in &report.agreement {
        let low = one.alpha_interval.map(|interval| interval.low);
        let high = one.alpha_interval.map(|interval| interval.high);
        rows.push(row![
            one.measure,
            "alpha",
            one.is_standardised,
            one.alpha,
            low,
            high,
            one.translations,
            (),
            ()
        ]);
        if one.is_standardised {
            rows.push(row![one.measure, "alpha", false, one.raw_alpha, (), (), one.translations, (), ()]);
        }
        for pair in &one.pairs {
            let [first, second] = &pair.annotators;
            rows.push(row![one.measure, "tau", false, pair.tau, (), (), pair.translations, first, second]);
        }
    }
    Table { header, rows }
}

fn disagreements(report: &LabelReport) -> Table {
    let header = vec![
        "number",
        "document",
        "segment",
        "systems",
        "source",
        "translation",
        "measure",
        "annotator",
        "rating",
        "raw_rating",
        "comment",
    ];
    let mut rows = Vec::new();
    for (number, one) in (1..).zip(&report.disagreements) {
        let systems = one.systems.join(", ");
        for ((annotator, rating, comment), raw) in one.ratings.iter().zip(&one.raw_ratings) {
            rows.push(row![
                number,
                one.document,
                one.segment_number,
                systems,
                one.source,
                one.text,
                one.measure,
                annotator,
                rating,
                raw,
                comment,
            ]);
        }
    }
    Table { header, rows }
}
