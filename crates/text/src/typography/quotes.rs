//! Quotation marks and apostrophes.

use super::conventions::STRAIGHT;
use super::{Setting, Typography};

const DOUBLE_MARKS: &str = "\"“”„«»";
const SINGLE_MARKS: &str = "'‘’‚‹›";
/// What is syntax in an ICU or a Java message, where a straight apostrophe escapes.
const ESCAPES: [&str; 4] = ["''", "'{", "}'", "'#"];

/// The offsets of the marks that open and close a quotation.
pub(super) type Quotation = [usize; 2];

pub(super) fn set(typography: &Typography, source: &str, setting: &mut Setting) {
    let text = String::from_iter(&setting.letters);
    let has_escapes = text.contains("''") || ESCAPES.iter().any(|escape| source.contains(escape));
    if let Some(outer) = typography.quotes {
        set_quotations(typography, outer, has_escapes, setting);
    }
    if let Some(apostrophe) = typography.apostrophe.filter(|_| !has_escapes) {
        for at in apostrophes(setting) {
            if setting.replacements[at].is_none() {
                setting.replace(at, apostrophe);
            }
        }
    }
}

fn set_quotations(typography: &Typography, outer: [char; 2], has_escapes: bool, setting: &mut Setting) {
    let Some(mut quotations) = double_quotations(setting) else {
        return set_unpaired_marks(typography, outer, setting);
    };
    if typography.sets_single_quotes && !has_escapes && outer != STRAIGHT {
        quotations.extend(single_quotations(setting));
    }
    for &[start, end] in &quotations {
        let is_inner = quotations.iter().any(|&[first, last]| first < start && end < last);
        // The same marks within a quotation could not be told from its end.
        if is_inner && (outer == STRAIGHT || outer == typography.inner_quotes) {
            continue;
        }
        let [open, close] = if is_inner { typography.inner_quotes } else { outer };
        // Spaces are all that a quotation such as " " shows.
        if setting.spaces_after(start).end < end {
            set_opening(typography, open, start, setting);
            set_closing(typography, close, end, setting);
        }
    }
}

/// Sets what is sure where marks lack their partners: the language's own guillemets, and the one mark of a quotation
/// that begins or ends in another segment.
fn set_unpaired_marks(typography: &Typography, [open, close]: [char; 2], setting: &mut Setting) {
    let places = places_of(DOUBLE_MARKS, setting);
    let is_lone = places.len() == 1;
    for at in places {
        let is_own = |guillemet: char| [open, close] == ['«', '»'] && setting.letters[at] == guillemet;
        if is_own('«') && setting.after(at).is_some() || is_lone && opens(setting, at) {
            set_opening(typography, open, at, setting);
        } else if is_own('»') && at > 0 || is_lone && closes(setting, at) {
            set_closing(typography, close, at, setting);
        }
    }
}

fn set_opening(typography: &Typography, mark: char, at: usize, setting: &mut Setting) {
    let space = if mark == '«' { typography.quote_space } else { "" };
    setting.replace_with_spaces(at, setting.spaces_after(at), format!("{mark}{space}"));
}

fn set_closing(typography: &Typography, mark: char, at: usize, setting: &mut Setting) {
    let space = if mark == '»' { typography.quote_space } else { "" };
    setting.replace_with_spaces(at, setting.spaces_before(at), format!("{space}{mark}"));
}

fn places_of(marks: &str, setting: &Setting) -> Vec<usize> {
    setting.free_places().into_iter().filter(|&at| marks.contains(setting.letters[at])).collect()
}

/// The quotations in double marks. `None` means that the marks do not pair up.
pub(super) fn double_quotations(setting: &Setting) -> Option<Vec<Quotation>> {
    let mut open: Vec<usize> = Vec::new();
    let mut quotations = Vec::new();
    for at in places_of(DOUBLE_MARKS, setting) {
        let mark = setting.letters[at];
        let opener = open.last().map(|&start| setting.letters[start]);
        let is_inches = setting.before(at).is_some_and(char::is_numeric)
            && (mark == '"' && opener != Some('"') || mark == '”' && opener.is_none());
        if is_inches {
            continue;
        }
        let is_opening = match (opener, mark) {
            (Some('»'), '«') | (Some('«'), '»') => false,
            (_, '„' | '«') => true,
            (None, _) if closes(setting, at) => return None,
            (None, _) => true,
            _ => opens(setting, at),
        };
        if is_opening {
            open.push(at);
        } else {
            quotations.push([open.pop()?, at]);
        }
    }
    open.is_empty().then_some(quotations)
}

/// The quotations in single marks, if each mark at the edge of a word has its partner.
fn single_quotations(setting: &Setting) -> Vec<Quotation> {
    let mut edges = places_of(SINGLE_MARKS, setting);
    edges.retain(|&at| opens(setting, at) || closes(setting, at));
    let (pairs, rest) = edges.as_chunks();
    let is_paired = pairs.iter().all(|&[start, end]| opens(setting, start) && closes(setting, end));
    if is_paired && rest.is_empty() { pairs.to_vec() } else { Vec::new() }
}

/// The offsets of the apostrophes that follow a letter within a word, as in "l'eau" and "l'%s".
pub(super) fn apostrophes(setting: &Setting) -> Vec<usize> {
    let mut places = places_of("'’", setting);
    places.retain(|&at| {
        let Some(next) = setting.after(at) else { return false };
        let is_continued = next.is_alphanumeric()
            || "\"«“".contains(next)
            || "%{<`".contains(next) && setting.is_fixed[at + 1];
        is_continued && setting.before(at).is_some_and(char::is_alphabetic) && !setting.is_fixed[at - 1]
    });
    // The end of '%s' or of a quoted word, before markup, is no apostrophe.
    let quotations = single_quotations(setting);
    places.retain(|at| quotations.iter().all(|[_, end]| end != at));
    places
}

/// Whether a mark can only open, as it stands at the start of a word.
fn opens(setting: &Setting, at: usize) -> bool {
    let Some(next) = setting.after(at).filter(|&next| !ends_word(next)) else { return false };
    match setting.before(at) {
        // An elided word runs into the quotation, as in l'"eau".
        Some('\'' | '’') => DOUBLE_MARKS.contains(setting.letters[at]) && next.is_alphanumeric(),
        last => last.is_none_or(|last| last.is_whitespace() || "([{„«".contains(last)),
    }
}

/// Whether a mark can only close, as it stands at the end of a word.
fn closes(setting: &Setting, at: usize) -> bool {
    let mut rest = &setting.letters[at + 1..];
    // An inner quotation may end together with the outer one.
    if SINGLE_MARKS.contains(setting.letters[at])
        && rest.first().is_some_and(|next| DOUBLE_MARKS.contains(*next))
    {
        rest = &rest[1..];
    }
    let is_at_end = rest.first().is_none_or(|&next| ends_word(next)) || rest.starts_with(&['<', '/']);
    is_at_end && setting.before(at).is_some_and(|last| !last.is_whitespace() && !"([{".contains(last))
}

fn ends_word(next: char) -> bool {
    next.is_whitespace() || ".,;:!?)]}،؛؟".contains(next)
}
