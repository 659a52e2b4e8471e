//! Joining glyphs into lines. Distances are in ems, that is in multiples of the font's size.

use std::sync::LazyLock;

use regex::Regex;
use text::Direction;
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

use super::glyphs::{Glyph, UNKNOWN};
use crate::inline::scripts;

/// The narrowest gap that is a space.
const SPACE: f64 = 0.15;
/// The widest gap within a line. A wider one parts columns or cells.
const MAX_GAP: f64 = 1.1;
/// The same after a space, which justified text stretches.
const MAX_GAP_AFTER_SPACE: f64 = 2.5;
/// How far a glyph may stand above or below its line.
const MAX_SHIFT: f64 = 0.7;

/// A line, or the part of one that lies in a column or a cell.
#[derive(Clone)]
pub(super) struct Line {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
    pub angle: i32,
    /// The line's place in the order of drawing.
    pub order: usize,
}

pub(super) fn is_mark(letter: char) -> bool {
    static MARK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\p{M}").expect("the pattern is valid"));
    !letter.is_ascii() && MARK.is_match(letter.encode_utf8(&mut [0; 4]))
}

fn is_rtl(letter: char) -> bool {
    matches!(bidi_class(letter), BidiClass::R | BidiClass::AL)
}

pub(super) fn of_glyphs(glyphs: Vec<Glyph>, direction: Direction) -> Vec<Line> {
    // Each line's glyphs, and a glyph as wide as all of them.
    let mut groups: Vec<(Vec<Glyph>, Glyph)> = Vec::new();
    for glyph in glyphs {
        match groups.last_mut() {
            Some((own, _)) if own.iter().rev().take(2).any(|last| is_overprint(last, &glyph)) => {}
            Some((own, whole)) if continues(own, whole, &glyph) => {
                whole.left = whole.left.min(glyph.left);
                whole.right = whole.right.max(glyph.right);
                if glyph.size > whole.size * 1.1 && glyph.size < whole.size * 2.0 {
                    (whole.size, whole.baseline) = (glyph.size, glyph.baseline);
                }
                own.push(glyph);
            }
            _ if glyph.text.trim().is_empty() => {}
            _ => groups.push((vec![glyph.clone()], glyph)),
        }
    }
    let line = |(order, (glyphs, whole)): (usize, (Vec<Glyph>, Glyph))| {
        let text = text_of(glyphs, &whole, direction);
        let Glyph { left, right, baseline, size, angle, .. } = whole;
        Line { text, left, right, baseline, size, angle, order }
    };
    groups.into_iter().enumerate().map(line).filter(|line| !line.text.is_empty()).collect()
}

/// Whether a glyph is drawn a second time, as false bold or as a shadow is.
fn is_overprint(last: &Glyph, next: &Glyph) -> bool {
    let tolerance = 0.3 * (last.right - last.left);
    last.text == next.text
        && (last.left - next.left).abs() < tolerance
        && (last.baseline - next.baseline).abs() < tolerance
}

fn continues(line: &[Glyph], whole: &Glyph, next: &Glyph) -> bool {
    let size = whole.size.max(next.size);
    let follows_space = line.last().is_some_and(|last| last.text.trim().is_empty());
    let is_label = line.len() <= 4
        && super::paragraphs::is_list_label(
            &line.iter().map(|glyph| glyph.text.as_str()).collect::<String>(),
        );
    let max_gap = if follows_space || is_label { MAX_GAP_AFTER_SPACE } else { MAX_GAP };
    let max_shift = if next.text.starts_with(is_mark) { 2.0 * MAX_SHIFT } else { MAX_SHIFT };
    let gap = (next.left - whole.right).max(whole.left - next.right);
    // A line with right-to-left words is drawn piece by piece, and the next piece may begin at its far end.
    let has_rtl =
        || next.text.contains(is_rtl) || line.iter().rev().take(40).any(|glyph| glyph.text.contains(is_rtl));
    let is_drawn_backwards = next.right < whole.left && has_rtl();
    whole.angle == next.angle
        && (whole.baseline - next.baseline).abs() < max_shift * size
        && (gap < max_gap * size || is_drawn_backwards)
}

fn text_of(mut glyphs: Vec<Glyph>, whole: &Glyph, direction: Direction) -> String {
    for glyph in &mut glyphs {
        glyph.text = cleaned(&glyph.text);
        let shift = (whole.baseline - glyph.baseline) / whole.size;
        if glyph.size < 0.85 * whole.size && shift.abs() > 0.05 && !glyph.text.contains(char::is_alphabetic) {
            let level = if shift > 0.0 { scripts::Level::Raised } else { scripts::Level::Lowered };
            glyph.text = scripts::spell(&glyph.text, level).unwrap_or(std::mem::take(&mut glyph.text));
        }
    }
    let has_rtl = glyphs.iter().any(|glyph| glyph.text.contains(is_rtl));
    if has_rtl {
        glyphs = from_left_to_right(glyphs);
    }
    let mut pieces: Vec<String> = Vec::new();
    let mut right = f64::INFINITY;
    for glyph in glyphs {
        if glyph.left - right > SPACE * whole.size && !glyph.text.starts_with(is_mark) {
            pieces.push(" ".into());
        }
        right = if right.is_finite() { right.max(glyph.right) } else { glyph.right };
        pieces.push(glyph.text);
    }
    let text = if has_rtl { in_logical_order(&pieces, direction) } else { pieces.concat() };
    // Fonts of symbols have their bullets among the private characters.
    let text = match text.trim_start().strip_prefix(UNKNOWN) {
        Some(rest) if rest.is_empty() || rest.starts_with(' ') => format!("•{rest}"),
        _ => text,
    };
    text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn cleaned(text: &str) -> String {
    let letter = |letter: char| match letter {
        '\t' | '\n' | '\r' => ' ',
        '\u{E000}'..='\u{F8FF}' => UNKNOWN,
        _ if letter.is_control() => UNKNOWN,
        _ => letter,
    };
    text::without_presentation_forms(text).chars().map(letter).collect()
}

/// Sorts glyphs by their place, and adds each mark to the letter that it stands on.
fn from_left_to_right(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    let (marks, mut letters): (Vec<Glyph>, Vec<Glyph>) =
        glyphs.into_iter().partition(|glyph| glyph.text.starts_with(is_mark));
    letters.sort_by(|a, b| (a.left + a.right).total_cmp(&(b.left + b.right)));
    for mark in marks {
        let index =
            letters.partition_point(|letter| letter.left <= mark.left + 0.1 * mark.size).saturating_sub(1);
        if let Some(letter) = letters.get_mut(index) {
            letter.text += &mark.text;
        }
    }
    letters
}

/// Undoes the bidirectional algorithm. Applying it to text as it is shown gives, near enough, the text as it is read.
fn in_logical_order(pieces: &[String], direction: Direction) -> String {
    let shown: String = pieces.iter().map(|piece| piece.chars().next().unwrap_or('\u{200B}')).collect();
    let base = if direction == Direction::Rtl { Level::rtl() } else { Level::ltr() };
    let levels = ParagraphBidiInfo::new(&shown, Some(base)).reordered_levels_per_char(0..shown.len());
    ParagraphBidiInfo::reorder_visual(&levels).into_iter().map(|index| pieces[index].as_str()).collect()
}
