mod review;
mod trace;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde_json::json;
use workbench::{Document, Edit, FORMAT_VERSION, Project, RunReader, Segment, Workbench, charts_as_csv};

use crate::input::unless_dash;
use crate::output::{count, json_lines, note, print, score, table};
use crate::progress::follow;
use crate::rows::Row;

/// Reviews, edits and exports the work in a project
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Lists the documents and their progress
    Info(Place),
    /// Lists a document's segments
    Segments(review::Listing),
    /// Scores each arm against the confirmed translations, or the document against a reference
    Scores(review::Scores),
    /// Shows why a segment got its translation: the policy's choice and the candidates
    Show(SegmentPlace),
    /// Replaces a segment's translation
    Edit {
        #[command(flatten)]
        at: SegmentPlace,
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// Confirm it too
        #[arg(long)]
        confirm: bool,
    },
    /// Confirms a segment's translation, which rewards the arms that offered one
    Confirm(SegmentPlace),
    /// Runs one more arm on a segment, and shows the candidates side by side
    Compare {
        #[command(flatten)]
        at: SegmentPlace,
        #[arg(long)]
        arm: String,
    },
    /// Takes back the document's last edit
    Undo(Place),
    /// Applies again the edit that was last taken back
    Redo(Place),
    /// Lists all that people have written for a segment
    History(SegmentPlace),
    /// Writes the translated document
    Export {
        #[command(flatten)]
        at: Place,
        /// [default: standard output]
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,
    },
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
    /// Makes an arm's candidate the segment's translation; "(fused)" names the fused one
    Take {
        #[command(flatten)]
        at: SegmentPlace,
        #[arg(long)]
        arm: String,
    },
}

#[derive(clap::Args)]
pub struct Place {
    /// The project file
    project: PathBuf,
    /// Which document, by its number or name, if the project has several
    #[arg(long)]
    document: Option<String>,
    /// One JSON object a row, instead of a table
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
struct SegmentPlace {
    #[command(flatten)]
    place: Place,
    /// The segment's number, from 1
    segment: u32,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        match self.action {
            Action::Info(at) => info(&at),
            Action::Segments(listing) => listing.run(),
            Action::Scores(scores) => scores.run(),
            Action::Show(at) => at.with(|project, one| {
                trace::show(&project.trace(one.id)?.unwrap_or_default(), &one, at.place.json)
            }),
            Action::Edit { at, text, confirm } => {
                at.with(|project, one| at.save(project, one, Some(text), confirm))
            }
            Action::Confirm(at) => at.with(|project, one| at.save(project, one, None, true)),
            Action::Compare { at, arm } => at.with(|project, one| {
                workbench::set_threads(None);
                trace::show(&follow(Workbench::new().compare(project, one.id, &arm))?, &one, at.place.json)
            }),
            Action::Undo(at) => at.with(|project, id| {
                at.print_segments([project.undo(id)?.context("there is nothing to undo")?])
            }),
            Action::Redo(at) => at.with(|project, id| {
                at.print_segments([project.redo(id)?.context("there is nothing to redo")?])
            }),
            Action::History(at) => at.with(|project, one| {
                at.place.print(project.history(one.id)?, ["time", "kind", "status", "target"], |edit| {
                    [edit.made_at, edit.kind.to_string(), edit.status.to_string(), edit.target.text]
                })
            }),
            Action::Export { at, output } => at.with(|project, id| export(project, id, output)),
            Action::Policy(at) => at.with(|project, id| {
                at.print(project.standings(id)?, ["mean reward", "pulls", "arm"], |standing| {
                    [score(Some(standing.mean_reward)), standing.pulls.to_string(), standing.arm]
                })
            }),
            Action::Charts { project } => charts(&project),
            Action::Take { at, arm } => at.with(|project, mut one| {
                let trace = project.trace(one.id)?.unwrap_or_default();
                let mut offered =
                    trace.candidates.into_iter().chain(trace.fusion.map(|fusion| fusion.candidate));
                let taken = offered
                    .find(|candidate| candidate.arm == arm)
                    .with_context(|| format!("{arm} has not translated this segment"))?;
                one.arm = Some(arm);
                at.save(project, one, Some(taken.text), false)
            }),
            Action::Rewards(at) => at.with(|project, id| print(json_lines(project.rewards(id)?)?)),
            Action::Sessions(at) => at.with(|project, id| print(json_lines(project.sessions(id)?)?)),
        }
    }
}

impl Place {
    /// Runs `action` on the project and the document's id.
    pub fn with(&self, action: impl FnOnce(&Project, i64) -> Result<()>) -> Result<()> {
        let project = Project::open(&self.project)?;
        let mut documents = project.documents()?;
        if let Some(wanted) = &self.document {
            documents.retain(|document| document.id.to_string() == *wanted || document.name == *wanted);
        }
        let name = self.project.display();
        match documents.as_slice() {
            [only] => action(&project, only.id),
            [] => bail!("{name} has no such document"),
            several => {
                let describe = |one: &Document| format!("{} ({} into {})", one.id, one.name, one.to.tag);
                let choices: Vec<String> = several.iter().map(describe).collect();
                bail!("{name} has several documents; choose one with --document {}", choices.join(" or "))
            }
        }
    }

    fn print<Row: Serialize, const COLUMNS: usize>(
        &self,
        rows: impl IntoIterator<Item = Row>,
        header: [&str; COLUMNS],
        cells: impl Fn(Row) -> [String; COLUMNS],
    ) -> Result<()> {
        print(if self.json { json_lines(rows)? } else { table(header, rows.into_iter().map(cells)) })
    }

    fn print_segments(&self, segments: impl IntoIterator<Item = Segment>) -> Result<()> {
        self.print(segments.into_iter().map(Row::from), ["segment", "status", "qe", "text"], |row| {
            [row.number.to_string(), row.status, score(row.qe), format!("{} -> {}", row.source, row.target)]
        })
    }
}

impl SegmentPlace {
    fn with(&self, action: impl FnOnce(&Project, Segment) -> Result<()>) -> Result<()> {
        self.place.with(|project, document| {
            let found =
                project.segments(document)?.into_iter().find(|segment| segment.number == self.segment);
            let missing = || format!("{} has no segment {}", self.place.project.display(), self.segment);
            action(project, found.with_context(missing)?)
        })
    }

    fn save(&self, project: &Project, segment: Segment, text: Option<String>, confirm: bool) -> Result<()> {
        let target = text.map_or(segment.target, |text| segment.source.carry_tags_to(text));
        let saved = project.save(&Edit::new(segment.id, segment.revision, target, confirm, segment.arm))?;
        if saved.is_conflict {
            bail!("someone else has just changed this segment; this edit is kept in its history");
        }
        saved.segment.warnings.iter().for_each(|warning| note(format!("warning: {warning}")));
        self.place.print_segments([saved.segment])
    }
}

fn info(at: &Place) -> Result<()> {
    let documents = Project::open(&at.project)?.documents()?;
    if at.json {
        return print(json_lines([json!({"format": FORMAT_VERSION, "documents": documents})])?);
    }
    at.print(
        documents,
        ["document", "pair", "domain", "segments", "translated", "confirmed", "name"],
        |one| {
            let pair = format!("{} to {}", one.from.tag, one.to.tag);
            let [segments, translated, confirmed] =
                [one.segments, one.translated, one.confirmed].map(|n| n.to_string());
            [one.id.to_string(), pair, one.domain, segments, translated, confirmed, one.name]
        },
    )
}

fn charts(project: &Path) -> Result<()> {
    let mut reader = RunReader::open(project)?;
    let runs = reader
        .runs()?
        .into_iter()
        .map(|run| Ok((reader.charts(run.id)?, run.name)))
        .collect::<Result<Vec<_>>>()?;
    print(charts_as_csv(runs.iter().map(|(charts, name)| (name.as_str(), charts.as_slice())))?)
}

fn export(project: &Project, document: i64, output: Option<PathBuf>) -> Result<()> {
    let exported = match output.as_deref().and_then(unless_dash) {
        Some(path) => project.export(document, path)?,
        None => {
            project.render(document).map_err(Into::into).and_then(|one| print(&one.bytes).map(|()| one))?
        }
    };
    if exported.untranslated > 0 {
        note(format!(
            "warning: {} kept the source text, for want of a translation",
            count(exported.untranslated, "segment")
        ));
    }
    Ok(())
}
