//! The parts of a Word document that hold text.

use text::Role;

use super::styles::Styles;
use crate::documents::office::graphics::GRAPHIC_TYPES;
use crate::documents::office::package::Package;
use crate::error::Error;
use crate::xml;

const STYLES: &str = "ml.styles+xml";
/// How the content types of the other parts that may change end, in the order in which a translator meets them.
const TEXT_PARTS: [(&[&str], PartKind, Role); 9] = [
    (&[".footnotes+xml"], PartKind::Story, Role::Footnote),
    (&[".endnotes+xml"], PartKind::Story, Role::Footnote),
    (&[".header+xml"], PartKind::Story, Role::Margin),
    (&[".footer+xml"], PartKind::Story, Role::Margin),
    (&["ml.comments+xml"], PartKind::Story, Role::Comment),
    (&GRAPHIC_TYPES, PartKind::Graphic, Role::Chart),
    (&[".glossary+xml"], PartKind::Story, Role::Label),
    (&["ml.numbering+xml"], PartKind::Story, Role::Label),
    (&[STYLES], PartKind::Styles, Role::Body),
];

/// What a part of the archive holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PartKind {
    /// Text in Word's own markup.
    Story,
    /// A chart or SmartArt.
    Graphic,
    Styles,
}

pub(super) fn open(bytes: &[u8]) -> Result<Package<'_>, Error> {
    Package::open(bytes, "a Word document", &["word"])
}

/// Each part that may hold text, the main one first.
pub(super) fn with_text(package: &Package) -> Vec<(PartKind, Role, String)> {
    let mut parts = vec![(PartKind::Story, Role::Body, package.main.clone())];
    for (endings, kind, role) in TEXT_PARTS {
        let names = endings.iter().flat_map(|ending| package.of_types(&[ending]));
        let own = names.filter(|name| kind == PartKind::Graphic || package.types[name].contains("word"));
        parts.extend(own.map(|name| (kind, role, name)));
    }
    parts
}

/// The styles of the main part. Building blocks have their own, under a longer name.
pub(super) fn styles(package: &mut Package) -> Result<Styles, Error> {
    match package.of_types(&[STYLES]).first() {
        Some(name) => package.archive.with_part(name, |content| Ok(Styles::new(&xml::parse(content)?))),
        None => Ok(Styles::default()),
    }
}

/// The parts that fields and content controls take their values from.
pub(super) fn stores(package: &Package) -> Vec<String> {
    let is_store = |name: &str| {
        name.ends_with(".xml") && (name.starts_with("docprops/") || name.starts_with("customxml/item"))
    };
    package.archive.names(is_store)
}
