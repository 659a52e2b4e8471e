//! The glossary of a project and of its library.

use std::collections::HashSet;
use std::sync::Arc;

use knowledge::{Glossary, Term, TermHit};
use quality::Flag;
use serde::Serialize;
use store::{LanguagePair, Resource, ResourceRow, TYPED};
use text::Language;
use ts_rs::TS;

use crate::error::{Error, Result};
use crate::handle::{Project, pair};
use crate::{resources, sharing};

/// A library that would also lose a term if the project removed it.
#[derive(Clone, Debug, Serialize, TS)]
pub struct SharedTerm {
    /// The library's name.
    pub library: String,
    /// Whether the library also got the term from somewhere other than this project.
    pub is_from_elsewhere: bool,
}

/// All terms of a language pair, the project's own first. Where a library has the same term, the project's
/// entry wins.
pub fn all(project: &Project, from: &Language, to: &Language) -> Result<Vec<Term>> {
    Ok(glossary(project, &pair(from, to))?.terms().to_vec())
}

/// The terms in a text, in any of their forms.
pub fn find(project: &Project, from: &Language, to: &Language, text: &str) -> Result<Vec<TermHit>> {
    Ok(glossary(project, &pair(from, to))?.find(text))
}

/// The terms that have `text` on either side.
pub fn search(
    project: &Project,
    from: &Language,
    to: &Language,
    text: &str,
    limit: usize,
) -> Result<Vec<Term>> {
    let has = |side: &str, language| text::folded(side, language).contains(&text::folded(text, language));
    let glossary = glossary(project, &pair(from, to))?;
    Ok(glossary
        .terms()
        .iter()
        .filter(|term| has(&term.source, from) || has(&term.target, to))
        .take(limit)
        .cloned()
        .collect())
}

/// Adds a term to the glossary. With `is_private`, it is not copied to a library.
pub fn add(project: &Project, from: &Language, to: &Language, term: Term, is_private: bool) -> Result<()> {
    let term = Term { source: term.source.trim().into(), target: term.target.trim().into(), ..term };
    if term.target.is_empty() || term.source.is_empty() && !term.is_forbidden {
        return Err(Error::IncompleteTerm);
    }
    project.with_store(|store| store.add_terms(&pair(from, to), &[term], TYPED, is_private))?;
    sharing::share(project)
}

/// Removes a term from the project and from the libraries that it may change. Returns whether there was such
/// a term.
pub fn remove(project: &Project, from: &Language, to: &Language, source: &str, target: &str) -> Result<bool> {
    resources::remove_entries(project, Resource::Glossary, &pair(from, to), |held| {
        is_term(held, source, target)
    })
}

/// The libraries in which [`remove`] would take the term from other projects, so that the user can be asked
/// first.
pub fn shared_copies(
    project: &Project,
    from: &Language,
    to: &Language,
    source: &str,
    target: &str,
) -> Result<Vec<SharedTerm>> {
    let copies = |file: &Project| {
        let all = file.with_store(|store| store.held(Resource::Glossary, &pair(from, to), None))?;
        Ok::<_, Error>(all.into_iter().filter(|held| is_term(held, source, target)).collect::<Vec<_>>())
    };
    let owner = project.with_store(|store| store.owner())?;
    let own = copies(project)?;
    // An older project format has no owner for a term.
    let is_own = |held: &ResourceRow| held.owner == owner || held.owner.is_empty() && !own.is_empty();
    let mut sharing = Vec::new();
    for (link, library) in project.libraries()?.iter().filter(|(link, _)| link.is_writable) {
        let theirs = copies(library)?;
        if !theirs.is_empty() {
            sharing.push(SharedTerm { library: link.name(), is_from_elsewhere: !theirs.iter().all(is_own) });
        }
    }
    Ok(sharing)
}

/// The glossary of the project and its libraries for a language pair. It is cached until the terms change.
pub fn glossary(project: &Project, pair: &LanguagePair) -> Result<Arc<Glossary>> {
    let versions = project.with_stores(|store| store.terms_version())?;
    project.cached(pair.clone(), versions, || {
        let mut terms = project.with_stores(|store| store.terms(pair))?.concat();
        let mut seen = HashSet::new();
        terms.retain(|term| seen.insert((term.source.clone(), term.target.clone())));
        Ok(Glossary::new(terms, &pair.from, &pair.to))
    })
}

fn is_term(held: &ResourceRow, source: &str, target: &str) -> bool {
    text::nfc(&held.entry.source) == text::nfc(source) && text::nfc(&held.entry.target) == text::nfc(target)
}

/// Flags the missing and forbidden terms of a translation. `hits` are the terms in its source.
pub fn term_flags(glossary: &Glossary, hits: &[TermHit], translation: &str) -> Vec<Flag> {
    let faults = glossary.check(hits, translation);
    let mut missing: Vec<String> =
        faults.missing.iter().filter_map(|&index| Some(hits[index].preferred()?.target.clone())).collect();
    let mut forbidden: Vec<String> = faults.forbidden.into_iter().map(|(term, _)| term).collect();
    missing.dedup();
    forbidden.dedup();
    let mut flags = Vec::new();
    if !missing.is_empty() {
        flags.push(Flag::MissingTerms { terms: missing });
    }
    if !forbidden.is_empty() {
        flags.push(Flag::ForbiddenTerms { terms: forbidden });
    }
    flags
}
