//! Collecting a document's segments, and the blocks of its skeleton.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use text::{Direction, Existing, Language, Place, Role, SegmentMetadata, TaggedText};

use crate::cutting::{Cut, Cutter};
use crate::encoding::{self, Declaration, Encoding};
use crate::error::Error;
use crate::inline::{self, Inline};
use crate::limits::MAX_SEGMENTS;
use crate::options::ReadOptions;
use crate::skeleton::{Block, ParagraphBlock, SkeletonBody, StatusBlock};
use crate::template::{Template, reference};

/// What a format makes of a file.
pub(crate) struct Parsed<W> {
    pub content: ParsedContent,
    pub skeleton: SkeletonBody<W>,
}

/// What a file has for the translator. The fields are those of `Document`.
#[derive(Default)]
pub(crate) struct ParsedContent {
    pub segments: Vec<TaggedText>,
    pub segment_metadata: BTreeMap<usize, SegmentMetadata>,
    pub warnings: Vec<String>,
}

/// Takes the paragraphs that a format finds, and numbers their segments. `W` is the format's writer.
pub(crate) struct Builder<'a, W> {
    pub options: &'a ReadOptions,
    pub warnings: Vec<String>,
    /// Where the segments that are added next stand.
    pub place: Place,
    /// The number of table rows so far.
    rows: u32,
    /// The kinds of text that stay in the source language.
    left_out: BTreeSet<String>,
    segments: Vec<TaggedText>,
    segment_metadata: BTreeMap<usize, SegmentMetadata>,
    existing: BTreeMap<usize, Existing>,
    blocks: Vec<Block<W>>,
}

/// A segment of a bilingual file, with the translation that the file has for it.
pub(crate) struct BilingualUnit {
    pub source: Vec<Inline>,
    pub target: Vec<Inline>,
    pub is_confirmed: bool,
    pub metadata: SegmentMetadata,
}

/// Reads a format that is one text file. `scan` finds the paragraphs in the template and hands them to the builder.
pub(crate) fn read_text<W>(
    bytes: &[u8],
    options: &ReadOptions,
    declaration: Declaration,
    scan: impl FnOnce(&mut Builder<W>, &mut Template) -> Result<(), Error>,
) -> Result<Parsed<W>, Error> {
    let (content, encoding) = encoding::decode_with(bytes, declaration, options.encoding)?;
    if content.trim().is_empty() {
        return Err(Error::Empty);
    }
    let mut builder = Builder::new(options);
    let mut template = Template::new(&content);
    scan(&mut builder, &mut template)?;
    Ok(builder.finish(encoding, vec![(String::new(), template.finish())], None))
}

impl<'a, W> Builder<'a, W> {
    pub fn new(options: &'a ReadOptions) -> Self {
        Self {
            options,
            warnings: Vec::new(),
            place: Place::default(),
            rows: 0,
            left_out: BTreeSet::new(),
            segments: Vec::new(),
            segment_metadata: BTreeMap::new(),
            existing: BTreeMap::new(),
            blocks: Vec::new(),
        }
    }

    /// The target language, if it is known.
    pub fn to(&self) -> Option<&'a Language> {
        self.options.to.as_ref()
    }

    /// The target's direction, if either language runs from right to left and the document must therefore state it.
    pub fn direction(&self) -> Option<Direction> {
        let to = self.to()?.direction();
        [to, self.options.from.direction()].contains(&Direction::Rtl).then_some(to)
    }

    /// Whether the two languages run in opposite directions, so that left and right change places.
    pub fn is_mirrored(&self) -> bool {
        self.to().is_some_and(|to| to.direction() != self.options.from.direction())
    }

    /// Cuts a paragraph into sentences by the source language's rules. See [`Cutter::may_repeat`].
    pub fn sentences(&self, inlines: &[Inline], may_repeat: fn(&str) -> bool) -> Cut {
        Cutter { language: Some(&self.options.from), may_repeat }.cut(inlines)
    }

    /// The indices of the next `count` segments.
    pub fn next_slots(&self, count: usize) -> Range<usize> {
        self.segments.len()..self.segments.len() + count
    }

    /// Replaces a span of the file by its sentences, if it has any.
    pub fn paragraph(
        &mut self,
        template: &mut Template,
        span: Range<usize>,
        cut: Cut,
        writer: impl Into<W>,
    ) -> Result<(), Error> {
        if cut.sentences.is_empty() {
            return Ok(());
        }
        let reference = self.block(template.get(span.clone()), cut, writer)?;
        template.replace(span, reference);
        Ok(())
    }

    /// Adds a paragraph's sentences, and returns the reference that stands for it. `original` is written until they
    /// are translated.
    pub fn block(&mut self, original: String, cut: Cut, writer: impl Into<W>) -> Result<String, Error> {
        if cut.sentences.is_empty() {
            return Ok(original);
        }
        let slot = self.segments.len();
        for sentence in cut.sentences {
            self.add_segment(inline::to_tagged(sentence, &TaggedText::default())?)?;
        }
        let writer = writer.into();
        let paragraph =
            ParagraphBlock { slot, original, gaps: cut.gaps, writer, is_bilingual: false, nested: 0 };
        Ok(self.add(Block::Paragraph(paragraph)))
    }

    /// Gives the segments that follow a role, and returns the place as it was.
    pub fn enter(&mut self, role: Role) -> Place {
        let outer = self.place.clone();
        // A heading or a list within a cell, a note or a margin is still a part of that.
        if outer.role == Role::Body || !matches!(role, Role::Body | Role::Heading | Role::ListItem) {
            self.place.role = role;
        }
        outer
    }

    /// Begins a table's row, whose cells the segments that follow are. Returns the place as it was.
    pub fn enter_row(&mut self) -> Place {
        let outer = self.enter(Role::Cell);
        self.rows += 1;
        self.place.row = Some(self.rows);
        outer
    }

    /// Notes a kind of text that stays in the source language, for a warning.
    pub fn leave_out(&mut self, what: impl Into<String>) {
        self.left_out.insert(what.into());
    }

    /// Adds a segment for each unit, and returns the reference to put where their translations go. `frame` is the
    /// markup before each unit, and after the last.
    pub fn units(
        &mut self,
        units: Vec<BilingualUnit>,
        frame: Vec<String>,
        original: String,
        writer: W,
    ) -> Result<String, Error> {
        self.units_around(0, units, frame, original, writer)
    }

    /// Like [`Self::units`], for units whose markup refers to the `nested` segments that were added last.
    pub fn units_around(
        &mut self,
        nested: usize,
        units: Vec<BilingualUnit>,
        frame: Vec<String>,
        original: String,
        writer: W,
    ) -> Result<String, Error> {
        let slot = self.segments.len();
        let mut gaps: Vec<Vec<Inline>> = frame.into_iter().map(|markup| vec![Inline::Lone(markup)]).collect();
        for (index, BilingualUnit { source, target, is_confirmed, metadata }) in units.into_iter().enumerate()
        {
            let (mut lead, source, mut trail) = inline::trim(source);
            let (target_lead, target, target_trail) = inline::trim(target);
            let source = inline::to_tagged(source, &TaggedText::default())?;
            let translation = inline::to_tagged(target, &source)?;
            // Tools fill a new unit's target with its source.
            if !translation.is_blank() && (is_confirmed || translation.text != source.text) {
                self.existing.insert(self.segments.len(), Existing { target: translation, is_confirmed });
                lead = target_lead;
                trail = target_trail;
            }
            inline::push(&mut gaps[index], lead);
            gaps[index + 1].insert(0, trail);
            self.metadata(self.next_slots(1), &metadata);
            self.add_segment(source)?;
        }
        Ok(self.add(Block::Paragraph(ParagraphBlock {
            slot,
            original,
            gaps,
            writer,
            is_bilingual: true,
            nested,
        })))
    }

    /// Returns a reference to markup that follows the status of some segments: unchanged, draft or confirmed.
    pub fn by_status(
        &mut self,
        slots: Range<usize>,
        unchanged: &str,
        draft: String,
        confirmed: String,
    ) -> String {
        self.add(Block::ByStatus(StatusBlock { slots, unchanged: unchanged.into(), draft, confirmed }))
    }

    /// Gives some slots their metadata, unless it is empty.
    pub fn metadata(&mut self, slots: Range<usize>, metadata: &SegmentMetadata) {
        if *metadata != SegmentMetadata::default() {
            for slot in slots {
                let own = self.segment_metadata.entry(slot).or_default();
                *own = SegmentMetadata { place: own.place.take(), ..metadata.clone() };
            }
        }
    }

    /// Returns a reference to markup that declares the encoding of a translated file.
    pub fn charset(&mut self, markup: String) -> String {
        self.add(Block::Charset(markup))
    }

    /// Ends the reading. `parts` are the finished templates by name, and `archive` is the original file in Base64.
    pub fn finish(
        mut self,
        encoding: Encoding,
        parts: Vec<(String, String)>,
        archive: Option<String>,
    ) -> Parsed<W> {
        if !self.left_out.is_empty() {
            let kinds = Vec::from_iter(self.left_out.iter().cloned()).join(", ");
            self.warnings.push(format!("has text that is not translated: {kinds}"));
        }
        if self.segments.is_empty() {
            self.warnings.push("has no text to translate".into());
        }
        let Self { warnings, segments, segment_metadata, existing, blocks, .. } = self;
        Parsed {
            content: ParsedContent { segments, segment_metadata, warnings },
            skeleton: SkeletonBody { parts, blocks, existing, archive, ..SkeletonBody::empty(encoding) },
        }
    }

    fn add_segment(&mut self, source: TaggedText) -> Result<(), Error> {
        if self.place != Place::default() {
            self.segment_metadata.entry(self.segments.len()).or_default().place = Some(self.place.clone());
        }
        self.segments.push(source);
        if self.segments.len() > MAX_SEGMENTS { Err(Error::TooManySegments) } else { Ok(()) }
    }

    fn add(&mut self, block: Block<W>) -> String {
        self.blocks.push(block);
        reference(self.blocks.len() - 1)
    }
}
