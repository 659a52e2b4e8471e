//! How a model is told which languages to translate between.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use text::Language;

use crate::{Error, Result};

#[derive(Deserialize)]
pub(crate) struct Framing {
    /// T5 lists its tasks under names such as `translation_en_to_de`.
    #[serde(default, rename = "task_specific_params")]
    tasks: Option<HashMap<String, TaskParameters>>,
}

#[derive(Deserialize)]
struct TaskParameters {
    #[serde(default)]
    prefix: String,
}

impl Framing {
    pub fn read(folder: &Path) -> Result<Self> {
        Ok(nn::read_json(&folder.join("config.json"))?)
    }

    /// What goes before the source text.
    pub fn prefix(&self, from: &Language, to: &Language) -> Result<&str> {
        let task = format!("translation_{}_to_{}", from.code(), to.code());
        let parameters = self.tasks.as_ref().and_then(|tasks| tasks.get(&task));
        Ok(&parameters.ok_or_else(|| Error::unsupported_pair(from, to))?.prefix)
    }
}
