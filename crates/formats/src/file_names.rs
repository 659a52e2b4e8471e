//! Choosing a document's format by its file name.

use std::path::{Path, PathBuf};

use text::Language;

use crate::document_format::Container;
use crate::documents::Format;
use crate::error::Error;

/// The extensions of plain text, also in corpora.
const TEXTS: &[&str] =
    &["txt", "text", "plain", "utf8", "log", "nfo", "me", "1st", "src", "source", "tgt", "ref", "hyp"];
/// The extensions that a template has after that of its output, as in `page.html.j2`.
const TEMPLATES: &[&str] = &[
    "j2", "jinja", "jinja2", "twig", "erb", "liquid", "hbs", "mustache", "ejs", "njk", "tmpl", "tpl", "ftl",
    "php",
];
/// The extensions of formats that are refused, so that plain text is never written under such a name.
const UNSUPPORTED: &[&str] = &["doc", "xls", "ppt", "rtf", "indd", "xcstrings", "tmx", "tbx"];

impl Format {
    /// The format in which a file in the language `from` is read. A name that promises an unknown format is refused,
    /// as its markup would be translated like prose.
    pub fn of_source(path: &Path, from: &Language) -> Result<Self, Error> {
        let format = Self::of(path)?;
        let extension = extension(path);
        // "Notes 1.2" and "Letter to Mr. Okoro" have a dot, but no extension.
        let is_no_extension =
            !extension.contains(|letter: char| letter.is_ascii_alphabetic()) || extension.contains(' ');
        let names_language = extension.parse::<Language>().is_ok_and(|named| named.is_same_language(from));
        if format != Self::Text || is_no_extension || names_language || TEXTS.contains(&extension.as_str()) {
            return Ok(format);
        }
        let output = Self::of(Path::new(path.file_stem().unwrap_or_default()));
        match output {
            Ok(Self::Html) if TEMPLATES.contains(&extension.as_str()) => Ok(Self::Html),
            _ => Err(Error::Unsupported(extension)),
        }
    }

    /// The format that a file's name calls for. An unknown name may hold text.
    pub fn of(path: &Path) -> Result<Self, Error> {
        let extension = extension(path);
        match Self::with_extension(&extension) {
            Some(format) => Ok(format),
            None if UNSUPPORTED.contains(&extension.as_str()) => Err(Error::Unsupported(extension)),
            None => Ok(Self::Text),
        }
    }

    /// Whether the format's files are not text.
    pub fn is_binary(self) -> bool {
        matches!(self.container(), Container::Archive)
    }

    /// The name of the translation of a file called `source_name`.
    pub fn output_name(self, source_name: &Path) -> PathBuf {
        self.output_extension().map_or(source_name.into(), |extension| source_name.with_extension(extension))
    }

    /// Whether the format is plain text, with no markup.
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Text | Self::Lines)
    }
}

/// A path's extension in lower case, or an empty string.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// What to do with a file whose extension names a format that cannot be translated.
pub(crate) fn advice(extension: &str) -> &'static str {
    match extension {
        "doc" | "rtf" => "save it as DOCX first",
        "xls" => "save it as XLSX first",
        "ppt" => "save it as PPTX first",
        "indd" => "export it from InDesign as IDML first",
        "xcstrings" => "export its localizations from Xcode, which gives XLIFF",
        _ => {
            "the documents that can be translated are DOCX, XLSX, PPTX, OpenDocument, PDF, IDML, XLIFF, Trados packages, \
             PO, JSON, YAML, Android and Apple strings, SRT, WebVTT, Markdown, HTML, CSV, TSV and plain text"
        }
    }
}
