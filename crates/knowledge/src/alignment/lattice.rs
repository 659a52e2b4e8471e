//! Dynamic programming over a band: the best path, and how sure each of its steps is.

use std::ops::Range;

use super::band::Band;

/// The numbers of source and target sentences that a step takes.
pub(super) type Shape = (usize, usize);

/// The sentences that one step of a path takes.
pub(super) struct Step {
    pub sources: Range<usize>,
    pub targets: Range<usize>,
}

/// The scores of all steps within a band. The shapes must include `(1, 0)` and `(0, 1)`, so that there is a path.
pub(super) struct Lattice<'a> {
    band: &'a Band,
    shapes: &'a [Shape],
    /// For each cell, the score of the step of each shape that ends there.
    scores: Vec<f32>,
}

/// A step into a cell.
#[derive(Clone, Copy)]
struct Edge {
    /// The index of the cell that it leaves.
    from: usize,
    /// The index of the cell that it enters.
    to: usize,
    shape: usize,
}

impl Step {
    pub fn is_pair(&self) -> bool {
        !self.sources.is_empty() && !self.targets.is_empty()
    }
}

impl<'a> Lattice<'a> {
    /// Scores every step. Returns `None` once `keep_going` says no.
    pub fn new(
        band: &'a Band,
        shapes: &'a [Shape],
        score: impl Fn(Range<usize>, Range<usize>) -> f32,
        keep_going: &dyn Fn() -> bool,
    ) -> Option<Self> {
        let mut scores = Vec::with_capacity(band.size() * shapes.len());
        for (row, column) in band.cells() {
            if !keep_going() {
                return None;
            }
            scores.extend(shapes.iter().map(|&(sources, targets)| {
                let fits = sources <= row && targets <= column;
                if fits { score(row - sources..row, column - targets..column) } else { f32::NEG_INFINITY }
            }));
        }
        Some(Self { band, shapes, scores })
    }

    /// The path with the highest sum of scores.
    pub fn best_path(&self) -> Vec<Step> {
        self.viterbi().into_iter().map(|(step, _)| step).collect()
    }

    /// The best path, with each step's share of the probability of all paths. Scores are taken as log probabilities.
    pub fn best_path_with_posteriors(&self) -> Vec<(Step, f32)> {
        let last = self.band.size() - 1;
        let mut forward = vec![f64::NEG_INFINITY; last + 1];
        forward[0] = 0.0;
        for edge in self.band.cells().flat_map(|cell| self.edges_into(cell)) {
            forward[edge.to] = log_add(forward[edge.to], forward[edge.from] + self.score(edge));
        }
        let mut backward = vec![f64::NEG_INFINITY; last + 1];
        backward[last] = 0.0;
        for edge in self.band.cells().rev().flat_map(|cell| self.edges_into(cell)) {
            backward[edge.from] = log_add(backward[edge.from], backward[edge.to] + self.score(edge));
        }
        let posterior =
            |edge: Edge| (forward[edge.from] + self.score(edge) + backward[edge.to] - forward[last]).exp();
        self.viterbi().into_iter().map(|(step, edge)| (step, posterior(edge).min(1.0) as f32)).collect()
    }

    fn viterbi(&self) -> Vec<(Step, Edge)> {
        let mut best = vec![f64::NEG_INFINITY; self.band.size()];
        best[0] = 0.0;
        let mut shapes = vec![0u8; self.band.size()];
        for edge in self.band.cells().flat_map(|cell| self.edges_into(cell)) {
            let total = best[edge.from] + self.score(edge);
            if total > best[edge.to] {
                best[edge.to] = total;
                shapes[edge.to] = edge.shape as u8;
            }
        }
        let mut path = Vec::new();
        let (mut row, mut column) = self.band.end();
        let is_best = |edge: &Edge| edge.shape == usize::from(shapes[edge.to]);
        while let Some(edge) = self.edges_into((row, column)).find(is_best) {
            let (sources, targets) = self.shapes[edge.shape];
            path.push((Step { sources: row - sources..row, targets: column - targets..column }, edge));
            row -= sources;
            column -= targets;
        }
        path.reverse();
        path
    }

    fn edges_into(&self, (row, column): (usize, usize)) -> impl Iterator<Item = Edge> {
        let to = self.band.index(row, column);
        self.shapes.iter().enumerate().filter_map(move |(shape, &(sources, targets))| {
            let from = self.band.index(row.checked_sub(sources)?, column.checked_sub(targets)?)?;
            Some(Edge { from, to: to?, shape })
        })
    }

    fn score(&self, edge: Edge) -> f64 {
        self.scores[edge.to * self.shapes.len() + edge.shape].into()
    }
}

/// The logarithm of the sum of two numbers that are given as logarithms.
fn log_add(a: f64, b: f64) -> f64 {
    let high = a.max(b);
    if high == f64::NEG_INFINITY { high } else { high + (-(a - b).abs()).exp().ln_1p() }
}
