//! Android's string resources: strings, arrays and plurals.

use super::tree::{Entry, Group, Message, Value};
use super::writer::{Syntax, unescaped};
use crate::error::Error;
use crate::inline::{self, Inline};
use crate::xml::{self, Element, Node};

pub(super) fn parse(content: &str) -> Result<Group, Error> {
    let root = xml::parse(content)?;
    if root.name != "resources" {
        let cause =
            format!("its root element is <{}>. No other XML is read by the extension .xml", root.name);
        return Err(Error::foreign("a file of Android's string resources", cause));
    }
    Ok(group(content, &root))
}

fn group(content: &str, parent: &Element) -> Group {
    let mut entries = Vec::new();
    let mut done = parent.inner.start;
    for (index, element) in parent.elements().enumerate() {
        let is_resource = parent.name == "resources";
        let value = match element.name {
            _ if element.attribute("translatable") == Some("false") => Value::Other,
            "string-array" | "plurals" if is_resource => Value::Group(group(content, element)),
            "string" => message(element),
            "item" if !is_resource || element.attribute("type") == Some("string") => message(element),
            _ => Value::Other,
        };
        let name = if element.attribute("quantity").is_some() { "quantity" } else { "name" };
        entries.push(Entry {
            key: element.attribute(name).map_or(index.to_string(), str::to_owned),
            key_place: element.value_place(name).unwrap_or(element.head()),
            place: element.outer.clone(),
            note: last_comment(&content[done..element.outer.start]),
            value,
        });
        done = element.outer.end;
    }
    Group { entries, has_commas: false }
}

fn last_comment(markup: &str) -> Option<String> {
    Some(markup.trim_end().strip_suffix("-->")?.rsplit_once("<!--")?.1.trim().into())
}

fn message(element: &Element) -> Value {
    if element.inner.is_empty() || element.text().trim_start().starts_with(['@', '?']) {
        return Value::Other;
    }
    let mut reader = StringReader { inlines: Vec::new(), is_quoted: false, follows_space: true };
    reader.read(element);
    if let Some(Inline::Text(last)) = reader.inlines.last_mut().filter(|_| reader.follows_space) {
        last.pop();
    }
    Value::Text(Message { place: element.inner.clone(), inlines: reader.inlines, syntax: Syntax::Android })
}

struct StringReader {
    inlines: Vec<Inline>,
    /// Whether a double quote is open, within which white space counts.
    is_quoted: bool,
    /// Whether the last character was white space that stands for any amount of it.
    follows_space: bool,
}

impl StringReader {
    fn read(&mut self, parent: &Element) {
        for node in &parent.children {
            match node {
                Node::Text(text) => self.add_text(text),
                // `xliff:g` marks what must not be translated.
                Node::Element(element) if element.name == "g" || element.inner.is_empty() => {
                    self.inlines.push(Inline::Word(element.markup().into()));
                    self.follows_space = false;
                }
                Node::Element(element) => {
                    self.inlines.push(Inline::Open(element.start_tag()));
                    self.read(element);
                    self.inlines.push(Inline::Close(element.end_tag()));
                }
            }
        }
    }

    fn add_text(&mut self, markup: &str) {
        let mut text = String::new();
        let mut letters = markup.chars();
        while let Some(letter) = letters.next() {
            let is_space = letter.is_ascii_whitespace() && !self.is_quoted;
            match letter {
                '"' => self.is_quoted = !self.is_quoted,
                '\\' => text += &unescaped(&mut letters),
                _ if is_space && self.follows_space => {}
                _ => text.push(if is_space { ' ' } else { letter }),
            }
            self.follows_space = is_space;
        }
        inline::push(&mut self.inlines, Inline::Text(text));
    }
}
