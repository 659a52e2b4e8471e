//! The words and phrases of a project's references.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::linear::mean;

const LONGEST: usize = 3;

/// How many references have each phrase.
#[derive(Default)]
pub struct Phrasebook(HashMap<u64, u32>);

impl Phrasebook {
    pub fn new<'a>(references: impl IntoIterator<Item = &'a str>) -> Self {
        let mut book = Self::default();
        for reference in references {
            distinct(reference).into_iter().for_each(|phrase| *book.0.entry(phrase).or_default() += 1);
        }
        book
    }

    /// The share of the text's words, pairs and triples that are in it. A text's `own` reference does not count.
    pub(super) fn familiarity(&self, text: &str, own: Option<&str>) -> [f32; LONGEST] {
        let own = own.map(distinct).unwrap_or_default();
        let is_known =
            |phrase: u64| self.0.get(&phrase).is_some_and(|&count| count > u32::from(own.contains(&phrase)));
        phrases(text).map(|phrases| mean(phrases.into_iter().map(|phrase| f32::from(is_known(phrase)))))
    }
}

fn distinct(text: &str) -> HashSet<u64> {
    phrases(text).into_iter().flatten().collect()
}

/// Of each length.
fn phrases(text: &str) -> [Vec<u64>; LONGEST] {
    let text = text::nfc(text).to_lowercase();
    let words: Vec<&str> = text::words(&text).map(|span| &text[span]).collect();
    let hash = |phrase: &[&str]| {
        let mut hasher = DefaultHasher::new();
        phrase.hash(&mut hasher);
        hasher.finish()
    };
    std::array::from_fn(|index| words.windows(index + 1).map(hash).collect())
}
