//! What can go wrong in this crate.

use std::path::PathBuf;

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A failure. Its message is a whole one for the user.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each field is named in its variant's message")]
pub enum Error {
    /// An import was given no file.
    #[error("no file was chosen")]
    NoFile,
    /// The project to be shown is empty.
    #[error("{} has no document", .0.display())]
    NoDocument(PathBuf),
    /// Terms were asked for in a language pair that no document has.
    #[error("the project has no document to translate from {from} into {to}")]
    NoDocumentOfPair { from: String, to: String },
    /// The file of this name has no sentence.
    #[error("{0} has no text to align")]
    NothingToAlign(String),
    /// The file of this name was given as both sides of an alignment.
    #[error("{0} was given as both the document and its translation")]
    AlignedWithItself(String),
    /// An alignment would give an empty memory.
    #[error("no pair is sound enough for a memory")]
    NoSoundPair,
    /// A spelling dictionary cannot be parsed.
    #[error("{} is not a Hunspell dictionary: {cause}", path.display())]
    NotADictionary { path: PathBuf, cause: String },
    /// The segment of this number has nothing to dismiss.
    #[error("segment {0} has no such finding to dismiss")]
    NoSuchFinding(u32),
    /// A job's thread has panicked.
    #[error(transparent)]
    Crashed(#[from] jobs::Crashed),
    /// A file cannot be read or written.
    #[error(transparent)]
    Files(#[from] files::Error),
    /// A setting or a preference is refused.
    #[error(transparent)]
    Home(home::Error),
    /// The project refuses or fails.
    #[error(transparent)]
    Project(project::Error),
    /// A model cannot be found, loaded or run.
    #[error(transparent)]
    Runtime(runtime::Error),
    /// A scorer cannot be trained or undone.
    #[error(transparent)]
    Scoring(scoring::Error),
    /// A note search or a tokenizer fails.
    #[error(transparent)]
    Linguistics(linguistics::Error),
    /// The pipeline has no arm that works.
    #[error(transparent)]
    Pipeline(pipeline::Error),
    /// A label or a batch is refused.
    #[error(transparent)]
    Annotation(annotation::Error),
    /// A training is refused or fails.
    #[error(transparent)]
    Training(training::Error),
    /// A replay or a measurement is refused.
    #[error(transparent)]
    Evaluation(evaluation::Error),
    /// The user has stopped the job.
    #[error("cancelled")]
    Cancelled,
}

jobs::flatten_error!(home::Error => Home; Files(cause));
jobs::flatten_error!(project::Error => Project; Files(cause));
jobs::flatten_error!(runtime::Error => Runtime; Cancelled, Files(cause), Home(cause));
jobs::flatten_error!(scoring::Error => Scoring; Cancelled, Files(cause), Home(cause), Project(cause), Runtime(cause));
jobs::flatten_error!(linguistics::Error => Linguistics; Cancelled, Files(cause), Home(cause), Project(cause), Runtime(cause), Scoring(cause));
jobs::flatten_error!(pipeline::Error => Pipeline; Cancelled, Files(cause), Home(cause), Project(cause), Runtime(cause), Scoring(cause), Linguistics(cause));
jobs::flatten_error!(annotation::Error => Annotation; Cancelled, Files(cause), Project(cause), Scoring(cause), Pipeline(cause));
jobs::flatten_error!(training::Error => Training; Cancelled, Files(cause), Home(cause), Project(cause), Runtime(cause), Scoring(cause), Linguistics(cause), Pipeline(cause));
jobs::flatten_error!(evaluation::Error => Evaluation; Cancelled, Files(cause), Home(cause), Project(cause), Runtime(cause), Scoring(cause), Pipeline(cause), Annotation(cause));

impl From<jobs::Cancelled> for Error {
    fn from(_: jobs::Cancelled) -> Self {
        Self::Cancelled
    }
}

impl Error {
    /// Returns the error as a log may have it. A message that could quote the user's text gives way to its kind.
    pub fn for_log(&self) -> String {
        let kind = match self {
            Self::Files(files::Error::Unreadable { name, .. }) => return format!("{name} cannot be read"),
            Self::Runtime(runtime::Error::Model { name, cause: arms::Error::Server(_) }) => {
                return format!("the server {name} has failed");
            }
            Self::Pipeline(pipeline::Error::NoArm(_)) => "none of the chosen models can translate a document",
            Self::Project(project::Error::NoSuchNote(_)) => "there is no such note",
            Self::Home(home::Error::NotOwnWord(_)) => "a word is not among those that were added",
            Self::Annotation(annotation::Error::NotABatch { .. }) => "a file is not a batch of labels",
            _ => return self.to_string(),
        };
        kind.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cancellation_is_one_variant_whichever_layer_met_it() {
        let in_runtime = runtime::Error::model("t5-small")(arms::Error::Cancelled);
        let in_evaluation = evaluation::Error::from(pipeline::Error::from(scoring::Error::from(in_runtime)));
        assert!(matches!(in_evaluation.into(), Error::Cancelled));
    }

    #[test]
    fn the_log_gets_no_words_of_the_user() {
        let echo = arms::Error::Server("cannot translate the secret merger".into());
        let errors: [Error; 2] = [
            project::Error::NoSuchNote("secret merger".into()).into(),
            runtime::Error::model("office")(echo).into(),
        ];
        for error in errors {
            assert!(error.to_string().contains("secret merger"));
            assert!(!error.for_log().contains("secret merger"));
        }
    }
}
