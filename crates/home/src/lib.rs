//! The user's own folder, with the preferences in it, and the settings of a job.

#![warn(missing_docs)]

mod error;
pub mod folder;
mod interface;
mod languages;
pub mod offensive_words;
mod preferences;
pub mod settings;

pub use error::{Error, Result};
pub use folder::Home;
pub use interface::InterfaceTranslation;
pub use languages::LanguageInfo;
pub use preferences::{AddedModel, Assignment, Preferences, Theme};
pub use settings::Settings;
