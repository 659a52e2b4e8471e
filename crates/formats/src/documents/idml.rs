//! InDesign's IDML. A story is a list of ranges of paragraphs, and each of those a list of runs with `Br` between its
//! paragraphs.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use text::{Direction, Role};

use super::scripts::is_complex;
use crate::archive::{self, Archive};
use crate::builder::{self, Parsed};
use crate::document_format::{Container, DocumentFormat};
use crate::encoding::Encoding;
use crate::error::Error;
use crate::filling::{Filler, ParagraphWriter};
use crate::inline::runs::{FlatRuns, Piece, Run};
use crate::inline::scripts::Level;
use crate::inline::{Inline, REQUIRED};
use crate::options::ReadOptions;
use crate::template::Template;
use crate::xml::{self, Element};

type Builder<'a> = builder::Builder<'a, IdmlWriter>;

const RUN_END: &str = "</CharacterStyleRange>";
/// The only composer that joins Arabic letters and shapes Indic ones.
const WORLD_READY_COMPOSER: &str = "HL Composer Optyca";
/// What is no text within `Content`: a marker such as the page number, a forced line break or a tab.
static CODE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<\?[^>]*\?>|[\u{2028}\t]").expect("the pattern is valid"));

/// InDesign's exchange format.
pub(crate) struct Idml;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum IdmlWriter {
    Runs(FlatRuns),
}

impl ParagraphWriter for IdmlWriter {
    fn write(&self, inlines: &[Inline]) -> String {
        let Self::Runs(runs) = self;
        runs.write(inlines, escape)
    }
}

fn escape(text: &str) -> String {
    xml::escape(&text.replace('\r', "").replace('\n', "\u{2028}"))
}

impl DocumentFormat for Idml {
    type Writer = IdmlWriter;

    const EXTENSIONS: &[&str] = &["idml"];
    const CONTAINER: Container = Container::Archive;

    fn read(bytes: &[u8], options: &ReadOptions) -> Result<Parsed<Self::Writer>, Error> {
        let mut archive = Archive::open(bytes, "an IDML file")?;
        let map = archive.find("designmap.xml").ok_or_else(|| archive.foreign("it has no designmap.xml"))?;
        let order: Vec<String> = archive.with_part(&map, |content| {
            let root = xml::parse(content)?;
            let ids = root.attribute("StoryList").unwrap_or_default().split_whitespace();
            Ok(ids.map(|id| format!("_{id}.xml")).collect())
        })?;
        let mut names = archive.names(|name| name.starts_with("stories/") && name.ends_with(".xml"));
        names.sort_by_cached_key(|name| {
            order.iter().position(|end| name.ends_with(end)).unwrap_or(usize::MAX)
        });
        names.extend(
            ["Resources/Styles.xml", "Resources/Preferences.xml"]
                .into_iter()
                .filter_map(|name| archive.find(name)),
        );
        let mut builder = Builder::new(options);
        let mut parts = Vec::new();
        for name in names {
            parts.extend(
                archive.scan(&name, |template, root| {
                    StoryReader { builder: &mut builder, template }.visit(root)
                })?,
            );
        }
        Ok(builder.finish(Encoding::Utf8, parts, archive::to_stored(bytes)))
    }

    fn write(filler: &Filler<Self::Writer>) -> Result<Vec<u8>, Error> {
        archive::write(filler)
    }
}

struct StoryReader<'a, 'options, 'file> {
    builder: &'a mut Builder<'options>,
    template: &'a mut Template<'file>,
}

/// A range of paragraphs that is being read.
#[derive(Default)]
struct Paragraphs {
    /// What stands for the paragraphs that have ended.
    written: String,
    pieces: Vec<Piece>,
    /// How many elements around runs, such as links, are open.
    depth: usize,
}

/// The markup before a run's content, and whether that is raised or lowered.
type Formatting<'a> = (&'a str, Option<Level>);

impl StoryReader<'_, '_, '_> {
    fn visit(&mut self, element: &Element) -> Result<(), Error> {
        self.set_direction(element);
        let outer = self.builder.place.clone();
        match element.name {
            _ if let Some(what) = left_out(element) => self.builder.leave_out(what),
            "ParagraphStyleRange" => self.read_range(element)?,
            name => {
                match name {
                    "Footnote" | "Endnote" => _ = self.builder.enter(Role::Footnote),
                    "Table" => return self.visit_table(element),
                    _ => {}
                }
                element.elements().try_for_each(|child| self.visit(child))?;
            }
        }
        self.builder.place = outer;
        Ok(())
    }

    fn visit_table(&mut self, table: &Element) -> Result<(), Error> {
        let outer = self.builder.place.clone();
        for cell in table.all("Cell") {
            // A cell's name is its column and its row.
            if cell.attribute("Name").is_none_or(|name| name.starts_with("0:")) {
                self.builder.enter_row();
            }
            self.visit(cell)?;
        }
        self.builder.place = outer;
        Ok(())
    }

    fn read_range(&mut self, range: &Element) -> Result<(), Error> {
        let style = range.attribute("AppliedParagraphStyle").unwrap_or_default().to_lowercase();
        if style.contains("head") || style.contains("title") {
            self.builder.enter(Role::Heading);
        }
        let first = self.builder.next_slots(0).start;
        let mut paragraphs = Paragraphs::default();
        self.add_children(range, ("<CharacterStyleRange>", None), &mut paragraphs)?;
        self.end_paragraph(&mut paragraphs)?;
        if self.builder.next_slots(0).start > first {
            let start = range.child("Properties").map_or(range.inner.start, |own| own.outer.end);
            self.template.replace(start..range.inner.end, paragraphs.written);
        }
        Ok(())
    }

    fn add_children(
        &mut self,
        parent: &Element,
        formatting: Formatting,
        into: &mut Paragraphs,
    ) -> Result<(), Error> {
        let in_run = |markup: &str| [formatting.0, markup, RUN_END].concat();
        for child in parent.elements() {
            match child.name {
                "Properties" | "XMLAttribute" => {}
                "CharacterStyleRange" => {
                    let start = child.start_tag() + child.child("Properties").map_or("", Element::markup);
                    self.add_children(child, (&start, level(child)), into)?;
                }
                "Content" => add_text(&self.template.content[child.inner.clone()], formatting, into)?,
                "Br" if into.depth == 0 => {
                    self.end_paragraph(into)?;
                    into.written += &in_run(child.markup());
                }
                "Br" => into.pieces.push(Piece::Markup(Inline::Stop(in_run(child.markup())))),
                "HyperlinkTextSource" | "XMLElement" | "Change"
                    if left_out(child).is_none() && child.child("Table").is_none() =>
                {
                    let own =
                        child.elements().filter(|own| matches!(own.name, "Properties" | "XMLAttribute"));
                    let start = child.start_tag() + &own.map(Element::markup).collect::<String>();
                    into.pieces.push(Piece::Markup(Inline::Open(format!("{REQUIRED}{start}"))));
                    into.depth += 1;
                    self.add_children(child, formatting, into)?;
                    into.depth -= 1;
                    into.pieces.push(Piece::Markup(Inline::Close(child.end_tag())));
                }
                name => {
                    self.visit(child)?;
                    let markup = self.template.get(child.outer.clone());
                    let markup = if child.child("CharacterStyleRange").is_some()
                        && parent.name == "ParagraphStyleRange"
                    {
                        markup
                    } else {
                        in_run(&markup)
                    };
                    into.pieces.push(Piece::Markup(match name {
                        "Table" => Inline::Stop(markup),
                        "TextVariableInstance" | "CrossReferenceSource" => Inline::Word(markup),
                        _ => Inline::Lone(markup),
                    }));
                }
            }
        }
        Ok(())
    }

    fn end_paragraph(&mut self, paragraphs: &mut Paragraphs) -> Result<(), Error> {
        let pieces = std::mem::take(&mut paragraphs.pieces);
        let end = format!("</Content>{RUN_END}");
        let original = pieces.iter().map(|piece| match piece {
            Piece::Run(run) if run.text.is_empty() => String::new(),
            Piece::Run(run) => [&run.start, &escape(&run.text), &end].map(String::as_str).concat(),
            Piece::Markup(inline) => inline.content().trim_start_matches(REQUIRED).into(),
        });
        let original = original.collect();
        let (runs, inlines) = FlatRuns::read(pieces, end, &self.builder.options.from, escape);
        let cut = self.builder.sentences(&inlines, FlatRuns::is_formatting);
        paragraphs.written += &self.builder.block(original, cut, IdmlWriter::Runs(runs))?;
        Ok(())
    }

    fn set_direction(&mut self, element: &Element) {
        let attribute = match element.name {
            "StoryPreference" => "StoryDirection",
            "Table" => "TableDirection",
            "ParagraphStyleRange" | "ParagraphStyle" | "TextDefault" => "ParagraphDirection",
            _ => return,
        };
        if let Some(direction) = self.builder.direction() {
            let value =
                if direction == Direction::Rtl { "RightToLeftDirection" } else { "LeftToRightDirection" };
            self.template.set_attribute(element, attribute, Some(value));
        }
        if attribute == "ParagraphDirection" && self.builder.to().is_some_and(is_complex) {
            self.template.set_attribute(element, "Composer", Some(WORLD_READY_COMPOSER));
        }
        if let Some(side) = element.attribute("Justification").filter(|_| self.builder.is_mirrored()) {
            let other = if side.starts_with("Left") {
                side.replace("Left", "Right")
            } else {
                side.replace("Right", "Left")
            };
            self.template.set_attribute(element, "Justification", Some(&other));
        }
    }
}

/// Adds the markup within a `Content` element. The XML tree lacks its markers, which are processing instructions.
fn add_text(markup: &str, (start, level): Formatting, into: &mut Paragraphs) -> Result<(), Error> {
    let start = format!("{start}<Content>");
    let is_link = into.depth > 0;
    let run = |markup: &str| -> Result<Piece, Error> {
        let text = xml::parse(&format!("<a>{markup}</a>"))?.text();
        Ok(Piece::Run(Run { text, start: start.clone(), level, is_link }))
    };
    let mut done = 0;
    for code in CODE.find_iter(markup) {
        into.pieces.push(run(&markup[done..code.start()])?);
        let whole = format!("{start}{}</Content>{RUN_END}", code.as_str());
        into.pieces.push(Piece::Markup(match code.as_str() {
            "\u{2028}" => Inline::LineBreak(whole),
            // The page number and the section's name stand for a word.
            "<?ACE 18?>" | "<?ACE 19?>" => Inline::Word(whole),
            "\t" | "<?ACE 8?>" => Inline::Stop(whole),
            _ => Inline::Lone(whole),
        }));
        done = code.end();
    }
    into.pieces.push(run(&markup[done..])?);
    Ok(())
}

fn level(run: &Element) -> Option<Level> {
    match run.attribute("Position")? {
        "Superscript" | "OTSuperscript" => Some(Level::Raised),
        "Subscript" | "OTSubscript" => Some(Level::Lowered),
        _ => None,
    }
}

/// What to call an element whose text is not translated.
fn left_out(element: &Element) -> Option<&'static str> {
    Some(match element.name {
        "Note" => "the editors' notes",
        "HiddenText" => "hidden text",
        "CrossReferenceSource" => "cross-references (update them in InDesign)",
        "Change" if element.attribute("ChangeType") == Some("DeletedText") => "tracked deletions",
        _ => return None,
    })
}
