//! `tarjuman interface`: translating the window's own text.

use std::path::PathBuf;

use anyhow::Result;
use workbench::Home;

use crate::output::{count, note, print};

/// The window's messages in English.
const ENGLISH: &str = include_str!("../../../ui/messages/en.json");

/// Saves the window's text for translation, and chooses the window's language
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Writes the window's English messages to a JSON file, which `translate` and the window can translate
    Save { file: PathBuf },
    /// Keeps a copy of a translated message file, which the window shows from its next start
    Use {
        /// The language of the translation
        language: String,
        /// The translated JSON file
        file: PathBuf,
    },
    /// Returns the window to English
    English,
    /// Prints the tag of the window's language
    Which,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let home = Home::from_environment();
        match self.action {
            Action::Save { file } => Ok(Home::save_messages(&file, ENGLISH)?),
            Action::Use { language, file } => {
                let chosen = home.set_interface_translation(&file, language.parse()?, ENGLISH)?;
                let messages = count(chosen.messages.len().try_into()?, "message");
                note(format!("From its next start, the window is in {}: {messages}", chosen.language.name()));
                Ok(())
            }
            Action::English => Ok(home.remove_interface_translation()?),
            Action::Which => {
                let chosen = home.interface_translation()?;
                print(format!("{}\n", chosen.as_ref().map_or("en", |chosen| chosen.language.tag())))
            }
        }
    }
}
