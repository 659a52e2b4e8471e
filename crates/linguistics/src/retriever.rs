//! A language pair's notes, with all that a search of them needs.

use std::collections::HashMap;
use std::sync::Arc;

use jobs::Reporter;
use knowledge::{Hit, NoteIndex, Projection, Vectors};
use project::{Project, notes};
use scoring::QualityScorer;
use store::{LanguagePair, Scope, Snapshot};

use crate::error::{Error, Result};

/// Finds the cultural notes of one language pair that a sentence calls for.
pub struct NoteRetriever {
    /// The notes, indexed by their words.
    pub index: Arc<NoteIndex>,
    /// The notes' embeddings. `None` means a search by words alone.
    pub vectors: Option<Arc<Vectors>>,
    projection: Projection,
    project: Project,
    pair: LanguagePair,
}

impl NoteRetriever {
    /// Opens a retriever that searches by words alone, and needs no encoder.
    pub fn of_words(project: &Project, pair: &LanguagePair) -> Result<Self> {
        Ok(Self {
            index: notes::index_of(project, pair)?,
            vectors: None,
            projection: Projection::default(),
            project: project.clone(),
            pair: pair.clone(),
        })
    }

    /// Opens a retriever that also searches by embedding, if there is a `scorer`. Notes without an embedding
    /// get one now.
    pub fn open(
        project: &Project,
        pair: &LanguagePair,
        scorer: Option<&QualityScorer>,
        reporter: &Reporter,
    ) -> Result<Self> {
        let versions = notes::versions(project)?;
        let plain = Self::of_words(project, pair)?;
        let Some(scorer) = scorer.filter(|_| !plain.index.notes().is_empty()) else { return Ok(plain) };
        let key = (pair.clone(), scorer.encoder_name.clone());
        let vectors =
            project.cached(key, versions, || read_notes(project, pair, &plain.index, scorer, reporter))?;
        let (scope, name) = projection_place(pair, scorer);
        let stored = project.with_stores(|store| store.snapshot::<Projection>(&scope, &name))?;
        Ok(Self {
            // Another process may have changed the notes between the two readings.
            vectors: Some(vectors).filter(|vectors| vectors.count() == plain.index.notes().len()),
            projection: stored
                .into_iter()
                .flatten()
                .next()
                .map(|snapshot| snapshot.state)
                .unwrap_or_default(),
            ..plain
        })
    }

    /// Returns the hits for a sentence. `vector` is its embedding, or empty for a search by words alone.
    pub fn search(&self, sentence: &str, vector: &[f32]) -> Result<Vec<Hit>> {
        if self.index.notes().is_empty() || !text::has_words(sentence) {
            return Ok(Vec::new());
        }
        let verdicts = self.project.with_store(|store| store.verdicts(&self.pair, Some(sentence)))?;
        let verdicts: Vec<_> =
            verdicts.into_iter().map(|verdict| (verdict.concept, verdict.is_right)).collect();
        let query = self.projection.apply(vector);
        let dense =
            self.vectors.as_deref().filter(|_| !query.is_empty()).map(|vectors| (vectors, &query[..]));
        Ok(self.index.search(sentence, dense, &verdicts))
    }

    /// The mean likeness of all notes to the sentence with this embedding. `None` in a search by words alone.
    pub(crate) fn mean_dense(&self, vector: &[f32]) -> Option<f32> {
        let vectors = self.vectors.as_deref().filter(|_| !vector.is_empty())?;
        Some(vectors.usual_cosine(&self.projection.apply(vector)))
    }

    /// Saves the projection in the project, and in the library too, so that it serves the next job.
    pub(crate) fn save_projection(&self, scorer: &QualityScorer, projection: &Projection) -> Result<()> {
        let (scope, name) = projection_place(&self.pair, scorer);
        let snapshot = Snapshot { state: projection, last_reward: 0 };
        for file in self.project.writable_files()? {
            file.with_store(|store| store.save_snapshot(&scope, &name, &snapshot))?;
        }
        Ok(())
    }
}

/// Returns the projection's scope and name among the policy snapshots. One projection serves every domain.
fn projection_place(pair: &LanguagePair, scorer: &QualityScorer) -> (Scope, String) {
    (
        Scope { from: pair.from.clone(), to: pair.to.clone(), domain: String::new() },
        format!("query projection, {}", scorer.encoder_name),
    )
}

/// Returns the embeddings of the index's notes, after computing and storing those that are missing.
fn read_notes(
    project: &Project,
    pair: &LanguagePair,
    index: &NoteIndex,
    scorer: &QualityScorer,
    reporter: &Reporter,
) -> Result<Vectors> {
    let encoder = &scorer.encoder_name;
    let mut known: HashMap<i64, Vec<u8>> =
        project.with_stores(|store| store.note_vectors(encoder))?.into_iter().flatten().collect();
    // The library comes first, so that it keeps the vectors of its own notes for other projects.
    for file in project.files()?.iter().rev() {
        let mut unread: Vec<String> =
            file.with_store(|store| store.notes(pair))?.iter().map(|note| note.key_text()).collect();
        unread.retain(|text| !known.contains_key(&knowledge::hash(text)));
        unread.sort_by_key(String::len);
        known.extend(reporter.in_steps("Reading the cultural notes", &unread, |texts| {
            let read = scorer
                .read(&texts.iter().map(String::as_str).collect::<Vec<_>>(), &|| reporter.keep_going())?;
            let rows: Vec<_> = texts
                .iter()
                .zip(read)
                .map(|(text, (vector, _))| (knowledge::hash(text), Vectors::to_bytes(&vector)))
                .collect();
            file.with_store(|store| store.add_note_vectors(encoder, &rows))?;
            Ok::<_, Error>(rows)
        })?);
    }
    let stored = index
        .notes()
        .iter()
        .map(|note| known.get(&knowledge::hash(&note.key_text())).map_or(&[][..], Vec::as_slice));
    Ok(Vectors::new(stored, scorer.width()))
}
