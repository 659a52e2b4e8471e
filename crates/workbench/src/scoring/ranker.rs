//! A project's reward model, and what keeps it and the post-edit rewards up to date.

use std::collections::HashMap;

use arms::Role;
use metrics::Resamples;
use nn::Backend;
use quality::{Entry, Estimate, Example, Phrasebook, RewardModel};
use serde::{Deserialize, Serialize};
use store::{Reviewed, ReviewedCandidate, Scope, Segment, Snapshot, Status};
use ts_rs::TS;

use super::Judge;
use super::judge::with_progress;
use crate::job::Reporter;
use crate::{Candidate, Error, Fusion, Job, Project, Result, Workbench};

pub(super) const MOST_REFERENCES: u32 = 2000;
const LEAST_EXAMPLES: usize = 20;
/// The model is trained again when its examples have changed by one in this many.
const CHANGE_SHARE: u32 = 5;
/// Among the snapshots of policies.
const NAME: &str = "reward model";

/// Each accuracy is the share of pairs of candidates that a ranker puts in the order of their BLEU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct RewardTraining {
    /// The confirmed ones with several candidates.
    pub segments: u32,
    /// Of the estimates that it builds on.
    pub scorer: String,
    /// On segments that were held out.
    pub trained: f64,
    /// Of the estimate with agreement between candidates, which ranks until a trained model does better.
    pub untrained: f64,
    pub estimate_alone: f64,
    pub is_in_use: bool,
}

#[derive(Default)]
pub(crate) struct Ranker {
    pub model: RewardModel,
    pub phrasebook: Phrasebook,
    pub fusion_loses: bool,
}

impl Workbench {
    /// Trains the reward model of the document's language pair and domain on the confirmed segments, and lets
    /// an installed COMET model score them.
    pub fn train_reward_model(&self, project: &Project, document: i64) -> Job<RewardTraining> {
        let (workbench, project) = (self.clone(), project.clone());
        Job::spawn(move |reporter| {
            let (scope, backend) = (
                project.document(document)?.scope(),
                Self::backend(&project.settings(document)?.unwrap_or_default())?,
            );
            let reviewed = project.with_store(|store| store.reviewed(&scope, MOST_REFERENCES))?;
            workbench.rescore(&project, &scope, &reviewed, &backend, reporter)?;
            if let found @ ..LEAST_EXAMPLES = examples(&reviewed).count() {
                return Err(Error::Invalid(format!(
                    "the reward model needs {LEAST_EXAMPLES} confirmed segments that several models translated, and there are {found}"
                )));
            }
            let mut judge = Judge::open(&workbench, None, (&scope.from, &scope.to), &backend, reporter)?;
            project.apply_retraining(&scope.pair(), &mut judge, reporter)?;
            train(&project, &scope, &reviewed, &judge, reporter)
        })
    }

    /// Does both if enough has been confirmed since the last time.
    pub(crate) fn learn_from_reviews(
        &self,
        project: &Project,
        scope: &Scope,
        judge: &Judge,
        backend: &Backend,
        reporter: &Reporter,
    ) -> Result<()> {
        let reviewed = project.with_store(|store| store.reviewed(scope, MOST_REFERENCES))?;
        self.rescore(project, scope, &reviewed, backend, reporter)?;
        let count = examples(&reviewed).count();
        let is_fresh = |last: RewardTraining| {
            last.scorer == judge.scorer()
                && last.segments.abs_diff(count as u32) * CHANGE_SHARE < last.segments
        };
        if count >= LEAST_EXAMPLES && !Ranker::last_training(project, scope)?.is_some_and(is_fresh) {
            train(project, scope, &reviewed, judge, reporter)?;
        }
        Ok(())
    }

    /// A confirmation cannot wait for a model, so it is scored with chrF first.
    fn rescore(
        &self,
        project: &Project,
        scope: &Scope,
        reviewed: &[Reviewed],
        backend: &Backend,
        reporter: &Reporter,
    ) -> Result<()> {
        let Some(found) = self.installed_comet(Role::Metric, &scope.from, &scope.to)? else { return Ok(()) };
        let scorer = format!("0.4 BLEU + 0.6 {} (v1)", found.name);
        let all =
            reviewed.iter().flat_map(|one| one.candidates.iter().map(|candidate| (&one.segment, candidate)));
        let waiting: Vec<_> =
            all.filter(|(_, candidate)| candidate.scorer.as_ref() != Some(&scorer)).collect();
        let Some(comet) =
            self.load_optional_comet(Some(found).filter(|_| !waiting.is_empty()), backend, reporter)?
        else {
            return Ok(());
        };
        let done = with_progress(&waiting, reporter, |some| {
            let rows: Vec<_> = some
                .iter()
                .map(|(segment, candidate)| {
                    (&*segment.source.text, &*candidate.text, Some(&*segment.target.text))
                })
                .collect();
            let scores = comet.score(&rows, &|| reporter.keep_going())?.into_iter().zip(some).map(
                |(score, &(segment, candidate))| {
                    (
                        segment,
                        candidate.id,
                        quality::reference_score(
                            &candidate.text,
                            &segment.target.text,
                            Some(score.clamp(0.0, 1.0).into()),
                        ),
                    )
                },
            );
            project
                .with_store(|store| store.rescore(&scorer, &scores.collect::<Vec<_>>()))
                .map(|()| vec![(); some.len()])
        });
        done.map(drop)
    }
}

impl Ranker {
    pub fn load(project: &Project, scope: &Scope, judge: &Judge) -> Result<Self> {
        let usable = stored(project, scope)?
            .filter(|(training, _)| training.is_in_use && training.scorer == judge.scorer());
        let reviewed = project.with_store(|store| store.reviewed(scope, MOST_REFERENCES))?;
        let model = usable.map(|(_, model)| model).unwrap_or_default();
        Ok(Self { model, phrasebook: phrasebook(&reviewed), fusion_loses: fusion_loses(&reviewed) })
    }

    pub fn last_training(project: &Project, scope: &Scope) -> Result<Option<RewardTraining>> {
        Ok(stored(project, scope)?.map(|(training, _)| training))
    }

    /// Gives each candidate its reward, if all have an estimate and there is a choice.
    pub fn reward(&self, candidates: &mut [Candidate], segment: &Segment) {
        let entries: Option<Vec<Entry>> = candidates
            .iter()
            .map(|one| Some(Entry { arm: &one.arm, text: &one.text, estimate: one.quality.as_ref()? }))
            .collect();
        let Some(entries) = entries.filter(|entries| entries.len() > 1) else { return };
        let own_reference = (segment.status == Status::Confirmed).then_some(&*segment.target.text);
        let rewards = self.model.rewards(&entries, &self.phrasebook.without(own_reference));
        candidates.iter_mut().zip(rewards).for_each(|(candidate, reward)| candidate.reward = Some(reward));
    }
}

/// Whether fused texts have been further from what people confirmed than the best whole candidates were, by
/// more than chance would explain.
fn fusion_loses(reviewed: &[Reviewed]) -> bool {
    let gain = |one: &Reviewed| {
        let fused = one.candidates.iter().rfind(|candidate| candidate.arm == Fusion::ARM)?;
        // A session stores its candidates best first.
        let whole = one
            .candidates
            .iter()
            .find(|candidate| candidate.session == fused.session && candidate.arm != Fusion::ARM)?;
        let [fused, whole] = [fused, whole]
            .map(|candidate| quality::post_edit_score(&candidate.text, &one.segment.target.text));
        Some(fused - whole)
    };
    let gains: Vec<f64> = reviewed.iter().filter_map(gain).collect();
    gains.len() >= LEAST_EXAMPLES && Resamples::of(&gains, |some| some.iter().sum()).interval().high < 0.0
}

fn stored(project: &Project, scope: &Scope) -> Result<Option<(RewardTraining, RewardModel)>> {
    Ok(project.with_store(|store| store.snapshot(scope, NAME))?.map(|snapshot| snapshot.state))
}

/// One candidate of each arm: the one that the person started from, or else the newest.
pub(super) fn rivals(reviewed: &Reviewed) -> Vec<&ReviewedCandidate> {
    let mut rivals: Vec<&ReviewedCandidate> =
        reviewed.candidates.iter().filter(|candidate| candidate.arm != Fusion::ARM).collect();
    rivals.sort_by_key(|candidate| (&candidate.arm, !candidate.is_shown, -candidate.id));
    rivals.dedup_by_key(|candidate| &candidate.arm);
    rivals
}

fn examples(reviewed: &[Reviewed]) -> impl Iterator<Item = &Reviewed> {
    reviewed.iter().filter(|one| rivals(one).len() > 1 && text::has_words(&one.segment.source.text))
}

fn phrasebook(reviewed: &[Reviewed]) -> Phrasebook {
    Phrasebook::new(reviewed.iter().map(|one| one.segment.target.text.as_str()))
}

fn train(
    project: &Project,
    scope: &Scope,
    reviewed: &[Reviewed],
    judge: &Judge,
    reporter: &Reporter,
) -> Result<RewardTraining> {
    let (estimates, phrasebook) = (estimates(project, reviewed, judge, reporter)?, phrasebook(reviewed));
    let example = |one: &Reviewed| {
        let (source, reference, rivals) = (&*one.segment.source.text, &*one.segment.target.text, rivals(one));
        let entries: Vec<Entry> = rivals
            .iter()
            .map(|rival| Entry {
                arm: &rival.arm,
                text: &rival.text,
                estimate: &estimates[&(source, &*rival.text)],
            })
            .collect();
        Example::new(
            &entries,
            (reference, &estimates[&(source, reference)]),
            rivals.iter().position(|rival| rival.is_shown),
            &phrasebook,
        )
    };
    let examples: Vec<Example> = examples(reviewed).map(example).collect();
    let examples: Vec<&Example> = examples.iter().collect();
    let [trained, untrained, estimate_alone] = [
        RewardModel::cross_validate(&examples),
        RewardModel::default().accuracy(&examples),
        RewardModel::estimate_alone().accuracy(&examples),
    ]
    .map(|accuracy| accuracy.share());
    let training = RewardTraining {
        segments: examples.len() as u32,
        scorer: judge.scorer(),
        trained,
        untrained,
        estimate_alone,
        is_in_use: trained > untrained,
    };
    let snapshot = Snapshot { state: (&training, RewardModel::train(&examples)), last_reward: 0 };
    project.with_store(|store| store.save_snapshot(scope, NAME, &snapshot))?;
    Ok(training)
}

/// By source and translation, of the examples' candidates and references. The project caches new ones.
fn estimates<'a>(
    project: &Project,
    reviewed: &'a [Reviewed],
    judge: &Judge,
    reporter: &Reporter,
) -> Result<HashMap<(&'a str, &'a str), Estimate>> {
    let (mut known, mut missing, scorer) = (HashMap::new(), Vec::new(), judge.scorer());
    for one in examples(reviewed) {
        let stored =
            rivals(one).into_iter().map(|rival| (&rival.text, Estimate::deserialize(&rival.quality).ok()));
        for (text, estimate) in stored.chain([(&one.segment.target.text, None)]) {
            let pair = (one.segment.source.text.as_str(), text.as_str());
            match estimate.filter(|estimate| estimate.scorer == scorer) {
                Some(estimate) => _ = known.insert(pair, estimate),
                None if known.contains_key(&pair) => {}
                None => missing.push(pair),
            }
        }
    }
    let mut judge = judge.clone();
    judge.cache.get_or_insert_with(|| project.clone());
    let new = judge.estimate_all(&missing, reporter)?;
    known.extend(missing.into_iter().zip(new));
    Ok(known)
}
