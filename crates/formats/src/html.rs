//! HTML, as a browser reads it: sloppy markup is no error.

use std::ops::Range;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use text::Direction;

use crate::inline::{self, Inline, Paragraph};
use crate::limits::MOST_DEPTH;
use crate::skeleton::Writer;
use crate::xml::{self, attribute_place, with_attribute};
use crate::{Builder, Error, Template, declared};

const INLINE: &str = "a abbr b bdi bdo big cite data del dfn em font i ins label mark q rb rp rt ruby s small span strike strong sub sup time u";
/// Within a sentence, these stand as words.
const WORDS: &str = "code kbd samp tt var svg math img input";
const UNTRANSLATED: &str = "script style pre textarea code kbd samp tt var svg math";
const VOID: &str = "area base br col embed hr img input link meta source track wbr";
/// In a fragment, which has no root element, these are given the direction.
const TEXT_BLOCKS: &str = "p div h1 h2 h3 h4 h5 h6 ul ol dl table blockquote section article";
const DESCRIPTIONS: &str = "description keywords og:title og:description twitter:title twitter:description";

struct Reader<'a, 'reading, 'file> {
    builder: &'a mut Builder<'reading>,
    template: &'a mut Template<'file>,
    paragraph: Paragraph,
    /// Where the paragraph began.
    start: usize,
    /// The element that is being left as it is: its name, its start, and how many of that name are open.
    skipped: Option<(String, usize, usize)>,
    /// Whether the root has been given the language, or else nothing is to be.
    is_directed: bool,
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

fn string(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

fn attribute(tag: &StartTag<usize>, name: &str) -> Option<String> {
    tag.attributes.get(name.as_bytes()).map(|value| string(&value.value))
}

pub(crate) fn scan(builder: &mut Builder, template: &mut Template) -> Result<(), Error> {
    scan_span(builder, template, 0..template.content.len(), false)
}

/// With `is_directed`, no language or direction is set.
pub(crate) fn scan_span(
    builder: &mut Builder,
    template: &mut Template,
    span: Range<usize>,
    is_directed: bool,
) -> Result<(), Error> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let tokens = Tokenizer::new_with_emitter(&template.content[span.clone()], emitter);
    let mut reader = Reader {
        builder,
        template,
        paragraph: Paragraph::default(),
        start: span.start,
        skipped: None,
        is_directed,
    };
    let place = |within: html5gum::Span| span.start + within.start..span.start + within.end;
    for Ok(token) in tokens {
        match token {
            Token::StartTag(tag) => reader.start_tag(&tag, place(tag.span))?,
            Token::EndTag(tag) => reader.end_tag(&string(&tag.name), place(tag.span))?,
            _ if reader.skipped.is_some() => {}
            Token::String(text) => reader.text(&string(&text.value)),
            Token::Comment(comment) => {
                reader.paragraph.push(Inline::Lone(reader.template.get(place(comment.span))))
            }
            Token::Doctype(doctype) => reader.end_paragraph(place(doctype.span))?,
            Token::ProcessingInstruction(code) => {
                reader.paragraph.push(Inline::Lone(reader.template.get(place(code.span))))
            }
            Token::Error(_) => {}
        }
    }
    // A tag that the file breaks off in gives no token.
    let rest = &reader.template.content[reader.start..span.end];
    let broken = rest.rfind('<').filter(|&at| {
        !rest[at..].contains('>')
            && rest[at + 1..].starts_with(|next: char| next == '/' || next.is_ascii_alphabetic())
    });
    let mut end = broken.map_or(span.end, |at| reader.start + at);
    if let Some((name, start, _)) = reader.skipped.take() {
        end = start.max(reader.start);
        let line = crate::error::line_of(reader.template.content, start);
        reader
            .builder
            .warnings
            .push(format!("never closes the <{name}> of line {line}, so what follows it is not translated"));
    }
    reader.end_paragraph(end..end)
}

impl Reader<'_, '_, '_> {
    fn text(&mut self, text: &str) {
        for (index, word) in text.split([' ', '\t', '\r', '\n']).enumerate() {
            if index > 0 && !self.paragraph.ends_in_space() {
                self.paragraph.text(" ");
            }
            self.paragraph.text(word);
        }
    }

    fn start_tag(&mut self, tag: &StartTag<usize>, place: Range<usize>) -> Result<(), Error> {
        let name = string(&tag.name);
        let is_void = tag.self_closing || is_among(VOID, &name);
        if let Some((skipped, _, depth)) = &mut self.skipped {
            *depth += usize::from(*skipped == name && !is_void);
            return Ok(());
        }
        // On the root, this is meant for a browser's own translator.
        let is_kept = !is_among("html body", &name)
            && (attribute(tag, "translate").is_some_and(|value| value.eq_ignore_ascii_case("no"))
                || attribute(tag, "class").is_some_and(|classes| is_among(&classes, "notranslate")));
        if !is_among(INLINE, &name) && !is_among(WORDS, &name) && !is_among("br wbr", &name) {
            self.end_paragraph(place.clone())?;
        }
        if !is_void && (is_kept || is_among(UNTRANSLATED, &name)) {
            self.skipped = Some((name, place.start, 1));
            return Ok(());
        }
        if !is_kept {
            self.translate_attributes(tag, &name, place.clone())?;
        }
        let mut markup = self.directed(&name, self.template.get(place.clone()));
        if !is_kept {
            markup = self.with_target_language(tag, markup);
        }
        self.template.replace(place, markup.clone());
        match name.as_str() {
            "br" => self.paragraph.push(Inline::LineBreak(markup)),
            _ if is_among(WORDS, &name) => self.paragraph.push(Inline::Word(markup)),
            _ if is_among(INLINE, &name) && !is_void => self.paragraph.open(&name, markup),
            _ if is_among(INLINE, &name) || name == "wbr" => self.paragraph.push(Inline::Lone(markup)),
            _ => {}
        }
        if self.paragraph.depth() > MOST_DEPTH {
            Err(Error::beyond(MOST_DEPTH, "levels of nesting"))
        } else {
            Ok(())
        }
    }

    fn end_tag(&mut self, name: &str, place: Range<usize>) -> Result<(), Error> {
        match &mut self.skipped {
            None if is_among(INLINE, name) => self.paragraph.close(name, self.template.get(place)),
            None => self.end_paragraph(place)?,
            Some((skipped, ..)) if skipped != name => {}
            Some((_, _, depth @ 2..)) => *depth -= 1,
            Some((_, start, _)) => {
                match is_among(INLINE, name) || is_among(WORDS, name) {
                    true => self.paragraph.push(Inline::Word(self.template.get(*start..place.end))),
                    false => self.start = place.end,
                }
                self.skipped = None;
            }
        }
        Ok(())
    }

    fn end_paragraph(&mut self, boundary: Range<usize>) -> Result<(), Error> {
        let inlines = std::mem::take(&mut self.paragraph).finish();
        let cut = self.builder.sentences(&inlines, |markup| attribute_place(markup, "id").is_none());
        let start = std::mem::replace(&mut self.start, boundary.end);
        self.builder.paragraph(self.template, start..boundary.start, cut, Writer::Html)
    }

    fn translate_attributes(
        &mut self,
        tag: &StartTag<usize>,
        element: &str,
        place: Range<usize>,
    ) -> Result<(), Error> {
        let has =
            |name, values| attribute(tag, name).is_some_and(|value| is_among(values, &value.to_lowercase()));
        let own = match element {
            "meta" if has("name", DESCRIPTIONS) || has("property", DESCRIPTIONS) => Some("content"),
            "input" if has("type", "submit reset button") => Some("value"),
            _ => None,
        };
        for name in ["alt", "title", "placeholder", "aria-label"].into_iter().chain(own) {
            let found =
                attribute(tag, name).zip(attribute_place(&self.template.content[place.clone()], name));
            if let Some((value, (_, span))) = found {
                let cut = self.builder.sentences(&[Inline::Text(value.replace('\n', " "))], |_| true);
                self.builder.paragraph(
                    self.template,
                    place.start + span.start..place.start + span.end,
                    cut,
                    Writer::HtmlAttribute,
                )?;
            }
        }
        Ok(())
    }

    /// Where an element declares the source language, its translation declares the target.
    fn with_target_language(&self, tag: &StartTag<usize>, mut markup: String) -> String {
        let from = &self.builder.reading.from;
        let Some(to) = self.builder.to().filter(|&to| to != from) else { return markup };
        let is_header =
            attribute(tag, "http-equiv").is_some_and(|name| name.eq_ignore_ascii_case("content-language"));
        for name in ["lang", "xml:lang"].into_iter().chain(is_header.then_some("content")) {
            let language = attribute(tag, name).and_then(|value| declared::parse(&value));
            if language.is_some_and(|language| language.is_same_language(from)) {
                markup = with_attribute(&markup, name, Some(to.tag()));
            }
        }
        markup
    }

    fn directed(&mut self, name: &str, mut tag: String) -> String {
        let is_root = is_among("html body", name);
        let Some(to) = self.builder.to() else { return tag };
        let has = |tag: &str, name| attribute_place(tag, name).is_some();
        let is_first = !self.is_directed && is_root;
        for language in ["lang", "xml:lang"] {
            if is_root && has(&tag, language) && to.tag() != self.builder.reading.from.tag()
                || is_first && language == "lang" && self.builder.direction().is_some()
            {
                tag = with_attribute(&tag, language, Some(to.tag()));
            }
        }
        let needs_direction =
            is_first || is_root && has(&tag, "dir") || !self.is_directed && is_among(TEXT_BLOCKS, name);
        self.is_directed |= is_root;
        match self.builder.direction().filter(|_| needs_direction) {
            Some(direction) => {
                with_attribute(&tag, "dir", Some(if direction == Direction::Rtl { "rtl" } else { "ltr" }))
            }
            None => tag,
        }
    }
}

/// A text without tags, with its character references resolved.
pub(crate) fn decode(text: &str) -> String {
    let escaped = text.replace('<', "&lt;");
    let texts = Tokenizer::new(&escaped)
        .flatten()
        .filter_map(|token| if let Token::String(text) = token { Some(string(&text.value)) } else { None });
    texts.collect()
}

pub(crate) fn write(inlines: &[Inline]) -> String {
    inline::write(inlines, |text| xml::escape(text).replace('\u{A0}', "&#160;").replace('\n', "<br/>"))
}

pub(crate) fn write_attribute(inlines: &[Inline]) -> String {
    xml::quoted(&inline::write(inlines, str::to_owned))
}
