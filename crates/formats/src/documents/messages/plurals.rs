//! Plurals whose forms are entries: `one` and `other` in a group, or `file_one` and `file_other` among other keys.
//! The translated file has exactly the forms that its language needs.

use std::collections::HashMap;
use std::ops::Range;

use text::{PLURAL_CATEGORIES, PluralForm};

use super::tree::{Entry, Group, TreeReader, metadata};
use super::writer::Syntax;
use crate::error::Error;

/// An entry's key without its category, and that category.
fn parts(entry: &Entry) -> Option<(&str, &'static str)> {
    // On Android and Apple's systems a suffix means nothing, and the program asks for each such key by its name.
    let has_suffixes = entry.message()?.syntax == Syntax::Json;
    PLURAL_CATEGORIES.into_iter().find_map(|category| {
        let stem = entry.key.strip_suffix(category)?;
        // Ordinals have other categories.
        (stem.is_empty() || has_suffixes && stem.ends_with('_') && !stem.ends_with("_ordinal_"))
            .then_some((stem, category))
    })
}

/// Whether a group is the forms of one plural. `other` beside keys such as `male` is a word like any other.
pub(super) fn is_plural(group: &Group) -> bool {
    let is_form = |entry: &Entry| parts(entry).is_some_and(|(stem, _)| stem.is_empty());
    group.entries.iter().all(|entry| is_form(entry) || entry.key.starts_with("NSStringFormat"))
}

/// For the first entry of each plural, the indices of all its entries. Its other entries have an empty list.
pub(super) fn sets(group: &Group) -> HashMap<usize, Vec<usize>> {
    let mut by_stem: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, entry) in group.entries.iter().enumerate() {
        if let Some((stem, _)) = parts(entry) {
            by_stem.entry(stem).or_default().push(index);
        }
    }
    let mut sets = HashMap::new();
    for (stem, indices) in by_stem {
        let has = |category: &str| indices.iter().any(|&index| group.entries[index].key.ends_with(category));
        // A lone `gender_other` is no plural, and `step_one` has no `step_other`.
        if has("other") && if stem.is_empty() { is_plural(group) } else { has("one") } {
            sets.extend(indices[1..].iter().map(|&index| (index, Vec::new())));
            sets.insert(indices[0], indices);
        }
    }
    sets
}

pub(super) fn read(
    reader: &mut TreeReader,
    group: &Group,
    set: &[usize],
    path: &str,
    note: Option<&str>,
) -> Result<(), Error> {
    let entries: Vec<&Entry> = set.iter().map(|&index| &group.entries[index]).collect();
    let own = |category: &str| entries.iter().copied().find(|entry| entry.key.ends_with(category));
    let Some((other, plural)) = own("other").and_then(|entry| Some((entry, entry.message()?))) else {
        return Ok(());
    };
    let stem = &other.key[..other.key.len() - "other".len()];
    let content = reader.template.content;
    let forms = reader.forms.clone();
    let mut added = String::new();
    let mut dropped = Vec::new();
    for category in PLURAL_CATEGORIES {
        let form = forms.iter().find(|form| form.category == category);
        // Most libraries use `zero` for 0 in any language.
        let is_needed = form.is_some() || own(category).is_some() && (forms.is_empty() || category == "zero");
        if !is_needed {
            dropped.extend(own(category));
            continue;
        }
        let message = match (own(category).and_then(Entry::message), form) {
            (Some(singular), Some(form))
                if category == "one" && !form.translates_singular(&singular.text(), &plural.text()) =>
            {
                plural
            }
            (message, _) => message.unwrap_or(plural),
        };
        let id = format!("{path}{}{stem}{category}", if path.is_empty() { "" } else { "." });
        let mut metadata = metadata(id, note);
        metadata.context = format!("[{category}]");
        metadata.notes.extend(form.map(describe));
        let reference = reader.add(message, metadata)?;
        match own(category).and_then(Entry::message) {
            Some(own) => reader.template.replace(own.place.clone(), reference),
            None => {
                let head = &content[other.place.start..plural.place.start];
                let at = head[..other.key_place.end - other.place.start].rfind("other").unwrap_or(0);
                let tail = &content[plural.place.end..other.place.end];
                let joint = joint(content, other, group.has_commas);
                added += &[
                    &head[..at],
                    category,
                    head.get(at + "other".len()..).unwrap_or_default(),
                    &reference,
                    tail,
                    &joint,
                ]
                .concat();
            }
        }
    }
    reader.template.replace(other.place.start..other.place.start, added);
    for entry in dropped {
        reader.template.replace(with_joint(content, entry, other, group.has_commas), String::new());
    }
    Ok(())
}

fn describe(form: &PluralForm) -> String {
    let numbers: Vec<String> = form.examples.iter().map(u32::to_string).collect();
    let cases = if numbers.is_empty() { "fractions".into() } else { numbers.join(", ") };
    format!("Plural form \"{}\", for {cases}{}", form.category, if numbers.len() > 3 { "…" } else { "" })
}

/// What parts an entry from a new one before it: its own line end and indent.
fn joint(content: &str, entry: &Entry, has_commas: bool) -> String {
    let before = &content[..entry.place.start];
    let space = &before[before.trim_end().len()..];
    let line = space.rfind("\r\n").or(space.rfind('\n')).unwrap_or(0);
    format!("{}{}", if has_commas { "," } else { "" }, &space[line..])
}

/// An entry's place with the comma and the space on one side of it. That is the side of `kept`, an entry that stays,
/// so that no comma is left over.
fn with_joint(content: &str, entry: &Entry, kept: &Entry, has_commas: bool) -> Range<usize> {
    let is_joint = |mark: char| mark.is_ascii_whitespace() || has_commas && mark == ',';
    if entry.place.start < kept.place.start {
        entry.place.start..content.len() - content[entry.place.end..].trim_start_matches(is_joint).len()
    } else {
        content[..entry.place.start].trim_end_matches(is_joint).len()..entry.place.end
    }
}
