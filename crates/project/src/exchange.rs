//! Memories, glossaries and cultural notes, from files and into files.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use formats::{Charset, Collected, ListFormat};
use knowledge::{Note, Term, Unit};
use serde::Serialize;
use store::{Entry, LanguagePair, Occasion, Resource};
use text::Language;
use ts_rs::TS;

use crate::error::Result;
use crate::handle::{Project, pair};
use crate::memory::distinct;
use crate::{inputs, resources, sharing};

/// What a file has for one language pair, read whole before any project is touched.
pub struct ResourceFile {
    name: String,
    /// The file's absolute path. `None` for standard input.
    path: Option<PathBuf>,
    pair: LanguagePair,
    entries: Entries,
    skipped: usize,
    warnings: Vec<String>,
}

enum Entries {
    Units(Vec<Unit>),
    Terms(Vec<Term>),
    Notes(Vec<Note>),
}

/// The result of importing a memory, a glossary or notes.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Imported {
    /// The number of new entries.
    pub added: u32,
    /// The number of entries that the project had already.
    pub known: u32,
    /// The number of entries that were left out.
    pub skipped: u32,
    /// Why entries were skipped, and what was malformed but readable. Each is a whole message.
    pub warnings: Vec<String>,
}

impl ResourceFile {
    /// Reads the entries for one language pair from the file at `path`.
    pub fn read(
        resource: Resource,
        path: &Path,
        encoding: Option<Charset>,
        from: &Language,
        to: &Language,
    ) -> Result<Self> {
        let file = File::open(path).map_err(files::Error::io(path))?;
        formats::check_list_size(file.metadata().map_err(files::Error::io(path))?.len())
            .map_err(|cause| files::Error::Unreadable { name: path.display().to_string(), cause })?;
        Ok(Self {
            path: dunce::canonicalize(path).ok(),
            ..Self::from_reader(resource, path, file, encoding, from, to)?
        })
    }

    /// Reads the entries for one language pair from `reader`. `path` only gives the name and the format.
    pub fn from_reader(
        resource: Resource,
        path: &Path,
        reader: impl Read,
        encoding: Option<Charset>,
        from: &Language,
        to: &Language,
    ) -> Result<Self> {
        let format = ListFormat::of(path);
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let named = |cause| files::Error::Unreadable { name: path.display().to_string(), cause };
        let reader = formats::transcode(reader, encoding).map_err(named)?;
        let file = match resource {
            Resource::Memory => formats::read_memory(reader, format, from, to)
                .map(|collected| Self::new(name, pair(from, to), collected, Entries::Units)),
            Resource::Glossary => formats::read_glossary(reader, format, from, to)
                .map(|collected| Self::new(name, pair(from, to), collected, Entries::Terms)),
            Resource::Notes => formats::read_notes(reader).map(|mut notes| {
                for note in &mut notes {
                    if note.origin.is_empty() {
                        note.origin.clone_from(&name);
                    }
                }
                let mut seen = HashSet::new();
                let all = notes.len();
                notes.retain(|note| seen.insert(note.concept.clone()));
                let skipped = all - notes.len();
                let mut warnings = Vec::new();
                if skipped > 0 {
                    warnings.push(format!(
                        "{name}: skipped {skipped} of its rows, whose concept an earlier row has"
                    ));
                }
                Self {
                    name,
                    path: None,
                    pair: pair(from, to),
                    entries: Entries::Notes(notes),
                    skipped,
                    warnings,
                }
            }),
        };
        Ok(file.map_err(named)?)
    }

    /// The units of a memory. Empty for a glossary or notes.
    pub fn into_units(self) -> Vec<Unit> {
        if let Entries::Units(units) = self.entries { units } else { Vec::new() }
    }

    fn new<Entry>(
        name: String,
        pair: LanguagePair,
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
            path: None,
            pair,
        }
    }
}

impl Entries {
    fn resource(&self) -> Resource {
        match self {
            Self::Units(_) => Resource::Memory,
            Self::Terms(_) => Resource::Glossary,
            Self::Notes(_) => Resource::Notes,
        }
    }

    fn keys(&self) -> Vec<Entry> {
        let entry = |source: &str, target: &str| Entry { source: source.into(), target: target.into() };
        match self {
            Self::Units(units) => {
                units.iter().map(|unit| entry(&unit.source.text, &unit.target.text)).collect()
            }
            Self::Terms(terms) => terms.iter().map(|term| entry(&term.source, &term.target)).collect(),
            Self::Notes(notes) => notes.iter().map(|note| entry(&note.concept, "")).collect(),
        }
    }
}

/// Imports all of a file's entries, or none if it fails. With `is_private`, they are not copied to a library.
pub fn import(project: &Project, file: ResourceFile, is_private: bool) -> Result<Imported> {
    let ResourceFile { name: file_name, path, pair, entries, skipped, mut warnings } = file;
    let resource = entries.resource();
    // A file that has moved, or has grown, still has all that was imported from it.
    let is_same_file = |name: &str| {
        let held = project.with_store(|store| store.held(resource, &pair, Some(name)))?;
        let keys: HashSet<Entry> = entries.keys().into_iter().collect();
        Ok(!held.is_empty() && held.iter().all(|held| keys.contains(&held.entry)))
    };
    let name = resources::name_for_import(project, resource, &file_name, path.as_deref(), is_same_file)?;
    if name != file_name {
        warnings.push(format!("the project has another {file_name}, so this one is listed as {name}"));
    }
    let (all, added) = project.with_store(|store| {
        store.record_import(resource, &name, path.as_deref().and_then(Path::to_str))?;
        // If the file was imported with the opposite `is_private`, its entries are removed first, so that a
        // library's copies of them are taken back.
        if store.has_import(resource, &name, !is_private)? {
            let keys: HashSet<Entry> = entries.keys().into_iter().collect();
            store.remove(resource, &pair, Some(&name), |held| {
                held.is_imported() && keys.contains(&held.entry)
            })?;
        }
        match &entries {
            Entries::Units(units) => Ok((units.len(), store.add_units(&pair, units, &name, is_private)?)),
            Entries::Terms(terms) => Ok((terms.len(), store.add_terms(&pair, terms, &name, is_private)?)),
            Entries::Notes(notes) => Ok((notes.len(), store.add_notes(&pair, notes, &name, is_private)?)),
        }
    })?;
    drop(entries);
    warnings.extend(sharing::catch_up(project, Occasion::Edit));
    Ok(Imported { added: added as u32, known: (all - added) as u32, skipped: skipped as u32, warnings })
}

/// The project's own entries, as a file of this name would hold them: TMX or TBX, unless it calls for a table.
/// A memory has every confirmed segment. Notes are TSV or CSV.
pub fn render(
    project: &Project,
    resource: Resource,
    from: &Language,
    to: &Language,
    name: &Path,
) -> Result<String> {
    let pair = pair(from, to);
    let format = ListFormat::of(name);
    project.with_store(|store| match resource {
        Resource::Memory => {
            Ok(formats::write_memory(&distinct(store.units(&pair, u32::MAX)?, |unit| unit), format, from, to))
        }
        Resource::Glossary => Ok(formats::write_glossary(&store.terms(&pair)?, format, from, to)),
        Resource::Notes => Ok(formats::write_notes(&store.notes(&pair)?, format)),
    })
}

/// Writes the project's own entries to `path`, as [`render`] gives them.
pub fn export(
    project: &Project,
    resource: Resource,
    from: &Language,
    to: &Language,
    path: &Path,
) -> Result<()> {
    let output = inputs::output_file(project, path)?;
    output.must_suit_list(match resource {
        Resource::Memory => &["tmx", "xml"],
        Resource::Glossary => &["tbx", "xml"],
        Resource::Notes => &[],
    })?;
    Ok(output.write(render(project, resource, from, to, path)?.as_bytes())?)
}

/// The source and target language of each memory and glossary.
pub fn pairs(project: &Project) -> Result<Vec<(Language, Language)>> {
    Ok(project.with_store(|store| store.pairs())?.into_iter().map(|pair| (pair.from, pair.to)).collect())
}
