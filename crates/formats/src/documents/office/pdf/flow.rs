//! The running text of all pages: without page numbers, and with its words and paragraphs whole again.

use std::collections::{HashMap, HashSet};

use super::paragraphs::{Paragraph, ends_sentence, is_list_label};

/// How much larger than the body's a heading's letters are.
const HEADING_SIZE: f64 = 1.15;
const MAX_HEADING_LINES: usize = 3;

pub(super) struct FlowParagraph {
    pub text: String,
    pub is_heading: bool,
}

pub(super) fn of_pages(pages: impl Iterator<Item = Vec<Paragraph>>) -> Vec<FlowParagraph> {
    let paragraphs: Vec<Paragraph> = pages.flatten().collect();
    let body_size = body_size(&paragraphs);
    let words = Words::of(&paragraphs);
    let mut repeats: HashMap<String, usize> = HashMap::new();
    for paragraph in paragraphs.iter().filter(|paragraph| paragraph.is_in_margin) {
        *repeats.entry(without_digits(paragraph)).or_default() += 1;
    }
    let mut seen = HashSet::new();
    let mut flow: Vec<FlowParagraph> = Vec::new();
    // The last paragraph of the body, and its index in the flow.
    let mut open: Option<(&Paragraph, usize)> = None;
    for paragraph in &paragraphs {
        let pattern = without_digits(paragraph);
        let is_page_number =
            !pattern.contains(char::is_alphabetic) && paragraph.first().text.chars().count() < 10;
        let is_running = paragraph.is_in_margin && (is_page_number || repeats[&pattern] > 1);
        if is_running && (is_page_number || !seen.insert(pattern)) {
            continue;
        }
        let size = paragraph.first().size;
        let index = match open {
            Some((last, index)) if !is_running && runs_on(last, paragraph) => index,
            _ => {
                let is_heading =
                    size > HEADING_SIZE * body_size && paragraph.lines.len() <= MAX_HEADING_LINES;
                flow.push(FlowParagraph { text: String::new(), is_heading });
                flow.len() - 1
            }
        };
        for line in &paragraph.lines {
            words.append(&mut flow[index].text, &line.text);
        }
        // A footnote or a caption may stand between the halves of a paragraph.
        if !is_running && size > 0.92 * body_size {
            open = Some((paragraph, index));
        }
    }
    flow
}

/// Whether a paragraph is the rest of the `last`, as at the top of the next column or page.
fn runs_on(last: &Paragraph, next: &Paragraph) -> bool {
    let (end, start) = (last.last(), next.first());
    let is_long = last.lines.len() > 1 || end.text.split(' ').count() > 5;
    let is_in_next_column = start.baseline < end.baseline - end.size;
    (end.size - start.size).abs() < 0.1 * end.size
        && !ends_sentence(&end.text)
        && !is_list_label(start.text.split(' ').next().unwrap_or_default())
        && (last.is_full && is_in_next_column || is_long && start.text.starts_with(char::is_lowercase))
}

fn without_digits(paragraph: &Paragraph) -> String {
    paragraph.first().text.replace(char::is_numeric, "")
}

/// The size that most letters have.
fn body_size(paragraphs: &[Paragraph]) -> f64 {
    let mut letters: HashMap<u64, usize> = HashMap::new();
    for line in paragraphs.iter().flat_map(|paragraph| &paragraph.lines) {
        *letters.entry((line.size * 4.0).round() as u64).or_default() += line.text.len();
    }
    letters.into_iter().max_by_key(|&(size, count)| (count, size)).map_or(0.0, |(size, _)| size as f64 / 4.0)
}

/// The document's own words, which tell a hyphen that belongs to a word from one that only ends a line.
struct Words {
    known: HashSet<String>,
    /// Whether the document divides words at the ends of lines.
    is_hyphenated: bool,
}

fn bare(word: &str) -> String {
    word.trim_matches(|mark: char| !mark.is_alphanumeric()).to_lowercase()
}

/// The halves of a word that a hyphen may have divided between two lines.
fn halves(before: &str, after: &str) -> Option<(String, String)> {
    let head = before.strip_suffix(['-', '‐']).filter(|head| head.ends_with(char::is_alphabetic))?;
    Some((bare(head.rsplit(' ').next()?), bare(after.split(' ').next()?)))
}

impl Words {
    fn of(paragraphs: &[Paragraph]) -> Self {
        let lines =
            || paragraphs.iter().flat_map(|paragraph| &paragraph.lines).map(|line| line.text.as_str());
        let known: HashSet<String> = lines().flat_map(|line| line.split(' ')).map(bare).collect();
        let divided: Vec<_> =
            lines().zip(lines().skip(1)).filter_map(|(before, after)| halves(before, after)).collect();
        let is_hyphenated = divided.len() * 25 > lines().count()
            || divided.iter().any(|(head, tail)| known.contains(&format!("{head}{tail}")));
        Self { known, is_hyphenated }
    }

    fn append(&self, text: &mut String, line: &str) {
        match halves(text, line) {
            Some((head, tail)) => {
                let is_compound =
                    self.known.contains(&format!("{head}-{tail}")) || !line.starts_with(char::is_lowercase);
                if !is_compound && (self.is_hyphenated || self.known.contains(&format!("{head}{tail}"))) {
                    text.pop();
                }
            }
            None if text.ends_with('\u{AD}') => _ = text.pop(),
            // A dash that clings to its word, as in "13-", has no space after it.
            None if text.is_empty()
                || text
                    .strip_suffix(['-', '–', '/'])
                    .is_some_and(|rest| rest.ends_with(char::is_alphanumeric)) => {}
            None => text.push(' '),
        }
        *text += line;
    }
}
