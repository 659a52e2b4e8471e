//! The rules that a reviser would run over any translation, a person's or a model's.

use text::{Language, has_words};

use crate::{Flag, check_copied_parts};

/// All that the rules find wrong with `translation`. An empty translation has no flags.
pub fn proofread(source: &str, translation: &str, from: &Language, to: &Language) -> Vec<Flag> {
    if translation.trim().is_empty() {
        return Vec::new();
    }
    let mut flags = check_copied_parts(source, translation);
    if source.trim() == translation.trim() && has_words(source) && !from.is_same_language(to) {
        flags.push(Flag::SameAsSource { text: source.trim().into() });
    }
    flags
}
