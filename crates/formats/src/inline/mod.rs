//! The content of a paragraph, between a file's markup and a [`TaggedText`].

pub(crate) mod ranges;
pub(crate) mod runs;
pub(crate) mod scripts;
pub(crate) mod xml_codes;

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use text::{Tag, TagKind, TaggedText};

use crate::error::Error;
use crate::limits::MAX_TAGS;

/// The character that begins the opening markup of a pair that a translation may not lose, such as a bookmark. XML
/// cannot hold it.
pub(crate) const REQUIRED: char = '\u{2}';

/// The separator between the markup of an element around Word's runs and their formatting. XML cannot hold it.
pub(crate) const WITH_FORMATTING: char = '\u{1}';

/// A piece of a paragraph. Every variant but `Text` holds markup. Projects store these.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Inline {
    /// Text to translate, with its escapes resolved.
    Text(String),
    /// The start of a pair, such as bold text or a link.
    Open(String),
    /// The end of the innermost open pair.
    Close(String),
    /// Markup that shows nothing, or nothing that belongs to the sentence.
    Lone(String),
    /// Markup that takes the place of a word: a picture, a page number, a piece of code.
    Word(String),
    /// Markup that takes the place of a space, and may end a sentence.
    LineBreak(String),
    /// Markup that ends a sentence, as a tab does.
    Stop(String),
}

/// Collects content in which every `Open` has its `Close`, whatever the file does.
#[derive(Default)]
pub(crate) struct InlineCollector {
    inlines: Vec<Inline>,
    /// The name and the index of each pair that is still open.
    open: Vec<(String, usize)>,
}

impl Inline {
    /// The text or the markup that the piece holds.
    pub fn content(&self) -> &str {
        let (Self::Text(content)
        | Self::Open(content)
        | Self::Close(content)
        | Self::Lone(content)
        | Self::Word(content)
        | Self::LineBreak(content)
        | Self::Stop(content)) = self;
        content
    }
}

impl InlineCollector {
    pub fn push(&mut self, inline: Inline) {
        push(&mut self.inlines, inline);
    }

    pub fn text(&mut self, text: &str) {
        self.push(Inline::Text(text.into()));
    }

    /// Adds a start tag, which stays a lone tag until it is closed.
    pub fn open(&mut self, name: &str, markup: String) {
        self.open.push((name.into(), self.inlines.len()));
        self.inlines.push(Inline::Lone(markup));
    }

    /// Adds an end tag. It makes a pair only with the tag that was opened last.
    pub fn close(&mut self, name: &str, markup: String) {
        let Some((_, index)) = self.open.pop_if(|(open, _)| open == name) else {
            return self.inlines.push(Inline::Lone(markup));
        };
        self.inlines[index] = Inline::Open(self.inlines[index].content().into());
        self.inlines.push(Inline::Close(markup));
    }

    /// Adds a pair around what `inside` adds, whatever tags that leaves open.
    pub fn enclose(&mut self, open: String, close: String, inside: impl FnOnce(&mut Self)) {
        let outer = std::mem::take(&mut self.open);
        self.inlines.push(Inline::Open(open));
        inside(self);
        self.inlines.push(Inline::Close(close));
        self.open = outer;
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn ends_in_space(&self) -> bool {
        let last = self
            .inlines
            .iter()
            .rev()
            .take(8)
            .find(|inline| matches!(inline, Inline::Text(_) | Inline::Word(_)));
        matches!(last, Some(Inline::Text(text)) if text.ends_with(' '))
    }

    pub fn finish(self) -> Vec<Inline> {
        self.inlines
    }
}

/// Appends a piece, joining text to the text before it and dropping empty text.
pub(crate) fn push(inlines: &mut Vec<Inline>, inline: Inline) {
    match (inlines.last_mut(), inline) {
        (_, Inline::Text(text)) if text.is_empty() => {}
        (Some(Inline::Text(last)), Inline::Text(text)) => last.push_str(&text),
        (_, inline) => inlines.push(inline),
    }
}

/// The white space before the content, the content with its line ends as tags, and the white space after it.
pub(crate) fn trim(mut inlines: Vec<Inline>) -> (Inline, Vec<Inline>, Inline) {
    static LINE_END: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[ \t]*[\r\n]\s*").expect("the pattern is valid"));
    let mut lead = String::new();
    let mut trail = String::new();
    if let Some(Inline::Text(text)) = inlines.first_mut() {
        lead = text.drain(..text.len() - text.trim_start().len()).collect();
    }
    if let Some(Inline::Text(text)) = inlines.last_mut() {
        trail = text.split_off(text.trim_end().len());
    }
    let mut unwrapped = Vec::new();
    for inline in inlines {
        let Inline::Text(text) = inline else {
            unwrapped.push(inline);
            continue;
        };
        let mut done = 0;
        for end in LINE_END.find_iter(&text) {
            unwrapped.push(Inline::Text(text[done..end.start()].into()));
            unwrapped.push(Inline::LineBreak(end.as_str().into()));
            done = end.end();
        }
        unwrapped.push(Inline::Text(text[done..].into()));
    }
    (Inline::Text(lead), unwrapped, Inline::Text(trail))
}

/// Turns content into a segment's text. A tag that `source` has too gets the same id, and any other a new one.
pub(crate) fn to_tagged(inlines: Vec<Inline>, source: &TaggedText) -> Result<TaggedText, Error> {
    if inlines.iter().filter(|inline| !matches!(inline, Inline::Text(_))).count() > MAX_TAGS {
        return Err(Error::beyond(MAX_TAGS, "tags in one segment"));
    }
    let mut tagged = TaggedText::default();
    let mut at = 0;
    let mut open = Vec::new();
    let mut last = source.highest_number();
    let mut unused: Vec<(&str, &Tag)> = source.tags.iter().map(|tag| (identity(&tag.markup), tag)).collect();
    for inline in inlines {
        let (kind, markup) = match inline {
            Inline::Text(text) => {
                at += text.chars().count();
                tagged.text += &text;
                continue;
            }
            Inline::Open(markup) => (TagKind::Open, markup),
            Inline::Close(markup) => (TagKind::Close, markup),
            Inline::Lone(markup) | Inline::Word(markup) => (TagKind::Standalone, markup),
            Inline::LineBreak(markup) | Inline::Stop(markup) => (TagKind::LineBreak, markup),
        };
        let own = identity(&markup);
        let id = match unused.iter().position(|(theirs, tag)| tag.kind == kind && *theirs == own) {
            _ if kind == TagKind::Close => open.pop().unwrap_or(0) + Tag::CLOSING,
            Some(index) => unused.remove(index).1.id,
            None => {
                last += 1;
                last
            }
        };
        if kind == TagKind::Open {
            open.push(id);
        }
        tagged.tags.push(Tag { id, kind, at, markup });
        if kind == TagKind::LineBreak {
            tagged.text.push(' ');
            at += 1;
        }
    }
    Ok(tagged)
}

/// The key that matches a tag of XLIFF or TMX in source and target, though its other attributes differ.
fn identity(markup: &str) -> &str {
    static ID: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\A<[^>]*?\s(?:id|x)\s*=\s*["']([^"']*)"#).expect("the pattern is valid")
    });
    ID.captures(markup).and_then(|found| found.get(1)).map_or(markup.trim(), |id| id.as_str())
}

/// Turns a translation into content whose pairs nest, however a person has left their tags. With `restores`, a lost
/// lone tag of the source goes to the end, as it may be a footnote or a picture, and a lost [`REQUIRED`] pair goes
/// around the whole.
pub(crate) fn from_tagged(target: &TaggedText, source: &TaggedText, restores: bool) -> Vec<Inline> {
    let find = |id: u32| target.tags.iter().chain(&source.tags).find(|tag| tag.id == id);
    let mut inlines = Vec::new();
    let mut open: Vec<&Tag> = Vec::new();
    let mut letters = target.text.chars().peekable();
    let mut done = 0;
    let text = |letters: &mut dyn Iterator<Item = char>| {
        Inline::Text(letters.filter(|&letter| letter != '\0').collect())
    };
    let close = |tag: &Tag| Inline::Close(tag.markup.clone());
    for tag in &target.tags {
        push(&mut inlines, text(&mut letters.by_ref().take(tag.at.saturating_sub(done))));
        done = done.max(tag.at);
        match tag.kind {
            TagKind::Open => {
                if let Some(closing) = find(tag.id + Tag::CLOSING) {
                    open.push(closing);
                    inlines.push(Inline::Open(tag.markup.clone()));
                }
            }
            TagKind::Close => {
                let depth = open.iter().position(|closing| closing.id == tag.id).unwrap_or(open.len());
                inlines.extend(open.drain(depth..).rev().map(close));
            }
            TagKind::LineBreak => {
                done += usize::from(letters.next_if_eq(&' ').is_some());
                inlines.push(Inline::LineBreak(tag.markup.clone()));
            }
            _ => inlines.push(Inline::Lone(tag.markup.clone())),
        }
    }
    push(&mut inlines, text(&mut letters));
    inlines.extend(open.into_iter().rev().map(close));
    let is_lost = |tag: &&Tag| restores && target.tags.iter().all(|kept| kept.id != tag.id);
    for tag in source.tags.iter().filter(is_lost) {
        match (tag.kind, find(tag.id + Tag::CLOSING)) {
            (TagKind::Standalone, _) => inlines.push(Inline::Lone(tag.markup.clone())),
            (TagKind::Open, Some(closing)) if tag.markup.starts_with(REQUIRED) => {
                inlines.insert(0, Inline::Open(tag.markup.clone()));
                inlines.push(close(closing));
            }
            _ => {}
        }
    }
    inlines
}

/// Serialises content: the markup as it is, and the text through `escape`.
pub(crate) fn write(inlines: &[Inline], escape: impl Fn(&str) -> String) -> String {
    let written = inlines.iter().map(|inline| match inline {
        Inline::Text(text) => escape(text),
        tag => tag.content().into(),
    });
    written.collect()
}
