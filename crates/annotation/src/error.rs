//! What can go wrong in this crate.

use std::path::PathBuf;

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A failure. Its message is a whole one for the user.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A label does not fit its task.
    #[error("{0}")]
    BadLabel(labels::Fault),
    /// A label judges a text that was never offered.
    #[error("it judges a translation that its segment does not have")]
    UnknownTranslation,
    /// The disagreement to be settled no longer stands.
    #[error("that disagreement is settled already")]
    AlreadySettled,
    /// The document has no question for a batch.
    #[error("there is nothing to label: a model must translate first, and for a ranking several")]
    NothingToLabel,
    /// A file cannot be read as a batch.
    #[error("{} is not a batch of labels: {cause}", path.display())]
    NotABatch {
        /// The file.
        path: PathBuf,
        /// Why it is refused.
        cause: String,
    },
    /// A batch comes from another project.
    #[error("{} is a batch of another project, so nothing was merged", .0.display())]
    ForeignBatch(PathBuf),
    /// An answer was given to a question that the batch lacks.
    #[error("the batch has no such question")]
    NoSuchQuestion,
    /// A label in a batch belongs to none of its questions.
    #[error("it answers none of the questions")]
    UnaskedAnswer,
    /// One label keeps a batch from being merged.
    #[error("{}: label {number} is wrong, so nothing was merged: {cause}", path.display())]
    BadLabelInBatch {
        /// The batch's file.
        path: PathBuf,
        /// The label's place in the batch, from 1.
        number: u32,
        /// What is wrong with the label.
        cause: Box<Error>,
    },
    /// The rows of one label lie apart in a file.
    #[error("{}: lines {earlier} and {line} have the same label, but are not neighbours on one source", path.display())]
    SplitLabel {
        /// The file.
        path: PathBuf,
        /// The line that first has the label's id.
        earlier: usize,
        /// The line that has it again.
        line: usize,
    },
    /// No campaign can be made of the lead's choices.
    #[error(transparent)]
    Design(#[from] crate::campaign::DesignFault),
    /// A system's file does not fit the document.
    #[error("the file of {system} cannot be used: {cause}")]
    BadSystem {
        /// The system's name.
        system: String,
        /// What is wrong with the file.
        cause: String,
    },
    /// The project has no campaign of this name.
    #[error("the project has no campaign named {0}")]
    NoSuchCampaign(String),
    /// Someone asks for a campaign's questions who has none.
    #[error("these questions are for {}, and not for {name}", annotators.join(", "))]
    NotAnAnnotator {
        /// The name that was given.
        name: String,
        /// The names that have questions.
        annotators: Vec<String>,
    },
    /// This annotator has no open question for a batch.
    #[error("{0} has no open question in this campaign")]
    NothingOpen(String),
    /// An answer in a campaign is to another question than the next.
    #[error("it is not the answer to the next question")]
    NotDue,
    /// An answer in a campaign leaves a translation out.
    #[error("a campaign needs a judgement of every translation, so none can be skipped")]
    Incomplete,
    /// An error span has a category that is not on offer.
    #[error("{0} is not one of the error categories")]
    UnknownCategory(String),
    /// An answer in the tutorial is wrong. It comes with the exercise's instruction.
    #[error("that is not right yet. Here, {0}")]
    WrongTutorialAnswer(&'static str),
    /// A filter of the log is no date.
    #[error("{0} is not a day such as 2026-05-31")]
    BadDay(String),
    /// A file cannot be read or written.
    #[error(transparent)]
    Files(#[from] files::Error),
    /// The project refuses or fails.
    #[error(transparent)]
    Project(project::Error),
    /// A scorer cannot be trained or undone.
    #[error(transparent)]
    Scoring(scoring::Error),
    /// The pipeline has no arm that works.
    #[error(transparent)]
    Pipeline(pipeline::Error),
    /// The user has stopped the job.
    #[error("cancelled")]
    Cancelled,
}

jobs::flatten_error!(project::Error => Project; Files(cause));
jobs::flatten_error!(scoring::Error => Scoring; Cancelled, Files(cause), Project(cause));
jobs::flatten_error!(pipeline::Error => Pipeline; Cancelled, Files(cause), Project(cause), Scoring(cause));

impl From<jobs::Cancelled> for Error {
    fn from(_: jobs::Cancelled) -> Self {
        Self::Cancelled
    }
}
