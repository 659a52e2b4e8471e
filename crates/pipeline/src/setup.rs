//! Loading the parts of a pipeline, as a document and its settings call for them.

use std::sync::Arc;

use arms::{ArmSource, Catalog, Task};
use ensemble::{Dqn, Method, PolicyKind, Tournament};
use formats::Format;
use home::{Settings, offensive_words};
use ids::SessionId;
use knowledge::{Address, Glossary, Negation};
use linguistics::NoteRetriever;
use nn::Backend;
use project::{COMPARE, Document, Project, privacy, terms};
use runtime::backend::backend_for;
use scoring::{QualityScorer, Ranker, ranker_training, retraining};
use store::Scope;

use crate::checker::{Checker, Proofreading, Rules};
use crate::context::JobContext;
use crate::error::{Error, Result};
use crate::models::arm_set::{ArmSet, NamedArm};
use crate::models::fusion_model::FusionModel;
use crate::models::gateway::Gateway;
use crate::models::guards::Guards;
use crate::models::plan::Plan;
use crate::names;
use crate::precedents::PrecedentFinder;
use crate::scorer::{CachedScorer, NoScorer, Scorer};
use crate::stages::Pipeline;
use crate::stages::retrieve::Retrieve;
use crate::stages::select::{PolicySelector, Selector};
use crate::stages::splice::Voting;
use crate::stages::typeset::ChooseTypography;
use crate::systems;
use crate::timings::Timings;

/// Where a job's arms come from.
pub enum Arms {
    /// The models that the settings name.
    Planned(Plan),
    /// Arms that need no loading and read no text, such as recordings.
    Given(Vec<NamedArm>),
}

impl Arms {
    /// Returns the arms' names, as the session records them.
    pub fn names(&self) -> Vec<String> {
        match self {
            Self::Planned(plan) => plan.names(),
            Self::Given(arms) => arms.iter().map(|(name, _)| name.clone()).collect(),
        }
    }
}

/// Makes the parts of one job's pipeline. The time that this takes counts as `load`.
pub struct Setup<'a> {
    context: JobContext<'a>,
    document: &'a Document,
    settings: &'a Settings,
    scope: Scope,
    backend: Backend,
    /// The method that the settings name.
    pub method: Method,
    timings: Timings,
}

impl Setup<'_> {
    /// Records a session with these arms, has `assemble` make its pipeline, and does `work` with that.
    pub fn in_session<T>(
        context: JobContext,
        document: &Document,
        purpose: &str,
        settings: &Settings,
        arms: Arms,
        assemble: impl FnOnce(&Setup, Gateway) -> Result<Pipeline>,
        work: impl FnOnce(&Pipeline, SessionId) -> Result<T>,
    ) -> Result<T> {
        let mut settings =
            Settings { arms: arms.names(), ..privacy::adopt_privacy(context.project, settings)? };
        if let Arms::Planned(plan) = &arms {
            settings.pseudonymize = plan.hides(&settings);
        }
        let settings = &settings;
        context.in_session(document.id, purpose, settings, |session| {
            let timings = Timings::default();
            let pipeline = timings.time("load", || {
                let setup = Setup {
                    context,
                    document,
                    settings,
                    scope: document.scope(),
                    backend: backend_for(settings)?,
                    method: settings.method()?,
                    timings: timings.clone(),
                };
                assemble(&setup, setup.gateway(arms, session)?)
            })?;
            work(&pipeline, session)
        })
    }

    /// Assembles a translator's pipeline, with the project's resources. `scorer` is `None` if nothing is scored.
    pub(crate) fn pipeline(&self, gateway: Gateway, scorer: Option<QualityScorer>) -> Result<Pipeline> {
        let selector = self.selector(&gateway.arms, self.dqn_if_used(&gateway.arms))?;
        self.pipeline_with(gateway, Box::new(selector), scorer)
    }

    /// Like [`Self::pipeline`], with another selector than the settings' policy.
    pub(crate) fn pipeline_with(
        &self,
        gateway: Gateway,
        selector: Box<dyn Selector>,
        scorer: Option<QualityScorer>,
    ) -> Result<Pipeline> {
        let JobContext { project, reporter, .. } = self.context;
        let pair = self.scope.pair();
        let glossary = terms::glossary(project, &pair)?;
        let arms = &gateway.arms;
        let retrieve = Retrieve {
            project: project.clone(),
            glossary: glossary.clone(),
            notes: NoteRetriever::open(project, &pair, scorer.as_ref(), reporter)?,
            wants_matches: scorer.is_some() || arms.names().iter().any(|name| arms.reads_matches(name)),
            wants_preceding: arms.names().iter().any(|name| arms.has_places_for_hints(name)),
            precedents: if self.settings.is_guided {
                Some(PrecedentFinder::new(project, &pair, self.settings.pseudonymize)?)
            } else {
                None
            },
            pair,
        };
        let scorer: Box<dyn Scorer> = match scorer {
            Some(scorer) => Box::new(self.with_ranker(scorer)?),
            None => Box::new(NoScorer),
        };
        let mut pipeline = self.bare_pipeline(gateway, selector, scorer, Box::new(Proofreading))?;
        pipeline.checker.glossary = glossary;
        pipeline.retrieve = Some(retrieve);
        pipeline.typography = Some(ChooseTypography {
            project: project.clone(),
            pair: self.scope.pair(),
            is_software: matches!(
                self.document.format,
                Format::Po
                    | Format::Json
                    | Format::Yaml
                    | Format::Android
                    | Format::Strings
                    | Format::Stringsdict
            ),
        });
        Ok(pipeline)
    }

    /// Assembles a pipeline that has no glossary, notes, memory or typography, so that its drafts are the arms' own work.
    pub fn bare_pipeline(
        &self,
        gateway: Gateway,
        selector: Box<dyn Selector>,
        scorer: Box<dyn Scorer>,
        rules: Box<dyn Rules>,
    ) -> Result<Pipeline> {
        let pair = self.scope.pair();
        let fusion_model = if self.method.kind.fuses() && gateway.arms.names().len() > 1 {
            FusionModel::load(self.context, &pair, self.settings)?
        } else {
            None
        };
        let checker = Checker {
            rules,
            glossary: Arc::new(Glossary::new(Vec::new(), &pair.from, &pair.to)),
            offence: offensive_words::detector(self.context.runtime.home(), &pair.from, &pair.to)?,
            negations: [&pair.from, &pair.to].map(Negation::new),
            address: Address::new(&pair.to),
            filters_offence: self.settings.filters_offence,
            pair,
        };
        Ok(Pipeline {
            gateway,
            checker,
            scorer,
            selector,
            retrieve: None,
            typography: None,
            method: self.method,
            voting: Voting::of(self.method.preset),
            fusion_model,
            has_hard_lines: matches!(
                self.document.format,
                Format::Po | Format::Xliff | Format::Csv | Format::Tsv
            ),
            backend: self.backend.to_string(),
        })
    }

    /// Returns an untrained DQN, if there is a choice of arms and the method follows the DQN or weighs by it.
    pub fn dqn_if_used(&self, arms: &ArmSet) -> Option<Dqn> {
        let kind = self.method.kind;
        let is_used = arms.names().len() > 1 && (kind.follows_dqn() || kind.fuses());
        is_used.then(|| Dqn::new(self.method.preset, self.settings.seed.into()))
    }

    /// Loads the policy that the settings name.
    pub fn selector(&self, arms: &ArmSet, dqn: Option<Dqn>) -> Result<PolicySelector> {
        let Scope { from, to, .. } = &self.scope;
        let names = arms.names();
        let places = names.iter().map(|name| (name.as_str(), Catalog::built_in().place(name, from, to)));
        let tournament =
            (self.method.kind == PolicyKind::Ensemble && dqn.is_some()).then(|| Tournament::new(places));
        PolicySelector::load(self.context.project, self.scope.clone(), self.settings, dqn, tournament)
    }

    /// Loads the quality scorer, as the project's labels have tuned it. `cache` keeps its estimates between jobs.
    pub fn quality_scorer(&self, cache: Option<Project>) -> Result<QualityScorer> {
        let JobContext { runtime, project, reporter } = self.context;
        let mut scorer =
            QualityScorer::open(runtime, None, (&self.scope.from, &self.scope.to), &self.backend, reporter)?;
        scorer.cache = cache;
        retraining::apply(project, &self.scope.pair(), &mut scorer, reporter)?;
        Ok(scorer)
    }

    /// Trains the reward model again, if enough has been confirmed since the last time.
    pub fn learn_from_reviews(&self, scorer: &QualityScorer) -> Result<()> {
        let JobContext { runtime, project, reporter } = self.context;
        Ok(ranker_training::learn_from_reviews(
            runtime,
            project,
            &self.scope,
            scorer,
            &self.backend,
            reporter,
        )?)
    }

    /// Joins a quality scorer with the project's reward model.
    pub fn with_ranker(&self, scorer: QualityScorer) -> Result<CachedScorer> {
        let ranker = Ranker::load(self.context.project, &self.scope, &scorer)?;
        Ok(CachedScorer::new(self.context.project, scorer, ranker))
    }

    fn gateway(&self, arms: Arms, session: SessionId) -> Result<Gateway> {
        let JobContext { runtime, project, reporter } = self.context;
        let task = Task {
            from: self.scope.from.clone(),
            to: self.scope.to.clone(),
            search: self.settings.search(&self.backend)?,
            segment_count: self.document.segments as usize,
        };
        let mut guards = Guards::default();
        let arms = match arms {
            Arms::Given(arms) => ArmSet::of(arms, task, reporter),
            Arms::Planned(plan) => {
                if self.settings.pseudonymize {
                    guards = self.guards(&plan)?;
                }
                let mut line_groups = Vec::new();
                if plan.arms.iter().any(|(_, source)| matches!(source, ArmSource::File(_))) {
                    line_groups = systems::line_groups(project, self.document)?;
                }
                ArmSet::open(runtime, plan, task, &line_groups, &self.backend, reporter)?
            }
        };
        Ok(Gateway { arms, guards, project: project.clone(), session, timings: self.timings.clone() })
    }

    /// Finds what is to be hidden. Fails if names could reach a remote server because their model is missing.
    fn guards(&self, plan: &Plan) -> Result<Guards> {
        let names = names::in_document(self.context, self.document.id, self.settings)?;
        if let Some(warning) = names.warning {
            if names.is_model_missing && plan.has_remote_server() {
                return Err(Error::NamesNotHidden(warning));
            }
            self.context.reporter.warn(warning);
        }
        Ok(Guards::new(Some(privacy::pseudonymizer(self.context.project, &self.scope.from, &names.found)?)))
    }
}

/// Does `work` with a pipeline that scores nothing, in a session that leaves the document's own settings as they are.
pub(crate) fn try_out<T>(
    context: JobContext,
    document: &Document,
    settings: Settings,
    work: impl FnOnce(&Pipeline) -> Result<T>,
) -> Result<T> {
    let settings = Settings { policy: PolicyKind::Ucb, ..settings };
    let arms = Arms::Planned(Plan::new(context.runtime, &settings, &document.from.tag, &document.to.tag)?);
    let assemble = |setup: &Setup, gateway| setup.pipeline(gateway, None);
    Setup::in_session(context, document, COMPARE, &settings, arms, assemble, |pipeline, _| work(pipeline))
}
