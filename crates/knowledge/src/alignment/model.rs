//! The score of a bead: how much likelier its sentences are as translations than as strangers.
//!
//! The weights were chosen on the `train` part of NTREX, with LaBSE, and are the same for all languages.

use std::cell::RefCell;
use std::ops::Range;

use super::EmbeddedSentence;
use super::lattice::Shape;
use super::vectors::{center, dot};

/// The beads that are looked for.
pub(super) const SHAPES: [Shape; 8] = [(1, 1), (1, 0), (0, 1), (2, 1), (1, 2), (2, 2), (3, 1), (1, 3)];

/// The cost of a sentence without a partner.
const GAP_COST: f32 = 3.0;
/// The cost of each sentence of a bead beyond the first on its side.
const JOIN_COST: f32 = 3.0;
/// What a typical pair's similarity gains over a similarity of 0.
const SIMILARITY_WEIGHT: f32 = 18.0;
/// The share of the typical similarity at which a pair gains nothing.
const NEUTRAL_SHARE: f32 = 0.45;
/// The lowest typical similarity that is believed. Below it, the texts are not translations of each other, or the
/// encoder cannot tell.
const MIN_TYPICAL_SIMILARITY: f32 = 0.3;
/// A sentence's weight in the vector of its bead is its length to this power.
const LENGTH_EXPONENT: f32 = 0.5;
/// How much the lengths count beside the similarity.
const LENGTH_WEIGHT: f32 = 4.0;
/// The variance of the logarithm of a pair's ratio of lengths, for long sentences.
const LENGTH_VARIANCE: f32 = 0.02;
/// What a short sentence adds to that variance, times its length.
const SHORT_VARIANCE: f32 = 1.5;
/// The rows and the columns of the cache of similarities. It is wider than any bead.
const CACHE_SHAPE: (usize, usize) = (4, 256);

/// One of the two texts.
pub(super) struct Side {
    /// The centred sentence vectors.
    pub vectors: Vec<Vec<f32>>,
    lengths: Vec<f32>,
    weights: Vec<f32>,
    /// The length of the weighted sum of one, two and three vectors, from each sentence on.
    norms: Vec<[f32; 3]>,
}

/// Scores the beads of two texts.
pub(super) struct BeadModel<'a> {
    sources: &'a Side,
    targets: &'a Side,
    /// The median similarity of a pair, which says how well the encoder knows both languages.
    typical_similarity: f32,
    /// The median logarithm of a target's length over its source's.
    typical_log_ratio: f32,
    /// The latest similarities of a source and a target, with their indices. Many beads need each.
    cache: RefCell<Vec<Option<(usize, usize, f32)>>>,
}

impl Side {
    pub fn new(sentences: Vec<EmbeddedSentence>) -> Self {
        let lengths: Vec<f32> = sentences.iter().map(|sentence| sentence.length.max(1) as f32).collect();
        let weights: Vec<f32> = lengths.iter().map(|length| length.powf(LENGTH_EXPONENT)).collect();
        let mut vectors: Vec<Vec<f32>> = sentences.into_iter().map(|sentence| sentence.vector).collect();
        center(&mut vectors);
        let norm = |start: usize, count: usize| {
            let span = start..(start + count).min(vectors.len());
            let square =
                double_sum(&span, &span, |a, b| weights[a] * weights[b] * dot(&vectors[a], &vectors[b]));
            square.max(f32::EPSILON).sqrt()
        };
        let norms = (0..vectors.len()).map(|start| [1, 2, 3].map(|count| norm(start, count))).collect();
        Self { vectors, lengths, weights, norms }
    }

    fn length(&self, span: &Range<usize>) -> f32 {
        self.lengths[span.clone()].iter().sum()
    }

    fn norm(&self, span: &Range<usize>) -> f32 {
        self.norms[span.start][span.len() - 1]
    }
}

impl<'a> BeadModel<'a> {
    /// Measures what is typical of these texts on the `pairs` of a rough alignment.
    pub fn fit(sources: &'a Side, targets: &'a Side, pairs: &[(usize, usize)]) -> Self {
        let similarities = pairs.iter().map(|&(from, to)| dot(&sources.vectors[from], &targets.vectors[to]));
        let log_ratios = pairs.iter().map(|&(from, to)| (targets.lengths[to] / sources.lengths[from]).ln());
        Self {
            sources,
            targets,
            typical_similarity: median(similarities.collect()).max(MIN_TYPICAL_SIMILARITY),
            typical_log_ratio: median(log_ratios.collect()),
            cache: RefCell::new(vec![None; CACHE_SHAPE.0 * CACHE_SHAPE.1]),
        }
    }

    /// The log odds of a bead.
    pub fn score(&self, from: Range<usize>, to: Range<usize>) -> f32 {
        if from.is_empty() || to.is_empty() {
            return -GAP_COST;
        }
        let joins = (from.len() + to.len() - 2) as f32;
        let share = self.similarity(&from, &to) / self.typical_similarity;
        SIMILARITY_WEIGHT * (share - NEUTRAL_SHARE) - self.length_cost(&from, &to) - JOIN_COST * joins
    }

    /// The cosine between the weighted sums of both sides' vectors, so that joined sentences need no embedding.
    pub fn similarity(&self, from: &Range<usize>, to: &Range<usize>) -> f32 {
        let product = double_sum(from, to, |source, target| {
            self.sources.weights[source] * self.targets.weights[target] * self.cached_dot(source, target)
        });
        product / (self.sources.norm(from) * self.targets.norm(to))
    }

    fn cached_dot(&self, source: usize, target: usize) -> f32 {
        let (rows, columns) = CACHE_SHAPE;
        let slot = &mut self.cache.borrow_mut()[source % rows * columns + target % columns];
        match *slot {
            Some((row, column, product)) if (row, column) == (source, target) => product,
            _ => {
                let product = dot(&self.sources.vectors[source], &self.targets.vectors[target]);
                *slot = Some((source, target, product));
                product
            }
        }
    }

    /// The cost of an unusual ratio of lengths. It grows slowly, as some true translations are very free.
    fn length_cost(&self, from: &Range<usize>, to: &Range<usize>) -> f32 {
        let source_length = self.sources.length(from);
        let deviation = (self.targets.length(to) / source_length).ln() - self.typical_log_ratio;
        let variance = LENGTH_VARIANCE + SHORT_VARIANCE / source_length;
        LENGTH_WEIGHT * (deviation * deviation / (4.0 * variance)).ln_1p()
    }
}

/// The sum of `term` over every index of `rows` with every index of `columns`.
fn double_sum(rows: &Range<usize>, columns: &Range<usize>, term: impl Fn(usize, usize) -> f32) -> f32 {
    rows.clone().map(|row| columns.clone().map(|column| term(row, column)).sum::<f32>()).sum()
}

fn median(mut values: Vec<f32>) -> f32 {
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}
