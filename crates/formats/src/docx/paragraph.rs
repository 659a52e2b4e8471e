//! Reading Word's paragraphs. A paragraph's commonest formatting needs no tag; any other is a pair of tags.

use std::collections::BTreeMap;

use text::Direction;

use super::properties::{OF_PARAGRAPH, OF_RUN, OF_TABLE, Properties};
use super::runs::{Runs, WITH_FORMATTING, is_formatting};
use crate::inline::{self, Inline};
use crate::skeleton::Writer;
use crate::xml::Element;
use crate::{Builder, Error, Template};

/// Elements around runs whose text shows.
const CONTAINERS: [&str; 7] = ["hyperlink", "ins", "moveTo", "smartTag", "customXml", "dir", "bdo"];
/// What a reader takes for a word.
const WORDS: [&str; 8] = ["drawing", "pict", "object", "sym", "fldSimple", "oMath", "pgNum", "ruby"];
/// What Word works out again.
const PASSING: [&str; 3] = ["proofErr", "lastRenderedPageBreak", "softHyphen"];

enum Atom {
    Text {
        text: String,
        formatting: String,
    },
    Markup(Inline),
    /// Of a field: `begin`, `separate` or `end`, or else a piece of its instruction.
    Field {
        step: String,
        markup: String,
    },
}

struct Reader<'a, 'file> {
    prefix: &'file str,
    template: &'a Template<'file>,
    atoms: Vec<Atom>,
}

pub(super) fn scan<'file>(
    builder: &mut Builder,
    template: &mut Template<'file>,
    root: &Element<'file>,
) -> Result<(), Error> {
    visit(builder, template, root, root.prefix)
}

/// What a paragraph holds comes first: a text box has paragraphs of its own.
fn visit<'file>(
    builder: &mut Builder,
    template: &mut Template<'file>,
    element: &Element<'file>,
    prefix: &'file str,
) -> Result<(), Error> {
    element.elements().try_for_each(|child| visit(builder, template, child, prefix))?;
    match (element.prefix == prefix, element.name, builder.direction()) {
        (true, "p", _) => read_paragraph(builder, template, element)?,
        (true, "tblPr", Some(direction)) => {
            let mut properties = Properties::new(prefix, Some(element), OF_TABLE);
            set_direction(&mut properties, "bidiVisual", direction);
            template.replace(element.outer.clone(), properties.markup("tblPr"));
        }
        _ => {}
    }
    Ok(())
}

/// Left to right is said too, as the styles of a right-to-left source say otherwise.
fn set_direction<'a>(properties: &mut Properties<'a>, name: &'a str, direction: Direction) {
    properties.set(name, if direction == Direction::Rtl { &[] } else { &[("val", "0")] });
}

fn read_paragraph<'file>(
    builder: &mut Builder,
    template: &mut Template<'file>,
    paragraph: &Element<'file>,
) -> Result<(), Error> {
    let (prefix, own) = (paragraph.prefix, paragraph.child("pPr"));
    let mut reader = Reader { prefix, template, atoms: Vec::new() };
    reader.read_children(paragraph);
    let (usual, inlines) = with_formatting(close_fields(reader.atoms));
    let mut cut = builder.sentences(&inlines, is_formatting);
    let mut properties = Properties::new(prefix, own, OF_PARAGRAPH);
    builder.direction().into_iter().for_each(|direction| set_direction(&mut properties, "bidi", direction));
    cut.gaps[0].insert(0, Inline::Lone(paragraph.start_tag() + &properties.markup("pPr")));
    cut.gaps[cut.sentences.len()].push(Inline::Lone(paragraph.end_tag()));
    let runs = Runs { usual, language: builder.to().cloned(), direction: builder.direction() };
    builder.paragraph(template, paragraph.outer.clone(), cut, Writer::Word(runs))
}

impl<'file> Reader<'_, 'file> {
    fn read_children(&mut self, parent: &Element<'file>) {
        for child in parent.elements() {
            let is_link = || child.attribute("instr").is_some_and(is_link);
            match (child.prefix == self.prefix, child.name) {
                (true, "pPr" | "smartTagPr" | "customXmlPr") => {}
                (true, "r") => self.read_run(child),
                (true, "sdt") if let Some(content) = child.child("sdtContent") => {
                    self.read_container(child, content)
                }
                (true, name) if CONTAINERS.contains(&name) || name == "fldSimple" && is_link() => {
                    self.read_container(child, child)
                }
                (_, name) => self.add_markup(name, self.template.get(child.outer.clone())),
            }
        }
    }

    fn read_container(&mut self, container: &Element<'file>, content: &Element<'file>) {
        let settings = content.elements().take_while(|child| child.name.ends_with("Pr"));
        let start = settings.last().map_or(content.inner.start, |last| last.outer.end);
        self.atoms.push(Atom::Markup(Inline::Open(self.template.get(container.outer.start..start))));
        self.read_children(content);
        self.atoms
            .push(Atom::Markup(Inline::Close(self.template.get(content.inner.end..container.outer.end))));
    }

    fn read_run(&mut self, run: &Element<'file>) {
        let (prefix, own) = (self.prefix, run.child("rPr"));
        let formatting = self.formatting(own);
        for child in run.elements().filter(|child| child.name != "rPr") {
            let markup = format!(
                "<{prefix}r>{}{}</{prefix}r>",
                own.map_or("", Element::markup),
                self.template.get(child.outer.clone())
            );
            self.atoms.push(match child.name {
                "t" => Atom::Text {
                    text: child.text().replace(['\r', '\n'], " "),
                    formatting: formatting.clone(),
                },
                "noBreakHyphen" => Atom::Text { text: "\u{2011}".into(), formatting: formatting.clone() },
                "br" | "cr" if child.attribute("type").is_none_or(|kind| kind == "textWrapping") => {
                    Atom::Markup(Inline::LineBreak(markup))
                }
                "br" | "tab" | "ptab" => Atom::Markup(Inline::Stop(markup)),
                "fldChar" => {
                    Atom::Field { step: child.attribute("fldCharType").unwrap_or_default().into(), markup }
                }
                "instrText" => Atom::Field { step: format!(" {}", child.text()), markup },
                "drawing" if child.child("anchor").is_some() => Atom::Markup(Inline::Lone(markup)),
                name => {
                    self.add_markup(name, markup);
                    continue;
                }
            });
        }
    }

    fn add_markup(&mut self, name: &str, markup: String) {
        if !PASSING.contains(&name) {
            self.atoms.push(Atom::Markup(if WORDS.contains(&name) {
                Inline::Word(markup)
            } else {
                Inline::Lone(markup)
            }));
        }
    }

    /// Without what only tells the language, so that runs which look alike are alike.
    fn formatting(&self, own: Option<&Element<'file>>) -> String {
        let mut properties = Properties::new(self.prefix, own, OF_RUN);
        ["lang", "noProof", "rtl", "cs"].into_iter().for_each(|name| properties.remove(name));
        let names_font = |fonts: &Element| {
            fonts.raw_start_tag().matches('=').count() > usize::from(fonts.attribute("hint").is_some())
        };
        if !own.and_then(|own| own.child("rFonts")).is_some_and(names_font) {
            properties.remove("rFonts");
        }
        properties.markup("rPr")
    }
}

fn is_link(instruction: &str) -> bool {
    instruction.trim_start().starts_with("HYPERLINK")
}

/// A field becomes one tag, as Word works its text out again. A link's text is the author's, and lies in a pair.
fn close_fields(atoms: Vec<Atom>) -> Vec<Atom> {
    let (mut done, mut begun): (Vec<Atom>, Vec<usize>) = Default::default();
    for atom in atoms {
        let step = if let Atom::Field { step, .. } = &atom { step.as_str() } else { "" };
        begun.extend((step == "begin").then_some(done.len()));
        let start = begun.pop_if(|_| step == "end");
        done.push(atom);
        if let Some(start) = start.filter(|&start| is_balanced(&done[start..])) {
            let mut field = done.split_off(start);
            let markup = |atoms: &[Atom]| atoms.iter().map(Atom::markup).collect::<String>();
            let result =
                field.iter().position(|atom| matches!(atom, Atom::Field { step, .. } if step == "separate"));
            let instruction = field.iter().find_map(|atom| {
                if let Atom::Field { step, .. } = atom {
                    Some(step).filter(|step| step.starts_with(' ') && !step.trim().is_empty())
                } else {
                    None
                }
            });
            match result
                .filter(|&at| instruction.is_some_and(|text| is_link(text)) && is_balanced(&field[..at]))
            {
                Some(at) => {
                    let end = field.split_off(field.len() - 1);
                    done.push(Atom::Markup(Inline::Open(markup(&field[..=at]))));
                    done.extend(field.split_off(at + 1));
                    done.push(Atom::Markup(Inline::Close(markup(&end))));
                }
                None if result.is_some() => done.push(Atom::Markup(Inline::Word(markup(&field)))),
                None => done.push(Atom::Markup(Inline::Lone(markup(&field)))),
            }
        }
    }
    done
}

fn is_balanced(atoms: &[Atom]) -> bool {
    let depth = atoms.iter().try_fold(0_usize, |depth, atom| match atom {
        Atom::Markup(Inline::Open(_)) => Some(depth + 1),
        Atom::Markup(Inline::Close(_)) => depth.checked_sub(1),
        _ => Some(depth),
    });
    depth == Some(0)
}

impl Atom {
    fn markup(&self) -> String {
        match self {
            Self::Text { text, formatting } => Runs::plain(formatting, text),
            Self::Markup(inline) => inline.content().into(),
            Self::Field { markup, .. } => markup.clone(),
        }
    }
}

/// The commonest formatting, and the content with a pair around any other.
fn with_formatting(atoms: Vec<Atom>) -> (String, Vec<Inline>) {
    let mut lengths: BTreeMap<&str, usize> = BTreeMap::new();
    let mut depth = 0;
    for atom in &atoms {
        match atom {
            // A link's look says nothing of the paragraph's.
            Atom::Text { text, formatting } => {
                *lengths.entry(formatting).or_default() +=
                    if depth == 0 { text.len() << 16 } else { text.len() }
            }
            Atom::Markup(Inline::Open(_)) => depth += 1,
            Atom::Markup(Inline::Close(_)) => depth -= 1,
            _ => {}
        }
    }
    let usual: String =
        lengths.into_iter().max_by_key(|&(_, length)| length).map_or("", |(formatting, _)| formatting).into();
    let (mut inlines, mut current) = (Vec::new(), usual.clone());
    for atom in atoms.into_iter().chain([Atom::Text { text: String::new(), formatting: usual.clone() }]) {
        let (wanted, inline) = match atom {
            Atom::Text { text, formatting } => (formatting, Inline::Text(text)),
            Atom::Markup(inline @ (Inline::Open(_) | Inline::Close(_))) => (usual.clone(), inline),
            Atom::Markup(inline) => (current.clone(), inline),
            // Of a field that runs on into other paragraphs, as a table of contents does.
            Atom::Field { markup, .. } => (current.clone(), Inline::Stop(markup)),
        };
        if wanted != current {
            inlines.extend((current != usual).then(|| Inline::Close(String::new())));
            inlines.extend((wanted != usual).then(|| Inline::Open(wanted.clone())));
            current = wanted;
        }
        match (inlines.last_mut(), inline) {
            (Some(Inline::Lone(last)), Inline::Lone(markup)) => last.push_str(&markup),
            (_, inline) => inline::push(&mut inlines, inline),
        }
    }
    (usual, join_pairs(inlines))
}

/// A link and the formatting that fills it become one pair.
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
