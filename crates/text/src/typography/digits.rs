//! The digits of the languages that have their own.

use std::ops::Range;

use super::{Setting, Typography};

/// The zeros of the Latin, the Arabic-Indic and the Persian digits.
const ZEROS: [char; 3] = ['0', '٠', '۰'];

pub(super) fn set(typography: &Typography, setting: &mut Setting) {
    let Some(zero) = typography.zero else { return };
    for at in numbers(setting).into_iter().flatten() {
        let digit = setting.letters[at];
        let new = zero_of(digit).and_then(|own| char::from_u32(zero as u32 + (digit as u32 - own as u32)));
        if let Some(new) = new {
            setting.replace(at, new);
        }
    }
}

/// The zero of the digits that `digit` is one of.
pub(super) fn zero_of(digit: char) -> Option<char> {
    ZEROS.into_iter().find(|&zero| (zero as u32..zero as u32 + 10).contains(&(digit as u32)))
}

/// The spans of the numbers that belong to the sentence. Those of "A4", "Windows 10", "%1" and "2.0.1" do not.
pub(super) fn numbers(setting: &Setting) -> Vec<Range<usize>> {
    let is_latin = |letter: &char| letter.is_alphabetic() && *letter <= '\u{24F}';
    let is_in_token =
        |letter: &char| zero_of(*letter).is_some() || is_latin(letter) || "._-/\\:,+#%@=".contains(*letter);
    let mut numbers = Vec::new();
    let mut start = 0;
    let mut follows_name = false;
    for token in setting.letters.chunk_by(|last, next| is_in_token(last) == is_in_token(next)) {
        let span = start..start + token.len();
        start = span.end;
        if !is_in_token(&token[0]) {
            follows_name &= token.iter().all(|letter| letter.is_whitespace());
            continue;
        }
        let inner_points =
            token.windows(2).filter(|pair| pair[0] == '.' && zero_of(pair[1]).is_some()).count();
        let is_code = token.iter().any(|letter| is_latin(letter) || "_\\#@=".contains(*letter))
            || token[0] == '%'
            || inner_points > 1
            || setting.is_fixed[span.clone()].contains(&true);
        let has_digit = token.iter().any(|&letter| zero_of(letter).is_some());
        let is_in_name = follows_name && token[0] != '+';
        if has_digit && !is_code && !is_in_name {
            numbers.push(span.clone());
        }
        // The groups after the first of "ISO 80 000" are the name's too.
        follows_name =
            has_digit && is_in_name || token.last().is_some_and(is_latin) && !setting.is_fixed[span.end - 1];
    }
    numbers
}
