//! Translation models behind one trait, the catalog of those on offer, and their downloads.
//!
//! An [`Arm`] is anything that translates, named as a bandit's choices are. A model's arm passes each segment
//! through `units` (into sentences), `retry` (local models only), `passages` (placeholders and length limits)
//! and then `framing` or `instruction` (the model's own input form).

#![warn(missing_docs)]

mod answer;
mod catalog;
mod error;
mod framing;
mod hints;
mod hub;
mod instruction;
mod line_matching;
mod local;
mod lost_letters;
mod output;
mod passages;
mod pivot;
mod prompts;
mod recorded;
mod retry;
mod self_check;
mod server;
mod source;
mod units;

use text::Language;

pub use catalog::{Catalog, CatalogModel, Limits, Pools, Role, Verified};
pub use error::{Error, Result};
pub use framing::FAMILIES;
pub use hints::{Hints, Precedent};
pub use hub::{Hub, Progress, Repository};
pub use instruction::message as prompt;
pub use line_matching::{LineGroup, MatchedLines};
pub use local::{Likelihood, LocalArm, LocalModel, TrainingPair};
pub use output::Output;
pub use pivot::PivotArm;
pub use prompts::Prompt;
pub use recorded::{CopyArm, FileArm};
pub use self_check::{KnownTokens, Probe};
pub use server::{Server, ServerArm};
pub use source::ArmSource;

/// Something that translates: a local model, a server, or a file of another system's output.
pub trait Arm: Send + Sync {
    /// Fails with the reason if this arm cannot do the task.
    fn check(&self, task: &Task) -> Result<()>;

    /// Translates `inputs`, and returns one output for each in the same order.
    fn translate(&self, task: &Task, inputs: &[Input], keep_going: nn::KeepGoing) -> Result<Vec<Output>>;

    /// Returns how probable the arm finds each source's translation. `None` means that it cannot say.
    fn likelihoods(
        &self,
        _task: &Task,
        pairs: &[(&str, &str)],
        _keep_going: nn::KeepGoing,
    ) -> Result<Vec<Option<Likelihood>>> {
        Ok(vec![None; pairs.len()])
    }

    /// Whether the arm is an instruction model, which can be told to improve a translation.
    fn takes_instructions(&self) -> bool {
        false
    }

    /// The prompt that the arm's model was trained on, if it was tuned to translate.
    fn prompt(&self) -> Option<&'static Prompt> {
        None
    }

    /// Whether equal texts get equal outputs at any position, so that outputs can be cached.
    fn is_repeatable(&self) -> bool {
        true
    }
}

/// The settings that all segments of a document share.
#[derive(Clone, Debug)]
pub struct Task {
    /// The source language.
    pub from: Language,
    /// The target language.
    pub to: Language,
    /// The beam width and batch size of a local model.
    pub search: nn::Search,
    /// The number of segments in the whole document.
    pub segment_count: usize,
}

/// One text to translate.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// The source text.
    pub text: &'a str,
    /// The segment's index in its document.
    pub position: usize,
    /// The hints for this text. Instruction models use all of them. Other local models use only the required
    /// terms and the precedents, and MoDE models the notes too.
    pub hints: &'a Hints,
}
