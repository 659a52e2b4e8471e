//! A segment's translation with one cultural note, and without any.

use ids::SegmentId;
use jobs::Event;
use knowledge::Hit;
use linguistics::{BothWays, ProjectHit};
use nn::KeepGoing;
use project::notes::place_of;
use project::{NoteMeans, notes, settings};
use serde::Serialize;
use store::Segment;
use text::Tag;
use ts_rs::TS;

use crate::context::JobContext;
use crate::draft::Draft;
use crate::error::{Error, Result};
use crate::setup::try_out;
use crate::stages::Pipeline;
use crate::stages::typeset::typeset;

/// What one note changes in one arm's translation.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Contrast {
    /// The arm's name.
    pub arm: String,
    /// The translation that follows the note.
    pub with: String,
    /// The translation that has no note.
    pub without: String,
    /// The source's tags, placed in `with`.
    pub with_tags: Vec<Tag>,
    /// The source's tags, placed in `without`.
    pub without_tags: Vec<Tag>,
    /// How the arm was given the note. It is empty if the arm could make no use of it.
    pub means: Vec<NoteMeans>,
}

/// Has each of the document's models translate a segment with and without the note on `concept`. The segment stays
/// as it is.
pub fn contrast(context: JobContext, segment: SegmentId, concept: &str) -> Result<Vec<Contrast>> {
    let JobContext { project, reporter, .. } = context;
    let segment = project.stored_segment(segment)?;
    let document = project.document(segment.document)?;
    let index = notes::index_of(project, &document.scope().pair())?;
    let place = place_of(&index, concept)?;
    let hit = Hit {
        note: index.notes()[place].clone(),
        span: index.find(place, &segment.source.text).0,
        score: 1.0,
        lexical: 1.0,
        dense: None,
        is_confident: true,
        verdict: None,
    };
    let settings = settings::last_used(project, document.id)?.ok_or(Error::NoLiveModel)?;
    try_out(context, &document, settings, |pipeline| {
        let arms = &pipeline.gateway.arms;
        let mut contrasts = Vec::new();
        for arm in arms.names().into_iter().filter(|arm| arms.translates_any_text(arm)) {
            contrasts.extend(contrast_of(pipeline, arm, &segment, &hit, &|| reporter.keep_going())?);
        }
        if contrasts.is_empty() { Err(Error::NoLiveModel) } else { Ok(contrasts) }
    })
}

/// Gives each hit that lacks them its translations with and without the note. They are by the model of the segment's
/// draft, or else by the document's first. The hits of a document without a model stay as they are, with a warning.
pub fn contrast_hits(context: JobContext, mut hits: Vec<ProjectHit>) -> Result<Vec<ProjectHit>> {
    let JobContext { project, reporter, .. } = context;
    let mut lacking: Vec<&mut ProjectHit> =
        hits.iter_mut().filter(|one| one.translations.is_none()).collect();
    let total = lacking.len() as u32;
    let mut done = 0;
    for own in lacking.chunk_by_mut(|a, b| a.place.document == b.place.document) {
        let document = project.document(own[0].place.document)?;
        let translate = |pipeline: &Pipeline| {
            let arms = &pipeline.gateway.arms;
            let live: Vec<String> =
                arms.names().into_iter().filter(|arm| arms.translates_any_text(arm)).collect();
            let first = live.first().ok_or(Error::NoLiveModel)?;
            for one in own {
                reporter.stop_if_cancelled()?;
                reporter.send(Event::Working { task: "Translating both ways".into(), done, total });
                let segment = project.stored_segment(one.place.segment)?;
                let arm = live.iter().find(|&arm| segment.arm.as_ref() == Some(arm)).unwrap_or(first);
                // The note is applied whatever its standing, as in the contrast of a single segment.
                let hit = Hit { is_confident: true, verdict: None, ..one.hit.clone() };
                let contrast = contrast_of(pipeline, arm.clone(), &segment, &hit, &|| reporter.keep_going())?;
                one.translations =
                    contrast.map(|Contrast { arm, with, without, .. }| BothWays { arm, with, without });
                done += 1;
            }
            Ok(())
        };
        let outcome = match settings::last_used(project, document.id)? {
            Some(settings) => try_out(context, &document, settings, translate),
            None => Err(Error::NoLiveModel),
        };
        match outcome {
            Err(cause @ Error::NoLiveModel) => reporter.warn(format!("{}: {cause}", document.name)),
            outcome => outcome?,
        }
    }
    Ok(hits)
}

/// Returns one arm's contrast, or `None` if the arm has failed.
fn contrast_of(
    pipeline: &Pipeline,
    arm: String,
    segment: &Segment,
    hit: &Hit,
    keep_going: KeepGoing,
) -> Result<Option<Contrast>> {
    let mut drafts = [Draft::new(segment.clone()), Draft::new(segment.clone())];
    if let Some(retrieve) = &pipeline.retrieve {
        retrieve.run(&mut drafts)?;
    }
    if let Some(typography) = &pipeline.typography {
        typography.run(&mut drafts, &pipeline.gateway.arms)?;
    }
    let [noted, plain] = &mut drafts;
    noted.set_notes([hit.clone()]);
    plain.set_notes([]);
    let outputs = pipeline.translate().run(&arm, &mut [&mut *noted, plain], keep_going)?;
    let Ok([mut with, without]) = <[_; 2]>::try_from(outputs) else { return Ok(None) };
    let without = noted.unlabelled(&without.text).0;
    let adapt = pipeline.adapt_to_notes();
    if adapt.applies_to(&arm)
        && let Some(adapted) = adapt.rewrite(&arm, noted, &without, keep_going)?
    {
        with = adapted;
    }
    let means = noted.trace.cultural_notes[0].uses.iter().map(|used| used.means).collect();
    let [with, without] = [noted.unlabelled(&with.text).0, without]
        .map(|text| segment.source.carry_tags_to(typeset(&pipeline.checker, noted, text)));
    Ok(Some(Contrast {
        arm,
        with: with.text,
        without: without.text,
        with_tags: with.tags,
        without_tags: without.tags,
        means,
    }))
}
