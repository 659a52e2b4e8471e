//! A question for an annotator, and its answer.

use std::time::SystemTime;

use home::LanguageInfo;
use ids::SegmentId;
use labels::{Draw, Judgement, Label, Mistake, Task};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::campaign::Briefing;
use crate::error::{Error, Result};

/// One question. It says nothing of who wrote its translations, or of their scores.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "LabelItem")]
pub struct Item {
    /// The segment that is asked about.
    pub segment: SegmentId,
    /// The segment's source text.
    pub source: String,
    /// The source of the segment before, or an empty text.
    pub before: String,
    /// The source of the segment after, or an empty text.
    pub after: String,
    /// The translations to judge, distinct and shuffled.
    pub texts: Vec<String>,
    /// In a campaign: the segment's number, from 1.
    #[serde(default)]
    pub number: Option<u32>,
    /// In a campaign: for each text, the error spans that are marked beforehand.
    #[serde(default)]
    pub prefilled: Vec<Vec<Mistake>>,
    /// In a campaign: for each text, the same system's translation of what comes before, or an empty text.
    #[serde(default)]
    pub preceding: Vec<String>,
}

/// An annotator's next question and progress.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Turn {
    /// The question. `None` means that all is labelled.
    pub item: Option<Item>,
    /// The kind of judgement that is asked for.
    pub task: Task,
    /// The source language.
    pub from: LanguageInfo,
    /// The target language.
    pub to: LanguageInfo,
    /// The number of questions that this annotator has answered or skipped.
    pub done: u32,
    /// The number of open questions, including this one.
    pub left: u32,
    /// The campaign that asks, if one does.
    pub campaign: Option<Briefing>,
}

/// An annotator's answer to an [`Item`].
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "LabelAnswer")]
pub struct Answer {
    /// The item's segment.
    pub segment: SegmentId,
    /// One judgement for each text of the item, or none to skip it.
    pub judgements: Vec<Judgement>,
    /// The annotator's remark, which may be empty.
    pub comment: String,
    /// The time that the annotator took.
    pub milliseconds: u32,
}

/// What was hidden of a translation until its label was given.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Revealed {
    /// The annotator's judgement of the translation.
    pub judgement: Judgement,
    /// The arms that wrote it. An attention check has none.
    pub arms: Vec<String>,
    /// Its quality estimate, if it has one.
    pub estimate: Option<f64>,
    /// How the segment was picked for labelling.
    pub draw: Draw,
}

impl Item {
    /// Returns a short hash of the segment and its texts, which tells this question from others.
    pub fn key(&self) -> String {
        format!(
            "{:08x}",
            knowledge::hash(&format!("{}\0{}", self.segment, self.texts.join("\0"))).cast_unsigned() >> 32
        )
    }
}

/// Returns the current time in RFC 3339.
pub fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}

pub(crate) fn new_label(annotator: &str) -> Label {
    Label {
        id: format!("{:016x}", rand::random::<u64>()),
        annotator: annotator.into(),
        given_at: now(),
        ..Label::default()
    }
}

/// Returns the label if it fits its task.
pub fn checked(label: Label) -> Result<Label> {
    label.check().map_err(|(_, fault)| Error::BadLabel(fault))?;
    Ok(label)
}
