//! The keys and values of a message file, whatever its syntax, and which of them are messages.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use text::{PluralForm, SegmentMetadata};

use super::writer::{MessageWriter, Syntax};
use super::{Builder, plurals};
use crate::cutting::Cutter;
use crate::error::Error;
use crate::inline::{self, Inline};
use crate::template::Template;

/// A colour, a path or a file's name.
static NO_MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\A(?:#[0-9a-f]{3,8}|\.{0,2}/\S+|\S+\.(?:png|jpe?g|gif|svg|webp|ico|css|js|json|html))\z")
        .expect("the pattern is valid")
});
/// A line end, or a reference to another message or an argument that `text::placeholders` does not know.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?<line>[ \t]*[\r\n]\s*)|%(?:[0-9]+\$)?#@\w+@|\$t\([^()]*\)|\$[A-Za-z_]\w*\$|@(?:\.[a-z]+)?:[\w.-]*\w")
        .expect("the pattern is valid")
});

/// The entries of an object, a list or an element.
#[derive(Default)]
pub(super) struct Group {
    pub entries: Vec<Entry>,
    /// Whether commas part the entries.
    pub has_commas: bool,
}

pub(super) struct Entry {
    /// The entry's key, or its index in a list.
    pub key: String,
    /// Where the key stands. It is empty in a list.
    pub key_place: Range<usize>,
    /// Where the key and the value stand.
    pub place: Range<usize>,
    /// The comment that the file has for the entry.
    pub note: Option<String>,
    pub value: Value,
}

pub(super) enum Value {
    Text(Message),
    Group(Group),
    Other,
}

#[derive(Clone)]
pub(super) struct Message {
    /// What a translation replaces.
    pub place: Range<usize>,
    pub inlines: Vec<Inline>,
    pub syntax: Syntax,
}

pub(super) struct TreeReader<'a, 'options, 'file> {
    pub builder: &'a mut Builder<'options>,
    pub template: &'a mut Template<'file>,
    /// The target's plural forms. There are none if the target is not known.
    pub forms: Vec<PluralForm>,
}

impl Entry {
    pub fn message(&self) -> Option<&Message> {
        if let Value::Text(message) = &self.value { Some(message) } else { None }
    }

    /// The text under `key` in the entry's own group.
    fn text_of(&self, key: &str) -> Option<String> {
        let Value::Group(group) = &self.value else { return None };
        Some(group.entries.iter().find(|entry| entry.key == key)?.message()?.text())
    }
}

impl Message {
    pub fn plain(place: Range<usize>, text: &str, syntax: Syntax) -> Self {
        Self { place, inlines: vec![Inline::Text(text.into())], syntax }
    }

    pub fn text(&self) -> String {
        inline::write(&self.inlines, str::to_owned)
    }
}

pub(super) fn read(builder: &mut Builder, template: &mut Template, root: &Group) -> Result<(), Error> {
    let forms = builder.to().map(text::plural_forms).unwrap_or_default();
    let mut reader = TreeReader { builder, template, forms };
    match &root.entries[..] {
        // Rails and others put all messages under their language.
        [only @ Entry { value: Value::Group(group), .. }] if reader.names_source(&only.key) => {
            reader.rename_language(&only.key, only.key_place.clone(), "-");
            reader.visit(group, "", None)
        }
        _ => reader.visit(root, "", None),
    }
}

impl TreeReader<'_, '_, '_> {
    fn names_source(&self, tag: &str) -> bool {
        tag.parse().is_ok_and(|named| self.builder.options.from.is_same_language(&named))
    }

    /// Puts the target's tag, with its parts joined by `joint`, in place of the `old` one.
    fn rename_language(&mut self, old: &str, place: Range<usize>, joint: &str) {
        let Some(to) = self.builder.to() else { return };
        let written = &self.template.content[place.clone()];
        // YAML reads a bare `no`, which is Norwegian, as false.
        let tag =
            if to.tag() == "no" && written == old { "\"no\"".into() } else { to.tag().replace('-', joint) };
        self.template.replace(place, written.replacen(old, &tag, 1));
    }

    fn visit(&mut self, group: &Group, path: &str, note: Option<&str>) -> Result<(), Error> {
        let plural_sets = plurals::sets(group);
        // ARB describes a message under its key with an @ before it.
        let descriptions: HashMap<&str, String> = (group.entries.iter())
            .filter_map(|entry| Some((entry.key.strip_prefix('@')?, entry.text_of("description")?)))
            .collect();
        for (index, entry) in group.entries.iter().enumerate() {
            let note =
                entry.note.as_deref().or(descriptions.get(entry.key.as_str()).map(String::as_str)).or(note);
            let id = if path.is_empty() { entry.key.clone() } else { format!("{path}.{}", entry.key) };
            match (&entry.value, plural_sets.get(&index)) {
                (_, Some(set)) if set.is_empty() => {}
                (_, Some(set)) => plurals::read(self, group, set, path, note)?,
                (Value::Text(tag), _) if entry.key == "@@locale" => {
                    self.rename_language(&tag.text(), tag.place.clone(), "_")
                }
                _ if entry.key.starts_with('@')
                    || entry.key == "$schema"
                    || entry.key.starts_with("NSStringFormat") => {}
                (Value::Text(message), _) => {
                    let reference = self.add(message, metadata(id, note))?;
                    self.template.replace(message.place.clone(), reference);
                }
                (Value::Group(inner), _) => match described_message(inner) {
                    Some(message) => {
                        let reference =
                            self.add(message, metadata(id, entry.text_of("description").as_deref()))?;
                        self.template.replace(message.place.clone(), reference);
                    }
                    None => {
                        self.visit(inner, &id, entry.note.as_deref().filter(|_| plurals::is_plural(inner)))?
                    }
                },
                (Value::Other, _) => {}
            }
        }
        Ok(())
    }

    /// Adds a message's segment, and returns what stands for its value.
    pub fn add(&mut self, message: &Message, metadata: SegmentMetadata) -> Result<String, Error> {
        let mut original = self.template.content[message.place.clone()].to_owned();
        let source = message.text();
        let writer = MessageWriter::new(message.syntax, &source);
        let mut inlines = Vec::new();
        for inline in &message.inlines {
            match inline {
                Inline::Text(text) if self.forms.is_empty() => add_text(&mut inlines, text),
                Inline::Text(text) => add_text(&mut inlines, &text::with_plural_branches(text, &self.forms)),
                tag => inlines.push(tag.clone()),
            }
        }
        let has_words =
            inlines.iter().any(|inline| matches!(inline, Inline::Text(text) if text::has_words(text)));
        if has_words && !NO_MESSAGE.is_match(&source) {
            let cut = Cutter { language: None, may_repeat: |_| true }.cut(&inlines);
            self.builder.metadata(self.builder.next_slots(cut.sentences.len()), &metadata);
            original = self.builder.block(original, cut, writer)?;
        }
        Ok(original)
    }
}

pub(super) fn metadata(id: String, note: Option<&str>) -> SegmentMetadata {
    let notes = [Some(format!("Key: {id}")), note.map(str::to_owned)].into_iter().flatten().collect();
    SegmentMetadata { id, notes, ..SegmentMetadata::default() }
}

/// The text of a message that stands beside its description, as in a browser's extension.
fn described_message(group: &Group) -> Option<&Message> {
    let is_text = |entry: &&Entry| matches!(entry.key.as_str(), "message" | "defaultMessage");
    let is_about = |entry: &Entry| matches!(entry.key.as_str(), "description" | "placeholders" | "id");
    let is_described = group.entries.iter().all(|entry| is_text(&entry) || is_about(entry));
    group.entries.iter().find(is_text).filter(|_| is_described)?.message()
}

fn add_text(inlines: &mut Vec<Inline>, text: &str) {
    let mut done = 0;
    for code in CODE.captures_iter(text) {
        let whole = code.get_match();
        inline::push(inlines, Inline::Text(text[done..whole.start()].into()));
        let markup = whole.as_str().into();
        inlines.push(if code.name("line").is_some() {
            Inline::LineBreak(markup)
        } else {
            Inline::Word(markup)
        });
        done = whole.end();
    }
    inline::push(inlines, Inline::Text(text[done..].into()));
}
