//! Whether a pair is a translation at all. The best path has pairs even where the texts have nothing in common.

/// The similarity at which a pair among other pairs is as likely to be wrong as right.
const DOUBTFUL_SIMILARITY: f32 = 0.18;
/// The same for a pair amid sentences without partners, where the search has had many to choose from.
const DOUBTFUL_SIMILARITY_ALONE: f32 = 0.4;
/// The similarity that multiplies the odds of a pair's being right by e.
const DOUBT_SCALE: f32 = 0.04;
/// The number of beads on each side of a pair that may speak for it.
const NEIGHBOURS: usize = 4;

/// The chance that each bead of a path is a translation, from its similarity and those of its neighbours. A bead
/// without a similarity has one side only, and gets 0.
pub(super) fn plausibilities(similarities: &[Option<f32>]) -> Vec<f32> {
    let is_mostly_pairs = |beads: &[Option<f32>]| {
        let pairs = beads.iter().flatten().filter(|&&similarity| similarity > DOUBTFUL_SIMILARITY).count();
        !beads.is_empty() && 4 * pairs >= 3 * beads.len()
    };
    let plausibility = |(index, similarity): (usize, &Option<f32>)| {
        let Some(similarity) = similarity else { return 0.0 };
        let before = &similarities[index.saturating_sub(NEIGHBOURS)..index];
        let after = &similarities[index + 1..(index + 1 + NEIGHBOURS).min(similarities.len())];
        let has_support = is_mostly_pairs(before) || is_mostly_pairs(after);
        let threshold = if has_support { DOUBTFUL_SIMILARITY } else { DOUBTFUL_SIMILARITY_ALONE };
        1.0 / (1.0 + ((threshold - similarity) / DOUBT_SCALE).exp())
    };
    similarities.iter().enumerate().map(plausibility).collect()
}
