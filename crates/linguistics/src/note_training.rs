//! Training the query projection, from examples and people's verdicts.

use std::collections::HashMap;
use std::path::Path;

use files::tables::read_columns;
use jobs::Reporter;
use knowledge::{Example, Projection, Training};
use project::handle::pair;
use project::{Project, notes};
use runtime::Runtime;
use store::Verdict;
use text::Language;

use crate::error::{Error, Result};
use crate::note_search;
use crate::retriever::NoteRetriever;

const MIN_EXAMPLES: usize = 10;

/// Sentences, each with the concept of the note that it calls for.
#[derive(Default)]
pub struct CultureExamples(Vec<[String; 2]>);

impl CultureExamples {
    /// Reads examples from a table with the columns `source` and `concept`.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(read_columns(path, ["source", "concept"]).map(Self)?)
    }
}

/// Trains the query projection from scratch, on the examples and the project's verdicts. It is used only if
/// it does better on examples that were held out.
pub fn train_culture(
    runtime: &Runtime,
    project: &Project,
    from: &Language,
    to: &Language,
    examples: CultureExamples,
    reporter: &Reporter,
) -> Result<Training> {
    let pair = pair(from, to);
    let mut verdicts = project.with_store(|store| store.verdicts(&pair, None))?;
    verdicts.extend(examples.0.into_iter().map(|[sentence, concept]| Verdict {
        sentence,
        concept,
        is_right: true,
        ..Verdict::default()
    }));
    let index = notes::index_of(project, &pair)?;
    let places: HashMap<_, usize> =
        index.notes().iter().map(|note| text::nfc(&note.concept)).zip(0..).collect();
    let known: Vec<(&Verdict, usize)> = verdicts
        .iter()
        .filter_map(|verdict| Some((verdict, *places.get(&text::nfc(verdict.concept.trim()))?)))
        .collect();
    let unknown = verdicts.len() - known.len();
    if unknown > 0 {
        reporter.warn(format!("{unknown} of the examples are left out, as no note has their concept"));
    }
    let too_few = || Error::TooFewExamples { needed: MIN_EXAMPLES, found: known.len() };
    if known.len() < MIN_EXAMPLES {
        return Err(too_few());
    }
    let scorer = note_search::encoder_for(runtime, &pair, reporter)?;
    let retriever = NoteRetriever::open(project, &pair, Some(&scorer), reporter)?;
    let vectors = retriever.vectors.as_deref().filter(|_| retriever.index.notes() == index.notes());
    let vectors = vectors.ok_or_else(|| Error::NotesChanged)?;
    let sentences: Vec<&str> = known.iter().map(|(verdict, _)| verdict.sentence.as_str()).collect();
    let read = scorer.vectors("Reading the examples", &sentences, reporter)?;
    let examples = known.iter().zip(read).map(|(&(verdict, note), vector)| Example {
        vector,
        note,
        is_right: verdict.is_right,
    });
    let (projection, training) =
        Projection::train(examples.collect(), vectors, &|| reporter.keep_going()).ok_or_else(too_few)?;
    reporter.stop_if_cancelled()?;
    if training.is_in_use {
        retriever.save_projection(&scorer, &projection)?;
    }
    Ok(training)
}
