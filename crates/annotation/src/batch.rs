//! Questions in a file, to be answered on another machine. The answers are written into the same file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use files::OutputFile;
use home::Assignment;
use ids::DocumentId;
use labels::{Draw, Label, Task};
use project::handle::pair;
use project::{Imported, Project, inputs};
use serde::{Deserialize, Serialize};
use text::Language;

use crate::campaign::questionnaire::{Accepted, Questionnaire};
use crate::campaign::roster::Roster;
use crate::error::{Error, Result};
use crate::label_files;
use crate::question::{Item, Turn, checked};
use crate::queue::{Queue, identified};

/// The version of a batch from a queue, which every release reads.
const QUEUE_VERSION: u32 = 1;
/// The newest version, which a campaign's batch has: an older release would ignore its rules.
const VERSION: u32 = 2;
/// The limit on a batch's questions, as the whole file is written at every answer.
const MAX_ITEMS: usize = 2000;

/// A file of questions and their answers. Other machines have such files, so add fields only with a default.
#[derive(Serialize, Deserialize)]
pub struct Batch {
    tarjuman_batch: u32,
    /// The identity of the project that it came from.
    project: String,
    from: Language,
    to: Language,
    task: Task,
    questions: Vec<Question>,
    /// The answers, oldest first.
    labels: Vec<Label>,
    /// The rules of the campaign that the questions belong to, if they do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    campaign: Option<Questionnaire>,
}

#[derive(Serialize, Deserialize)]
struct Question {
    #[serde(flatten)]
    item: Item,
    draw: Draw,
}

impl Batch {
    /// Reads a batch. One from a newer Tarjuman is refused.
    pub fn read(path: &Path) -> Result<Self> {
        let mut json = String::new();
        File::open(path)
            .and_then(|file| file.take(formats::MAX_BYTES).read_to_string(&mut json))
            .map_err(files::Error::io(path))?;
        let refused = |cause: String| Error::NotABatch { path: path.into(), cause };
        let batch: Self = serde_json::from_str(json.trim_start_matches('\u{FEFF}'))
            .map_err(|cause| refused(cause.to_string()))?;
        if batch.tarjuman_batch > VERSION {
            Err(refused("it is from a newer Tarjuman".into()))
        } else {
            Ok(batch)
        }
    }

    /// Reads a batch, applies `change`, and writes it back if that succeeds.
    pub fn change<T>(path: &Path, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut batch = Self::read(path)?;
        let result = change(&mut batch)?;
        batch.write(&OutputFile::replacing(path)?)?;
        Ok(result)
    }

    fn write(&self, file: &OutputFile) -> Result<()> {
        Ok(file.write(format!("{:#}\n", serde_json::json!(self)).as_bytes())?)
    }

    /// Returns the name that answers are given under. A campaign's batch knows its annotator, and refuses any other.
    fn annotator(&self, name: &str) -> Result<String> {
        match &self.campaign {
            None => Ok(name.into()),
            Some(Questionnaire { annotator, .. }) if name.is_empty() || text::nfc(name) == *annotator => {
                Ok(annotator.clone())
            }
            Some(Questionnaire { annotator, .. }) => {
                Err(Error::NotAnAnnotator { name: name.into(), annotators: vec![annotator.clone()] })
            }
        }
    }

    fn open_questions(&self, annotator: &str) -> Vec<&Question> {
        let is_open = |question: &&Question| {
            !self
                .labels
                .iter()
                .any(|label| label.annotator == annotator && label.segment == Some(question.item.segment))
        };
        self.questions.iter().filter(is_open).collect()
    }

    /// Returns the annotator's first open question and progress.
    pub fn turn(self, annotator: &str) -> Result<Turn> {
        let open = self.open_questions(&self.annotator(annotator)?);
        let item = open.first().map(|question| question.item.clone());
        let left = open.len() as u32;
        let turn = Turn {
            item,
            task: self.task,
            done: self.questions.len() as u32 - left,
            left,
            from: self.from.into(),
            to: self.to.into(),
            campaign: None,
        };
        Ok(match &self.campaign {
            Some(questionnaire) => questionnaire.brief(turn),
            None => turn,
        })
    }

    /// Adds an answer. Fails unless it is a valid label on one of the batch's questions.
    pub fn record(&mut self, label: Label) -> Result<()> {
        let annotator = self.annotator(&label.annotator)?;
        let due = self.open_questions(&annotator).first().map(|question| question.item.clone());
        if let Some(questionnaire) = &mut self.campaign {
            if let Accepted::Label(label) = questionnaire.accept(self.task, due.as_ref(), label)? {
                self.labels.push(*label);
            }
            return Ok(());
        }
        let question = self.questions.iter().find(|question| Some(question.item.segment) == label.segment);
        let question = question
            .filter(|question| label.judgements.iter().all(|one| question.item.texts.contains(&one.text)));
        let Question { item, draw } = question.ok_or_else(|| Error::NoSuchQuestion)?;
        self.labels.push(checked(Label {
            task: self.task,
            draw: *draw,
            source: item.source.clone(),
            ..label
        })?);
        Ok(())
    }

    /// Removes the annotator's last answer, and returns it.
    pub fn undo(&mut self, annotator: &str) -> Result<Option<Label>> {
        let annotator = self.annotator(annotator)?;
        let last = self.labels.iter().rposition(|label| label.annotator == annotator);
        Ok(last.map(|last| self.labels.remove(last)))
    }
}

/// Writes the next `limit` questions to a file that names no arm and no score. Returns how many there were.
pub fn export(
    project: &Project,
    document: DocumentId,
    assignment: &Assignment,
    limit: usize,
    path: &Path,
) -> Result<u32> {
    // A batch is for anyone, so the exporter's own labels count as others'.
    let assignment = &Assignment { annotator: String::new(), ..assignment.clone() };
    let file = new_file(project, path)?;
    let scope = project.scope(document)?;
    let mut queue = Queue::new(project, document, assignment)?;
    let mut questions = Vec::new();
    while questions.len() < limit.min(MAX_ITEMS)
        && let Some((item, draw)) = queue.take(questions.len())?
    {
        questions.push(Question { item, draw });
    }
    if questions.is_empty() {
        return Err(Error::NothingToLabel);
    }
    let project = project.with_store(|store| store.identity())?;
    let count = questions.len() as u32;
    let batch = Batch {
        tarjuman_batch: QUEUE_VERSION,
        project,
        from: scope.from,
        to: scope.to,
        task: assignment.task,
        questions,
        labels: Vec::new(),
        campaign: None,
    };
    batch.write(&file)?;
    Ok(count)
}

/// Writes an annotator's open questions in a campaign to a file that names no system. Returns how many there were.
pub fn export_campaign(project: &Project, campaign: &str, annotator: &str, path: &Path) -> Result<u32> {
    let roster = Roster::open(project, campaign)?;
    let questionnaire = roster.questionnaire(annotator.trim())?;
    let file = new_file(project, path)?;
    let items = roster.open_questions(&questionnaire.annotator).take(MAX_ITEMS);
    let questions: Vec<Question> = items.map(|item| Question { item, draw: Draw::Random }).collect();
    if questions.is_empty() {
        return Err(Error::NothingOpen(questionnaire.annotator));
    }
    let count = questions.len() as u32;
    let batch = Batch {
        tarjuman_batch: VERSION,
        project: project.with_store(|store| store.identity())?,
        from: roster.document.from.tag,
        to: roster.document.to.tag,
        task: roster.campaign.protocol.task,
        questions,
        labels: Vec::new(),
        campaign: Some(questionnaire),
    };
    batch.write(&file)?;
    Ok(count)
}

/// Returns the file for a new batch, which must not replace anyone's answers.
fn new_file(project: &Project, path: &Path) -> Result<OutputFile> {
    if Batch::read(path).is_ok_and(|old| !old.labels.is_empty()) {
        return Err(files::Error::WouldOverwrite { path: path.into(), what: "a batch with labels" }.into());
    }
    Ok(inputs::output_file(project, path)?)
}

/// Adds all of a batch's labels to the project that it came from, or none. Labels that the project has
/// already change nothing.
pub fn merge(project: &Project, path: &Path) -> Result<Imported> {
    let batch = Batch::read(path)?;
    if batch.project != project.with_store(|store| store.identity())? {
        return Err(Error::ForeignBatch(path.into()));
    }
    let in_batch =
        |number, cause: Error| Error::BadLabelInBatch { path: path.into(), number, cause: cause.into() };
    if let Some(Questionnaire { campaign, annotator, .. }) = &batch.campaign {
        // The rules are the project's own, whatever the file says.
        let roster = Roster::open(project, campaign)?;
        let questionnaire = roster.questionnaire(annotator)?;
        let mut labels = Vec::new();
        for (number, label) in (1..).zip(batch.labels) {
            labels.push(roster.identified(&questionnaire, label).map_err(|cause| in_batch(number, cause))?);
        }
        return roster.merge(&labels);
    }
    let verify = |(number, label): (u32, Label)| {
        let is_asked = batch
            .questions
            .iter()
            .any(|question| Some(question.item.segment) == label.segment && question.draw == label.draw);
        let verified = if is_asked && !label.id.is_empty() {
            identified(project, label)
        } else {
            Err(Error::UnaskedAnswer)
        };
        verified.map_err(|cause| in_batch(number, cause))
    };
    let labels: Vec<Label> = (1..).zip(batch.labels).map(verify).collect::<Result<_>>()?;
    label_files::add_labels(project, &pair(&batch.from, &batch.to), &labels, Vec::new())
}
