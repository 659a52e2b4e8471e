//! The way of a sentence, from its source to a stored draft.
//!
//! `translation` is the job. Its `setup` loads the `models` and assembles a [`Pipeline`], and the `runner` takes the
//! document through that pipeline's `stages` a round at a time.

#![warn(missing_docs)]

pub mod bias;
mod checker;
pub mod completion;
mod context;
pub mod contrast;
mod draft;
mod error;
mod exact_matches;
mod first_pass;
pub mod learner;
pub mod models;
pub mod names;
mod precedents;
pub mod privacy_preview;
pub mod redrafting;
mod reward_log;
mod runner;
mod scorer;
mod setup;
mod stages;
pub mod systems;
mod timings;
pub mod translation;

pub use bias::{AddedTerm, ArmBias, BiasReport, GenderGuess};
pub use checker::{Proofreading, Rules};
pub use context::JobContext;
pub use contrast::Contrast;
pub use draft::Draft;
pub use error::{Error, Result};
pub use learner::Standing;
pub use models::arm_set::{ArmSet, NamedArm};
pub use models::gateway::Gateway;
pub use models::guards::Guards;
pub use models::plan::Plan;
pub use precedents::PrecedentFinder;
pub use privacy_preview::{Hidden, HiddenSegment, PrivacyPreview};
pub use runner::cursor::Cursor;
pub use runner::summary::Summary;
pub use runner::{RoundSizes, Runner, Viewer};
pub use scorer::{CachedScorer, NoScorer, Offer, Scorer};
pub use setup::{Arms, Setup};
pub use stages::Pipeline;
pub use stages::select::{PolicySelector, Selector};
pub use stages::splice::Voting;
pub use translation::TranslateRequest;
