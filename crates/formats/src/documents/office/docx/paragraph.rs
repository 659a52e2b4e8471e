//! Reading Word's paragraphs. A paragraph's commonest formatting needs no tag; any other is a pair of tags.

use std::collections::BTreeMap;

use super::atom::Atom;
use super::properties::{OF_PARAGRAPH, OF_RUN, Properties};
use super::runs::{Runs, is_formatting};
use super::styles::Inherited;
use super::walk::DocumentContext;
use super::{Builder, OfficeWriter, controls, fields, ranges, scripts};
use crate::error::Error;
use crate::inline::{self, Inline, WITH_FORMATTING};
use crate::template::Template;
use crate::xml::Element;

/// Elements around runs whose text shows.
const CONTAINERS: [&str; 7] = ["hyperlink", "ins", "moveTo", "smartTag", "customXml", "dir", "bdo"];
/// The elements that a reader takes for a word.
const WORDS: [&str; 8] = ["drawing", "pict", "object", "sym", "fldSimple", "oMath", "pgNum", "ruby"];
/// The elements that are dropped, as Word works them out again.
const TRANSIENT: [&str; 3] = ["proofErr", "lastRenderedPageBreak", "softHyphen"];

struct ParagraphReader<'a, 'file> {
    prefix: &'file str,
    template: &'a Template<'file>,
    context: &'a mut DocumentContext,
    inherited: Inherited,
    atoms: Vec<Atom>,
}

pub(super) fn read<'file>(
    builder: &mut Builder,
    template: &mut Template<'file>,
    context: &mut DocumentContext,
    paragraph: &Element<'file>,
    inherited: Inherited,
) -> Result<(), Error> {
    let prefix = paragraph.prefix;
    let own = paragraph.child("pPr");
    let mut reader = ParagraphReader { prefix, template, context, inherited, atoms: Vec::new() };
    reader.read_children(paragraph);
    let atoms = fields::close(reader.atoms, context)?;
    let (atoms, scripts) = scripts::spell(atoms, &builder.options.from);
    let (usual, inlines) = with_formatting(ranges::pair(atoms));
    let mut cut = builder.sentences(&inlines, |markup| is_formatting(markup) || ranges::is_start(markup));
    let mut properties = Properties::new(prefix, own, OF_PARAGRAPH);
    if let Some(direction) = builder.direction() {
        properties.set_direction("bidi", direction);
    }
    cut.gaps[0].insert(0, Inline::Lone(paragraph.start_tag() + &properties.markup("pPr")));
    cut.gaps[cut.sentences.len()].push(Inline::Lone(paragraph.end_tag()));
    let runs = Runs { usual, language: builder.to().cloned(), direction: builder.direction(), scripts };
    builder.paragraph(template, paragraph.outer.clone(), cut, OfficeWriter::Word(runs))
}

impl<'file> ParagraphReader<'_, 'file> {
    fn read_children(&mut self, parent: &Element<'file>) {
        for child in parent.elements() {
            let markup = || self.template.get(child.outer.clone());
            match (child.prefix == self.prefix, child.name) {
                (true, "pPr" | "smartTagPr" | "customXmlPr") => {}
                (true, "r") => self.read_run(child),
                (true, "sdt") if controls::is_checkbox(child) => {
                    self.atoms.push(Atom::Markup(Inline::Stop(markup())))
                }
                (true, "sdt") if controls::chosen(child).is_some() => {
                    self.atoms.push(Atom::Markup(Inline::Word(markup())))
                }
                (true, "sdt") if let Some(content) = child.child("sdtContent") => {
                    self.read_container(child, content)
                }
                (true, "fldSimple") => {
                    let instruction = child.attribute("instr").unwrap_or_default();
                    if fields::is_translated(instruction, &child.text(), self.context) {
                        self.read_container(child, child)
                    } else {
                        self.add_markup(child.name, markup())
                    }
                }
                (true, name) if CONTAINERS.contains(&name) => self.read_container(child, child),
                (true, _) if let Some((key, is_start)) = ranges::edge(child) => {
                    self.atoms.push(Atom::Range { key, is_start, markup: markup() })
                }
                (_, name) => self.add_markup(name, markup()),
            }
        }
    }

    fn read_container(&mut self, container: &Element<'file>, content: &Element<'file>) {
        let settings = content.elements().take_while(|child| child.name.ends_with("Pr"));
        let start = settings.last().map_or(content.inner.start, |last| last.outer.end);
        let first = self.atoms.len();
        self.atoms.push(Atom::Markup(Inline::Open(self.template.get(container.outer.start..start))));
        self.read_children(content);
        self.atoms
            .push(Atom::Markup(Inline::Close(self.template.get(content.inner.end..container.outer.end))));
        // A pair around nothing that shows would invite a translator's words into it.
        let inside = &self.atoms[first + 1..self.atoms.len() - 1];
        if inside.iter().all(|atom| matches!(atom, Atom::Markup(Inline::Lone(_)))) {
            self.atoms.truncate(first);
            self.atoms.push(Atom::Markup(Inline::Lone(self.template.get(container.outer.clone()))));
        }
    }

    fn read_run(&mut self, run: &Element<'file>) {
        let prefix = self.prefix;
        let own = run.child("rPr");
        let formatting = self.formatting(own);
        let look = self.context.styles.look(own, self.inherited);
        let text = |text: String| Atom::Text { text, formatting: formatting.clone(), level: look.level };
        for child in run.elements().filter(|child| child.name != "rPr") {
            let markup = format!(
                "<{prefix}r>{}{}</{prefix}r>",
                own.map_or("", Element::markup),
                self.template.get(child.outer.clone())
            );
            let atom = match child.name {
                "fldChar" => {
                    Atom::Field { step: child.attribute("fldCharType").unwrap_or_default().into(), markup }
                }
                "instrText" => Atom::Field { step: format!(" {}", child.text()), markup },
                "commentReference"
                    if let Some(Atom::Range { is_start: false, markup: end, .. }) = self.atoms.last_mut() =>
                {
                    *end += &markup;
                    continue;
                }
                name if look.is_hidden && !TRANSIENT.contains(&name) => {
                    self.add_hidden(markup);
                    continue;
                }
                "t" => text(child.text().replace(['\r', '\n'], " ")),
                "noBreakHyphen" => text("\u{2011}".into()),
                "br" | "cr" if child.attribute("type").is_none_or(|kind| kind == "textWrapping") => {
                    Atom::Markup(Inline::LineBreak(markup))
                }
                "br" | "tab" | "ptab" => Atom::Markup(Inline::Stop(markup)),
                "drawing" if child.child("anchor").is_some() => Atom::Markup(Inline::Lone(markup)),
                name => {
                    self.add_markup(name, markup);
                    continue;
                }
            };
            self.atoms.push(atom);
        }
    }

    /// Adds hidden text as a tag that clings to the word before it. Between spaces, a model would be given it as a
    /// word of the sentence.
    fn add_hidden(&mut self, markup: String) {
        let mut space = None;
        if let Some(Atom::Text { text, formatting, level }) = self.atoms.last_mut()
            && text.ends_with(' ')
        {
            let text = text.split_off(text.trim_end_matches(' ').len());
            space = Some(Atom::Text { text, formatting: formatting.clone(), level: *level });
        }
        self.atoms.pop_if(|last| matches!(last, Atom::Text { text, .. } if text.is_empty()));
        self.atoms.push(Atom::Markup(Inline::Lone(markup)));
        self.atoms.extend(space);
    }

    fn add_markup(&mut self, name: &str, markup: String) {
        if !TRANSIENT.contains(&name) {
            self.atoms.push(Atom::Markup(if WORDS.contains(&name) {
                Inline::Word(markup)
            } else {
                Inline::Lone(markup)
            }));
        }
    }

    /// A run's properties without those that only tell the language, so that runs which look alike are equal.
    fn formatting(&self, own: Option<&Element<'file>>) -> String {
        let mut properties = Properties::new(self.prefix, own, OF_RUN);
        for name in ["lang", "noProof", "rtl", "cs"] {
            properties.remove(name);
        }
        let names_font = |fonts: &Element| {
            fonts.raw_start_tag().matches('=').count() > usize::from(fonts.attribute("hint").is_some())
        };
        if !own.and_then(|own| own.child("rFonts")).is_some_and(names_font) {
            properties.remove("rFonts");
        }
        properties.markup("rPr")
    }
}

/// The commonest formatting, and the content with a pair around any other.
fn with_formatting(atoms: Vec<Atom>) -> (String, Vec<Inline>) {
    let mut lengths: BTreeMap<&str, usize> = BTreeMap::new();
    // For each open pair, whether it or one around it is more than a range.
    let mut open: Vec<bool> = Vec::new();
    for atom in &atoms {
        let is_within = open.last() == Some(&true);
        match atom {
            // A link's look says nothing of the paragraph's.
            Atom::Text { text, formatting, .. } => {
                *lengths.entry(formatting).or_default() +=
                    if is_within { text.len() } else { text.len() << 16 }
            }
            Atom::Markup(Inline::Open(markup)) => open.push(is_within || !ranges::is_start(markup)),
            Atom::Markup(Inline::Close(_)) => _ = open.pop(),
            _ => {}
        }
    }
    let usual: String =
        lengths.into_iter().max_by_key(|&(_, length)| length).map_or("", |(formatting, _)| formatting).into();
    let mut inlines = Vec::new();
    let mut current = usual.clone();
    for atom in atoms.into_iter().chain([Atom::text("", &usual)]) {
        let (wanted, inline) = match atom {
            Atom::Text { text, formatting, .. } => (formatting, Inline::Text(text)),
            Atom::Markup(inline @ (Inline::Open(_) | Inline::Close(_))) => (usual.clone(), inline),
            Atom::Markup(inline) => (current.clone(), inline),
            Atom::Range { markup, .. } => (current.clone(), Inline::Lone(markup)),
            // This field runs on into other paragraphs, as a table of contents does.
            Atom::Field { markup, .. } => (current.clone(), Inline::Stop(markup)),
        };
        if wanted != current {
            if current != usual {
                inlines.push(Inline::Close(String::new()));
            }
            if wanted != usual {
                inlines.push(Inline::Open(wanted.clone()));
            }
            current = wanted;
        }
        match (inlines.last_mut(), inline) {
            (Some(Inline::Lone(last)), Inline::Lone(markup)) => last.push_str(&markup),
            (_, inline) => inline::push(&mut inlines, inline),
        }
    }
    (usual, join_pairs(inlines))
}

/// Makes one pair of a link and the formatting that fills it.
fn join_pairs(inlines: Vec<Inline>) -> Vec<Inline> {
    let mut joined = Vec::new();
    for inline in inlines {
        if let (
            [.., Inline::Open(outer), Inline::Open(inner), Inline::Text(_), Inline::Close(_)],
            Inline::Close(_),
        ) = (&mut joined[..], &inline)
            && is_formatting(inner)
            && !is_formatting(outer)
            && !outer.contains(WITH_FORMATTING)
        {
            *outer += &format!("{WITH_FORMATTING}{inner}");
            joined.pop();
            joined.remove(joined.len() - 2);
        }
        joined.push(inline);
    }
    joined
}
