//! The arms of one job. One that fails is reported and dropped, and the others go on.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arms::{Arm, ArmSource, CopyArm, FileArm, LineGroup, PivotArm, Prompt, ServerArm, Task};
use jobs::Reporter;
use nn::Backend;
use project::ArmFailure;
use runtime::rules::gpu_share_mb;
use runtime::self_check::probe_on_first_use;
use runtime::{OpenModel, Runtime, scorers};
use text::Language;

use crate::error::{Error, Result};
use crate::models::plan::Plan;

/// Part of the key of cached outputs. Raise it whenever the way in which text is prepared for a model changes.
const PREPARATION: u32 = 4;

/// An arm that needs no loading, with its name.
pub type NamedArm = (String, Arc<dyn Arm>);

/// The arms that a job may call, by their names.
pub struct ArmSet {
    task: Task,
    reporter: Reporter,
    /// The memory that the arms together may use.
    budget_mb: u64,
    /// The arms that could not be downloaded. That is the job's trouble, and no segment's.
    pub(crate) failed_downloads: Vec<ArmFailure>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    members: Vec<(String, Member)>,
    /// The instruction model that corrects weak candidates.
    enhancer: Option<(String, Member)>,
    failures: Vec<ArmFailure>,
}

#[derive(Clone)]
enum Member {
    Ready(Arc<dyn Arm>),
    /// A local model, whose weights are loaded when it is chosen, and may make room for another's.
    OnDemand(Runtime, OpenModel),
    /// Two such models, the first into English and the second from it.
    Pivot(Runtime, Box<[OpenModel; 2]>),
}

impl ArmSet {
    /// Opens the planned arms, and downloads those that are missing. Fails if none works. Only files need
    /// the document's `line_groups`.
    pub fn open(
        runtime: &Runtime,
        plan: Plan,
        task: Task,
        line_groups: &[LineGroup],
        backend: &Backend,
        reporter: &Reporter,
    ) -> Result<Self> {
        let memory_mb = plan.memory_mb.min(gpu_share_mb(backend).unwrap_or(u64::MAX));
        let ready = |arm: Arc<dyn Arm>| arm.check(&task).map(|()| Member::Ready(arm));
        let open_model = |name: &str,
                          source: &ArmSource,
                          (from, to): (Language, Language)|
         -> arms::Result<_> {
            let open = runtime.open(name, source, backend, reporter)?;
            open.model.check(&from, &to)?;
            open.check_fit(memory_mb)?;
            if let ArmSource::Catalog(model) = source
                && model.is_non_commercial
                && !plan.is_non_commercial
            {
                reporter
                    .warn(format!("{name} must not be used for paid work: its licence is {}", model.licence));
            }
            Ok(open)
        };
        let open = |name: &str, source: &ArmSource| match source {
            ArmSource::Copy => ready(Arc::new(CopyArm)),
            ArmSource::File(path) => ready(Arc::new(FileArm::read(path, &task.to, line_groups)?)),
            ArmSource::Server(server) => {
                if let Some(host) = server.remote_host() {
                    reporter.warn(format!("your text leaves this computer: {name} sends it to {host}"));
                }
                ready(Arc::new(ServerArm::new(server)?))
            }
            ArmSource::Pivot(steps) => {
                let [(first, its_source), (second, second_source)] = &**steps;
                let [into_english, from_english] = PivotArm::steps(&task.from, &task.to);
                let models = [
                    open_model(first, its_source, into_english)?,
                    open_model(second, second_source, from_english)?,
                ];
                reporter.warn(format!(
                    "{} goes to {} through English, by {first} and then {second}, so two models' errors add up",
                    task.from.name(),
                    task.to.name(),
                ));
                Ok(Member::Pivot(runtime.clone(), models.into()))
            }
            source => Ok(Member::OnDemand(
                runtime.clone(),
                open_model(name, source, (task.from.clone(), task.to.clone()))?,
            )),
        };
        let mut failed_downloads = Vec::new();
        let mut state = State { failures: plan.failures, ..State::default() };
        for (name, source) in plan.arms {
            match open(&name, &source) {
                Ok(member) => state.members.push((name, member)),
                Err(cause) if !runtime.missing_downloads(&name, &source).is_empty() => {
                    failed_downloads.push(failure_of(&name, cause)?)
                }
                Err(cause) => state.failures.push(failure_of(&name, cause)?),
            }
        }
        match plan.enhancer {
            None => {
                state.enhancer = state.members.iter().find(|(_, member)| member.takes_instructions()).cloned()
            }
            Some((name, source)) => match open(&name, &source).and_then(Member::into_enhancer) {
                Ok(member) => state.enhancer = Some((name, member)),
                Err(cause) => state.failures.push(failure_of(&name, cause)?),
            },
        }
        if state.members.is_empty() {
            return Err(Error::NoArm([state.failures, failed_downloads].concat()));
        }
        for failure in state.failures.iter().chain(&failed_downloads) {
            report(reporter, failure);
        }
        let budget_mb = memory_mb.saturating_sub(scorers::scorers_memory_mb(runtime, &task.from, &task.to)?);
        Ok(Self { task, reporter: reporter.clone(), budget_mb, failed_downloads, state: state.into() })
    }

    /// Makes a set of arms that need no loading, such as recordings.
    pub fn of(arms: Vec<NamedArm>, task: Task, reporter: &Reporter) -> Self {
        let members: Vec<_> = arms.into_iter().map(|(name, arm)| (name, Member::Ready(arm))).collect();
        let enhancer = members.iter().find(|(_, member)| member.takes_instructions()).cloned();
        let state = State { members, enhancer, failures: Vec::new() };
        Self {
            task,
            reporter: reporter.clone(),
            budget_mb: 0,
            failed_downloads: Vec::new(),
            state: state.into(),
        }
    }

    pub(crate) fn task(&self) -> &Task {
        &self.task
    }

    /// Returns the names of the arms that still work.
    pub fn names(&self) -> Vec<String> {
        self.state().members.iter().map(|(name, _)| name.clone()).collect()
    }

    pub(crate) fn failures(&self) -> Vec<ArmFailure> {
        self.state().failures.clone()
    }

    /// Returns all that an arm's output depends on but its input. `None` means that it may answer otherwise tomorrow.
    pub(crate) fn cache_key(&self, name: &str) -> Option<String> {
        let Member::OnDemand(_, open) = self.member(name)? else { return None };
        let (fingerprint, backend) = open.key;
        let Task { from, to, search, .. } = &self.task;
        let version = env!("CARGO_PKG_VERSION");
        Some(format!(
            "{fingerprint:016x}, {backend}, {from} to {to}, beam {}, {version}, text {PREPARATION}",
            search.beam
        ))
    }

    /// Whether the arm runs on this machine, so that its search can be steered.
    pub(crate) fn is_local(&self, name: &str) -> bool {
        matches!(self.member(name), Some(Member::OnDemand(..)))
    }

    pub(crate) fn takes_instructions(&self, name: &str) -> bool {
        self.member(name).is_some_and(|member| member.takes_instructions())
    }

    /// Whether the arm was trained on a prompt that has places for terms, matches and preceding sentences.
    pub(crate) fn has_places_for_hints(&self, name: &str) -> bool {
        let prompt = match self.member(name) {
            Some(Member::Ready(arm)) => arm.prompt(),
            Some(Member::OnDemand(_, open)) => open.model.prompt(),
            Some(Member::Pivot(..)) | None => None,
        };
        prompt.is_some_and(Prompt::takes_hints)
    }

    /// Whether the arm's prompt shows it terms and matches.
    pub(crate) fn reads_matches(&self, name: &str) -> bool {
        self.takes_instructions(name) || self.has_places_for_hints(name)
    }

    pub(crate) fn attends_to_notes(&self, name: &str) -> bool {
        matches!(self.member(name), Some(Member::OnDemand(_, open)) if open.model.reads_notes())
    }

    /// Whether the arm is no recording, which has only the document's own segments.
    pub(crate) fn translates_any_text(&self, name: &str) -> bool {
        match self.member(name) {
            Some(Member::Ready(arm)) => arm.is_repeatable(),
            member => member.is_some(),
        }
    }

    /// Whether the arms must take turns in memory.
    pub(crate) fn is_crowded(&self) -> bool {
        let mut needs = Vec::new();
        for (_, member) in &self.state().members {
            if let Member::OnDemand(_, open) = member {
                needs.push(open.memory_mb);
            }
        }
        needs.len() > 1 && needs.iter().sum::<u64>() > self.budget_mb
    }

    /// Whether the arm can translate without being loaded first.
    pub(crate) fn is_loaded(&self, name: &str) -> bool {
        match self.member(name) {
            Some(Member::OnDemand(runtime, open)) => runtime.is_resident(&open),
            member => member.is_some(),
        }
    }

    /// Loads an arm. `None` means that it has failed, and others remain.
    pub(crate) fn load(&self, name: &str) -> Result<Option<Arc<dyn Arm>>> {
        let Some(member) = self.member(name) else { return Ok(None) };
        self.drop_if_failed(name, self.load_member(member))
    }

    /// Does `work` with the enhancer, and returns its name too. `None` means that there is none, or that it has
    /// failed, which is reported once.
    pub(crate) fn with_enhancer<T>(
        &self,
        work: impl FnOnce(&dyn Arm) -> arms::Result<T>,
    ) -> Result<Option<(String, T)>> {
        let enhancer = self.state().enhancer.clone();
        let Some((name, member)) = enhancer else { return Ok(None) };
        let failure = match self.load_member(member).and_then(|arm| work(&*arm)) {
            Ok(value) => return Ok(Some((name, value))),
            Err(cause) => failure_of(&format!("{name} (as the enhancer)"), cause)?,
        };
        report(&self.reporter, &failure);
        let mut state = self.state();
        state.failures.push(failure);
        state.enhancer = None;
        Ok(None)
    }

    /// Returns the value of an arm's `outcome`, or else drops the arm and returns `None`. Fails if it was the last.
    pub(crate) fn drop_if_failed<T>(&self, name: &str, outcome: arms::Result<T>) -> Result<Option<T>> {
        let failure = match outcome {
            Ok(value) => return Ok(Some(value)),
            Err(cause) => failure_of(name, cause)?,
        };
        let mut state = self.state();
        state.members.retain(|(member, _)| member != name);
        state.failures.push(failure.clone());
        if state.members.is_empty() {
            return Err(Error::NoArm(state.failures.clone()));
        }
        report(&self.reporter, &failure);
        Ok(None)
    }

    fn load_member(&self, member: Member) -> arms::Result<Arc<dyn Arm>> {
        match member {
            Member::Ready(arm) => Ok(arm),
            Member::OnDemand(runtime, open) => {
                let arm = runtime.load(&open, self.budget_mb.max(open.memory_mb), &self.reporter)?;
                probe_on_first_use(&open, &*arm, &self.task.from, &self.task.to, &self.reporter)?;
                Ok(arm)
            }
            Member::Pivot(runtime, models) => {
                let budget_mb = self.budget_mb.max(models[0].memory_mb + models[1].memory_mb);
                let load = |open| runtime.load(open, budget_mb, &self.reporter);
                Ok(Arc::new(PivotArm([load(&models[0])?, load(&models[1])?])))
            }
        }
    }

    fn member(&self, name: &str) -> Option<Member> {
        self.state().members.iter().find(|(known, _)| known == name).map(|(_, member)| member.clone())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Member {
    fn takes_instructions(&self) -> bool {
        match self {
            Self::Ready(arm) => arm.takes_instructions(),
            Self::OnDemand(_, open) => open.model.takes_instructions(),
            Self::Pivot(..) => false,
        }
    }

    fn into_enhancer(self) -> arms::Result<Self> {
        if self.takes_instructions() {
            Ok(self)
        } else {
            Err(arms::Error::Unavailable("it takes no instructions, so it cannot be the enhancer".into()))
        }
    }
}

/// Describes an arm's failure. A cancellation is none, and ends the job.
fn failure_of(arm: &str, cause: arms::Error) -> Result<ArmFailure> {
    match cause {
        arms::Error::Cancelled => Err(Error::Cancelled),
        cause => Ok(ArmFailure { arm: arm.into(), cause: cause.to_string() }),
    }
}

fn report(reporter: &Reporter, failure: &ArmFailure) {
    tracing::warn!(arm = failure.arm, "an arm is left out");
    reporter.warn(format!("{} is left out: {}", failure.arm, failure.cause));
}
