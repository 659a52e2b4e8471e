//! Term extraction: the words and phrases that recur in a job, and what a memory has for them.

mod phrases;
mod translations;
mod word_lists;

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use text::Language;
use ts_rs::TS;

use self::phrases::{Phrase, PhraseFinder, PhraseKey, Spellings};
use crate::{Glossary, Span, Unit};

/// A word or a phrase that may deserve a place in the glossary.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct TermSuggestion {
    /// The term, in the plainest form that the job has.
    pub source: String,
    /// The number of different segments that have it, in any form.
    pub count: u32,
    /// One of those segments.
    pub example: String,
    /// The term's place in the example.
    pub span: Span,
    /// The translation that the memory supports, if it supports one.
    pub translation: Option<SupportedTranslation>,
}

/// A term's translation, and the memory's evidence for it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct SupportedTranslation {
    /// The translated term.
    pub target: String,
    /// The number of units that have both the term and this translation.
    pub agreeing_units: u32,
    /// The number of units that have the term.
    pub units: u32,
}

/// Which terms are suggested.
#[derive(Clone, Copy, Debug)]
pub struct TermLimits {
    /// The fewest segments that must have a term.
    pub min_count: u32,
    /// The most terms.
    pub limit: usize,
}

/// The length of a good example, in characters.
const EXAMPLE_LENGTH: usize = 90;
/// How much more a segment counts for a phrase than for a single word, as a phrase seldom recurs by chance.
const PHRASE_WEIGHT: usize = 2;

/// What the job has of one phrase.
#[derive(Default)]
struct Candidate<'a> {
    spellings: Spellings<'a>,
    /// The index of each segment that has it, and its first place there.
    places: Vec<(usize, Phrase)>,
}

impl Default for TermLimits {
    fn default() -> Self {
        Self { min_count: 3, limit: 100 }
    }
}

/// Finds the terms of a job's `segments` that the glossary lacks, the most useful first.
pub fn suggest_terms(
    segments: &[&str],
    (from, to): (&Language, &Language),
    glossary: &Glossary,
    memory: &[Unit],
    limits: TermLimits,
) -> Vec<TermSuggestion> {
    // A repeated segment is translated once, so it says nothing about its words.
    let mut seen = HashSet::default();
    let segments: Vec<&str> = segments.iter().copied().filter(|segment| seen.insert(*segment)).collect();
    let memory_sources = memory.iter().map(|unit| unit.source.text.as_str());
    let finder = PhraseFinder::new(from, segments.iter().copied().chain(memory_sources));
    let mut candidates = collect(&segments, &finder);
    let min_count = limits.min_count as usize;
    candidates.retain(|_, candidate| candidate.places.len() >= min_count);

    let mut ranked: Vec<(usize, &str, &PhraseKey)> = Vec::new();
    for (key, own_count) in own_counts(&candidates, min_count) {
        let weight = if key.len() > 1 { PHRASE_WEIGHT } else { 1 };
        ranked.push((weight * own_count, candidates[key].spellings.plainest(), key));
    }
    ranked.sort_by_key(|&(score, source, _)| (Reverse(score), source));
    let new = ranked.into_iter().filter(|(_, source, _)| !is_in_glossary(source, glossary));
    let keys: Vec<&PhraseKey> = new.take(limits.limit).map(|(_, _, key)| key).collect();

    let translations = translations::find(&keys, &finder, to, memory);
    let suggestions = keys.iter().zip(translations).filter_map(|(&key, translation)| {
        let Candidate { spellings, places } = &candidates[key];
        let distance = |index: usize| segments[index].chars().count().abs_diff(EXAMPLE_LENGTH);
        let (index, phrase) = places.iter().min_by_key(|(index, _)| distance(*index))?;
        Some(TermSuggestion {
            source: spellings.plainest().into(),
            count: places.len() as u32,
            example: segments[*index].into(),
            span: text::code_points(segments[*index], phrase.bytes.clone()).into(),
            translation,
        })
    });
    suggestions.collect()
}

fn collect<'a>(segments: &[&'a str], finder: &PhraseFinder) -> HashMap<PhraseKey, Candidate<'a>> {
    let mut candidates: HashMap<PhraseKey, Candidate> = HashMap::default();
    for (index, segment) in segments.iter().enumerate() {
        for phrase in finder.phrases(segment).into_iter().filter(|phrase| phrase.is_term_like) {
            let candidate = candidates.entry(phrase.key.clone()).or_default();
            candidate.spellings.add(segment, &phrase);
            if candidate.places.last().is_none_or(|(last, _)| *last != index) {
                candidate.places.push((index, phrase));
            }
        }
    }
    candidates
}

/// The candidates that stand often enough outside longer ones, with the number of segments in which they do. So
/// "acute respiratory" is not offered beside "acute respiratory syndrome".
fn own_counts<'a>(
    candidates: &'a HashMap<PhraseKey, Candidate>,
    min_count: usize,
) -> Vec<(&'a PhraseKey, usize)> {
    let mut longest_first: Vec<_> = candidates.iter().collect();
    longest_first.sort_by_key(|(key, _)| Reverse(key.len()));
    let mut taken: HashMap<usize, Vec<&Phrase>> = HashMap::default();
    let mut counts = Vec::new();
    for (key, Candidate { places, .. }) in longest_first {
        let is_free = |(index, phrase): &&(usize, Phrase)| {
            taken.get(index).is_none_or(|longer| !longer.iter().any(|longer| longer.contains(phrase)))
        };
        let count = places.iter().filter(is_free).count();
        if count >= min_count {
            counts.push((key, count));
            for (index, phrase) in places {
                taken.entry(*index).or_default().push(phrase);
            }
        }
    }
    counts
}

/// Whether the glossary has the whole of `source`, in some form.
fn is_in_glossary(source: &str, glossary: &Glossary) -> bool {
    glossary.find(source).iter().any(|hit| hit.text == source)
}

#[cfg(test)]
mod tests;
