//! A campaign in its project: who judges which item, what they are shown, and what they have answered.

use std::collections::HashSet;

use ids::SegmentId;
use labels::{Campaign, CampaignItem, Judgement, Label, SystemOutput};
use project::{Document, Imported, Project};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;
use ts_rs::TS;

use super::questionnaire::{Accepted, Questionnaire};
use super::tutorial;
use crate::error::{Error, Result};
use crate::label_files;
use crate::question::{Item, Turn};
use crate::queue::CHECK_EVERY;

/// How far a campaign has come.
#[derive(Clone, Debug, Serialize, TS)]
pub struct CampaignProgress {
    /// The campaign.
    pub campaign: Campaign,
    /// Each annotator's share.
    pub annotators: Vec<AnnotatorProgress>,
    /// The number of items that all of their annotators have judged.
    pub complete: u32,
}

/// How far one of a campaign's annotators has come.
#[derive(Clone, Debug, Serialize, TS)]
pub struct AnnotatorProgress {
    /// The annotator's name.
    pub name: String,
    /// The number of items that the annotator has judged.
    pub done: u32,
    /// The number of items that the annotator is to judge in all.
    pub assigned: u32,
}

/// A campaign with its items, and the labels that stood when it was opened.
pub(crate) struct Roster<'a> {
    project: &'a Project,
    pub campaign: Campaign,
    pub document: Document,
    items: Vec<CampaignItem>,
    labels: Vec<Label>,
}

impl<'a> Roster<'a> {
    pub fn open(project: &'a Project, name: &str) -> Result<Self> {
        let campaign = super::named(project, name)?;
        let document = project.document(campaign.document)?;
        let items = project.with_store(|store| store.campaign_items(name))?;
        let mut labels = project.with_store(|store| store.labels(&document.scope().pair(), None))?;
        // A reviewer's label answers no question, and neither does an imported one that has no segment here.
        labels.retain(|label| {
            label.campaign.as_deref() == Some(name)
                && label.draw == labels::Draw::Random
                && label.segment.is_some()
        });
        Ok(Self { project, campaign, document, items, labels })
    }

    pub fn progress(self) -> CampaignProgress {
        let mut waiting = HashSet::new();
        let mut annotators = Vec::new();
        for name in &self.campaign.protocol.annotators {
            let assigned = self.assigned(name).len();
            let open = self.open_indices(name);
            let done = (assigned - open.len()) as u32;
            annotators.push(AnnotatorProgress { name: name.clone(), done, assigned: assigned as u32 });
            waiting.extend(open);
        }
        let complete = (self.items.len() - waiting.len()) as u32;
        CampaignProgress { campaign: self.campaign, annotators, complete }
    }

    fn is_assigned(&self, annotator: &str, index: usize) -> bool {
        self.campaign.protocol.assigns(annotator, index, self.items.len())
    }

    /// The indices of the annotator's items, in the order of the document.
    fn assigned(&self, annotator: &str) -> Vec<usize> {
        (0..self.items.len()).filter(|&index| self.is_assigned(annotator, index)).collect()
    }

    fn open_indices(&self, annotator: &str) -> Vec<usize> {
        let own = self.labels.iter().filter(|label| label.annotator == annotator);
        let answered: HashSet<SegmentId> = own.filter_map(|label| label.segment).collect();
        let mut indices = self.assigned(annotator);
        indices.retain(|&index| !answered.contains(&self.items[index].segment));
        indices
    }

    /// Fails if the campaign has no such annotator.
    pub fn questionnaire(&self, annotator: &str) -> Result<Questionnaire> {
        let Campaign { name, protocol, .. } = &self.campaign;
        let annotator = text::nfc(annotator).into_owned();
        if !protocol.annotators.contains(&annotator) {
            return Err(Error::NotAnAnnotator { name: annotator, annotators: protocol.annotators.clone() });
        }
        // Someone whose labels came in a batch has passed the tutorial there.
        let has_begun = self.labels.iter().any(|label| label.annotator == annotator);
        let mut lessons = Vec::new();
        if protocol.has_tutorial && !has_begun {
            let is_assigned = |index| self.is_assigned(&annotator, index);
            lessons =
                tutorial::lessons(protocol.task, &self.items, is_assigned, &self.checked_indices(&annotator));
        }
        Ok(Questionnaire {
            campaign: name.clone(),
            guidelines: protocol.guidelines.clone(),
            categories: protocol.categories.clone(),
            lessons,
            lessons_passed: self.project.with_store(|store| store.tutorial_steps_passed(name, &annotator))?,
            annotator,
        })
    }

    /// The annotator's open questions, in the order of the document.
    pub fn open_questions(&self, annotator: &str) -> impl Iterator<Item = Item> {
        let checked = self.checked_indices(annotator);
        let question = move |index| self.question(annotator, index, checked.contains(&index));
        self.open_indices(annotator).into_iter().map(question)
    }

    fn rng(&self, annotator: &str, purpose: &str) -> ChaCha8Rng {
        let seed = knowledge::hash(&format!("{}\0{annotator}\0{purpose}", self.campaign.name));
        ChaCha8Rng::seed_from_u64(seed.cast_unsigned())
    }

    /// The items that have an attention check for this annotator. Everyone gets the same share of them.
    fn checked_indices(&self, annotator: &str) -> HashSet<usize> {
        if !self.campaign.protocol.has_checks {
            return HashSet::new();
        }
        let mut indices = self.assigned(annotator);
        let count = indices.len().div_ceil(CHECK_EVERY as usize);
        indices.retain(|&index| self.items[index].outputs.iter().any(|output| output.is_sound));
        indices.shuffle(&mut self.rng(annotator, "checks"));
        indices.into_iter().take(count).collect()
    }

    /// Shows every output of an item. A damaged copy comes on top of them, and never in the place of one.
    fn question(&self, annotator: &str, index: usize, has_check: bool) -> Item {
        let item = &self.items[index];
        let mut shown = item.outputs.clone();
        if has_check && let Some((original, text)) = damaged_copy(item) {
            shown.push(SystemOutput { text, prefilled: Vec::new(), ..original.clone() });
        }
        shown.shuffle(&mut self.rng(annotator, &item.number.to_string()));
        Item {
            segment: item.segment,
            number: Some(item.number),
            source: item.source.clone(),
            before: item.before.join(" "),
            after: item.after.join(" "),
            prefilled: shown.iter().map(|output| output.prefilled.clone()).collect(),
            preceding: shown.iter().map(|output| self.preceding_text(index, output)).collect(),
            texts: shown.into_iter().map(|output| output.text).collect(),
        }
    }

    /// What an output's first system wrote just before it, so that a shared output looks like any other. It is empty
    /// if that is no item.
    fn preceding_text(&self, index: usize, output: &SystemOutput) -> String {
        let item = &self.items[index];
        let is_adjacent =
            |one: &&CampaignItem| item.before.last().is_some_and(|last| one.source.ends_with(last.trim()));
        let Some(previous) = self.items[..index].last().filter(is_adjacent) else { return String::new() };
        let is_theirs =
            |one: &&SystemOutput| output.systems.first().is_some_and(|system| one.systems.contains(system));
        previous.outputs.iter().find(is_theirs).map(|one| one.text.clone()).unwrap_or_default()
    }

    pub fn turn(&self, annotator: &str) -> Result<Turn> {
        let questionnaire = self.questionnaire(annotator)?;
        let annotator = &questionnaire.annotator;
        let left = self.open_indices(annotator).len();
        Ok(questionnaire.brief(Turn {
            item: self.open_questions(annotator).next(),
            task: self.campaign.protocol.task,
            from: self.document.from.clone(),
            to: self.document.to.clone(),
            done: (self.assigned(annotator).len() - left) as u32,
            left: left as u32,
            campaign: None,
        }))
    }

    /// Takes the answer to the annotator's next question.
    pub fn record(&self, label: Label) -> Result<()> {
        let mut questionnaire = self.questionnaire(&label.annotator)?;
        let due = self.open_questions(&questionnaire.annotator).next();
        let accepted = questionnaire.accept(self.campaign.protocol.task, due.as_ref(), label)?;
        let Questionnaire { campaign, annotator, lessons_passed, .. } = &questionnaire;
        match accepted {
            Accepted::Lesson => {
                self.project
                    .with_store(|store| store.pass_tutorial_steps(campaign, annotator, *lessons_passed))?;
            }
            Accepted::Label(label) => {
                let label = self.with_systems(*label)?;
                self.project.with_store(|store| store.add_labels(&self.document.scope().pair(), &[label]))?;
            }
        }
        Ok(())
    }

    /// Withdraws the annotator's last label, and returns it as blind as it was given.
    pub fn undo(&self, annotator: &str) -> Result<Option<Label>> {
        let annotator = self.questionnaire(annotator)?.annotator;
        let Some(mut last) = self.labels.iter().rfind(|label| label.annotator == annotator).cloned() else {
            return Ok(None);
        };
        self.withdraw(&last)?;
        last.judgements.iter_mut().for_each(Judgement::make_blind);
        Ok(Some(last))
    }

    fn withdraw(&self, label: &Label) -> Result<()> {
        let pair = self.document.scope().pair();
        self.project.with_store(|store| store.set_withdrawn(&pair, Some(&label.id), None, true))?;
        Ok(())
    }

    fn index_of(&self, label: &Label) -> Result<usize> {
        self.items.iter().position(|item| Some(item.segment) == label.segment).ok_or(Error::UnaskedAnswer)
    }

    /// Gives each judgement its systems, or marks it as the attention check.
    fn with_systems(&self, mut label: Label) -> Result<Label> {
        let item = &self.items[self.index_of(&label)?];
        for judgement in &mut label.judgements {
            match item.outputs.iter().find(|output| output.text == judgement.text) {
                Some(output) => judgement.systems.clone_from(&output.systems),
                None => {
                    let (original, _) = damaged_copy(item).ok_or(Error::UnknownTranslation)?;
                    judgement.damaged_from = Some(original.text.clone());
                }
            }
        }
        Ok(Label { document: Some(self.document.name.clone()), ..label })
    }

    /// Checks a label from a batch against the question that the project would have asked, and names its systems.
    pub fn identified(&self, questionnaire: &Questionnaire, label: Label) -> Result<Label> {
        let annotator = &questionnaire.annotator;
        let index = self.index_of(&label)?;
        if label.id.is_empty() || label.annotator != *annotator || !self.is_assigned(annotator, index) {
            return Err(Error::UnaskedAnswer);
        }
        let item = self.question(annotator, index, self.checked_indices(annotator).contains(&index));
        self.with_systems(questionnaire.verified(self.campaign.protocol.task, &item, label)?)
    }

    /// Adds the labels of a batch. Where an annotator has then answered an item twice, the later answer stands.
    pub fn merge(&self, labels: &[Label]) -> Result<Imported> {
        let imported =
            label_files::add_labels(self.project, &self.document.scope().pair(), labels, Vec::new())?;
        let mut standing = Self::open(self.project, &self.campaign.name)?.labels;
        standing.sort_by(|a, b| a.given_at.cmp(&b.given_at));
        let mut seen = HashSet::new();
        for label in standing.iter().rev() {
            if !seen.insert((&label.annotator, label.segment)) {
                self.withdraw(label)?;
            }
        }
        Ok(imported)
    }
}

/// The item's sound output, with the text of its damaged copy.
fn damaged_copy(item: &CampaignItem) -> Option<(&SystemOutput, String)> {
    let original = item.outputs.iter().find(|output| output.is_sound)?;
    Some((original, labels::damaged(&original.text)?))
}
