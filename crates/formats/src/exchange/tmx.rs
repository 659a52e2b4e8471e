//! TMX 1.1 to 1.4 in, and 1.4 out.

use std::fmt::Write;

use knowledge::Unit;
use text::{Language, TagKind, TaggedText};

use super::{Collected, LanguagePair, sorted_by};
use crate::error::Error;
use crate::inline;
use crate::xml::{self, Element, escape};

const HEADER_ATTRIBUTES: [&str; 7] =
    ["creationtool", "creationtoolversion", "segtype", "o-tmf", "adminlang", "srclang", "datatype"];
/// The property that holds a unit's context.
const CONTEXT: &str = "x-tarjuman-context";
/// The property that holds the source before a unit's, as memoQ names it.
const PRECEDING_SOURCE: &str = "x-context-pre";
/// The property that holds only a hash of that source, which may be of a segment that is not to be passed on.
const PRECEDING_KEY: &str = "x-tarjuman-preceding";

pub(super) fn read(content: &str, pair: &mut LanguagePair) -> Result<Collected<Unit>, Error> {
    let mut collected = Collected::new();
    let mut times = Vec::new();
    let root = xml::parse_with(content, |element| {
        if element.name != "tu" {
            return Ok(false);
        }
        match unit(element, pair)? {
            Ok((unit, time)) => {
                collected.entries.push(unit);
                times.push(time);
            }
            Err(reason) => collected.skip(reason, content, element.outer.start),
        }
        Ok(true)
    })?;
    if root.name != "tmx" {
        return Err(Error::foreign("TMX", format!("its root element is <{}>", root.name)));
    }
    collected.entries = sorted_by(collected.entries, &times);
    let is_missing = |name: &&str| root.child("header").is_none_or(|header| header.attribute(name).is_none());
    let missing: Vec<&str> = HEADER_ATTRIBUTES.into_iter().filter(is_missing).collect();
    if !missing.is_empty() {
        collected
            .warnings
            .push(format!("has a header without {}; its units are read all the same", missing.join(", ")));
    }
    Ok(collected)
}

/// When a unit or one of its texts was last changed, as the number YYYYMMDDhhmmss. It is 0 if the file does not say.
fn change_time(element: &Element) -> u64 {
    let time = |name| {
        let digits: String = element.attribute(name)?.chars().filter(char::is_ascii_digit).take(14).collect();
        format!("{digits:0<14}").parse().ok()
    };
    time("changedate").or_else(|| time("creationdate")).unwrap_or(0)
}

/// A unit and its [`change_time`]. The inner error is a reason to skip it.
fn unit(element: &Element, pair: &mut LanguagePair) -> Result<Result<(Unit, u64), String>, Error> {
    let variants: Vec<_> = element
        .all("tuv")
        .filter_map(|variant| variant.attribute("lang").zip(variant.child("seg").and(Some(variant))))
        .collect();
    let chosen = match pair.choose(&variants) {
        Ok(chosen) => chosen,
        Err(reason) => return Ok(Err(reason)),
    };
    // A unit's own date also moves when another of its languages is changed, so its texts' dates come first.
    let [source_time, target_time] = chosen.map(change_time);
    let has_own_date = chosen[1].attribute("changedate").is_some();
    let time = source_time.max(target_time).max(if has_own_date { 0 } else { change_time(element) });
    let [source, target] = chosen
        .map(|variant| inline::trim(inline::xml_codes::inlines(variant.child("seg").unwrap_or(variant))).1);
    let source = inline::to_tagged(source, &TaggedText::default())?;
    let target = inline::to_tagged(target, &source)?;
    if source.is_blank() || target.is_blank() {
        return Ok(Err("an empty text".into()));
    }
    let property = |kind: &str| {
        let mut properties = element.all("prop").chain(chosen[0].all("prop"));
        properties.find(|property| property.attribute("type") == Some(kind)).map(Element::text)
    };
    let author = ["changeid", "creationid"]
        .into_iter()
        .find_map(|name| chosen[1].attribute(name).or(element.attribute(name)));
    let of_source = || {
        let markup = property(PRECEDING_SOURCE)?;
        let source = xml::parse(&markup).map_or(markup.clone(), |segment| segment.text());
        Some(knowledge::source_key(&source, pair.from))
    };
    let unit = Unit {
        context: property(CONTEXT).unwrap_or_default(),
        author: author.unwrap_or_default().into(),
        changed_at: iso_time(time),
        preceding: property(PRECEDING_KEY).and_then(|key| key.parse().ok()).or_else(of_source),
        ..Unit::new(source, target)
    };
    Ok(Ok((unit, time)))
}

/// A [`change_time`] as ISO 8601, or an empty string.
fn iso_time(time: u64) -> String {
    let digits = time.to_string();
    if digits.len() != 14 {
        return String::new();
    }
    let part = |start: usize| &digits[start..start + 2];
    format!("{}-{}-{}T{}:{}:{}Z", &digits[..4], part(4), part(6), part(8), part(10), part(12))
}

pub(super) fn write(units: &[Unit], from: &Language, to: &Language) -> String {
    let mut file = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<tmx version=\"1.4\">\n  <header creationtool=\"Tarjuman\" \
         creationtoolversion=\"{}\" segtype=\"sentence\" o-tmf=\"Tarjuman\" adminlang=\"en\" srclang=\"{from}\" datatype=\"unknown\"/>\n  <body>\n",
        env!("CARGO_PKG_VERSION")
    );
    for Unit { source, target, context, author, changed_at, preceding, .. } in units {
        file += "    <tu";
        let date = changed_at.replace(['-', ':'], "");
        for (name, value) in
            [("creationdate", &date), ("creationid", author), ("changedate", &date), ("changeid", author)]
        {
            if !value.is_empty() {
                write!(file, " {name}={}", xml::quoted(value)).ok();
            }
        }
        file += ">\n";
        if let Some(key) = preceding {
            writeln!(file, "      <prop type=\"{PRECEDING_KEY}\">{key}</prop>").ok();
        }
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

/// The content of a `<seg>`. A tag that came from a TMX keeps its code; another format's markup means nothing to the
/// next tool.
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
