//! A PDF's text, in reading order. It becomes a new Word document, which is then read as any other.

mod flow;
mod glyphs;
mod lines;
mod order;
mod paragraphs;

use text::Language;

use self::glyphs::{Page, UNKNOWN};
use super::OfficeWriter;
use super::docx::Docx;
use crate::builder::Parsed;
use crate::document_format::{Container, DocumentFormat};
use crate::error::Error;
use crate::filling::Filler;
use crate::options::ReadOptions;
use crate::word_file::{self, HEADING, WordFile};

/// The share of a text's characters that may be unknown. A few are symbols; more are letters of a broken font.
const MAX_UNKNOWN_SHARE: f64 = 0.005;
/// The share of words that may begin with a vowel sign, as they do where a PDF has Indic letters as they are drawn.
const MAX_MISORDERED_SHARE: f64 = 0.01;
/// The share of letters that must be in the source's script. An old font draws its own letters for Latin codes.
const MIN_SCRIPT_SHARE: f64 = 0.05;

pub(crate) struct Pdf;

impl DocumentFormat for Pdf {
    type Writer = OfficeWriter;

    const EXTENSIONS: &[&str] = &["pdf"];
    const CONTAINER: Container = Container::Archive;
    const OUTPUT_EXTENSION: Option<&str> = Some("docx");

    fn read(bytes: &[u8], options: &ReadOptions) -> Result<Parsed<Self::Writer>, Error> {
        let pages = glyphs::read(bytes)?;
        let mut warnings = warnings(&pages);
        let flow =
            flow::of_pages(pages.into_iter().map(|page| paragraphs::of_page(page, options.from.direction())));
        let whole = flow.iter().map(|paragraph| paragraph.text.as_str()).collect::<Vec<_>>().join(" ");
        // The window looks at a file before it knows its languages.
        check(&whole, options.to.as_ref().map(|_| &options.from))?;
        if whole.contains(UNKNOWN) {
            warnings
                .push(format!("has a few characters that cannot be recovered; each is shown as {UNKNOWN}"));
        }
        let mut file = WordFile::default();
        for paragraph in flow {
            let run = word_file::run(&paragraph.text, "", Some(&options.from));
            file.body += &word_file::paragraph(
                &run,
                if paragraph.is_heading { HEADING } else { "" },
                Some(&options.from),
            );
        }
        let mut parsed = Docx::read(&file.finish()?, options)?;
        parsed.content.warnings.extend(warnings);
        Ok(parsed)
    }

    fn write(filler: &Filler<Self::Writer>) -> Result<Vec<u8>, Error> {
        Docx::write(filler)
    }
}

fn warnings(pages: &[Page]) -> Vec<String> {
    let mut warnings = vec![
        "is a PDF: its text is delivered as a Word document, without its layout and pictures".to_owned(),
    ];
    let is_scan = |page: &Page| page.has_picture && page.glyphs.len() < 20;
    let scans: Vec<String> =
        (1..).zip(pages).filter(|(_, page)| is_scan(page)).map(|(number, _)| number.to_string()).collect();
    if !scans.is_empty() {
        warnings.push(format!("has pages that are only a picture, and are left out: {}", scans.join(", ")));
    }
    if pages.iter().any(|page| page.has_picture && page.has_invisible_text) {
        warnings
            .push("is a scan with text from text recognition (OCR); compare that text with the pages".into());
    }
    warnings
}

/// Refuses text that would be translated as nonsense.
fn check(text: &str, language: Option<&Language>) -> Result<(), Error> {
    let count = text.chars().filter(|letter| !letter.is_whitespace()).count() as f64;
    if text.matches(UNKNOWN).count() as f64 > MAX_UNKNOWN_SHARE * count {
        return Err(Error::NoText("its fonts do not say which letters they draw"));
    }
    if !text.contains(char::is_alphabetic) {
        return Err(Error::NoText("it is a scan, or its letters are drawn as shapes"));
    }
    let words = text.split_whitespace();
    let is_vowel_sign = |letter: char| ('\u{900}'..'\u{E00}').contains(&letter) && lines::is_mark(letter);
    if words.clone().filter(|word| word.starts_with(is_vowel_sign)).count() as f64
        > MAX_MISORDERED_SHARE * words.count() as f64
    {
        return Err(Error::NoText("its letters are stored as they are drawn, and not as they are read"));
    }
    if language
        .and_then(|language| language.share_in_script(text))
        .is_some_and(|share| share < MIN_SCRIPT_SHARE)
    {
        return Err(Error::NoText(
            "its letters are not in the source language's script, which an old font can cause",
        ));
    }
    Ok(())
}
