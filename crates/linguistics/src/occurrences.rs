//! Every place in a project where a concept stands, and how it was rendered there.

use std::collections::HashSet;

use jobs::Reporter;
use knowledge::{Hit, Span};
use project::handle::pair;
use project::notes::place_of;
use project::{Project, Segment, notes, segments};
use runtime::Runtime;
use serde::Serialize;
use text::Language;
use ts_rs::TS;

use crate::error::{Error, Result};
use crate::hits::{HitPlace, hits_in, places};
use crate::note_search;

/// A segment in which a note's concept occurs.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Occurrence {
    /// The segment, with its translation.
    pub segment: Segment,
    /// The name of its document.
    pub document: String,
    /// The concept's place in the source. `None` means that only a person's verdict says that it is there.
    pub span: Option<Span>,
    /// The words of the translation that are aligned with `span`.
    pub rendered: Vec<Span>,
}

/// Finds a concept in all documents of the pair, wherever its hit reaches the translator. A hit that is held
/// back or was judged wrong is no occurrence.
pub fn note_occurrences(
    runtime: &Runtime,
    project: &Project,
    from: &Language,
    to: &Language,
    concept: &str,
    reporter: &Reporter,
) -> Result<Vec<Occurrence>> {
    let pair = pair(from, to);
    let index = notes::index_of(project, &pair)?;
    let note = place_of(&index, concept)?;
    let concept = &index.notes()[note].concept;
    let verdicts = project.with_store(|store| store.verdicts(&pair, None))?;
    let judged: HashSet<&str> = verdicts
        .iter()
        .filter(|verdict| verdict.concept == *concept)
        .map(|verdict| &*verdict.sentence)
        .collect();
    // Only these can have a hit that reaches the translator, so no other segment is embedded.
    let may_have_it =
        |place: &&HitPlace| judged.contains(&*place.source) || index.find(note, &place.source).0.is_some();
    let candidates = reporter.in_steps("Matching words", &places(project, &pair)?, |places| {
        Ok::<_, Error>(places.iter().filter(may_have_it).cloned().collect())
    })?;
    if candidates.is_empty() {
        return Ok(Vec::new());
    }
    let scorer = note_search::optional_encoder(runtime, &pair, reporter)?;
    let is_occurrence = |hit: &Hit| hit.is_confident && hit.note.concept == *concept;
    let hits = hits_in(project, &pair, candidates, scorer.as_ref(), is_occurrence, reporter)?;
    let mut found = Vec::new();
    for hits in hits.chunk_by(|a, b| a.place.document == b.place.document) {
        let numbers: Vec<u32> = hits.iter().map(|one| one.place.number).collect();
        for (one, segment) in hits.iter().zip(segments::numbered(project, hits[0].place.document, &numbers)?)
        {
            found.push(Occurrence {
                segment,
                document: one.place.document_name.clone(),
                span: one.hit.span,
                rendered: one.rendered.clone(),
            });
        }
    }
    Ok(found)
}
