//! The arms that settings call for, before anything is downloaded.

use std::collections::HashSet;

use arms::{ArmSource, Catalog, Role};
use home::Settings;
use project::ArmFailure;
use runtime::backend::backend_for;
use runtime::{ModelRules, Runtime};
use text::Language;

use crate::error::{Error, Result};

/// The arms of a job, each with the place that its name stands for.
pub struct Plan {
    /// The arms that can work, by their names.
    pub arms: Vec<(String, ArmSource)>,
    /// The instruction model that corrects weak candidates, if the settings name one.
    pub enhancer: Option<(String, ArmSource)>,
    /// The named arms that cannot work.
    pub failures: Vec<ArmFailure>,
    /// The memory that all models together may use.
    pub memory_mb: u64,
    /// Whether the user has said that their work is not paid.
    pub is_non_commercial: bool,
}

impl Plan {
    /// Resolves the arms that `settings` name, or else the catalog's choice for the pair. Fails if none can work.
    pub fn new(runtime: &Runtime, settings: &Settings, from: &Language, to: &Language) -> Result<Self> {
        let rules = ModelRules::read(runtime.home())?;
        let mut names = settings.arms.clone();
        if names.is_empty() {
            names = rules.pools(runtime.hub(), settings, from, to).best;
        }
        if names.is_empty() {
            let able = Catalog::built_in().with_role(Role::Translator).filter(|model| model.covers(from, to));
            return Err(match able.map(|model| model.id.clone()).collect::<Vec<_>>() {
                able if able.is_empty() => {
                    Error::NoModel { from: from.clone().into(), to: to.clone().into() }
                }
                able => Error::NoRecommendation(able),
            });
        }
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        let admit = |name: &String| {
            rules.admit(name).map(|source| (name.clone(), source)).map_err(runtime::Error::model(name))
        };
        let enhancer =
            settings.enhancer.as_ref().filter(|_| settings.policy.corrects()).map(admit).transpose()?;
        let mut plan = Self {
            arms: Vec::new(),
            enhancer,
            failures: Vec::new(),
            memory_mb: rules.memory_mb,
            is_non_commercial: rules.offers_non_commercial,
        };
        for name in names {
            match rules.admit(&name).and_then(|source| source.check(from, to).map(|()| source)) {
                Ok(source) => plan.arms.push((name, source)),
                Err(cause) => plan.failures.push(ArmFailure { arm: name, cause: cause.to_string() }),
            }
        }
        if plan.arms.is_empty() { Err(Error::NoArm(plan.failures)) } else { Ok(plan) }
    }

    /// Whether text would go to a server on another computer.
    pub fn has_remote_server(&self) -> bool {
        let mut sources = self.arms.iter().chain(&self.enhancer).map(|(_, source)| source);
        sources.any(|source| matches!(source, ArmSource::Server(server) if server.remote_host().is_some()))
    }

    /// Whether a job with these arms hides personal data.
    pub fn hides(&self, settings: &Settings) -> bool {
        settings.pseudonymize || !settings.trusts_servers && self.has_remote_server()
    }

    /// Returns the names of all arms, also of those that cannot work today, so that a later session tries them again.
    pub fn names(&self) -> Vec<String> {
        let failed = self.failures.iter().map(|failure| failure.arm.clone());
        self.arms.iter().map(|(name, _)| name.clone()).chain(failed).collect()
    }
}

/// Fails if the settings cannot translate this pair, as far as that shows without a download.
pub fn check_settings(runtime: &Runtime, settings: &Settings, from: &Language, to: &Language) -> Result<()> {
    settings.search(&backend_for(settings)?)?;
    settings.method()?;
    Plan::new(runtime, settings, from, to)?;
    Ok(())
}
