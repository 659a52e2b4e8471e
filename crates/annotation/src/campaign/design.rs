//! What a lead chooses for a campaign, and whether it makes sense.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use labels::{Category, Protocol, Task};
use serde::Deserialize;
use ts_rs::TS;

const MAX_NAME_LETTERS: usize = 100;
/// The most systems in a campaign. All of a segment's translations are shown together.
const MAX_SYSTEMS: usize = 20;
/// The most systems in a ranking. With an attention check, each rank is then still one digit.
const MAX_RANKED_SYSTEMS: usize = 8;

/// A lead's choices for a new campaign.
#[derive(Clone, Debug, Deserialize, TS)]
#[ts(rename = "CampaignDesign")]
pub struct Design {
    /// The campaign's name.
    pub name: String,
    /// The systems to compare.
    pub systems: Vec<System>,
    /// The numbers of the segments, as in `1-30, 45`. An empty text means all of them.
    pub segments: String,
    /// What the annotators do, and who they are. Without categories, those of MQM are taken.
    pub protocol: Protocol,
}

/// A system in a campaign.
#[derive(Clone, Debug, Deserialize, TS)]
#[ts(rename = "CampaignSystem")]
pub struct System {
    /// The name that the results give it.
    pub name: String,
    /// Where its translations come from.
    pub source: SystemSource,
}

/// Where a system's translations come from.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum SystemSource {
    /// A model, named as an arm is.
    Model(String),
    /// A text file with a line for each of the document's segments or lines.
    File(PathBuf),
}

/// Why no campaign can be made of a design.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DesignFault {
    /// The name of this kind of thing is empty or too long.
    #[error("each {0} needs a name, of at most {MAX_NAME_LETTERS} letters")]
    Name(&'static str),
    /// Two things of one kind have this name.
    #[error("the {0} {1} is named twice")]
    Repeated(&'static str, String),
    /// Another campaign has this name.
    #[error("the project has a campaign named {0} already")]
    NameTaken(String),
    /// There are too few systems, or more than this many.
    #[error("a campaign with this task compares from 2 to {0} systems")]
    SystemCount(usize),
    /// The annotators per item are none, or more than all the annotators.
    #[error("each item needs at least one annotator, and can have at most the {0} that are named")]
    AnnotatorsPerItem(usize),
    /// Spans are to be marked beforehand in a task that has none.
    #[error("errors can be marked beforehand only where the task is to mark errors")]
    PrefillWithoutSpans,
    /// A part of the chosen segments is no number or range of the document.
    #[error("“{0}” is no segment or range of segments from 1 to {1}, such as 1-{1}")]
    Segments(String, u32),
    /// The chosen segments have nothing to translate.
    #[error("none of the chosen segments has words")]
    NoWords,
}

impl SystemSource {
    /// The source that an arm's name stands for.
    pub fn of_arm(arm: &str) -> Self {
        match arm.strip_prefix("file:") {
            Some(path) => Self::File(path.into()),
            None => Self::Model(arm.into()),
        }
    }
}

impl Design {
    /// Returns the design with its names trimmed and its categories settled, if it is valid.
    pub(super) fn checked(mut self) -> Result<Self, DesignFault> {
        let protocol = &mut self.protocol;
        tidy_names("campaign", [&mut self.name])?;
        tidy_names("system", self.systems.iter_mut().map(|system| &mut system.name))?;
        tidy_names("annotator", &mut protocol.annotators)?;
        let max_systems = if protocol.task == Task::Rank { MAX_RANKED_SYSTEMS } else { MAX_SYSTEMS };
        if !(2..=max_systems).contains(&self.systems.len()) {
            return Err(DesignFault::SystemCount(max_systems));
        }
        if !(1..=protocol.annotators.len()).contains(&(protocol.annotators_per_item as usize)) {
            return Err(DesignFault::AnnotatorsPerItem(protocol.annotators.len()));
        }
        if protocol.has_prefilled_spans && protocol.task != Task::Spans {
            return Err(DesignFault::PrefillWithoutSpans);
        }
        let mut names: Vec<String> =
            protocol.categories.iter().map(|one| one.to_string().to_lowercase()).collect();
        tidy_names("error category", &mut names)?;
        protocol.categories = names.iter().map(|name| Category::named(name)).collect();
        if protocol.categories.is_empty() {
            protocol.categories = Category::MQM.into();
        }
        for system in &mut self.systems {
            if let SystemSource::Model(arm) = &system.source {
                system.source = SystemSource::of_arm(arm);
            }
        }
        Ok(self)
    }
}

/// Trims names, and fails unless each is short, not empty, and unlike the others.
fn tidy_names<'a>(
    kind: &'static str,
    names: impl IntoIterator<Item = &'a mut String>,
) -> Result<(), DesignFault> {
    let mut seen = HashSet::new();
    for name in names {
        *name = text::nfc(name.trim()).into_owned();
        if !(1..=MAX_NAME_LETTERS).contains(&name.chars().count()) {
            return Err(DesignFault::Name(kind));
        }
        if !seen.insert(name.clone()) {
            return Err(DesignFault::Repeated(kind, name.clone()));
        }
    }
    Ok(())
}

/// Reads segment numbers such as `1-30, 45`, of which the document has `count`.
pub(super) fn parse_numbers(typed: &str, count: u32) -> Result<BTreeSet<u32>, DesignFault> {
    if typed.trim().is_empty() {
        return Ok((1..=count).collect());
    }
    let mut numbers = BTreeSet::new();
    for part in typed.split([',', '،']).map(str::trim) {
        let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
        match (first.trim().parse::<u32>(), last.trim().parse::<u32>()) {
            (Ok(first), Ok(last)) if 1 <= first && first <= last && last <= count => {
                numbers.extend(first..=last)
            }
            _ => return Err(DesignFault::Segments(part.into(), count)),
        }
    }
    Ok(numbers)
}
