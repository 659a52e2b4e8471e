//! The one API that the window, the command line and the Lab call.
//!
//! A [`Project`] holds the work, and the modules that are named below change it at once. Whatever needs a model is a
//! method of [`Workbench`], which starts it as a [`Job`]. All else that crosses this boundary is plain data.
//!
//! ```no_run
//! use workbench::{Project, ReadOptions, Source, TranslateRequest, Workbench, export, importing};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let source = Source::read("letter.txt".as_ref(), "en".parse()?, ReadOptions::default())?;
//! let project = Project::open_or_create("letter.tarjuman".as_ref())?;
//! let document = importing::import(&project, &source, &"de".parse()?, None)?;
//! Workbench::new().translate(&project, document.id, TranslateRequest::default(), None).wait()?;
//! export::write(&project, document.id, "letter.de.txt".as_ref())?;
//! # Ok(())
//! # }
//! ```

#![warn(missing_docs)]

pub mod alignment;
mod doctor;
mod error;
mod import;
pub mod intake;
mod job_kind;
pub mod linguist;
pub mod logging;
pub mod recent;
mod report;
pub mod sample;
mod spelling;
pub mod term_suggestions;
mod types;

use std::time::Duration;

pub use annotation::{batch, campaign, label_files, log, report as label_report};
pub use evaluation::score_report;
pub use home::offensive_words;
use jobs::{Reporter, Scheduler};
pub use linguistics::note_search::notes_for;
pub use nn::set_threads;
use pipeline::JobContext;
pub use pipeline::learner::{dqn_view, standings};
pub use pipeline::names::name_warning;
pub use project::{
    backups, checks, citations, clients, editing, effort, exchange, export, importing, inputs, libraries,
    memory, notes, privacy, resources, search, segments, settings, sharing, statistics, term_offers, terms,
};
use runtime::Runtime;
pub use runtime::backend::describe_backend;
pub use runtime::rules::usual_memory_mb;
pub use runtime::servers;
pub use runtime::speed::measure_ceilings;
pub use scoring::retraining::undo as undo_retraining;
pub use training::shipped::train_languages;

pub use self::types::*;

/// How long a job that is being cancelled is waited for. One in a stalled download has nothing unsaved.
const CANCEL_TIMEOUT: Duration = Duration::from_secs(3);

/// Work on a thread of its own, which reports its progress and can be cancelled.
pub type Job<T> = jobs::Job<T, Error>;

/// The user's models and running jobs. Clones share them, and models stay in memory from one job to the next.
#[derive(Clone)]
pub struct Workbench {
    runtime: Runtime,
    scheduler: Scheduler<JobKind>,
    spelling: Spelling,
}

impl Default for Workbench {
    fn default() -> Self {
        Self::new()
    }
}

impl Workbench {
    /// Makes a workbench for the user's own folder.
    pub fn new() -> Self {
        Self::with_home(Home::from_environment())
    }

    /// Makes a workbench that keeps its preferences and clients in `home`.
    pub fn with_home(home: Home) -> Self {
        Self {
            runtime: Runtime::new(home.clone()),
            scheduler: Scheduler::default(),
            spelling: Spelling::new(home),
        }
    }

    /// Returns the user's own folder.
    pub fn home(&self) -> &Home {
        self.runtime.home()
    }

    /// Returns the spelling checker, which also lists all findings of a document.
    pub fn spelling(&self) -> &Spelling {
        &self.spelling
    }

    /// Says whether this machine is ready for work.
    pub fn diagnose(&self) -> Vec<Diagnosis> {
        doctor::diagnose(&self.runtime)
    }

    /// Checks and times every model on this machine, for a report that the user can send us.
    pub fn machine_report(&self) -> Job<MachineReport> {
        self.spawn(JobKind::Models, report::report)
    }

    /// Cancels the running jobs of one kind.
    pub fn cancel(&self, kind: JobKind) {
        self.scheduler.cancel(kind);
    }

    /// Ends the jobs that serve what the user was looking at. A training or a download goes on.
    pub fn end_transient_jobs(&self) {
        self.scheduler.end_transient(CANCEL_TIMEOUT);
    }

    // Translating

    /// Fails if the settings cannot translate this pair, as far as that shows without a download.
    pub fn check(&self, settings: &Settings, from: &Language, to: &Language) -> Result<()> {
        Ok(pipeline::models::plan::check_settings(&self.runtime, settings, from, to)?)
    }

    /// Drafts the segments that have no translation yet. What a person wrote is never replaced.
    pub fn translate(
        &self,
        project: &Project,
        document: DocumentId,
        request: TranslateRequest,
        viewer: Option<Viewer>,
    ) -> Job<Summary> {
        self.spawn_on(project, JobKind::Translate, move |job| {
            pipeline::translation::translate(job, document, request, viewer.as_ref())
        })
    }

    /// Writes the untouched drafts around the viewer's cursor again if the memory has more to say about them, or with
    /// `everywhere` all such drafts. Returns how many have changed.
    pub fn redraft(
        &self,
        project: &Project,
        document: DocumentId,
        everywhere: bool,
        viewer: Option<Viewer>,
    ) -> Job<u32> {
        self.spawn_on(project, JobKind::Redraft, move |job| {
            pipeline::redrafting::redraft(job, document, everywhere, viewer.as_ref())
        })
    }

    /// Adds one more arm's candidate to a segment's trace, and leaves its target as it is.
    pub fn compare(&self, project: &Project, segment: SegmentId, arm: String) -> Job<Trace> {
        self.spawn_on(project, JobKind::Compare, move |job| -> Result<_> {
            let recording = evaluation::replay::recording_beside(job.project, segment, &arm)?;
            Ok(pipeline::translation::compare(job, segment, &arm, recording)?)
        })
    }

    /// Writes the rest of a translation that begins with `prefix`.
    pub fn complete(&self, project: &Project, segment: SegmentId, prefix: String) -> Job<Option<String>> {
        self.spawn_on(project, JobKind::Complete, move |job| {
            pipeline::completion::complete(job, segment, &prefix)
        })
    }

    /// Shows what pseudonymisation would hide in a document.
    pub fn preview_privacy(
        &self,
        project: &Project,
        document: DocumentId,
        settings: Settings,
    ) -> Job<PrivacyPreview> {
        self.spawn_on(project, JobKind::Privacy, move |job| {
            pipeline::privacy_preview::preview(job, document, &settings)
        })
    }

    /// Reports the genders that each arm guesses, and the loaded terms that it adds in the first `limit` segments.
    pub fn bias_report(
        &self,
        project: &Project,
        document: DocumentId,
        settings: Settings,
        limit: usize,
    ) -> Job<BiasReport> {
        self.spawn_on(project, JobKind::Bias, move |job| {
            pipeline::bias::report(job, document, settings, limit)
        })
    }

    // Making a memory

    /// Pairs the sentences of a document with those of its translation.
    pub fn align(&self, source: Source, target: Source) -> Job<alignment::Alignment> {
        self.spawn(JobKind::Align, move |runtime, reporter| {
            alignment::align(runtime, &source, &target, reporter)
        })
    }

    // A linguist's tools

    /// Finds the cultural notes for each of some sentences.
    pub fn search_notes(
        &self,
        project: &Project,
        from: Language,
        to: Language,
        sentences: Vec<String>,
    ) -> Job<NoteSearch> {
        self.spawn_on(project, JobKind::Examine, move |job| {
            linguistics::note_search::search_notes(
                job.runtime,
                job.project,
                &from,
                &to,
                sentences,
                job.reporter,
            )
        })
    }

    /// Finds a segment's notes, and aligns its words.
    pub fn examine(&self, project: &Project, segment: SegmentId) -> Job<Examination> {
        self.spawn_on(project, JobKind::Examine, move |job| {
            linguistics::note_search::examine(job.runtime, job.project, segment, job.reporter)
        })
    }

    /// Translates a segment with and without the note on `concept`.
    pub fn contrast(&self, project: &Project, segment: SegmentId, concept: String) -> Job<Vec<Contrast>> {
        self.spawn_on(project, JobKind::Contrast, move |job| {
            pipeline::contrast::contrast(job, segment, &concept)
        })
    }

    /// Finds every segment where a note's concept stands, and how it was rendered there.
    pub fn note_occurrences(
        &self,
        project: &Project,
        from: Language,
        to: Language,
        concept: String,
    ) -> Job<Vec<Occurrence>> {
        self.spawn_on(project, JobKind::Occurrences, move |job| {
            linguistics::occurrences::note_occurrences(
                job.runtime,
                job.project,
                &from,
                &to,
                &concept,
                job.reporter,
            )
        })
    }

    /// Cuts a segment with the script-aware tokenizer, and with those of the document's models.
    pub fn split_into_tokens(&self, project: &Project, segment: SegmentId) -> Job<Vec<Split>> {
        self.spawn_on(project, JobKind::Tokens, move |job| {
            linguistics::tokens::split_into_tokens(job.runtime, job.project, segment, job.reporter)
        })
    }

    // Learning

    /// Runs every arm on a document, and has the policies learn from all. Without a `reference` for each segment, the
    /// quality estimate is the reward.
    pub fn warm_up(
        &self,
        project: &Project,
        document: DocumentId,
        reference: Option<Lines>,
        settings: Settings,
    ) -> Job<Summary> {
        self.spawn_on(project, JobKind::WarmUp, move |job| {
            evaluation::warm_up::on_document(job, document, reference, &settings)
        })
    }

    /// Has the policies of a pair and a domain learn from at most `limit` sentences of the memory.
    pub fn warm_up_on_memory(
        &self,
        project: &Project,
        (from, to): (Language, Language),
        domain: Option<String>,
        limit: usize,
        settings: Settings,
    ) -> Job<Summary> {
        self.spawn_on(project, JobKind::WarmUp, move |job| {
            evaluation::warm_up::on_memory(
                job.runtime,
                job.project,
                (&from, &to),
                domain.as_deref(),
                limit,
                settings,
                job.reporter,
            )
        })
    }

    /// Fits the reward model to the confirmed segments of a document's pair and domain.
    pub fn train_reward_model(&self, project: &Project, document: DocumentId) -> Job<RewardTraining> {
        self.spawn_on(project, JobKind::TrainReward, move |job| {
            scoring::ranker_training::train_reward_model(job.runtime, job.project, document, job.reporter)
        })
    }

    /// Collects every system's translation of the chosen segments, and stores them as a campaign.
    pub fn create_campaign(
        &self,
        project: &Project,
        document: DocumentId,
        design: campaign::Design,
    ) -> Job<Campaign> {
        self.spawn_on(project, JobKind::Campaign, move |job| campaign::create(job, document, design))
    }

    /// Fits the quality estimate and the reward model to labels, and adopts each if it does better.
    pub fn retrain(&self, project: &Project, from: Language, to: Language) -> Job<Retrained> {
        self.spawn_on(project, JobKind::Retrain, move |job| {
            scoring::retraining::retrain(job.runtime, job.project, &from, &to, job.reporter)
        })
    }

    /// Trains the search for cultural notes, on examples and on people's verdicts.
    pub fn train_culture(
        &self,
        project: &Project,
        from: Language,
        to: Language,
        examples: CultureExamples,
    ) -> Job<CultureTraining> {
        self.spawn_on(project, JobKind::TrainNotes, move |job| {
            linguistics::note_training::train_culture(
                job.runtime,
                job.project,
                &from,
                &to,
                examples,
                job.reporter,
            )
        })
    }

    /// Trains an adapter, a fusion model or a MoDE model. The same request goes on with a run that was stopped.
    pub fn train_model(&self, project: Option<&Project>, request: TrainingRequest) -> Job<Trained> {
        let project = project.cloned();
        self.spawn(JobKind::TrainModel, move |runtime, reporter| {
            training::start::train_model(runtime, project.as_ref(), request, reporter)
        })
    }

    /// Trains the head of the quality estimate, and returns its file.
    pub fn train_qe(&self, request: QeTraining) -> Job<Vec<u8>> {
        self.spawn(JobKind::TrainModel, |runtime, reporter| {
            training::shipped::train_qe(runtime, request, reporter)
        })
    }

    /// Trains the mixer of guided decoding on the jobs in some folders, and returns its file.
    pub fn train_guidance(&self, jobs: Vec<std::path::PathBuf>, arms: Vec<String>) -> Job<Vec<u8>> {
        self.spawn(JobKind::TrainModel, move |runtime, reporter| {
            training::guidance::train_guidance(runtime, &jobs, &arms, reporter)
        })
    }

    // Models

    /// Lists all models, or those that may translate one pair, the recommended ones first.
    pub fn models(&self, pair: Option<(&Language, &Language)>) -> Result<Vec<Model>> {
        Ok(runtime::listing::models(&self.runtime, pair)?)
    }

    /// Lists the other encoders, the COMET models, and the models that find names.
    pub fn optional_scorers(&self, pair: Option<(&Language, &Language)>) -> Vec<Model> {
        runtime::listing::optional_scorers(&self.runtime, pair)
    }

    /// Downloads models, by their catalog ids or their repositories.
    pub fn download(&self, names: Vec<String>) -> Job<()> {
        self.spawn(JobKind::Models, |runtime, reporter| runtime::manage::download(runtime, names, reporter))
    }

    /// Lists a repository, a folder, an adapter or a GGUF file among the models, and returns its name as an arm.
    pub fn add_model(&self, name: String) -> Job<String> {
        self.spawn(JobKind::Models, move |runtime, reporter| {
            runtime::manage::list_model(runtime, name.trim(), None, reporter)
        })
    }

    /// Deletes a download, or forgets a server. A folder of the user's is only taken off the list.
    pub fn remove_model(&self, name: &str) -> Result<()> {
        Ok(runtime::manage::remove_model(&self.runtime, name)?)
    }

    /// Checks the named models, or else all that are on this machine.
    pub fn check_models(
        &self,
        names: Vec<String>,
        pair: Option<(Language, Language)>,
    ) -> Job<Vec<ModelCheck>> {
        self.spawn(JobKind::Models, |runtime, reporter| {
            runtime::self_check::check_models(runtime, names, pair, reporter)
        })
    }

    /// Times a model on made-up tokens.
    pub fn measure_speed(&self, name: String, settings: Settings, workload: Workload) -> Job<Speed> {
        self.spawn(JobKind::Models, move |runtime, reporter| {
            runtime::speed::measure_speed(runtime, &name, settings, workload, reporter)
        })
    }

    // Measuring

    /// Scores translations against references.
    pub fn score(&self, comparison: Comparison, settings: Settings) -> Job<Vec<Figure>> {
        self.spawn(JobKind::Evaluate, |runtime, reporter| {
            evaluation::references::score(runtime, comparison, settings, reporter)
        })
    }

    /// Estimates the quality of each row of a table.
    pub fn estimate(&self, pairs: std::sync::Arc<PairTable>, scoring: Scoring) -> Job<Vec<Estimate>> {
        self.spawn(JobKind::Evaluate, move |runtime, reporter| {
            evaluation::estimates::estimate_pairs(runtime, &pairs, &scoring, reporter)
        })
    }

    /// Measures how well the estimates of a table agree with the people who rated it.
    pub fn measure(&self, pairs: PairTable, scoring: Scoring) -> Job<Agreement> {
        self.spawn(JobKind::Evaluate, |runtime, reporter| {
            evaluation::estimates::measure(runtime, pairs, scoring, reporter)
        })
    }

    /// Trains a reward model on `fit`, and tries it on `test` beside the rankers that need no training.
    pub fn try_reward_model(
        &self,
        fit: PoolFolder,
        test: PoolFolder,
        scoring: Scoring,
        cache: Option<Project>,
    ) -> Job<Vec<Pick>> {
        self.spawn(JobKind::Evaluate, |runtime, reporter| {
            evaluation::rankers::try_reward_model(runtime, fit, test, scoring, cache, reporter)
        })
    }

    /// Has a policy learn on `fit`, and then translate `test`.
    pub fn replay(&self, fit: PoolFolder, test: PoolFolder, replay: Replay) -> Job<Replayed> {
        self.spawn(JobKind::Evaluate, move |runtime, reporter| {
            evaluation::replay::run(runtime, &fit, &test, &replay, reporter)
        })
    }

    /// Drafts each line of a job and confirms its reference before the next, to measure what is learned.
    pub fn simulate(&self, simulation: Simulation) -> Job<Simulated> {
        self.spawn(JobKind::Evaluate, move |runtime, reporter| {
            evaluation::simulation::simulate(runtime, &simulation, reporter)
        })
    }

    /// Replays every policy on several pools.
    pub fn evaluate(&self, request: Evaluation) -> Job<Vec<Line>> {
        self.spawn(JobKind::Evaluate, |runtime, reporter| {
            evaluation::policy_table::evaluate(runtime, request, reporter)
        })
    }

    /// Measures what the annotator's queue is worth, with scores against references in place of labels.
    pub fn simulate_labelling(
        &self,
        fit: PoolFolder,
        test: PoolFolder,
        replay: Replay,
        budgets: Vec<u32>,
        seeds: u32,
    ) -> Job<Vec<SimulatedLabels>> {
        self.spawn(JobKind::Evaluate, move |runtime, reporter| {
            evaluation::label_simulation::simulate_labelling(
                runtime, fit, test, replay, budgets, seeds, reporter,
            )
        })
    }

    fn spawn<T: Send + 'static, Failure: Into<Error>>(
        &self,
        kind: JobKind,
        work: impl FnOnce(&Runtime, &Reporter) -> std::result::Result<T, Failure> + Send + 'static,
    ) -> Job<T> {
        let runtime = self.runtime.clone();
        self.scheduler.spawn(kind, move |reporter| work(&runtime, reporter).map_err(Into::into))
    }

    fn spawn_on<T: Send + 'static, Failure: Into<Error>>(
        &self,
        project: &Project,
        kind: JobKind,
        work: impl FnOnce(JobContext) -> std::result::Result<T, Failure> + Send + 'static,
    ) -> Job<T> {
        let project = project.clone();
        self.spawn(kind, move |runtime, reporter| work(JobContext { runtime, project: &project, reporter }))
    }
}
