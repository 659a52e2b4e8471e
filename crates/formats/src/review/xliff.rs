//! The reviewer's XLIFF 1.2, which any translation tool opens.

use text::{TagKind, TaggedText};

use super::{KEY_PREFIX, ReturnedRow, ReviewComment, ReviewDocument, ReviewState, key_in, pieces};
use crate::encoding::{self, Declaration};
use crate::error::Error;
use crate::xml::{self, Element, Node, escape, quoted};

/// Writes documents as XLIFF 1.2, with each segment's state and comments.
pub fn write(documents: &[ReviewDocument]) -> String {
    let mut file = String::from(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<xliff version=\"1.2\" xmlns=\"urn:oasis:names:tc:xliff:document:1.2\">\n",
    );
    for ReviewDocument { name, from, to, rows } in documents {
        let name = quoted(name);
        file += &format!(
            "  <file original={name} source-language=\"{from}\" target-language=\"{to}\" datatype=\"plaintext\">\n    <body>\n"
        );
        for row in rows {
            let lock = if row.state == ReviewState::Locked { " translate=\"no\"" } else { "" };
            file += &format!(
                "      <trans-unit id=\"{KEY_PREFIX}{}\" resname=\"{}\" xml:space=\"preserve\"{lock}>\n",
                row.key, row.number
            );
            file += &format!("        <source>{}</source>\n", content(&row.source));
            file += &format!("        <target {}>{}</target>\n", state(row.state), content(&row.target));
            for ReviewComment { author, text } in &row.comments {
                let author =
                    if author.is_empty() { String::new() } else { format!(" from={}", quoted(author)) };
                file += &format!("        <note{author}>{}</note>\n", escape(text));
            }
            file += "      </trans-unit>\n";
        }
        file += "    </body>\n  </file>\n";
    }
    file + "</xliff>\n"
}

fn state(state: ReviewState) -> &'static str {
    match state {
        ReviewState::Untranslated => "state=\"needs-translation\"",
        ReviewState::Machine => "state=\"needs-review-translation\" state-qualifier=\"mt-suggestion\"",
        ReviewState::Match => "state=\"needs-review-translation\" state-qualifier=\"exact-match\"",
        ReviewState::Edited => "state=\"needs-review-translation\"",
        ReviewState::Confirmed => "state=\"translated\"",
        ReviewState::Locked => "state=\"final\"",
    }
}

/// Text with its tags as codes that may stand in any order.
fn content(text: &TaggedText) -> String {
    let mut content = String::new();
    for (text, tag) in pieces(text) {
        content += &escape(&text);
        content.extend(tag.map(|tag| match tag.kind {
            TagKind::Open => format!("<bx id=\"{0}\" rid=\"{0}\"/>", tag.number()),
            TagKind::Close => format!("<ex id=\"{}\" rid=\"{}\"/>", tag.id, tag.number()),
            TagKind::Standalone => format!("<x id=\"{}\"/>", tag.number()),
            TagKind::LineBreak => format!("<x id=\"{}\" ctype=\"lb\"/>", tag.number()),
        }));
    }
    content
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<ReturnedRow>, Error> {
    let (content, _) = encoding::decode_with(bytes, Declaration::Xml, None)?;
    if !content.trim_start().starts_with('<') {
        return Err(Error::foreign("a reviewer's file", "it is neither a Word document nor XLIFF"));
    }
    let root = xml::parse(&content)?;
    let rows: Vec<ReturnedRow> =
        root.find(&|element| element.name == "trans-unit").into_iter().filter_map(read_unit).collect();
    if rows.is_empty() {
        return Err(Error::foreign("a reviewer's file", "it has no units of XLIFF 1.2"));
    }
    Ok(rows)
}

fn read_unit(unit: &Element) -> Option<ReturnedRow> {
    let comment = |note: &Element| ReviewComment {
        author: note.attribute("from").unwrap_or_default().into(),
        text: note.text().trim().into(),
    };
    Some(ReturnedRow {
        key: key_in(unit.attribute("id").unwrap_or_default()),
        source: labelled(unit.child("source")?),
        target: unit.child("target").map(labelled).unwrap_or_default(),
        reviewer: String::new(),
        comments: unit.all("note").map(comment).collect(),
    })
}

/// An element's text with labels for its codes, as it is once all tracked changes are accepted.
fn labelled(parent: &Element) -> String {
    let mut text = String::new();
    for node in &parent.children {
        let element = match node {
            Node::Element(element) => element,
            Node::Text(own) => {
                text += own;
                continue;
            }
        };
        let number = element.attribute("rid").or(element.attribute("id")).unwrap_or_default();
        text += &match element.name {
            "bx" | "bpt" => format!("<{number}>"),
            "ex" | "ept" => format!("</{number}>"),
            "x" | "ph" => format!("<{number}/>"),
            "g" => format!("<{number}>{}</{number}>", labelled(element)),
            "mrk" if element.attribute("mtype").is_some_and(|kind| kind.contains("delet")) => String::new(),
            _ => labelled(element),
        };
    }
    text
}
