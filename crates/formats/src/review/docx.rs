//! The reviewer's Word document: a table of sources and translations for each file.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use text::{Direction, Language, TaggedText};

use super::{KEY_PREFIX, ReturnedRow, ReviewComment, ReviewDocument, ReviewState, key_in, pieces};
use crate::archive::Archive;
use crate::error::Error;
use crate::word_file::{HEADING, WordFile, line, paragraph, run};
use crate::xml::{self, Element};

const INSTRUCTION: &str = "Change only the translations. Your changes are tracked, and you may add comments. \
    Keep marks such as <1> and </1>, which stand for formatting, and placeholders such as {name} and %s.";
const TAG_LOOK: &str = "<w:noProof/><w:color w:val=\"7A3FB0\"/>";
const KEY_LOOK: &str = "<w:noProof/><w:vanish/>";
const STATE_LOOK: &str = "<w:color w:val=\"595959\"/><w:sz w:val=\"16\"/>";
/// The invisible mark around a label in right-to-left text, without which its brackets would be turned.
const LEFT_TO_RIGHT_MARK: char = '\u{200E}';

/// Writes documents as tables with the source and the translation side by side.
pub fn write(documents: &[ReviewDocument]) -> Result<Vec<u8>, Error> {
    let mut file = WordFile { is_landscape: true, tracks_changes: true, ..WordFile::default() };
    file.body += &line(INSTRUCTION, "");
    for ReviewDocument { name, from, to, rows } in documents {
        file.body += &line(name, HEADING);
        let mut cells = Vec::new();
        for row in rows {
            let number = run(&row.number.to_string(), "", None)
                + &run(&format!(" {KEY_PREFIX}{}", row.key), KEY_LOOK, None);
            let mut target = runs(&row.target, to);
            for comment in &row.comments {
                target = file.with_comment(&target, &comment.author, &comment.text);
            }
            cells.push(vec![
                paragraph(&number, "", None),
                paragraph(&runs(&row.source, from), "", Some(from)),
                paragraph(&target, "", Some(to)),
                paragraph(&run(state_name(row.state), STATE_LOOK, None), "", None),
            ]);
        }
        let [source, target] =
            [("Source", from), ("Translation", to)].map(|(side, language)| format!("{side} ({language})"));
        file.add_table(&[("No.", 5), (&source, 42), (&target, 43), ("State", 10)], cells);
    }
    file.finish()
}

fn state_name(state: ReviewState) -> &'static str {
    match state {
        ReviewState::Untranslated => "Untranslated",
        ReviewState::Machine => "Machine draft",
        ReviewState::Match => "Memory match",
        ReviewState::Edited => "Edited",
        ReviewState::Confirmed => "Confirmed",
        ReviewState::Locked => "Locked",
    }
}

fn runs(text: &TaggedText, language: &Language) -> String {
    let mark =
        if language.direction() == Direction::Rtl { LEFT_TO_RIGHT_MARK.to_string() } else { String::new() };
    let mut runs = String::new();
    for (text, tag) in pieces(text) {
        if !text.is_empty() {
            runs += &run(&text, "", Some(language));
        }
        runs.extend(tag.map(|tag| run(&format!("{mark}{}{mark}", tag.label()), TAG_LOOK, None)));
    }
    runs
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<ReturnedRow>, Error> {
    let mut archive = Archive::open(bytes, "a reviewer's Word document")?;
    let is_main = |name: &str| name.starts_with("word/document") && name.ends_with(".xml");
    let main = archive.names(is_main).pop().ok_or_else(|| archive.foreign("it has no text"))?;
    let mut comments = HashMap::new();
    if let Some(name) = archive.find("word/comments.xml") {
        archive.with_part(&name, |content| {
            for comment in xml::parse(content)?.all("comment") {
                let author = comment.attribute("author").unwrap_or_default().into();
                let id = comment.attribute("id").unwrap_or_default().to_owned();
                comments.insert(id, ReviewComment { author, text: text_of(comment).trim().into() });
            }
            Ok(())
        })?;
    }
    let rows: Vec<ReturnedRow> = archive.with_part(&main, |content| {
        Ok(xml::parse(content)?
            .find(&|element| element.name == "tr")
            .into_iter()
            .filter_map(|row| read_row(row, &comments))
            .collect())
    })?;
    if rows.is_empty() { Err(archive.foreign("it has no table of numbered segments")) } else { Ok(rows) }
}

fn read_row(row: &Element, comments: &HashMap<String, ReviewComment>) -> Option<ReturnedRow> {
    let cells = row.find(&|element| element.name == "tc");
    let &[number, source, target, ..] = &cells[..] else { return None };
    let label = text_of(number);
    let key = key_in(&label);
    if key.is_none() && label.trim().parse::<u32>().is_err() {
        return None;
    }
    let changes = target.find(&|element| matches!(element.name, "ins" | "del" | "moveTo" | "moveFrom"));
    let references = row.find(&|element| element.name == "commentReference");
    Some(ReturnedRow {
        key,
        source: without_label_marks(&text_of(source)),
        target: without_label_marks(&text_of(target)),
        reviewer: changes
            .iter()
            .rev()
            .find_map(|change| change.attribute("author"))
            .unwrap_or_default()
            .into(),
        comments: references
            .iter()
            .filter_map(|reference| comments.get(reference.attribute("id")?))
            .cloned()
            .collect(),
    })
}

/// The text of a cell or a comment as it is once all tracked changes are accepted.
fn text_of(parent: &Element) -> String {
    let mut text = String::new();
    add_text(parent, &mut text);
    text.trim_end_matches('\n').into()
}

fn add_text(parent: &Element, text: &mut String) {
    for element in parent.elements() {
        match element.name {
            "t" => *text += &element.text(),
            "tab" => text.push('\t'),
            "br" | "cr" => text.push('\n'),
            "noBreakHyphen" => text.push('\u{2011}'),
            "del" | "moveFrom" | "pPr" | "rPr" | "drawing" | "pict" | "AlternateContent" => {}
            _ => add_text(element, text),
        }
        let is_end_deleted = element.child("pPr").and_then(|own| own.child("rPr")?.child("del")).is_some();
        if element.name == "p" && !is_end_deleted {
            text.push('\n');
        }
    }
}

fn without_label_marks(text: &str) -> String {
    static MARKED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("\u{200E}?(</?[0-9]+/?>)\u{200E}?").expect("the pattern is valid"));
    MARKED.replace_all(text, "$1").into()
}
