//! What a file holds besides its segments, and filling it again.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use text::{Existing, TaggedText};

use crate::inline::{self, Inline};
use crate::template::expand;
use crate::{Encoding, Error, Format, docx, html, markdown, po, sheet, subtitles, xliff, xml};

/// Projects store it, so that a file can be exported whatever becomes of the original or of the rules for
/// splitting: add fields only with a default. Each segment that was read has a *slot*, which is its index.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skeleton {
    pub(crate) format: Format,
    pub(crate) encoding: Encoding,
    /// Of plain text: what comes before each slot, and after the last.
    pub(crate) gaps: Vec<String>,
    /// Of any other format: the name and the text of each file, with references to blocks.
    #[serde(default)]
    pub(crate) parts: Vec<(String, String)>,
    #[serde(default)]
    pub(crate) blocks: Vec<Block>,
    #[serde(default)]
    pub(crate) existing: BTreeMap<usize, Existing>,
    /// The whole of a DOCX, in Base64.
    #[serde(default)]
    pub(crate) archive: Option<String>,
}

/// It refers only to blocks before it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Block {
    Passage(Passage),
    ByStatus(ByStatus),
    /// Markup that declares UTF-8. It is written once a translation has changed the file.
    Charset(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Passage {
    /// The first of its slots.
    pub slot: usize,
    /// What is written for as long as nothing in it has changed.
    pub original: String,
    pub gaps: Vec<Vec<Inline>>,
    pub writer: Writer,
    /// Whether it is a place for the translation, and not the source's own.
    pub is_bilingual: bool,
    /// How many of the slots just before its own are written within its markup, as XLIFF's sub-flows are.
    #[serde(default)]
    pub nested: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ByStatus {
    pub slots: Range<usize>,
    pub unchanged: String,
    pub draft: String,
    pub confirmed: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Writer {
    Xml,
    Embedded(xliff::Embedding),
    Html,
    HtmlAttribute,
    HtmlWithScripts(html::Scripts),
    Markdown,
    ExtendedMarkdown(markdown::Spelling),
    Word(docx::Runs),
    XmlValue,
    Message(po::Message),
    Cue(subtitles::Cue),
    Cell(sheet::Cell),
}

/// A segment of the project. Those that were split share a slot, and one that was merged away has none.
#[derive(Clone, Copy)]
pub struct Filling<'a> {
    pub slot: usize,
    /// What parts it from an earlier one in its slot.
    pub spacing: &'a str,
    pub source: &'a TaggedText,
    pub target: Option<&'a TaggedText>,
    pub is_confirmed: bool,
}

struct Filler<'a> {
    skeleton: &'a Skeleton,
    fillings: &'a [Filling<'a>],
}

impl Skeleton {
    pub(crate) fn empty(format: Format, encoding: Encoding) -> Self {
        let (gaps, parts, blocks, existing) = Default::default();
        Self { format, encoding, gaps, parts, blocks, existing, archive: None }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// The space between a slot and the next, if their segments may be merged: in one paragraph, with no tag between.
    pub fn joint(&self, slot: usize) -> Option<&'static str> {
        let space = |gap: &str| if gap.is_empty() { "" } else { " " };
        if self.format == Format::Text {
            return self.gaps.get(slot + 1).filter(|gap| gap.matches('\n').count() < 2).map(|gap| space(gap));
        }
        self.blocks.iter().find_map(|block| match block {
            Block::Passage(passage)
                if passage.slots().contains(&slot) && passage.slots().contains(&(slot + 1)) =>
            {
                white_space(&passage.gaps[slot + 1 - passage.slot]).map(space)
            }
            _ => None,
        })
    }

    /// `fillings` are in the document's order.
    pub fn fill(&self, fillings: &[Filling]) -> Result<Vec<u8>, Error> {
        let filler = Filler { skeleton: self, fillings };
        let parts =
            self.parts.iter().map(|(name, text)| (name.as_str(), filler.expand(text, self.blocks.len())));
        match &self.archive {
            Some(archive) => docx::pack(archive, parts.collect()),
            None if self.format.is_plain() => Ok(self.encoding.encode(&filler.plain())),
            None => Ok(self.encoding.encode(&parts.map(|(_, text)| text).collect::<String>())),
        }
    }
}

impl Passage {
    fn slots(&self) -> Range<usize> {
        self.slot..self.slot + self.gaps.len() - 1
    }
}

fn white_space(gap: &[Inline]) -> Option<&str> {
    match gap {
        [] => Some(""),
        [Inline::Text(text)] if text.trim().is_empty() => Some(text),
        _ => None,
    }
}

impl Filler<'_> {
    fn in_slots(&self, slots: Range<usize>) -> &[Filling<'_>] {
        let first_from = |slot| self.fillings.partition_point(|filling| filling.slot < slot);
        &self.fillings[first_from(slots.start)..first_from(slots.end)]
    }

    fn plain(&self) -> String {
        let (gaps, mut content) = (&self.skeleton.gaps, String::new());
        for (slot, gap) in gaps.iter().enumerate() {
            let fillings = self.in_slots(slot..slot + 1);
            let was_merged = fillings.is_empty()
                && slot + 1 < gaps.len()
                && slot > 0
                && self.skeleton.joint(slot - 1).is_some();
            content += if was_merged { "" } else { gap };
            for (index, filling) in fillings.iter().enumerate() {
                let written = filling.target.unwrap_or(filling.source).to_markup();
                content += if index > 0 { filling.spacing } else { "" };
                match self.skeleton.format {
                    Format::Lines => content += &written.replace(['\r', '\n'], " "),
                    _ => content += &written,
                }
            }
        }
        content
    }

    /// References from `limit` on are dropped, so that no block holds itself.
    fn expand(&self, text: &str, limit: usize) -> String {
        expand(text, |index| match self.skeleton.blocks[..limit].get(index) {
            Some(Block::Passage(passage)) => self.expand(&self.passage(passage), index),
            Some(Block::ByStatus(markup)) => self.by_status(markup).into(),
            Some(Block::Charset(markup)) => {
                let is_changed = |filling: &Filling| filling.target.is_some_and(|it| it != filling.source);
                let is_needed =
                    self.skeleton.encoding == Encoding::Utf8 && self.fillings.iter().any(is_changed);
                if is_needed { markup.clone() } else { String::new() }
            }
            None => String::new(),
        })
    }

    fn by_status<'a>(&self, markup: &'a ByStatus) -> &'a str {
        let has_its_status = |filling: &Filling| {
            filling.is_confirmed
                == self.skeleton.existing.get(&filling.slot).is_some_and(|existing| existing.is_confirmed)
        };
        let fillings = self.in_slots(markup.slots.clone());
        if markup.slots.clone().all(|slot| self.has_its_translation(slot))
            && fillings.iter().all(has_its_status)
        {
            &markup.unchanged
        } else if fillings.iter().all(|filling| filling.is_confirmed || filling.source.is_blank()) {
            &markup.confirmed
        } else {
            &markup.draft
        }
    }

    fn has_its_translation(&self, slot: usize) -> bool {
        let existing = self.skeleton.existing.get(&slot).map(|existing| &existing.target);
        self.in_slots(slot..slot + 1).iter().all(|filling| filling.target == existing)
    }

    fn passage(&self, passage: &Passage) -> String {
        let fillings = self.in_slots(passage.slots());
        let is_changed = |filling: &Filling| {
            let turns_around = matches!(&passage.writer, Writer::Word(runs) if runs.direction.is_some());
            filling.target.is_some_and(|target| turns_around || target != filling.source)
        };
        let is_unchanged = match passage.is_bilingual {
            true => (passage.slot - passage.nested..passage.slots().end)
                .all(|slot| self.has_its_translation(slot)),
            false => !fillings.iter().any(is_changed),
        };
        if is_unchanged { passage.original.clone() } else { passage.writer.write(&self.inlines(passage)) }
    }

    fn inlines(&self, passage: &Passage) -> Vec<Inline> {
        let is_translated = |fillings: &[Filling]| fillings.iter().any(|filling| filling.target.is_some());
        // A part of a unit that has no translation keeps its source, or it would be lost from the target.
        let keeps_source = !passage.is_bilingual || matches!(passage.writer, Writer::Embedded(_));
        let is_empty = |slots| !keeps_source && !is_translated(self.in_slots(slots));
        let (mut inlines, slots) = (Vec::new(), passage.slots());
        for (slot, gap) in (slots.start..).zip(&passage.gaps) {
            let fillings = if slot < slots.end { self.in_slots(slot..slot + 1) } else { &[] };
            if !(fillings.is_empty() && slot < slots.end && white_space(gap).is_some()) {
                inlines.extend(gap.iter().cloned());
            }
            for (index, filling) in fillings.iter().enumerate().filter(|_| !is_empty(slot..slot + 1)) {
                inlines.extend((index > 0).then(|| Inline::Text(filling.spacing.into())));
                inlines
                    .extend(passage.writer.inlines(filling.target.unwrap_or(filling.source), filling.source));
            }
        }
        let keeps_text = !is_empty(slots);
        let mut joined = Vec::new();
        for inline in inlines.into_iter().filter(|inline| keeps_text || !matches!(inline, Inline::Text(_))) {
            inline::push(&mut joined, inline);
        }
        joined
    }
}

impl Writer {
    /// A segment's translation, as content for [`Self::write`].
    fn inlines(&self, target: &TaggedText, source: &TaggedText) -> Vec<Inline> {
        match self {
            Self::Xml | Self::Embedded(_) => xliff::with_ranges_in_order(
                inline::from_tagged(target, source, *self != Self::Xml),
                &inline::from_tagged(source, source, false),
            ),
            Self::Cue(_) => inline::from_tagged(&subtitles::divided(target, source), source, true),
            _ => inline::from_tagged(target, source, true),
        }
    }

    fn write(&self, inlines: &[Inline]) -> String {
        match self {
            Self::Xml => inline::write(inlines, xml::escape),
            Self::Embedded(embedding) => embedding.write(inlines),
            Self::Html => html::write(inlines),
            Self::HtmlAttribute => html::write_attribute(inlines),
            Self::HtmlWithScripts(scripts) => scripts.write(inlines),
            Self::Markdown => markdown::Spelling::default().write(inlines),
            Self::ExtendedMarkdown(spelling) => spelling.write(inlines),
            Self::Word(runs) => runs.write(inlines),
            Self::XmlValue => inline::write(inlines, xml::escape_value),
            Self::Message(message) => message.write(inlines),
            Self::Cue(cue) => cue.write(inlines),
            Self::Cell(cell) => cell.write(inlines),
        }
    }
}
