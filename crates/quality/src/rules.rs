//! Checks for the faults that sentence vectors are blind to.

use std::collections::{BTreeMap, HashSet};

use text::{Language, has_words, placeholders, without_placeholders};

use crate::Flag;

/// Shorter texts are often names, which rightly stay as they are, and vary widely in length.
const LEAST_WORDS: usize = 3;
const MOST_LENGTH_RATIO: f64 = 2.5;

pub fn check(source: &str, translation: &str, target_language: &Language) -> Vec<Flag> {
    if translation.trim().is_empty() && !source.trim().is_empty() {
        return vec![Flag::Empty];
    }
    let mut flags = check_copied_parts(source, translation);
    let (source, translation) = (without_placeholders(source), without_placeholders(translation));
    if words(&source).count() < LEAST_WORDS {
        return flags;
    }
    if is_copied(&source, &translation) {
        flags.push(Flag::Untranslated);
    } else if target_language.share_in_script(&translation).is_some_and(|share| share < 0.3) {
        flags.push(Flag::WrongScript);
    }
    let ratio = length(&translation) / length(&source);
    if ratio < 1.0 / MOST_LENGTH_RATIO || !has_words(&translation) {
        flags.push(Flag::TooShort);
    } else if ratio > MOST_LENGTH_RATIO {
        flags.push(Flag::TooLong);
    }
    flags
}

/// Numbers and placeholders: the slips that people make too.
pub fn check_copied_parts(source: &str, translation: &str) -> Vec<Flag> {
    let mut flags = Vec::new();
    let placeholders = differing_placeholders(source, translation);
    if !placeholders.is_empty() {
        flags.push(Flag::WrongPlaceholders { placeholders });
    }
    let numbers = text::missing_numbers(&without_placeholders(source), &without_placeholders(translation));
    if !numbers.is_empty() {
        flags.push(Flag::MissingNumbers { numbers });
    }
    flags
}

fn differing_placeholders(source: &str, translation: &str) -> Vec<String> {
    let mut surplus: BTreeMap<&str, i64> = BTreeMap::new();
    for (text, sign) in [(source, -1), (translation, 1)] {
        for span in placeholders(text) {
            *surplus.entry(&text[span]).or_default() += sign;
        }
    }
    surplus
        .into_iter()
        .filter(|&(_, surplus)| surplus != 0)
        .map(|(placeholder, _)| placeholder.into())
        .collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let bare = text.split_whitespace().map(|word| word.trim_matches(|letter: char| !letter.is_alphabetic()));
    bare.filter(|word| !word.is_empty())
}

/// Whether most of the source's words reappear. Capitalised ones may be names, and count only if all do.
fn is_copied(source: &str, translation: &str) -> bool {
    let in_translation: HashSet<&str> = words(translation).collect();
    let ordinary: Vec<&str> = words(source).filter(|word| !word.starts_with(char::is_uppercase)).collect();
    let copied = ordinary.iter().filter(|word| in_translation.contains(*word)).count();
    words(source).eq(words(translation)) || copied >= LEAST_WORDS && copied * 10 >= ordinary.len() * 7
}

/// In letters, of which an ideograph or a syllable block stands for about three.
fn length(text: &str) -> f64 {
    text.chars().map(|letter| if ('\u{2E80}'..='\u{D7AF}').contains(&letter) { 3.0 } else { 1.0 }).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sound_translations_are_not_flagged() {
        for (source, translation, language) in [
            ("It costs 1,250.50 for 3 days.", "Es kostet 1 250,50 für drei Tage.", "de"),
            ("Bus 14 was late in 2019.", "اتوبوس ۱۴ در سال ۲۰۱۹ دیر آمد.", "fa"),
            ("Bus 14 was late today.", "बस १४ आज देर से आई।", "hi"),
            ("We met at 3.30 in New York City.", "Wir trafen uns um 15:30 in New York City.", "de"),
            ("Nelson Mandela", "Nelson Mandela", "yo"),
            ("The library closes at six.", "图书馆六点关门。", "zh"),
        ] {
            assert_eq!(check(source, translation, &language.parse().unwrap()), [], "{source}");
        }
    }

    #[test]
    fn each_fault_is_named() {
        let flags = |translation| {
            check("Bus 14 was late for {name} again today.", translation, &"de".parse().unwrap())
        };
        assert_eq!(flags(" "), [Flag::Empty]);
        assert_eq!(flags("Der Bus 14 was late for {name} again today."), [Flag::Untranslated]);
        assert_eq!(
            flags("Bus 41 kam für {name} wieder zu spät."),
            [Flag::MissingNumbers { numbers: vec!["14".into()] }]
        );
        assert_eq!(
            flags("Bus 14 kam wieder zu spät."),
            [Flag::WrongPlaceholders { placeholders: vec!["{name}".into()] }]
        );
        assert_eq!(flags("اتوبوس 14 برای {name} دیر آمد."), [Flag::WrongScript]);
        assert_eq!(flags("Bus 14 {name}"), [Flag::TooShort]);
    }
}
