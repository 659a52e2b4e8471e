//! Finding all that a reader sees in a part: its paragraphs, and the text that attributes and charts hold.

use std::collections::{BTreeSet, HashSet};

use text::Role;

use super::parts::PartKind;
use super::properties::{OF_TABLE, Properties};
use super::styles::{Inherited, Styles, is_on, value};
use super::text_index::TextIndex;
use super::{Builder, controls, paragraph};
use crate::documents::office::graphics::Graphics;
use crate::documents::office::values::Values;
use crate::error::Error;
use crate::template::Template;
use crate::xml::Element;

/// What the parts of a document share.
#[derive(Default)]
pub(super) struct DocumentContext {
    pub styles: Styles,
    /// The bookmarks whose text a cross-reference takes on export, in small letters.
    pub bookmarks: HashSet<String>,
    /// The ids of the numberings that paragraphs have.
    lists: HashSet<String>,
    values: Values,
    pub left_out: BTreeSet<String>,
}

struct Walker<'a, 'options, 'file> {
    builder: &'a mut Builder<'options>,
    template: &'a mut Template<'file>,
    context: &'a mut DocumentContext,
    /// The prefix of Word's own elements, in a part that has them.
    prefix: Option<&'file str>,
}

impl DocumentContext {
    pub fn new(styles: Styles) -> Self {
        Self { styles, ..Self::default() }
    }

    /// Notes a kind of text that stays in the source language, for the warning.
    pub fn leave_out(&mut self, what: &str) {
        self.left_out.insert(what.into());
    }
}

pub(super) fn scan<'file>(
    builder: &mut Builder,
    template: &mut Template<'file>,
    context: &mut DocumentContext,
    root: &Element<'file>,
    kind: PartKind,
) -> Result<(), Error> {
    if kind != PartKind::Graphic && template.content.contains("bookmarkStart") {
        let text_index = TextIndex::new(root, &context.styles);
        let lines = text_index.bookmarks.iter().filter(|(_, span)| text_index.line(span).is_some());
        context.bookmarks.extend(lines.map(|(name, _)| name.clone()));
    }
    let prefix = (kind != PartKind::Graphic).then_some(root.prefix);
    let mut walker = Walker { builder, template, context, prefix };
    match root.name {
        "numbering" => walker.visit_numbering(root),
        _ => walker.visit(root, Inherited::default()),
    }
}

fn has_words(element: &Element) -> bool {
    element.text().contains(char::is_alphabetic)
}

impl<'options, 'file> Walker<'_, 'options, 'file> {
    /// Reads an element. Its children come first, as a text box has paragraphs of its own.
    fn visit(&mut self, element: &Element<'file>, outer: Inherited) -> Result<(), Error> {
        let is_word = self.prefix == Some(element.prefix);
        if let Some(what) = self.left_out(element, is_word, outer) {
            self.context.leave_out(what);
            return Ok(());
        }
        let inherited = if is_word { self.context.styles.within(element, outer) } else { outer };
        match (is_word, element.name) {
            (true, "sdt") if let Some(item) = controls::chosen(element) => {
                return self.visit_choice(element, item);
            }
            // Other building blocks do not show until someone inserts them.
            (true, "docPart")
                if !element.child("docPartPr").is_some_and(|own| own.markup().contains("placeholder")) =>
            {
                return Ok(());
            }
            _ => {}
        }
        if is_word {
            self.read_attributes(element)?;
        } else if !self.graphics().begin(element)? {
            return Ok(());
        }
        let outer_place = match (is_word, element.name) {
            (true, "tr") => Some(self.builder.enter_row()),
            (true, "txbxContent") => Some(self.builder.enter(Role::TextBox)),
            (true, "p") => Some(self.builder.enter(self.context.styles.role(element))),
            _ => None,
        };
        for child in element.elements() {
            self.visit(child, inherited)?;
        }
        match (is_word, element.name, self.builder.direction()) {
            (true, "p", _) => {
                self.context.styles.add_list(element, &mut self.context.lists);
                paragraph::read(self.builder, self.template, self.context, element, inherited)?;
            }
            (false, ..) => self.graphics().end(element)?,
            (true, "tblPr", Some(direction)) => {
                let mut properties =
                    Properties::new(element.prefix, Some(element), OF_TABLE).changed(element, self.template);
                properties.set_direction("bidiVisual", direction);
                self.template.replace(element.outer.clone(), properties.markup("tblPr"));
            }
            _ => {}
        }
        if let Some(place) = outer_place {
            self.builder.place = place;
        }
        Ok(())
    }

    fn graphics(&mut self) -> Graphics<'_, 'options, 'file> {
        Graphics { builder: self.builder, template: self.template, values: &mut self.context.values }
    }

    /// What to call an element whose text is not translated.
    fn left_out(&self, element: &Element, is_word: bool, inherited: Inherited) -> Option<&'static str> {
        let is_hidden = || self.context.styles.look(element.child("rPr"), inherited).is_hidden;
        let shows = || !element.find(&|inner| matches!(inner.name, "t" | "drawing" | "pict")).is_empty();
        let has_runs = |branch: &Element| branch.all("r").any(has_words);
        Some(match (is_word, element.name) {
            (true, "r") if is_hidden() && shows() => "hidden text",
            (true, "tr") if element.child("trPr")?.child("hidden").is_some_and(is_on) => "hidden text",
            (true, "del" | "moveFrom") if has_words(element) => "tracked deletions",
            (true, "ruby") => "words with a phonetic guide",
            (true, "altChunk" | "subDoc") => "embedded documents",
            (true, "alias") if element.attribute("val")?.contains(char::is_alphabetic) => {
                "the names of content controls"
            }
            (false, "Choice" | "Fallback") if has_runs(element) => {
                "text that only some versions of Word show"
            }
            _ => return None,
        })
    }

    fn read_attributes(&mut self, element: &Element) -> Result<(), Error> {
        let names: &[&str] = match element.name {
            "tblCaption" | "tblDescription" | "listEntry" => &["val"],
            "helpText" | "statusText" if element.attribute("type") != Some("autoText") => &["val"],
            "textInput" if value(Some(element), "type").is_none_or(|kind| kind == "regular") => {
                for default in element.all("default") {
                    self.read_attribute(default, "val")?;
                }
                return Ok(());
            }
            "listItem" => &[controls::label(element)],
            "hyperlink" => &["tooltip"],
            _ => &[],
        };
        for name in names {
            self.read_attribute(element, name)?;
        }
        Ok(())
    }

    /// Reads a drop-down list, which then shows the translation of its chosen item.
    fn visit_choice(&mut self, control: &Element<'file>, item: &Element) -> Result<(), Error> {
        for properties in control.all("sdtPr") {
            self.visit(properties, Inherited::default())?;
        }
        let Some(place) = item.value_place(controls::label(item)) else { return Ok(()) };
        let mut label = self.template.get(place);
        for text in controls::texts(control).into_iter().filter(|text| !text.inner.is_empty()) {
            self.template.replace(text.inner.clone(), std::mem::take(&mut label));
        }
        Ok(())
    }

    /// Reads the words in labels such as "Chapter %1". Templates define many numberings that no paragraph has, and
    /// those are skipped.
    fn visit_numbering(&mut self, root: &Element) -> Result<(), Error> {
        let is_used =
            |list: &&Element| list.attribute("numId").is_some_and(|id| self.context.lists.contains(id));
        let lists: Vec<_> = root.all("num").filter(is_used).collect();
        let ids: HashSet<_> = lists.iter().filter_map(|list| value(Some(list), "abstractNumId")).collect();
        let definitions = root.all("abstractNum");
        let used =
            definitions.filter(|list| list.attribute("abstractNumId").is_some_and(|id| ids.contains(id)));
        for level in used.chain(lists).flat_map(|list| list.find(&|inner| inner.name == "lvl")) {
            if value(Some(level), "numFmt") != Some("bullet") {
                for label in level.all("lvlText") {
                    self.read_attribute(label, "val")?;
                }
            }
        }
        Ok(())
    }

    fn read_attribute(&mut self, element: &Element, name: &str) -> Result<(), Error> {
        self.context.values.read_attribute(self.builder, self.template, element, name)
    }
}
