//! The document that a new user can try the program on.

use std::path::{Path, PathBuf};

use files::OutputFile;
use home::{Home, Settings};
use serde::Serialize;
use ts_rs::TS;

use crate::error::Result;

const FILE: &str = "The river market.txt";

/// The bundled document, with a language pair and small models to try it with.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Sample {
    /// The document's file.
    pub path: PathBuf,
    /// The source language.
    pub from: String,
    /// The target language.
    pub to: String,
    /// The settings that name the small models.
    pub settings: Settings,
    /// The right translation of the second segment. It mends a word that the models get wrong in later ones too.
    pub correction: String,
}

/// Whether a document's file is the sample.
pub(crate) fn is_sample(home: &Home, file: &Path) -> bool {
    dunce::canonicalize(home.folder().join(FILE)).is_ok_and(|sample| sample == file)
}

/// Writes the sample into the user's folder.
pub fn write(home: &Home) -> Result<Sample> {
    let path = home.place("", FILE)?;
    OutputFile::new(&path)?.write(include_bytes!("../../../assets/sample.txt"))?;
    let settings = Settings { arms: vec!["t5-small".into(), "t5-base".into()], ..Settings::default() };
    let correction = include_str!("../../../assets/sample-correction.txt").trim().into();
    Ok(Sample { path, from: "en".into(), to: "de".into(), settings, correction })
}
