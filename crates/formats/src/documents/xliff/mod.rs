//! XLIFF. Only targets, their states and the target's language are ever written.

mod embedded;
mod foreign;
mod markup;
mod parts;
pub(super) mod trados;
mod v1;
mod v2;
mod vendors;

use std::collections::HashSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use text::{Direction, SegmentMetadata, TaggedText};

use self::embedded::Embedding;
use self::parts::TargetContent;
use self::vendors::Vendors;
use crate::builder::{self, Parsed};
use crate::declared;
use crate::document_format::{Container, DocumentFormat};
use crate::encoding::Declaration;
use crate::error::{Error, line_of};
use crate::filling::ParagraphWriter;
use crate::inline::xml_codes::inlines;
use crate::inline::{self, Inline};
use crate::options::ReadOptions;
use crate::template::Template;
use crate::xml::{self, Element, with_attribute};

type Builder<'a> = builder::Builder<'a, XliffWriter>;

/// XLIFF 1.2 and 2.x, and their dialects.
pub(crate) struct Xliff;

impl DocumentFormat for Xliff {
    type Writer = XliffWriter;

    const EXTENSIONS: &[&str] = &["xlf", "xliff", "sdlxliff", "mqxliff", "mxliff"];
    const CONTAINER: Container = Container::Text(Declaration::Xml);

    fn read(bytes: &[u8], options: &ReadOptions) -> Result<Parsed<Self::Writer>, Error> {
        builder::read_text(bytes, options, Declaration::Xml, scan)
    }
}

/// How a unit's target is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum XliffWriter {
    /// Text with XLIFF's own inline codes.
    Xml,
    /// Text with embedded markup or sub-flows.
    Embedded(Embedding),
}

impl ParagraphWriter for XliffWriter {
    fn write(&self, inlines: &[Inline]) -> String {
        match self {
            Self::Xml => inline::write(inlines, xml::escape),
            Self::Embedded(embedding) => embedding.write(inlines),
        }
    }

    fn inlines(&self, target: &TaggedText, source: &TaggedText) -> Vec<Inline> {
        let restores_lost_tags = matches!(self, Self::Embedded(_));
        inline::ranges::from_tagged(target, source, restores_lost_tags)
    }

    /// An untranslated block of embedded HTML would otherwise be lost from the target.
    fn keeps_untranslated_source(&self) -> bool {
        matches!(self, Self::Embedded(_))
    }
}

struct UnitReader<'a, 'options, 'file> {
    builder: &'a mut Builder<'options>,
    template: &'a mut Template<'file>,
    /// The prefix of the ids of this file's units. It is empty in a document of one file.
    id_prefix: String,
    vendors: Vendors,
}

fn scan(builder: &mut Builder, template: &mut Template) -> Result<(), Error> {
    let content = template.content;
    let root = xml::parse(content)?;
    if root.name != "xliff" {
        return Err(Error::foreign("XLIFF", format!("its root element is <{}>", root.name)));
    }
    let cleared = foreign::without_foreign(builder, content, &root);
    warn_of_repeated_ids(builder, content, &root);
    let Some(cleared) = cleared else { return read(builder, template, &root) };
    drop(root);
    let mut inner = Template::new(&cleared);
    read(builder, &mut inner, &xml::parse(&cleared)?)?;
    template.replace(0..content.len(), inner.finish());
    Ok(())
}

fn read(builder: &mut Builder, template: &mut Template, root: &Element) -> Result<(), Error> {
    let mut reader = UnitReader { builder, template, id_prefix: String::new(), vendors: Vendors::default() };
    let is_v2 = root.attribute("version").is_some_and(|version| version.starts_with('2'));
    if is_v2 {
        reader.set_language(root, "trgLang");
    }
    let has_several_files = root.all("file").nth(1).is_some();
    for file in root.all("file") {
        reader.vendors = Vendors::of(root, file);
        reader.id_prefix = match first_attribute(file, ["original", "id"]) {
            Some(name) if has_several_files => format!("{name}/"),
            _ => String::new(),
        };
        if !is_v2 {
            reader.set_language(file, "target-language");
        } else if reader.builder.to().is_some_and(|to| to.direction() == Direction::Rtl) {
            reader.template.replace(file.head(), with_attribute(file.raw_start_tag(), "trgDir", Some("rtl")));
        }
        reader.visit(file, false)?;
    }
    Ok(())
}

fn warn_of_repeated_ids(builder: &mut Builder, content: &str, root: &Element) {
    let mut repeated = Vec::new();
    for file in root.all("file") {
        let mut ids = HashSet::new();
        for unit in file.find(&|element| matches!(element.name, "trans-unit" | "unit")) {
            if let Some(id) = unit.attribute("id").filter(|&id| !ids.insert(id)) {
                repeated.push((id, unit.outer.start));
            }
        }
    }
    if let Some((id, at)) = repeated.first() {
        let count = repeated.len();
        let line = line_of(content, *at);
        builder.warnings.push(format!(
            "repeats the id of a unit ({count} in all, the first \"{id}\" in line {line}); every unit is kept"
        ));
    }
}

impl UnitReader<'_, '_, '_> {
    fn set_language(&mut self, element: &Element, attribute: &str) {
        let declared = element.attribute(attribute).and_then(declared::parse);
        if let Some(to) =
            self.builder.to().filter(|to| !declared.is_some_and(|declared| to.matches(&declared)))
        {
            self.template
                .replace(element.head(), with_attribute(element.raw_start_tag(), attribute, Some(to.tag())));
        }
    }

    fn visit(&mut self, element: &Element, is_locked: bool) -> Result<(), Error> {
        let is_locked = element.attribute("translate").map_or(is_locked, |value| value == "no");
        if !matches!(element.name, "trans-unit" | "unit") {
            for child in element.elements() {
                if matches!(child.name, "body" | "group" | "trans-unit" | "unit") {
                    self.visit(child, is_locked)?;
                }
            }
            return Ok(());
        }
        let notes =
            element.child("notes").unwrap_or(element).all("note").map(|note| note.text().trim().to_owned());
        let counts_letters = element.attribute("size-unit") == Some("char");
        let name = first_attribute(element, [if element.name == "unit" { "name" } else { "resname" }, "id"]);
        let metadata = SegmentMetadata {
            id: name.map(|name| format!("{}{name}", self.id_prefix)).unwrap_or_default(),
            notes: notes.filter(|note| !note.is_empty()).collect(),
            is_locked,
            max_letters: element
                .attribute("maxwidth")
                .filter(|_| counts_letters)
                .and_then(|width| width.parse().ok()),
            ..SegmentMetadata::default()
        };
        if element.name == "unit" {
            self.read_segments(element, &metadata)
        } else {
            self.read_trans_unit(element, &metadata)
        }
    }

    /// The start tag of the target, or a new one if the file lacks a target.
    fn target_tag(&self, source: &Element, target: Option<&Element>) -> String {
        let new =
            || with_attribute(&format!("<{}target>", source.prefix), "xml:space", source.attribute("space"));
        let tag = target.map_or_else(new, Element::start_tag);
        let names_language = target.is_some_and(|target| target.attribute("lang").is_some());
        // The file's own tag for the language holds for the target.
        if names_language && self.builder.to().is_some() {
            with_attribute(&tag, "xml:lang", None)
        } else {
            tag
        }
    }

    /// Puts the unit's content in its target. A new target follows `last_source`, with the same indent.
    fn place_target(
        &mut self,
        last_source: &Element,
        target: Option<&Element>,
        start_tag: &str,
        TargetContent { units, mut frame, writer, nested, .. }: TargetContent,
    ) -> Result<(), Error> {
        let before = &self.template.content[..last_source.outer.start];
        let (span, indent) = match target {
            Some(target) => (target.outer.clone(), ""),
            None => (last_source.outer.end..last_source.outer.end, &before[before.trim_end().len()..]),
        };
        frame[0].insert_str(0, &format!("{indent}{start_tag}"));
        frame[units.len()] += &format!("</{}target>", target.unwrap_or(last_source).prefix);
        let original = self.template.get(span.clone());
        let reference = self.builder.units_around(nested, units, frame, original, writer)?;
        self.template.replace(span, reference);
        Ok(())
    }

    /// Makes an element's start tag follow the status of some segments. `tag` is told whether they are confirmed.
    fn follow_status(&mut self, element: &Element, slots: Range<usize>, tag: impl Fn(&str, bool) -> String) {
        let own = element.raw_start_tag();
        let reference = self.builder.by_status(slots, own, tag(own, false), tag(own, true));
        self.template.replace(element.head(), reference);
    }
}

/// The value of the first of these attributes that is not empty.
fn first_attribute<'a>(element: &'a Element, names: [&str; 2]) -> Option<&'a str> {
    names.into_iter().filter_map(|name| element.attribute(name)).find(|value| !value.is_empty())
}

/// The id of the segment at `index` among a unit's `count`. One without an id of its own has its number.
fn segment_id(unit_id: &str, own_id: Option<&str>, index: usize, count: usize) -> String {
    match own_id {
        _ if count == 1 || unit_id.is_empty() => unit_id.into(),
        Some(own_id) => format!("{unit_id}#{own_id}"),
        None => format!("{unit_id}#{}", index + 1),
    }
}

fn has_text(element: &Element) -> bool {
    parts::has_text(&inlines(element))
}

/// Whether a source has text, in itself or in a sub-flow.
fn is_translatable(source: &Element) -> bool {
    has_text(source) || source.find(&|element| element.name == "sub").into_iter().any(has_text)
}
