//! The document that a new user can try the program on.

use std::path::PathBuf;

use files::OutputFile;
use home::{Home, Settings};
use serde::Serialize;
use ts_rs::TS;

use crate::error::Result;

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

/// Writes the sample into the user's folder.
pub fn write(home: &Home) -> Result<Sample> {
    let path = home.place("", "The river market.txt")?;
    OutputFile::new(&path)?.write(include_bytes!("../../../assets/sample.txt"))?;
    let settings = Settings { arms: vec!["t5-small".into(), "t5-base".into()], ..Settings::default() };
    let correction = include_str!("../../../assets/sample-correction.txt").trim().into();
    Ok(Sample { path, from: "en".into(), to: "de".into(), settings, correction })
}
