//! Markdown: CommonMark with GitHub's tables, footnotes and task lists, and the extensions of site generators. Code and
//! front matter stay as they are.

mod anchors;
mod extensions;
mod inline_run;
mod writer;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{BrokenLink, CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd};
use regex::Regex;
use serde::{Deserialize, Serialize};
use text::Role;
use text::TaggedText;

use self::anchors::Anchors;
use self::extensions::Extensions;
use self::inline_run::InlineRun;
use self::writer::Spelling;
use crate::builder::{self, Parsed};
use crate::document_format::DocumentFormat;
use crate::documents::html::{self, HtmlWriter};
use crate::encoding::Declaration;
use crate::error::Error;
use crate::filling::ParagraphWriter;
use crate::inline::{self, Inline};
use crate::limits::MAX_DEPTH;
use crate::options::ReadOptions;
use crate::template::Template;

type Builder<'a> = builder::Builder<'a, MarkdownWriter>;

/// Markdown files.
pub(crate) struct Markdown;

impl DocumentFormat for Markdown {
    type Writer = MarkdownWriter;

    const EXTENSIONS: &[&str] = &["md", "markdown", "mdown", "mkd"];

    fn read(bytes: &[u8], options: &ReadOptions) -> Result<Parsed<Self::Writer>, Error> {
        builder::read_text(bytes, options, Declaration::None, scan)
    }
}

/// How a piece of a Markdown file is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MarkdownWriter {
    /// An ordinary paragraph.
    Markdown,
    /// A paragraph with exponents, indices or escaped signs of extensions.
    ExtendedMarkdown(Spelling),
    /// HTML within the file, which is stored as it is for a page.
    #[serde(untagged)]
    Html(HtmlWriter),
}

impl ParagraphWriter for MarkdownWriter {
    fn write(&self, inlines: &[Inline]) -> String {
        match self {
            Self::Markdown => Spelling::default().write(inlines),
            Self::ExtendedMarkdown(spelling) => spelling.write(inlines),
            Self::Html(writer) => writer.write(inlines),
        }
    }

    fn inlines(&self, target: &TaggedText, source: &TaggedText) -> Vec<Inline> {
        match self {
            Self::Html(writer) => writer.inlines(target, source),
            _ => inline::from_tagged(target, source, true),
        }
    }
}

impl From<HtmlWriter> for MarkdownWriter {
    fn from(writer: HtmlWriter) -> Self {
        Self::Html(writer)
    }
}

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS)
    .union(Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS);

/// Whether the event begins something whose content is no Markdown.
fn is_verbatim(event: &Event) -> bool {
    matches!(
        event,
        Event::Start(
            Tag::CodeBlock(_)
                | Tag::MetadataBlock(_)
                | Tag::HtmlBlock
                | Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }
        )
    )
}

fn scan(builder: &mut Builder, template: &mut Template) -> Result<(), Error> {
    let content = template.content;
    let extensions = Extensions::find(content);
    let mut anchors = Anchors::new(content);
    let mut left_out = extensions.left_out.clone();
    let parser = Parser::new_with_broken_link_callback(&extensions.masked, OPTIONS, Some(defined_elsewhere));
    let mut events = parser.into_offset_iter().peekable();
    let mut inline_run = InlineRun::new(&extensions, &builder.options.from);
    let mut depth = 0;
    // The place outside each open heading, item, note or row.
    let mut places = Vec::new();
    while let Some((event, place)) = events.next() {
        left_out.extend(untranslated(&event, &content[place.clone()]));
        let mut lines = Vec::new();
        match event {
            _ if is_verbatim(&event) => {
                let inside = events.by_ref().take_while(|(event, _)| !matches!(event, Event::End(_)));
                lines.extend(inside.map(|(_, line)| line));
            }
            Event::Start(_) if depth == MAX_DEPTH => {
                return Err(Error::beyond(MAX_DEPTH, "levels of nesting"));
            }
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::InlineHtml(_) if has_attributes_to_translate(&content[place.clone()]) => {
                html::scan_span(builder, template, place.clone(), true)?;
            }
            _ => {}
        }
        let next = events.peek().map_or(place.end, |(_, next)| next.start);
        if inline_run.add(&event, template, place.clone(), next) {
            continue;
        }
        if let Some((span, inlines, spelling)) = inline_run.take() {
            let mut cut = builder.sentences(&inlines, inline_run::may_repeat);
            if matches!(event, Event::End(TagEnd::Heading(_))) {
                let end = &mut cut.gaps[cut.sentences.len()];
                let at =
                    end.iter().position(|inline| matches!(inline, Inline::Stop(code) if code.ends_with('}')));
                end.insert(at.unwrap_or(end.len()), Inline::Lone(anchors.of_heading(&inlines)));
            }
            let writer = if spelling == Spelling::default() {
                MarkdownWriter::Markdown
            } else {
                MarkdownWriter::ExtendedMarkdown(spelling)
            };
            builder.paragraph(template, span, cut, writer)?;
        }
        match event {
            Event::Start(Tag::Heading { .. }) => places.push(builder.enter(Role::Heading)),
            Event::Start(Tag::Item) => places.push(builder.enter(Role::ListItem)),
            Event::Start(Tag::FootnoteDefinition(_)) => places.push(builder.enter(Role::Footnote)),
            Event::Start(Tag::TableHead | Tag::TableRow) => places.push(builder.enter_row()),
            Event::End(
                TagEnd::Heading(_)
                | TagEnd::Item
                | TagEnd::FootnoteDefinition
                | TagEnd::TableHead
                | TagEnd::TableRow,
            ) => builder.place = places.pop().unwrap_or_default(),
            _ => {}
        }
        if event == Event::Start(Tag::HtmlBlock) {
            scan_html(builder, template, place, &lines)?;
        }
    }
    warn(builder, left_out);
    Ok(())
}

/// Keeps `[text][label]` a link even without a definition, as a site may define the label in another file.
fn defined_elsewhere(link: BrokenLink<'_>) -> Option<(CowStr<'_>, CowStr<'_>)> {
    (link.link_type == LinkType::Reference).then(|| ("".into(), "".into()))
}

fn has_attributes_to_translate(tag: &str) -> bool {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\A<(?:img|a|abbr|span)\s").expect("the pattern is valid"));
    TAG.is_match(tag) && !inline_run::is_kept(tag)
}

/// Reads a block of HTML. Within a quotation, each of its `lines` follows markers that are no part of the HTML.
fn scan_html(
    builder: &mut Builder,
    template: &mut Template,
    block: Range<usize>,
    lines: &[Range<usize>],
) -> Result<(), Error> {
    let content = &template.content[block.clone()];
    let block = block.start..block.start + content.trim_end().len();
    let between = lines.windows(2).map(|pair| pair[0].end..pair[1].start);
    let markers: Vec<_> = between
        .filter(|gap| block.start <= gap.start && gap.end <= block.end)
        .filter(|gap| template.content.get(gap.clone()).is_some_and(|markers| markers.contains('>')))
        .map(|gap| gap.start - block.start..gap.end - block.start)
        .collect();
    if markers.is_empty() {
        return html::scan_span(builder, template, block, true);
    }
    let mut blanked = content[..block.len()].to_owned();
    for gap in &markers {
        blanked.replace_range(gap.clone(), &content[gap.clone()].replace('>', " "));
    }
    let mut inner = Template::new(&blanked);
    for gap in markers {
        inner.replace(gap.clone(), content[gap].into());
    }
    html::scan_span(builder, &mut inner, 0..blanked.len(), true)?;
    template.replace(block, inner.finish());
    Ok(())
}

/// What to call text in this event that a reader sees, but that stays as it is.
fn untranslated(event: &Event, markup: &str) -> Option<&'static str> {
    static SHOWN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?im)^\w*(?:title|description|summary|label|caption)\s*[:=]")
            .expect("the pattern is valid")
    });
    let Event::Start(tag) = event else { return None };
    match tag {
        Tag::MetadataBlock(_) if SHOWN.is_match(markup) => Some("front matter"),
        Tag::Link { title, .. } | Tag::Image { title, .. } if !title.is_empty() => {
            Some("the titles of links")
        }
        Tag::CodeBlock(CodeBlockKind::Fenced(name))
            if ["{note", "{warning", "{tip", "{important", "{caution", "{admonition", "ad-", "admonish"]
                .iter()
                .any(|start| name.starts_with(start)) =>
        {
            Some("admonitions that are fenced as code")
        }
        _ => None,
    }
}

fn warn(builder: &mut Builder, left_out: BTreeSet<&str>) {
    if !left_out.is_empty() {
        builder
            .warnings
            .push(format!("has text that is not translated: {}", Vec::from_iter(left_out).join(", ")));
    }
}
