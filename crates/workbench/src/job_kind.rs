//! The kinds of jobs, and which of them give way to a newer one.

use serde::Deserialize;
use ts_rs::TS;

/// What a job does. A front end cancels jobs by their kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum JobKind {
    /// Drafting a document.
    Translate,
    /// Writing drafts again after the memory has changed.
    Redraft,
    /// Trying one more arm on a segment.
    Compare,
    /// Finishing a sentence that is being typed.
    Complete,
    /// Searching the cultural notes, and aligning words.
    Examine,
    /// Cutting a segment into tokens.
    Tokens,
    /// Translating with and without a note.
    Contrast,
    /// Finding where a concept stands.
    Occurrences,
    /// Showing what pseudonymisation would hide.
    Privacy,
    /// Making the bias report.
    Bias,
    /// Teaching the policies before a job.
    WarmUp,
    /// Collecting the translations of a new campaign.
    Campaign,
    /// Fitting the scorers to labels.
    Retrain,
    /// Fitting the reward model to confirmed segments.
    TrainReward,
    /// Training the search for notes.
    TrainNotes,
    /// Training an adapter, a model or a shipped scorer, which takes minutes or hours.
    TrainModel,
    /// Aligning a document with its translation, which belongs to no project.
    Align,
    /// Downloading or checking models, which belongs to no project.
    Models,
    /// Scoring files, or replaying a pool.
    Evaluate,
}

impl jobs::Kind for JobKind {
    fn is_transient(self) -> bool {
        match self {
            Self::Translate
            | Self::Redraft
            | Self::Compare
            | Self::Complete
            | Self::Examine
            | Self::Tokens
            | Self::Contrast
            | Self::Occurrences
            | Self::Privacy
            | Self::Bias => true,
            Self::WarmUp
            | Self::Campaign
            | Self::Retrain
            | Self::TrainReward
            | Self::TrainNotes
            | Self::TrainModel
            | Self::Align
            | Self::Models
            | Self::Evaluate => false,
        }
    }
}
