//! A file to translate, read and cut into segments.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use files::Lines;
use formats::{Charset, Columns, EncodingPreview, Format, ReadSettings};
use text::{Language, SegmentMetadata, TaggedText};

use crate::error::{Error, Result};

/// A file to translate, read and cut into segments.
pub struct Source {
    /// The file's name.
    pub name: String,
    /// The file's absolute path. `None` if it came from a reader.
    pub path: Option<PathBuf>,
    reading: ReadSettings,
    content: formats::Document,
    /// The file's contents, kept to parse it again for a target language. Empty for a plain format.
    bytes: Vec<u8>,
}

/// What the user says about how a file is read.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The file's format. `None` means that the file's name decides.
    pub format: Option<Format>,
    /// The columns and sheets to read from a table or a workbook.
    pub columns: Columns,
    /// The file's encoding. `None` means UTF-8, or the encoding that the file declares.
    pub encoding: Option<Charset>,
}

impl From<Format> for ReadOptions {
    fn from(format: Format) -> Self {
        Self { format: Some(format), ..Self::default() }
    }
}

/// How a file reads in each of the usual legacy encodings. The list is empty if the file needs no such choice.
pub fn preview_encodings(path: &Path) -> Result<Vec<EncodingPreview>> {
    Ok(formats::preview_encodings(File::open(path).map_err(files::Error::io(path))?, path)
        .map_err(|cause| files::Error::Unreadable { name: path.display().to_string(), cause })?)
}

impl Source {
    /// Reads the file at `path`, whose text is in `language`.
    pub fn read(path: &Path, language: Language, options: ReadOptions) -> Result<Self> {
        let open = || {
            Ok((File::open(path)?, options.format.map_or_else(|| Format::of_source(path, &language), Ok)?))
        };
        let (file, format) =
            open().map_err(|cause| files::Error::Unreadable { name: path.display().to_string(), cause })?;
        let options = ReadOptions { format: Some(format), ..options };
        let source = Self::from_reader(&path.display().to_string(), file, language, options)?;
        Ok(Self {
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            path: dunce::canonicalize(path).ok(),
            ..source
        })
    }

    /// Reads a file called `name` from `reader`. Without a format, it is read as plain text.
    pub fn from_reader(
        name: &str,
        reader: impl Read,
        language: Language,
        options: ReadOptions,
    ) -> Result<Self> {
        let ReadOptions { format, columns, encoding } = options;
        let format = format.unwrap_or_default();
        let has_columns = !columns.sources.is_empty() || columns.target.is_some();
        if has_columns && !matches!(format, Format::Csv | Format::Tsv | Format::Xlsx)
            || !columns.sheets.is_empty() && !matches!(format, Format::Xlsx | Format::Ods)
        {
            return Err(Error::NoColumns(name.into()));
        }
        let reading = ReadSettings { columns, encoding, ..ReadSettings::new(format, &language) };
        let read = || {
            reading.bytes(reader).and_then(|bytes| Ok((formats::Document::parse(&bytes, &reading)?, bytes)))
        };
        let (content, bytes) =
            read().map_err(|cause| files::Error::Unreadable { name: name.into(), cause })?;
        Ok(Self {
            name: name.into(),
            path: None,
            content,
            bytes: if format.is_plain() { Vec::new() } else { bytes },
            reading,
        })
    }

    /// The file under another name, such as its path within a folder.
    pub fn named(self, name: String) -> Self {
        Self { name, ..self }
    }

    /// The file as it reads for a target language, which decides the forms of a plural.
    pub fn into_language(mut self, to: &Language) -> Result<Self> {
        if let Cow::Owned(content) = self.content_for(to)? {
            self.content = content;
        }
        self.reading.to = Some(to.clone());
        Ok(self)
    }

    pub(crate) fn content_for(&self, to: &Language) -> Result<Cow<'_, formats::Document>> {
        if self.format().is_plain() || self.reading.to.as_ref() == Some(to) {
            return Ok(Cow::Borrowed(&self.content));
        }
        let content = formats::Document::parse(
            &self.bytes,
            &ReadSettings { to: Some(to.clone()), ..self.reading.clone() },
        );
        Ok(content
            .map(Cow::Owned)
            .map_err(|cause| files::Error::Unreadable { name: self.name.clone(), cause })?)
    }

    /// The file's format.
    pub fn format(&self) -> Format {
        self.reading.format
    }

    /// The file's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The settings that the file was read with.
    pub fn reading(&self) -> &ReadSettings {
        &self.reading
    }

    /// The source language.
    pub fn language(&self) -> &Language {
        &self.reading.from
    }

    /// What was malformed but readable in the file, or is left out. Each is a whole message.
    pub fn warnings(&self) -> Vec<String> {
        self.content.warnings.iter().map(|warning| format!("{} {warning}", self.name)).collect()
    }

    /// What the file says about the segment of this index.
    pub fn metadata(&self, index: usize) -> SegmentMetadata {
        self.content.segment_metadata.get(&index).cloned().unwrap_or_default()
    }

    /// The translation that the file has for the segment of this index.
    pub fn existing(&self, index: usize) -> Option<&TaggedText> {
        self.content.existing().get(&index).map(|existing| &existing.target)
    }

    /// The source text of each segment, in order.
    pub fn segments(&self) -> &[TaggedText] {
        &self.content.segments
    }

    /// Fails unless `translation` has a line for each segment.
    pub fn check_aligned(&self, translation: &Lines) -> Result<()> {
        let lines = self.segments().iter().map(|segment| segment.text.clone()).collect();
        Ok(Lines::align([&mut Lines { name: self.name.clone(), lines }, &mut translation.clone()])?)
    }

    /// Whether `document` has this file's languages and format.
    pub(crate) fn could_be(&self, document: &store::Document, to: &Language) -> bool {
        // An older project has Markdown and tables as plain text.
        let is_same_format = document.format == self.format().to_string()
            || document.format == Format::Text.to_string() && !self.format().is_plain();
        document.scope.from == *self.language() && document.scope.to == *to && is_same_format
    }
}
