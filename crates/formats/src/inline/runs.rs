//! Paragraphs that are a flat list of runs, each with its own formatting: those of slides, drawings, cells and
//! InDesign's stories. The commonest formatting needs no tag; any other is a pair of tags.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use text::Language;

use super::scripts::{self, Level, SCRIPT_RUN, ScriptRole};
use super::{Inline, REQUIRED, push};

/// How much of the text before an exponent is looked at.
const MAX_LEAD_BYTES: usize = 100;

/// A piece of a paragraph as its file has it.
pub(crate) enum Piece {
    Run(Run),
    /// Markup between runs. The opening markup of a pair begins with [`REQUIRED`].
    Markup(Inline),
}

pub(crate) struct Run {
    pub text: String,
    /// All the markup before the text. Runs that look alike have the same.
    pub start: String,
    pub level: Option<Level>,
    /// Whether the run is a link, whose look says nothing of the paragraph's.
    pub is_link: bool,
}

/// What is needed to write a paragraph's runs. Projects store it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FlatRuns {
    /// The markup before text that is in no pair.
    usual: String,
    /// The markup after any run's text.
    end: String,
    /// The runs of the paragraph's exponents and indices, by their spelling in its segments.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    scripts: BTreeMap<String, String>,
}

impl FlatRuns {
    /// Turns pieces into content, and returns what writes it again. `escape` makes markup of text.
    pub fn read(
        pieces: Vec<Piece>,
        end: String,
        language: &Language,
        escape: fn(&str) -> String,
    ) -> (Self, Vec<Inline>) {
        let (usual, has_line) = usual_start(&pieces);
        let mut runs = Self { usual, end, scripts: BTreeMap::new() };
        let mut inlines = Vec::new();
        let mut current = runs.usual.clone();
        for piece in merged(pieces) {
            match piece {
                Piece::Run(run) => {
                    if has_line && runs.add_script(&mut inlines, &run, language, escape) {
                        continue;
                    }
                    // Nobody sees the formatting of a space, and its tags would only be in the way.
                    if !run.text.trim().is_empty() || run.start == runs.usual {
                        runs.switch(&mut inlines, &mut current, &run.start);
                    }
                    push(&mut inlines, Inline::Text(run.text));
                }
                Piece::Markup(inline) => {
                    if !matches!(inline, Inline::Lone(_) | Inline::Word(_) | Inline::LineBreak(_)) {
                        runs.switch(&mut inlines, &mut current, &runs.usual);
                    }
                    inlines.push(inline);
                }
            }
        }
        runs.switch(&mut inlines, &mut current, &runs.usual);
        (runs, inlines)
    }

    /// Whether the pair that this markup opens is formatting, which may stand in a file twice.
    pub fn is_formatting(markup: &str) -> bool {
        !markup.starts_with(REQUIRED)
    }

    pub fn write(&self, inlines: &[Inline], escape: fn(&str) -> String) -> String {
        let mut written = String::new();
        let mut starts: Vec<&str> = Vec::new();
        for inline in inlines {
            let start = starts.last().copied().unwrap_or(&self.usual);
            match inline {
                Inline::Text(text) => {
                    let mut done = 0;
                    for signs in SCRIPT_RUN.find_iter(text) {
                        if let Some(raised) = self.scripts.get(signs.as_str()) {
                            written += &(self.run(start, &text[done..signs.start()], escape) + raised);
                            done = signs.end();
                        }
                    }
                    written += &self.run(start, &text[done..], escape);
                }
                Inline::Open(markup) => match markup.strip_prefix(REQUIRED) {
                    Some(element) => {
                        written += element;
                        starts.push(start);
                    }
                    None => starts.push(markup),
                },
                Inline::Close(markup) => {
                    starts.pop();
                    written += markup;
                }
                tag => written += tag.content(),
            }
        }
        written
    }

    /// Some markup in a run of the usual formatting.
    pub fn in_usual_run(&self, markup: &str) -> String {
        [&self.usual, markup, &self.end].concat()
    }

    fn run(&self, start: &str, text: &str, escape: fn(&str) -> String) -> String {
        if text.is_empty() { String::new() } else { [start, &escape(text), &self.end].concat() }
    }

    /// Ends the `current` formatting and begins the `wanted` one, if they differ.
    fn switch(&self, inlines: &mut Vec<Inline>, current: &mut String, wanted: &str) {
        if current == wanted {
            return;
        }
        if *current != self.usual {
            inlines.push(Inline::Close(String::new()));
        }
        if wanted != self.usual {
            inlines.push(Inline::Open(wanted.into()));
        }
        *current = wanted.into();
    }

    /// Adds a raised or lowered run as signs or as a tag. Returns false for one that is words like any others.
    fn add_script(
        &mut self,
        inlines: &mut Vec<Inline>,
        run: &Run,
        language: &Language,
        escape: fn(&str) -> String,
    ) -> bool {
        let own = run.text.trim_end();
        let Some(level) = run.level.filter(|_| !own.is_empty()) else { return false };
        let before = if let Some(Inline::Text(before)) = inlines.last() { before.as_str() } else { "" };
        let before = &before[before.floor_char_boundary(before.len().saturating_sub(MAX_LEAD_BYTES))..];
        let markup = self.run(&run.start, own, escape);
        match scripts::role(before, own, level, language) {
            ScriptRole::Words => return false,
            ScriptRole::Ending(ending) => push(inlines, Inline::Text(ending)),
            ScriptRole::Symbol(_) | ScriptRole::Mark => inlines.push(Inline::Lone(markup)),
            ScriptRole::Script(signs) => {
                push(inlines, Inline::Text(signs.clone()));
                self.scripts.insert(signs, markup);
            }
        }
        push(inlines, Inline::Text(run.text[own.len()..].into()));
        true
    }
}

/// The start of the runs that have the most text, and whether any text stands on the line.
fn usual_start(pieces: &[Piece]) -> (String, bool) {
    let mut lengths: BTreeMap<(bool, bool, &str), usize> = BTreeMap::new();
    for piece in pieces {
        if let Piece::Run(run) = piece
            && !run.text.trim().is_empty()
        {
            *lengths.entry((run.level.is_none(), !run.is_link, &run.start)).or_default() += run.text.len();
        }
    }
    let first =
        pieces.iter().find_map(|piece| if let Piece::Run(run) = piece { Some(&run.start) } else { None });
    match lengths
        .into_iter()
        .max_by_key(|&((is_on_line, is_plain, _), length)| (is_on_line, is_plain, length))
    {
        Some(((is_on_line, _, start), _)) => (start.into(), is_on_line),
        None => (first.cloned().unwrap_or_default(), false),
    }
}

/// Joins runs that look alike. Programs divide them anywhere, also within a word.
fn merged(pieces: Vec<Piece>) -> Vec<Piece> {
    let mut merged = Vec::new();
    for piece in pieces {
        match (merged.last_mut(), piece) {
            (Some(Piece::Run(last)), Piece::Run(run)) if last.start == run.start => last.text += &run.text,
            (_, piece) => merged.push(piece),
        }
    }
    merged
}
