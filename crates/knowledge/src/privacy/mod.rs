//! Hiding personal data from a model, and putting it back in the model's output.

mod patterns;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use strum::Display;
use text::{Language, folded};
use ts_rs::TS;

use crate::{Glossary, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, TS)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum SecretKind {
    /// The user has asked for it to be hidden.
    Listed,
    Email,
    Iban,
    Address,
    Phone,
    /// Of a passport, an account or the like.
    Number,
    Name,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret {
    /// In bytes.
    pub place: Range<usize>,
    pub kind: SecretKind,
}

pub struct Veil {
    language: Language,
    /// The names that a model has found anywhere, and their parts. It misses in one sentence what it finds in another.
    names: Glossary,
    listed: Glossary,
    /// What the user wants sent as it is, folded.
    shown: Vec<String>,
}

/// The secrets of one input and of all that goes with it, each with its code.
pub struct Covered<'a> {
    veil: &'a Veil,
    /// No text of the input has it.
    stem: String,
    secrets: Vec<String>,
}

impl Veil {
    pub fn new(language: &Language, names: &[String], listed: &[String], shown: &[String]) -> Self {
        let shown: Vec<String> = shown.iter().map(|text| folded(text, language)).collect();
        let finder = |texts: Vec<&str>| {
            Glossary::new(
                texts.into_iter().map(|text| Term { source: text.into(), ..Term::default() }).collect(),
                language,
                language,
            )
        };
        let names = names.iter().filter(|name| !shown.contains(&folded(name, language)));
        let is_name = |part: &&str| part.chars().count() > 2 && !part.starts_with(char::is_lowercase);
        let with_parts =
            names.flat_map(|name| name.split_whitespace().filter(is_name).chain([name.as_str()]));
        Self {
            names: finder(with_parts.collect()),
            listed: finder(listed.iter().map(String::as_str).collect()),
            language: language.clone(),
            shown,
        }
    }

    /// In order. Those that overlap are one.
    pub fn secrets(&self, text: &str) -> Vec<Secret> {
        let bytes: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
        // A small letter tells "will" from Will.
        let names = self.names.find(text).into_iter().filter(|hit| {
            !hit.text.starts_with(char::is_lowercase) || hit.terms[0].source.starts_with(char::is_lowercase)
        });
        let words = self
            .listed
            .find(text)
            .into_iter()
            .map(|hit| (hit, SecretKind::Listed))
            .chain(names.map(|hit| (hit, SecretKind::Name)));
        let found = words
            .map(|(hit, kind)| (bytes[hit.span.start]..bytes[hit.span.end], kind))
            .chain(patterns::find(text));
        let mut all: Vec<Secret> = found.map(|(place, kind)| Secret { place, kind }).collect();
        all.retain(|secret| {
            secret.kind == SecretKind::Listed
                || !self.shown.contains(&folded(&text[secret.place.clone()], &self.language))
        });
        all.sort_by_key(|secret| secret.place.start);
        all.dedup_by(|next, last| {
            let overlaps = next.place.start < last.place.end;
            if overlaps {
                (last.place.end, last.kind) = (last.place.end.max(next.place.end), last.kind.min(next.kind));
            }
            overlaps
        });
        all
    }

    pub fn over(&self, input: &str) -> Covered<'_> {
        let stem = (1..)
            .map(|length| "p".repeat(length))
            .find(|stem| !input.contains(&format!("{{{stem}")))
            .unwrap_or_default();
        Covered { veil: self, stem, secrets: Vec::new() }
    }
}

impl Covered<'_> {
    /// With a code, which is a placeholder, for each secret. An address or a variable may hold one, and is covered whole.
    pub fn cover(&mut self, text: &str) -> String {
        let mut places: Vec<Range<usize>> =
            self.veil.secrets(text).into_iter().map(|secret| secret.place).collect();
        places.extend(text::placeholders(text));
        // A translation has the source's secrets where the source language's rules would not look for them.
        places.extend(
            self.secrets
                .iter()
                .flat_map(|secret| text.match_indices(secret.as_str()).map(|(at, _)| at..at + secret.len())),
        );
        places.sort_by_key(|place| place.start);
        places.dedup_by(|next, last| {
            (next.start < last.end).then(|| last.end = last.end.max(next.end)).is_some()
        });
        let (mut covered, mut done) = (String::new(), 0);
        for place in places {
            let secret = &text[place.clone()];
            let index = self.secrets.iter().position(|known| known == secret).unwrap_or(self.secrets.len());
            self.secrets.extend((index == self.secrets.len()).then(|| secret.to_owned()));
            covered += &format!("{}{}", &text[done..place.start], self.code(index));
            done = place.end;
        }
        covered + &text[done..]
    }

    /// Whether `text` has all the secrets so far, letter for letter. A translation that lacks one may have it in
    /// another spelling, where no rule would find it.
    pub fn are_all_in(&self, text: &str) -> bool {
        self.secrets.iter().all(|secret| text.contains(secret))
    }

    /// Whether `words` are part of one of the secrets so far.
    pub fn is_in_secret(&self, words: &str) -> bool {
        self.secrets
            .iter()
            .any(|secret| folded(secret, &self.veil.language).contains(&folded(words, &self.veil.language)))
    }

    pub fn uncover(&self, output: &str) -> String {
        self.secrets
            .iter()
            .enumerate()
            .fold(output.into(), |text, (index, secret)| text.replace(&self.code(index), secret))
    }

    fn code(&self, index: usize) -> String {
        format!("{{{}{}}}", self.stem, index + 1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn veil(tag: &str) -> Veil {
        Veil::new(
            &tag.parse().unwrap(),
            &["Will Okafor".into(), "Lagos".into()],
            &["محمد".into(), "ayşe".into()],
            &["lagos".into()],
        )
    }

    /// Each secret is in brackets, after the first letter of its kind.
    const CASES: [(&str, &str); 12] = [
        (
            "en",
            "n[Will Okafor] will call n[Okafor]'s aunt in Lagos at p[+234 (0) 803 555 0199] or p[0803-555-0199].",
        ),
        ("en", "Write to e[ada.o+x@example.org], a[12 Marina Road], or a[P.O. Box 77]."),
        ("en", "Pay i[GB82 WEST 1234 5698 7654 32] with passport n[A01234567] and number n[123-45-6789]."),
        ("en", "On 2024-01-05 and 05.01.2024, in 1990-1995, 1,250,000 or 2 500 000 people paid 3.14159265."),
        ("de", "Er wohnt in der a[Hauptstraße 5a] und zahlt auf i[DE89370400440532013000]."),
        ("tr", "l[AYŞE]'nin adresi: a[Yeni Mah. Gül Sok. No: 5/2], kimlik n[12345678901]."),
        ("fa", "تلفن p[۰۹۱۲ ۳۴۵ ۶۷۸۹] و کد n[۱۲۳۴۵۶۷۸۹۰] در a[خیابان ولیعصر، پلاک ۱۲]"),
        ("fa", "شبا i[IR۰۶۲۹۶۰۰۰۰۰۰۰۱۰۰۳۲۴۲۰۰۰۰۱] در سال ۱۴۰۲"),
        ("ar", "قلت l[لمحمد] إن رقمي p[٠٥٠١٢٣٤٥٦٧] في a[شارع النيل]"),
        ("hi", "आधार n[१२३४ ५६७८ ९०१२] और a[मकान नंबर ४२]"),
        ("sw", "Anaishi a[Mtaa wa Uhuru], a[S.L.P 123]."),
        ("yo", "Ó ń gbé ní a[12 Òpópónà Adéolá]."),
    ];

    #[test]
    fn personal_data_is_found_in_any_digits_and_dates_and_amounts_are_not() {
        let marks = regex::Regex::new(r"[a-z]\[|\]").unwrap();
        for (tag, marked) in CASES {
            let mut text = marks.replace_all(marked, "").into_owned();
            for Secret { place, kind } in veil(tag).secrets(&text).into_iter().rev() {
                text.replace_range(place.clone(), &format!("{}[{}]", &kind.to_string()[..1], &text[place]));
            }
            assert_eq!(text, marked);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(100) })]

        #[test]
        fn what_is_covered_comes_back(text in r"( Okafor |\{p1\}|\{p|a@b\.org| 0803 555 0199 | www\.Okafor\.org |ọ̀|[ .]){0,10}") {
            static VEIL: std::sync::LazyLock<Veil> = std::sync::LazyLock::new(|| veil("en"));
            let mut secrets = VEIL.over(&text);
            let covered = secrets.cover(&text);
            prop_assert!(["Okafor", "@", "555"].iter().all(|secret| !covered.contains(secret)), "{}", covered);
            prop_assert_eq!(secrets.uncover(&covered), text);
        }
    }
}
