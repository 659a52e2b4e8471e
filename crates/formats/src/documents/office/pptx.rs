//! PowerPoint presentations: each slide with its charts, notes and comments, and then the masters.

use std::collections::HashSet;

use text::{Place, Role};

use super::graphics::{GRAPHIC_TYPES, Graphics};
use super::package::Package;
use super::values::Values;
use super::{Builder, OfficeWriter, drawing};
use crate::archive;
use crate::builder::Parsed;
use crate::document_format::{Container, DocumentFormat};
use crate::encoding::Encoding;
use crate::error::Error;
use crate::filling::Filler;
use crate::options::ReadOptions;
use crate::xml::{self, Element};

const MASTER_TYPES: [&str; 4] =
    [".slidemaster+xml", ".slidelayout+xml", ".notesmaster+xml", ".handoutmaster+xml"];
/// The relationships that lead from a slide to more of its text, in the order in which they are read.
const RELATED: [(&str, Role); 6] = [
    ("chart", Role::Chart),
    ("chartEx", Role::Chart),
    ("diagramData", Role::Chart),
    ("diagramDrawing", Role::Chart),
    ("notesSlide", Role::Notes),
    ("comments", Role::Comment),
];

/// PowerPoint's presentations, shows and templates.
pub(crate) struct Pptx;

struct DeckReader<'a, 'options> {
    package: Package<'a>,
    builder: Builder<'options>,
    values: Values,
    read: HashSet<String>,
    parts: Vec<(String, String)>,
}

impl DocumentFormat for Pptx {
    type Writer = OfficeWriter;

    const EXTENSIONS: &[&str] = &["pptx", "pptm", "ppsx", "potx"];
    const CONTAINER: Container = Container::Archive;

    fn read(bytes: &[u8], options: &ReadOptions) -> Result<Parsed<Self::Writer>, Error> {
        let package = Package::open(bytes, "a PowerPoint presentation", &["presentationml", "powerpoint"])?;
        let mut deck = DeckReader {
            package,
            builder: Builder::new(options),
            values: Values::default(),
            read: HashSet::new(),
            parts: Vec::new(),
        };
        for (number, slide) in (1..).zip(deck.slides()?) {
            deck.read_part(&slide, Role::Body, Some(number))?;
            let related = deck.package.related(&slide)?;
            for (kind, role) in RELATED {
                for link in related.iter().filter(|link| link.kind == kind) {
                    deck.read_part(&link.part, role, Some(number))?;
                }
            }
        }
        for (types, role) in [(&GRAPHIC_TYPES[..], Role::Chart), (&MASTER_TYPES, Role::Master)] {
            for part in deck.package.of_types(types) {
                deck.read_part(&part, role, None)?;
            }
        }
        deck.read_part(&deck.package.main.clone(), Role::Master, None)?;
        Ok(deck.builder.finish(Encoding::Utf8, deck.parts, archive::to_stored(bytes)))
    }

    fn write(filler: &Filler<Self::Writer>) -> Result<Vec<u8>, Error> {
        archive::write(filler)
    }
}

impl DeckReader<'_, '_> {
    /// The parts of the slides, in the order in which they are shown.
    fn slides(&mut self) -> Result<Vec<String>, Error> {
        let main = self.package.main.clone();
        let related = self.package.related(&main)?;
        self.package.archive.with_part(&main, |content| {
            let root = xml::parse(content)?;
            let part = |slide: &Element| {
                let id = slide.prefixed_attribute("id")?;
                related.iter().find(|link| link.id == id).map(|link| link.part.clone())
            };
            Ok(root.all("sldIdLst").flat_map(Element::elements).filter_map(part).collect())
        })
    }

    fn read_part(&mut self, name: &str, role: Role, slide: Option<u32>) -> Result<(), Error> {
        if !self.read.insert(name.into()) {
            return Ok(());
        }
        self.builder.place = Place { role, slide, ..Place::default() };
        let part = self.package.archive.scan(name, |template, root| {
            if let Some(flag) = drawing::direction_flag(&self.builder).filter(|_| root.name == "presentation")
            {
                template.set_attribute(root, "rtl", Some(flag));
            }
            Graphics { builder: &mut self.builder, template, values: &mut self.values }.visit(root)
        })?;
        self.parts.extend(part);
        Ok(())
    }
}
