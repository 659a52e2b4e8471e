//! Giving OpenDocument's styles the target's language and direction.

use text::{Direction, Language};

use crate::documents::office::Builder;
use crate::documents::scripts::is_complex;
use crate::template::Template;
use crate::xml::{Element, with_attribute};

/// The properties that say how text looks, each with its counterpart for complex scripts.
const LOOK: [(&str, &str); 3] = [
    ("font-size", "style:font-size-complex"),
    ("font-weight", "style:font-weight-complex"),
    ("font-style", "style:font-style-complex"),
];

pub(super) fn adapt(builder: &Builder, template: &mut Template, root: &Element) {
    let Some(to) = builder.to() else { return };
    let mode =
        builder.direction().map(|direction| if direction == Direction::Rtl { "rl-tb" } else { "lr-tb" });
    let lists = root.elements().filter(|child| child.name.ends_with("styles"));
    for style in lists.flat_map(Element::elements) {
        let is_default = style.name == "default-style";
        // Cells align by what they hold, and every other style takes its alignment from the default.
        let is_root = is_default && style.attribute("family") != Some("table-cell");
        for properties in style.elements() {
            let own_mode = properties.attribute("writing-mode");
            match properties.name {
                "text-properties" => adapt_text(template, properties, &builder.options.from, to, is_default),
                // Vertical text stays as it is.
                _ if mode.is_none()
                    || own_mode.is_some_and(|own| own.starts_with("tb") || own.starts_with("bt")) => {}
                "paragraph-properties"
                | "table-properties"
                | "page-layout-properties"
                | "section-properties" => {
                    template.set_attribute(properties, "style:writing-mode", mode);
                    if let Some(side) = alignment(
                        builder,
                        properties.attribute("text-align"),
                        is_root && properties.name == "paragraph-properties",
                    ) {
                        template.set_attribute(properties, "fo:text-align", Some(side));
                    }
                }
                _ => {}
            }
        }
        let has_paragraphs = matches!(
            style.attribute("family"),
            Some("paragraph" | "graphic" | "presentation" | "table-cell")
        );
        if let Some(mode) = mode.filter(|_| has_paragraphs && style.child("paragraph-properties").is_none())
            && style.attribute("parent-style-name").is_none()
            && !style.inner.is_empty()
        {
            let at = style.child("text-properties").map_or(style.inner.end, |next| next.outer.start);
            let tag = format!("<style:paragraph-properties style:writing-mode=\"{mode}\"/>");
            template
                .replace(at..at, with_attribute(&tag, "fo:text-align", alignment(builder, None, is_root)));
        }
    }
}

/// The mirror image of an alignment, if it has one. LibreOffice takes `start` for left in either direction.
fn alignment(builder: &Builder, own: Option<&str>, is_root: bool) -> Option<&'static str> {
    match own.or(is_root.then_some("start")).filter(|_| builder.is_mirrored())? {
        "start" | "left" if builder.direction() == Some(Direction::Rtl) => Some("end"),
        "end" | "right" => Some("start"),
        _ => None,
    }
}

fn adapt_text(
    template: &mut Template,
    properties: &Element,
    from: &Language,
    to: &Language,
    is_default: bool,
) {
    if is_complex(to) && !is_complex(from) {
        for (simple, complex) in LOOK {
            if let Some(value) = properties.attribute(simple) {
                template.set_attribute(properties, complex, Some(value));
            }
        }
    }
    // Words in a third language keep theirs.
    let is_source = |name| properties.attribute(name) == Some(from.code());
    if is_default || is_source("language") || is_source("language-complex") {
        let [language, country] = if is_complex(to) {
            ["style:language-complex", "style:country-complex"]
        } else {
            ["fo:language", "fo:country"]
        };
        template.set_attribute(properties, language, Some(to.code()));
        template.set_attribute(properties, country, Some(to.region().unwrap_or("none")));
    }
}
