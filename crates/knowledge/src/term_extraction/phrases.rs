//! Cutting a sentence into the runs of words that could be terms.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use text::Language;

use super::word_lists::{WordClass, WordLists};
use crate::Inflector;

const MAX_WORDS: usize = 5;
const MAX_CONTENT_WORDS: usize = 4;
/// The fewest letters of a word that others are taken for forms of. A shorter one is in too many by chance.
const MIN_LEMMA_LETTERS: usize = 3;
/// How many times rarer than the usual spelling a plainer one may be. "Donné" is not the term "données".
const MAX_RARITY: usize = 5;
/// The most letters of an elided word, such as the French "l'" and "qu'".
const MAX_ELIDED_LETTERS: usize = 2;
/// The marks that join words into a name of the code, a path or an address.
const CODE_MARKS: [char; 7] = ['_', '.', '/', '\\', '=', '@', ':'];

/// The numbers of a phrase's lemmas, which its inflected forms share.
pub(super) type PhraseKey = Vec<u32>;

/// A run of words that begins and ends with a content word, and crosses no punctuation.
#[derive(Clone)]
pub(super) struct Phrase {
    pub key: PhraseKey,
    pub bytes: Range<usize>,
    pub content_words: usize,
    /// Whether it is more than everyday words, and does not end as an adverb or a participle does.
    pub is_term_like: bool,
}

/// Finds the phrases of some sentences in one language.
pub(super) struct PhraseFinder<'a> {
    /// The lemma's number and the class of each spelling.
    words: HashMap<&'a str, (u32, WordClass)>,
}

/// How often a phrase has each of its spellings.
#[derive(Default)]
pub(super) struct Spellings<'a>(HashMap<&'a str, SpellingCount>);

#[derive(Clone, Copy, Default)]
struct SpellingCount {
    all: usize,
    /// The times that it did not begin its segment, where a capital means nothing.
    inside: usize,
}

impl Phrase {
    /// Whether `other` is a proper part of this phrase.
    pub fn contains(&self, other: &Self) -> bool {
        self.bytes != other.bytes
            && self.bytes.start <= other.bytes.start
            && other.bytes.end <= self.bytes.end
    }
}

impl<'a> PhraseFinder<'a> {
    /// Reads the words of all `sentences`. A word's lemma is a shortest word among them that it is a form of, by the
    /// rules with which the glossary finds its terms.
    pub fn new(language: &Language, sentences: impl Iterator<Item = &'a str>) -> Self {
        let mut spellings = HashSet::default();
        for sentence in sentences {
            spellings.extend(joined_words(sentence).into_iter().map(|word| &sentence[word]));
        }
        let mut vocabulary: Vec<(String, &str)> =
            spellings.into_iter().map(|spelling| (text::folded(spelling, language), spelling)).collect();
        vocabulary.sort_unstable_by(|a, b| a.0.len().cmp(&b.0.len()).then(a.cmp(b)));

        let inflector = Inflector::new(language);
        let lists = WordLists::new(language);
        let mut lemmas: HashMap<String, Vec<usize>> = HashMap::default();
        let mut words = HashMap::default();
        for (index, (folded, spelling)) in vocabulary.iter().enumerate() {
            let class = lists.class_of(spelling, folded);
            let keys = inflector.keys_of_word(folded);
            let known = keys.iter().filter_map(|key| lemmas.get(key)).flatten().copied();
            let is_lemma = |&lemma: &usize| {
                let other = &vocabulary[lemma].0;
                other == folded
                    || other.chars().count() >= MIN_LEMMA_LETTERS && inflector.is_form_of(folded, other)
            };
            let lemma = known.filter(is_lemma).min();
            if lemma.is_none() && class != WordClass::Stop {
                for key in inflector.keys_of_term(folded) {
                    lemmas.entry(key).or_default().push(index);
                }
            }
            words.insert(*spelling, (lemma.unwrap_or(index) as u32, class));
        }
        Self { words }
    }

    /// Every phrase of one of the sentences, also those within others.
    pub fn phrases(&self, sentence: &str) -> Vec<Phrase> {
        let mut phrases = Vec::new();
        for run in runs(sentence) {
            let words: Vec<(u32, WordClass)> =
                run.iter().map(|word| self.words[&sentence[word.clone()]]).collect();
            for first in (0..run.len()).filter(|&first| words[first].1.is_content()) {
                for last in (first..run.len()).take(MAX_WORDS) {
                    let inside = &words[first..=last];
                    let class = words[last].1;
                    let content_words = inside.iter().filter(|(_, class)| class.is_content()).count();
                    if class == WordClass::Stop || content_words > MAX_CONTENT_WORDS {
                        break;
                    }
                    let bytes = run[first].start..run[last].end;
                    if class.is_content() && sentence[bytes.clone()].chars().nth(1).is_some() {
                        let is_specific = inside.iter().any(|(_, class)| *class == WordClass::Specific);
                        phrases.push(Phrase {
                            key: inside.iter().map(|(lemma, _)| *lemma).collect(),
                            bytes,
                            content_words,
                            is_term_like: class != WordClass::Modifier && (is_specific || content_words > 1),
                        });
                    }
                }
            }
        }
        phrases
    }
}

impl<'a> Spellings<'a> {
    pub fn add(&mut self, sentence: &'a str, phrase: &Phrase) {
        let count = self.0.entry(&sentence[phrase.bytes.clone()]).or_default();
        count.all += 1;
        count.inside += usize::from(phrase.bytes.start > 0);
    }

    /// The usual spelling, or a shorter one that it only adds an ending to, as a plural does.
    pub fn plainest(&self) -> &'a str {
        let rank = |spelling: &&'a str| {
            let SpellingCount { all, inside } = self.0[spelling];
            (inside, all, Reverse(spelling.len()), *spelling)
        };
        let usual = self.0.keys().copied().max_by_key(rank).unwrap_or_default();
        let beginnings = self.0.keys().copied().filter(|spelling| {
            usual.starts_with(spelling) && MAX_RARITY * self.0[spelling].all >= self.0[usual].all
        });
        beginnings.min_by_key(|spelling| spelling.len()).unwrap_or(usual)
    }
}

/// The byte ranges of a sentence's words, in runs that punctuation, numbers, placeholders and code end.
fn runs(sentence: &str) -> Vec<Vec<Range<usize>>> {
    let mut placeholders = text::placeholders(sentence).peekable();
    let mut runs: Vec<Vec<Range<usize>>> = Vec::new();
    for word in joined_words(sentence) {
        while placeholders.next_if(|span| span.end <= word.start).is_some() {}
        let is_placeholder = placeholders.peek().is_some_and(|span| span.start < word.end);
        let spelling = &sentence[word.clone()];
        let is_code = spelling.contains(CODE_MARKS)
            || sentence[..word.start].ends_with(['-', '_', '/', '$'])
            || sentence[word.end..].starts_with("()");
        if is_placeholder || is_code || !spelling.starts_with(char::is_alphabetic) {
            continue;
        }
        let Some(previous) = runs.last().and_then(|run| run.last()).cloned() else {
            runs.push(vec![word]);
            continue;
        };
        let gap = &sentence[previous.end..word.start];
        let is_apostrophe = matches!(gap, "'" | "’");
        if is_apostrophe && sentence[previous].chars().count() > MAX_ELIDED_LETTERS {
            // It is an ending, as in "patient's" and "Ankara'da".
            continue;
        }
        match runs.last_mut() {
            Some(run) if is_apostrophe || matches!(gap, "" | " " | "\u{A0}") => run.push(word),
            _ => runs.push(vec![word]),
        }
    }
    runs
}

/// The words of a sentence, with those that a hyphen or a mark of code joins as one.
fn joined_words(sentence: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for word in text::words(sentence).filter(|word| sentence[word.clone()].starts_with(char::is_alphanumeric))
    {
        let is_joint = |gap: &str| {
            matches!(gap, "-" | "‑") || !gap.is_empty() && gap.trim_matches(CODE_MARKS).is_empty()
        };
        match words.last_mut() {
            Some(previous) if is_joint(&sentence[previous.end..word.start]) => previous.end = word.end,
            _ => words.push(word),
        }
    }
    words
}
