//! The rules by which one annotator is asked in a campaign, in its project or in a batch.

use labels::{Category, Label, Task};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::tutorial::{Lesson, TutorialStep};
use crate::error::{Error, Result};
use crate::question::{Item, Turn, checked};

/// What an annotator is told of the campaign.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Briefing {
    /// The campaign's name.
    pub name: String,
    /// The annotator whose questions these are.
    pub annotator: String,
    /// The lead's instructions.
    pub guidelines: String,
    /// The error categories that a span may have.
    pub categories: Vec<Category>,
    /// The step of the tutorial that the question is. `None` means that the question counts.
    pub tutorial: Option<TutorialStep>,
}

/// All that an annotator needs besides the questions. Batches store it: add fields only with a default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Questionnaire {
    pub campaign: String,
    pub annotator: String,
    pub guidelines: String,
    pub categories: Vec<Category>,
    pub lessons: Vec<Lesson>,
    pub lessons_passed: u32,
}

/// What became of an answer.
pub(crate) enum Accepted {
    /// It passed a step of the tutorial, and is no label.
    Lesson,
    /// It is this label.
    Label(Box<Label>),
}

impl Questionnaire {
    /// Adds the briefing to a turn, and puts the tutorial's next exercise in place of its question.
    pub fn brief(&self, turn: Turn) -> Turn {
        let lesson = self.lesson().filter(|_| turn.item.is_some());
        let tutorial = lesson.map(|lesson| TutorialStep {
            number: self.lessons_passed + 1,
            count: self.lessons.len() as u32,
            exercise: lesson.exercise,
        });
        let briefing = Briefing {
            name: self.campaign.clone(),
            annotator: self.annotator.clone(),
            guidelines: self.guidelines.clone(),
            categories: self.categories.clone(),
            tutorial,
        };
        Turn {
            item: lesson.map(|lesson| lesson.item.clone()).or(turn.item),
            campaign: Some(briefing),
            ..turn
        }
    }

    fn lesson(&self) -> Option<&Lesson> {
        self.lessons.get(self.lessons_passed as usize)
    }

    /// Takes an answer to the tutorial's next exercise, or after the tutorial to the question that is `due`.
    pub fn accept(&mut self, task: Task, due: Option<&Item>, label: Label) -> Result<Accepted> {
        let Some(lesson) = self.lesson() else {
            let item = due.ok_or(Error::NotDue)?;
            return Ok(Accepted::Label(self.verified(task, item, label)?.into()));
        };
        let label = self.verified(task, &lesson.item, label)?;
        if !lesson.is_passed_by(task, &label.judgements) {
            return Err(Error::WrongTutorialAnswer(lesson.exercise.instruction(task)));
        }
        self.lessons_passed += 1;
        Ok(Accepted::Lesson)
    }

    /// Completes a label, and fails unless it judges each of the item's texts once, in the campaign's categories.
    pub fn verified(&self, task: Task, item: &Item, mut label: Label) -> Result<Label> {
        if label.segment != Some(item.segment) {
            return Err(Error::NotDue);
        }
        let is_judged = |text: &String| label.judgements.iter().any(|one| one.text == *text);
        if label.judgements.len() != item.texts.len() || !item.texts.iter().all(is_judged) {
            return Err(Error::Incomplete);
        }
        for error in label.judgements.iter().flat_map(|one| &one.errors) {
            // What is missing has no words to mark, and is an omission whatever the categories are.
            if error.start != error.end && !self.categories.contains(&error.category) {
                return Err(Error::UnknownCategory(error.category.to_string()));
            }
        }
        label.judgements.iter_mut().for_each(labels::Judgement::make_blind);
        checked(Label {
            annotator: self.annotator.clone(),
            task,
            // All of the chosen segments are judged, so the sample has no bias.
            draw: labels::Draw::Random,
            source: item.source.clone(),
            campaign: Some(self.campaign.clone()),
            segment_number: item.number,
            ..label
        })
    }
}
