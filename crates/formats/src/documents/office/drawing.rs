//! The paragraphs of slides, charts, SmartArt and other drawings.

use text::Direction;

use super::{Builder, OfficeWriter};
use crate::error::Error;
use crate::inline::Inline;
use crate::inline::runs::{FlatRuns, Piece, Run};
use crate::inline::scripts::Level;
use crate::template::Template;
use crate::xml::{self, Element, with_attribute};

/// Reads a paragraph. With `is_left_aligned`, nothing around it gives it an alignment.
pub(super) fn read(
    builder: &mut Builder,
    template: &mut Template,
    paragraph: &Element,
    is_left_aligned: bool,
) -> Result<(), Error> {
    let prefix = paragraph.prefix;
    if paragraph.child("r").is_none() {
        return Ok(());
    }
    let piece = |child: &Element| match child.name {
        "r" => Piece::Run(Run {
            text: child.child("t").map(Element::text).unwrap_or_default(),
            start: format!("<{prefix}r>{}<{prefix}t>", formatting(builder, template, child)),
            level: level(child),
            is_link: child.child("rPr").is_some_and(|own| own.child("hlinkClick").is_some()),
        }),
        "br" => Piece::Markup(Inline::LineBreak(child.markup().into())),
        _ => Piece::Markup(Inline::Word(template.get(child.outer.clone()))),
    };
    let pieces = paragraph.elements().filter(|child| !matches!(child.name, "pPr" | "endParaRPr")).map(piece);
    let end = format!("</{prefix}t></{prefix}r>");
    let (runs, inlines) = FlatRuns::read(pieces.collect(), end, &builder.options.from, xml::escape);
    let side = (is_left_aligned && builder.direction() == Some(Direction::Rtl)).then_some("r");
    let properties = match (paragraph.child("pPr"), direction_flag(builder)) {
        (Some(own), _) => {
            if own.attribute("algn").is_none() {
                template.set_attribute(own, "algn", side);
            }
            template.get(own.outer.clone())
        }
        (None, Some(flag)) => with_attribute(&format!("<{prefix}pPr rtl=\"{flag}\"/>"), "algn", side),
        (None, None) => String::new(),
    };
    let start = paragraph.start_tag() + &properties;
    let end = paragraph.child("endParaRPr").map_or("", Element::markup).to_owned() + &paragraph.end_tag();
    // The direction is set even if the text stays, as that of a name does.
    if paragraph.child("pPr").is_none() && !properties.is_empty() {
        template.replace(paragraph.head(), start.clone());
    }
    let mut cut = builder.sentences(&inlines, |_| true);
    cut.gaps[0].insert(0, Inline::Lone(start));
    cut.gaps[cut.sentences.len()].push(Inline::Lone(end));
    builder.paragraph(template, paragraph.outer.clone(), cut, OfficeWriter::Drawing(runs))
}

/// Gives the properties of a paragraph, a list's level or a table the target's direction. Alignment here is by left
/// and right, and does not follow the direction by itself.
pub(super) fn set_direction(builder: &Builder, template: &mut Template, properties: &Element) {
    let Some(flag) = direction_flag(builder) else { return };
    template.set_attribute(properties, "rtl", Some(flag));
    match properties.attribute("algn") {
        Some("l") if builder.is_mirrored() => template.set_attribute(properties, "algn", Some("r")),
        Some("r") if builder.is_mirrored() => template.set_attribute(properties, "algn", Some("l")),
        _ => {}
    }
}

pub(super) fn direction_flag(builder: &Builder) -> Option<&'static str> {
    builder.direction().map(|direction| if direction == Direction::Rtl { "1" } else { "0" })
}

fn level(run: &Element) -> Option<Level> {
    let shift: f32 = run.child("rPr")?.attribute("baseline")?.trim_end_matches('%').parse().ok()?;
    (shift != 0.0).then_some(if shift > 0.0 { Level::Raised } else { Level::Lowered })
}

/// A run's properties in the target language and without the spelling checker's marks, so that runs which look alike
/// are equal.
fn formatting(builder: &Builder, template: &Template, run: &Element) -> String {
    let (mut tag, rest) = match run.child("rPr") {
        Some(own) => (own.raw_start_tag().into(), template.get(own.inner.start..own.outer.end)),
        None => (format!("<{}rPr/>", run.prefix), String::new()),
    };
    for name in ["lang", "altLang", "dirty", "err", "smtClean", "noProof"] {
        tag = with_attribute(&tag, name, None);
    }
    with_attribute(&tag, "lang", Some(builder.to().unwrap_or(&builder.options.from).tag())) + &rest
}
