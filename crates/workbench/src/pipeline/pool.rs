//! The arms of one job. One that fails is reported and dropped, and the others go on.

use std::cell::RefCell;
use std::sync::Arc;

use arms::{Arm, ArmSource, Catalog, CopyArm, FileArm, Input, Output, Task};
use nn::{Backend, KeepGoing};
use text::Language;

use crate::job::Reporter;
use crate::{ArmFailure, Error, Result, Settings, Workbench};

/// The arms that settings call for, before anything is downloaded.
pub(super) struct Plan {
    arms: Vec<(String, ArmSource)>,
    failures: Vec<ArmFailure>,
}

pub(super) struct Pool<'a> {
    task: Task,
    reporter: &'a Reporter,
    members: RefCell<Vec<(String, Arc<dyn Arm>)>>,
    failures: RefCell<Vec<ArmFailure>>,
}

impl Plan {
    pub fn new(settings: &Settings, from: &Language, to: &Language) -> Result<Self> {
        let mut names = settings.arms.clone();
        if names.is_empty() {
            names.extend(Catalog::built_in().recommended(from, to).into_iter().map(|model| model.id.clone()));
        }
        if names.is_empty() {
            return Err(Error::NoModel { from: from.clone().into(), to: to.clone().into() });
        }
        let mut plan = Self { arms: Vec::new(), failures: Vec::new() };
        for name in names {
            match ArmSource::parse(&name).and_then(|source| source.check(from, to).map(|()| source)) {
                Ok(source) => plan.arms.push((name, source)),
                Err(cause) => plan.failures.push(ArmFailure { arm: name, cause: cause.to_string() }),
            }
        }
        let mut seen = std::collections::HashSet::new();
        plan.arms.retain(|(name, _)| seen.insert(name.clone()));
        if plan.arms.is_empty() { Err(Error::NoArm(plan.failures)) } else { Ok(plan) }
    }

    /// With those that cannot work today, so that a later session tries them again.
    pub fn names(&self) -> Vec<String> {
        let failed = self.failures.iter().map(|failure| failure.arm.clone());
        self.arms.iter().map(|(name, _)| name.clone()).chain(failed).collect()
    }
}

impl<'a> Pool<'a> {
    pub fn load(
        workbench: &Workbench,
        plan: Plan,
        task: Task,
        backend: &Backend,
        reporter: &'a Reporter,
    ) -> Result<Self> {
        let (mut members, mut failures) = (Vec::new(), plan.failures);
        for (name, source) in plan.arms {
            let local = |folder: &std::path::Path| workbench.local_arm(&name, folder, backend, reporter);
            let load = || -> arms::Result<Arc<dyn Arm>> {
                Ok(match &source {
                    ArmSource::Copy => Arc::new(CopyArm),
                    ArmSource::File(path) => Arc::new(FileArm::read(path, &task.to)?),
                    ArmSource::Folder(folder) => local(folder)?,
                    ArmSource::Catalog(model) => {
                        local(&workbench.fetch(&name, &model.repository(), reporter)?)?
                    }
                    ArmSource::Repository(repository) => {
                        local(&workbench.fetch(&name, repository, reporter)?)?
                    }
                })
            };
            match load().and_then(|arm| arm.check(&task).map(|()| arm)) {
                Ok(arm) => members.push((name, arm)),
                Err(arms::Error::Cancelled) => return Err(Error::Cancelled),
                Err(cause) => failures.push(ArmFailure { arm: name, cause: cause.to_string() }),
            }
        }
        if members.is_empty() {
            return Err(Error::NoArm(failures));
        }
        failures.iter().for_each(|failure| report(reporter, failure));
        Ok(Self { task, reporter, members: members.into(), failures: failures.into() })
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

    /// None if this arm has failed and others remain.
    pub fn translate(
        &self,
        name: &str,
        inputs: &[Input],
        keep_going: KeepGoing,
    ) -> Result<Option<Vec<Output>>> {
        let found =
            self.members.borrow().iter().find(|(member, _)| member == name).map(|(_, arm)| arm.clone());
        let cause = match found.map(|arm| arm.translate(&self.task, inputs, keep_going)).transpose() {
            Ok(outputs) => return Ok(outputs),
            Err(arms::Error::Cancelled) => return Err(Error::Cancelled),
            Err(cause) => cause,
        };
        let failure = ArmFailure { arm: name.into(), cause: cause.to_string() };
        self.members.borrow_mut().retain(|(member, _)| member != name);
        self.failures.borrow_mut().push(failure.clone());
        if self.members.borrow().is_empty() {
            return Err(Error::NoArm(self.failures()));
        }
        report(self.reporter, &failure);
        Ok(None)
    }
}

fn report(reporter: &Reporter, failure: &ArmFailure) {
    reporter.warn(format!("{} is left out: {}", failure.arm, failure.cause));
}
