//! A campaign: a comparison of systems whose design is fixed before the first label.
//!
//! Projects and batches store these types: add fields only with a default.

use ids::{DocumentId, SegmentId};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Category, Mistake, Task};

/// A campaign, without its items.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Campaign {
    /// The campaign's name, which is unique in its project. Its labels carry it.
    pub name: String,
    /// The document that the segments are from.
    pub document: DocumentId,
    /// The names of the systems that are compared.
    pub systems: Vec<String>,
    /// The number of chosen segments.
    pub segments: u32,
    /// What the annotators do, and who they are.
    pub protocol: Protocol,
    /// When the campaign was made, in UTC, as RFC 3339 has it.
    pub created_at: String,
}

/// What a campaign's annotators do, and who they are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Protocol {
    /// The kind of judgement that is asked for.
    pub task: Task,
    /// The lead's instructions, which annotators see with every question.
    pub guidelines: String,
    /// The error categories that a span may have.
    pub categories: Vec<Category>,
    /// The annotators' names.
    pub annotators: Vec<String>,
    /// How many of the annotators judge each item.
    pub annotators_per_item: u32,
    /// Whether some questions have a damaged copy as an attention check.
    pub has_checks: bool,
    /// Whether each annotator must pass a tutorial first.
    pub has_tutorial: bool,
    /// Whether the errors that the automatic checks find are marked beforehand.
    pub has_prefilled_spans: bool,
}

/// One segment of a campaign, with its own copy of every text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CampaignItem {
    /// The segment that the item was made from.
    pub segment: SegmentId,
    /// The segment's number at that time, from 1.
    pub number: u32,
    /// The source text.
    pub source: String,
    /// The sources of the segments just before, in order.
    pub before: Vec<String>,
    /// The sources of the segments just after, in order.
    pub after: Vec<String>,
    /// The distinct translations. Each system wrote exactly one of them.
    pub outputs: Vec<SystemOutput>,
}

/// A translation of an item, which one system or several wrote.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SystemOutput {
    /// The translation, in NFC.
    pub text: String,
    /// The systems that wrote it.
    pub systems: Vec<String>,
    /// The error spans that are marked beforehand.
    pub prefilled: Vec<Mistake>,
    /// Whether the translation is good enough for a damaged copy to be plainly worse.
    pub is_sound: bool,
}

impl Protocol {
    /// Whether `annotator` judges the item at `index`, of `count` in all. The items are cut into one run for
    /// each annotator, so that everyone reads whole passages and has an equal share.
    pub fn assigns(&self, annotator: &str, index: usize, count: usize) -> bool {
        let Some(place) = self.annotators.iter().position(|name| name == annotator) else { return false };
        let team = self.annotators.len();
        let run = index * team / count.max(1);
        (place + team - run % team) % team < self.annotators_per_item as usize
    }
}
