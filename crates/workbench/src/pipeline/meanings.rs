//! Sentence vectors for one job, with no text embedded twice.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use arms::Catalog;
use nn::{KeepGoing, SentenceEncoder};

use crate::{Error, Project, Result};

/// Vectors are large, so it remembers only where they are stored and what came of them.
pub(super) struct Meanings {
    encoder: Arc<SentenceEncoder>,
    /// A segment that has this source.
    segments: RefCell<HashMap<String, i64>>,
    /// By source and translation.
    similarities: RefCell<HashMap<(String, String), f32>>,
}

pub(super) struct Pair<'a> {
    pub source: &'a str,
    pub source_vector: &'a [f32],
    pub translation: &'a str,
}

impl Meanings {
    pub fn new(encoder: Arc<SentenceEncoder>) -> Self {
        Self { encoder, segments: RefCell::default(), similarities: RefCell::default() }
    }

    /// Takes each segment's id and source.
    pub fn of_sources(
        &self,
        project: &Project,
        sources: &[(i64, &str)],
        keep_going: KeepGoing,
    ) -> Result<Vec<Vec<f32>>> {
        let stored = |&(segment, source): &(i64, &str)| {
            let first = *self.segments.borrow_mut().entry(source.into()).or_insert(segment);
            // A vector of another width is none at all, or another encoder's.
            Ok(Some(project.with_store(|store| store.context(first))?)
                .filter(|vector| vector.len() == self.encoder.width()))
        };
        let stored: Vec<Option<Vec<f32>>> = sources.iter().map(stored).collect::<Result<_>>()?;
        let missing = sources.iter().zip(&stored).filter(|(_, stored)| stored.is_none());
        let new = self.embed(missing.map(|((_, source), _)| *source).collect(), keep_going)?;
        Ok(stored
            .into_iter()
            .zip(sources)
            .map(|(stored, (_, source))| stored.unwrap_or_else(|| new[source].clone()))
            .collect())
    }

    /// The cosine of each pair.
    pub fn similarities(&self, pairs: &[Pair], keep_going: KeepGoing) -> Result<Vec<f32>> {
        let key = |pair: &Pair| (pair.source.to_owned(), pair.translation.to_owned());
        let is_new = |pair: &&Pair| {
            pair.translation != pair.source && !self.similarities.borrow().contains_key(&key(pair))
        };
        let vectors =
            self.embed(pairs.iter().filter(is_new).map(|pair| pair.translation).collect(), keep_going)?;
        let cosine = |pair: &Pair| {
            let vector = vectors.get(pair.translation).map_or(pair.source_vector, Vec::as_slice);
            vector.iter().zip(pair.source_vector).map(|(a, b)| a * b).sum()
        };
        let mut known = self.similarities.borrow_mut();
        Ok(pairs.iter().map(|pair| *known.entry(key(pair)).or_insert_with(|| cosine(pair))).collect())
    }

    fn embed<'t>(
        &self,
        mut texts: Vec<&'t str>,
        keep_going: KeepGoing,
    ) -> Result<HashMap<&'t str, Vec<f32>>> {
        texts.sort_unstable();
        texts.dedup();
        let vectors = self
            .encoder
            .embed(&texts, keep_going)
            .map_err(Error::model(&Catalog::built_in().encoder().id))?;
        Ok(texts.into_iter().zip(vectors).collect())
    }
}
