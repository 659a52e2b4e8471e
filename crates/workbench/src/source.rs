//! A file to translate, read and cut into segments.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use formats::Format;
use text::{Language, TaggedText};

use crate::{Error, Lines, Result};

pub struct Source {
    pub(crate) name: String,
    pub(crate) path: Option<PathBuf>,
    pub(crate) language: Language,
    pub(crate) content: formats::Document,
}

impl Source {
    /// Without a `format`, the file's name decides.
    pub fn read(path: &Path, format: Option<Format>, language: Language) -> Result<Self> {
        let read = || {
            let file = File::open(path)?;
            formats::Document::read(file, format.map_or_else(|| Format::of(path), Ok)?, &language)
        };
        let content = read().map_err(|cause| Error::Source { name: path.display().to_string(), cause })?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, path: path.canonicalize().ok(), language, content })
    }

    /// For text that is in no file. A project knows it again by its `name`.
    pub fn from_reader(name: &str, reader: impl Read, format: Format, language: Language) -> Result<Self> {
        let content = formats::Document::read(reader, format, &language)
            .map_err(|cause| Error::Source { name: name.into(), cause })?;
        Ok(Self { name: name.into(), path: None, language, content })
    }

    pub fn segments(&self) -> &[TaggedText] {
        &self.content.segments
    }

    /// Fails unless `translation` has a line for each segment.
    pub fn check_aligned(&self, translation: &Lines) -> Result<()> {
        let lines = self.segments().iter().map(|segment| segment.text.clone()).collect();
        Lines::align([&mut Lines { name: self.name.clone(), lines }, &mut translation.clone()])
    }

    pub(crate) fn format_name(&self) -> String {
        format!("{:?}", self.content.skeleton.format()).to_lowercase()
    }

    /// Whether `document` is an earlier import of this: from the same place, or from one that it has left.
    pub(crate) fn is_imported_as(&self, document: &store::Document, to: &Language) -> bool {
        let old_path = document.path.as_deref().map(Path::new);
        let has_moved = self.name == document.name && old_path.is_none_or(|path| !path.exists());
        (document.scope.from == self.language && document.scope.to == *to)
            && document.format == self.format_name()
            && (has_moved || old_path.is_some() && old_path == self.path.as_deref())
    }
}
