//! Joining a page's lines into paragraphs. Distances are in ems.

use std::sync::LazyLock;

use regex::Regex;
use text::Direction;

use super::glyphs::Page;
use super::lines::{self, Line};
use super::order;

/// The widest step from one baseline to the next in a paragraph of single and of double spacing.
const MAX_STEP: f64 = 1.65;
const MAX_DOUBLE_STEP: f64 = 2.6;
/// A column that is narrower than this may as well be a list of short lines.
const MIN_COLUMN: f64 = 12.0;
/// How many of the latest blocks a line may continue.
const MAX_OPEN_BLOCKS: usize = 60;
/// The share of a page's height, at its top and at its bottom, in which headers and footers stand.
const MARGIN: f64 = 0.1;

static LIST_LABEL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"\A(?:[•◦▪■●○‣∙·–*\-\u{E000}-\u{F8FF}]|\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4})[.)])\s*\z",
    )
    .expect("the pattern is valid")
});

pub(super) struct Paragraph {
    pub lines: Vec<Line>,
    /// Whether the last line fills its column, so that the paragraph may go on in the next.
    pub is_full: bool,
    pub is_in_margin: bool,
}

impl Paragraph {
    pub fn first(&self) -> &Line {
        &self.lines[0]
    }

    pub fn last(&self) -> &Line {
        &self.lines[self.lines.len() - 1]
    }
}

pub(super) fn is_list_label(text: &str) -> bool {
    LIST_LABEL.is_match(text)
}

pub(super) fn ends_sentence(text: &str) -> bool {
    let closed = text.trim_end_matches(|mark: char| "\"'”’»)⁰¹²³⁴⁵⁶⁷⁸⁹".contains(mark));
    closed.ends_with(['.', '!', '?', ':', '؟', '۔', '।', '。', '…'])
}

/// A page's paragraphs, in reading order. Text that is turned comes after the rest.
pub(super) fn of_page(page: Page, direction: Direction) -> Vec<Paragraph> {
    let mut lines = lines::of_glyphs(page.glyphs, direction);
    // In a mirror, a right-to-left page reads as any other.
    for line in lines.iter_mut().filter(|_| direction == Direction::Rtl) {
        (line.left, line.right) = (-line.right, -line.left);
    }
    lines.sort_by(|a, b| {
        (a.angle != 0, a.angle).cmp(&(b.angle != 0, b.angle)).then(a.baseline.total_cmp(&b.baseline))
    });
    let mut all = Vec::new();
    for lines in lines.chunk_by(|a, b| a.angle == b.angle) {
        let mut paragraphs: Vec<Paragraph> = blocks(lines).into_iter().flat_map(split).collect();
        for paragraph in &mut paragraphs {
            let line = paragraph.first();
            let is_outside =
                line.baseline < MARGIN * page.height || line.baseline > (1.0 - MARGIN) * page.height;
            paragraph.is_in_margin = line.angle != 0 || is_outside && paragraph.lines.len() == 1;
        }
        all.extend(order::sorted(paragraphs));
    }
    all
}

/// Groups lines, which are sorted from the top, with those right above them.
fn blocks(lines: &[Line]) -> Vec<Vec<Line>> {
    let mut blocks: Vec<Vec<Line>> = Vec::new();
    for line in lines {
        let overlaps = |above: &Line| above.left < line.right && line.left < above.right;
        let open =
            blocks.iter_mut().rev().take(MAX_OPEN_BLOCKS).filter(|block| overlaps(&block[block.len() - 1]));
        let nearest = open.max_by(|a, b| a[a.len() - 1].baseline.total_cmp(&b[b.len() - 1].baseline));
        match nearest.filter(|block| follows(block, line)) {
            Some(block) => block.push(line.clone()),
            None => blocks.push(vec![line.clone()]),
        }
    }
    blocks
}

fn follows(block: &[Line], line: &Line) -> bool {
    let last = &block[block.len() - 1];
    let step = (line.baseline - last.baseline) / line.size;
    let max_step = match block {
        [.., before, _] => MAX_STEP.max(1.1 * (last.baseline - before.baseline) / line.size),
        _ => MAX_STEP,
    };
    let is_mid_sentence = !ends_sentence(&last.text)
        && (line.text.starts_with(char::is_lowercase) || last.right - last.left > MIN_COLUMN * line.size);
    (last.size - line.size).abs() < 0.1 * line.size
        && step > 0.5
        && (step < max_step || is_mid_sentence && step < MAX_DOUBLE_STEP)
}

/// Ends a paragraph wherever the next line's first word would have fitted, or a list's item begins.
fn split(block: Vec<Line>) -> Vec<Paragraph> {
    let right = block.iter().map(|line| line.right).fold(f64::MIN, f64::max);
    let left = block.iter().map(|line| line.left).fold(f64::MAX, f64::min);
    let is_column = right - left > MIN_COLUMN * block[0].size;
    let mut paragraphs: Vec<Paragraph> = Vec::new();
    for line in block {
        let word = line.text.split(' ').next().unwrap_or_default();
        let word_width =
            (line.right - line.left) * (word.chars().count() + 1) as f64 / line.text.chars().count() as f64;
        let continues = |paragraph: &&mut Paragraph| {
            let last = paragraph.last();
            let is_wrapped = right - last.right < 1.3 * word_width + line.size;
            let is_indented = line.left - last.left > line.size && ends_sentence(&last.text);
            let is_mid_sentence = !ends_sentence(&last.text) && line.text.starts_with(char::is_lowercase);
            !is_list_label(word) && (is_mid_sentence || is_column && is_wrapped && !is_indented)
        };
        let is_full = is_column && right - line.right < 4.0 * line.size;
        match paragraphs.last_mut().filter(continues) {
            Some(paragraph) => {
                paragraph.lines.push(line);
                paragraph.is_full = is_full;
            }
            None => paragraphs.push(Paragraph { lines: vec![line], is_full: false, is_in_margin: false }),
        }
    }
    paragraphs
}
