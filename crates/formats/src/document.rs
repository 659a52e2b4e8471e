//! A document as other crates see it: its segments, and the skeleton that gives the translated file.

use std::collections::BTreeMap;
use std::io::Read;

use serde::{Deserialize, Serialize};
use text::{Existing, Language, SegmentMetadata, TaggedText};

use crate::builder::ParsedContent;
use crate::charset::Charset;
use crate::document_format::Container;
use crate::documents::{AnySkeleton, Format};
use crate::error::Error;
use crate::filling::Filling;
use crate::input;
use crate::limits::{MAX_ARCHIVE_BYTES, MAX_BYTES};
use crate::options::{Columns, ReadOptions};

/// A file that has been read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    /// The source text to translate, in the file's order.
    pub segments: Vec<TaggedText>,
    /// The metadata of the segments that have any, by the segment's index.
    pub segment_metadata: BTreeMap<usize, SegmentMetadata>,
    /// Everything in the file but its segments.
    pub skeleton: Skeleton,
    /// Warnings about what was sloppy or left out, worded to follow the file's name.
    pub warnings: Vec<String>,
}

/// How a file is to be read.
#[derive(Clone, Debug)]
pub struct ReadSettings {
    /// The format to read the file as, whatever its name.
    pub format: Format,
    /// The source language, whose rules split the sentences.
    pub from: Language,
    /// The target language. It decides the forms of a plural, and the language and direction that the output declares.
    pub to: Option<Language>,
    /// The columns to translate, if the file is a table.
    pub columns: Columns,
    /// The encoding that the user named. `None` means UTF-8, or the one that the file declares.
    pub encoding: Option<Charset>,
}

/// Everything in a file but its segments. Each segment that was read has a *slot* in it, which is its index.
///
/// Projects store it, so that a file can be exported whatever becomes of the original or of the rules for splitting.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Skeleton(AnySkeleton);

impl ReadSettings {
    /// Settings with no target language, and no choice of columns or encoding.
    pub fn new(format: Format, from: &Language) -> Self {
        Self { format, from: from.clone(), to: None, columns: Columns::default(), encoding: None }
    }

    /// Reads all of `input`, unless it is larger than a file of this format may be.
    pub fn bytes(&self, input: impl Read) -> Result<Vec<u8>, Error> {
        let max_bytes = match self.format.container() {
            Container::Text(_) => MAX_BYTES,
            Container::Archive => MAX_ARCHIVE_BYTES,
        };
        input::read(input, max_bytes)
    }
}

impl Document {
    /// Reads a file in `language` with the default settings.
    pub fn read(input: impl Read, format: Format, language: &Language) -> Result<Self, Error> {
        let settings = ReadSettings::new(format, language);
        Self::parse(&settings.bytes(input)?, &settings)
    }

    /// Cuts a file's bytes into segments and a skeleton.
    pub fn parse(bytes: &[u8], settings: &ReadSettings) -> Result<Self, Error> {
        let ReadSettings { format, from, to, columns, encoding } = settings.clone();
        let (content, skeleton) = format.read(bytes, &ReadOptions { from, to, columns, encoding })?;
        let ParsedContent { segments, segment_metadata, warnings } = content;
        Ok(Self { segments, segment_metadata, skeleton: Skeleton(skeleton), warnings })
    }

    /// The translations that the file has already, by the segment's index.
    pub fn existing(&self) -> &BTreeMap<usize, Existing> {
        self.skeleton.0.existing()
    }
}

impl Skeleton {
    /// The format that the file was read as.
    pub fn format(&self) -> Format {
        self.0.format()
    }

    /// The space between a slot and the next, if their segments may be merged: in one paragraph, with no tag between.
    pub fn joint(&self, slot: usize) -> Option<&'static str> {
        self.0.joint(slot)
    }

    /// The first slot of each paragraph, in order.
    pub fn paragraph_starts(&self) -> Vec<usize> {
        self.0.paragraph_starts()
    }

    /// Makes the translated file. `fillings` must be in the document's order.
    pub fn fill(&self, fillings: &[Filling]) -> Result<Vec<u8>, Error> {
        self.0.fill(fillings)
    }
}
