//! The jobs that run the pipeline.

use std::cell::RefCell;
use std::time::Instant;

use arms::Task;
use store::{Segment, Status};

use super::Summary;
use super::assessor::Assessor;
use super::lease::Lease;
use super::plan::Plan;
use super::pool::Pool;
use super::queue::Queue;
use super::round::{Pace, Pipeline};
use crate::job::Reporter;
use crate::learner::Learner;
use crate::project::TRANSLATE;
use crate::scoring::{Judge, Ranker};
use crate::{Document, Error, Event, Project, Result, Settings, Trace, TranslateRequest, Workbench};

/// In batches. A policy learns only between rounds, and a kill loses the round that is running.
const LARGEST_SCORED_ROUND: usize = 2;
/// In batches. Arms that take turns in memory are each loaded once a round.
const LARGEST_CROWDED_ROUND: usize = 8;
/// In batches. With nothing to learn, a large round lets sentences of one length share a batch.
const UNSCORED_ROUND: usize = 32;

pub(super) fn translate(
    workbench: &Workbench,
    project: &Project,
    document: i64,
    request: &TranslateRequest,
    reporter: &Reporter,
) -> Result<Summary> {
    let document = project.document(document)?;
    workbench.check(&request.settings, &document.from.tag, &document.to.tag)?;
    let mut summary = Summary::default();
    let mut run = || {
        let _lease = Lease::wait_for(project, document.id, reporter)?;
        let queue = Queue::new(project.with_store(|store| store.segments(document.id))?, |segment| {
            segment.status == Status::Untranslated || request.again && segment.status.is_untouched()
        });
        if queue.total() == 0 {
            return Ok(());
        }
        in_session(workbench, project, &document, TRANSLATE, request, reporter, |pipeline| {
            let outcome = Run { pipeline, queue: queue.into(), reporter }.drain();
            summary = pipeline.summary.take();
            outcome.and(pipeline.learner.borrow_mut().save())
        })
    };
    match run() {
        Err(Error::Cancelled) => Ok(Summary { is_cancelled: true, ..summary }),
        outcome => outcome.map(|()| summary),
    }
}

pub(super) fn compare(
    workbench: &Workbench,
    project: &Project,
    segment: i64,
    arm: String,
    reporter: &Reporter,
) -> Result<Trace> {
    let known = project.trace(segment)?.filter(|trace| trace.candidates.iter().any(|known| known.arm == arm));
    if let Some(trace) = known {
        return Ok(trace);
    }
    let segment = project.with_store(|store| store.segment(segment))?;
    let document = project.document(segment.document)?;
    let usual = project.settings(document.id)?.unwrap_or_default();
    let request = TranslateRequest { settings: Settings { arms: vec![arm], ..usual }, ..Default::default() };
    in_session(workbench, project, &document, "compare", &request, reporter, |pipeline| {
        let drafts = pipeline.draft(vec![segment], Pace::Background, &|| reporter.keep_going())?;
        pipeline.store_beside(&drafts[0])
    })
}

/// Loads the models and does `work`, as one session.
fn in_session<T>(
    workbench: &Workbench,
    project: &Project,
    document: &Document,
    purpose: &str,
    request: &TranslateRequest,
    reporter: &Reporter,
    work: impl FnOnce(&Pipeline) -> Result<T>,
) -> Result<T> {
    let (settings, scope) = (&request.settings, document.scope());
    let plan = Plan::new(workbench, settings, &scope.from, &scope.to)?;
    let recorded = Settings { arms: plan.names(), ..settings.clone() };
    let session = project.with_store(|store| store.start_session(document.id, purpose, &recorded))?;
    let prepare = || {
        let started = Instant::now();
        let backend = Workbench::backend(settings)?;
        let (from, to) = (scope.from.clone(), scope.to.clone());
        let task =
            Task { from, to, search: settings.search(&backend)?, segment_count: document.segments as usize };
        let pool = Pool::open(workbench, plan, task, &backend, reporter)?;
        let is_scored = !request.skip_scores || pool.names().len() > 1;
        let assess = || -> Result<Assessor> {
            let judge = Judge::open(workbench, None, (&scope.from, &scope.to), &backend, reporter)?;
            if purpose == TRANSLATE {
                workbench.learn_from_reviews(project, &scope, &judge, &backend, reporter)?;
            }
            let ranker = Ranker::load(project, &scope, &judge)?;
            Ok(Assessor::new(judge, ranker))
        };
        let assessor = is_scored.then(assess).transpose()?;
        let learner = Learner::load(project, scope, settings.policy)?.into();
        let seconds = [("load".into(), started.elapsed().as_secs_f64())].into();
        let summary = Summary { backend: backend.to_string(), seconds, ..Summary::default() }.into();
        Ok(Pipeline { project, session, pool, assessor, learner, seed: settings.seed, summary })
    };
    let result = prepare().and_then(|pipeline| work(&pipeline));
    let outcome = result.as_ref().map_or_else(ToString::to_string, |_| "finished".into());
    let ended = project.with_store(|store| store.end_session(session, &outcome));
    result.and_then(|value| ended.map(|()| value))
}

struct Run<'a, 'job> {
    pipeline: &'a Pipeline<'job>,
    queue: RefCell<Queue>,
    reporter: &'a Reporter,
}

impl Run<'_, '_> {
    fn drain(&self) -> Result<()> {
        let batch = self.pipeline.pool.task().search.batch;
        // Small rounds come first, so that something shows at once and a poor arm is found out early.
        let (mut size, largest) = match self.pipeline.assessor {
            Some(_) if self.pipeline.pool.is_crowded() => (batch, LARGEST_CROWDED_ROUND * batch),
            Some(_) => (self.pipeline.pool.names().len(), LARGEST_SCORED_ROUND * batch),
            None => (UNSCORED_ROUND * batch, UNSCORED_ROUND * batch),
        };
        self.report(Vec::new());
        loop {
            self.serve_cursor()?;
            let segments = self.queue.borrow().next(size);
            if segments.is_empty() {
                return Ok(());
            }
            let failure = RefCell::new(None);
            let pause = || self.serve_cursor().map_err(|error| failure.replace(Some(error))).is_ok();
            self.round(segments, Pace::Background, &pause)
                .map_err(|error| failure.take().unwrap_or(error))?;
            size = (2 * size).min(largest);
        }
    }

    /// Called between a model's layers too, so the cursor never waits for a batch.
    fn serve_cursor(&self) -> Result<()> {
        self.reporter.stop_if_cancelled()?;
        let waiting =
            self.reporter.take_focus().and_then(|segment| self.queue.borrow_mut().move_cursor(segment));
        waiting
            .map_or(Ok(()), |segment| self.round(vec![segment], Pace::Urgent, &|| self.reporter.keep_going()))
    }

    fn round(&self, segments: Vec<Segment>, pace: Pace, keep_going: nn::KeepGoing) -> Result<()> {
        let mut drafts = self.pipeline.draft(segments, pace, keep_going)?;
        drafts.retain(|draft| self.queue.borrow_mut().remove(draft.segment.id));
        let mut stored: Vec<crate::Segment> =
            self.pipeline.store(&drafts)?.into_iter().map(Into::into).collect();
        let mut summary = self.pipeline.summary.borrow_mut();
        summary.translated += drafts.len() as u32;
        for (draft, segment) in drafts.iter().zip(&mut stored) {
            for candidate in &draft.trace.candidates {
                *summary.arms.entry(candidate.arm.clone()).or_default() += 1;
            }
            // Without scores, the trace alone knows that a model looped.
            if let (Status::Machine, Some(best)) = (segment.status, draft.trace.candidates.first()) {
                segment.warnings.clone_from(&best.warnings);
            }
        }
        self.report(stored);
        Ok(())
    }

    fn report(&self, segments: Vec<crate::Segment>) {
        let queue = self.queue.borrow();
        self.reporter.send(Event::Translating { done: queue.done(), total: queue.total(), segments });
    }
}
