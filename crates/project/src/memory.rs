//! Looking sentences and words up in the memory of a project and of its library.

use std::collections::HashSet;

use ids::{DocumentId, SegmentId};
use knowledge::{Matcher, Repair, Span, Unit};
use serde::Serialize;
use store::{LanguagePair, MIN_SHOWN_SCORE, MemoryHit};
use text::{Finder, Language, TaggedText};
use ts_rs::TS;

use crate::error::Result;
use crate::evidence::MemoryMatch;
use crate::handle::links::{Link, LinkRole};
use crate::handle::{Project, pair};
use crate::terms;

const MAX_SHOWN: usize = 4;

/// A unit of the memory that contains a searched text.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Concordance {
    /// The unit's source.
    pub source: String,
    /// The unit's target.
    pub target: String,
    /// The name of the file that the unit came from.
    pub origin: String,
    /// Where the source has the searched text.
    pub in_source: Vec<Span>,
    /// Where the target has the searched text.
    pub in_target: Vec<Span>,
}

/// The `limit` units that score `min_score` or more against a sentence, the best first.
pub fn search(
    project: &Project,
    from: &Language,
    to: &Language,
    sentence: &str,
    min_score: u32,
    limit: usize,
) -> Result<Vec<MemoryMatch>> {
    let found = find_units(project, &pair(from, to), sentence, min_score, |_| true, "")?;
    Ok(found.into_iter().take(limit).map(|found| MemoryMatch::new(found, sentence, from)).collect())
}

/// What the memory has now for a segment, other than that segment itself.
pub fn matches(project: &Project, segment: SegmentId) -> Result<Vec<MemoryMatch>> {
    let segment = project.stored_segment(segment)?;
    let pair = project.scope(segment.document)?.pair();
    let mut matches = matches_for(project, &pair, &segment, MIN_SHOWN_SCORE, MAX_SHOWN)?;
    let glossary = terms::glossary(project, &pair)?;
    // A model has helped with the differing words of the best match, when the segment was drafted.
    let drafted = project.trace(segment.id)?.unwrap_or_default().matches;
    for found in &mut matches {
        let is_same =
            |known: &&MemoryMatch| known.differences == found.differences && known.target == found.target;
        let by_model = drafted.iter().find(is_same).and_then(|known| known.repaired.clone());
        let by_rules = Repair::new(&found.source.text, &found.target, &segment.source.text, &glossary);
        let is_sure =
            by_model.is_some() || by_rules.is_complete && !by_rules.copies_names && !by_rules.swaps_terms;
        found.repaired =
            Some(by_model.unwrap_or(by_rules.target)).filter(|repaired| *repaired != found.target);
        found.is_partly_repaired = found.repaired.is_some() && !is_sure;
    }
    Ok(matches)
}

/// The newest units that have `text` on either side.
pub fn concordance(
    project: &Project,
    from: &Language,
    to: &Language,
    text: &str,
    limit: usize,
) -> Result<Vec<Concordance>> {
    let in_source = Finder::new(text.trim(), from, false);
    let in_target = Finder::new(text.trim(), to, false);
    // More than `limit` are read, as some will be duplicates, or have the same letters with other marks.
    let units = project.with_stores(|store| {
        store.concordance(&pair(from, to), text, u32::try_from(limit).unwrap_or(u32::MAX).saturating_mul(4))
    })?;
    let line = |Unit { source, target, origin, .. }| {
        let spans = |finder: &Finder, side: &TaggedText| {
            finder.spans(&side.text).into_iter().map(Span::from).collect()
        };
        Concordance {
            in_source: spans(&in_source, &source),
            in_target: spans(&in_target, &target),
            source: source.text,
            target: target.text,
            origin,
        }
    };
    let lines = distinct(units.concat(), |unit| unit).into_iter().map(line);
    Ok(lines.filter(|line| !(line.in_source.is_empty() && line.in_target.is_empty())).take(limit).collect())
}

/// Up to `limit` matches for a segment that score `min_score` or more, the best first. The segment's own unit
/// is left out.
pub fn matches_for(
    project: &Project,
    pair: &LanguagePair,
    segment: &store::Segment,
    min_score: u32,
    limit: usize,
) -> Result<Vec<MemoryMatch>> {
    let found = find_for(project, pair, segment, min_score)?;
    Ok(found
        .into_iter()
        .take(limit)
        .map(|found| MemoryMatch::for_segment(found, segment, &pair.from))
        .collect())
}

/// Finds an exact match that may serve as the segment's translation, by preference one that followed the same sentence.
/// Returns it with whether it has the segment's tags on the same words.
pub fn exact_match(
    project: &Project,
    pair: &LanguagePair,
    segment: &store::Segment,
) -> Result<Option<(MemoryMatch, bool)>> {
    let fits =
        |found: &MemoryHit| found.unit.context.is_empty() || found.unit.context == segment.metadata.context;
    let Some(newest) = find_for(project, pair, segment, 100)?.into_iter().find(fits) else { return Ok(None) };
    let in_context = find_in_context(project, pair, segment, |(_, other)| other != segment.id)?;
    let is_in_context = in_context.is_some();
    let found = in_context.unwrap_or(newest);
    let outline = |source: &TaggedText| text::matching_form(&source.labelled(|_| true), &pair.from);
    let has_tags = outline(&found.unit.source) == outline(&segment.source)
        && found.unit.target.tags.len() >= segment.source.tags.len();
    Ok(Some((
        MemoryMatch { is_in_context, ..MemoryMatch::for_segment(found, segment, &pair.from) },
        has_tags,
    )))
}

/// Finds a context match: an exact one that also followed the same sentence. `allows` is as for [`find_units`].
pub(crate) fn find_in_context(
    project: &Project,
    pair: &LanguagePair,
    segment: &store::Segment,
    allows: impl Fn((DocumentId, SegmentId)) -> bool,
) -> Result<Option<MemoryHit>> {
    let Some(preceding) = project.with_store(|store| store.preceding(segment))? else { return Ok(None) };
    let matcher = Matcher::new(&segment.source.text, &pair.from);
    let found = in_all_files(project, |store, identity| {
        store.matches_in_context(pair, &matcher, preceding, identity)
    })?;
    Ok(found
        .into_iter()
        .find(|found| found.own.is_none_or(&allows) && found.unit.context == segment.metadata.context))
}

/// Runs a search on the project and then on its libraries. It is given the project's identity.
fn in_all_files(
    project: &Project,
    search: impl Fn(&store::Store, &str) -> store::Result<Vec<MemoryHit>>,
) -> Result<Vec<MemoryHit>> {
    let identity = project.with_store(|store| store.identity())?;
    let mut found = project.with_store(|store| search(store, &identity))?;
    for (link, library) in project.libraries()? {
        let is_confidential = library.pseudonymizes()?;
        let theirs = library.with_store(|store| search(store, &identity))?;
        found.extend(theirs.into_iter().map(|hit| MemoryHit { is_confidential, ..with_link(hit, &link) }));
    }
    Ok(found)
}

fn find_for(
    project: &Project,
    pair: &LanguagePair,
    segment: &store::Segment,
    min_score: u32,
) -> Result<Vec<MemoryHit>> {
    find_units(
        project,
        pair,
        &segment.source.text,
        min_score,
        |(_, other)| other != segment.id,
        &segment.metadata.context,
    )
}

/// Finds the units that match a sentence, the best first. Ties go to units of this `context`, then the
/// project's own, then the newest. `allows` is given the document and the segment of each unit that was
/// confirmed in this project.
pub(crate) fn find_units(
    project: &Project,
    pair: &LanguagePair,
    sentence: &str,
    min_score: u32,
    allows: impl Fn((DocumentId, SegmentId)) -> bool,
    context: &str,
) -> Result<Vec<MemoryHit>> {
    let matcher = Matcher::new(sentence, &pair.from);
    let mut found =
        in_all_files(project, |store, identity| store.matches(pair, &matcher, min_score.into(), identity))?;
    found.retain(|found| found.own.is_none_or(&allows));
    found.sort_by(|a, b| {
        b.score.total_cmp(&a.score).then((a.unit.context != context).cmp(&(b.unit.context != context)))
    });
    Ok(distinct(found, |found| &found.unit))
}

/// Names the client in the origin of a hit from another client's attached library.
pub(crate) fn with_link(mut hit: MemoryHit, link: &Link) -> MemoryHit {
    if link.role == LinkRole::Attached
        && let Some(client) = &link.client
    {
        hit.unit.origin = format!("{} of {client}", hit.unit.origin);
    }
    hit
}

/// Keeps the first of the entries whose units have the same source, target and context. Such repeats are
/// usual, as a library has copies of its project's units.
pub fn distinct<T>(mut entries: Vec<T>, unit: impl Fn(&T) -> &Unit) -> Vec<T> {
    let mut seen = HashSet::new();
    entries.retain(|entry| {
        seen.insert(
            [&unit(entry).source.text, &unit(entry).target.text, &unit(entry).context].map(String::clone),
        )
    });
    entries
}

impl MemoryMatch {
    fn new(
        MemoryHit { unit, score, is_confidential, .. }: MemoryHit,
        sentence: &str,
        language: &Language,
    ) -> Self {
        let differences = knowledge::differences(&unit.source.text, sentence, language);
        Self {
            source: unit.source,
            target: unit.target,
            score: score as u32,
            origin: unit.origin,
            differences,
            is_confidential,
            repaired: None,
            is_partly_repaired: false,
            is_in_context: false,
        }
    }

    fn for_segment(mut found: MemoryHit, segment: &store::Segment, language: &Language) -> Self {
        found.unit.target = segment.source.adopt(std::mem::take(&mut found.unit.target));
        Self::new(found, &segment.source.text, language)
    }
}
