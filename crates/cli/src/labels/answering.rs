//! `tarjuman labels next`, `give` and `undo`: labelling on the command line.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use workbench::{Answer, Assignment, Category, Judgement, Mistake, Project, Task, Turn, Worksheet};

use crate::output::{json_lines, note, print, score, table};
use crate::place::Place;
use crate::settings::one_of;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Shows the annotator's next question, blind
    Next(SheetFlags),
    /// Answers the question that `next` showed, and then shows who wrote what, unless it is a campaign's
    Give {
        #[command(flatten)]
        sheet: SheetFlags,
        #[command(flatten)]
        given: Given,
    },
    /// Withdraws the annotator's last answer, so that its question comes again
    Undo(SheetFlags),
}

#[derive(clap::Args)]
pub struct Given {
    /// As `next` gave it
    #[arg(value_name = "KEY")]
    key: String,
    /// A score from 0 to 100 for each translation, or its rank from 1. With none, the question is skipped
    #[arg(value_name = "VALUE", allow_negative_numbers = true)]
    values: Vec<f64>,
    /// As in 2:0-5:major:grammar, for the first five code points of the second translation. Repeat it for several
    #[arg(long = "error", value_name = "SPAN", value_parser = parse_mistake)]
    errors: Vec<(usize, Mistake)>,
    /// Keep the errors that the campaign has marked beforehand
    #[arg(long)]
    keep_prefilled: bool,
    /// For post-editing: a translation's number, a colon and its corrected text. The others stay as they are
    #[arg(long = "edit", value_name = "N:TEXT", value_parser = parse_edit)]
    edits: Vec<(usize, String)>,
    /// For post-editing: no translation needs a change
    #[arg(long, conflicts_with = "edits")]
    unchanged: bool,
    #[arg(long, default_value = "")]
    comment: String,
    /// The time that it took
    #[arg(long, value_name = "N", default_value_t = 0)]
    milliseconds: u32,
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
    /// Answer this campaign's questions. It has its own task and checks
    #[arg(long, value_name = "NAME", conflicts_with_all = ["document", "task", "checks", "random"])]
    campaign: Option<String>,
    #[command(flatten)]
    kind: TaskFlags,
    #[arg(long)]
    json: bool,
}

/// Parses `NUMBER:START-END:SEVERITY:CATEGORY` into a translation's number and the mistake in it.
fn parse_mistake(typed: &str) -> Result<(usize, Mistake)> {
    let [number, start, end, severity, category] = typed.splitn(5, [':', '-']).collect::<Vec<_>>()[..] else {
        bail!("it needs five parts")
    };
    let severity = severity.parse().context("the severity")?;
    let category = Category::named(category);
    Ok((number.parse()?, Mistake { start: start.parse()?, end: end.parse()?, severity, category }))
}

/// Parses `NUMBER:TEXT` into a translation's number and its post-edited text.
fn parse_edit(typed: &str) -> Result<(usize, String)> {
    let (number, text) = typed.split_once(':').context("it needs a number, a colon and a text")?;
    Ok((number.parse()?, text.into()))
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
    /// Runs `action` on the worksheet, which is a batch file, a campaign or a project's document. A project then shares its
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
        if let Some(name) = &self.campaign {
            let project = Project::open(&self.file)?;
            action(&Worksheet::Campaign(project.clone(), name.clone()), &assignment)?;
            return Ok(workbench::sharing::share(&project)?);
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
            Self::Next(at) => at.with(|sheet, assignment| show(sheet.turn(assignment)?, at.json)),
            Self::Give { sheet: at, given } => at.with(|sheet, assignment| {
                let revealed = sheet.answer(assignment, given.answer(sheet.turn(assignment)?)?)?;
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
            }),
            Self::Undo(at) => at.with(|sheet, assignment| {
                sheet.undo(assignment)?.map(drop).context("there is no answer to undo")
            }),
        }
    }
}

fn show(Turn { item, task, done, left, campaign, .. }: Turn, is_json: bool) -> Result<()> {
    note(format!("{done} done, {left} left"));
    let Some(item) = item else { return Ok(()) };
    if is_json {
        return print(json_lines([
            json!({"key": item.key(), "task": task, "item": item, "campaign": campaign}),
        ])?);
    }
    if let Some(briefing) = &campaign {
        if !briefing.guidelines.is_empty() {
            note(&briefing.guidelines);
        }
        if task == Task::Spans {
            let names: Vec<String> = briefing.categories.iter().map(Category::to_string).collect();
            note(format!("Error categories: {}", names.join(", ")));
        }
        if let Some(step) = &briefing.tutorial {
            note(format!(
                "Tutorial, step {} of {}: {}",
                step.number,
                step.count,
                step.exercise.instruction(task)
            ));
        }
    }
    let context = [("before", &item.before), ("source", &item.source), ("after", &item.after)];
    let mut rows: Vec<[String; 2]> = context.map(|(name, text)| [name.into(), text.clone()]).into();
    for (index, text) in item.texts.iter().enumerate() {
        let number = index + 1;
        rows.push([number.to_string(), text.clone()]);
        for Mistake { start, end, severity, category } in item.prefilled.get(index).into_iter().flatten() {
            rows.push(["prefilled".into(), format!("{number}:{start}-{end}:{severity}:{category}")]);
        }
    }
    print(table(["key", &format!("{} ({task})", item.key())], rows))
}

impl Given {
    /// Makes the answer to a turn's question, if the flags fit it.
    fn answer(self, Turn { item, task, .. }: Turn) -> Result<Answer> {
        let Self { key, values, errors, keep_prefilled, edits, unchanged, comment, milliseconds } = self;
        let item = item.filter(|item| item.key() == key);
        let item = item.with_context(|| format!("{key} is not the key of the next question"))?;
        let is_edited = unchanged || !edits.is_empty();
        let judged = if is_edited { item.texts.len() } else { values.len() };
        ensure!(
            task != Task::PostEdit || values.is_empty(),
            "post-editing takes --edit or --unchanged, and no values"
        );
        ensure!(
            judged == 0 || judged == item.texts.len(),
            "the question has {} translations, and each needs a value",
            item.texts.len()
        );
        ensure!(
            errors.iter().all(|(number, _)| task == Task::Spans && (1..=judged).contains(number)),
            "an error needs the task spans, and the number of a translation"
        );
        ensure!(
            !is_edited
                || task == Task::PostEdit && edits.iter().all(|(number, _)| (1..=judged).contains(number)),
            "an edit needs the task post_edit, and the number of a translation"
        );
        let mut judgements = Vec::new();
        for (index, text) in item.texts.into_iter().take(judged).enumerate() {
            let mut judgement = Judgement { text, ..Judgement::default() };
            match task {
                Task::Score | Task::Spans => judgement.score = Some(values[index]),
                Task::Rank => judgement.rank = (values[index].fract() == 0.0).then_some(values[index] as u32),
                Task::PostEdit => {
                    let edit = edits.iter().rfind(|(number, _)| *number == index + 1);
                    judgement.post_edit = Some(edit.map_or(&judgement.text, |(_, text)| text).clone());
                }
            }
            if keep_prefilled {
                judgement.errors.extend(item.prefilled.get(index).cloned().unwrap_or_default());
            }
            let own = errors.iter().filter(|(number, _)| *number == index + 1);
            judgement.errors.extend(own.map(|(_, error)| error.clone()));
            judgements.push(judgement);
        }
        Ok(Answer { segment: item.segment, judgements, comment, milliseconds })
    }
}
