//! The rules that a reviser would run over any translation, a person's or a model's.

#[cfg(test)]
mod benchmark;
mod lexicon;
mod numbers;
mod numerals;
mod omissions;
mod punctuation;
mod repetition;
#[cfg(test)]
mod tests;
mod typography;
mod units;

use std::collections::HashSet;

use text::Language;

use self::lexicon::Lexicon;
pub use self::typography::excuse_typography;
use crate::Flag;

/// The character that stands for a placeholder that a reader will see as some text.
const OBJECT: char = '\u{FFFC}';
/// The character that stands for typed markup and emoji, which may follow a sentence's last mark.
const MARKUP: char = '\u{2063}';
/// The most characters of a text that a message quotes.
const MAX_QUOTE_CHARS: usize = 80;

/// The source or the translation, as the rules read it.
struct Side<'a> {
    /// The text in NFC, with a stand-in for each placeholder.
    text: String,
    language: &'a Language,
    lexicon: Option<&'static Lexicon>,
}

/// Returns every fault that the rules find in `translation`. An empty one is yet to be written, and has no
/// flags.
///
/// It covers what [`crate::check_copied_parts`] does, but reads numbers by their value and in words too.
pub fn proofread(source: &str, translation: &str, from: &Language, to: &Language) -> Vec<Flag> {
    if translation.trim().is_empty() {
        return Vec::new();
    }
    let mut flags = Vec::from_iter(typography::reversed_numbers(source, translation, to));
    let source = &text::without_direction_marks(source);
    let translation = &text::without_direction_marks(translation);
    // Where the source has no code, backticks are a typist's quotation marks and apostrophes.
    let requoted;
    let translation = if source.contains('`') {
        translation
    } else {
        requoted = translation.replace("``", "\"").replace('`', "'");
        &requoted
    };
    let original = Side::new(source, from);
    let target = Side::new(translation, to);
    flags.extend(text::broken_message(source, translation).map(|cause| Flag::BrokenMessage { cause }));
    let placeholders = text::differing_placeholders(source, translation);
    flags.extend(distinct(placeholders).map(|placeholders| Flag::WrongPlaceholders { placeholders }));
    if original.text.split_whitespace().eq(target.text.split_whitespace()) {
        if repetition::is_translatable(&original.text) && !from.is_same_language(to) {
            flags.push(Flag::SameAsSource { text: quote(source) });
        }
        flags.extend(repetition::doubled_spaces(&original, &target));
        return flags;
    }
    flags.extend(numbers::check(&original, &target));
    flags.extend(typography::misread_numbers(&original, &target));
    flags.extend(repetition::copied_sentences(&original, &target));
    flags.extend(omissions::lost_letters(source, translation));
    flags.extend(omissions::missing_sentences(source, translation, from, to));
    flags.extend(omissions::lost_signs(&original, &target));
    flags.extend(repetition::doubled_words(&original, &target));
    flags.extend(repetition::doubled_spaces(&original, &target));
    flags.extend(punctuation::end_marks(&original, &target));
    flags.extend(punctuation::unpaired_marks(&original, &target));
    flags.extend(typography::check(&original, &target));
    flags
}

impl<'a> Side<'a> {
    fn new(written: &str, language: &'a Language) -> Self {
        let mut text = String::with_capacity(written.len());
        let mut end = 0;
        for span in text::placeholders(written) {
            text += &written[end..span.start];
            let is_markup =
                written[span.clone()].starts_with(|first: char| first == '<' || !first.is_ascii());
            text.push(if is_markup { MARKUP } else { OBJECT });
            end = span.end;
        }
        text += &written[end..];
        text.retain(|letter| letter != '\u{FEFF}');
        Self { text: text::nfc(&text).into_owned(), language, lexicon: Lexicon::of(language) }
    }

    /// Whether the language's code is among the space-separated `codes`.
    fn is_in_language(&self, codes: &str) -> bool {
        codes.split_whitespace().any(|code| code == self.language.code())
    }
}

/// Whether a character is a letter, or a mark or joiner within a word.
fn is_in_word(letter: char) -> bool {
    letter.is_alphabetic()
        || matches!(letter, '\u{300}'..='\u{36F}' | '\u{93C}' | '\u{94D}' | '\u{200C}' | '\u{200D}')
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty())
}

/// The distinct items, in order. `None` if there are none.
fn distinct(items: impl IntoIterator<Item = String>) -> Option<Vec<String>> {
    let mut seen = HashSet::new();
    let distinct: Vec<String> = items.into_iter().filter(|item| seen.insert(item.clone())).collect();
    (!distinct.is_empty()).then_some(distinct)
}

fn quote(text: &str) -> String {
    let text = text.trim();
    match text.char_indices().nth(MAX_QUOTE_CHARS) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.into(),
    }
}
