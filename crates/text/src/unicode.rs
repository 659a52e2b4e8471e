//! Normalisation, and offsets in code points.

use std::borrow::Cow;
use std::ops::Range;

use icu_properties::props::CanonicalCombiningClass;

/// The composed Unicode form, which models read and in which their output is compared.
pub fn nfc(text: &str) -> Cow<'_, str> {
    icu_normalizer::ComposingNormalizerBorrowed::new_nfc().normalize(text)
}

/// The text without accents, tone marks and vowel points, as people often type it.
pub fn without_marks(text: &str) -> String {
    let classes = icu_properties::CodePointMapData::<CanonicalCombiningClass>::new();
    let apart = icu_normalizer::DecomposingNormalizerBorrowed::new_nfd().normalize(text);
    apart.chars().filter(|&letter| classes.get(letter) == CanonicalCombiningClass::NotReordered).collect()
}

/// Converts a range of bytes in `text` to a range of code points.
pub fn code_points(text: &str, bytes: Range<usize>) -> Range<usize> {
    let start = text[..bytes.start].chars().count();
    start..start + text[bytes].chars().count()
}

/// The part of `text` in a range of code points.
pub fn excerpt(text: &str, span: Range<usize>) -> String {
    text.chars().skip(span.start).take(span.len()).collect()
}

/// The text with plain letters in place of ligatures such as "ﬁ", and of Arabic letters in their joining shapes.
pub fn without_presentation_forms(text: &str) -> String {
    let is_form = |letter: char| matches!(letter, '\u{FB00}'..='\u{FDEF}' | '\u{FE70}'..='\u{FEFC}');
    let mut plain = String::new();
    for letter in text.chars() {
        if is_form(letter) {
            let normalizer = icu_normalizer::ComposingNormalizerBorrowed::new_nfkc();
            plain += normalizer.normalize(letter.encode_utf8(&mut [0; 4])).trim_start();
        } else {
            plain.push(letter);
        }
    }
    plain
}
