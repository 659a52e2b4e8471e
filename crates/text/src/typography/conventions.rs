//! Each language's usual typography. The table is model-written.

use super::Typography;
use crate::language::Language;

pub(super) const NO_BREAK_SPACE: &str = "\u{A0}";
pub(super) const STRAIGHT: [char; 2] = ['"', '"'];
const GUILLEMETS: [char; 2] = ['«', '»'];
const CURLED: [char; 2] = ['“', '”'];

impl Typography {
    /// The usual typography of a language and its region. That of an unlisted language changes nothing.
    pub fn of(language: &Language) -> Self {
        let code = language.code();
        let is_swiss = matches!(language.region(), Some("CH" | "LI"));
        let is_arabic = language.script_code().as_deref() == Some("Arab");
        let quotes = match code {
            "de" if is_swiss => Some(GUILLEMETS),
            "pt" if matches!(language.region(), Some("PT" | "AO" | "MZ")) => Some(GUILLEMETS),
            "es" if language.region().is_some_and(|region| region != "ES") => Some(CURLED),
            "fr" | "es" | "it" | "ca" | "ru" | "uk" | "el" => Some(GUILLEMETS),
            "ar" | "arb" | "fa" | "pes" | "prs" | "ps" | "pbt" | "ckb" if is_arabic => Some(GUILLEMETS),
            "de" | "cs" | "sk" | "bg" => Some(['„', '“']),
            "ro" | "pl" | "hu" => Some(['„', '”']),
            "en" | "pt" | "nl" | "tr" | "hi" | "sw" | "yo" | "ig" | "ha" => Some(CURLED),
            _ => None,
        };
        let inner_quotes = match code {
            "de" if is_swiss => ['‹', '›'],
            "de" | "cs" | "sk" => ['‚', '‘'],
            "ro" | "pl" => GUILLEMETS,
            _ if quotes == Some(GUILLEMETS) => CURLED,
            _ => ['‘', '’'],
        };
        let zero = match code {
            "fa" | "pes" | "prs" | "ps" | "pbt" if is_arabic => Some('۰'),
            "ckb" if is_arabic => Some('٠'),
            _ => None,
        };
        let is_french = code == "fr";
        let is_sparing = is_swiss || language.region() == Some("CA");
        Self {
            language: language.clone(),
            quotes,
            inner_quotes,
            // British English quotes in single marks, and elsewhere an apostrophe may be a letter.
            sets_single_quotes: matches!(code, "fr" | "de" | "es" | "pt" | "ro") || is_arabic,
            apostrophe: matches!(code, "en" | "fr" | "de" | "it" | "ca" | "nl" | "tr").then_some('’'),
            colon_space: is_french.then_some(NO_BREAK_SPACE),
            mark_space: is_french.then_some(if is_sparing { "" } else { NO_BREAK_SPACE }),
            quote_space: if is_french { NO_BREAK_SPACE } else { "" },
            zero,
        }
    }

    /// The typography for a program's messages. There a number or a word in single marks may be a value to type, so
    /// digits, single marks and apostrophes stay as they are.
    pub fn of_software(language: &Language) -> Self {
        Self { sets_single_quotes: false, apostrophe: None, zero: None, ..Self::of(language) }
    }
}
