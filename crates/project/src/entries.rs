//! Browsing, changing and deleting single entries of the memory and the glossary. Nothing that a person wrote in a document changes by it.

use std::collections::HashSet;

use serde::Serialize;
use store::{Entry, LanguagePair, ListedEntry, Resource, Revision};
use text::{Language, folded};
use ts_rs::TS;

use crate::error::{Error, Result};
use crate::handle::{Project, pair};
use crate::{citations, resources, sharing};

/// An entry, with the file that has it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct LocatedEntry {
    /// The entry itself.
    #[serde(flatten)]
    pub entry: ListedEntry,
    /// The name of the library that has the entry. `None` for the project's own.
    pub library: Option<String>,
    /// Whether the project may change the entry.
    pub is_editable: bool,
}

/// The `limit` newest units or terms that have `text` on either side, or as their origin or author. The project's own
/// come first.
pub fn list(
    project: &Project,
    resource: Resource,
    from: &Language,
    to: &Language,
    text: &str,
    limit: u32,
) -> Result<Vec<LocatedEntry>> {
    let pair = pair(from, to);
    let text = text.trim();
    let has = |side: &str, language| folded(side, language).contains(&folded(text, language));
    let libraries = project.libraries()?.into_iter().map(|(link, library)| (Some(link.name()), library));
    let mut seen = HashSet::new();
    let mut all = Vec::new();
    for (library, file) in [(None, project.clone())].into_iter().chain(libraries) {
        let entries = if resource == Resource::Memory {
            // Some will be copies of one another.
            file.with_store(|store| store.listed_units(&pair, text, limit.saturating_mul(4)))?
        } else {
            let mut terms = file.with_store(|store| store.listed_terms(&pair))?;
            terms.retain(|term| {
                has(&term.source, from)
                    || has(&term.target, to)
                    || [&term.origin, &term.author].contains(&&text.into())
            });
            terms
        };
        let new =
            entries.into_iter().filter(|entry| seen.insert((entry.source.clone(), entry.target.clone())));
        all.extend(new.map(|entry| LocatedEntry {
            entry,
            library: library.clone(),
            is_editable: !file.is_read_only(),
        }));
    }
    all.truncate(limit as usize);
    Ok(all)
}

/// Changes a unit or a term in the project and in the libraries that it may change.
pub fn revise(
    project: &Project,
    resource: Resource,
    from: &Language,
    to: &Language,
    old: &Entry,
    new: &Revision,
) -> Result<()> {
    let trimmed = |text: &Option<String>| text.as_ref().map(|text| text.trim().to_owned());
    let new = Revision { source: trimmed(&new.source), target: trimmed(&new.target), ..new.clone() };
    let may_lack_source =
        resource == Resource::Glossary && (old.source.is_empty() || new.is_forbidden == Some(true));
    if new.target.as_deref() == Some("") || new.source.as_deref() == Some("") && !may_lack_source {
        return Err(Error::IncompleteTerm);
    }
    let pair = pair(from, to);
    let author = project.with_store(|store| Ok(store.author().to_owned()))?;
    let mut was_found = false;
    for file in project.writable_files()? {
        file.set_author(author.clone());
        was_found |= file.with_store(|store| store.revise(resource, &pair, old, &new))?;
        sharing::share(project)?;
    }
    after_change(project, resource, &pair, old, was_found)
}

/// Deletes a unit or a term from the project and from the libraries that it may change.
pub fn delete(
    project: &Project,
    resource: Resource,
    from: &Language,
    to: &Language,
    entry: &Entry,
) -> Result<()> {
    let pair = pair(from, to);
    let was_found = resources::remove_entries(project, resource, &pair, |row| row.entry == *entry)?;
    after_change(project, resource, &pair, entry, was_found)
}

/// Takes back the untouched drafts that are copies of an entry which is gone.
fn after_change(
    project: &Project,
    resource: Resource,
    pair: &LanguagePair,
    old: &Entry,
    was_found: bool,
) -> Result<()> {
    if !was_found {
        for (link, library) in project.libraries()? {
            if library.with_store(|store| store.holds(resource, pair, old))? {
                return Err(Error::ReadOnlyResource { name: "it".into(), library: link.name() });
            }
        }
        return Err(crate::handle::in_project(
            project.path(),
            store::Error::NotFound("entry with that source and translation"),
        ));
    }
    if resource == Resource::Memory {
        project.with_store(|store| store.expire_sessions())?;
        citations::erase_citations(project, resource, pair, HashSet::from([old.clone()]))?;
    }
    Ok(())
}
