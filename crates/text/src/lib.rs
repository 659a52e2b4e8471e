//! Languages, normalisation, sentence splitting, inline tags and protected spans.
//!
//! Offsets that leave this crate count Unicode code points, unless they are ranges for slicing a `&str`.

mod abbreviations;
mod language;
mod numbers;
mod pieces;
mod placeholders;
mod protect;
mod sentences;
mod tagged;
mod words;

pub use language::{Direction, Language, UnknownLanguage};
pub use numbers::{changed_numbers, count_numbers, missing_numbers};
pub use pieces::split_to_fit;
pub use placeholders::{placeholders, without_placeholders};
pub use protect::{Protected, Restored};
pub use sentences::sentences;
pub use tagged::{InvalidTags, Tag, TagKind, TaggedText};
pub use words::words;

use std::borrow::Cow;

use icu_properties::props::CanonicalCombiningClass;

/// The composed Unicode form, which models read and in which their output is compared.
pub fn nfc(text: &str) -> Cow<'_, str> {
    icu_normalizer::ComposingNormalizerBorrowed::new_nfc().normalize(text)
}

/// Without accents, tone marks and vowel points, as people often type.
pub fn without_marks(text: &str) -> String {
    let classes = icu_properties::CodePointMapData::<CanonicalCombiningClass>::new();
    let apart = icu_normalizer::DecomposingNormalizerBorrowed::new_nfd().normalize(text);
    apart.chars().filter(|&letter| classes.get(letter) == CanonicalCombiningClass::NotReordered).collect()
}

/// Whether there is anything to translate: numbers, symbols and placeholders alone are not.
pub fn has_words(text: &str) -> bool {
    without_placeholders(text).chars().any(char::is_alphabetic)
}
