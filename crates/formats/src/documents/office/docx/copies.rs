//! Text that Word keeps twice. On export each copy follows its original: a cross-reference its bookmark, and a stored
//! value the content control or the field that shows it. Word would otherwise bring the source's text back.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::fields;
use super::parts::{PartKind, stores, styles, with_text};
use super::styles::Styles;
use super::text_index::TextIndex;
use crate::archive::Parts;
use crate::documents::office::package::Package;
use crate::error::Error;
use crate::template::Template;
use crate::xml::{self, Element};

/// Words without which a part has no copies and no originals, and need not be parsed.
const HINTS: [&str; 4] = ["bookmarkStart", "instrText", "fldSimple", "dataBinding"];

/// What the translation has changed.
#[derive(Default)]
struct Changes {
    /// The new text of each bookmark.
    bookmarks: HashMap<String, String>,
    /// The old and the new text of each stored value, by its path.
    values: BTreeMap<String, (String, String)>,
}

/// Brings the copies up to date in `parts`, the translated parts by name, and adds any other part that changes.
pub(super) fn update(package: &mut Package, parts: &mut Parts) -> Result<(), Error> {
    let styles = styles(package)?;
    let mut changes = Changes::default();
    let mut stories = Vec::new();
    for (kind, _, name) in with_text(package) {
        if kind != PartKind::Story {
            continue;
        }
        // A part that an older release did not read may be damaged, and stays as it is.
        let Ok(old) = package.archive.text(&name) else { continue };
        if HINTS.iter().any(|hint| old.contains(hint)) {
            if let Some(new) = parts.get(&name).filter(|&new| *new != old) {
                changes.compare(&xml::parse(&old)?, &xml::parse(new)?, &styles);
            }
            stories.push((name, old));
        }
    }
    if changes.bookmarks.is_empty() && changes.values.is_empty() {
        return Ok(());
    }
    for (name, old) in stories {
        if let Ok(Some(new)) = changes.in_story(parts.get(&name).unwrap_or(&old), &styles) {
            parts.insert(name, new);
        }
    }
    if changes.values.is_empty() {
        return Ok(());
    }
    for name in stores(package) {
        if let Ok(Some(new)) = package.archive.with_part(&name, |content| changes.in_store(content)) {
            parts.insert(name, new);
        }
    }
    Ok(())
}

/// Each place that shows a stored value, with the value's path.
fn shown_values(text_index: &TextIndex) -> Vec<(String, Range<usize>)> {
    let controls = text_index.bound.iter().map(|(path, span)| (plain_path(path), span.clone()));
    let fields = text_index.fields.iter().filter_map(|(instruction, span)| {
        Some((format!("coreProperties/{}", fields::property(instruction)?), span.clone()))
    });
    controls.chain(fields).collect()
}

/// An XPath without prefixes, and without the index of a first element.
fn plain_path(path: &str) -> String {
    let step = |step: &str| {
        let name = step.rsplit([':', '@']).next().unwrap_or_default().trim_end_matches("[1]");
        format!("{}{name}", if step.starts_with('@') { "@" } else { "" })
    };
    path.trim_start_matches('/').split('/').map(step).collect::<Vec<_>>().join("/")
}

/// Whether two texts are equal but for line ends and spaces, in which copies may differ.
fn same_words(first: &str, second: &str) -> bool {
    first.split_whitespace().eq(second.split_whitespace())
}

impl Changes {
    fn compare(&mut self, old: &Element, new: &Element, styles: &Styles) {
        let old = TextIndex::new(old, styles);
        let new = TextIndex::new(new, styles);
        for (name, span) in &new.bookmarks {
            let before = old.bookmarks.get(name).and_then(|span| old.line(span));
            if let Some(text) = new.line(span).filter(|text| Some(text) != before.as_ref()) {
                self.bookmarks.insert(name.clone(), text);
            }
        }
        let before: HashMap<_, _> = shown_values(&old)
            .into_iter()
            .rev()
            .filter_map(|(path, span)| Some((path, old.line(&span)?)))
            .collect();
        for (path, span) in shown_values(&new) {
            if let Some((before, text)) =
                before.get(&path).zip(new.line(&span)).filter(|(old, new)| *old != new)
            {
                self.values.entry(path).or_insert((before.clone(), text));
            }
        }
    }

    /// The part with its copies brought up to date, if it has any that are not.
    fn in_story(&self, content: &str, styles: &Styles) -> Result<Option<String>, Error> {
        let root = xml::parse(content)?;
        let mut template = Template::new(content);
        let text_index = TextIndex::new(&root, styles);
        let references = text_index.fields.iter().filter_map(|(instruction, span)| {
            Some((self.bookmarks.get(&fields::bookmark(instruction)?)?, span.clone()))
        });
        let values = shown_values(&text_index)
            .into_iter()
            .filter_map(|(path, span)| Some((&self.values.get(&path)?.1, span)));
        for (text, span) in references.chain(values) {
            if text_index.line(&span).is_none_or(|shown| same_words(&shown, text)) {
                continue;
            }
            for (index, element) in text_index.elements(&span).enumerate() {
                let prefix = element.prefix;
                let text = if index == 0 { xml::escape(text).replace('\n', " ") } else { String::new() };
                template.replace(
                    element.outer.clone(),
                    format!("<{prefix}t xml:space=\"preserve\">{text}</{prefix}t>"),
                );
            }
        }
        Ok(Some(template.finish()).filter(|new| new != content))
    }

    fn in_store(&self, content: &str) -> Result<Option<String>, Error> {
        let root = xml::parse(content)?;
        let mut template = Template::new(content);
        self.set_values(&root, root.name, &mut template);
        Ok(Some(template.finish()).filter(|new| new != content))
    }

    /// Updates the stored values under `element`. Several stores may have a path, so a value is changed only where it
    /// has the old text.
    fn set_values(&self, element: &Element, path: &str, template: &mut Template) {
        let of_attribute = format!("{path}/@");
        for (key, (old, new)) in self.values.range(of_attribute.clone()..) {
            let Some(name) = key.strip_prefix(&of_attribute) else { break };
            if let Some(place) = element.value_place(name)
                && element.attribute(name).is_some_and(|value| same_words(value, old))
            {
                template.replace(place, xml::escape_value(new));
            }
        }
        if let Some((old, new)) = self.values.get(path)
            && element.elements().next().is_none()
            && same_words(&element.text(), old)
        {
            template.replace(element.inner.clone(), xml::escape(new));
        }
        let mut counts: HashMap<&str, usize> = HashMap::new();
        for child in element.elements() {
            let count = counts.entry(child.name).and_modify(|count| *count += 1).or_insert(1);
            let index = if *count == 1 { String::new() } else { format!("[{count}]") };
            self.set_values(child, &format!("{path}/{}{index}", child.name), template);
        }
    }
}
