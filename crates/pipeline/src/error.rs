//! What can go wrong in this crate.

use project::ArmFailure;
use text::Language;

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A failure. Its message is a whole one for the user.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each field is named in its variant's message")]
pub enum Error {
    /// The catalog has nothing for the language pair.
    #[error("no model in the catalog translates {} ({from}) to {} ({to})", from.name(), to.name())]
    NoModel { from: Box<Language>, to: Box<Language> },
    /// The catalog has these models for the pair, but the preferences allow none.
    #[error("the memory or commercial-work setting rules out every recommended model for this pair; name one of: {}", .0.join(", "))]
    NoRecommendation(Vec<String>),
    /// Every arm has failed.
    #[error("none of the chosen models can translate this document. {}", list(.0))]
    NoArm(Vec<ArmFailure>),
    /// The document has no arms, or only recorded ones.
    #[error("this needs a model that can translate: choose one for the document first")]
    NoLiveModel,
    /// Names were to be hidden from a remote server, and no model could look for them.
    #[error("nothing was sent: {0}. To go on without one, set the name model to none")]
    NamesNotHidden(String),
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
    /// The user has stopped the job.
    #[error("cancelled")]
    Cancelled,
}

jobs::flatten_error!(home::Error => Home; Files(cause));
jobs::flatten_error!(project::Error => Project; Files(cause));
jobs::flatten_error!(runtime::Error => Runtime; Cancelled, Files(cause), Home(cause));
jobs::flatten_error!(scoring::Error => Scoring; Cancelled, Files(cause), Home(cause), Project(cause), Runtime(cause));
jobs::flatten_error!(linguistics::Error => Linguistics; Cancelled, Files(cause), Home(cause), Project(cause), Runtime(cause), Scoring(cause));

/// Does `work` anew for as long as a resource is taken away in the middle of it, so that it reads those that are left.
pub(crate) fn with_current_resources<T>(mut work: impl FnMut() -> Result<T>) -> Result<T> {
    loop {
        match work() {
            Err(Error::Project(project::Error::Store { cause: store::Error::StaleSession, .. })) => {}
            outcome => return outcome,
        }
    }
}

impl From<jobs::Cancelled> for Error {
    fn from(_: jobs::Cancelled) -> Self {
        Self::Cancelled
    }
}

fn list(failures: &[ArmFailure]) -> String {
    failures.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")
}
