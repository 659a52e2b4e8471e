//! Measuring a policy on recorded outputs: it learns on one part of a pool, and is tried on another.

use std::collections::BTreeMap;

use ensemble::Preset;
use files::{Lines, POOL_SOURCE, PoolFolder};
use formats::Format;
use home::Settings;
use ids::SegmentId;
use jobs::Reporter;
use pipeline::{JobContext, NamedArm, Summary};
use project::{Document, Project, Segment, Source, importing, segments, settings};
use runtime::Runtime;
use serde::Serialize;
use text::Language;

use crate::error::{Error, Result};
use crate::experiment::{Ablation, Experiment, Feedback, recording};
use crate::warm_up::confirm_all;

/// The policy and the conditions of a replay.
#[derive(Clone)]
pub struct Replay {
    /// The source language.
    pub from: Language,
    /// The target language.
    pub to: Language,
    /// The settings of the policy. Their arms are not used, as the pool's systems are the arms.
    pub settings: Settings,
    /// Whether references give the rewards. Otherwise the quality estimate is the only reward, and no
    /// reference is seen.
    pub learns_from_references: bool,
    /// Whether the policy learns only from the arms that it chooses. Otherwise the default preset calls every
    /// arm while it learns. The paper's preset never does.
    pub learns_from_own_choices: bool,
    /// An empty project in which the run is kept, with its scores and both views of every segment.
    pub project: Option<Project>,
    /// A project that keeps the estimates from one run to the next.
    pub cache: Option<Project>,
    /// The part of SmartGen that is left out, if any.
    pub ablation: Option<Ablation>,
}

/// The translations and the cost of a replay.
#[derive(Clone, Debug, Serialize)]
pub struct Replayed {
    /// One translation for each line of the test part.
    #[serde(skip)]
    pub translations: Vec<String>,
    /// For each line of the test part, the arm that the policy called first.
    #[serde(skip)]
    pub first_arms: Vec<Option<String>>,
    /// The number of test segments that the arms were asked to translate.
    pub segments: u32,
    /// The mean number of arms that were called for a test segment.
    pub arm_calls_per_segment: f64,
    /// The mean number of arms that were called for a segment while the policy learned.
    pub fit_arm_calls_per_segment: f64,
    /// The number of calls of each arm, in the test part.
    pub arms: BTreeMap<String, u32>,
    /// The time spent on choosing, correcting and fusing, for each test segment. It includes the policy's
    /// training.
    pub milliseconds_choosing_and_fusing: f64,
}

impl Replay {
    /// Makes a replay that learns from references and keeps nothing.
    pub fn new(from: Language, to: Language, settings: Settings) -> Self {
        Self {
            from,
            to,
            settings,
            learns_from_references: true,
            learns_from_own_choices: false,
            project: None,
            cache: None,
            ablation: None,
        }
    }
}

/// Has the policy learn on `fit`, and then translate `test` and learn no more.
pub fn run(
    runtime: &Runtime,
    fit: &PoolFolder,
    test: &PoolFolder,
    replay: &Replay,
    reporter: &Reporter,
) -> Result<Replayed> {
    let project = &replay.project.clone().map_or_else(Project::in_memory, Ok)?;
    if !project.documents()?.is_empty() {
        return Err(Error::ProjectNotEmpty);
    }
    let run_part = |pool: &PoolFolder, document: &Document, feedback, calls_every_arm| {
        let experiment = Experiment {
            settings: &replay.settings,
            pool: Some(pool),
            feedback,
            calls_every_arm,
            keeps_traces: replay.project.is_some(),
            cache: replay.cache.clone(),
            ablation: replay.ablation,
        };
        let summary = experiment.run(JobContext { runtime, project, reporter }, document.id)?;
        if summary.is_cancelled { Err(Error::Cancelled) } else { Ok(summary) }
    };
    let feedback = if replay.learns_from_references { Feedback::References } else { Feedback::Estimates };
    if replay.learns_from_references {
        fit.require_references()?;
    }
    let training = import(project, "fit", fit, replay)?;
    if replay.learns_from_references {
        confirm_all(
            project,
            training.id,
            Lines { name: "reference.txt".into(), lines: fit.references.clone() },
        )?;
    }
    let calls_every_arm = replay.settings.preset == Preset::Default && !replay.learns_from_own_choices;
    let learned = run_part(fit, &training, feedback, calls_every_arm)?;
    let trial = import(project, "test", test, replay)?;
    let summary = run_part(test, &trial, Feedback::Frozen, false)?;
    let asked = |summary: &Summary| summary.translated + summary.unanswered.len() as u32;
    let calls =
        |summary: &Summary| f64::from(summary.arms.values().sum::<u32>()) / f64::from(asked(summary).max(1));
    let seconds: f64 =
        ["choose", "correct", "fuse"].iter().filter_map(|step| summary.seconds.get(*step)).sum();
    let segments = segments::all(project, trial.id)?;
    let first_arm = |segment: &Segment| {
        Ok(project.trace(segment.id)?.and_then(|trace| trace.chosen().first().map(ToString::to_string)))
    };
    Ok(Replayed {
        first_arms: segments.iter().map(first_arm).collect::<Result<_>>()?,
        translations: segments.into_iter().map(|segment| segment.target.text).collect(),
        segments: asked(&summary),
        arm_calls_per_segment: calls(&summary),
        fit_arm_calls_per_segment: calls(&learned),
        milliseconds_choosing_and_fusing: 1000.0 * seconds / f64::from(asked(&summary).max(1)),
        arms: summary.arms,
    })
}

/// Returns the recording of `arm`, if the segment's document was replayed from a pool that is still there.
pub fn recording_beside(project: &Project, segment: SegmentId, arm: &str) -> Result<Option<NamedArm>> {
    let document = project.document(project.stored_segment(segment)?.document)?;
    let settings = settings::last_used(project, document.id)?.unwrap_or_default();
    let Some(source) = document.path.filter(|path| path.ends_with(POOL_SOURCE)) else { return Ok(None) };
    let path = source.with_file_name("systems").join(format!("{arm}.txt"));
    if !settings.arms.iter().any(|known| known == arm) || !path.is_file() {
        return Ok(None);
    }
    Ok(Some(recording(arm, Lines::read(&path)?.lines())))
}

/// Imports the sources of a pool's part as a document, with one segment for each line.
pub fn import(project: &Project, name: &str, part: &PoolFolder, replay: &Replay) -> Result<Document> {
    // Only a line feed ends a line of a pool.
    let text: String = part.sources.iter().map(|line| line.replace('\r', " ") + "\n").collect();
    let mut source = Source::from_reader(name, text.as_bytes(), replay.from.clone(), Format::Lines.into())?;
    source.path = replay.project.as_ref().and_then(|_| dunce::canonicalize(part.source_path()).ok());
    Ok(importing::import(project, &source, &replay.to, None)?)
}
