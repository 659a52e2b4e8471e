//! Markdown: CommonMark with GitHub's tables, footnotes and task lists. Code and front matter stay as they are.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};
use regex::{Captures, Regex};

use crate::inline::{self, Inline};
use crate::limits::MOST_DEPTH;
use crate::skeleton::Writer;
use crate::{Builder, Error, Template, html};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS)
    .union(Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS);

/// The inline events that follow one another.
#[derive(Default)]
struct Stretch {
    inlines: Vec<Inline>,
    span: Option<Range<usize>>,
    /// For each open pair, what must follow its text for a link to keep its target.
    open: Vec<Option<String>>,
}

pub(crate) fn scan(builder: &mut Builder, template: &mut Template) -> Result<(), Error> {
    let content = template.content;
    let (mut events, mut stretch, mut depth) =
        (Parser::new_ext(content, OPTIONS).into_offset_iter().peekable(), Stretch::default(), 0);
    while let Some((event, place)) = events.next() {
        let is_verbatim = matches!(
            event,
            Event::Start(
                Tag::CodeBlock(_)
                    | Tag::MetadataBlock(_)
                    | Tag::HtmlBlock
                    | Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }
            )
        );
        match event {
            _ if is_verbatim => _ = events.find(|(event, _)| matches!(event, Event::End(_))),
            Event::Start(_) if depth == MOST_DEPTH => {
                return Err(Error::beyond(MOST_DEPTH, "levels of nesting"));
            }
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
        let next = events.peek().map_or(place.end, |(_, next)| next.start);
        if stretch.add(&event, content, place.clone(), next) {
            continue;
        }
        let Stretch { inlines, span, .. } = std::mem::take(&mut stretch);
        if let Some(span) = span {
            let cut = builder.sentences(&inlines, |markup| !markup.ends_with('['));
            builder.paragraph(template, span, cut, Writer::Markdown)?;
        }
        // Within a quotation or a list, its lines would begin with their markers.
        if event == Event::Start(Tag::HtmlBlock) && depth == 0 {
            html::scan_span(builder, template, place, true)?;
        }
    }
    Ok(())
}

impl Stretch {
    /// Returns whether the event is inline. `next` is where the one after it begins.
    fn add(&mut self, event: &Event, content: &str, mut place: Range<usize>, next: usize) -> bool {
        let (raw, done) = (&content[place.clone()], self.span.as_ref().map_or(0, |span| span.end));
        let inline = match event {
            Event::Text(text) => {
                place.start -= usize::from(place.start > done && content[..place.start].ends_with('\\'));
                Inline::Text(text.to_string())
            }
            Event::Code(_) => Inline::Text(
                raw.split(['\r', '\n']).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" "),
            ),
            Event::SoftBreak => Inline::Text(" ".into()),
            Event::HardBreak => {
                place.end = place.end.max(next - usize::from(content[..next].ends_with('\\')));
                Inline::LineBreak(
                    content[place.clone()]
                        .replacen("  ", "\\", usize::from(raw.starts_with(' ')))
                        .replace("\\ ", "\\"),
                )
            }
            Event::InlineHtml(tag) if tag.to_lowercase().starts_with("<br") => Inline::LineBreak(raw.into()),
            Event::InlineHtml(_) | Event::FootnoteReference(_) => Inline::Lone(raw.into()),
            Event::Start(Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }) => {
                Inline::Word(raw.into())
            }
            Event::Start(tag) => {
                let (length, label) = match tag {
                    Tag::Emphasis => (1, None),
                    Tag::Strong => (2, None),
                    Tag::Strikethrough => (1 + usize::from(raw.starts_with("~~")), None),
                    Tag::Link { link_type, id, .. } | Tag::Image { link_type, id, .. } => {
                        let is_own_label = matches!(link_type, LinkType::Shortcut | LinkType::Collapsed);
                        (1 + usize::from(raw.starts_with('!')), is_own_label.then(|| format!("][{id}]")))
                    }
                    _ => return false,
                };
                self.open.push(label);
                place.end = place.start + length;
                Inline::Open(raw[..length].into())
            }
            Event::End(
                TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image,
            ) => {
                let label = self.open.pop().flatten();
                place.end += if label.is_some() && content[place.end..].starts_with("[]") { 2 } else { 0 };
                Inline::Close(label.unwrap_or_else(|| content[done.min(place.end)..place.end].into()))
            }
            _ => return false,
        };
        inline::push(&mut self.inlines, inline);
        self.span = Some(self.span.as_ref().map_or(place.start, |span| span.start)..place.end.max(done));
        true
    }
}

pub(crate) fn write(inlines: &[Inline]) -> String {
    static BLOCK_MARKER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^([0-9]{1,9})?([.)] |[#>]|[-+=](?:[ =-]|$))").expect("the pattern is valid")
    });
    let written = inline::write(inlines, escape);
    let escaped = BLOCK_MARKER.replacen(&written, 1, |found: &Captures| match found.get_match().start() {
        0 if found.get(1).is_some() == found[2].starts_with(['.', ')']) => {
            format!("{}\\{}", found.get(1).map_or("", |number| number.as_str()), &found[2])
        }
        _ => found[0].into(),
    });
    escaped.into_owned()
}

/// Code, addresses and variables are written as they are. Typed markup stays text.
fn escape(text: &str) -> String {
    static SPECIAL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\\*\[\]`|~<]|\b_|_\b|&[#\w]+;").expect("the pattern is valid"));
    let plain = |text: &str| SPECIAL.replace_all(text, r"\$0").replace('\r', "").replace('\n', "<br>");
    let (mut written, mut done) = (String::new(), 0);
    for span in text::placeholders(text).filter(|span| {
        text[span.clone()].starts_with('`')
            || !text[span.clone()].contains(['<', '[']) && !text[span.clone()].starts_with('&')
    }) {
        written += &(plain(&text[done..span.start]) + &text[span.clone()]);
        done = span.end;
    }
    written + &plain(&text[done..])
}
