//! Word documents: which parts are read, and in what order.

mod atom;
mod controls;
mod copies;
mod drawing;
mod fields;
mod package;
mod paragraph;
mod properties;
mod ranges;
mod runs;
mod scripts;
mod styles;
mod survey;
mod walk;

use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use self::package::{DOCX, Kind, Package};
pub(crate) use self::runs::Runs;
use self::walk::Context;
use crate::inline::REQUIRED;
use crate::{Builder, Document, Encoding, Error, Template, xml};

pub(crate) fn read(bytes: &[u8], mut builder: Builder) -> Result<Document, Error> {
    let mut package = Package::open(bytes)?;
    let mut context = Context::new(package.styles()?);
    let mut parts = Vec::new();
    for (kind, name) in package.parts.clone() {
        let template = package.with_part(&name, |content| {
            // These mark things in stored markup, and XML cannot hold them.
            if let Some(at) = content.find([runs::WITH_FORMATTING, REQUIRED]) {
                return Err(Error::damaged(content, at, "it has a control character"));
            }
            let (mut template, root) = (Template::new(content), xml::parse(content)?);
            match kind {
                Kind::Styles => runs::adapt_styles(&builder, &mut template, &root),
                _ => walk::scan(&mut builder, &mut template, &mut context, &root, kind)?,
            }
            let template = template.finish();
            Ok((kind == Kind::Main || template != content).then_some(template))
        })?;
        parts.extend(template.map(|template| (name, template)));
    }
    builder.warnings.extend(context.warning());
    Ok(builder.finish(Encoding::Utf8, parts, Some(STANDARD.encode(bytes))))
}

/// The archive with these parts in place of its own.
pub(crate) fn pack(archive: &str, parts: HashMap<&str, String>) -> Result<Vec<u8>, Error> {
    let bytes = STANDARD.decode(archive).map_err(|cause| Error::foreign(DOCX, cause))?;
    let mut package = Package::open(&bytes)?;
    let mut parts = parts.into_iter().map(|(name, text)| (name.to_owned(), text)).collect();
    copies::update(&mut package, &mut parts)?;
    package.with_parts(&parts).map_err(|cause| Error::foreign(DOCX, cause))
}
