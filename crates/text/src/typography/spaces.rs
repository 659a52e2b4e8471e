//! The spaces that French sets before its two-part marks.

use super::conventions::NO_BREAK_SPACE;
use super::{Setting, Typography};

pub(super) fn set(typography: &Typography, setting: &mut Setting) {
    for at in spaced_marks(setting) {
        let mark = setting.letters[at];
        if let Some(space) = if mark == ':' { typography.colon_space } else { typography.mark_space } {
            setting.replace_with_spaces(at, setting.spaces_before(at), format!("{space}{mark}"));
        }
    }
    if typography.colon_space == Some(NO_BREAK_SPACE) {
        for at in setting.free_places() {
            let follows_number = setting.before(at).is_some_and(char::is_numeric);
            if setting.letters[at] == ' '
                && follows_number
                && setting.after(at) == Some('%')
                && !setting.is_fixed[at + 1]
            {
                setting.replace(at, NO_BREAK_SPACE);
            }
        }
    }
}

/// The offsets of the marks `:`, `;`, `!` and `?` that end a clause, unlike those of "10:30", "a::b" and ":)".
pub(super) fn spaced_marks(setting: &Setting) -> Vec<usize> {
    let mut places = setting.free_places();
    places.retain(|&at| {
        let mark = setting.letters[at];
        if !":;!?".contains(mark) {
            return false;
        }
        let before = &setting.letters[..setting.spaces_before(at).start];
        let follows_word =
            before.last().is_some_and(|last| !last.is_whitespace() && !":;!?([{«„".contains(*last));
        let followers = if "!?".contains(mark) { "!?»\"”').,}<" } else { "»\"”}<" };
        let ends_clause =
            setting.after(at).is_none_or(|next| next.is_whitespace() || followers.contains(next));
        // A mark in quotation marks of its own is spoken of, and ends nothing.
        let is_quoted = before.last().is_some_and(|last| "\"'“‘".contains(*last))
            && before.iter().nth_back(1).is_none_or(|letter| letter.is_whitespace())
            && setting.after(at).is_some_and(|next| !next.is_whitespace());
        follows_word && ends_clause && !is_quoted
    });
    places
}
