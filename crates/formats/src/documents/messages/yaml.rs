//! YAML. A translation is written in double quotes, where no text can be taken for a number, a truth value or a key.

use std::ops::Range;
use std::sync::LazyLock;

use granit_parser::{Event, Parser, ScalarStyle, StructureStyle};
use regex::Regex;

use super::tree::{Entry, Group, Message, Value};
use super::writer::Syntax;
use crate::error::Error;
use crate::limits::MAX_DEPTH;

/// The bare values that are not text. "Yes" and "No" are far more often a button's.
static NO_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"\A(?:(?i:true|false|null|[-+]?\.(?:inf|nan))|0[xo][0-9a-fA-F]+|[-+0-9][-+0-9.:_eETZ]*|:\w+)\z",
    )
    .expect("the pattern is valid")
});
/// The header of a block of text, such as `|-`, at the end of what comes before the block.
static BLOCK_HEADER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[|>][-+0-9]{0,2}(?:[ \t]+#[^\r\n]*)?\s*\z").expect("the pattern is valid"));

/// A mapping or a sequence that has not ended yet.
struct Open {
    group: Group,
    is_mapping: bool,
    start: usize,
    /// The key that waits for its value, and its place.
    key: Option<(String, Range<usize>)>,
}

pub(super) fn parse(content: &str) -> Result<Group, Error> {
    let mut open: Vec<Open> = Vec::new();
    let mut root = Group::default();
    // Where the last key, value or bracket ended.
    let mut done = 0;
    for event in Parser::new_from_str(content) {
        let (event, span) = event.map_err(|cause| Error::Damaged {
            line: cause.marker().line(),
            cause: cause.info().to_string(),
        })?;
        let mut place =
            span.byte_range().filter(|place| content.get(place.clone()).is_some()).unwrap_or(done..done);
        let (value, text) = match event {
            Event::MappingStart { style, .. } | Event::SequenceStart { style, .. } => {
                let is_mapping = matches!(event, Event::MappingStart { .. });
                let group = Group { entries: Vec::new(), has_commas: style == StructureStyle::Flow };
                open.push(Open { group, is_mapping, start: place.start, key: None });
                if open.len() > MAX_DEPTH {
                    return Err(Error::beyond(MAX_DEPTH, "levels of nesting"));
                }
                continue;
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                let Some(ended) = open.pop() else { continue };
                place = ended.start..done.max(ended.start);
                (Value::Group(ended.group), String::new())
            }
            Event::Scalar { value, style, tag, .. } => {
                if matches!(style, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. }) {
                    let before = content.get(done..place.start).unwrap_or_default();
                    let start = BLOCK_HEADER.find(before).map_or(place.start, |header| done + header.start());
                    place = start..start + content[start..place.end].trim_end().len();
                }
                let is_text = tag.is_none()
                    && !value.contains('\0')
                    && !(matches!(style, ScalarStyle::Plain { .. }) && NO_TEXT.is_match(&value));
                let message = Message::plain(place.clone(), &value, Syntax::Json);
                (
                    if is_text && !place.is_empty() { Value::Text(message) } else { Value::Other },
                    value.into_owned(),
                )
            }
            Event::Alias { .. } => (Value::Other, String::new()),
            _ => continue,
        };
        done = done.max(place.end);
        match (open.last_mut(), value) {
            (Some(parent), value) => parent.add(value, text, place),
            (None, Value::Group(document)) => root.entries.extend(document.entries),
            (None, _) => {}
        }
    }
    if root.entries.is_empty() {
        Err(Error::foreign("a file of messages", "it has no keys"))
    } else {
        Ok(root)
    }
}

impl Open {
    /// Adds an item, a key or the value of the last key.
    fn add(&mut self, value: Value, text: String, place: Range<usize>) {
        let (key, key_place) = match self.key.take() {
            Some(key) => key,
            None if self.is_mapping => return self.key = Some((text, place)),
            None => (self.group.entries.len().to_string(), place.start..place.start),
        };
        let place = key_place.start..place.end.max(key_place.end);
        self.group.entries.push(Entry { key, key_place, place, note: None, value });
    }
}
