//! The translation of the window's own text that the user has chosen.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use files::OutputFile;
use serde::{Deserialize, Serialize};
use text::Language;

use crate::folder::write_json;
use crate::{Error, Home, Result};

/// The name of the file in the home that holds the chosen [`InterfaceTranslation`].
const STORED: &str = "interface.json";

/// A translation of the window's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InterfaceTranslation {
    /// The language of the translated messages.
    pub language: Language,
    /// The translated messages, by their English text.
    pub messages: BTreeMap<String, String>,
}

impl Home {
    /// The translation that the window uses. `None` means English.
    pub fn interface_translation(&self) -> Result<Option<InterfaceTranslation>> {
        Ok(self.read_json(STORED)?)
    }

    /// Keeps a copy of the translated message file at `path`, for the window to use. `english` is the file that
    /// was translated. A file that translates none of its messages is refused, and the earlier choice stays.
    pub fn set_interface_translation(
        &self,
        path: &Path,
        language: Language,
        english: &str,
    ) -> Result<InterfaceTranslation> {
        let known = parse_messages(english.as_bytes(), path)?;
        let mut messages = parse_messages(&fs::read(path).map_err(files::Error::io(path))?, path)?;
        messages.retain(|key, translation| known.contains_key(key) && !translation.trim().is_empty());
        if messages.iter().all(|(key, translation)| key == translation) {
            return Err(Error::NoTranslatedMessage(path.into()));
        }
        let translation = InterfaceTranslation { language, messages };
        write_json(&self.place("", STORED)?, &translation)?;
        Ok(translation)
    }

    /// Returns the window to English.
    pub fn remove_interface_translation(&self) -> Result<()> {
        let path = self.folder().join(STORED);
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(files::Error::io(path)(cause).into()),
            _ => Ok(()),
        }
    }

    /// Writes the `english` message file to `path`, which must be named as a JSON file to be opened as one.
    pub fn save_messages(path: &Path, english: &str) -> Result<()> {
        let output = OutputFile::new(path)?;
        output.must_end_in(&["json"])?;
        Ok(output.write(english.as_bytes())?)
    }
}

fn parse_messages(json: &[u8], path: &Path) -> Result<BTreeMap<String, String>> {
    let json = json.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(json);
    serde_json::from_slice(json).map_err(|cause| Error::NotMessages { path: path.into(), cause })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_are_texts_by_name_with_or_without_a_byte_order_mark() {
        let parse = |json: &str| parse_messages(json.as_bytes(), Path::new("fa.json"));
        assert_eq!(parse("\u{FEFF}{\"Find\": \"یافتن\"}").unwrap()["Find"], "یافتن");
        for broken in ["", "{\"Find\": ", "[\"Find\"]", "{\"Find\": 1}"] {
            let message = parse(broken).unwrap_err().to_string();
            assert!(message.starts_with("fa.json is not a file of the window's messages"), "{message}");
        }
    }
}
