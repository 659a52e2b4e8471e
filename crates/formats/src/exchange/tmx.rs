//! TMX 1.1 to 1.4 in, and 1.4 out.

use std::fmt::Write;

use knowledge::Unit;
use text::{Language, TagKind, TaggedText};

use super::{Collected, Pair};
use crate::xml::{self, Element, escape};
use crate::{Error, inline, xliff};

const HEADER_ATTRIBUTES: [&str; 7] =
    ["creationtool", "creationtoolversion", "segtype", "o-tmf", "adminlang", "srclang", "datatype"];
/// The property that holds a unit's context.
const CONTEXT: &str = "x-tarjuman-context";

pub(super) fn read(content: &str, pair: &mut Pair) -> Result<Collected<Unit>, Error> {
    let mut collected = Collected::new();
    let root = xml::parse_with(content, |element| {
        if element.name != "tu" {
            return Ok(false);
        }
        match unit(element, pair)? {
            Ok(unit) => collected.entries.push(unit),
            Err(reason) => collected.skip(reason, content, element.outer.start),
        }
        Ok(true)
    })?;
    if root.name != "tmx" {
        return Err(Error::foreign("TMX", format!("its root element is <{}>", root.name)));
    }
    let is_missing = |name: &&str| root.child("header").is_none_or(|header| header.attribute(name).is_none());
    let missing: Vec<&str> = HEADER_ATTRIBUTES.into_iter().filter(is_missing).collect();
    if !missing.is_empty() {
        collected
            .warnings
            .push(format!("has a header without {}; its units are read all the same", missing.join(", ")));
    }
    Ok(collected)
}

/// The inner error is a reason to skip the unit.
fn unit(element: &Element, pair: &mut Pair) -> Result<Result<Unit, String>, Error> {
    let variants: Vec<_> = element
        .all("tuv")
        .filter_map(|variant| variant.attribute("lang").zip(variant.child("seg")))
        .collect();
    let [source, target] = match pair.choose(&variants) {
        Ok(segments) => segments.map(|segment| inline::trim(xliff::inlines(segment)).1),
        Err(reason) => return Ok(Err(reason)),
    };
    let source = inline::to_tagged(source, &TaggedText::default())?;
    let target = inline::to_tagged(target, &source)?;
    if source.is_blank() || target.is_blank() {
        return Ok(Err("an empty text".into()));
    }
    let context = element.all("prop").find(|property| property.attribute("type") == Some(CONTEXT));
    Ok(Ok(Unit { context: context.map(Element::text).unwrap_or_default(), ..Unit::new(source, target) }))
}

pub(super) fn write(units: &[Unit], from: &Language, to: &Language) -> String {
    let mut file = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<tmx version=\"1.4\">\n  <header creationtool=\"Tarjuman\" \
         creationtoolversion=\"{}\" segtype=\"sentence\" o-tmf=\"Tarjuman\" adminlang=\"en\" srclang=\"{from}\" datatype=\"unknown\"/>\n  <body>\n",
        env!("CARGO_PKG_VERSION")
    );
    for Unit { source, target, context, .. } in units {
        file += "    <tu>\n";
        if !context.is_empty() {
            writeln!(file, "      <prop type=\"{CONTEXT}\">{}</prop>", escape(context)).ok();
        }
        for (language, text) in [(from, source), (to, target)] {
            writeln!(file, "      <tuv xml:lang=\"{language}\"><seg>{}</seg></tuv>", segment(text)).ok();
        }
        file += "    </tu>\n";
    }
    file + "  </body>\n</tmx>\n"
}

/// A tag that came from a TMX keeps its code. Another format's markup means nothing to the next tool.
fn segment(text: &TaggedText) -> String {
    let mut own = text.clone();
    for tag in &mut own.tags {
        let is_code = ["<bpt", "<ept", "<ph", "<it", "<ut"].iter().any(|start| tag.markup.starts_with(start));
        let code = xml::parse(&tag.markup)
            .ok()
            .filter(|_| is_code)
            .map(|element| escape(&element.text()))
            .unwrap_or_default();
        let number = tag.number();
        tag.markup = match tag.kind {
            TagKind::Open => format!("<bpt i=\"{number}\" x=\"{number}\">{code}</bpt>"),
            TagKind::Close => format!("<ept i=\"{number}\">{code}</ept>"),
            TagKind::LineBreak => "\n".into(),
            _ => format!("<ph x=\"{number}\">{code}</ph>"),
        };
    }
    inline::write(&inline::from_tagged(&own, &own, false), escape)
}
