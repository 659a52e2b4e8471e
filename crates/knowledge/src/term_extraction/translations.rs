//! Finding a term's translation in a memory: the phrase that stands in much the same units as the term does.

use foldhash::{HashMap, HashSet};
use text::Language;

use super::SupportedTranslation;
use super::phrases::{Phrase, PhraseFinder, PhraseKey, Spellings};
use crate::Unit;

/// The lowest Dice coefficient between the units that have a term and those that have its translation.
const MIN_ASSOCIATION: f64 = 0.55;
/// The fewest units that must have both. Two often share other words too.
const MIN_AGREEING_UNITS: usize = 3;
/// The share of a term's units that must have a translation of more words, which may be that of a longer term.
const MIN_SHARE_OF_LONGER: f64 = 0.6;
/// What is left of a translation's score for each word that it has more or fewer than the term.
const LENGTH_DISCOUNT: f64 = 0.8;
/// The share of the best score from which an unrelated phrase is a rival, so that neither is proposed.
const RIVAL_SHARE: f64 = 0.95;

/// The units that have one term, and the phrases of their targets.
#[derive(Default)]
struct Evidence<'a> {
    content_words: usize,
    units: usize,
    targets: HashMap<PhraseKey, Target<'a>>,
}

#[derive(Default)]
struct Target<'a> {
    spellings: Spellings<'a>,
    content_words: usize,
    units: usize,
    /// Whether some unit is just the term and this phrase.
    is_whole_unit: bool,
}

/// The translation of each of `terms`, whose keys `finder` has made. It must have read the memory's sources.
pub(super) fn find(
    terms: &[&PhraseKey],
    finder: &PhraseFinder,
    to: &Language,
    memory: &[Unit],
) -> Vec<Option<SupportedTranslation>> {
    let mut evidence: HashMap<&PhraseKey, Evidence> =
        terms.iter().map(|&key| (key, Evidence::default())).collect();
    let target_finder = PhraseFinder::new(to, memory.iter().map(|unit| unit.target.text.as_str()));
    let mut target_units: HashMap<PhraseKey, usize> = HashMap::default();
    let mut seen = HashSet::default();
    for unit in memory {
        let source = unit.source.text.as_str();
        let target = unit.target.text.as_str();
        if !seen.insert((source, target)) {
            continue;
        }
        let phrases = distinct(target_finder.phrases(target));
        for term in distinct(finder.phrases(source)) {
            if let Some(evidence) = evidence.get_mut(&term.key) {
                evidence.add(&term, is_whole(source, &term), target, &phrases);
            }
        }
        for phrase in phrases {
            *target_units.entry(phrase.key).or_default() += 1;
        }
    }
    terms.iter().map(|key| evidence[key].best(&target_units)).collect()
}

impl<'a> Evidence<'a> {
    fn add(&mut self, term: &Phrase, is_whole_source: bool, target: &'a str, phrases: &[Phrase]) {
        self.content_words = term.content_words;
        self.units += 1;
        for phrase in phrases {
            let found = self.targets.entry(phrase.key.clone()).or_default();
            found.spellings.add(target, phrase);
            found.content_words = phrase.content_words;
            found.units += 1;
            found.is_whole_unit |= is_whole_source && is_whole(target, phrase);
        }
    }

    /// The best translation, if it is clearly so. `target_units` has each phrase's units in the whole memory.
    fn best(&self, target_units: &HashMap<PhraseKey, usize>) -> Option<SupportedTranslation> {
        let mut scored: Vec<(f64, &PhraseKey, &Target)> = Vec::new();
        for (key, target) in &self.targets {
            let association = 2.0 * target.units as f64 / (self.units + target_units[key]) as f64;
            let is_frequent = target.units >= MIN_AGREEING_UNITS
                && (target.content_words <= self.content_words
                    || target.units as f64 >= MIN_SHARE_OF_LONGER * self.units as f64);
            if target.is_whole_unit {
                scored.push((1.0 + association, key, target));
            } else if is_frequent && association >= MIN_ASSOCIATION {
                let difference = target.content_words.abs_diff(self.content_words);
                scored.push((association * LENGTH_DISCOUNT.powi(difference as i32), key, target));
            }
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        let (&(top, best_key, best), others) = scored.split_first()?;
        let is_rival = |&(score, key, _): &(f64, &PhraseKey, &Target)| {
            score >= RIVAL_SHARE * top && !is_part(key, best_key) && !is_part(best_key, key)
        };
        if others.iter().any(is_rival) {
            return None;
        }
        Some(SupportedTranslation {
            target: best.spellings.plainest().into(),
            agreeing_units: best.units as u32,
            units: self.units as u32,
        })
    }
}

fn distinct(mut phrases: Vec<Phrase>) -> Vec<Phrase> {
    phrases.sort_by(|a, b| a.key.cmp(&b.key));
    phrases.dedup_by(|a, b| a.key == b.key);
    phrases
}

fn is_whole(sentence: &str, phrase: &Phrase) -> bool {
    sentence.trim().trim_end_matches([':', '.', ' ']) == &sentence[phrase.bytes.clone()]
}

fn is_part(part: &[u32], whole: &[u32]) -> bool {
    whole.windows(part.len()).any(|window| window == part)
}
