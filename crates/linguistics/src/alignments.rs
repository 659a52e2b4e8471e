//! The word alignments of all translated segments of a project.

use jobs::Reporter;
use knowledge::Span;
use project::Project;
use project::handle::pair;
use runtime::Runtime;
use scoring::QualityScorer;
use text::Language;

use crate::error::Result;
use crate::hits::{HitPlace, places};
use crate::note_search;

/// A segment, and which words of its translation belong to which of its source.
#[derive(Clone, Debug)]
pub struct WordAlignment {
    /// The segment, and its texts.
    pub place: HitPlace,
    /// The aligned words: each is a span of the source and a span of the translation.
    pub links: Vec<[Span; 2]>,
}

/// Aligns the words of every translated segment in the pair's documents. Fails if the encoder cannot be loaded.
pub fn word_alignments(
    runtime: &Runtime,
    project: &Project,
    from: &Language,
    to: &Language,
    reporter: &Reporter,
) -> Result<Vec<WordAlignment>> {
    let pair = pair(from, to);
    let mut places = places(project, &pair)?;
    places.retain(|place| !place.target.trim().is_empty());
    if places.is_empty() {
        return Ok(Vec::new());
    }
    let scorer = note_search::encoder_for(runtime, &pair, reporter)?;
    let links = reporter.in_steps("Aligning words", &places, |places| {
        links_of(Some(&scorer), &Vec::from_iter(places), reporter)
    })?;
    Ok(places.into_iter().zip(links).map(|(place, links)| WordAlignment { place, links }).collect())
}

/// The aligned words of each segment. Without a `scorer` there are none.
pub(crate) fn links_of(
    scorer: Option<&QualityScorer>,
    places: &[&HitPlace],
    reporter: &Reporter,
) -> Result<Vec<Vec<[Span; 2]>>> {
    let Some(scorer) = scorer else { return Ok(vec![Vec::new(); places.len()]) };
    let texts: Vec<_> = places.iter().map(|place| (&*place.source, &*place.target)).collect();
    let alignments = scorer.link(&texts, &|| reporter.keep_going())?;
    Ok(alignments.iter().map(|links| links.pairs().map(|words| words.map(Span::from)).collect()).collect())
}
