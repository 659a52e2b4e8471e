//! The arms of one job. One that fails is reported and dropped, and the others go on.

use std::cell::RefCell;
use std::sync::Arc;

use arms::{Arm, ArmSource, CopyArm, FileArm, ServerArm, Task};
use nn::Backend;

use super::plan::Plan;
use crate::engine::OpenModel;
use crate::job::Reporter;
use crate::models::probe_on_first_use;
use crate::{ArmFailure, Error, Result, Workbench};

pub(super) struct Pool<'a> {
    workbench: &'a Workbench,
    task: Task,
    reporter: &'a Reporter,
    /// For the arms together.
    budget_mb: u64,
    members: RefCell<Vec<(String, Member)>>,
    failures: RefCell<Vec<ArmFailure>>,
}

enum Member {
    Ready(Arc<dyn Arm>),
    /// Its weights are loaded when it is chosen, and may make room for another's.
    OnDemand(OpenModel),
}

impl<'a> Pool<'a> {
    pub fn open(
        workbench: &'a Workbench,
        plan: Plan,
        task: Task,
        backend: &Backend,
        reporter: &'a Reporter,
    ) -> Result<Self> {
        let on_gpu_mb = backend.gpu_memory().map(|memory| memory.total_bytes as u64 / 1_000_000 * 3 / 4);
        let memory_mb = plan.memory_mb.min(on_gpu_mb.unwrap_or(u64::MAX));
        let (mut members, mut failures) = (Vec::new(), plan.failures);
        for (name, source) in plan.arms {
            let ready = |arm: Arc<dyn Arm>| arm.check(&task).map(|()| Member::Ready(arm));
            let open = || match &source {
                ArmSource::Copy => ready(Arc::new(CopyArm)),
                ArmSource::File(path) => ready(Arc::new(FileArm::read(path, &task.to)?)),
                ArmSource::Server(server) => {
                    server.remote_host().inspect(|host| {
                        reporter.warn(format!("your text leaves this computer: {name} sends it to {host}"))
                    });
                    ready(Arc::new(ServerArm::new(server)?))
                }
                source => {
                    let open = workbench.open(&name, source, backend, reporter)?;
                    open.model.check(&task.from, &task.to).and(open.check_fit(memory_mb))?;
                    Ok(Member::OnDemand(open))
                }
            };
            match open() {
                Ok(member) => members.push((name, member)),
                Err(arms::Error::Cancelled) => return Err(Error::Cancelled),
                Err(cause) => failures.push(ArmFailure { arm: name, cause: cause.to_string() }),
            }
        }
        if members.is_empty() {
            return Err(Error::NoArm(failures));
        }
        failures.iter().for_each(|failure| report(reporter, failure));
        let budget_mb = memory_mb.saturating_sub(workbench.scorers_memory_mb(&task.from, &task.to)?);
        Ok(Self { workbench, task, reporter, budget_mb, members: members.into(), failures: failures.into() })
    }

    pub fn task(&self) -> &Task {
        &self.task
    }

    pub fn names(&self) -> Vec<String> {
        self.members.borrow().iter().map(|(name, _)| name.clone()).collect()
    }

    pub fn failures(&self) -> Vec<ArmFailure> {
        self.failures.borrow().clone()
    }

    /// All that an output depends on but its source. None for an arm that may answer otherwise tomorrow.
    pub fn maker(&self, name: &str) -> Option<String> {
        let members = self.members.borrow();
        let (fingerprint, backend) = &members.iter().find(|(known, _)| known == name)?.1.on_demand()?.key;
        let (Task { from, to, search, .. }, version) = (&self.task, env!("CARGO_PKG_VERSION"));
        Some(format!("{fingerprint:016x}, {backend}, {from} to {to}, beam {}, {version}", search.beam))
    }

    /// Whether the arms must take turns in memory.
    pub fn is_crowded(&self) -> bool {
        let members = self.members.borrow();
        let needs: Vec<u64> =
            members.iter().filter_map(|(_, member)| Some(member.on_demand()?.memory_mb)).collect();
        needs.len() > 1 && needs.iter().sum::<u64>() > self.budget_mb
    }

    /// Whether the arm can translate without being loaded first.
    pub fn is_at_hand(&self, name: &str) -> bool {
        let is_loaded =
            |member: &Member| member.on_demand().is_none_or(|open| self.workbench.is_resident(open));
        self.members.borrow().iter().any(|(known, member)| known == name && is_loaded(member))
    }

    /// None if this arm has failed and others remain.
    pub fn load(&self, name: &str) -> Result<Option<Arc<dyn Arm>>> {
        let load = |(_, member): &(String, Member)| -> arms::Result<Arc<dyn Arm>> {
            let open = match member {
                Member::Ready(arm) => return Ok(arm.clone()),
                Member::OnDemand(open) => open,
            };
            let arm = self.workbench.load(open, self.budget_mb.max(open.memory_mb), self.reporter)?;
            probe_on_first_use(open, &*arm, &self.task.from, &self.task.to, self.reporter)?;
            Ok(arm)
        };
        let loaded = self.members.borrow().iter().find(|(known, _)| known == name).map(load);
        loaded.map_or(Ok(None), |loaded| self.drop_if_failed(name, loaded))
    }

    /// None if this is a failure and other arms remain.
    pub fn drop_if_failed<T>(&self, name: &str, outcome: arms::Result<T>) -> Result<Option<T>> {
        let failure = match outcome {
            Ok(value) => return Ok(Some(value)),
            Err(arms::Error::Cancelled) => return Err(Error::Cancelled),
            Err(cause) => ArmFailure { arm: name.into(), cause: cause.to_string() },
        };
        self.members.borrow_mut().retain(|(member, _)| member != name);
        self.failures.borrow_mut().push(failure.clone());
        if self.members.borrow().is_empty() {
            return Err(Error::NoArm(self.failures()));
        }
        report(self.reporter, &failure);
        Ok(None)
    }
}

impl Member {
    fn on_demand(&self) -> Option<&OpenModel> {
        if let Self::OnDemand(open) = self { Some(open) } else { None }
    }
}

fn report(reporter: &Reporter, failure: &ArmFailure) {
    reporter.warn(format!("{} is left out: {}", failure.arm, failure.cause));
}
