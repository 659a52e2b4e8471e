//! JSON, with the comments and last commas that some tools allow.

use jsonc_parser::ast::{self, ObjectProp};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::tree::{Entry, Group, Message, Value};
use super::writer::Syntax;
use crate::error::Error;
use crate::limits::MAX_DEPTH;

pub(super) fn parse(content: &str) -> Result<Group, Error> {
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let parsed = parse_to_ast(content, &CollectOptions::default(), &options)
        .map_err(|cause| Error::damaged(content, cause.range().start, cause.kind()))?;
    match parsed.value.as_ref().map(|root| value(root, 0)).transpose()? {
        Some(Value::Group(group)) => Ok(group),
        _ => Err(Error::foreign("a file of messages", "it has no keys")),
    }
}

fn value(json: &ast::Value, depth: usize) -> Result<Value, Error> {
    if depth > MAX_DEPTH {
        return Err(Error::beyond(MAX_DEPTH, "levels of nesting"));
    }
    let property = |property: &ObjectProp| {
        Ok(Entry {
            key: property.name.as_str().into(),
            key_place: property.name.start()..property.name.end(),
            place: property.name.start()..property.value.end(),
            note: None,
            value: value(&property.value, depth + 1)?,
        })
    };
    let item = |(index, item): (usize, &ast::Value)| {
        let place = item.start()..item.end();
        Ok(Entry {
            key: index.to_string(),
            key_place: 0..0,
            place,
            note: None,
            value: value(item, depth + 1)?,
        })
    };
    let entries: Result<Vec<Entry>, Error> = match json {
        ast::Value::StringLit(text) if !text.value.contains('\0') => {
            return Ok(Value::Text(Message::plain(text.start()..text.end(), &text.value, Syntax::Json)));
        }
        ast::Value::Object(object) => object.properties.iter().map(property).collect(),
        ast::Value::Array(array) => array.elements.iter().enumerate().map(item).collect(),
        _ => return Ok(Value::Other),
    };
    Ok(Value::Group(Group { entries: entries?, has_commas: true }))
}
