//! Error spans by system, category and severity, and their MQM penalty.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use super::values::latest;
use crate::{Category, Judgement, Label, Mistake, Severity, Task};

/// The weights of Freitag et al. (2021), which WMT's MQM evaluations use.
const MAJOR_PENALTY: f64 = 5.0;
const MINOR_PENALTY: f64 = 1.0;
const MINOR_PUNCTUATION_PENALTY: f64 = 0.1;

/// The errors that were marked in one system's translations.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct SystemErrors {
    /// The system's name.
    pub system: String,
    /// The number of times that one of its translations was searched for errors.
    pub judgements: u32,
    /// The number of minor errors.
    pub minor: u32,
    /// The number of major errors.
    pub major: u32,
    /// The errors in each category in which any system has one. All systems list the same, in the same order.
    pub categories: Vec<CategoryErrors>,
}

/// One system's errors of one category.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct CategoryErrors {
    /// The kind of error.
    pub category: Category,
    /// The number of minor errors.
    pub minor: u32,
    /// The number of major errors.
    pub major: u32,
}

/// The MQM penalty of a judgement's errors.
pub(super) fn penalty(judgement: &Judgement) -> f64 {
    let weight = |error: &Mistake| match (error.severity, &error.category) {
        (Severity::Major, _) => MAJOR_PENALTY,
        (Severity::Minor, Category::Punctuation) => MINOR_PUNCTUATION_PENALTY,
        (Severity::Minor, _) => MINOR_PENALTY,
    };
    // An empty `sum` would be minus zero.
    judgement.errors.iter().fold(0.0, |sum, error| sum + weight(error))
}

/// Counts every annotator's error spans for each system, in the order of the systems' names.
pub fn errors_by_system(labels: &[Label], is_random_only: bool) -> Vec<SystemErrors> {
    let mut by_system: BTreeMap<&str, Vec<&Judgement>> = BTreeMap::new();
    for judged in latest(labels) {
        if judged.label.task == Task::Spans && judged.counts(is_random_only) {
            for system in judged.systems {
                by_system.entry(system).or_default().push(judged.judgement);
            }
        }
    }
    let all_errors = by_system.values().flatten().flat_map(|judgement| &judgement.errors);
    let mut categories: Vec<&Category> = all_errors.map(|error| &error.category).collect();
    categories.sort();
    categories.dedup();
    let tally = |(system, judgements): (&&str, &Vec<&Judgement>)| {
        let count = |category: &Category, severity| {
            let errors = judgements.iter().flat_map(|judgement| &judgement.errors);
            errors.filter(|error| error.category == *category && error.severity == severity).count() as u32
        };
        let of_category = |&category: &&Category| CategoryErrors {
            category: category.clone(),
            minor: count(category, Severity::Minor),
            major: count(category, Severity::Major),
        };
        let categories: Vec<CategoryErrors> = categories.iter().map(of_category).collect();
        SystemErrors {
            system: (*system).into(),
            judgements: judgements.len() as u32,
            minor: categories.iter().map(|one| one.minor).sum(),
            major: categories.iter().map(|one| one.major).sum(),
            categories,
        }
    };
    by_system.iter().map(tally).collect()
}
