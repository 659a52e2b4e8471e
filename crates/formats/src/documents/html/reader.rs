//! Collecting a page's tokens into paragraphs.

use std::ops::Range;

use text::Role;

use super::code::CodeKind;
use super::elements::{CODE, ElementRole, is_among};
use super::page::{HtmlElement, Page, TokenKind};
use super::raised::{self, ScriptForm, Scripts};
use super::{HtmlWriter, edges};
use crate::builder::Builder;
use crate::error::{Error, line_of};
use crate::inline::{self, Inline, InlineCollector};
use crate::limits::MAX_DEPTH;
use crate::template::Template;
use crate::xml::attribute_place;

/// Reads a page's tokens. `W` is the writer of the format that the HTML stands in.
pub(super) struct PageReader<'a, 'options, 'file, W> {
    pub builder: &'a mut Builder<'options, W>,
    pub template: &'a mut Template<'file>,
    pub page: &'a Page<'file>,
    /// For each token, whether it stands between paragraphs.
    edges: Vec<bool>,
    /// Whether the root has been given the language, or else nothing is to be.
    pub is_directed: bool,
    /// Each kind of text that is not offered for translation, with how often it occurs and where it first does.
    left_out: Vec<(&'static str, usize, usize)>,
}

/// What an element passes on to its content.
#[derive(Clone, Copy)]
struct Scope {
    translates: bool,
    depth: usize,
}

/// The paragraph that is being collected.
#[derive(Default)]
struct OpenParagraph {
    paragraph: InlineCollector,
    scripts: Scripts,
    /// The index of the paragraph's first token.
    first: usize,
    last_letter: Option<char>,
}

pub(super) fn read<'file>(
    page: &Page<'file>,
    builder: &mut Builder<impl From<HtmlWriter>>,
    template: &mut Template<'file>,
    is_directed: bool,
) -> Result<(), Error> {
    let mut reader =
        PageReader { builder, template, page, edges: edges::find(page), is_directed, left_out: Vec::new() };
    reader.read(0..page.tokens.len(), Scope { translates: true, depth: 0 })?;
    for (what, count, at) in reader.left_out {
        let line = line_of(page.content, at);
        reader.builder.warnings.push(match count {
            1 => format!("has {what} in line {line}, which is not translated"),
            _ => format!("has {what} in {count} places, the first in line {line}, which is not translated"),
        });
    }
    Ok(())
}

impl<W: From<HtmlWriter>> PageReader<'_, '_, '_, W> {
    fn read(&mut self, tokens: Range<usize>, scope: Scope) -> Result<(), Error> {
        let page = self.page;
        let mut current = OpenParagraph { first: tokens.start, ..OpenParagraph::default() };
        let mut index = tokens.start;
        while index < tokens.end {
            let is_edge = self.edges[index] || !scope.translates;
            if is_edge {
                self.end_paragraph(std::mem::take(&mut current), index)?;
            }
            let place = page.tokens[index].place.clone();
            let mut next = index + 1;
            match &page.tokens[index].piece {
                TokenKind::Start(element) => {
                    let outer = match element.name.as_str() {
                        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "title" => {
                            Some(self.builder.enter(Role::Heading))
                        }
                        "li" => Some(self.builder.enter(Role::ListItem)),
                        "tr" => Some(self.builder.enter_row()),
                        _ => None,
                    };
                    next = self.element(index, element, scope, &mut current)?;
                    if let Some(outer) = outer {
                        self.builder.place = outer;
                    }
                }
                TokenKind::Code(kind) => self.code(*kind, place, &mut current),
                TokenKind::Text(text) => current.text(text),
                TokenKind::End(name) => current.paragraph.close(name, self.template.get(place)),
                TokenKind::Other => {}
            }
            if scope.depth.max(current.paragraph.depth()) > MAX_DEPTH {
                return Err(Error::beyond(MAX_DEPTH, "levels of nesting"));
            }
            if is_edge {
                current = OpenParagraph { first: next, ..OpenParagraph::default() };
            }
            index = next;
        }
        self.end_paragraph(current, index)
    }

    /// Reads a start tag, and the content too if that is no part of the paragraph. Returns the next token's index.
    fn element(
        &mut self,
        index: usize,
        element: &HtmlElement,
        outer: Scope,
        current: &mut OpenParagraph,
    ) -> Result<usize, Error> {
        if outer.depth > MAX_DEPTH {
            return Err(Error::beyond(MAX_DEPTH, "levels of nesting"));
        }
        let page = self.page;
        let name = element.name.as_str();
        let tag = &page.tokens[index].place;
        let is_offered = element.translates.unwrap_or(outer.translates);
        let is_code = is_among(CODE, name)
            && (element.translates.is_none() || is_among("script style xmp plaintext", name));
        let scope = Scope { translates: is_offered && !is_code, depth: outer.depth + 1 };
        if is_offered {
            self.translate_attributes(tag, element)?;
        }
        if outer.translates {
            self.note_left_out(tag, element, is_code);
        }
        if scope.translates {
            self.declare_language(tag, element);
        }
        let whole = page.place(index..element.end());
        if element.role == ElementRole::Word || scope.translates != outer.translates {
            if name == "textarea" && scope.translates {
                self.lines(element)?;
            } else {
                self.read(element.inner.clone(), scope)?;
            }
            if outer.translates && !self.edges[index] {
                current.word(self.template.get(whole));
            }
            return Ok(element.end());
        }
        if is_among("sup sub", name) && outer.translates && !self.edges[index] {
            match raised::classify(page, index, element, current.last_letter) {
                ScriptForm::Words => {
                    current.paragraph.open(name, self.template.get(tag.clone()));
                    return Ok(index + 1);
                }
                ScriptForm::Unicode(text) => {
                    current.scripts.add(text.trim(), self.template.get(whole));
                    current.text(&text);
                }
                ScriptForm::Ending(text) => current.text(&text),
                ScriptForm::Mark { has_words } => {
                    if has_words {
                        self.read(element.inner.clone(), scope)?;
                    }
                    current.paragraph.push(Inline::Lone(self.template.get(whole)));
                }
            }
            return Ok(element.end());
        }
        let markup = self.template.get(tag.clone());
        match element.role {
            ElementRole::LineBreak => {
                current.last_letter = None;
                current.paragraph.push(Inline::LineBreak(markup));
            }
            ElementRole::Hidden => current.paragraph.push(Inline::Lone(markup)),
            _ => current.paragraph.open(name, markup),
        }
        Ok(index + 1)
    }

    fn code(&mut self, kind: CodeKind, place: Range<usize>, current: &mut OpenParagraph) {
        let markup = &self.page.content[place.clone()];
        if markup.starts_with("<![CDATA[") && text::has_words(&markup["<![CDATA[".len()..]) {
            self.leave_out("a CDATA section", place.start);
        } else if markup.starts_with("---") || markup.starts_with("+++") {
            self.leave_out("front matter", place.start);
        }
        match kind {
            CodeKind::Value => current.word(markup.into()),
            _ => current.paragraph.push(Inline::Lone(markup.into())),
        }
    }

    /// Reads a `<textarea>`, whose lines and spaces are shown as they are.
    fn lines(&mut self, element: &HtmlElement) -> Result<(), Error> {
        if element.inner.is_empty() {
            return Ok(());
        }
        let whole = self.page.place(element.inner.clone());
        let mut inlines = Vec::new();
        for token in &self.page.tokens[element.inner.clone()] {
            let markup = self.template.get(token.place.clone());
            match &token.piece {
                TokenKind::Text(text) => {
                    for (number, line) in text.split('\n').enumerate() {
                        if number > 0 {
                            inlines.push(Inline::Stop(crate::lines::line_ending(&markup).into()));
                        }
                        inline::push(&mut inlines, Inline::Text(line.into()));
                    }
                }
                TokenKind::Code(CodeKind::Value) => inlines.push(Inline::Word(markup)),
                _ => inlines.push(Inline::Stop(markup)),
            }
        }
        let cut = self.builder.sentences(&with_placeholders(inlines), |_| true);
        self.builder.paragraph(self.template, whole, cut, HtmlWriter::Xml)
    }

    /// Hands a collected paragraph to the builder. `end` is the index of the token after it.
    fn end_paragraph(&mut self, current: OpenParagraph, end: usize) -> Result<(), Error> {
        if current.first >= end {
            return Ok(());
        }
        let mut inlines = with_placeholders(current.paragraph.finish());
        // The white space around a paragraph stays as it is: it is the file's layout, and may end a line of code.
        let whole = self.page.place(current.first..end);
        let written = &self.page.content[whole.clone()];
        let start = whole.end - written.trim_ascii_start().len();
        // An element that is never closed holds the white space up to the paragraph's end.
        let last = inlines.iter().rfind(|inline| !matches!(inline, Inline::Close(_)));
        let is_held = matches!(last, Some(Inline::Word(_) | Inline::Lone(_)));
        let place = start..if is_held { whole.end } else { start + written.trim_ascii().len() };
        if let Some(Inline::Text(text)) = inlines.first_mut().filter(|_| place.start > whole.start) {
            *text = text.trim_ascii_start().into();
        }
        if let Some(Inline::Text(text)) = inlines.last_mut().filter(|_| place.end < whole.end) {
            *text = text.trim_ascii_end().into();
        }
        let may_repeat =
            |markup: &str| attribute_place(markup, "id").is_none() && !markup.starts_with("<button");
        let cut = self.builder.sentences(&inlines, may_repeat);
        let writer = if current.scripts.is_empty() {
            HtmlWriter::Html
        } else {
            HtmlWriter::HtmlWithScripts(current.scripts)
        };
        self.builder.paragraph(self.template, place, cut, writer)
    }

    /// Notes the text in an element that a reader may see, but that cannot be told from code.
    fn note_left_out(&mut self, tag: &Range<usize>, element: &HtmlElement, is_code: bool) {
        let page = self.page;
        let is_template =
            || ["template", "html", "handlebars"].iter().any(|it| page.keyword(tag, "type").contains(it));
        let holds_code =
            || page.element(element.inner.start).is_some_and(|first| is_among(CODE, &first.name));
        let has_words = || text::has_words(&page.text(element.inner.clone()));
        let is_never_closed = (is_code || element.translates == Some(false))
            && !element.is_closed
            && !is_among("p li dt dd tr td th option", &element.name);
        let what = match element.name.as_str() {
            "iframe" if page.has_attribute(tag, "srcdoc") => "a page within an <iframe>",
            _ if is_never_closed && has_words() => "text after a tag such as <code> that is never closed",
            _ if !is_code => return,
            "script" if is_template() => "a template in a <script>",
            "pre" | "xmp" | "listing" if !holds_code() && has_words() => "preformatted text",
            _ => return,
        };
        self.leave_out(what, tag.start);
    }

    fn leave_out(&mut self, what: &'static str, at: usize) {
        match self.left_out.iter_mut().find(|(known, ..)| *known == what) {
            Some((_, count, _)) => *count += 1,
            None => self.left_out.push((what, 1, at)),
        }
    }
}

impl OpenParagraph {
    fn text(&mut self, text: &str) {
        for (index, word) in text.split([' ', '\t', '\r', '\n']).enumerate() {
            if index > 0 && !self.paragraph.ends_in_space() {
                self.paragraph.text(" ");
            }
            self.paragraph.text(word);
        }
        if self.last_letter.is_some() || !text.trim().is_empty() {
            self.last_letter = text.chars().next_back().or(self.last_letter);
        }
    }

    fn word(&mut self, markup: String) {
        self.last_letter = Some('x');
        self.paragraph.push(Inline::Word(markup));
    }
}

/// Shows a simple value such as `{{ name }}` in the text, where it is a placeholder that a translator can read.
/// Code that escaping would change stays a tag, and so does a value with no words around it.
pub(super) fn with_placeholders(inlines: Vec<Inline>) -> Vec<Inline> {
    if !inlines
        .iter()
        .any(|inline| matches!(inline, Inline::Text(text) if text.contains(char::is_alphabetic)))
    {
        return inlines;
    }
    let is_simple = |code: &str| {
        code.starts_with(['{', '$'])
            && code.chars().all(|letter| letter.is_ascii_alphanumeric() || "{}$_. ".contains(letter))
            && text::placeholders(code).next() == Some(0..code.len())
    };
    let mut shown = Vec::new();
    for inline in inlines {
        match inline {
            Inline::Word(code) if is_simple(&code) => inline::push(&mut shown, Inline::Text(code)),
            other => inline::push(&mut shown, other),
        }
    }
    shown
}
