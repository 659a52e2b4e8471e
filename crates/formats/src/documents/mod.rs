//! The document formats: one module for each, and the list that registers them.
//!
//! To add a format, write a module that implements [`DocumentFormat`] and give it a line in `register_formats!`.
//! `subtitles` is an example of a text file, and `idml` of an archive.

mod html;
mod idml;
mod markdown;
mod messages;
pub(crate) mod office;
mod plain;
pub(crate) mod po;
mod registry;
pub(crate) mod scripts;
mod sheet;
pub(crate) mod subtitles;
mod xliff;

use crate::document_format::DocumentFormat;

// Projects store these names in snake case, so none may change.
registry::register_formats! {
    /// Plain text, a sentence to a segment.
    #[default]
    Text => plain::Text,
    /// Plain text, a line to a segment, blank lines too.
    Lines => plain::Lines,
    /// A Word document.
    Docx => office::docx::Docx,
    /// XLIFF 1.2 and 2.x, with the dialects of Trados, memoQ and Phrase.
    Xliff => xliff::Xliff,
    /// A gettext catalog or template.
    Po => po::Po,
    /// SubRip subtitles.
    Srt => subtitles::Srt,
    /// WebVTT subtitles.
    Vtt => subtitles::Vtt,
    /// CommonMark, with the extensions of GitHub and of site generators.
    Markdown => markdown::Markdown,
    /// HTML, XHTML and their templates.
    Html => html::Html,
    /// A table with commas, semicolons or tabs between its cells.
    Csv => sheet::Csv,
    /// A table with tabs between its cells.
    Tsv => sheet::Tsv,
    /// An Excel workbook.
    Xlsx => office::xlsx::Xlsx,
    /// A PowerPoint presentation.
    Pptx => office::pptx::Pptx,
    /// An OpenDocument text.
    Odt => office::odf::Odt,
    /// An OpenDocument spreadsheet.
    Ods => office::odf::Ods,
    /// An OpenDocument presentation.
    Odp => office::odf::Odp,
    /// The text of a PDF, which is delivered as a Word document.
    Pdf => office::pdf::Pdf,
    /// An InDesign document in its exchange format.
    Idml => idml::Idml,
    /// A Trados package, which is delivered as a return package.
    Trados => xliff::trados::Trados,
    /// A program's messages in JSON, also in Flutter's ARB.
    Json => messages::Json,
    /// A program's messages in YAML.
    Yaml => messages::Yaml,
    /// Android's string resources.
    Android => messages::Android,
    /// Apple's `.strings`.
    Strings => messages::Strings,
    /// Apple's plurals, in `.stringsdict`.
    Stringsdict => messages::Stringsdict,
}
