//! The linguist's view of cultural notes: which were found for a sentence, and what became of them.

use std::time::Instant;

use home::Settings;
use ids::SegmentId;
use jobs::Reporter;
use knowledge::{Hit, Span};
use project::handle::pair;
use project::{Project, UsedNote, notes};
use runtime::Runtime;
use runtime::backend::backend_for;
use scoring::QualityScorer;
use serde::Serialize;
use store::{LanguagePair, Verdict};
use text::Language;
use ts_rs::TS;

use crate::error::{Error, Result};
use crate::retriever::NoteRetriever;

/// The notes found for some sentences, and the time that it took.
#[derive(Clone, Debug)]
pub struct NoteSearch {
    /// Up to eight hits for each sentence, the best first, confident or not.
    pub hits: Vec<Vec<Hit>>,
    /// The time spent on opening the retriever and embedding the sentences.
    pub embedding_seconds: f64,
    /// The time spent on searching the index.
    pub search_seconds: f64,
}

/// The notes and the word alignment of one segment, as it is now.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Examination {
    /// The notes found for the source, confident or not.
    pub hits: Vec<Hit>,
    /// The aligned words: each is a span of the source and a span of the translation.
    pub links: Vec<[Span; 2]>,
    /// The verdicts on the hits, with their authors and comments.
    pub verdicts: Vec<Verdict>,
    /// How the hits' scores were made.
    pub formula: ScoreFormula,
}

/// The numbers in `score = lexical_weight * lexical + dense_weight * (dense - mean_dense)`, for one sentence.
#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct ScoreFormula {
    /// The weight of the match of words.
    pub lexical_weight: f32,
    /// The weight of the likeness in meaning.
    pub dense_weight: f32,
    /// The mean of `dense` over all notes. `None` in a search by words alone.
    pub mean_dense: Option<f32>,
    /// The score from which a hit reaches the translator.
    pub threshold: f32,
}

/// Returns the notes that a translator is shown for a segment, with no model run: those that its words match
/// confidently now, and those that its translation was given. A person's verdict overrules both.
pub fn notes_for(project: &Project, segment: SegmentId) -> Result<Vec<UsedNote>> {
    let id = segment;
    let segment = project.stored_segment(id)?;
    let used = project.trace(id)?.unwrap_or_default().cultural_notes;
    let hits = NoteRetriever::of_words(project, &project.scope(segment.document)?.pair())?
        .search(&segment.source.text, &[])?;
    let shown = |hit: Hit| {
        let uses =
            used.iter().find(|used| used.hit.note.concept == hit.note.concept).map(|used| used.uses.clone());
        let is_shown = hit.verdict.unwrap_or(hit.is_confident || uses.is_some());
        if is_shown { Some(UsedNote { hit, uses: uses.unwrap_or_default() }) } else { None }
    };
    Ok(hits.into_iter().filter_map(shown).collect())
}

/// Searches the pair's cultural notes for each sentence.
pub fn search_notes(
    runtime: &Runtime,
    project: &Project,
    from: &Language,
    to: &Language,
    sentences: Vec<String>,
    reporter: &Reporter,
) -> Result<NoteSearch> {
    let pair = pair(from, to);
    let has_notes = !notes::index_of(project, &pair)?.notes().is_empty();
    let scorer = if has_notes { optional_encoder(runtime, &pair, reporter)? } else { None };
    search(project, &pair, scorer.as_ref(), &sentences, reporter)
}

/// Searches the notes for a segment's source, and aligns its words with the translation's.
pub fn examine(
    runtime: &Runtime,
    project: &Project,
    segment: SegmentId,
    reporter: &Reporter,
) -> Result<Examination> {
    let store::Segment { document, source, target, .. } = project.stored_segment(segment)?;
    let pair = project.scope(document)?.pair();
    let scorer = optional_encoder(runtime, &pair, reporter)?;
    let alignments = match &scorer {
        Some(scorer) => scorer.link(&[(&source.text, &target.text)], &|| reporter.keep_going())?,
        None => Vec::new(),
    };
    let links =
        alignments.iter().flat_map(|links| links.pairs()).map(|words| words.map(Span::from)).collect();
    let vector = match &scorer {
        Some(scorer) => scorer.vectors("Reading the sentence", &[&source.text], reporter)?.concat(),
        None => Vec::new(),
    };
    let retriever = NoteRetriever::open(project, &pair, scorer.as_ref(), reporter)?;
    Ok(Examination {
        hits: retriever.search(&source.text, &vector)?,
        links,
        verdicts: project.with_store(|store| store.verdicts(&pair, Some(&source.text)))?,
        formula: ScoreFormula {
            lexical_weight: Hit::LEXICAL_WEIGHT,
            dense_weight: Hit::DENSE_WEIGHT,
            mean_dense: retriever.mean_dense(&vector),
            threshold: Hit::THRESHOLD,
        },
    })
}

pub(crate) fn encoder_for(
    runtime: &Runtime,
    pair: &LanguagePair,
    reporter: &Reporter,
) -> Result<QualityScorer> {
    Ok(QualityScorer::of_encoder(
        runtime,
        (&pair.from, &pair.to),
        &backend_for(&Settings::default())?,
        reporter,
    )?)
}

/// Loads the encoder, or warns and returns `None` if the model fails. The words alone find most notes, so the
/// work can go on.
pub(crate) fn optional_encoder(
    runtime: &Runtime,
    pair: &LanguagePair,
    reporter: &Reporter,
) -> Result<Option<QualityScorer>> {
    match encoder_for(runtime, pair, reporter) {
        Err(failure @ Error::Runtime(runtime::Error::Model { .. })) => {
            reporter.warn(format!(
                "notes are found by their words alone, and no words are aligned, without {failure}"
            ));
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}

fn search(
    project: &Project,
    pair: &LanguagePair,
    scorer: Option<&QualityScorer>,
    sentences: &[String],
    reporter: &Reporter,
) -> Result<NoteSearch> {
    let retriever = NoteRetriever::open(project, pair, scorer, reporter)?;
    let started = Instant::now();
    let sentences: Vec<&str> = sentences.iter().map(String::as_str).collect();
    let vectors = match scorer {
        Some(scorer) => scorer.vectors("Reading the sentences", &sentences, reporter)?,
        None => Vec::new(),
    };
    let embedding_seconds = started.elapsed().as_secs_f64();
    let started = Instant::now();
    let hits = sentences
        .iter()
        .enumerate()
        .map(|(index, sentence)| retriever.search(sentence, vectors.get(index).map_or(&[], Vec::as_slice)));
    Ok(NoteSearch {
        hits: hits.collect::<Result<_>>()?,
        embedding_seconds,
        search_seconds: started.elapsed().as_secs_f64(),
    })
}
