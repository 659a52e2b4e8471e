//! Finding terms in a source, and checking a translation against them.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use text::{Language, folded};
use ts_rs::TS;

use crate::{Inflector, Span, words};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Term {
    /// Empty for a translation that is forbidden whatever the source says.
    pub source: String,
    pub target: String,
    pub note: String,
    pub is_forbidden: bool,
}

/// Some words of a source, and what the glossary says of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct TermHit {
    pub span: Span,
    /// The words as the source has them.
    pub text: String,
    /// The preferred one first. A translation needs one of those that are not forbidden.
    pub terms: Vec<Term>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TermFaults {
    /// The indices of the hits whose term the translation lacks.
    pub missing: Vec<usize>,
    /// Each forbidden term that it has, with its place.
    pub forbidden: Vec<(String, Span)>,
}

pub struct Glossary {
    terms: Vec<Term>,
    sources: Side,
    /// It lists only the terms that are forbidden everywhere.
    targets: Side,
}

/// The terms' texts in one language.
struct Side {
    language: Language,
    inflector: Inflector,
    /// By the keys of its first word: a term's index, and its folded words.
    phrases: HashMap<String, Vec<(usize, Vec<String>)>>,
}

/// A text's words, each with its place, and folded.
type Folded = Vec<(Span, String)>;

impl TermHit {
    pub fn preferred(&self) -> Option<&Term> {
        self.terms.iter().find(|term| !term.is_forbidden)
    }
}

impl TermFaults {
    pub fn count(&self) -> usize {
        self.missing.len() + self.forbidden.len()
    }
}

impl Glossary {
    /// Of two translations of a term, the earlier is preferred.
    pub fn new(terms: Vec<Term>, from: &Language, to: &Language) -> Self {
        let numbered = || terms.iter().enumerate();
        let sources = Side::new(from, numbered().map(|(index, term)| (index, term.source.as_str())));
        let targets = Side::new(
            to,
            numbered()
                .filter(|(_, term)| term.source.is_empty())
                .map(|(index, term)| (index, term.target.as_str())),
        );
        Self { terms, sources, targets }
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// In reading order. A longer term hides those within it.
    pub fn find(&self, source: &str) -> Vec<TermHit> {
        let hit = |(span, indices): (Span, Vec<usize>)| TermHit {
            text: text::excerpt(source, span.start..span.end),
            terms: indices.into_iter().map(|index| self.terms[index].clone()).collect(),
            span,
        };
        self.sources.find(source).into_iter().map(hit).collect()
    }

    /// `hits` are those of the translation's source.
    pub fn check(&self, hits: &[TermHit], translation: &str) -> TermFaults {
        let mut faults = TermFaults::default();
        let words = if hits.is_empty() { Vec::new() } else { self.targets.fold(translation) };
        let places = |term: &Term| self.targets.places(&words, &term.target);
        let allowed: Vec<Vec<Span>> = hits
            .iter()
            .map(|hit| hit.terms.iter().filter(|term| !term.is_forbidden).flat_map(places).collect())
            .collect();
        for (index, hit) in hits.iter().enumerate() {
            faults.missing.extend((hit.preferred().is_some() && allowed[index].is_empty()).then_some(index));
            for term in hit.terms.iter().filter(|term| term.is_forbidden) {
                faults.forbidden.extend(places(term).into_iter().map(|span| (term.target.clone(), span)));
            }
        }
        let everywhere = self.targets.find(translation).into_iter();
        faults
            .forbidden
            .extend(everywhere.map(|(span, indices)| (self.terms[indices[0]].target.clone(), span)));
        // A forbidden word may be part of a required term.
        faults.forbidden.retain(|(_, span)| {
            !allowed.iter().flatten().any(|whole| whole.start <= span.start && span.end <= whole.end)
        });
        faults.forbidden.sort_by_key(|(_, span)| span.start);
        faults.forbidden.dedup();
        faults
    }
}

impl Side {
    fn new<'a>(language: &Language, texts: impl Iterator<Item = (usize, &'a str)>) -> Self {
        let mut side = Self {
            language: language.clone(),
            inflector: Inflector::new(language),
            phrases: HashMap::default(),
        };
        for (index, text) in texts {
            let phrase = side.phrase(text);
            for key in phrase.first().map(|first| side.inflector.keys_of_term(first)).unwrap_or_default() {
                side.phrases.entry(key).or_default().push((index, phrase.clone()));
            }
        }
        side
    }

    /// Within a term, a hyphen is as good as a space.
    fn fold(&self, text: &str) -> Folded {
        words(text)
            .filter(|(_, word)| *word != "-")
            .map(|(span, word)| (span, folded(word, &self.language)))
            .collect()
    }

    fn phrase(&self, text: &str) -> Vec<String> {
        self.fold(text).into_iter().map(|(_, word)| word).collect()
    }

    fn begins(&self, words: &[(Span, String)], phrase: &[String]) -> bool {
        (1..=words.len()).contains(&phrase.len())
            && words.iter().zip(phrase).all(|((_, word), term)| self.inflector.is_form_of(word, term))
    }

    fn places(&self, words: &Folded, term: &str) -> Vec<Span> {
        let phrase = self.phrase(term);
        let starts = (0..words.len()).filter(|&start| self.begins(&words[start..], &phrase));
        starts
            .map(|start| Span { start: words[start].0.start, end: words[start + phrase.len() - 1].0.end })
            .collect()
    }

    /// Each place, with the indices of the terms that fit it best: the longest, and of those the uninflected.
    fn find(&self, text: &str) -> Vec<(Span, Vec<usize>)> {
        let words = if self.phrases.is_empty() { Vec::new() } else { self.fold(text) };
        let (mut found, mut start) = (Vec::new(), 0);
        while let Some((first, word)) = words.get(start) {
            let keys = self.inflector.keys_of_word(word);
            let phrases = keys
                .iter()
                .filter_map(|key| self.phrases.get(key))
                .flatten()
                .filter(|(_, phrase)| self.begins(&words[start..], phrase));
            let is_inflected =
                |phrase: &[String]| words[start..].iter().zip(phrase).any(|((_, word), term)| word != term);
            let mut fits: Vec<_> = phrases
                .map(|(index, phrase)| ((Reverse(phrase.len()), is_inflected(phrase)), *index))
                .collect();
            fits.sort_unstable();
            fits.dedup();
            let best = fits.chunk_by(|a, b| a.0 == b.0).next().unwrap_or_default();
            start += best.first().map_or(1, |((Reverse(length), _), _)| *length);
            if !best.is_empty() {
                found.push((
                    Span { start: first.start, end: words[start - 1].0.end },
                    best.iter().map(|(_, index)| *index).collect(),
                ));
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A target that begins with `!` is forbidden.
    fn glossary(from: &str, to: &str, entries: &[(&str, &str)]) -> Glossary {
        let term = |&(source, target): &(&str, &str)| Term {
            source: source.into(),
            target: target.trim_start_matches('!').into(),
            is_forbidden: target.starts_with('!'),
            ..Term::default()
        };
        Glossary::new(entries.iter().map(term).collect(), &from.parse().unwrap(), &to.parse().unwrap())
    }

    #[test]
    fn the_longest_term_is_found_in_any_form_but_not_in_an_address() {
        let glossary =
            glossary("en", "tr", &[("bank", "banka"), ("river bank", "kıyı"), ("banks", "bankalar")]);
        let hits = glossary.find("🙂 River-banks, banks and https://bank.example");
        let found: Vec<_> = hits
            .iter()
            .map(|hit| (hit.span.start, hit.text.as_str(), hit.terms[0].target.as_str(), hit.terms.len()))
            .collect();
        assert_eq!(found, [(2, "River-banks", "kıyı", 1), (15, "banks", "bankalar", 1)]);
    }

    #[test]
    fn a_half_space_keeps_a_word_whole_and_tone_marks_count() {
        assert_eq!(
            glossary("fa", "en", &[("خانه", "house")]).find("آن خانه\u{200C}ها")[0].span,
            Span { start: 3, end: 10 }
        );
        let yoruba = glossary("yo", "en", &[("ọ̀rẹ́", "friend")]);
        assert_eq!(
            (yoruba.find("O\u{323}\u{300}re\u{323}\u{301} mi").len(), yoruba.find("ore mi").len()),
            (1, 0)
        );
    }

    #[test]
    fn a_translation_needs_one_allowed_term_and_no_forbidden_one() {
        let glossary = glossary(
            "en",
            "tr",
            &[("book", "ders kitabı"), ("book", "eser"), ("book", "!kitap"), ("", "!okey")],
        );
        let hits = glossary.find("The books");
        let faults = |translation| {
            let faults = glossary.check(&hits, translation);
            (
                faults.missing.len(),
                faults.forbidden.into_iter().map(|(term, _)| term).collect::<Vec<_>>().join(" "),
            )
        };
        assert_eq!(faults("Eserlerimiz"), (0, String::new()));
        assert_eq!(faults("Ders kitabını"), (0, String::new()));
        assert_eq!(faults("Kitaplar okey"), (1, "kitap okey".into()));
    }
}
