//! What the user has chosen for all projects.

use std::path::PathBuf;

use labels::Task;
use serde::{Deserialize, Serialize};
use text::Language;
use ts_rs::TS;

/// The user's choices for all projects, kept in `preferences.json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Preferences {
    /// The source language that was last used.
    pub from: Option<Language>,
    /// The target language that was last used.
    pub to: Option<Language>,
    /// The window's colour theme.
    pub theme: Theme,
    /// The projects that were opened lately, the newest first.
    pub recent_projects: Vec<PathBuf>,
    /// Whether the user has said that their work is paid, so that a non-commercial model is refused.
    pub is_commercial: bool,
    /// Whether the user has said that their work is not paid. Only then are non-commercial models offered.
    pub is_non_commercial: bool,
    /// The memory that all models together may use, in MB. `None` means three quarters of the machine's
    /// memory.
    pub memory_mb: Option<u64>,
    /// The models that the user has added.
    pub added_models: Vec<AddedModel>,
    /// Who last gave labels in the window, and of which kind.
    pub assignment: Assignment,
    /// The name that signs the user's work.
    pub author: Option<String>,
    /// The size of the segments' text, in percent. `None` means 100.
    pub text_zoom: Option<u16>,
}

/// The window's colour theme.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    /// The theme that the operating system uses.
    #[default]
    System,
    /// The light theme.
    Light,
    /// The dark theme.
    Dark,
}

/// A model that is not in the catalog.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct AddedModel {
    /// The model's repository, or the absolute path of its folder or file.
    pub id: String,
    /// The memory that the loaded model takes, in MB.
    pub memory_mb: u64,
    /// The client whose text the model was trained on. The model is offered for that client's jobs alone.
    #[serde(default)]
    pub client: Option<String>,
}

/// Who labels, and how. A batch has its own task, order and checks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Assignment {
    /// The annotator's name, as it was typed.
    pub annotator: String,
    /// The kind of label to give.
    pub task: Task,
    /// Whether a damaged copy is sometimes put among the candidates, as an attention check.
    pub has_checks: bool,
    /// Whether every question is drawn at random, and not only a share of them.
    pub is_random: bool,
    /// The seed of the random questions. Annotators with the same seed get the same ones.
    pub seed: u32,
}

impl Assignment {
    /// The annotator's name, trimmed as it is stored in labels.
    pub fn name(&self) -> &str {
        self.annotator.trim()
    }
}
