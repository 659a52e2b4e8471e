//! A file's text, in which some spans are replaced: above all by references to blocks.

use std::collections::BTreeMap;
use std::ops::Range;

/// On both sides of a block's number. No file that is read has this character.
const MARK: char = '\0';

pub(crate) struct Template<'a> {
    pub content: &'a str,
    /// By the span that is replaced. They do not overlap.
    changes: BTreeMap<(usize, usize), String>,
}

impl<'a> Template<'a> {
    pub fn new(content: &'a str) -> Self {
        Self { content, changes: BTreeMap::new() }
    }

    /// Changes within the span are dropped.
    pub fn replace(&mut self, span: Range<usize>, new: String) {
        self.changes
            .extract_if(Self::within(&span), |key, _| key.0 < key.1 || key.0 > span.start)
            .for_each(drop);
        self.changes.entry((span.start, span.end)).or_default().push_str(&new);
    }

    /// A span with the changes made to it so far.
    pub fn get(&self, span: Range<usize>) -> String {
        let (mut text, mut done) = (String::new(), span.start);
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

pub(crate) fn reference(block: usize) -> String {
    format!("{MARK}{block}{MARK}")
}

/// Puts each block in the place of its reference.
pub(crate) fn expand(text: &str, mut block: impl FnMut(usize) -> String) -> String {
    let pieces = text.split(MARK).enumerate();
    pieces.fold(String::new(), |expanded, (index, piece)| match index % 2 {
        0 => expanded + piece,
        _ => expanded + &piece.parse().map(&mut block).unwrap_or_default(),
    })
}
