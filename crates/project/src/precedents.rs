//! The known translations that guide a segment's draft: confirmed segments, and the memories that the project uses.

use std::collections::HashSet;

use knowledge::{Cover, covering, rarity, word_features};
use store::{LanguagePair, MemoryHit, Segment};

use crate::error::Result;
use crate::evidence::Precedent;
use crate::handle::Project;
use crate::memory::with_link;

/// The most letters of a precedent's source. No model reads a longer one whole.
const MAX_LETTERS: usize = 2000;

/// Finds at most `limit` units that together cover a segment's words, the most useful first. It leaves out the segment
/// itself, and what comes from work whose personal data is hidden. For a job that `hides` such data it takes only the
/// segment's own document, as names are looked for nowhere else.
pub fn find(
    project: &Project,
    pair: &LanguagePair,
    segment: &Segment,
    hides: bool,
    limit: usize,
) -> Result<Vec<Precedent>> {
    let folded = text::folded(&segment.source.text, &pair.from);
    let folded = &folded[..folded.floor_char_boundary(4 * MAX_LETTERS)];
    let features = word_features(folded);
    let length = folded.chars().count();
    let identity = project.with_store(|store| store.identity())?;
    // More are read than are needed, as some will be left out, or be in two files.
    let search = |file: &Project| {
        file.with_store(|store| store.coverage(pair, &features, length, 2 * limit, &identity))
    };
    let mut all = search(project)?;
    if hides {
        all.units.retain(|(hit, _)| hit.own.is_some_and(|(document, _)| document == segment.document));
    } else {
        for (link, library) in project.libraries()? {
            if library.pseudonymizes()? {
                continue;
            }
            let theirs = search(&library)?;
            all.counts.iter_mut().zip(theirs.counts).for_each(|(sum, count)| *sum += count);
            all.total += theirs.total;
            // The project's own word on its segments holds, even while a library lags behind.
            let others = theirs.units.into_iter().filter(|(hit, _)| hit.own.is_none());
            all.units.extend(others.map(|(hit, recency)| (with_link(hit, &link), recency)));
        }
    }
    // Of two translations of one source, the project's own and the newer one is the first.
    let mut seen = HashSet::new();
    all.units.retain(|(MemoryHit { unit, own, .. }, _)| {
        own.is_none_or(|(_, other)| other != segment.id)
            && unit.source.text.chars().nth(MAX_LETTERS).is_none()
            && seen.insert((unit.source.text.clone(), unit.context.clone()))
    });
    let cover = |(hit, recency): &(MemoryHit, f32)| {
        Cover::new(&features, &text::folded(&hit.unit.source.text, &pair.from), *recency)
    };
    let covers: Vec<Cover> = all.units.iter().map(cover).collect();
    let weights = all.counts.iter().map(|&count| rarity(count, all.total)).collect();
    let precedent = |index: usize| {
        let (MemoryHit { unit, own, .. }, recency) = &all.units[index];
        let (document, segment) = own.unzip();
        let precedent = Precedent::new(unit.source.clone(), unit.target.clone(), unit.origin.clone());
        Precedent { document, segment, recency: *recency, ..precedent }
    };
    Ok(covering(&covers, weights, length, limit).into_iter().map(precedent).collect())
}
