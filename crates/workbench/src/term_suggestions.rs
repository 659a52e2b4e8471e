//! Suggesting a job's terms before it starts. No model is needed.

pub use knowledge::{SupportedTranslation, TermLimits, TermSuggestion};
use project::handle::pair;
use project::{Project, terms};
use text::Language;

use crate::error::Result;

/// The number of newest units, of the project and of each library, in which translations are looked for.
const MAX_UNITS: u32 = 30_000;

/// Finds the terms of all documents of a language pair that the glossary lacks, the most useful first.
pub fn suggest(
    project: &Project,
    from: &Language,
    to: &Language,
    limits: TermLimits,
) -> Result<Vec<TermSuggestion>> {
    let pair = pair(from, to);
    let mut segments = Vec::new();
    for document in project.documents()? {
        if document.from.tag.covers(from) && document.to.tag.covers(to) {
            segments.extend(project.stored_segments(document.id)?);
        }
    }
    if segments.is_empty() {
        return Err(crate::Error::NoDocumentOfPair { from: from.name().into(), to: to.name().into() });
    }
    let sources: Vec<&str> = segments.iter().map(|segment| segment.source.text.as_str()).collect();
    let memory = project.with_stores(|store| store.units(&pair, MAX_UNITS))?.concat();
    let glossary = terms::glossary(project, &pair)?;
    Ok(knowledge::suggest_terms(&sources, (from, to), &glossary, &memory, limits))
}
