//! The text of cells and comments, plain or rich, and the table of the strings that cells share.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use text::Language;

use super::cells::{self, Cell};
use crate::documents::office::{Builder, OfficeWriter};
use crate::error::Error;
use crate::inline::Inline;
use crate::inline::runs::{FlatRuns, Piece, Run};
use crate::inline::scripts::Level;
use crate::template::Template;
use crate::xml::{self, Element};

/// Excel's own escape for a character, such as `_x000D_`.
static ESCAPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("_x([0-9A-Fa-f]{4})_").expect("the pattern is valid"));

pub(super) struct SharedStrings<'a, 'file> {
    root: &'a Element<'file>,
    items: Vec<&'a Element<'file>>,
    /// How many cells show each string.
    uses: HashMap<usize, usize>,
    translated: Vec<TranslatedCell>,
}

/// A cell whose shared string is translated.
pub(super) struct TranslatedCell {
    pub sheet: usize,
    /// Where the sheet has the string's index.
    pub place: Range<usize>,
    pub index: usize,
    /// What stands for the cell's own string.
    pub reference: String,
}

impl<'a, 'file> SharedStrings<'a, 'file> {
    pub fn new(root: &'a Element<'file>) -> Self {
        Self { root, items: root.all("si").collect(), uses: HashMap::new(), translated: Vec::new() }
    }

    pub fn count_uses(&mut self, sheet: &Element) {
        for index in cells::rows(sheet).iter().flat_map(|row| &row.cells).filter_map(Cell::shared_index) {
            *self.uses.entry(index).or_default() += 1;
        }
    }

    /// The element with a cell's text, if that is a shared or an inline string.
    pub fn item<'both>(&self, cell: &Cell<'both, 'both>) -> Option<&'both Element<'both>>
    where
        'a: 'both,
    {
        match cell.shared_index() {
            Some(index) => self.items.get(index).copied(),
            None => cell.element.child("is"),
        }
    }

    /// A cell's text, or else its number or the last result of its formula.
    pub fn shown_text(&self, cell: &Cell) -> String {
        match (self.item(cell), cell.element.child("v")) {
            (Some(item), _) => plain_text(item),
            (None, Some(value)) if cell.element.attribute("t") == Some("b") => {
                (value.text() == "1").to_string()
            }
            (None, value) => value.map(|value| unescape(&value.text())).unwrap_or_default(),
        }
    }

    pub fn add(&mut self, cell: TranslatedCell) {
        self.translated.push(cell);
    }

    /// Gives each translated cell a string of its own, and returns the table's template if it changes. The last cell
    /// that shows a string keeps its index, and any other gets a new one.
    pub fn finish(mut self, content: &str, sheets: &mut [Template]) -> Option<String> {
        let mut template = Template::new(content);
        let mut count = self.items.len();
        let end = self.root.inner.end;
        for TranslatedCell { sheet, place, index, reference } in self.translated {
            let uses = self.uses.entry(index).or_insert(1);
            *uses -= 1;
            if *uses == 0 {
                template.replace(self.items[index].outer.clone(), reference);
            } else {
                template.replace(end..end, reference);
                sheets[sheet].replace(place, count.to_string());
                count += 1;
            }
        }
        if count > self.items.len() {
            template.set_attribute(self.root, "uniqueCount", Some(&count.to_string()));
        }
        Some(template.finish()).filter(|new| new != content)
    }
}

/// The text of a string, without its phonetic guide.
pub(super) fn plain_text(item: &Element) -> String {
    let texts = item.all("t").chain(item.all("r").flat_map(|run| run.all("t")));
    unescape(&texts.map(Element::text).collect::<String>())
}

/// Adds the sentences of a string, and returns what stands for its element.
pub(super) fn read(builder: &mut Builder, item: &Element) -> Result<String, Error> {
    let (runs, inlines, [start, end]) = content(item, item.prefix, &builder.options.from);
    let mut cut = builder.sentences(&inlines, |_| true);
    cut.gaps[0].insert(0, Inline::Lone(item.start_tag() + &start));
    cut.gaps[cut.sentences.len()].push(Inline::Lone(end + &item.end_tag()));
    builder.block(item.markup().into(), cut, OfficeWriter::Cell(runs))
}

/// A string's writer and content, and the markup around that. All is written with `prefix`.
pub(super) fn content(
    item: &Element,
    prefix: &str,
    language: &Language,
) -> (FlatRuns, Vec<Inline>, [String; 2]) {
    let open = format!("<{prefix}t xml:space=\"preserve\">");
    let close = format!("</{prefix}t>");
    let is_rich = item.child("r").is_some();
    let end = if is_rich { format!("{close}</{prefix}r>") } else { String::new() };
    let mut pieces = Vec::new();
    for child in item.elements().filter(|child| matches!(child.name, "t" | "r")) {
        let properties = child.child("rPr");
        let markup = properties.map_or("", Element::markup);
        let start = if is_rich { format!("<{prefix}r>{markup}{open}") } else { String::new() };
        let level = match properties.and_then(|own| own.child("vertAlign")?.attribute("val")) {
            Some("superscript") => Some(Level::Raised),
            Some("subscript") => Some(Level::Lowered),
            _ => None,
        };
        let text = unescape(&child.child("t").unwrap_or(child).text()).replace("\r\n", "\n");
        for (index, line) in text.split(['\n', '\r']).enumerate() {
            if index > 0 {
                pieces.push(Piece::Markup(Inline::LineBreak(format!("{start}&#10;{end}"))));
            }
            pieces.push(Piece::Run(Run { text: line.into(), start: start.clone(), level, is_link: false }));
        }
    }
    let (runs, inlines) = FlatRuns::read(pieces, end, language, escape);
    (runs, inlines, if is_rich { Default::default() } else { [open, close] })
}

pub(super) fn unescape(text: &str) -> String {
    let letter = |found: &Captures| {
        let code = u32::from_str_radix(&found[1], 16).ok().filter(|&code| code > 2);
        code.and_then(char::from_u32).map(String::from).unwrap_or_default()
    };
    ESCAPE.replace_all(text, letter).into()
}

/// Escapes text so that Excel shows it as it is.
pub(crate) fn escape(text: &str) -> String {
    xml::escape(&ESCAPE.replace_all(text, "_x005F$0"))
}
