//! What the Lab plots: a project's runs, read as they go on.

pub mod charts;
mod losses;
mod step;

use std::collections::HashMap;
use std::path::Path;

use home::Settings;
use ids::{SegmentId, SessionId};
use project::{COMPARE, Project};
use serde::Serialize;
use training::TrainingRecord;

use crate::error::Result;
use crate::lab::charts::Chart;
use crate::lab::step::Step;

/// A session of the pipeline, or a training.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Run {
    /// The session's id, or the negated id of a training.
    pub id: i64,
    /// The run's name. A session's has its document, policy and preset.
    pub name: String,
    /// When the run started.
    pub started_at: String,
    /// How the run ended. It is `None` while it runs, and after it was killed.
    pub outcome: Option<String>,
}

/// Reads a project's runs. It never writes, so it can follow a project that another process is working on.
pub struct RunReader {
    project: Project,
    version: Option<i64>,
    /// For each run, the id of the last trace that was read, and the steps so far.
    steps: HashMap<i64, (i64, Vec<Step>)>,
}

impl RunReader {
    /// Opens a project for reading.
    pub fn open(path: &Path) -> Result<Self> {
        let project = Project::open(path)?;
        project.with_store(|store| store.forbid_writes())?;
        Ok(Self { project, version: None, steps: HashMap::new() })
    }

    /// Whether the project has been written to since this was last asked.
    pub fn has_changed(&mut self) -> Result<bool> {
        let version = self.project.with_store(|store| store.version())?;
        Ok(self.version.replace(version) != Some(version))
    }

    /// Lists the runs, oldest first, without the side-by-side comparisons.
    pub fn runs(&self) -> Result<Vec<Run>> {
        let sessions = self.project.with_store(|store| store.all_sessions::<Settings>())?;
        let documents = self.project.documents()?;
        let runs = sessions
            .into_iter()
            .filter(|(.., session)| ![COMPARE, store::PRETRANSLATE].contains(&&*session.purpose))
            .map(|(id, document, session)| {
                let document =
                    documents.iter().find(|known| known.id == document).map_or("", |known| &known.name);
                let name =
                    format!("{id}: {document}, {} ({})", session.settings.policy, session.settings.preset);
                Run { id: id.0, name, started_at: session.started_at, outcome: session.outcome }
            });
        let trainings = self.project.with_store(|store| store.trainings::<TrainingRecord>())?.into_iter();
        let mut runs: Vec<Run> = runs
            .chain(trainings.map(|(id, started_at, TrainingRecord { name, outcome, .. })| Run {
                id: -id,
                name,
                started_at,
                outcome,
            }))
            .collect();
        runs.sort_by(|a, b| a.started_at.cmp(&b.started_at));
        Ok(runs)
    }

    /// Returns the charts of the run with this id. Only traces that are new since the last call are read.
    pub fn charts(&mut self, run: i64) -> Result<Vec<Chart>> {
        if run < 0 {
            let trainings = self.project.with_store(|store| store.trainings::<TrainingRecord>())?;
            return Ok(trainings
                .iter()
                .filter(|(id, ..)| *id == -run)
                .flat_map(|(.., record)| losses::charts(record))
                .collect());
        }
        let (last, steps) = self.steps.entry(run).or_default();
        for stored in self.project.with_store(|store| store.traces_of(SessionId(run), *last))? {
            *last = stored.id;
            steps.extend(Step::new(stored.segment, &stored.trace));
        }
        let judged = self.project.with_store(|store| store.people_rewards_of(SessionId(run)))?;
        let judged: HashMap<(SegmentId, &str), f64> =
            judged.iter().map(|(segment, arm, reward)| ((*segment, arm.as_str()), *reward)).collect();
        let steps: Vec<Step> = steps.iter().map(|step| step.judged_by(&judged)).collect();
        let sessions = self.project.with_store(|store| store.all_sessions::<Settings>())?;
        let session = sessions.into_iter().find(|(id, ..)| id.0 == run);
        Ok(charts::all(&steps, &session.map(|(.., session)| session.settings.arms).unwrap_or_default()))
    }
}
