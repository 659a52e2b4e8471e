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
/// The widest gap between the pieces of a line that are not drawn in turn.
const TOUCHING: f64 = 0.6;
/// How far the baselines of such pieces may differ.
const SAME_ROW: f64 = 0.25;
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

/// Whether a character is a vowel point of Arabic or Hebrew. Those may be drawn before their letter or after it.
fn is_rtl_mark(letter: char) -> bool {
    ('\u{590}'..'\u{900}').contains(&letter) && is_mark(letter)
}

fn is_rtl(letter: char) -> bool {
    matches!(bidi_class(letter), BidiClass::R | BidiClass::AL)
}

/// Glyphs that stand in a row, and a glyph that is as wide as all of them.
struct Stretch {
    glyphs: Vec<Glyph>,
    whole: Glyph,
    order: usize,
}

impl Stretch {
    fn extend(&mut self, glyphs: impl IntoIterator<Item = Glyph>) {
        for glyph in glyphs {
            let whole = &mut self.whole;
            whole.left = whole.left.min(glyph.left);
            whole.right = whole.right.max(glyph.right);
            if glyph.size > whole.size * 1.1 && glyph.size < whole.size * 2.0 {
                (whole.size, whole.baseline) = (glyph.size, glyph.baseline);
            }
            self.glyphs.push(glyph);
        }
    }
}

pub(super) fn of_glyphs(glyphs: Vec<Glyph>, direction: Direction) -> Vec<Line> {
    let line = |Stretch { glyphs, whole, order }| {
        let text = text_of(glyphs, &whole, direction);
        let Glyph { left, right, baseline, size, angle, .. } = whole;
        Line { text, left, right, baseline, size, angle, order }
    };
    joined(as_drawn(glyphs)).into_iter().map(line).filter(|line| !line.text.is_empty()).collect()
}

/// The stretches of glyphs that are drawn one after the other.
fn as_drawn(glyphs: Vec<Glyph>) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = Vec::new();
    for glyph in glyphs {
        match stretches.last_mut() {
            Some(last) if last.glyphs.iter().rev().take(2).any(|own| is_overprint(own, &glyph)) => {}
            Some(last) if continues(&last.glyphs, &last.whole, &glyph) => match last.glyphs.last_mut() {
                Some(letter) if glyph.text.starts_with(is_mark) && !glyph.text.starts_with(is_rtl_mark) => {
                    letter.text += &glyph.text;
                    letter.right = letter.right.max(glyph.right);
                    last.whole.right = last.whole.right.max(glyph.right);
                }
                _ => last.extend([glyph]),
            },
            _ => {
                stretches.push(Stretch { glyphs: vec![glyph.clone()], whole: glyph, order: stretches.len() })
            }
        }
    }
    stretches
}

/// Joins the stretches that touch. A line in several fonts or directions is drawn piece by piece, in any order.
fn joined(mut stretches: Vec<Stretch>) -> Vec<Stretch> {
    stretches.sort_by(|a, b| {
        a.whole.angle.cmp(&b.whole.angle).then(a.whole.baseline.total_cmp(&b.whole.baseline))
    });
    let mut rows: Vec<Vec<Stretch>> = Vec::new();
    for stretch in stretches {
        let Glyph { angle, baseline, size, .. } = stretch.whole;
        match rows.last_mut() {
            Some(row)
                if row[0].whole.angle == angle && baseline - row[0].whole.baseline < SAME_ROW * size =>
            {
                row.push(stretch)
            }
            _ => rows.push(vec![stretch]),
        }
    }
    let mut joined: Vec<Stretch> = Vec::new();
    for mut row in rows {
        row.sort_by(|a, b| a.whole.left.total_cmp(&b.whole.left));
        let first = joined.len();
        for stretch in row {
            match joined[first..].last_mut() {
                Some(last) if stretch.whole.left - last.whole.right < TOUCHING * last.whole.size => {
                    last.order = last.order.min(stretch.order);
                    last.extend(stretch.glyphs);
                }
                _ => joined.push(stretch),
            }
        }
    }
    joined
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
    whole.angle == next.angle
        && (whole.baseline - next.baseline).abs() < max_shift * size
        && gap < max_gap * size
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
    let mut pieces: Vec<String> = Vec::new();
    let mut right = f64::INFINITY;
    for glyph in from_left_to_right(glyphs) {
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
        glyphs.into_iter().partition(|glyph| glyph.text.starts_with(is_rtl_mark));
    letters.sort_by(|a, b| (a.left + a.right).total_cmp(&(b.left + b.right)));
    for mark in marks {
        let next = letters.partition_point(|letter| letter.left <= mark.left + 0.1 * mark.size);
        let mut near = letters.iter_mut().skip(next.saturating_sub(1)).take(2);
        if let Some(letter) = near.find(|letter| !letter.text.trim().is_empty()) {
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
