//! Tests through the public API, and the helpers that they share.

mod bilingual;
mod catalogs;
mod docx;
mod docx_public;
mod docx_text;
mod embedded;
mod encodings;
mod exchange;
mod html;
mod ids;
mod languages;
mod markdown;
mod markup;
mod messages;
mod office;
mod office_public;
mod pdf;
mod plain;
mod review;
mod stored;
mod subtitles;
mod tables;
mod workbooks;

use std::io::Write;

use text::TaggedText;

use crate::documents::po;
use crate::encoding::Encoding;
use crate::*;

/// Exports a document with `targets` as drafts.
fn fill(document: &Document, targets: &[TaggedText]) -> Vec<u8> {
    fill_with(document, &targets.iter().cloned().map(Some).collect::<Vec<_>>(), false)
}

fn fill_with(document: &Document, targets: &[Option<TaggedText>], is_confirmed: bool) -> Vec<u8> {
    let filling = |slot: usize| {
        let existing = document.existing().get(&slot).filter(|_| targets[slot].is_none());
        Filling {
            slot,
            spacing: "",
            source: &document.segments[slot],
            target: targets[slot].as_ref().or(existing.map(|existing| &existing.target)),
            is_confirmed: existing
                .map_or(is_confirmed && targets[slot].is_some(), |existing| existing.is_confirmed),
        }
    };
    document.skeleton.fill(&(0..targets.len()).map(filling).collect::<Vec<_>>()).unwrap()
}

fn parse(content: impl AsRef<[u8]>, format: Format, to: &str) -> Result<Document, Error> {
    Document::parse(
        content.as_ref(),
        &ReadSettings { to: to.parse().ok(), ..ReadSettings::new(format, &"en".parse().unwrap()) },
    )
}

fn labelled(document: &Document) -> Vec<String> {
    document.segments.iter().map(|segment| segment.labelled(|_| true)).collect()
}

/// Exports translations that are typed with their tags' labels. An empty one leaves its segment as the file has it.
fn translate(document: &Document, translations: &[&str], is_confirmed: bool) -> Vec<u8> {
    assert_eq!(document.segments.len(), translations.len(), "{:?}", labelled(document));
    let target = |(slot, typed): (usize, &&str)| {
        let own = document.existing().get(&slot).map_or(&[][..], |existing| &existing.target.tags);
        (!typed.is_empty())
            .then(|| TaggedText::from_labelled(typed, &[own, &document.segments[slot].tags].concat()))
    };
    fill_with(document, &translations.iter().enumerate().map(target).collect::<Vec<_>>(), is_confirmed)
}

/// Checks the segments, that they give the file back, and what their translations give.
#[track_caller]
fn check(format: Format, to: &str, file: &str, segments: &[[&str; 2]], expected: &str) {
    let document = parse(file, format, to).unwrap();
    assert_eq!(labelled(&document), segments.iter().map(|[source, _]| *source).collect::<Vec<_>>());
    let untouched = parse(file, format, "").unwrap();
    assert_eq!(
        String::from_utf8(fill_with(&untouched, &vec![None; untouched.segments.len()], false)).unwrap(),
        file
    );
    let translations: Vec<&str> = segments.iter().map(|[_, target]| *target).collect();
    assert_eq!(String::from_utf8(translate(&document, &translations, false)).unwrap(), expected);
}

#[track_caller]
fn assert_refused(format: Format, file: impl AsRef<[u8]>, cause: &str) {
    let message = parse(file, format, "de").unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

/// Says that a check is left out for want of a program or of data. With `TARJUMAN_STRICT_TESTS` set, it fails.
#[track_caller]
fn skipped(reason: &str) {
    assert!(
        std::env::var_os("TARJUMAN_STRICT_TESTS").is_none(),
        "{reason}, and TARJUMAN_STRICT_TESTS is set"
    );
    // The test harness hides `eprintln!`, but not this.
    std::io::stderr().write_all(format!("SKIPPED: {reason}\n").as_bytes()).unwrap();
}
