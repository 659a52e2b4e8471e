//! OpenDocument: text, spreadsheets and presentations.

mod paragraph;
mod styles;

use text::{Role, SegmentMetadata};

pub(super) use self::paragraph::escape;
use super::formulas::{Formulas, PROTECTED};
use super::values::Values;
use super::{Builder, OfficeWriter};
use crate::archive::{self, Archive};
use crate::builder::Parsed;
use crate::document_format::{Container, DocumentFormat};
use crate::documents::sheet::chosen_sheets;
use crate::encoding::Encoding;
use crate::error::Error;
use crate::filling::Filler;
use crate::options::ReadOptions;
use crate::template::Template;
use crate::xml::Element;

/// Any of the three kinds. They differ in their extensions alone.
pub(crate) struct OpenDocument<const KIND: usize>;
pub(crate) type Odt = OpenDocument<0>;
pub(crate) type Ods = OpenDocument<1>;
pub(crate) type Odp = OpenDocument<2>;

impl<const KIND: usize> DocumentFormat for OpenDocument<KIND> {
    type Writer = OfficeWriter;

    const EXTENSIONS: &[&str] = [&["odt", "ott"], &["ods", "ots"], &["odp", "otp"]][KIND];
    const CONTAINER: Container = Container::Archive;

    fn read(bytes: &[u8], options: &ReadOptions) -> Result<Parsed<Self::Writer>, Error> {
        let mut archive = Archive::open(bytes, "an OpenDocument file")?;
        if let Some(manifest) = archive.find("META-INF/manifest.xml")
            && archive.text(&manifest)?.contains("encryption-data")
        {
            return Err(archive.foreign("it has a password; save it again without one"));
        }
        let content = archive.find("content.xml").ok_or_else(|| archive.foreign("it has no content.xml"))?;
        let mut names = vec![(content, Role::Body)];
        names.extend(
            archive.names(|name| name.ends_with("/content.xml")).into_iter().map(|name| (name, Role::Chart)),
        );
        names.extend(archive.find("styles.xml").map(|name| (name, Role::Margin)));
        let mut builder = Builder::new(options);
        let mut values = Values::default();
        let mut parts = Vec::new();
        for (name, role) in names {
            builder.place = text::Place { role, ..Default::default() };
            parts.extend(archive.scan(&name, |template, root| {
                if role != Role::Chart {
                    styles::adapt(&builder, template, root);
                }
                let formulas = Formulas::default();
                Walker { builder: &mut builder, template, values: &mut values, formulas, slides: 0 }
                    .visit(root, root)
            })?);
        }
        Ok(builder.finish(Encoding::Utf8, parts, archive::to_stored(bytes)))
    }

    fn write(filler: &Filler<Self::Writer>) -> Result<Vec<u8>, Error> {
        archive::write(filler)
    }
}

struct Walker<'a, 'options, 'file> {
    builder: &'a mut Builder<'options>,
    template: &'a mut Template<'file>,
    values: &'a mut Values,
    formulas: Formulas,
    /// The number of slides so far.
    slides: u32,
}

impl Walker<'_, '_, '_> {
    /// Reads an element of the part `root`. Its children come first, as a note or a frame has paragraphs of its own.
    fn visit(&mut self, element: &Element, root: &Element) -> Result<(), Error> {
        if let Some(what) = left_out(element) {
            if element.text().contains(char::is_alphabetic) || element.name == "object-ole" {
                self.builder.leave_out(what);
            }
            return Ok(());
        }
        let outer = self.builder.place.clone();
        match (element.prefix, element.name) {
            ("office:", "spreadsheet") => return self.visit_sheets(element, root),
            ("svg:", "title" | "desc")
            | ("presentation:", "footer-decl" | "header-decl")
            | ("text:", "index-title-template") => {
                self.builder.enter(Role::Label);
                self.values.read_content(self.builder, self.template, element)?;
            }
            ("text:", "list-level-style-number" | "outline-level-style") => self.read_list_label(element)?,
            ("table:", "table-cell") if !is_text_cell(element) => {
                return element.all("annotation").try_for_each(|comment| self.visit(comment, root));
            }
            // A master's "Click to edit" never shows on a slide.
            ("draw:", "frame") if root.name == "document-styles" && is_prompt(element) => return Ok(()),
            ("table:", "table-row") if outer.role != Role::Chart => _ = self.builder.enter_row(),
            ("draw:", "page") => {
                self.slides += 1;
                self.builder.place.slide = Some(self.slides);
            }
            _ => _ = self.builder.enter(role(element, &outer)),
        }
        let first = self.builder.next_slots(0).start;
        for child in element.elements() {
            self.visit(child, root)?;
        }
        match (element.prefix, element.name) {
            ("text:", "p" | "h") => paragraph::read(self.builder, self.template, element)?,
            ("table:", "table-cell") => self.end_cell(element, first),
            _ => {}
        }
        self.builder.place = outer;
        Ok(())
    }

    fn visit_sheets(&mut self, book: &Element, root: &Element) -> Result<(), Error> {
        let has_formula =
            |element: &Element| element.attribute("formula").or(element.attribute("condition")).is_some();
        for element in book.find(&has_formula) {
            self.formulas
                .add(element.attribute("formula").or(element.attribute("condition")).unwrap_or_default());
        }
        let is_hiding = |style: &&Element| {
            style.child("table-properties").is_some_and(|own| own.attribute("display") == Some("false"))
        };
        let styles = root.all("automatic-styles").flat_map(Element::elements);
        let hiding: Vec<_> = styles.filter(is_hiding).map(|style| style.attribute("name")).collect();
        let sheets: Vec<&Element> = book.all("table").collect();
        let listed: Vec<(&str, bool)> = (sheets.iter())
            .map(|sheet| {
                (sheet.attribute("name").unwrap_or_default(), hiding.contains(&sheet.attribute("style-name")))
            })
            .collect();
        let chosen = chosen_sheets(self.builder, &listed)?;
        for index in (0..sheets.len()).filter(|&index| chosen[index]) {
            self.builder.place.sheet = Some(listed[index].0.into());
            self.visit(sheets[index], root)?;
        }
        self.builder.place.sheet = None;
        book.all("content-validations").try_for_each(|hints| self.visit(hints, root))
    }

    /// Reads the words around a list's number, as in "Chapter 1".
    fn read_list_label(&mut self, level: &Element) -> Result<(), Error> {
        for name in ["num-prefix", "num-suffix"] {
            self.values.read_attribute(self.builder, self.template, level, name)?;
        }
        // LibreOffice keeps the label a second time, and would prefer that.
        if self.template.get(level.head()) != level.raw_start_tag() {
            self.template.set_attribute(level, "loext:num-list-format", None);
        }
        Ok(())
    }

    /// Finishes a cell whose segments begin at the slot `first`.
    fn end_cell(&mut self, cell: &Element, first: usize) {
        let slots = first..self.builder.next_slots(0).start;
        if slots.is_empty() {
            return;
        }
        // This copy of the text would outrank the translation.
        self.template.set_attribute(cell, "office:string-value", None);
        let mut metadata = SegmentMetadata::default();
        self.formulas.protect(&cell.text(), &mut metadata);
        if metadata.is_locked {
            self.builder.leave_out(PROTECTED);
        }
        self.builder.metadata(slots, &metadata);
    }
}

fn is_text_cell(cell: &Element) -> bool {
    cell.attribute("formula").is_none() && cell.attribute("value-type").is_none_or(|kind| kind == "string")
}

fn is_prompt(frame: &Element) -> bool {
    frame.attribute("class").is_some_and(|class| !matches!(class, "footer" | "header"))
}

fn role(element: &Element, outer: &text::Place) -> Role {
    match (element.prefix, element.name) {
        ("text:", "h") => Role::Heading,
        ("draw:", "frame") if element.attribute("class") == Some("title") => Role::Heading,
        ("text:", "list-item") => Role::ListItem,
        ("text:", "note") => Role::Footnote,
        (_, "annotation") => Role::Comment,
        ("presentation:", "notes") => Role::Notes,
        ("draw:", "text-box") if outer.slide.is_none() && outer.role != Role::Margin => Role::TextBox,
        _ => Role::Body,
    }
}

/// What to call an element whose text is not translated.
fn left_out(element: &Element) -> Option<&'static str> {
    Some(match (element.prefix, element.name) {
        _ if element.attribute("translate") == Some("no") => "text that is marked not to be translated",
        ("text:", "tracked-changes") | ("table:", "tracked-changes") => "tracked deletions",
        ("text:", "section") if element.attribute("display") == Some("none") => "hidden text",
        ("text:", "hidden-text") => "hidden text",
        ("text:", "ruby") => "words with a phonetic guide",
        (
            "text:",
            "title" | "subject" | "keywords" | "description" | "user-defined" | "variable-set"
            | "variable-get" | "user-field-get" | "drop-down",
        ) => "fields that the program fills in",
        ("draw:", "object-ole") => "embedded objects",
        _ => return None,
    })
}
