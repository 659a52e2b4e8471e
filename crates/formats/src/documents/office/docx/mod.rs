//! Word documents.

mod atom;
mod controls;
mod copies;
mod fields;
mod paragraph;
mod parts;
mod properties;
mod ranges;
mod runs;
mod scripts;
mod styles;
mod text_index;
mod walk;

use text::Place;

use self::parts::PartKind;
pub(crate) use self::runs::Runs;
use self::walk::DocumentContext;
use super::{Builder, OfficeWriter};
use crate::archive;
use crate::builder::Parsed;
use crate::document_format::{Container, DocumentFormat};
use crate::encoding::Encoding;
use crate::error::Error;
use crate::filling::Filler;
use crate::options::ReadOptions;

/// Word documents and templates.
pub(crate) struct Docx;

impl DocumentFormat for Docx {
    type Writer = OfficeWriter;

    const EXTENSIONS: &[&str] = &["docx", "docm", "dotx"];
    const CONTAINER: Container = Container::Archive;

    fn read(bytes: &[u8], options: &ReadOptions) -> Result<Parsed<Self::Writer>, Error> {
        let mut builder = Builder::new(options);
        let mut package = parts::open(bytes)?;
        let mut context = DocumentContext::new(parts::styles(&mut package)?);
        let mut templates = Vec::new();
        for (kind, role, name) in parts::with_text(&package) {
            builder.place = Place { role, ..Place::default() };
            templates.extend(package.archive.scan(&name, |template, root| {
                if kind == PartKind::Styles {
                    runs::adapt_styles(&builder, template, root);
                    return Ok(());
                }
                walk::scan(&mut builder, template, &mut context, root, kind)
            })?);
        }
        for what in context.left_out {
            builder.leave_out(what);
        }
        Ok(builder.finish(Encoding::Utf8, templates, archive::to_stored(bytes)))
    }

    fn write(filler: &Filler<Self::Writer>) -> Result<Vec<u8>, Error> {
        let (bytes, mut translated) = archive::translated(filler)?;
        let mut package = parts::open(&bytes)?;
        copies::update(&mut package, &mut translated)?;
        package.archive.with_parts(&translated)
    }
}
