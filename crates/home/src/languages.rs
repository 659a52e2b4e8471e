//! Languages as a front end shows them.

use serde::Serialize;
use text::{Direction, Language};
use ts_rs::TS;

/// The tags of the languages that lists offer. Any other tag can be typed.
const OFFERED: &[&str] =
    &["en", "ar", "prs", "hi", "ig", "kmr", "ps", "fa", "ckb", "sw", "tr", "yo", "fr", "de", "ro"];
/// The regional variants that lists offer after those.
const VARIANTS: &[&str] = &[
    "ar-EG", "ar-MA", "ar-SA", "en-GB", "en-US", "fr-BE", "fr-CA", "fr-FR", "fr-CH", "de-AT", "de-DE",
    "de-CH", "fa-AF", "fa-IR", "pt-BR", "pt-PT", "es-419", "es-MX", "es-ES", "sw-KE", "sw-TZ",
];

/// A language with what a front end needs to show it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct LanguageInfo {
    /// The language's tag.
    pub tag: Language,
    /// The language's name, with its region if the tag has one.
    pub name: String,
    /// The direction in which the language is written.
    pub direction: Direction,
}

impl LanguageInfo {
    /// The languages that lists offer, with English first and the regional variants last.
    pub fn offered() -> Vec<Self> {
        OFFERED
            .iter()
            .chain(VARIANTS)
            .filter_map(|tag| tag.parse::<Language>().ok())
            .map(Self::from)
            .collect()
    }
}

impl From<Language> for LanguageInfo {
    fn from(tag: Language) -> Self {
        Self { name: tag.full_name(), direction: tag.direction(), tag }
    }
}
