//! The inline elements of XLIFF and TMX.

use crate::inline::{Inline, Paragraph};
use crate::xml::{Element, Node};

/// Elements around text that is to be translated.
const ENCLOSING: [&str; 4] = ["g", "pc", "mrk", "hi"];

pub(crate) fn inlines(parent: &Element) -> Vec<Inline> {
    let mut paragraph = Paragraph::default();
    read(parent, &mut paragraph);
    paragraph.finish()
}

fn read(parent: &Element, paragraph: &mut Paragraph) {
    for node in &parent.children {
        let element = match node {
            Node::Element(element) => element,
            Node::Text(text) => {
                paragraph.text(text);
                continue;
            }
        };
        let link = || {
            ["rid", "startRef", "i", "id"]
                .into_iter()
                .find_map(|name| element.attribute(name))
                .unwrap_or_default()
        };
        let is_protected =
            element.attribute("translate") == Some("no") || element.attribute("mtype") == Some("protected");
        let markup = element.markup().into();
        match element.name {
            "bpt" | "bx" | "sc" | "sm" => paragraph.open(link(), markup),
            "ept" | "ex" | "ec" | "em" => paragraph.close(link(), markup),
            name if ENCLOSING.contains(&name) && !is_protected && !element.inner.is_empty() => {
                paragraph
                    .enclose(element.start_tag(), element.end_tag(), |paragraph| read(element, paragraph));
            }
            _ => paragraph.push(Inline::Lone(markup)),
        }
    }
}
