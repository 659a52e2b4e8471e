//! Finding the text in DrawingML, the markup of slides, shapes, charts and SmartArt.

use text::Role;

use super::values::Values;
use super::{Builder, drawing};
use crate::error::Error;
use crate::template::Template;
use crate::xml::Element;

/// How the content types of charts and SmartArt end.
pub(super) const GRAPHIC_TYPES: [&str; 5] =
    [".chart+xml", ".chartex+xml", ".chartshapes+xml", ".diagramdata+xml", ".diagramdrawing+xml"];

/// A reader of one part's DrawingML.
pub(super) struct Graphics<'a, 'options, 'file> {
    pub builder: &'a mut Builder<'options>,
    pub template: &'a mut Template<'file>,
    pub values: &'a mut Values,
}

impl Graphics<'_, '_, '_> {
    /// Reads an element and all within it.
    pub fn visit(&mut self, element: &Element) -> Result<(), Error> {
        if !self.begin(element)? {
            return Ok(());
        }
        // A master's placeholders, such as "Click to edit", never show on a slide.
        let is_prompt = self.builder.place.role == Role::Master && placeholder(element).is_some();
        let outer = match (element.name, placeholder(element)) {
            ("tr", _) => Some(self.builder.enter_row()),
            (_, Some("title" | "ctrTitle")) => Some(self.builder.enter(Role::Heading)),
            (_, Some("ftr" | "hdr" | "dt")) => Some(self.builder.enter(Role::Margin)),
            _ => None,
        };
        for child in element.elements() {
            if is_prompt {
                self.set_directions(child);
            } else if child.name == "txBody" && is_left_aligned(element, child) {
                self.visit_left_aligned(child)?;
            } else {
                self.visit(child)?;
            }
        }
        if let Some(outer) = outer {
            self.builder.place = outer;
        }
        self.end(element)
    }

    /// Reads what an element holds in itself. Returns whether its children are yet to be read.
    pub fn begin(&mut self, element: &Element) -> Result<bool, Error> {
        if let Some(what) = left_out(element) {
            self.builder.leave_out(what);
            return Ok(false);
        }
        let (labels, attributes): (Vec<&Element>, &[&str]) = match element.name {
            "strCache" | "multiLvlStrCache" | "strLit" | "strDim" => {
                let points = element.find(&|point| point.name == "pt");
                (points.into_iter().map(|point| point.child("v").unwrap_or(point)).collect(), &[])
            }
            "tx" | "txData" => (element.all("v").collect(), &[]),
            "cm" => (element.all("text").collect(), &[]),
            "hlinkClick" => (Vec::new(), &["tooltip"]),
            "docPr" | "cNvPr" => (Vec::new(), &["title", "descr"]),
            "textpath" => (Vec::new(), &["string"]),
            "section" => (Vec::new(), &["name"]),
            "shape" | "rect" | "roundrect" | "oval" | "group" | "image" | "line" => (Vec::new(), &["alt"]),
            _ => (Vec::new(), &[]),
        };
        for label in &labels {
            self.values.read_content(self.builder, self.template, label)?;
        }
        for name in attributes {
            self.values.read_attribute(self.builder, self.template, element, name)?;
        }
        if has_direction(element) {
            drawing::set_direction(self.builder, self.template, element);
        }
        Ok(labels.is_empty())
    }

    /// Reads an element whose children have been read.
    pub fn end(&mut self, element: &Element) -> Result<(), Error> {
        if element.name == "p" { drawing::read(self.builder, self.template, element, false) } else { Ok(()) }
    }

    fn visit_left_aligned(&mut self, body: &Element) -> Result<(), Error> {
        for child in body.elements() {
            child.elements().try_for_each(|inner| self.visit(inner))?;
            if child.name == "p" {
                drawing::read(self.builder, self.template, child, true)?;
            }
        }
        Ok(())
    }

    fn set_directions(&mut self, element: &Element) {
        for properties in element.find(&has_direction) {
            drawing::set_direction(self.builder, self.template, properties);
        }
    }
}

fn has_direction(element: &Element) -> bool {
    matches!(element.name, "pPr" | "tblPr")
        || element.name.starts_with("lvl") && element.name.ends_with("pPr")
}

/// Whether a shape's or a cell's text is on the left for want of any other alignment.
fn is_left_aligned(owner: &Element, body: &Element) -> bool {
    let has_own = body.child("lstStyle").is_some_and(|style| style.markup().contains("algn="));
    matches!(owner.name, "sp" | "tc") && placeholder(owner).is_none() && !has_own
}

/// The type of the placeholder that a shape is.
fn placeholder<'a>(shape: &'a Element) -> Option<&'a str> {
    let own = (shape.name == "sp").then_some(shape)?.child("nvSpPr")?.child("nvPr")?.child("ph")?;
    Some(own.attribute("type").unwrap_or("body"))
}

/// What to call an element whose text is not translated.
fn left_out(element: &Element) -> Option<&'static str> {
    Some(match element.name {
        "dataBinding" => "the stored copies of bound rich text",
        "OLEObject" | "oleObj" => "embedded objects",
        "externalData" => "the workbooks behind charts",
        "oMath" if !element.find(&|inner| inner.name == "nor").is_empty() => "words in equations",
        _ => return None,
    })
}
