//! Sentence alignment: finding which sentences of a translation belong to which of its source.
//!
//! A bead is scored by the similarity of its sentence vectors, and by its lengths as Gale and Church (1993) score
//! them. The search runs in a band around the alignment of a coarser copy of both texts, as in Vecalign (Thompson and
//! Koehn 2019), so its cost is linear and a dropped chapter does not lead it astray.

mod band;
mod confidence;
mod lattice;
mod model;
mod vectors;

use std::ops::Range;

use self::band::Band;
use self::confidence::plausibilities;
use self::lattice::Lattice;
use self::model::{BeadModel, SHAPES, Side};

/// A sentence as the aligner sees it.
#[derive(Clone, Debug)]
pub struct EmbeddedSentence {
    /// The sentence vector, of unit length.
    pub vector: Vec<f32>,
    /// The number of characters.
    pub length: usize,
}

/// Some neighbouring sentences and their translation. One side is empty for a sentence that has no partner.
#[derive(Clone, Debug, PartialEq)]
pub struct Bead {
    /// The indices of the source sentences.
    pub sources: Range<usize>,
    /// The indices of the target sentences.
    pub targets: Range<usize>,
    /// The estimated chance that a pair is right, from 0 to 1. It is 0 for a sentence without a partner.
    pub confidence: f32,
}

/// Aligns two texts. Each sentence is in exactly one bead, and the beads are in order. Returns `None` once
/// `keep_going` says no.
pub fn align_sentences(
    sources: Vec<EmbeddedSentence>,
    targets: Vec<EmbeddedSentence>,
    keep_going: &dyn Fn() -> bool,
) -> Option<Vec<Bead>> {
    let sources = Side::new(sources);
    let targets = Side::new(targets);
    let (band, rough_pairs) = Band::find(&sources.vectors, &targets.vectors, keep_going)?;
    let model = BeadModel::fit(&sources, &targets, &rough_pairs);
    let lattice = Lattice::new(&band, &SHAPES, |from, to| model.score(from, to), keep_going)?;
    let path = lattice.best_path_with_posteriors();
    let similarities: Vec<Option<f32>> = path
        .iter()
        .map(|(step, _)| step.is_pair().then(|| model.similarity(&step.sources, &step.targets)))
        .collect();
    let beads =
        path.into_iter().zip(plausibilities(&similarities)).map(|((step, posterior), plausibility)| Bead {
            sources: step.sources,
            targets: step.targets,
            confidence: posterior * plausibility,
        });
    Some(beads.collect())
}

#[cfg(test)]
mod tests;
