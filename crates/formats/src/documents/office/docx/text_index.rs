//! The visible text of a part, and where its bookmarks, fields and bound content controls lie in that text.

use std::collections::HashMap;
use std::ops::Range;

use super::controls;
use super::styles::{Inherited, Styles};
use crate::inline::scripts;
use crate::xml::Element;

/// The longest text that is taken for a heading, a caption or a title.
const MAX_LINE_BYTES: usize = 8192;
/// The character that marks a paragraph's end in the text. XML cannot hold it.
const PARAGRAPH_END: char = '\0';

/// An index of a part's visible text. Each of its spans is a range of `pieces`.
#[derive(Default)]
pub(super) struct TextIndex<'a, 'file> {
    /// Each piece of text, with the element that holds it.
    pieces: Vec<(String, Option<&'a Element<'file>>)>,
    /// The span of each bookmark, by its name in lower case.
    pub bookmarks: HashMap<String, Range<usize>>,
    /// The instruction and the result of each field.
    pub fields: Vec<(String, Range<usize>)>,
    /// The value's path and the span of each bound content control.
    pub bound: Vec<(&'a str, Range<usize>)>,
    /// The name and the start of each bookmark that has not ended, by its id.
    started: HashMap<&'a str, (&'a str, usize)>,
    /// The instruction of each field that has not ended, and where its result starts.
    begun: Vec<(String, Option<usize>)>,
    text_boxes: Vec<&'a Element<'file>>,
}

impl<'a, 'file> TextIndex<'a, 'file> {
    pub fn new(root: &'a Element<'file>, styles: &Styles) -> Self {
        let mut text_index = Self { text_boxes: vec![root], ..Self::default() };
        while let Some(story) = text_index.text_boxes.pop() {
            for child in story.elements() {
                text_index.visit(child, styles, Inherited::default());
            }
        }
        text_index
    }

    /// The text of a span, if that lies in one paragraph.
    pub fn line(&self, span: &Range<usize>) -> Option<String> {
        let pieces = &self.pieces[span.clone()];
        if pieces.len() > MAX_LINE_BYTES
            || pieces.iter().map(|(text, _)| text.len()).sum::<usize>() > MAX_LINE_BYTES
        {
            return None;
        }
        let text: String = pieces.iter().map(|(text, _)| text.as_str()).collect();
        let line = text.trim_matches(|letter: char| letter == PARAGRAPH_END || letter.is_whitespace());
        (!line.is_empty() && !line.contains(PARAGRAPH_END)).then(|| line.into())
    }

    /// The elements that hold the text of a span.
    pub fn elements(&self, span: &Range<usize>) -> impl Iterator<Item = &'a Element<'file>> {
        self.pieces[span.clone()].iter().filter_map(|(_, element)| *element)
    }

    fn visit(&mut self, element: &'a Element<'file>, styles: &Styles, inherited: Inherited) {
        let start = self.pieces.len();
        let id = element.attribute("id").unwrap_or_default();
        match element.name {
            "del" | "moveFrom" | "pPr" => return,
            "r" => return self.visit_run(element, styles, inherited),
            _ => {}
        }
        let inherited = styles.within(element, inherited);
        for child in element.elements() {
            self.visit(child, styles, inherited);
        }
        let span = start..self.pieces.len();
        match element.name {
            "p" => self.pieces.push((PARAGRAPH_END.into(), None)),
            "bookmarkStart" => {
                _ = self.started.insert(id, (element.attribute("name").unwrap_or_default(), start))
            }
            "bookmarkEnd" if let Some((name, first)) = self.started.remove(id) => {
                self.bookmarks.entry(name.to_lowercase()).or_insert(first..start);
            }
            "fldSimple" => self.fields.push((element.attribute("instr").unwrap_or_default().into(), span)),
            "sdt" => self.bound.extend(controls::binding(element).map(|path| (path, span))),
            _ => {}
        }
    }

    fn visit_run(&mut self, run: &'a Element<'file>, styles: &Styles, inherited: Inherited) {
        let look = styles.look(run.child("rPr"), inherited);
        for child in run.elements() {
            let here = self.pieces.len();
            match (child.name, child.attribute("fldCharType"), self.begun.last_mut()) {
                (_, Some("begin"), _) => self.begun.push((String::new(), None)),
                (_, Some("separate"), Some((_, result))) => *result = Some(here),
                (_, Some("end"), _) => {
                    if let Some((instruction, Some(start))) = self.begun.pop() {
                        self.fields.push((instruction, start..here));
                    }
                }
                ("instrText", _, Some((instruction, _))) => *instruction += &child.text(),
                _ if look.is_hidden => {}
                ("t", ..) => {
                    let text = child.text();
                    let signs = look.level.and_then(|level| scripts::spell(&text, level));
                    self.pieces.push((signs.unwrap_or(text), Some(child)));
                }
                ("noBreakHyphen", ..) => self.pieces.push(("\u{2011}".into(), Some(child))),
                ("tab", ..) => self.pieces.push((" ".into(), None)),
                ("br" | "cr", ..) => self.pieces.push(("\n".into(), None)),
                _ => self.text_boxes.extend(child.find(&|inner| inner.name == "txbxContent")),
            }
        }
    }
}
