//! What a model's vocabulary lacks: punctuation that has a plainer form, and signs that must go round the model.

use std::ops::Range;
use std::sync::LazyLock;

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, Script};
use regex::Regex;

use crate::language::Language;

/// Which characters a model has tokens for.
pub trait Vocabulary {
    /// Whether the model can read the character, if only in a normalised form.
    fn reads(&self, letter: char) -> bool;
    /// Whether the model can write the character itself, and not only a normalised form such as 6 for ⁶.
    fn writes(&self, letter: char) -> bool;
}

/// The vocabulary of a model that can fall back on bytes.
pub struct AnyCharacter;

impl Vocabulary for AnyCharacter {
    fn reads(&self, _: char) -> bool {
        true
    }

    fn writes(&self, _: char) -> bool {
        true
    }
}

/// A word or a number with the signs that cling to it, or else one sign.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) [−±~≈]? [\p{L}\p{M}\p{N}\p{S}\\_] (?: [\p{L}\p{M}\p{N}\p{S}\\_\x{200C}] | [.,/:-] [\p{L}\p{N}] )* | \S";
    Regex::new(pattern).expect("the pattern is valid")
});

/// The form to give a model that lacks this mark.
fn plain_form(mark: char) -> Option<&'static str> {
    Some(match mark {
        '“' | '”' | '„' | '‟' | '«' | '»' => "\"",
        '‘' | '’' | '‚' | 'ʼ' | '‹' | '›' => "'",
        '‐' | '‑' | '‒' | '–' | '—' | '―' => "-",
        '…' => "...",
        '،' | '、' | '，' => ",",
        '؛' => ";",
        '؟' | '？' => "?",
        '！' => "!",
        '।' | '۔' | '。' => ".",
        '\u{2066}'..='\u{2069}' => "",
        '¿' | '¡' | '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' => "",
        _ => return None,
    })
}

/// `text` as a model that `writes` only some characters would spell it: with plain punctuation, and with a
/// space for a half-space.
pub fn nearest_spelling(text: &str, writes: impl Fn(char) -> bool) -> String {
    let mut nearest = String::with_capacity(text.len());
    for letter in text.chars() {
        let plain = if letter == '\u{200C}' { Some(" ") } else { plain_form(letter) };
        match plain.filter(|_| !writes(letter)) {
            Some(plain) => nearest += plain,
            None => nearest.push(letter),
        }
    }
    nearest
}

/// `text` with a plain form of each mark that `vocabulary` cannot read.
pub fn with_known_punctuation(text: &str, vocabulary: &dyn Vocabulary) -> String {
    let mut known = String::with_capacity(text.len());
    for letter in text.chars() {
        match plain_form(letter).filter(|_| !vocabulary.reads(letter)) {
            Some(plain) => known += plain,
            None => known.push(letter),
        }
    }
    known
}

/// The byte ranges of the words, numbers and signs that would not come through the model whole, such as `10⁶`,
/// `1½` or `µg`.
pub(crate) fn unwritable(text: &str, from: &Language, vocabulary: &dyn Vocabulary) -> Vec<Range<usize>> {
    let categories = CodePointMapData::<GeneralCategory>::new();
    let scripts = CodePointMapData::<Script>::new();
    let is_lost = |letter: char| {
        let is_in = |group: GeneralCategoryGroup| group.contains(categories.get(letter));
        if letter.is_ascii_alphanumeric()
            || plain_form(letter).is_some()
            || is_in(GeneralCategoryGroup::Other)
        {
            false
        } else if is_in(GeneralCategoryGroup::Symbol)
            || is_in(GeneralCategoryGroup::OtherNumber)
            || letter == 'µ'
        {
            !vocabulary.writes(letter)
        } else if is_in(GeneralCategoryGroup::Letter) {
            // A word of the source language must reach the model, even without one of its letters.
            let is_foreign = from.code() == "en" || from.share_in_script(&letter.to_string()) == Some(0.0);
            let is_raised =
                is_in(GeneralCategoryGroup::ModifierLetter) && scripts.get(letter) == Script::Latin;
            is_raised && !vocabulary.writes(letter) || is_foreign && !vocabulary.reads(letter)
        } else {
            is_in(GeneralCategoryGroup::Punctuation) && !vocabulary.reads(letter)
        }
    };
    TOKEN
        .find_iter(text)
        .filter(|token| token.as_str().contains(is_lost))
        .map(|token| token.range())
        .collect()
}
