//! Where an alignment goes: a TMX file, a table to correct, or a project's memory. No doubtful pair enters a memory.

use std::path::{Path, PathBuf};

use files::OutputFile;
use formats::ListFormat;
use knowledge::{Term, Unit};
use project::{Imported, Project, ResourceFile, exchange, inputs};
use store::Resource;
use text::TaggedText;

use super::{AlignedRow, Alignment, Doubt, joined};
use crate::error::{Error, Result};

/// A file that an alignment may be written to.
pub struct AlignmentFile(OutputFile);

impl AlignmentFile {
    /// Checks `path` before the work starts. It must be none of the `documents`, and no file of the open `project`.
    pub fn new(path: &Path, documents: &[PathBuf], project: Option<&Project>) -> Result<Self> {
        let file = OutputFile::new(path)?;
        file.must_not_be_standard_input()?;
        for document in documents {
            file.must_not_be(document, "an input")?;
        }
        if let Some(project) = project {
            inputs::protect(project, &file)?;
        }
        file.must_suit_list(&["tmx", "xml"])?;
        Ok(Self(file))
    }

    /// Whether the file's name calls for a table, which has every row, and not for TMX.
    pub fn is_table(&self) -> bool {
        ListFormat::of(self.0.path()) != ListFormat::Xml
    }

    /// Writes the sound pairs as TMX, or all rows as a table.
    pub fn write(&self, alignment: &Alignment) -> Result<()> {
        let content = match ListFormat::of(self.0.path()) {
            ListFormat::Xml => to_tmx(alignment)?,
            format => to_table(alignment, format),
        };
        Ok(self.0.write(content.as_bytes())?)
    }
}

/// Formats the sound pairs as TMX. Fails if there is none.
pub fn to_tmx(Alignment { from, to, rows, .. }: &Alignment) -> Result<String> {
    let unit = |row: &AlignedRow| {
        Unit::new(TaggedText::plain(joined(&row.sources, from)), TaggedText::plain(joined(&row.targets, to)))
    };
    let units: Vec<Unit> = rows.iter().filter(|row| row.is_pair() && row.doubt.is_none()).map(unit).collect();
    if units.is_empty() {
        return Err(Error::NoSoundPair);
    }
    Ok(formats::write_memory(&units, ListFormat::Xml, from, to))
}

/// Adds the sound pairs to a project's memory, as an import that can be forgotten. With `is_private`, they are not
/// copied to a library.
pub fn add_to_memory(project: &Project, alignment: &Alignment, is_private: bool) -> Result<Imported> {
    let Alignment { from, to, name, .. } = alignment;
    let name = format!("{name} (aligned)");
    let tmx = to_tmx(alignment)?;
    let file = ResourceFile::from_reader(Resource::Memory, name.as_ref(), tmx.as_bytes(), None, from, to)?;
    Ok(exchange::import(project, file, is_private)?)
}

/// Formats all rows with a glossary's columns, as an import skips a row for as long as it is marked as forbidden.
fn to_table(Alignment { from, to, rows, .. }: &Alignment, format: ListFormat) -> String {
    let entry = |row: &AlignedRow| Term {
        source: joined(&row.sources, from),
        target: joined(&row.targets, to),
        note: note(row),
        is_forbidden: row.is_pair() && row.doubt.is_some(),
    };
    formats::write_glossary(&rows.iter().map(entry).collect::<Vec<_>>(), format, from, to)
}

fn note(row: &AlignedRow) -> String {
    let verdict = match row.doubt {
        _ if !row.is_pair() => return "no partner".into(),
        None => "sound",
        Some(Doubt::Unsure) => "doubtful",
        Some(Doubt::Numbers) => "the numbers differ",
        Some(Doubt::Untranslated) => "not translated",
        Some(Doubt::Rearranged) => "not accepted yet",
    };
    match row.confidence {
        Some(confidence) => format!("{verdict}, confidence {confidence:.2}"),
        None => verdict.into(),
    }
}
