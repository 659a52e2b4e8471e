//! A file's text, in which some spans are replaced: above all by references to blocks.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::xml::{self, Element};

/// The character on both sides of a block's number. No file that is read has it.
const MARK: char = '\0';

/// A file's text, and the replacements that turn it into a part of a skeleton.
pub(crate) struct Template<'a> {
    pub content: &'a str,
    /// The replacements, by the span that each replaces. They do not overlap.
    changes: BTreeMap<(usize, usize), String>,
}

impl<'a> Template<'a> {
    pub fn new(content: &'a str) -> Self {
        Self { content, changes: BTreeMap::new() }
    }

    /// Replaces a span, and drops any earlier replacements within it.
    pub fn replace(&mut self, span: Range<usize>, new: String) {
        // An insertion at the span's very start is not within it.
        let changes = self.changes.range(Self::within(&span)).map(|(&key, _)| key);
        let covered: Vec<_> = changes.filter(|&(start, end)| start < end || start > span.start).collect();
        for key in covered {
            self.changes.remove(&key);
        }
        self.changes.entry((span.start, span.end)).or_default().push_str(&new);
    }

    /// Sets or removes an attribute in an element's start tag, and keeps earlier changes to that tag.
    pub fn set_attribute(&mut self, element: &Element, name: &str, value: Option<&str>) {
        let tag = self.get(element.head());
        let new = xml::with_attribute(&tag, name, value);
        if new != tag {
            self.replace(element.head(), new);
        }
    }

    /// The text of a span, with the replacements made so far.
    pub fn get(&self, span: Range<usize>) -> String {
        let mut text = String::new();
        let mut done = span.start;
        for (&(start, end), new) in self.changes.range(Self::within(&span)) {
            // Sloppy markup can put a later change within a paragraph that has been replaced whole.
            if start >= done {
                text.extend([&self.content[done..start], new]);
                done = end;
            }
        }
        text + &self.content[done..span.end]
    }

    pub fn finish(self) -> String {
        let end = self.content.len();
        self.get(0..end) + self.changes.get(&(end, end)).map_or("", String::as_str)
    }

    fn within(span: &Range<usize>) -> Range<(usize, usize)> {
        (span.start, 0)..(span.end, 0)
    }
}

/// The text that stands for a block in a template.
pub(crate) fn reference(block: usize) -> String {
    format!("{MARK}{block}{MARK}")
}

/// Puts each block in the place of its reference.
pub(crate) fn expand(text: &str, mut block: impl FnMut(usize) -> String) -> String {
    let mut expanded = String::new();
    for (index, piece) in text.split(MARK).enumerate() {
        if index % 2 == 0 {
            expanded += piece;
        } else if let Ok(number) = piece.parse() {
            expanded += &block(number);
        }
    }
    expanded
}
