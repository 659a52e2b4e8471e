//! Asking an annotator and taking the answers, from a document's queue, a campaign, or a batch on another machine.
//!
//! A worksheet keeps no state but the labels, so work resumes wherever it stopped.

use std::path::PathBuf;

use home::Assignment;
use ids::DocumentId;
use labels::Label;
use project::Project;

use crate::batch::Batch;
use crate::campaign::roster::Roster;
use crate::error::Result;
use crate::question::{Answer, Revealed, Turn, new_label};
use crate::queue;
use crate::queue::Queue;

/// Where the questions come from, and where the answers go.
#[derive(Clone)]
pub enum Worksheet {
    /// The queue of a project's document.
    Document(Project, DocumentId),
    /// The campaign of this name. It has its own task and checks, whatever the assignment says.
    Campaign(Project, String),
    /// A file that [`crate::batch::export`] wrote.
    Batch(PathBuf),
}

impl Worksheet {
    /// The extension of a batch's file.
    pub const BATCH_EXTENSION: &str = files::BATCH_EXTENSION;

    /// Returns the annotator's next question and progress. The same question comes until it is answered.
    pub fn turn(&self, assignment: &Assignment) -> Result<Turn> {
        match self {
            Self::Document(project, document) => Queue::new(project, *document, assignment)?.turn(),
            Self::Campaign(project, name) => Roster::open(project, name)?.turn(assignment.name()),
            Self::Batch(path) => Batch::read(path)?.turn(assignment.name()),
        }
    }

    /// Records an answer, and returns what was hidden of its translations. In a project, the policies learn
    /// from it at once. A campaign and a batch reveal nothing.
    pub fn answer(&self, assignment: &Assignment, answer: Answer) -> Result<Vec<Revealed>> {
        let Answer { segment, judgements, comment, milliseconds } = answer;
        let label = Label {
            task: assignment.task,
            segment: Some(segment),
            judgements,
            comment,
            milliseconds,
            ..new_label(assignment.name())
        };
        match self {
            Self::Document(project, document) => queue::record(project, *document, assignment, label),
            Self::Campaign(project, name) => Roster::open(project, name)?.record(label).map(|()| Vec::new()),
            Self::Batch(path) => Batch::change(path, |batch| batch.record(label)).map(|()| Vec::new()),
        }
    }

    /// Withdraws the annotator's last answer to this task, so that its question comes again. Returns that answer.
    pub fn undo(&self, assignment: &Assignment) -> Result<Option<Label>> {
        match self {
            Self::Document(project, document) => Queue::new(project, *document, assignment)?.undo(),
            Self::Campaign(project, name) => Roster::open(project, name)?.undo(assignment.name()),
            Self::Batch(path) => Batch::change(path, |batch| batch.undo(assignment.name())),
        }
    }
}
