//! All hits of cultural notes in a project, with what people said of them and what they changed.

use std::collections::HashMap;

use ids::{DocumentId, SegmentId};
use jobs::Reporter;
use knowledge::{Hit, Span};
use project::handle::pair;
use project::{Candidate, Document, Project, Trace};
use runtime::Runtime;
use scoring::QualityScorer;
use serde::{Deserialize, Serialize};
use store::{LanguagePair, Verdict};
use text::Language;
use ts_rs::TS;

use crate::alignments::links_of;
use crate::error::{Error, Result};
use crate::note_search;
use crate::retriever::NoteRetriever;

/// A note's hit in one segment of a project.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ProjectHit {
    /// The segment, and its texts.
    #[serde(flatten)]
    pub place: HitPlace,
    /// The note and its scores.
    pub hit: Hit,
    /// The verdict with its author and comment. `None` means that nobody has judged the hit.
    pub verdict: Option<Verdict>,
    /// The words of the translation that are aligned with the hit's span.
    pub rendered: Vec<Span>,
    /// `None` means that no model has translated the segment both ways.
    pub translations: Option<BothWays>,
}

/// A segment, as a table names and quotes it.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct HitPlace {
    /// The id of its document.
    pub document: DocumentId,
    /// The name of its document.
    pub document_name: String,
    /// Its id.
    pub segment: SegmentId,
    /// Its number in the document, from 1.
    pub number: u32,
    /// Its source, without tags.
    pub source: String,
    /// Its translation as it is now, without tags.
    pub target: String,
}

/// One model's translations of a segment, with a note and without any.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct BothWays {
    /// The model's name.
    pub arm: String,
    /// The translation that follows the note.
    pub with: String,
    /// The translation that has no note.
    pub without: String,
}

/// Lists the hits in all documents of the pair that reach the translator or have a verdict, in the order of the text.
/// `with_held_back` adds the others that match some words.
pub fn project_hits(
    runtime: &Runtime,
    project: &Project,
    from: &Language,
    to: &Language,
    with_held_back: bool,
    reporter: &Reporter,
) -> Result<Vec<ProjectHit>> {
    let pair = pair(from, to);
    if project::notes::index_of(project, &pair)?.notes().is_empty() {
        return Ok(Vec::new());
    }
    let is_listed =
        |hit: &Hit| hit.is_confident || hit.verdict.is_some() || with_held_back && hit.span.is_some();
    let scorer = note_search::optional_encoder(runtime, &pair, reporter)?;
    hits_in(project, &pair, places(project, &pair)?, scorer.as_ref(), is_listed, reporter)
}

/// The documents that the notes of a pair serve.
fn documents_of(project: &Project, pair: &LanguagePair) -> Result<Vec<Document>> {
    let mut documents = project.documents()?;
    documents.retain(|one| one.from.tag.covers(&pair.from) && one.to.tag.covers(&pair.to));
    Ok(documents)
}

/// Every segment of the pair's documents.
pub(crate) fn places(project: &Project, pair: &LanguagePair) -> Result<Vec<HitPlace>> {
    let mut places = Vec::new();
    for document in documents_of(project, pair)? {
        for (number, segment) in (1..).zip(project.stored_segments(document.id)?) {
            places.push(HitPlace {
                document: document.id,
                document_name: document.name.clone(),
                segment: segment.id,
                number,
                source: segment.source.text,
                target: segment.target.text,
            });
        }
    }
    Ok(places)
}

/// Searches these segments as the linguist's view does, and keeps the hits that `is_listed` accepts.
pub(crate) fn hits_in(
    project: &Project,
    pair: &LanguagePair,
    places: Vec<HitPlace>,
    scorer: Option<&QualityScorer>,
    is_listed: impl Fn(&Hit) -> bool,
    reporter: &Reporter,
) -> Result<Vec<ProjectHit>> {
    let verdicts = project.with_store(|store| store.verdicts(pair, None))?;
    let verdicts: HashMap<(&str, &str), &Verdict> =
        verdicts.iter().map(|verdict| ((&*verdict.sentence, &*verdict.concept), verdict)).collect();
    let retriever = NoteRetriever::open(project, pair, scorer, reporter)?;
    let keep_going = || reporter.keep_going();
    reporter.in_steps("Searching", &places, |places| {
        let sources: Vec<&str> = places.iter().map(|place| place.source.as_str()).collect();
        let encodings = match scorer {
            Some(scorer) => scorer.read(&sources, &keep_going)?,
            None => Vec::new(),
        };
        let mut found = Vec::new();
        for (index, place) in places.iter().enumerate() {
            let vector = encodings.get(index).map_or(&[][..], |(vector, _)| vector);
            let mut hits = retriever.search(&place.source, vector)?;
            hits.retain(&is_listed);
            if hits.is_empty() {
                continue;
            }
            let links = links_of(scorer, &[place], reporter)?.concat();
            let trace = project.trace(place.segment)?.unwrap_or_default();
            for hit in hits {
                found.push(ProjectHit {
                    place: place.clone(),
                    verdict: verdicts.get(&(&*place.source, &*hit.note.concept)).copied().cloned(),
                    rendered: partners(&links, hit.span),
                    translations: drafted_both_ways(&trace, &hit.note.concept),
                    hit,
                });
            }
        }
        Ok::<_, Error>(found)
    })
}

/// The words of a translation that are linked to those in `span` of its source.
fn partners(links: &[[Span; 2]], span: Option<Span>) -> Vec<Span> {
    let Some(span) = span else { return Vec::new() };
    let inside = links.iter().filter(|[word, _]| word.start < span.end && span.start < word.end);
    inside.map(|&[_, partner]| partner).collect()
}

/// The two candidates that a draft's trace has of a model that followed this note, and no other, in its second.
fn drafted_both_ways(trace: &Trace, concept: &str) -> Option<BothWays> {
    let text_of = |arm: &str| Some(trace.candidates.iter().find(|one| one.arm == arm)?.text.clone());
    let notes_given_to = |arm: &str| {
        trace.cultural_notes.iter().filter(|note| note.uses.iter().any(|used| used.arm == arm)).count()
    };
    let note = trace.cultural_notes.iter().find(|used| used.hit.note.concept == concept)?;
    note.uses.iter().filter(|used| notes_given_to(&used.arm) == 1).find_map(|used| {
        Some(BothWays {
            with: text_of(&Candidate::name_with_note(&used.arm))?,
            without: text_of(&used.arm)?,
            arm: used.arm.clone(),
        })
    })
}
