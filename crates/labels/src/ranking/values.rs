//! From labels to one value for each system and segment.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Criterion, edits, errors};
use crate::ratings::{rate, standardise};
use crate::{Draw, Judgement, Label, Measure, Task, mean};

/// A segment as labels name it: its document and its number, where those are known, and its source.
pub(super) type Place<'a> = (Option<&'a str>, Option<u32>, &'a str);
pub(super) type SegmentValues<'a> = BTreeMap<Place<'a>, Value>;

/// The annotators' mean for one system on one segment.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub value: f64,
    /// The value without standardising.
    pub raw: f64,
}

/// All values of one criterion.
pub(super) struct SystemValues<'a> {
    pub systems: BTreeMap<&'a str, SegmentValues<'a>>,
    pub is_standardised: bool,
}

/// A judgement, with the systems for which it is its annotator's last word.
pub(super) struct Judged<'a> {
    pub label: &'a Label,
    pub judgement: &'a Judgement,
    pub systems: Vec<&'a str>,
}

impl<'a> Judged<'a> {
    pub fn place(&self) -> Place<'a> {
        (self.label.document.as_deref(), self.label.segment_number, &self.label.source)
    }

    /// Whether the judgement counts. A campaign judges every system on every segment, so it has no bias.
    pub fn counts(&self, is_random_only: bool) -> bool {
        !is_random_only || self.label.draw == Draw::Random || self.label.campaign.is_some()
    }
}

/// The annotators' judgements of real translations, without those that they have since given again. A source
/// that has no number may stand in several segments, so all of its judgements are kept.
pub(super) fn latest(labels: &[Label]) -> Vec<Judged<'_>> {
    let mut seen = HashSet::new();
    let mut all = Vec::new();
    for label in labels.iter().rev().filter(|label| label.draw != Draw::Review) {
        for judgement in label.judgements.iter().filter(|one| one.damaged_from.is_none()) {
            let systems = judgement.systems.iter().map(String::as_str).collect();
            let mut judged = Judged { label, judgement, systems };
            if label.segment_number.is_some() {
                let question = (&label.annotator, &label.campaign, label.task as u8, judged.place());
                judged.systems.retain(|system| seen.insert((question, *system)));
            }
            if !judged.systems.is_empty() || judgement.systems.is_empty() {
                all.push(judged);
            }
        }
    }
    all
}

/// The values of each criterion by which any system was judged.
pub(super) fn by_criterion(labels: &[Label], is_random_only: bool) -> BTreeMap<Criterion, SystemValues<'_>> {
    let all = latest(labels);
    let mut rated: BTreeMap<Criterion, Vec<(&Judged, Value)>> = BTreeMap::new();
    for judged in &all {
        let Judged { label, judgement, .. } = judged;
        let mut add =
            |criterion, raw| rated.entry(criterion).or_default().push((judged, Value { value: raw, raw }));
        match rate(label, judgement) {
            Some((Measure::Score, score)) => add(Criterion::Score, 100.0 * score),
            Some((Measure::Rank, share)) => add(Criterion::Rank, 100.0 * share),
            None => {}
        }
        if label.task == Task::Spans {
            add(Criterion::Mqm, errors::penalty(judgement));
        }
        if let Some(counts) = edits::count(judgement) {
            add(Criterion::EditRate, metrics::Metric::Ter.score(&counts));
        }
    }
    let mut found = BTreeMap::new();
    for (criterion, mut ratings) in rated {
        // A lone annotator's scores are on the common scale already.
        let is_standardised = criterion == Criterion::Score
            && ratings.iter().any(|(judged, _)| judged.label.annotator != ratings[0].0.label.annotator);
        if is_standardised {
            standardise(
                ratings.iter_mut().map(|(judged, one)| (&*judged.label.annotator, &mut one.value)).collect(),
            );
        }
        if criterion == Criterion::Score {
            overrule(&mut ratings, labels);
        }
        ratings.retain(|(judged, _)| judged.counts(is_random_only));
        let systems = by_system(&ratings, criterion);
        if !systems.is_empty() {
            found.insert(criterion, SystemValues { systems, is_standardised });
        }
    }
    found
}

/// Puts a reviewer's last score of a translation in the place of the annotators'.
fn overrule(ratings: &mut [(&Judged, Value)], labels: &[Label]) {
    let mut settled = HashMap::new();
    for label in labels.iter().filter(|label| label.draw == Draw::Review) {
        for judgement in &label.judgements {
            settled.insert((&label.source, text::nfc(&judgement.text)), judgement.score);
        }
    }
    for (judged, value) in ratings {
        if let Some(&Some(score)) = settled.get(&(&judged.label.source, text::nfc(&judged.judgement.text))) {
            *value = Value { value: score, raw: score };
        }
    }
}

fn by_system<'a>(
    ratings: &[(&Judged<'a>, Value)],
    criterion: Criterion,
) -> BTreeMap<&'a str, SegmentValues<'a>> {
    let mut cells: BTreeMap<(&str, Place), Vec<Value>> = BTreeMap::new();
    for (judged, value) in ratings {
        for system in &judged.systems {
            cells.entry((*system, judged.place())).or_default().push(*value);
        }
    }
    let mut systems: BTreeMap<&str, SegmentValues> = BTreeMap::new();
    for ((system, place), values) in cells {
        let mut value = mean(values.iter().map(|one| one.value));
        if criterion == Criterion::Score {
            // Standardising may carry a score off its scale.
            value = value.clamp(0.0, 100.0);
        }
        let raw = mean(values.iter().map(|one| one.raw));
        systems.entry(system).or_default().insert(place, Value { value, raw });
    }
    systems
}
