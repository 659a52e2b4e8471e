//! `tarjuman culture`: keeping cultural notes, and showing where they apply.

mod tables;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use workbench::linguist::words;
use workbench::{Examination, Note, NoteHit, Occurrence, Resource, Strategy, TextSpan, Workbench, notes};

use crate::input::read_lines;
use crate::output::{count, json_lines, note, print, score, table};
use crate::place::SegmentPlace;
use crate::progress::follow;
use crate::resources::{Common, Opened, ResourceScope};
use crate::settings::one_of;

/// Keeps notes on idioms, honorifics and concepts, and shows where they are found and what they change
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(flatten)]
    Common(Common),
    /// Adds the model-written starter notes of the source language, as unreviewed
    Starter(ResourceScope),
    /// Lists the notes, the newest first
    List {
        /// Only those that have this text
        #[arg(default_value = "")]
        text: String,
        #[command(flatten)]
        scope: ResourceScope,
        #[arg(long)]
        json: bool,
    },
    /// Adds a note or changes one. Either way it counts as reviewed, so the concept alone approves a note
    #[command(visible_aliases = ["edit", "approve"])]
    Add(NoteFields),
    /// Takes a note out of the project and its library
    Remove {
        concept: String,
        #[command(flatten)]
        scope: ResourceScope,
    },
    /// Finds the eight best notes for each line of a file, confident or not
    Search {
        /// A text file, or - for standard input
        file: PathBuf,
        #[command(flatten)]
        scope: ResourceScope,
        /// One JSON array a line, instead of a table
        #[arg(long)]
        json: bool,
        /// Report where the time went
        #[arg(short, long)]
        verbose: bool,
    },
    /// Shows a segment's hits, and which words of its translation belong to which of its source
    Show(SegmentPlace),
    /// Says whether a note is right for a segment. That overrules its score, and teaches `train culture`
    Judge {
        #[command(flatten)]
        at: SegmentPlace,
        concept: String,
        #[arg(value_parser = ["right", "wrong", "unjudged"])]
        verdict: String,
        /// Why; it is kept with the verdict and your name [default: your earlier comment]
        #[arg(long)]
        comment: Option<String>,
    },
    /// Has each of the document's models translate a segment with a note, and without any
    Contrast {
        #[command(flatten)]
        at: SegmentPlace,
        concept: String,
    },
    /// Lists all hits in a project with their verdicts, and the translations with and without their notes
    Hits(tables::Hits),
    /// Writes the word alignments of all translated segments, as a table
    Alignments(tables::Table),
    /// Lists every place where a concept's hit reaches the translator, and how it was rendered
    Occurrences {
        concept: String,
        #[command(flatten)]
        scope: ResourceScope,
        #[arg(long)]
        json: bool,
    },
}

#[derive(clap::Args)]
struct NoteFields {
    concept: String,
    /// What a translator should know of it
    #[arg(long)]
    knowledge: Option<String>,
    /// [default: explanatory]
    #[arg(long, value_parser = one_of::<Strategy>(), ignore_case = true)]
    strategy: Option<Strategy>,
    /// Its fixed translation
    #[arg(long)]
    rendering: Option<String>,
    /// It in plain words of the source language
    #[arg(long)]
    paraphrase: Option<String>,
    /// Keep it out of the library
    #[arg(long)]
    private: bool,
    #[command(flatten)]
    scope: ResourceScope,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        workbench::set_threads(None);
        match self.action {
            Action::Common(common) => common.run(Resource::Notes),
            Action::Starter(scope) => {
                let Opened { project, from, to } = scope.open(true)?;
                note(format!(
                    "Added {}, model-written and unreviewed",
                    count(notes::add_starter_set(&project, &from, &to)?, "note")
                ));
                Ok(())
            }
            Action::List { text, scope, json } => {
                let Opened { project, from, to } = scope.open(false)?;
                let notes = notes::search(&project, &from, &to, &text, usize::MAX)?;
                print(if json {
                    json_lines(notes)?
                } else {
                    table(
                        ["strategy", "note"],
                        notes.iter().map(|note| [note.strategy.to_string(), describe(note)]),
                    )
                })
            }
            Action::Add(fields) => fields.save(),
            Action::Remove { concept, scope } => {
                let Opened { project, from, to } = scope.open(false)?;
                Ok(notes::remove(&project, &from, &to, &concept)?)
            }
            Action::Search { file, scope, json, verbose } => search(&file, &scope, json, verbose),
            Action::Show(at) => show(&at),
            Action::Judge { at, concept, verdict, comment } => at.with(|project, segment| {
                let is_right = if verdict == "unjudged" { None } else { Some(verdict == "right") };
                if is_right.is_none() && comment.is_some() {
                    bail!("a comment belongs to a verdict: give it with right or wrong");
                }
                notes::judge(project, segment.id, &concept, is_right, comment.as_deref())?;
                Ok(())
            }),
            Action::Hits(hits) => hits.run(),
            Action::Alignments(table) => table.write_alignments(),
            Action::Contrast { at, concept } => at.with(|project, segment| {
                at.place.print(
                    follow(Workbench::new().contrast(project, segment.id, concept.clone()))?,
                    ["arm", "used as", "without -> with"],
                    |one| {
                        [
                            one.arm,
                            one.means.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "),
                            format!("{} -> {}", one.without, one.with),
                        ]
                    },
                )
            }),
            Action::Occurrences { concept, scope, json } => {
                let Opened { project, from, to } = scope.open(false)?;
                let found = follow(Workbench::new().note_occurrences(&project, from, to, concept))?;
                print(if json {
                    json_lines(found)?
                } else {
                    table(["document", "segment", "text"], found.into_iter().map(occurrence_row))
                })
            }
        }
    }
}

impl NoteFields {
    /// Saves the note as reviewed. Fields without a flag keep their values, and a new note needs `--knowledge`.
    fn save(self) -> Result<()> {
        let is_new = self.knowledge.is_some();
        let Opened { project, from, to } = self.scope.open(is_new)?;
        let old = match notes::get(&project, &from, &to, &self.concept) {
            Ok(note) => note,
            Err(_) if is_new => Note { concept: self.concept, ..Note::default() },
            Err(missing) => return Err(missing.into()),
        };
        let note = Note {
            knowledge: self.knowledge.unwrap_or(old.knowledge),
            strategy: self.strategy.unwrap_or(old.strategy),
            rendering: self.rendering.unwrap_or(old.rendering),
            paraphrase: self.paraphrase.unwrap_or(old.paraphrase),
            is_unreviewed: false,
            ..old
        };
        Ok(notes::save(&project, &from, &to, note, self.private)?)
    }
}

fn describe(note: &Note) -> String {
    format!("{}: {}{}", note.concept, note.knowledge, if note.is_unreviewed { " [unreviewed]" } else { "" })
}

fn hit_table(hits: &[NoteHit]) -> String {
    let row = |hit: &NoteHit| {
        let standing = match hit.verdict {
            Some(true) => "right",
            Some(false) => "wrong",
            None if hit.is_confident => "confident",
            None => "-",
        };
        let [combined, lexical, dense] =
            [Some(hit.score), Some(hit.lexical), hit.dense].map(|value| score(value.map(f64::from)));
        [combined, lexical, dense, standing.into(), describe(&hit.note)]
    };
    table(["score", "lexical", "dense", "standing", "note"], hits.iter().map(row))
}

fn search(file: &Path, scope: &ResourceScope, json: bool, verbose: bool) -> Result<()> {
    let lines = read_lines(file)?;
    let Opened { project, from, to } = scope.open(false)?;
    let found = follow(Workbench::new().search_notes(&project, from, to, lines.lines().to_vec()))?;
    if verbose {
        note(format!("Seconds: embed {:.4}, search {:.4}", found.embedding_seconds, found.search_seconds));
    }
    let tables = (1..).zip(&found.hits).map(|(line, hits)| format!("Line {line}\n{}", hit_table(hits)));
    print(if json { json_lines(&found.hits)? } else { tables.collect::<Vec<_>>().join("\n") })
}

fn show(at: &SegmentPlace) -> Result<()> {
    at.with(|project, segment| {
        let examination = follow(Workbench::new().examine(project, segment.id))?;
        let links = examination.links.iter().map(|&[source_span, target_span]| {
            [format!(
                "{} -> {}",
                words(&segment.source.text, &[source_span]),
                words(&segment.target.text, &[target_span])
            )]
        });
        print(if at.place.json {
            json_lines([&examination])?
        } else {
            format!(
                "{}{}\n\n{}",
                hit_table(&examination.hits),
                explain(&examination),
                table(["alignment"], links)
            )
        })
    })
}

/// Says how the scores of a segment's hits were made.
fn explain(Examination { formula, .. }: &Examination) -> String {
    let dense = match formula.mean_dense {
        Some(mean) => format!(" + {} x (dense - {mean:.3})", formula.dense_weight),
        None => String::new(),
    };
    format!("score = {} x lexical{dense}; the threshold is {}", formula.lexical_weight, formula.threshold)
}

/// Formats an occurrence as a table row, with the concept and its rendering in brackets.
fn occurrence_row(Occurrence { segment, document, span, rendered, .. }: Occurrence) -> [String; 3] {
    let marked = |text: &str, spans: &[TextSpan]| -> String {
        let letter = |(at, letter)| {
            let opens = spans.iter().any(|span| span.start == at);
            let closes = spans.iter().any(|span| span.end == at + 1);
            format!("{}{letter}{}", if opens { "[" } else { "" }, if closes { "]" } else { "" })
        };
        text.chars().enumerate().map(letter).collect()
    };
    [
        document,
        segment.number.to_string(),
        format!(
            "{} -> {}",
            marked(&segment.source.text, span.as_slice()),
            marked(&segment.target.text, &rendered)
        ),
    ]
}
