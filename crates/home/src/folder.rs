//! The user's own folder: preferences, recent projects, and the projects that the window makes.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use files::{OutputFile, PROJECT_EXTENSION};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::preferences::Preferences;

/// The folder that holds the user's preferences and other data.
#[derive(Clone, Debug)]
pub struct Home {
    folder: PathBuf,
}

impl Home {
    /// The home in the folder that `TARJUMAN_HOME` names, or else in the system's place for a program's data.
    pub fn from_environment() -> Self {
        Self::at(
            Self::chosen_folder().unwrap_or_else(|| dirs::data_dir().unwrap_or_default().join("tarjuman")),
        )
    }

    /// The folder that `TARJUMAN_HOME` names, if it is set and not empty.
    pub fn chosen_folder() -> Option<PathBuf> {
        std::env::var_os("TARJUMAN_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from)
    }

    /// The home in `folder`.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// The home's folder. It need not exist yet.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Reads the user's preferences, or returns the defaults if none were saved.
    pub fn preferences(&self) -> files::Result<Preferences> {
        self.read_json("preferences.json")
    }

    /// The name that signs the user's work: the one that they have set, or else that of their account.
    pub fn author(&self) -> String {
        let chosen = self.preferences().ok().and_then(|preferences| preferences.author);
        let account = || std::env::var("USER").or_else(|_| std::env::var("USERNAME")).unwrap_or_default();
        chosen.filter(|name| !name.trim().is_empty()).unwrap_or_else(account)
    }

    /// Reads the JSON file `name` in the home. A missing file gives the default value.
    pub fn read_json<T: DeserializeOwned + Default>(&self, name: &str) -> files::Result<T> {
        read_json(&self.folder.join(name))
    }

    /// Applies `change` to the preferences, saves them, and returns them.
    pub fn change_preferences(&self, change: impl FnOnce(&mut Preferences)) -> files::Result<Preferences> {
        let mut preferences = self.preferences()?;
        change(&mut preferences);
        write_json(&self.place("", "preferences.json")?, &preferences)?;
        Ok(preferences)
    }

    /// The library that the window gave to every project before there were clients, if there is one.
    pub fn earlier_library(&self) -> Option<PathBuf> {
        Some(self.folder.join("library").with_extension(PROJECT_EXTENSION)).filter(|path| path.exists())
    }

    /// The file through which policies learn from all of the user's jobs. It need not exist yet.
    pub fn experience_file(&self) -> files::Result<PathBuf> {
        self.place("", &format!("lessons.{}", PROJECT_EXTENSION))
    }

    /// Creates the subfolder `folder` if need be, and returns the path of the file `name` in it.
    pub fn place(&self, folder: &str, name: &str) -> files::Result<PathBuf> {
        let folder = self.folder.join(folder);
        fs::create_dir_all(&folder).map_err(files::Error::io(&folder))?;
        Ok(folder.join(name))
    }
}

/// Reads a JSON file. A missing file gives the default value.
pub fn read_json<T: DeserializeOwned + Default>(path: &Path) -> files::Result<T> {
    match fs::read_to_string(path) {
        Err(missing) if missing.kind() == ErrorKind::NotFound => Ok(T::default()),
        read => read
            .and_then(|json| {
                serde_json::from_str(json.trim_start_matches('\u{FEFF}')).map_err(io::Error::from)
            })
            .map_err(files::Error::io(path)),
    }
}

/// Writes `value` as indented JSON. A failure leaves the old file.
pub fn write_json(path: &Path, value: &impl Serialize) -> files::Result<()> {
    let json = serde_json::to_vec_pretty(value).map_err(io::Error::from).map_err(files::Error::io(path))?;
    OutputFile::new(path)?.write(&json)
}
