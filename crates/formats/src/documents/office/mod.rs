//! Office documents: Word, Excel and PowerPoint, their OpenDocument counterparts, and a PDF's text as Word's.
//!
//! The parts that hold text become templates, and the rest of the archive is copied on export.

pub(super) mod docx;
mod drawing;
mod formulas;
mod graphics;
pub(super) mod odf;
mod package;
pub(super) mod pdf;
pub(super) mod pptx;
mod values;
pub(crate) mod xlsx;

use serde::{Deserialize, Serialize};
use text::TaggedText;

use self::docx::Runs;
use crate::filling::ParagraphWriter;
use crate::inline::runs::FlatRuns;
use crate::inline::{self, Inline};
use crate::{builder, xml};

type Builder<'a> = builder::Builder<'a, OfficeWriter>;

/// How a piece of an office document is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OfficeWriter {
    /// A paragraph of Word's own.
    Word(Runs),
    /// A paragraph of a slide, a chart or a drawing.
    Drawing(FlatRuns),
    /// The same in a project of format 8 or older, where each tag ends one run and starts the next.
    Xml,
    /// Text that can have no formatting, such as an attribute's value.
    XmlValue,
    /// The text of a cell, or of a comment on one.
    Cell(FlatRuns),
    /// The header or the footer of a sheet.
    SheetMargin,
    /// A paragraph of OpenDocument.
    OpenDocument,
}

impl ParagraphWriter for OfficeWriter {
    fn write(&self, inlines: &[Inline]) -> String {
        match self {
            Self::Word(runs) => runs.write(inlines),
            Self::Drawing(runs) => runs.write(inlines, xml::escape),
            Self::Xml => inline::write(inlines, xml::escape),
            Self::XmlValue => inline::write(inlines, xml::escape_value),
            Self::Cell(runs) => runs.write(inlines, xlsx::escape),
            Self::SheetMargin => inline::write(inlines, |text| xlsx::escape(&text.replace('&', "&&"))),
            Self::OpenDocument => inline::write(inlines, odf::escape),
        }
    }

    fn inlines(&self, target: &TaggedText, source: &TaggedText) -> Vec<Inline> {
        match self {
            Self::Xml => inline::ranges::from_tagged(target, source, false),
            Self::OpenDocument => inline::ranges::from_tagged(target, source, true),
            _ => inline::from_tagged(target, source, true),
        }
    }

    /// A paragraph whose direction may change needs new properties, even if its text stays.
    fn rewrites_copies(&self) -> bool {
        matches!(self, Self::Word(runs) if runs.direction.is_some())
    }
}
