//! Memories, glossaries and cultural notes, from files and into files.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use formats::{Collected, ListFormat};
use knowledge::{Note, Term, Unit};
use serde::{Deserialize, Serialize};
use store::{Holding, Pair};
use text::Language;
use ts_rs::TS;

use super::memory::{distinct, pair};
use crate::{Error, Project, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Resource {
    Memory,
    Glossary,
    Notes,
}

/// What a file has for one language pair, read whole before any project is touched.
pub struct ResourceFile {
    name: String,
    pair: Pair,
    entries: Entries,
    skipped: usize,
    warnings: Vec<String>,
}

enum Entries {
    Units(Vec<Unit>),
    Terms(Vec<Term>),
    Notes(Vec<Note>),
}

#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Imported {
    pub added: u32,
    /// Those that the project had already.
    pub known: u32,
    pub skipped: u32,
    /// Why entries were skipped, and what was sloppy. Each is a whole message.
    pub warnings: Vec<String>,
}

impl ResourceFile {
    pub fn read(resource: Resource, path: &Path, from: &Language, to: &Language) -> Result<Self> {
        let file = File::open(path).map_err(Error::file(path))?;
        formats::check_list_size(file.metadata().map_err(Error::file(path))?.len())
            .map_err(|cause| Error::Source { name: path.display().to_string(), cause })?;
        Self::from_reader(resource, path, file, from, to)
    }

    /// `path` names it, and gives its format.
    pub fn from_reader(
        resource: Resource,
        path: &Path,
        reader: impl Read,
        from: &Language,
        to: &Language,
    ) -> Result<Self> {
        let (format, name) =
            (ListFormat::of(path), path.file_name().unwrap_or_default().to_string_lossy().into_owned());
        let file = match resource {
            Resource::Memory => formats::read_memory(reader, format, from, to).map(|mut collected| {
                collected.entries.iter_mut().for_each(|unit| unit.origin.clone_from(&name));
                Self::new(name, pair(from, to), collected, Entries::Units)
            }),
            Resource::Glossary => formats::read_glossary(reader, format, from, to)
                .map(|collected| Self::new(name, pair(from, to), collected, Entries::Terms)),
            Resource::Notes => formats::read_notes(reader).map(|mut notes| {
                notes
                    .iter_mut()
                    .filter(|note| note.origin.is_empty())
                    .for_each(|note| note.origin.clone_from(&name));
                let (mut seen, all) = (HashSet::new(), notes.len());
                notes.retain(|note| seen.insert(note.concept.clone()));
                let skipped = all - notes.len();
                let warnings = (skipped > 0).then(|| {
                    format!("{name}: skipped {skipped} of its rows, whose concept an earlier row has")
                });
                Self {
                    name,
                    pair: pair(from, to),
                    entries: Entries::Notes(notes),
                    skipped,
                    warnings: warnings.into_iter().collect(),
                }
            }),
        };
        file.map_err(|cause| Error::Source { name: path.display().to_string(), cause })
    }

    pub(crate) fn into_units(self) -> Vec<Unit> {
        if let Entries::Units(units) = self.entries { units } else { Vec::new() }
    }

    fn new<Entry>(
        name: String,
        pair: Pair,
        collected: Collected<Entry>,
        wrap: fn(Vec<Entry>) -> Entries,
    ) -> Self {
        let Collected { entries, skipped, warnings } = collected;
        let reasons = skipped.iter().map(|(reason, count, line)| match count {
            1 => format!("{name}: skipped the entry in line {line}, which has {reason}"),
            _ => format!("{name}: skipped {count} entries that have {reason}, the first in line {line}"),
        });
        let warnings = warnings.iter().map(|warning| format!("{name} {warning}")).chain(reasons).collect();
        Self {
            entries: wrap(entries),
            skipped: skipped.iter().map(|(_, count, _)| count).sum(),
            warnings,
            name,
            pair,
        }
    }
}

impl Project {
    /// All of its entries or none. With `is_private`, they do not pass to the library.
    pub fn import_resource(&self, file: ResourceFile, is_private: bool) -> Result<Imported> {
        let ResourceFile { name, pair, entries, skipped, mut warnings } = file;
        let (all, added) = self.with_store(|store| match &entries {
            Entries::Units(units) => Ok((units.len(), store.add_units(&pair, units, is_private)?)),
            Entries::Terms(terms) => Ok((terms.len(), store.add_terms(&pair, terms, &name, is_private)?)),
            Entries::Notes(notes) => Ok((notes.len(), store.add_notes(&pair, notes, is_private)?)),
        })?;
        drop(entries);
        warnings
            .extend(self.share().err().map(|failure| format!("the library is not up to date: {failure}")));
        Ok(Imported { added: added as u32, known: (all - added) as u32, skipped: skipped as u32, warnings })
    }

    /// The project's own entries, as a file of this name would hold them: TMX or TBX, unless it calls for a table.
    /// A memory has every confirmed segment. Notes are TSV or CSV.
    pub fn render_resource(
        &self,
        resource: Resource,
        from: &Language,
        to: &Language,
        name: &Path,
    ) -> Result<String> {
        let (pair, format) = (pair(from, to), ListFormat::of(name));
        self.with_store(|store| match resource {
            Resource::Memory => Ok(formats::write_memory(
                &distinct(store.units(&pair, u32::MAX)?, |unit| unit),
                format,
                from,
                to,
            )),
            Resource::Glossary => Ok(formats::write_glossary(&store.terms(&pair)?, format, from, to)),
            Resource::Notes => Ok(formats::write_notes(&store.notes(&pair)?, format)),
        })
    }

    pub fn export_resource(
        &self,
        resource: Resource,
        from: &Language,
        to: &Language,
        path: &Path,
    ) -> Result<()> {
        self.output_file(path)?.write(self.render_resource(resource, from, to, path)?.as_bytes())
    }

    /// The files that its entries came from, each with whether only the library has them.
    pub fn holdings(
        &self,
        resource: Resource,
        from: &Language,
        to: &Language,
    ) -> Result<Vec<(Holding, bool)>> {
        let pair = pair(from, to);
        let mut both = self.with_stores(|store| match resource {
            Resource::Memory => store.unit_holdings(&pair),
            Resource::Glossary => store.term_holdings(&pair),
            Resource::Notes => store.note_holdings(&pair),
        })?;
        let (theirs, ours) = (both.split_off(1).concat(), both.concat());
        let only_theirs: Vec<_> = theirs
            .into_iter()
            .filter(|holding| !ours.contains(holding))
            .map(|holding| (holding, true))
            .collect();
        Ok(ours.into_iter().map(|holding| (holding, false)).chain(only_theirs).collect())
    }

    /// Takes the entries of one file out of the project and its library. Returns whether there were any.
    pub fn remove_holding(
        &self,
        resource: Resource,
        from: &Language,
        to: &Language,
        origin: &str,
    ) -> Result<bool> {
        let pair = pair(from, to);
        let removed = self.with_stores(|store| match resource {
            Resource::Memory => store.remove_units(&pair, origin),
            Resource::Glossary => store.remove_terms(&pair, |_, theirs| theirs == origin),
            Resource::Notes => store.remove_notes(&pair, |note| note.origin == origin),
        })?;
        Ok(removed.into_iter().any(|count| count > 0))
    }

    /// The source and the target of each memory and glossary.
    pub fn pairs(&self) -> Result<Vec<(Language, Language)>> {
        Ok(self.with_store(|store| store.pairs())?.into_iter().map(|pair| (pair.from, pair.to)).collect())
    }
}
