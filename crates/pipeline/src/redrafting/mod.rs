//! Writing untouched drafts again, after a confirmation or another change to the memory.

mod stale;

use arms::ArmSource;
use ids::{DocumentId, SessionId};
use project::{Candidate, Project, TRANSLATE, Trace, segments, settings};
use store::{Proposal, REDRAFT, Segment};

use self::stale::StaleDrafts;
use crate::context::JobContext;
use crate::draft::Draft;
use crate::error::{Result, with_current_resources};
use crate::models::plan::Plan;
use crate::precedents::PrecedentFinder;
use crate::runner::Viewer;
use crate::setup::{Arms, Setup};
use crate::stages::select::Selector;
use crate::stages::{Pace, Pipeline};

/// The most drafts in a round. The first has one, so that the next row changes at once.
const MAX_ROUND: usize = 8;

/// Redrafts the segments around the viewer's cursor whose precedents have changed, or with `everywhere` all such.
/// Returns how many got another text. The segment under the cursor keeps its target, and its new draft waits beside it.
pub fn redraft(
    context: JobContext,
    document: DocumentId,
    everywhere: bool,
    viewer: Option<&Viewer>,
) -> Result<u32> {
    with_current_resources(|| redraft_stale(context, document, everywhere, viewer))
}

fn redraft_stale(
    context: JobContext,
    document: DocumentId,
    everywhere: bool,
    viewer: Option<&Viewer>,
) -> Result<u32> {
    let JobContext { runtime, project, reporter } = context;
    let is_translated = project.with_store(|store| store.has_session(document, TRANSLATE))?;
    let settings = settings::last_used(project, document)?;
    let Some(settings) = settings.filter(|settings| is_translated && settings.is_guided) else {
        return Ok(0);
    };
    let document = project.document(document)?;
    let mut plan = Plan::new(runtime, &settings, &document.from.tag, &document.to.tag)?;
    // Nothing is downloaded in the background.
    plan.arms.retain(|(_, source)| source.repository().is_none() || runtime.path_of(source).is_some());
    let is_costly = plan.arms.iter().any(|(_, source)| matches!(source, ArmSource::Server(_)));
    let cursor = match viewer.and_then(|viewer| viewer.cursor.segment()) {
        Some(segment) => project.stored_segment(segment)?.position,
        None => None,
    };
    let finder = PrecedentFinder::new(project, &document.scope().pair(), plan.hides(&settings))?;
    let mut stale = StaleDrafts::new(project, document.id, finder, cursor, everywhere, is_costly)?;
    let mut round = stale.take(1, || reporter.keep_going())?;
    if round.is_empty() || plan.arms.is_empty() {
        return Ok(0);
    }
    let is_scored = stale.is_scored;
    let assemble = |setup: &Setup, gateway| {
        let scorer = if is_scored { Some(setup.quality_scorer(None)?) } else { None };
        setup.pipeline_with(gateway, Box::new(SameArms(project.clone())), scorer)
    };
    Setup::in_session(
        context,
        &document,
        REDRAFT,
        &settings,
        Arms::Planned(plan),
        assemble,
        |pipeline, session| {
            let mut changed = 0;
            while !round.is_empty() {
                let size = (2 * round.len()).min(MAX_ROUND);
                changed += redraft_round(context, pipeline, session, round, viewer)?;
                round = stale.take(size, || reporter.keep_going())?;
            }
            Ok(changed)
        },
    )
}

fn redraft_round(
    JobContext { project, reporter, .. }: JobContext,
    pipeline: &Pipeline,
    session: SessionId,
    round: Vec<Segment>,
    viewer: Option<&Viewer>,
) -> Result<u32> {
    let mut stored = Vec::new();
    let mut changed = 0;
    for mut draft in pipeline.draft(round, Pace::Urgent, &|| reporter.keep_going())? {
        // A draft may rest on a confirmation that has just been undone, which is why this job was stopped.
        reporter.stop_if_cancelled()?;
        let id = draft.segment.id;
        let now = project.stored_segment(id)?;
        let Some(proposal) = draft.trace.proposal().filter(|best| now.is_open() && !best.text.is_empty())
        else {
            continue;
        };
        let is_new = proposal.text != now.target.text;
        let old = project.trace(id)?.unwrap_or_default();
        draft.trace.is_waiting = is_new && viewer.is_some_and(|viewer| viewer.cursor.segment() == Some(id));
        let has_same_candidates = texts(&old) == texts(&draft.trace) && (!is_new || draft.trace.is_waiting);
        let is_compared = |candidate: &Candidate| {
            Candidate::is_arm(&candidate.arm) && draft.candidate(&candidate.arm).is_none()
        };
        let mut trace = draft.trace.clone();
        trace.candidates.extend(old.candidates.into_iter().filter(is_compared));
        if has_same_candidates {
            project.with_store(|store| store.replace_trace(session, id, &trace))?;
            continue;
        }
        // The first draft has given the policy its estimates already.
        let proposal =
            Proposal { fills_target: !trace.is_waiting, trace: Some(&trace), ..draft.proposal(false) };
        stored.extend(project.with_store(|store| store.propose(session, &[proposal]))?);
        changed += u32::from(is_new);
    }
    if let Some(viewer) = viewer.filter(|_| !stored.is_empty()) {
        (viewer.on_drafts)(segments::views(project, stored)?);
    }
    Ok(changed)
}

/// Each candidate's arm and text, and whether it has a score.
fn texts(trace: &Trace) -> Vec<(&str, &str, bool)> {
    let all = trace.proposal().into_iter().chain(&trace.candidates);
    all.map(|candidate| (candidate.arm.as_str(), candidate.text.as_str(), candidate.quality.is_some()))
        .collect()
}

/// Chooses the arms that drafted each segment before, so that a row changes only for what was learned.
struct SameArms(Project);

impl Selector for SameArms {
    fn select(&self, drafts: &mut [Draft], arms: &[&str]) -> Result<()> {
        for draft in drafts {
            let Trace { candidates, policy, choice, group, .. } =
                self.0.trace(draft.segment.id)?.unwrap_or_default();
            let earlier = candidates.into_iter().map(|candidate| candidate.arm);
            draft.order = earlier.filter(|arm| arms.contains(&arm.as_str())).collect();
            draft.group_size = draft.order.len().max(1);
            let others: Vec<String> =
                arms.iter().map(ToString::to_string).filter(|arm| !draft.order.contains(arm)).collect();
            draft.order.extend(others);
            draft.trace = Trace { policy, choice, group, ..std::mem::take(&mut draft.trace) };
        }
        Ok(())
    }
}
