//! The alignment that a person is correcting, kept in their folder until they save or discard it.

use std::fs;

use home::Home;
use home::folder::write_json;

use super::Alignment;
use crate::error::Result;

const FILE: &str = "alignment.json";

/// The alignment whose corrections were not saved, if there is one.
pub fn read(home: &Home) -> Result<Option<Alignment>> {
    Ok(home.read_json(FILE)?)
}

/// Keeps an alignment in place of the last one. `None` erases that.
pub fn keep(home: &Home, alignment: Option<&Alignment>) -> Result<()> {
    let path = home.place("", FILE)?;
    match alignment {
        Some(alignment) => Ok(write_json(&path, alignment)?),
        None if path.exists() => Ok(fs::remove_file(&path).map_err(files::Error::io(&path))?),
        None => Ok(()),
    }
}
