//! The files in which memories, glossaries and cultural notes pass between tools: TMX, TBX, tables and workbooks.

pub(crate) mod lists;
mod notes;
mod status;
mod tbx;
mod tmx;

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use knowledge::{Term, Unit};
use text::{Language, TaggedText};

use self::lists::ListKind;
pub use self::notes::{read_notes, write_notes};
use crate::documents::office::xlsx::sheets_as_tables;
use crate::encoding::{self, Declaration};
use crate::error::{Error, line_of};
use crate::limits::MAX_LIST_BYTES;
use crate::{archive, file_names, input};

/// How many different reasons for skipping entries are named.
const MAX_REASONS: usize = 30;

/// The format of a memory, a glossary or a list of notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListFormat {
    /// TMX for a memory, and TBX for a glossary.
    Xml,
    /// A table with commas between its cells. Semicolons and tabs are read too.
    Csv,
    /// A table with tabs between its cells. Commas and semicolons are read too.
    Tsv,
}

/// The entries that a file has for one language pair, and what was left out.
#[derive(Debug)]
pub struct Collected<Item> {
    /// The units or the terms that were read.
    pub entries: Vec<Item>,
    /// Each reason for leaving entries out, with how many it holds for and the line of the first.
    pub skipped: Vec<(String, usize, usize)>,
    /// Warnings about the whole file, worded to follow its name.
    pub warnings: Vec<String>,
}

/// The languages to pick out of a multilingual file.
struct LanguagePair<'a> {
    from: &'a Language,
    to: &'a Language,
    /// A cache of how near each of the file's language tags is to the source and to the target. Comparing tags is
    /// slow.
    nearness: HashMap<String, [u8; 2]>,
}

impl ListFormat {
    /// The format that a file's name calls for. An unknown name means XML.
    pub fn of(path: &Path) -> Self {
        match file_names::extension(path).as_str() {
            "csv" => Self::Csv,
            "tsv" | "tab" | "txt" => Self::Tsv,
            _ => Self::Xml,
        }
    }
}

/// Reads a memory's units, with the most recently changed at the end. `format` is the one that the file's name calls
/// for, but XML is also known by its content.
pub fn read_memory(
    input: impl Read,
    format: ListFormat,
    from: &Language,
    to: &Language,
) -> Result<Collected<Unit>, Error> {
    let mut collected = read(input, format, ListKind::Memory, from, to, tmx::read, |term| {
        Unit::new(TaggedText::plain(term.source), TaggedText::plain(term.target))
    })?;
    collected.entries = with_copies_last(collected.entries);
    Ok(collected)
}

/// Moves each copy of a unit to its last copy, as a memory prefers later units but stores only the first copy.
fn with_copies_last(units: Vec<Unit>) -> Vec<Unit> {
    fn key(unit: &Unit) -> [&str; 3] {
        [&unit.source.text, &unit.target.text, &unit.context]
    }
    let last: HashMap<[&str; 3], usize> = units.iter().map(key).zip(0..).collect();
    let places: Vec<usize> = units.iter().map(|unit| last[&key(unit)]).collect();
    drop(last);
    sorted_by(units, &places)
}

/// Sorts by the key at each unit's index. Units with equal keys keep their order.
fn sorted_by<Key: Ord + Copy>(mut units: Vec<Unit>, keys: &[Key]) -> Vec<Unit> {
    if keys.is_sorted() {
        return units;
    }
    let mut order: Vec<usize> = (0..units.len()).collect();
    order.sort_by_key(|&index| keys[index]);
    let blank = || Unit::new(TaggedText::default(), TaggedText::default());
    order.into_iter().map(|index| std::mem::replace(&mut units[index], blank())).collect()
}

/// Reads a glossary's terms, with a source's preferred translation first. `format` is as for [`read_memory`].
pub fn read_glossary(
    input: impl Read,
    format: ListFormat,
    from: &Language,
    to: &Language,
) -> Result<Collected<Term>, Error> {
    read(input, format, ListKind::Glossary, from, to, tbx::read, |term| term)
}

fn read<Item>(
    input: impl Read,
    format: ListFormat,
    kind: ListKind,
    from: &Language,
    to: &Language,
    read_xml: fn(&str, &mut LanguagePair) -> Result<Collected<Item>, Error>,
    from_row: fn(Term) -> Item,
) -> Result<Collected<Item>, Error> {
    let bytes = input::read(input, MAX_LIST_BYTES)?;
    let mut pair = LanguagePair { from, to, nearness: HashMap::new() };
    if archive::is_archive(&bytes) {
        return Ok(lists::read_sheets(&sheets_as_tables(&bytes)?, &pair, kind)?.map(from_row));
    }
    let (content, _) = encoding::decode_with(&bytes, Declaration::Xml, None)?;
    match content.trim_start().chars().next() {
        None => Err(Error::NoRows),
        Some('<') if format == ListFormat::Xml || content.trim_start().starts_with("<?xml") => {
            read_xml(&content, &mut pair)
        }
        Some(_) => Ok(lists::read(&content, format, &pair, kind)?.map(from_row)),
    }
}

/// Writes a memory as TMX 1.4, or as a table without its tags.
pub fn write_memory(units: &[Unit], format: ListFormat, from: &Language, to: &Language) -> String {
    match format {
        ListFormat::Xml => tmx::write(units, from, to),
        _ => lists::write_quoted(
            format,
            ["source", "target"],
            units.iter().map(|unit| [&unit.source.text[..], &unit.target.text]),
        ),
    }
}

/// Writes a glossary as TBX 2, or as a table.
pub fn write_glossary(terms: &[Term], format: ListFormat, from: &Language, to: &Language) -> String {
    let rows = terms
        .iter()
        .map(|term| [&term.source[..], &term.target, &term.note, if term.is_forbidden { "yes" } else { "" }]);
    match format {
        ListFormat::Xml => tbx::write(terms, from, to),
        _ => lists::write_quoted(format, ["source", "target", "note", "forbidden"], rows),
    }
}

impl<Item> Collected<Item> {
    fn new() -> Self {
        Self { entries: Vec::new(), skipped: Vec::new(), warnings: Vec::new() }
    }

    fn map<Other>(self, convert: fn(Item) -> Other) -> Collected<Other> {
        Collected {
            entries: self.entries.into_iter().map(convert).collect(),
            skipped: self.skipped,
            warnings: self.warnings,
        }
    }

    /// Counts an entry at the byte `at` as left out for `reason`.
    fn skip(&mut self, mut reason: String, content: &str, at: usize) {
        if self.skipped.len() >= MAX_REASONS && self.skipped.iter().all(|(known, ..)| *known != reason) {
            reason = "yet other faults or statuses".into();
        }
        match self.skipped.iter_mut().find(|(known, ..)| *known == reason) {
            Some((_, count, _)) => *count += 1,
            None => self.skipped.push((reason, 1, line_of(content, at))),
        }
    }
}

impl LanguagePair<'_> {
    /// Picks the texts of an entry whose tags are nearest to the source and to the target. The error is a reason to
    /// skip the entry.
    fn choose<'a, T>(&mut self, texts: &[(&str, &'a T)]) -> Result<[&'a T; 2], String> {
        let mut nearness: Vec<[u8; 2]> = texts.iter().map(|(tag, _)| self.nearness(tag)).collect();
        let mut take = |side: usize, language: &Language| {
            let best = (0..texts.len())
                .rev()
                .max_by_key(|&index| (nearness[index][side], u8::MAX - nearness[index][1 - side]));
            let best = best
                .filter(|&index| nearness[index][side] > 0)
                .ok_or_else(|| format!("nothing in {} ({language})", language.name()))?;
            nearness[best] = [0; 2];
            Ok::<_, String>(texts[best].1)
        };
        Ok([take(0, self.from)?, take(1, self.to)?])
    }

    fn nearness(&mut self, tag: &str) -> [u8; 2] {
        if let Some(known) = self.nearness.get(tag) {
            return *known;
        }
        let near = |ours: &Language| {
            tag.parse()
                .map_or(0, |theirs: Language| 2 * u8::from(*ours == theirs) + u8::from(ours.covers(&theirs)))
        };
        *self.nearness.entry(tag.into()).or_insert([self.from, self.to].map(near))
    }
}
