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

pub use language::{Direction, Language, UnknownLanguage};
pub use numbers::missing_numbers;
pub use pieces::split_to_fit;
pub use placeholders::{placeholders, without_placeholders};
pub use protect::{Protected, Restored};
pub use sentences::sentences;
pub use tagged::{InvalidTags, Tag, TagKind, TaggedText};

use std::borrow::Cow;

/// The composed Unicode form, which models read and in which their output is compared.
pub fn nfc(text: &str) -> Cow<'_, str> {
    icu_normalizer::ComposingNormalizerBorrowed::new_nfc().normalize(text)
}

/// Whether there is anything to translate: numbers, symbols and placeholders alone are not.
pub fn has_words(text: &str) -> bool {
    without_placeholders(text).chars().any(char::is_alphabetic)
}
