//! `tarjuman project`: reviewing, editing and exporting the work in a project.

mod backups;
mod bulk;
mod editing;
mod files;
mod learning;
mod preview;
mod quote;
mod review;
mod reviewer;
mod trace;

use std::path::{Path, PathBuf};

use anyhow::Result;
use workbench::{RunReader, Workbench, charts_as_csv};

pub use self::files::deliver;
use crate::libraries;
use crate::output::{json_lines, print, score};
use crate::place::{Place, SegmentPlace};
use crate::progress::follow;

/// Reviews, edits and exports the work in a project
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(flatten)]
    Files(files::Action),
    #[command(flatten)]
    Libraries(libraries::Action),
    #[command(flatten)]
    Backups(backups::Action),
    /// Lists a document's segments
    Segments(review::Listing),
    #[command(flatten)]
    Editing(editing::Action),
    #[command(flatten)]
    Learning(learning::Action),
    #[command(flatten)]
    Bulk(bulk::Action),
    /// Counts the whole project by match band, and prices it
    Quote(quote::Arguments),
    /// Takes a reviewer's file back, lists its changes, and accepts or rejects them
    Review(reviewer::Arguments),
    /// Prints the translated document around a segment, with what each paragraph is
    Preview(preview::Arguments),
    /// Lists what should be put right before delivery
    Check(review::Checking),
    /// Hides a segment's findings for as long as its translation stays as it is
    Dismiss(review::Dismissing),
    /// Counts the words by match band, with the time spent editing them
    Stats(Place),
    /// Scores each arm against the confirmed translations, or the document against a reference
    Scores(review::Scores),
    /// Shows why a segment got its translation: the policy's choice and the candidates
    Show(SegmentPlace),
    /// Runs one more arm on a segment, and shows the candidates side by side
    Compare {
        #[command(flatten)]
        at: SegmentPlace,
        #[arg(long)]
        arm: String,
    },
    /// Lists all that people have written for a segment
    History(SegmentPlace),
    /// Shows how each arm has done
    Policy(Place),
    /// Prints the reward log, one JSON object a reward
    Rewards(Place),
    /// Prints each run of the models and its settings, one JSON object a run
    Sessions(Place),
    /// Prints what the Lab plots for each run, as CSV
    Charts {
        /// The project file
        project: PathBuf,
    },
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        match self.action {
            Action::Files(action) => action.run(),
            Action::Libraries(action) => action.run(),
            Action::Backups(action) => action.run(),
            Action::Editing(action) => action.run(),
            Action::Learning(action) => action.run(),
            Action::Bulk(action) => action.run(),
            Action::Quote(quote) => quote.run(),
            Action::Review(review) => review.run(),
            Action::Preview(preview) => preview.run(),
            Action::Check(checking) => checking.run(),
            Action::Dismiss(dismissing) => dismissing.run(),
            Action::Stats(at) => review::statistics(&at),
            Action::Segments(listing) => listing.run(),
            Action::Scores(scores) => scores.run(),
            Action::Show(at) => at.with(|project, segment| {
                let mut trace = project.trace(segment.id)?.unwrap_or_default();
                if trace.group.is_none() {
                    trace.group = workbench::dqn_view(project, segment.id)?;
                }
                trace::show(&trace, &segment, at.place.json)
            }),
            Action::Compare { at, arm } => at.with(|project, segment| {
                workbench::set_threads(None);
                trace::show(
                    &follow(Workbench::new().compare(project, segment.id, arm))?,
                    &segment,
                    at.place.json,
                )
            }),
            Action::History(at) => at.with(|project, segment| {
                at.place.print(
                    workbench::editing::history(project, segment.id)?,
                    ["time", "kind", "status", "target"],
                    |edit| [edit.made_at, edit.kind.to_string(), edit.status.to_string(), edit.target.text],
                )
            }),
            Action::Policy(at) => at.with(|project, id| {
                at.print(workbench::standings(project, id)?, ["mean reward", "pulls", "arm"], |standing| {
                    [score(Some(standing.mean_reward)), standing.pulls.to_string(), standing.arm]
                })
            }),
            Action::Charts { project } => charts(&project),
            Action::Rewards(at) => at.with(|project, id| print(json_lines(project.rewards(id)?)?)),
            Action::Sessions(at) => at.with(|project, id| print(json_lines(project.sessions(id)?)?)),
        }
    }
}

/// Prints the Lab's charts of every run as CSV.
fn charts(project: &Path) -> Result<()> {
    let mut reader = RunReader::open(project)?;
    let runs = reader
        .runs()?
        .into_iter()
        .map(|run| Ok((reader.charts(run.id)?, run.name)))
        .collect::<Result<Vec<_>>>()?;
    print(charts_as_csv(runs.iter().map(|(charts, name)| (name.as_str(), charts.as_slice())))?)
}
