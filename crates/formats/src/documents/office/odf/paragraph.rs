//! The paragraphs of OpenDocument. Formatting and links are elements around text, as in HTML.

use std::collections::BTreeSet;

use crate::documents::office::{Builder, OfficeWriter};
use crate::error::Error;
use crate::inline::{self, Inline};
use crate::template::Template;
use crate::xml::{self, Element, Node};

/// The elements around text that is translated.
const CONTAINERS: [&str; 5] = ["span", "a", "meta", "text-input", "placeholder"];
/// The most spaces that one element is read as. More are layout, and end the segment.
const MAX_SPACES: usize = 3;

pub(super) fn read(builder: &mut Builder, template: &mut Template, paragraph: &Element) -> Result<(), Error> {
    let mut inlines = Vec::new();
    add_content(paragraph, template, &mut inlines);
    let usual = usual_span(&inlines);
    let (start, end) = match &usual {
        Some(span) => {
            inlines = without_span(inlines, span);
            (paragraph.start_tag() + span, format!("</text:span>{}", paragraph.end_tag()))
        }
        None => (paragraph.start_tag(), paragraph.end_tag()),
    };
    if let Some(Inline::Text(first)) =
        inlines.first_mut().filter(|_| matches!(paragraph.children.first(), Some(Node::Text(_))))
    {
        *first = first.trim_start_matches(' ').into();
    }
    let mut cut = builder.sentences(&inlines, |markup| !markup.contains(" xml:id="));
    cut.gaps[0].insert(0, Inline::Lone(start));
    cut.gaps[cut.sentences.len()].push(Inline::Lone(end));
    builder.paragraph(template, paragraph.outer.clone(), cut, OfficeWriter::OpenDocument)
}

fn add_content(parent: &Element, template: &Template, inlines: &mut Vec<Inline>) {
    for node in &parent.children {
        let element = match node {
            Node::Element(element) => element,
            Node::Text(text) => {
                inline::push(inlines, Inline::Text(collapsed(text)));
                continue;
            }
        };
        let markup = || template.get(element.outer.clone());
        let is_translated = element.attribute("translate") != Some("no");
        let inline = match (element.prefix, element.name) {
            ("text:", name)
                if CONTAINERS.contains(&name) && is_translated && !element.children.is_empty() =>
            {
                // Programs divide a span anywhere, also within a word.
                if !continues_span(inlines, &element.start_tag()) {
                    inlines.push(Inline::Open(element.start_tag()));
                }
                add_content(element, template, inlines);
                Inline::Close(element.end_tag())
            }
            ("text:", "s") => match element.attribute("c").map_or(Ok(1), str::parse) {
                Ok(count @ ..=MAX_SPACES) => Inline::Text(" ".repeat(count)),
                _ => Inline::Stop(markup()),
            },
            ("text:", "soft-page-break") => continue,
            ("text:", "tab") => Inline::Stop(markup()),
            ("text:", "line-break") => Inline::LineBreak(markup()),
            ("text:", "note") | ("office:", _) => Inline::Lone(markup()),
            ("draw:", _) if element.attribute("anchor-type") != Some("as-char") => Inline::Lone(markup()),
            ("text:", _) if element.children.is_empty() => Inline::Lone(markup()),
            _ => Inline::Word(markup()),
        };
        inline::push(inlines, inline);
    }
}

/// Opens the last span again if it has this start tag and nothing follows it.
fn continues_span(inlines: &mut Vec<Inline>, start: &str) -> bool {
    let is_same = start.starts_with("<text:span")
        && matches!(&inlines[..], [.., Inline::Open(last), Inline::Text(_), Inline::Close(_)] if last == start);
    if is_same {
        inlines.pop();
    }
    is_same
}

/// The start tag of the outer spans that hold all of a paragraph's text, and so need no tags.
fn usual_span(inlines: &[Inline]) -> Option<String> {
    let mut outermost = BTreeSet::new();
    let mut open: Vec<&str> = Vec::new();
    for inline in inlines {
        match inline {
            Inline::Open(markup) => open.push(markup),
            Inline::Close(_) => _ = open.pop(),
            Inline::Text(text) if !text.trim().is_empty() => _ = outermost.insert(open.first().copied()),
            _ => {}
        }
    }
    match Vec::from_iter(outermost)[..] {
        [Some(only)] if only.starts_with("<text:span") && !only.contains(" xml:id=") => Some(only.into()),
        _ => None,
    }
}

/// The content without the outer pairs that `span` opens.
fn without_span(inlines: Vec<Inline>, span: &str) -> Vec<Inline> {
    let mut kept = Vec::new();
    let mut dropped = Vec::new();
    for inline in inlines {
        let is_dropped = match &inline {
            Inline::Open(markup) => {
                dropped.push(dropped.is_empty() && markup == span);
                dropped[dropped.len() - 1]
            }
            Inline::Close(_) => dropped.pop() == Some(true),
            _ => false,
        };
        if !is_dropped {
            inline::push(&mut kept, inline);
        }
    }
    kept
}

/// Text as it shows: any run of white space in the markup is one space.
fn collapsed(text: &str) -> String {
    let mut shown = String::new();
    for letter in text.chars() {
        if !letter.is_ascii_whitespace() {
            shown.push(letter);
        } else if !shown.ends_with(' ') {
            shown.push(' ');
        }
    }
    shown
}

/// Escapes text, whose further spaces, tabs and line ends need elements to show.
pub(crate) fn escape(text: &str) -> String {
    let escaped = xml::escape(&text.replace('\r', "")).replace("  ", " <text:s/>");
    escaped.replace('\t', "<text:tab/>").replace('\n', "<text:line-break/>")
}
