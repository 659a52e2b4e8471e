//! One person's answer to one question. Projects and batches store it: add fields only with a default.
//!
//! An imported label's id may be a hash of its JSON, so a new field is also left out while it is empty.

use ids::SegmentId;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};
use ts_rs::TS;

const MAX_NAME_LETTERS: usize = 100;
const MAX_JUDGEMENTS: usize = 100;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames, TS,
)]
/// What an annotator is asked to do.
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[ts(rename = "LabelTask")]
pub enum Task {
    /// Score each translation from 0 to 100.
    #[default]
    Score,
    /// Put the translations in order.
    Rank,
    /// Mark error spans and then give a score, as in the ESA protocol
    /// (<https://aclanthology.org/2024.wmt-1.131>).
    Spans,
    /// Correct each translation with as few changes as it needs.
    #[strum(to_string = "post_edit", serialize = "post-edit")]
    PostEdit,
}

/// Why the question was asked.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames, TS,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Draw {
    /// The answer was expected to teach the most.
    Informative,
    /// The question was drawn at random. Only such questions give an unbiased report.
    Random,
    /// A reviewer was asked to settle a disagreement. That score overrules all others.
    Review,
    /// The label came from a file that gives no reason.
    #[default]
    Imported,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames, TS,
)]
/// How much an error matters.
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Severity {
    /// The error leaves the meaning intact.
    #[default]
    Minor,
    /// The error changes or obscures the meaning.
    Major,
}

/// The kind of an error: one of the MQM typology, or one that a campaign's lead has named.
#[derive(
    Clone,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    TS,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[ts(rename = "ErrorCategory")]
pub enum Category {
    /// The meaning is wrong.
    Mistranslation,
    /// Part of the source is missing.
    Omission,
    /// The translation says what the source does not.
    Addition,
    /// Source text was left untranslated.
    Untranslated,
    /// A term is wrong.
    Terminology,
    /// The grammar is wrong.
    Grammar,
    /// A word is misspelled.
    Spelling,
    /// The punctuation is wrong.
    Punctuation,
    /// The wording is awkward, or in the wrong register.
    Style,
    /// A number, date or the like breaks the locale's conventions.
    Locale,
    /// An error of any other kind.
    #[default]
    Other,
    /// A category of the lead's own, by its name.
    #[serde(untagged)]
    #[strum(default)]
    // TypeScript would let a plain `string` swallow the names above.
    Custom(#[ts(type = "(string & {})")] String),
}

impl Category {
    /// The categories of the MQM typology, which are offered unless a campaign has its own.
    pub const MQM: [Self; 11] = [
        Self::Mistranslation,
        Self::Omission,
        Self::Addition,
        Self::Untranslated,
        Self::Terminology,
        Self::Grammar,
        Self::Spelling,
        Self::Punctuation,
        Self::Style,
        Self::Locale,
        Self::Other,
    ];

    /// The category that has this name. Names are kept in lower case, so that no two differ only by it.
    pub fn named(name: &str) -> Self {
        let name = text::nfc(name.trim()).to_lowercase();
        name.parse().unwrap_or(Self::Custom(name))
    }
}

/// An error span in a translation. Only an omission's may be empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Mistake {
    /// The offset of the first code point.
    pub start: usize,
    /// The offset after the last code point.
    pub end: usize,
    /// How much the error matters.
    pub severity: Severity,
    /// The kind of error.
    pub category: Category,
}

/// An annotator's judgement of one translation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Judgement {
    /// The translation, exactly as it was shown.
    pub text: String,
    /// The score, from 0 to 100. A ranking needs none.
    pub score: Option<f64>,
    /// The rank, where 1 is the best. Several translations may share one.
    pub rank: Option<u32>,
    /// The error spans that were marked.
    pub errors: Vec<Mistake>,
    /// For an attention check: the candidate that this is a damaged copy of.
    pub damaged_from: Option<String>,
    /// The systems that wrote the translation. Empty for an attention check, and where they are not known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub systems: Vec<String>,
    /// For a post-editing task: the translation as the annotator left it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub post_edit: Option<String>,
}

/// One annotator's answer to one question about a source's translations.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Label {
    /// The label's id, which is the same in every file that it passes through.
    pub id: String,
    /// The annotator's name.
    pub annotator: String,
    /// What the annotator was asked to do.
    pub task: Task,
    /// Why the question was asked.
    pub draw: Draw,
    /// The segment that was asked about. `None` where the project does not have the source.
    pub segment: Option<SegmentId>,
    /// The source text.
    pub source: String,
    /// A judgement for each translation that was shown. Empty if the question was skipped.
    pub judgements: Vec<Judgement>,
    /// The annotator's comment.
    pub comment: String,
    /// The time that the answer took, or zero if it is not known.
    pub milliseconds: u32,
    /// When the answer was given, in UTC, as RFC 3339 has it.
    pub given_at: String,
    /// The name of the campaign that asked the question, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub campaign: Option<String>,
    /// The name of the source's document, if it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub document: Option<String>,
    /// The source's number in its document, from 1, if it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub segment_number: Option<u32>,
}

/// Why a label is invalid.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    /// The annotator's name is empty or too long.
    #[error("an annotator needs a name, of at most {MAX_NAME_LETTERS} letters")]
    Annotator,
    /// The source is empty.
    #[error("the source is empty")]
    Source,
    /// A score is out of range.
    #[error("the score {0} is not from 0 to 100")]
    Score(f64),
    /// A translation lacks its score.
    #[error("a translation has no score")]
    NoScore,
    /// A translation lacks its rank.
    #[error("a translation has no rank from 1 up")]
    NoRank,
    /// A translation lacks its post-edited text.
    #[error("a translation has no post-edited text")]
    NoPostEdit,
    /// An error category's name is empty or too long.
    #[error("an error category needs a name, of at most {MAX_NAME_LETTERS} letters")]
    Category,
    /// A ranking has only one translation.
    #[error("a ranking needs two translations")]
    LoneRank,
    /// The label has too many translations.
    #[error("one label has more than {MAX_JUDGEMENTS} translations")]
    Crowded,
    /// An error span does not fit its translation.
    #[error("the span from {start} to {end} is not within its translation, which has {length} code points")]
    Span {
        /// The span's start, in code points.
        start: usize,
        /// The span's end.
        end: usize,
        /// The translation's length.
        length: usize,
    },
}

impl Label {
    /// Validates the label. A fault comes with the index of its judgement, or 0 if it is the whole label's.
    pub fn check(&self) -> Result<(), (usize, Fault)> {
        if !(1..=MAX_NAME_LETTERS).contains(&self.annotator.trim().chars().count()) {
            return Err((0, Fault::Annotator));
        }
        if self.source.trim().is_empty() {
            return Err((0, Fault::Source));
        }
        // In a campaign, a lone translation is one that all systems wrote, and they tie.
        if self.task == Task::Rank && self.judgements.len() == 1 && self.campaign.is_none() {
            return Err((0, Fault::LoneRank));
        }
        if self.judgements.len() > MAX_JUDGEMENTS {
            return Err((0, Fault::Crowded));
        }
        for (index, judgement) in self.judgements.iter().enumerate() {
            if let Some(fault) = judgement.fault(self.task) {
                return Err((index, fault));
            }
        }
        Ok(())
    }
}

impl Judgement {
    /// Removes all that tells who wrote the translation.
    pub fn make_blind(&mut self) {
        self.systems.clear();
        self.damaged_from = None;
    }

    fn fault(&self, task: Task) -> Option<Fault> {
        let length = self.text.chars().count();
        let is_outside = |one: &&Mistake| {
            one.end > length
                || one.start > one.end
                || one.start == one.end && one.category != Category::Omission
        };
        let is_misnamed = |one: &Mistake| {
            !(1..=MAX_NAME_LETTERS).contains(&one.category.to_string().trim().chars().count())
        };
        if self.errors.iter().any(is_misnamed) {
            return Some(Fault::Category);
        }
        match (self.score, self.errors.iter().find(is_outside)) {
            (Some(score), _) if !(0.0..=100.0).contains(&score) => Some(Fault::Score(score)),
            (_, Some(&Mistake { start, end, .. })) => Some(Fault::Span { start, end, length }),
            _ if task == Task::Rank => (self.rank.unwrap_or(0) == 0).then_some(Fault::NoRank),
            _ if task == Task::PostEdit => self.post_edit.is_none().then_some(Fault::NoPostEdit),
            (score, _) => score.is_none().then_some(Fault::NoScore),
        }
    }

    /// The judgement as a number, where greater is better. It compares only with others of its label.
    pub fn merit(&self, task: Task) -> f64 {
        match task {
            Task::Score | Task::Spans => self.score.unwrap_or(0.0),
            Task::Rank => -f64::from(self.rank.unwrap_or(0)),
            Task::PostEdit => {
                let edited = metrics::Grams::of(self.post_edit.as_deref().unwrap_or(&self.text));
                f64::from(metrics::Grams::of(&self.text).agreement(&edited)[1])
            }
        }
    }
}
