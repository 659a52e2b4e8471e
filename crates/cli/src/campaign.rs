//! `tarjuman campaign`: a blind comparison of systems, whose design is fixed beforehand.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use workbench::campaign::{CampaignProgress, Design, System, SystemSource};
use workbench::{Category, Lines, Project, Protocol, Task, Workbench, batch, campaign};

use crate::output::{count, json_lines, note, print, table};
use crate::place::Place;
use crate::progress::follow;
use crate::settings::one_of;

/// Compares systems in a blind campaign. Annotators answer with `labels next` and `labels give`, or in the window
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Collects every system's translation of the chosen segments, and fixes the campaign
    Create(Box<Creation>),
    /// Shows the campaigns, and how far each annotator has come
    List {
        project: PathBuf,
        #[arg(long)]
        json: bool,
    },
    /// Writes an annotator's open questions to a file for another machine. `labels merge` takes the answers in
    Batch {
        project: PathBuf,
        /// The campaign's name
        name: String,
        #[arg(long, value_name = "NAME")]
        annotator: String,
        /// Name it *.tarjuman-batch
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
    },
}

#[derive(clap::Args)]
struct Creation {
    #[command(flatten)]
    at: Place,
    /// The campaign's name
    name: String,
    /// A model or file:PATH, as for --arm, with NAME= before it to name it. Give two or more
    #[arg(long = "system", value_name = "SYSTEM", required = true)]
    systems: Vec<String>,
    /// Repeat it for each annotator
    #[arg(long = "annotator", value_name = "NAME", required = true)]
    annotators: Vec<String>,
    /// How many annotators judge each item [default: all of them]
    #[arg(long, value_name = "N")]
    per_item: Option<u32>,
    /// As in 1-30,45 [default: all]
    #[arg(long, value_name = "NUMBERS")]
    segments: Option<String>,
    #[arg(long, value_parser = one_of::<Task>(), ignore_case = true, default_value = "spans")]
    task: Task,
    /// A text file of instructions for the annotators
    #[arg(long, value_name = "FILE")]
    guidelines: Option<PathBuf>,
    /// An error category. Repeat it for each [default: those of MQM]
    #[arg(long = "category", value_name = "NAME")]
    categories: Vec<String>,
    /// Mark the errors that the rules and the quality estimate find beforehand
    #[arg(long)]
    prefill: bool,
    /// Leave out the attention checks
    #[arg(long)]
    no_checks: bool,
    /// Leave out the tutorial
    #[arg(long)]
    no_tutorial: bool,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        workbench::set_threads(None);
        match self.action {
            Action::Create(creation) => creation.run(),
            Action::List { project, json } => {
                let all = campaign::progress(&Project::open(&project)?)?;
                print(if json { json_lines(&all)? } else { progress_table(&all) })
            }
            Action::Batch { project, name, annotator, output } => {
                let written = batch::export_campaign(&Project::open(&project)?, &name, &annotator, &output)?;
                note(format!("Wrote {}", count(written, "question")));
                Ok(())
            }
        }
    }
}

impl Creation {
    fn run(self) -> Result<()> {
        let guidelines = self.guidelines.as_deref().map(Lines::read).transpose().context("the guidelines")?;
        let design = Design {
            name: self.name,
            systems: self.systems.iter().map(|typed| parse_system(typed)).collect(),
            segments: self.segments.unwrap_or_default(),
            protocol: Protocol {
                task: self.task,
                guidelines: guidelines.map(|file| file.lines.join("\n")).unwrap_or_default(),
                categories: self.categories.iter().map(|name| Category::named(name)).collect(),
                annotators_per_item: self.per_item.unwrap_or(self.annotators.len() as u32),
                annotators: self.annotators,
                has_checks: !self.no_checks,
                has_tutorial: !self.no_tutorial,
                has_prefilled_spans: self.prefill,
            },
        };
        self.at.with(|project, document| {
            let made = follow(Workbench::new().create_campaign(project, document, design))?;
            let systems = count(made.systems.len() as u32, "system");
            note(format!("Created {}, with {systems} on {}", made.name, count(made.segments, "item")));
            if self.at.json { print(json_lines([made])?) } else { Ok(()) }
        })
    }
}

/// Reads `NAME=ARM` or `ARM`. Without a name, a file goes by its stem and a model by its id.
fn parse_system(typed: &str) -> System {
    if let Some((name, arm)) = typed.split_once('=').filter(|_| !typed.starts_with("file:")) {
        return System { name: name.into(), source: SystemSource::of_arm(arm) };
    }
    let stem = typed.strip_prefix("file:").and_then(|path| Path::new(path).file_stem());
    let name = stem.map_or(typed.into(), |stem| stem.to_string_lossy().into());
    System { name, source: SystemSource::of_arm(typed) }
}

fn progress_table(all: &[CampaignProgress]) -> String {
    let mut rows = Vec::new();
    for CampaignProgress { campaign, annotators, .. } in all {
        for annotator in annotators {
            rows.push([
                campaign.name.clone(),
                campaign.protocol.task.to_string(),
                annotator.name.clone(),
                format!("{} of {}", annotator.done, annotator.assigned),
                campaign.systems.join(", "),
            ]);
        }
    }
    table(["campaign", "task", "annotator", "done", "systems"], rows)
}
