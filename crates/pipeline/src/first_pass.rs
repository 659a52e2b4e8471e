//! First drafts by one model, which a watched job shows while its encoder and its other models are downloaded.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use arms::Repository;
use ensemble::PolicyKind;
use home::Settings;
use project::{COMPARE, Document, TRANSLATE};
use runtime::{ModelRules, scorers};

use crate::context::JobContext;
use crate::error::{Error, Result};
use crate::models::plan::Plan;
use crate::runner::Runner;
use crate::setup::{Arms, Setup};

/// Does the `job`, after a first pass if it is watched and would have to wait for a download.
pub(crate) fn before(
    context: JobContext,
    document: &Document,
    settings: &Settings,
    runner: &Runner,
    job: impl Fn() -> Result<()>,
) -> Result<()> {
    let JobContext { runtime, reporter, .. } = context;
    if !runner.is_watched() {
        return job();
    }
    let (from, to) = (&document.from.tag, &document.to.tag);
    let plan = Plan::new(runtime, settings, from, to)?;
    let quick = ModelRules::read(runtime.home())?.pools(runtime.hub(), settings, from, to).quick;
    // A server would be asked, and perhaps paid, twice.
    let local = plan.arms.iter().filter(|(name, source)| {
        source
            .models(name)
            .iter()
            .all(|(_, source)| source.repository().is_some() || runtime.path_of(source).is_some())
    });
    let first = local.min_by_key(|(name, source)| {
        (
            !runtime.missing_downloads(name, source).is_empty(),
            runtime.path_of(source).is_none() && quick.as_ref() != Some(name),
        )
    });
    let Some((first, _)) = first else { return job() };
    let others = plan.arms.iter().filter(|(name, _)| name != first);
    let mut missing: Vec<Repository> =
        others.flat_map(|(name, source)| runtime.missing_downloads(name, source)).collect();
    missing.extend(scorers::missing_encoder(runtime));
    if missing.is_empty() {
        return job();
    }

    // Redrafts take their settings from the document's last translation, and must not wait for the downloads.
    context.in_session(
        document.id,
        TRANSLATE,
        &Settings { arms: plan.names(), ..settings.clone() },
        |_| Ok::<_, Error>(()),
    )?;
    let alone = Settings { arms: vec![first.clone()], policy: PolicyKind::Ucb, ..settings.clone() };
    let arms = Arms::Planned(Plan::new(runtime, &alone, from, to)?);
    let assemble = |setup: &Setup, gateway| setup.pipeline(gateway, None);
    let mut has_run = false;
    let outcome =
        Setup::in_session(context, document, COMPARE, &alone, arms, assemble, |pipeline, session| {
            let has_all = AtomicBool::new(false);
            let is_over = AtomicBool::new(false);
            std::thread::scope(|scope| {
                // The job takes these downloads up where they stop, and reports their progress and their failures.
                scope.spawn(|| {
                    let keep_going = || !is_over.load(Relaxed) && reporter.keep_going();
                    let fetched =
                        missing.iter().filter(|one| runtime.hub().fetch(one, &|_| (), &keep_going).is_ok());
                    has_all.store(fetched.count() == missing.len(), Relaxed);
                });
                let outcome = runner.sketch(pipeline, session, || !has_all.load(Relaxed));
                is_over.store(true, Relaxed);
                outcome
            })?;
            // This session stays open, so that its drafts count as unfinished unless the job finishes them.
            has_run = true;
            job()
        });
    match outcome {
        // The job may do without this arm.
        Err(Error::NoArm(_)) if !has_run => job(),
        outcome => outcome,
    }
}
