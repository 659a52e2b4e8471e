//! `tarjuman labels next`, `give` and `undo`: labelling on the command line.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use workbench::{Answer, Assignment, Judgement, Mistake, Task, Worksheet};

use crate::output::{json_lines, note, print, score, table};
use crate::place::Place;
use crate::settings::one_of;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Shows the annotator's next question, blind
    Next(SheetFlags),
    /// Answers the question that `next` showed, and then shows who wrote what
    Give {
        #[command(flatten)]
        sheet: SheetFlags,
        /// As `next` gave it
        #[arg(value_name = "KEY")]
        key: String,
        /// A score from 0 to 100 for each translation, or its rank from 1. With none, the question is skipped
        #[arg(value_name = "VALUE", allow_negative_numbers = true)]
        values: Vec<f64>,
        /// As in 2:0-5:major:grammar, for the first five code points of the second translation. Repeat it for several
        #[arg(long = "error", value_name = "SPAN", value_parser = parse_mistake)]
        errors: Vec<(usize, Mistake)>,
        #[arg(long, default_value = "")]
        comment: String,
        /// The time that it took
        #[arg(long, value_name = "N", default_value_t = 0)]
        milliseconds: u32,
    },
    /// Withdraws the annotator's last answer, so that its question comes again
    Undo(SheetFlags),
}

#[derive(clap::Args)]
pub struct TaskFlags {
    #[arg(long, value_parser = one_of::<Task>(), ignore_case = true, default_value = "score")]
    task: Task,
    /// Now and then, put a damaged copy among the translations
    #[arg(long)]
    checks: bool,
    /// Draw every question at random, and not only a fifth
    #[arg(long)]
    random: bool,
}

#[derive(clap::Args)]
pub struct SheetFlags {
    /// A project, or a *.tarjuman-batch file
    file: PathBuf,
    #[arg(long, value_name = "NAME")]
    annotator: String,
    /// Which document, by its number or name, if the project has several
    #[arg(long)]
    document: Option<String>,
    #[command(flatten)]
    kind: TaskFlags,
    #[arg(long)]
    json: bool,
}

/// Parses `NUMBER:START-END:SEVERITY:CATEGORY` into a translation's number and the mistake in it.
fn parse_mistake(typed: &str) -> Result<(usize, Mistake)> {
    let [number, start, end, severity, category] = typed.split([':', '-']).collect::<Vec<_>>()[..] else {
        bail!("it needs five parts")
    };
    let severity = severity.parse().context("the severity")?;
    let category = category.parse().context("the category")?;
    Ok((number.parse()?, Mistake { start: start.parse()?, end: end.parse()?, severity, category }))
}

impl TaskFlags {
    pub fn assignment(&self, annotator: &str) -> Assignment {
        Assignment {
            annotator: annotator.into(),
            task: self.task,
            has_checks: self.checks,
            is_random: self.random,
            ..Assignment::default()
        }
    }
}

impl SheetFlags {
    /// Runs `action` on the worksheet, which is a batch file or a project's document. A project then shares its
    /// labels with its libraries.
    fn with(&self, action: impl FnOnce(&Worksheet, &Assignment) -> Result<()>) -> Result<()> {
        let assignment = self.kind.assignment(&self.annotator);
        if self
            .file
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case(Worksheet::BATCH_EXTENSION))
        {
            return action(&Worksheet::Batch(self.file.clone()), &assignment);
        }
        Place::new(&self.file, self.document.clone()).with(|project, document| {
            action(&Worksheet::Document(project.clone(), document), &assignment)?;
            Ok(workbench::sharing::share(project)?)
        })
    }
}

impl Action {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Next(at) => at.with(|sheet, assignment| {
                let turn = sheet.turn(assignment)?;
                note(format!("{} done, {} left", turn.done, turn.left));
                let Some(item) = turn.item else { return Ok(()) };
                if at.json {
                    return print(json_lines([json!({"key": item.key(), "task": turn.task, "item": item})])?);
                }
                let context = [("before", &item.before), ("source", &item.source), ("after", &item.after)]
                    .map(|(name, text)| [name.into(), text.clone()]);
                let texts =
                    (1..).zip(&item.texts).map(|(number, text): (u32, _)| [number.to_string(), text.clone()]);
                print(table(
                    ["key", &format!("{} ({})", item.key(), turn.task)],
                    context.into_iter().chain(texts),
                ))
            }),
            Self::Give { sheet: at, key, values, errors, comment, milliseconds } => {
                at.with(|sheet, assignment| {
                    let turn = sheet.turn(assignment)?;
                    let item = turn
                        .item
                        .filter(|item| item.key() == key)
                        .with_context(|| format!("{key} is not the key of the next question"))?;
                    ensure!(
                        values.is_empty() || values.len() == item.texts.len(),
                        "the question has {} translations, and each needs a value",
                        item.texts.len()
                    );
                    ensure!(
                        errors.iter().all(
                            |(number, _)| turn.task == Task::Spans && (1..=values.len()).contains(number)
                        ),
                        "an error needs the task spans, and the number of a translation"
                    );
                    let judgement = |(number, (text, value)): (usize, (String, f64))| Judgement {
                        text,
                        score: (turn.task != Task::Rank).then_some(value),
                        rank: (turn.task == Task::Rank && value.fract() == 0.0).then_some(value as u32),
                        errors: errors
                            .iter()
                            .filter(|error| error.0 == number)
                            .map(|error| error.1.clone())
                            .collect(),
                        ..Judgement::default()
                    };
                    let answer = Answer {
                        segment: item.segment,
                        comment,
                        milliseconds,
                        judgements: (1..).zip(item.texts.into_iter().zip(values)).map(judgement).collect(),
                    };
                    let revealed = sheet.answer(assignment, answer)?;
                    let rows = revealed.iter().map(|one| {
                        let arms = if one.judgement.damaged_from.is_some() {
                            "(attention check)".into()
                        } else {
                            one.arms.join(", ")
                        };
                        [score(one.estimate), arms, one.judgement.text.clone()]
                    });
                    print(if at.json || revealed.is_empty() {
                        json_lines(&revealed)?
                    } else {
                        table(["qe", "arms", "translation"], rows)
                    })
                })
            }
            Self::Undo(at) => at.with(|sheet, assignment| {
                sheet.undo(assignment)?.map(drop).context("there is no answer to undo")
            }),
        }
    }
}
