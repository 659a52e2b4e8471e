//! How much annotators changed in each system's translations.

use std::collections::BTreeMap;

use metrics::{Counts, Metric};
use serde::Serialize;
use ts_rs::TS;

use super::values::latest;
use crate::{Judgement, Label};

/// The post-editing of one system's translations.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "SystemEdits")]
pub struct EditRate {
    /// The system's name.
    pub system: String,
    /// The number of post-edits.
    pub post_edits: u32,
    /// The number of post-edits that changed nothing.
    pub unchanged: u32,
    /// HTER: the edits for each 100 words of all post-edits together.
    pub hter: f64,
    /// The chrF of all translations against their post-edits, which also sees capitals, and suits scripts
    /// without spaces.
    pub chrf: f64,
}

/// The TER statistics of a translation against its post-edit, if it has one.
pub(super) fn count(judgement: &Judgement) -> Option<Counts> {
    let [text, edited] = texts(judgement)?;
    Some(Metric::Ter.count(&text, &edited))
}

/// A translation and its post-edit in NFC, so that another keyboard's way to type a mark is no edit.
fn texts(judgement: &Judgement) -> Option<[String; 2]> {
    Some([&judgement.text, judgement.post_edit.as_ref()?].map(|text| text::nfc(text.trim()).into_owned()))
}

/// Computes each system's edit rate, the lowest first.
pub fn edit_rates(labels: &[Label], is_random_only: bool) -> Vec<EditRate> {
    let mut by_system: BTreeMap<&str, Vec<[String; 2]>> = BTreeMap::new();
    for judged in latest(labels).into_iter().filter(|judged| judged.counts(is_random_only)) {
        let Some(pair) = texts(judged.judgement) else { continue };
        for system in judged.systems {
            by_system.entry(system).or_default().push(pair.clone());
        }
    }
    let rate = |(system, pairs): (&str, Vec<[String; 2]>)| {
        let score = |metric: Metric| metric.corpus(pairs.iter().map(|[text, edited]| (&**text, &**edited)));
        EditRate {
            system: system.into(),
            post_edits: pairs.len() as u32,
            unchanged: pairs.iter().filter(|[text, edited]| text == edited).count() as u32,
            hter: score(Metric::Ter),
            chrf: score(Metric::Chrf),
        }
    };
    let mut rates: Vec<EditRate> = by_system.into_iter().map(rate).collect();
    rates.sort_by(|a, b| a.hter.total_cmp(&b.hter));
    rates
}
