//! BCP 47 language tags.

use std::fmt;
use std::str::FromStr;

use icu_locale::{LanguageIdentifier, Locale, LocaleCanonicalizer, LocaleDirectionality, LocaleExpander};
use icu_properties::props::Script;
use icu_properties::{CodePointMapData, PropertyParser};
use language_tags::LanguageTag;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::regions::subtag_name;

/// A language, as a well-formed BCP 47 tag with a real language subtag, in its conventional letter case.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(try_from = "String", into = "String")]
#[ts(type = "string")]
pub struct Language(LanguageTag);

/// The error for a tag that is malformed or names no real language.
#[derive(Debug, thiserror::Error)]
#[error("unknown language \"{0}\": use a BCP 47 tag such as en, yo, fa-IR or ckb")]
pub struct UnknownLanguage(String);

/// The direction in which a script is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Left to right.
    Ltr,
    /// Right to left.
    Rtl,
}

impl Language {
    /// The whole tag, such as `fa-IR`.
    pub fn tag(&self) -> &str {
        self.0.as_str()
    }

    /// The language subtag alone: `fa` for `fa-IR`.
    pub fn code(&self) -> &str {
        self.0.primary_language()
    }

    /// The region subtag, if the tag has one: `IR` for `fa-IR`.
    pub fn region(&self) -> Option<&str> {
        self.0.region()
    }

    /// The English name, as translators know it.
    pub fn name(&self) -> &str {
        match self.code() {
            "ckb" => "Sorani",
            "kmr" => "Kurmanji",
            "ps" => "Pashto",
            "prs" => "Dari",
            code => iso_639(code).map_or(code, |language| language.to_name()),
        }
    }

    /// The name with any script and region that the tag has, as in "French (Canada)".
    pub fn full_name(&self) -> String {
        let variants: Vec<&str> =
            [self.0.script(), self.region()].into_iter().flatten().map(subtag_name).collect();
        if variants.is_empty() {
            self.name().into()
        } else {
            format!("{} ({})", self.name(), variants.join(", "))
        }
    }

    /// Whether both name one language. A bare tag matches its regional forms, but not another script.
    pub fn matches(&self, other: &Self) -> bool {
        let same_region = match (self.0.region(), other.0.region()) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => true,
        };
        self.code() == other.code() && same_region && self.script() == other.script()
    }

    /// Like [`Self::matches`], but however each is coded: `kmr` covers `ku`, and `prs` covers `fa-AF`.
    pub fn covers(&self, other: &Self) -> bool {
        self.matches(other)
            || self.code() != other.code() && self.is_same_language(other) && self.script() == other.script()
    }

    /// Whether both are one language in any script or region, however each is coded: `sw` and `swh` are.
    pub fn is_same_language(&self, other: &Self) -> bool {
        self.identity().0 == other.identity().0
    }

    /// The one of a model's codes, such as `swh_Latn` or `sw_KE`, that stands for this language and script.
    pub fn closest<'a>(&self, codes: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
        let (language, ours) = self.identity();
        // Korean's usual script is a mix of Hangul and Han, which NLLB calls Hangul.
        let script =
            |full: &LanguageIdentifier| full.script.map(|script| script.to_string().replace("Hang", "Kore"));
        let alike = codes.into_iter().filter_map(|code| {
            let (other, theirs) = code.parse::<Self>().ok()?.identity();
            (other == language && script(&theirs) == script(&ours))
                .then_some((code, theirs.region != ours.region))
        });
        alike.min_by_key(|&(_, is_other_region)| is_other_region).map(|(code, _)| code)
    }

    /// Whether the tag names one language, and not a family or "several".
    pub fn is_single(&self) -> bool {
        iso_639(self.code()).is_some() && !matches!(self.code(), "mul" | "und")
    }

    /// The script that the language is written in, as an ISO 15924 code.
    pub fn script_code(&self) -> Option<String> {
        self.script().map(|script| script.to_string())
    }

    fn identity(&self) -> (String, LanguageIdentifier) {
        let full = self.with_likely_script();
        let language = match (full.language.as_str(), full.region.as_ref().map(|region| region.as_str())) {
            // Models keep Dari apart from Persian, and call Pashto by its southern variety.
            ("fa", Some("AF")) => "prs",
            ("pbt", _) => "ps",
            ("nb", _) => "no",
            (language, _) => language,
        };
        (language.to_owned(), full)
    }

    /// The direction of the tag's script, or of the language's usual script if the tag names none.
    pub fn direction(&self) -> Direction {
        if LocaleDirectionality::new_extended().is_right_to_left(&self.with_likely_script()) {
            Direction::Rtl
        } else {
            Direction::Ltr
        }
    }

    /// The share of the letters of `text` that are in this language's script, where that is a single one.
    pub fn share_in_script(&self, text: &str) -> Option<f64> {
        let expected = PropertyParser::<Script>::new().get_strict(self.script()?.as_str())?;
        let scripts = CodePointMapData::<Script>::new();
        // Codes such as Hans and Jpan name a variant or a mix, and no letter carries them.
        scripts.iter_ranges_for_value(expected).next()?;
        let letters: Vec<Script> = (text.chars().filter(|letter| letter.is_alphabetic()))
            .map(|letter| scripts.get(letter))
            .filter(|&script| script != Script::Common && script != Script::Inherited)
            .collect();
        let matching = letters.iter().filter(|&&script| script == expected).count();
        (!letters.is_empty()).then(|| matching as f64 / letters.len() as f64)
    }

    fn script(&self) -> Option<icu_locale::subtags::Script> {
        self.with_likely_script().script
    }

    pub(crate) fn with_likely_script(&self) -> LanguageIdentifier {
        let subtags = [Some(self.code()), self.0.script(), self.0.region()];
        let core = subtags.into_iter().flatten().collect::<Vec<_>>().join("-");
        let mut locale = core.parse().unwrap_or(Locale::UNKNOWN);
        // CLDR knows Dari and Kurmanji only through their aliases.
        LocaleCanonicalizer::new_extended().canonicalize(&mut locale);
        LocaleExpander::new_extended().maximize(&mut locale.id);
        locale.id
    }
}

fn iso_639(code: &str) -> Option<isolang::Language> {
    isolang::Language::from_639_1(code).or_else(|| isolang::Language::from_639_3(code))
}

impl FromStr for Language {
    type Err = UnknownLanguage;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let unknown = || UnknownLanguage(typed.to_owned());
        let tag = LanguageTag::parse(&typed.trim().replace('_', "-")).map_err(|_| unknown())?;
        let code = tag.primary_language();
        let shortest = match iso_639(code) {
            Some(language) => language.to_639_1().unwrap_or(code),
            None if code.len() <= 3 && LanguageTag::parse(code).is_ok_and(|bare| bare.is_valid()) => code,
            None => return Err(unknown()),
        };
        let rest = &tag.as_str()[code.len()..];
        LanguageTag::parse(&format!("{shortest}{rest}")).map(Self).map_err(|_| unknown())
    }
}

impl TryFrom<String> for Language {
    type Error = UnknownLanguage;

    fn try_from(tag: String) -> Result<Self, Self::Error> {
        tag.parse()
    }
}

impl From<Language> for String {
    fn from(language: Language) -> Self {
        language.0.into_string()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.tag())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn language(tag: &str) -> Language {
        tag.parse().unwrap()
    }

    #[test]
    fn tags_are_read_in_any_letter_case() {
        for (typed, tag) in
            [("YO", "yo"), ("fa-ir", "fa-IR"), ("fa_IR", "fa-IR"), ("eng", "en"), ("iw", "iw")]
        {
            assert_eq!(language(typed).tag(), tag);
        }
        assert_eq!(language("DE-ch-1996-x-law").tag(), "de-CH-1996-x-law");
    }

    #[test]
    fn tags_without_a_real_language_are_refused() {
        for typed in ["", "xx", "english", "en--US", "x-mine", "12", "zz-ZZ", "فا"] {
            assert!(typed.parse::<Language>().is_err(), "{typed}");
        }
    }

    #[test]
    fn a_bare_tag_matches_its_regional_forms() {
        assert!(language("de").matches(&language("de-CH")));
        assert!(language("fa-IR").matches(&language("fa")));
        assert!(!language("pt-BR").matches(&language("pt-PT")));
        assert!(!language("hi").matches(&language("hi-Latn")));
        assert!(!language("fa").matches(&language("prs")));
    }

    #[test]
    fn a_model_s_code_is_found_however_it_is_spelled() {
        let codes =
            ["ara_Latn", "arb_Arab", "swc", "swh_Latn", "pes_Arab", "prs_Arab", "pbt_Arab", "ku", "en_XX"];
        let tags = ["ar-EG", "sw", "fa", "prs", "fa-AF", "ps", "kmr", "en-GB"];
        let expected =
            ["arb_Arab", "swh_Latn", "pes_Arab", "prs_Arab", "prs_Arab", "pbt_Arab", "ku", "en_XX"];
        assert_eq!(tags.map(|tag| language(tag).closest(codes)), expected.map(Some));
        assert_eq!(["ckb", "fa-Latn"].map(|tag| language(tag).closest(codes)), [None; 2]);
        assert_eq!(language("prs").closest(["fa"]), None);
    }

    #[test]
    fn a_variant_is_named_as_such() {
        let names = ["fr", "fr-CA", "es-419", "zh-Hant-TW", "en-FJ"].map(|tag| language(tag).full_name());
        let expected = [
            "French",
            "French (Canada)",
            "Spanish (Latin America)",
            "Chinese (Traditional, Taiwan)",
            "English (FJ)",
        ];
        assert_eq!(names, expected);
    }

    #[test]
    fn direction_follows_the_script() {
        for tag in ["ar", "fa", "prs", "ps", "ckb", "kmr-Arab", "ur-PK"] {
            assert_eq!(language(tag).direction(), Direction::Rtl, "{tag}");
        }
        for tag in ["kmr", "yo", "hi", "tr", "fa-Latn"] {
            assert_eq!(language(tag).direction(), Direction::Ltr, "{tag}");
        }
    }

    #[test]
    fn letters_are_counted_by_script() {
        assert_eq!(language("yo").share_in_script("ọ̀rẹ́ 12"), Some(1.0));
        assert_eq!(language("prs").share_in_script("سلام ok ok"), Some(0.5));
        assert_eq!(language("ja").share_in_script("日本語です"), None);
        assert_eq!(language("en").share_in_script("12"), None);
    }
}
