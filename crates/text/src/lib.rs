//! Languages, normalisation, sentence splitting, inline tags, and the preparation of text for a model.
//!
//! Offsets that leave this crate count Unicode code points, unless they are ranges for slicing a `&str`.

#![warn(missing_docs)]

mod abbreviations;
mod accelerator;
mod bidi;
mod capitals;
mod editing;
mod elision;
mod format_strings;
mod icu;
mod language;
mod layout;
mod lines;
mod matching;
mod metadata;
mod numbers;
mod pattern;
mod persian;
mod pieces;
mod placeholders;
mod placing;
mod plurals;
mod prepared;
mod protect;
mod regions;
mod sentences;
mod signs;
mod tag_labels;
mod tagged;
mod typography;
mod unicode;
mod words;

pub use bidi::{is_direction_mark, reversed_numbers, with_numbers_in_order, without_direction_marks};
pub use capitals::{is_capitalized, with_first_capital};
pub use elision::with_elision;
pub use format_strings::{broken_message, differing_placeholders};
pub use icu::{PLURAL_CATEGORIES, message_wording};
pub use language::{Direction, Language, UnknownLanguage};
pub use layout::Layout;
pub use matching::{Finder, folded, matching_form};
pub use metadata::{Existing, Place, Role, SegmentMetadata};
pub use numbers::{ascii_digit, changed_numbers, count_numbers, missing_numbers};
pub use pattern::{InvalidPattern, Pattern, Replacement};
pub use persian::tidy_persian;
pub use pieces::split_to_fit;
pub use placeholders::{has_words, placeholders, without_placeholders};
pub use placing::Pin;
pub use plurals::{PluralForm, plural_forms, with_plural_branches};
pub use prepared::Prepared;
pub use protect::{Protected, Restored};
pub use sentences::sentences;
pub use signs::{AnyCharacter, Vocabulary, nearest_spelling, with_known_punctuation};
pub use tagged::{InvalidTags, Tag, TagKind, TaggedText};
pub use typography::Typography;
pub use unicode::{code_points, excerpt, nfc, without_marks, without_presentation_forms};
pub use words::{replace_words, words};
