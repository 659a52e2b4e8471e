//! XML as a tree that knows where each element lies in the text. No entity of a DTD is ever resolved.

use std::ops::Range;
use std::sync::LazyLock;

use quick_xml::escape::{partial_escape, resolve_xml_entity};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use regex::Regex;

use crate::error::Error;
use crate::limits::{MAX_DEPTH, MAX_ELEMENTS};

/// An element, with the byte ranges that it takes in the text.
pub(crate) struct Element<'a> {
    /// The namespace prefix with its colon, or an empty string.
    pub prefix: &'a str,
    pub name: &'a str,
    /// The span of the whole element, with its tags.
    pub outer: Range<usize>,
    /// The span between the tags. For an element that closes itself, it is empty and at the end of `outer`.
    pub inner: Range<usize>,
    pub children: Vec<Node<'a>>,
    attributes: Vec<(String, String)>,
    content: &'a str,
}

pub(crate) enum Node<'a> {
    Element(Element<'a>),
    Text(String),
}

/// Parses a document, and returns its root element.
pub(crate) fn parse(content: &str) -> Result<Element<'_>, Error> {
    parse_with(content, |_| Ok(false))
}

/// Shows each element to `take` as it ends. Those that it takes are left out of the tree, and so of memory.
pub(crate) fn parse_with<'a>(
    content: &'a str,
    mut take: impl FnMut(&Element<'a>) -> Result<bool, Error>,
) -> Result<Element<'a>, Error> {
    // The reader would skip a second byte-order mark without counting it.
    let markup = content.trim_start_matches('\u{FEFF}');
    let mut reader = Reader::from_str(markup);
    let at = |position: u64| content.len() - markup.len() + position as usize;
    // Each open element, with the number of elements that were held before it.
    let mut open: Vec<(Element, usize)> = Vec::new();
    let mut held = 0;
    let mut root: Option<Element> = None;
    loop {
        let start = at(reader.buffer_position());
        let event = reader
            .read_event()
            .map_err(|cause| Error::damaged(content, start.max(at(reader.error_position())), cause))?;
        let place = start..at(reader.buffer_position());
        if let Event::Start(tag) | Event::Empty(tag) = &event {
            open.push((Element::new(content, place.clone(), tag)?, held));
            held += 1;
            if open.len() > MAX_DEPTH {
                return Err(Error::beyond(MAX_DEPTH, "levels of nesting"));
            }
            if held > MAX_ELEMENTS {
                return Err(Error::beyond(MAX_ELEMENTS, "XML elements"));
            }
            if root.is_some() {
                return Err(Error::damaged(content, start, "an element follows the root"));
            }
        }
        match event {
            Event::Empty(_) | Event::End(_) => {
                let Some((mut element, held_before)) = open.pop() else { continue };
                element.inner.end = start.max(element.inner.start);
                element.outer.end = place.end;
                match open.last_mut() {
                    None => root = Some(element),
                    Some(_) if take(&element)? => held = held_before,
                    Some((parent, _)) => parent.children.push(Node::Element(element)),
                }
            }
            Event::Eof => {
                let cause = open.last().map_or("it has no XML element".into(), |(last, _)| {
                    format!("it ends inside <{}>", last.name)
                });
                return root.ok_or_else(|| Error::damaged(content, content.trim_end().len(), cause));
            }
            other => {
                let text = text_of(&other).map_err(|cause| Error::damaged(content, start, cause))?;
                if let Some((parent, _)) = open.last_mut() {
                    parent.add_text(&text);
                }
            }
        }
    }
}

fn text_of(event: &Event) -> Result<String, String> {
    Ok(match event {
        Event::Text(text) => text.xml10_content().into(),
        Event::CData(text) => text.xml10_content().into(),
        Event::GeneralRef(name) => match name.resolve_char_ref().map_err(|cause| cause.to_string())? {
            Some(letter) => letter.into(),
            None => resolve_xml_entity(name)
                .ok_or_else(|| {
                    format!("&{}; is none of XML's own entities, and no other is resolved", &**name)
                })?
                .into(),
        },
        _ => String::new(),
    })
}

impl<'a> Element<'a> {
    fn new(content: &'a str, place: Range<usize>, tag: &BytesStart) -> Result<Self, Error> {
        let full_name = &content[place.start + 1..][..tag.name().0.len()];
        let (prefix, name) = full_name.split_at(full_name.find(':').map_or(0, |colon| colon + 1));
        let read = || -> quick_xml::Result<_> {
            let each = tag.attributes().map(|attribute| {
                let attribute = attribute?;
                Ok((attribute.key.0.into(), attribute.normalized_value(XmlVersion::Explicit1_0)?.into()))
            });
            each.collect()
        };
        let attributes = read().map_err(|cause| Error::damaged(content, place.start, cause))?;
        Ok(Self {
            prefix,
            name,
            inner: place.end..place.end,
            outer: place,
            children: Vec::new(),
            attributes,
            content,
        })
    }

    fn add_text(&mut self, text: &str) {
        match self.children.last_mut() {
            _ if text.is_empty() => {}
            Some(Node::Text(last)) => last.push_str(text),
            _ => self.children.push(Node::Text(text.into())),
        }
    }

    /// The value of the attribute that has this name, whatever its prefix.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(key, _)| key.rsplit(':').next() == Some(name))
            .map(|(_, value)| value.as_str())
    }

    /// The value of the attribute that has this name and some prefix, such as `r:id` beside `id`.
    pub fn prefixed_attribute(&self, name: &str) -> Option<&str> {
        let is_wanted = |key: &str| key.split_once(':').is_some_and(|(_, own)| own == name);
        self.attributes.iter().find(|(key, _)| is_wanted(key)).map(|(_, value)| value.as_str())
    }

    /// Where an attribute's value lies in the text, without its quotes.
    pub fn value_place(&self, name: &str) -> Option<Range<usize>> {
        let (key, _) = self.attributes.iter().find(|(key, _)| key.rsplit(':').next() == Some(name))?;
        let (_, value) = attribute_place(self.raw_start_tag(), key).filter(|(_, value)| value.len() >= 2)?;
        Some(self.outer.start + value.start + 1..self.outer.start + value.end - 1)
    }

    pub fn elements(&self) -> impl Iterator<Item = &Self> {
        self.children
            .iter()
            .filter_map(|node| if let Node::Element(element) = node { Some(element) } else { None })
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.elements().filter(move |element| element.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.all(name).next()
    }

    /// The descendants that `is_wanted` picks, at any depth but not within one another.
    pub fn find(&self, is_wanted: &dyn Fn(&Self) -> bool) -> Vec<&Self> {
        self.elements()
            .flat_map(|element| if is_wanted(element) { vec![element] } else { element.find(is_wanted) })
            .collect()
    }

    /// The text of the element and of all its descendants.
    pub fn text(&self) -> String {
        let texts = self.children.iter().map(|node| match node {
            Node::Element(element) => element.text(),
            Node::Text(text) => text.clone(),
        });
        texts.collect()
    }

    /// Whether the attribute of this name is there and true.
    pub fn has_flag(&self, name: &str) -> bool {
        matches!(self.attribute(name), Some("1" | "true"))
    }

    pub fn markup(&self) -> &'a str {
        &self.content[self.outer.clone()]
    }

    /// The span of the start tag.
    pub fn head(&self) -> Range<usize> {
        self.outer.start..self.inner.start
    }

    pub fn raw_start_tag(&self) -> &'a str {
        &self.content[self.head()]
    }

    /// A start tag that leaves the element open, even if the original closes itself.
    pub fn start_tag(&self) -> String {
        self.raw_start_tag()
            .strip_suffix("/>")
            .map_or_else(|| self.raw_start_tag().into(), |tag| format!("{tag}>"))
    }

    pub fn end_tag(&self) -> String {
        format!("</{}{}>", self.prefix, self.name)
    }
}

/// Escapes an element's text, and leaves out the control characters that XML cannot hold.
pub(crate) fn escape(text: &str) -> String {
    let is_forbidden = |letter| matches!(letter, '\0'..='\x08' | '\x0B' | '\x0C' | '\x0E'..='\x1F' | '\u{FFFE}' | '\u{FFFF}');
    partial_escape(text.replace(is_forbidden, "")).into_owned()
}

/// Escapes text so that it is right in an element, and in an attribute within either kind of quotes.
pub(crate) fn escape_value(text: &str) -> String {
    escape(text).replace('"', "&quot;").replace('\'', "&apos;").replace('\n', "&#10;")
}

pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", escape(text).replace('"', "&quot;"))
}

/// Where an attribute lies in a start tag of XML or HTML: all of it with the space before, and its value with the quotes.
pub(crate) fn attribute_place(tag: &str, name: &str) -> Option<(Range<usize>, Range<usize>)> {
    static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\s*([^\s=/>]+)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)"#).expect("the pattern is valid")
    });
    let found = ATTRIBUTE.captures_iter(tag).find(|found| found[1].eq_ignore_ascii_case(name))?;
    Some((found.get(0)?.range(), found.get(2)?.range()))
}

/// A start tag with an attribute set, or without it.
pub(crate) fn with_attribute(tag: &str, name: &str, value: Option<&str>) -> String {
    let end = tag.trim_end_matches('>').trim_end_matches('/').trim_end().len();
    let place = attribute_place(tag, name).map_or(end..end, |(whole, _)| whole);
    let attribute = value.map(|value| format!(" {name}={}", quoted(value))).unwrap_or_default();
    let rest = &tag[place.end..];
    let gap = if rest.starts_with(char::is_alphabetic) { " " } else { "" };
    [&tag[..place.start], &attribute, gap, rest].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attribute_with_no_space_before_it_is_found_and_changed() {
        let tag = r#"<img alt="a"title="b">"#;
        assert_eq!(with_attribute(tag, "title", Some("c")), r#"<img alt="a" title="c">"#);
        assert_eq!(with_attribute(tag, "alt", None), r#"<img title="b">"#);
    }
}
