//! A short tutorial in the campaign's own languages. Each exercise spoils a sound translation in a known way, so
//! that its answer can be checked.

use std::collections::HashSet;

use labels::{CampaignItem, Category, Judgement, Severity, Task};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::question::Item;

/// What is wrong with the spoiled translation of an exercise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Exercise {
    /// Its words are out of order, and some are lost.
    Garbled,
    /// Its second half is missing.
    Omission,
    /// It is a copy of the source.
    Untranslated,
    /// A word of the source stands in it.
    StrayWord,
}

/// Where an annotator is in the tutorial.
#[derive(Clone, Debug, Serialize, TS)]
pub struct TutorialStep {
    /// The step's number, from 1.
    pub number: u32,
    /// The number of steps.
    pub count: u32,
    /// What the step teaches.
    pub exercise: Exercise,
}

/// An exercise with what its answer is checked against. Batches store it: add fields only with a default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Lesson {
    pub exercise: Exercise,
    pub item: Item,
    /// The text of the item that was spoiled.
    spoiled: String,
    /// The stray word of such an exercise, and the offset of its first code point.
    stray: Option<(String, usize)>,
}

impl Exercise {
    /// What the annotator is to do, in words.
    pub fn instruction(self, task: Task) -> &'static str {
        match (self, task) {
            (Self::StrayWord, Task::PostEdit) => {
                "a word of the source stands in the translation: delete it, and keep the rest"
            }
            (Self::StrayWord, _) => "a word of the source stands in the translation: mark just that word",
            (Self::Omission, Task::PostEdit) => "the translation stops half way: finish it",
            (Self::Omission, Task::Spans) => {
                "one translation stops half way: mark an omission in it, and score it below the other"
            }
            (Self::Omission, _) => "one translation stops half way: put it below the other",
            (Self::Garbled, Task::Spans) => {
                "one translation has its words out of order: mark a major error in it, and score it below the other"
            }
            (Self::Garbled, _) => "one translation has its words out of order: put it below the other",
            (Self::Untranslated, _) => "one text is not translated at all: put it below the other",
        }
    }
}

/// Makes the task's exercises from the shortest items that have a sound translation. Items that the annotator does not
/// judge later come first, which `is_assigned` tells by their index. The `checked` ones come last, as an exercise would give
/// their attention check away.
pub(crate) fn lessons(
    task: Task,
    items: &[CampaignItem],
    is_assigned: impl Fn(usize) -> bool,
    checked: &HashSet<usize>,
) -> Vec<Lesson> {
    let exercises: &[Exercise] = match task {
        Task::Score | Task::Rank => &[Exercise::Garbled, Exercise::Omission, Exercise::Untranslated],
        Task::Spans => &[Exercise::StrayWord, Exercise::Omission, Exercise::Garbled],
        Task::PostEdit => &[Exercise::StrayWord, Exercise::Omission],
    };
    let mut examples = Vec::new();
    for (index, item) in items.iter().enumerate() {
        if let Some(sound) = item.outputs.iter().find(|output| output.is_sound) {
            examples.push(((checked.contains(&index), is_assigned(index)), item, sound.text.as_str()));
        }
    }
    examples.sort_by_key(|(drawbacks, _, text)| (*drawbacks, text.len()));
    let steps = exercises.iter().zip(examples.iter().cycle());
    steps.filter_map(|(&exercise, (_, item, sound))| Lesson::new(exercise, task, item, sound)).collect()
}

impl Lesson {
    fn new(exercise: Exercise, task: Task, item: &CampaignItem, sound: &str) -> Option<Self> {
        let words: Vec<&str> = sound.split_whitespace().collect();
        let (head, tail) = words.split_at(words.len() / 2);
        let head = head.join(" ");
        let mut stray = None;
        let spoiled = match exercise {
            Exercise::Garbled => labels::damaged(sound)?,
            Exercise::Omission => head,
            Exercise::Untranslated => item.source.clone(),
            Exercise::StrayWord => {
                let source_words = item
                    .source
                    .split_whitespace()
                    .map(|word| word.trim_matches(|one: char| one.is_ascii_punctuation()));
                let word = source_words.filter(|word| !sound.contains(word)).max_by_key(|word| word.len())?;
                stray = Some((word.to_owned(), head.chars().count() + 1));
                format!("{head} {word} {}", tail.join(" "))
            }
        };
        let texts = match exercise {
            _ if spoiled == sound => return None,
            _ if task == Task::PostEdit || stray.is_some() => vec![spoiled.clone()],
            Exercise::Omission => vec![spoiled.clone(), sound.into()],
            _ => vec![sound.into(), spoiled.clone()],
        };
        let item = Item { segment: item.segment, source: item.source.clone(), texts, ..Item::default() };
        Some(Self { exercise, item, spoiled, stray })
    }

    /// Whether the judgements deal with what was spoiled.
    pub fn is_passed_by(&self, task: Task, judgements: &[Judgement]) -> bool {
        let Some(spoiled) = judgements.iter().find(|one| one.text == self.spoiled) else { return false };
        let length = self.spoiled.chars().count();
        if task == Task::PostEdit {
            let edited = spoiled.post_edit.as_deref().unwrap_or_default().trim();
            return match &self.stray {
                Some((word, _)) => {
                    !edited.contains(word) && 2 * edited.chars().count() >= length - word.chars().count()
                }
                None => 4 * edited.chars().count() >= 5 * length,
            };
        }
        let is_marked = spoiled.errors.iter().any(|error| match &self.stray {
            Some((word, start)) => {
                error.start < start + word.chars().count()
                    && *start < error.end
                    && error.end - error.start < length
            }
            None if self.exercise == Exercise::Omission => error.category == Category::Omission,
            None => error.severity == Severity::Major,
        });
        let mut others = judgements.iter().filter(|one| one.text != self.spoiled);
        (is_marked || task != Task::Spans) && others.all(|other| spoiled.merit(task) < other.merit(task))
    }
}
