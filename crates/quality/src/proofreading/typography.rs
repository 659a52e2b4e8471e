//! The marks and spaces that the target language prescribes.

use text::{Direction, Language, Typography};

use super::numerals::{has_decimal_comma, numerals};
use super::punctuation::without_closers;
use super::{Side, distinct, is_in_word};
use crate::Flag;

/// The most decimals that are checked. A bound keeps the check linear on any input.
const MAX_NUMBERS: usize = 32;
/// The marks that French sets apart with a space.
const SPACED_MARKS: [char; 6] = [':', ';', '!', '?', '»', '«'];

pub(super) fn check(source: &Side, target: &Side) -> Option<Flag> {
    let text = target.text.as_str();
    let mut corrections = match target.language.code() {
        "ar" | "arb" | "fa" | "pes" | "prs" | "ps" | "pbt" | "ckb" | "ur" => {
            own_marks(text, &[(',', '،'), (';', '؛'), ('?', '؟')], |letter| {
                ('\u{621}'..='\u{6D5}').contains(&letter)
            })
        }
        "zh" => own_marks(text, &[(',', '，'), ('?', '？'), ('!', '！')], |letter| {
            ('\u{4E00}'..='\u{9FFF}').contains(&letter)
        }),
        "hi" | "ne" => danda(text),
        "fr" => [french_spaces(target), foreign_quotes(text, "« »")].concat(),
        "de" if matches!(target.language.region(), Some("CH" | "LI")) => foreign_quotes(text, "«»"),
        "de" => foreign_quotes(text, "„“"),
        "es" => inverted_marks(text),
        _ => Vec::new(),
    };
    if source.is_in_language("en") && has_decimal_comma(target) {
        let measured = numerals(target).into_iter().filter(|numeral| numeral.unit.is_some());
        let decimals = measured.map(|numeral| &text[numeral.span]).filter(|number| {
            number.split_once('.').is_some_and(|(_, places)| !places.contains(['.', ',']))
                && !is_ambiguous(number)
        });
        let copied = decimals.take(MAX_NUMBERS).filter(|number| source.text.contains(number));
        corrections
            .extend(copied.map(|number| format!("“{}” in place of “{number}”", number.replace('.', ","))));
    }
    distinct(corrections).map(|corrections| Flag::WrongPunctuation { corrections })
}

/// Takes out of `flags` the corrections that go against a client's own `typography`, such as straight quotation marks.
pub fn excuse_typography(flags: &mut Vec<Flag>, typography: &Typography) {
    let is_excused = |correction: &String| {
        let mut unspaced = SPACED_MARKS.into_iter().filter(|&mark| typography.omits_space_at(mark));
        unspaced.any(|mark| *correction == missing_space(mark))
            || typography
                .quotes()
                .is_some_and(|[open, close]| correction.ends_with(&format!("in place of {open}{close}")))
    };
    flags.retain_mut(|flag| {
        let Flag::WrongPunctuation { corrections } = flag else { return true };
        corrections.retain(|correction| !is_excused(correction));
        !corrections.is_empty()
    });
}

/// Flags a number such as "+44 20 7946 0958" whose groups a right-to-left language would show from the right.
pub(super) fn reversed_numbers(source: &str, translation: &str, language: &Language) -> Option<Flag> {
    if !translation.contains(char::is_numeric) || language.direction() != Direction::Rtl {
        return None;
    }
    let spans = text::reversed_numbers(source, translation).into_iter().take(MAX_NUMBERS);
    let numbers = spans.map(|span| text::without_direction_marks(&text::excerpt(translation, span)));
    distinct(numbers).map(|numbers| Flag::ReversedNumbers { numbers })
}

fn missing_space(mark: char) -> String {
    format!("a space {} “{mark}”", if mark == '«' { "after" } else { "before" })
}

/// Corrections for Latin marks that follow a letter of a script that has its own.
fn own_marks(text: &str, marks: &[(char, char)], is_own_letter: fn(char) -> bool) -> Vec<String> {
    let follows_own = |at: usize| {
        text[..at].trim_end().ends_with(|letter: char| is_own_letter(letter) && !letter.is_numeric())
    };
    let misused = marks.iter().filter(|(latin, _)| text.match_indices(*latin).any(|(at, _)| follows_own(at)));
    misused.map(|(latin, own)| format!("“{own}” in place of “{latin}”")).collect()
}

/// Corrections for a text that should end in a danda. Only the last mark counts, as a full stop within a text
/// may be an abbreviation's.
fn danda(text: &str) -> Vec<String> {
    let text = without_closers(text);
    let is_devanagari = |letter| ('\u{900}'..='\u{963}').contains(&letter);
    let ends_with =
        |mark: &char| text.strip_suffix(*mark).is_some_and(|rest| rest.trim_end().ends_with(is_devanagari));
    ['.', '|'].into_iter().filter(ends_with).map(|mark| format!("“।” in place of “{mark}”")).collect()
}

fn french_spaces(target: &Side) -> Vec<String> {
    let text = target.text.as_str();
    // Canada and Switzerland set no space, or a thin one, before the other marks.
    let is_sparing = matches!(target.language.region(), Some("CA" | "CH"));
    let mut corrections = Vec::new();
    for (at, mark) in text.char_indices().filter(|(_, mark)| SPACED_MARKS.contains(mark)) {
        let before = &text[..at];
        let after = &text[at + mark.len_utf8()..];
        let ends_clause =
            after.chars().next().is_none_or(|next| next.is_whitespace() || "»\"”).,".contains(next));
        if mark == '«' {
            if after.starts_with(char::is_alphanumeric) {
                corrections.push(missing_space('«'));
            }
        } else if before.ends_with(|last: char| is_in_word(last) || last.is_numeric())
            && ends_clause
            && (!is_sparing || ":»".contains(mark))
        {
            corrections.push(missing_space(mark));
        }
    }
    corrections
}

/// Corrections for english quotation marks. Those of code, and those within the language's own, are right.
fn foreign_quotes(text: &str, own: &str) -> Vec<String> {
    let is_nested = text.contains(['«', '»']);
    if text.contains('”') && text.contains(['“', '„']) && !is_nested {
        vec![format!("{own} in place of “”")]
    } else if text.matches('"').count() >= 2 && !text.contains("=\"") && !is_nested {
        vec![format!("{own} in place of \"\"")]
    } else {
        Vec::new()
    }
}

fn inverted_marks(text: &str) -> Vec<String> {
    let mut corrections = Vec::new();
    for (opener, closer) in [('¿', '?'), ('¡', '!')] {
        let ends_clause = |&(at, _): &(usize, &str)| {
            text[..at].ends_with(|last: char| !last.is_whitespace() && !"?!(".contains(last))
                && !text[at + 1..].starts_with(char::is_alphanumeric)
        };
        if text.match_indices(closer).filter(ends_clause).count() > text.matches(opener).count() {
            corrections.push(format!("“{opener}” to open what “{closer}” closes"));
        }
    }
    corrections
}

/// Flags a number such as "1,500" or "1.250" that was copied into a language that reads it as a thousand
/// times less or more.
pub(super) fn misread_numbers(source: &Side, target: &Side) -> Option<Flag> {
    if !source.is_in_language("en") || !has_decimal_comma(target) {
        return None;
    }
    let ambiguous = |text: &str| -> Vec<String> {
        let tokens = text.split(|mark: char| !mark.is_ascii_digit() && !",.".contains(mark));
        tokens
            .map(|token| token.trim_matches([',', '.']))
            .filter(|token| is_ambiguous(token))
            .map(str::to_owned)
            .collect()
    };
    let in_source: std::collections::HashSet<String> = ambiguous(&source.text).into_iter().collect();
    let correction = |number: String| {
        if number.contains(',') {
            format!("“{}” in place of “{number}”, which is a decimal", number.replace(',', " "))
        } else {
            format!("“{}” in place of “{number}”, which is a thousand times more", number.replace('.', ","))
        }
    };
    let copied = ambiguous(&target.text).into_iter().filter(|number| in_source.contains(number));
    distinct(copied.map(correction)).map(|corrections| Flag::MisreadNumbers { corrections })
}

/// Whether a number's one separator could as well divide thousands as decimals.
fn is_ambiguous(number: &str) -> bool {
    matches!(number.split([',', '.']).collect::<Vec<_>>()[..], [first, last]
        if (1..=3).contains(&first.len()) && last.len() == 3 && !first.starts_with('0'))
}
