//! Writing the rest of a sentence that a person has begun.

use arms::{Input, Task};
use ids::SegmentId;
use project::{privacy, settings};
use runtime::backend::backend_for;

use crate::context::JobContext;
use crate::error::Result;
use crate::models::guards::Guards;
use crate::models::plan::Plan;
use crate::names;
use crate::precedents::PrecedentFinder;
use crate::stages::hints::all_hints;

/// Returns what a model would write after `prefix` in a segment's translation, or `None` if it has nothing to add.
///
/// The model is the one that the translation started from, or else the first of the document's that is on this
/// machine. No model that translates is downloaded.
pub fn complete(context: JobContext, segment: SegmentId, prefix: &str) -> Result<Option<String>> {
    let JobContext { runtime, project, reporter } = context;
    let segment = project.stored_segment(segment)?;
    let scope = project.scope(segment.document)?;
    let Some(settings) = settings::last_used(project, segment.document)? else { return Ok(None) };
    let mut plan = Plan::new(runtime, &settings, &scope.from, &scope.to)?;
    plan.arms.sort_by_key(|(name, _)| Some(name) != segment.arm.as_ref());
    let Some((name, source)) = plan.arms.iter().find(|(_, source)| runtime.path_of(source).is_some()) else {
        return Ok(None);
    };
    let mut guards = Guards::default();
    if settings.pseudonymize {
        let names = names::cached_in_document(context, segment.document, &settings)?;
        guards = Guards::new(Some(privacy::pseudonymizer(project, &scope.from, &names.found)?));
    }
    let backend = backend_for(&settings)?;
    let task = Task { from: scope.from, to: scope.to, search: settings.search(&backend)?, segment_count: 1 };
    let mut hints = all_hints(&project.trace(segment.id)?.unwrap_or_default());
    hints.guesses.push(segment.target.text.clone());
    if settings.is_guided {
        let finder = PrecedentFinder::new(
            project,
            &project::handle::pair(&task.from, &task.to),
            settings.pseudonymize,
        )?;
        // No gate stands behind a completion.
        let precedents = finder.with_same_negation(&segment, finder.find(&segment)?);
        hints.precedents = finder.guidance(&segment, &precedents);
    }
    let complete = || {
        let arm = runtime.load(&runtime.open(name, source, &backend, reporter)?, plan.memory_mb, reporter)?;
        let input = Input { text: &segment.source.text, position: 0, hints: &hints };
        guards.complete(&arm, &task, input, prefix, &|| reporter.keep_going())
    };
    Ok(complete().map_err(runtime::Error::model(name))?)
}
