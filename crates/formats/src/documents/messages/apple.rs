//! Apple's `.strings`, and the plurals of `.stringsdict`.

use std::sync::LazyLock;

use regex::Regex;

use super::tree::{Entry, Group, Message, Value};
use super::writer::{Syntax, unescaped};
use crate::error::Error;
use crate::xml::{self, Element};

/// A comment, or a key with its value. A quoted key may stand alone, and is then its own value.
static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?sx) \A \s* (?: /\* (?<comment> .*? ) \*/ | // (?<line> [^\r\n]* )
            | (?<key> " (?: [^"\\] | \\. )* " | [\w.$:-]+ ) \s* (?: = \s* (?<value> " (?: [^"\\] | \\. )* " | [\w.$:-]+ ) \s* )? ; )"#,
    )
    .expect("the pattern is valid")
});

pub(super) fn parse_strings(content: &str) -> Result<Group, Error> {
    let mut entries = Vec::new();
    let mut note = None;
    let mut done = 0;
    while !content[done..].trim_start().is_empty() {
        let rest = &content[done..];
        let at = content.len() - rest.trim_start().len();
        let found = STATEMENT
            .captures(rest)
            .ok_or_else(|| Error::damaged(content, at, "\"key\" = \"value\"; is expected"))?;
        let place = |name| found.name(name).map(|part| done + part.start()..done + part.end());
        let end = done + found.get_match().end();
        match place("key") {
            Some(key_place) => {
                let message = |place: std::ops::Range<usize>| {
                    Message::plain(place.clone(), &unquoted(&content[place]), Syntax::Apple)
                };
                let value = place("value").map_or(Value::Other, |place| Value::Text(message(place)));
                let entry = Entry {
                    key: unquoted(&found["key"]),
                    key_place,
                    place: at..end,
                    note: note.take(),
                    value,
                };
                entries.push(entry);
            }
            None => {
                let comment = found.name("comment").or(found.name("line")).map(|text| text.as_str().trim());
                note = comment.filter(|text| !text.starts_with("No comment provided")).map(str::to_owned);
            }
        }
        done = end;
    }
    Ok(Group { entries, has_commas: false })
}

fn unquoted(markup: &str) -> String {
    let inner = markup.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let mut letters = inner.unwrap_or(markup).chars();
    let mut text = String::new();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => text += &unescaped(&mut letters),
            _ => text.push(letter),
        }
    }
    text
}

pub(super) fn parse_dictionary(content: &str) -> Result<Group, Error> {
    let root = xml::parse(content)?;
    let dictionary = root.child("dict").filter(|_| root.name == "plist");
    dictionary
        .map(group)
        .ok_or_else(|| Error::foreign("a .stringsdict file", "it has no <plist> with a <dict>"))
}

fn group(dictionary: &Element) -> Group {
    let elements: Vec<&Element> = dictionary.elements().collect();
    let entry = |pair: &[&Element]| {
        let value = match pair[1].name {
            "dict" => Value::Group(group(pair[1])),
            "string" if !pair[1].inner.is_empty() => {
                Value::Text(Message::plain(pair[1].inner.clone(), &pair[1].text(), Syntax::PropertyList))
            }
            _ => Value::Other,
        };
        let place = pair[0].outer.start..pair[1].outer.end;
        Entry { key: pair[0].text(), key_place: pair[0].inner.clone(), place, note: None, value }
    };
    Group { entries: elements.chunks_exact(2).map(entry).collect(), has_commas: false }
}
