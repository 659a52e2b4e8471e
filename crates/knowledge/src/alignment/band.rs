//! The part of the grid of source and target positions that is searched.

use std::ops::Range;

use super::lattice::{Lattice, Shape, Step};
use super::vectors::{dot, halved};

/// The most cells of a grid that is searched whole.
const MAX_WHOLE_GRID: usize = 40_000;
/// How many sentences the band reaches beyond the rough path that it follows.
const MARGIN: usize = 12;
/// A rough path only pairs single vectors, or passes over one.
const ROUGH_SHAPES: [Shape; 3] = [(1, 1), (1, 0), (0, 1)];

/// The cells that a path may visit. The cell `(row, column)` is reached after so many sources and targets.
pub(super) struct Band {
    /// The columns of each row. They never move left, and each row overlaps the next.
    columns: Vec<Range<usize>>,
    /// The number of cells before each row, and then of all.
    offsets: Vec<usize>,
}

impl Band {
    /// Finds the band for two texts, and the indices of the pairs on the rough path that it follows.
    pub fn find(
        sources: &[Vec<f32>],
        targets: &[Vec<f32>],
        keep_going: &dyn Fn() -> bool,
    ) -> Option<(Self, Vec<(usize, usize)>)> {
        let path = rough_path(sources, targets, keep_going)?;
        let pairs = path.iter().filter(|step| step.is_pair());
        let pairs = pairs.map(|step| (step.sources.start, step.targets.start)).collect();
        Some((Self::around(&path, 1, sources.len(), targets.len()), pairs))
    }

    fn new(columns: Vec<Range<usize>>) -> Self {
        let mut offsets = vec![0];
        for (row, columns) in columns.iter().enumerate() {
            offsets.push(offsets[row] + columns.len());
        }
        Self { columns, offsets }
    }

    /// The band around a `path` whose positions each stand for `scale` sentences.
    fn around(path: &[Step], scale: usize, sources: usize, targets: usize) -> Self {
        let mut firsts = vec![targets; sources + 1];
        let mut lasts = vec![0; sources + 1];
        for step in path {
            let top = (step.sources.start * scale).saturating_sub(MARGIN);
            let bottom = (step.sources.end * scale + MARGIN).min(sources);
            for row in top..=bottom {
                firsts[row] = firsts[row].min((step.targets.start * scale).saturating_sub(MARGIN));
                lasts[row] = lasts[row].max((step.targets.end * scale + MARGIN).min(targets));
            }
        }
        Self::new(firsts.into_iter().zip(lasts).map(|(first, last)| first..last + 1).collect())
    }

    /// The number of cells.
    pub fn size(&self) -> usize {
        self.offsets[self.columns.len()]
    }

    /// The cell at which both texts have ended.
    pub fn end(&self) -> (usize, usize) {
        let row = self.columns.len() - 1;
        (row, self.columns[row].end - 1)
    }

    /// All cells, in the order of their indices.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        let rows = self.columns.iter().enumerate();
        rows.flat_map(|(row, columns)| columns.clone().map(move |column| (row, column)))
    }

    /// A cell's index. `None` if it lies outside the band.
    pub fn index(&self, row: usize, column: usize) -> Option<usize> {
        let columns = self.columns.get(row).filter(|columns| columns.contains(&column))?;
        Some(self.offsets[row] + column - columns.start)
    }
}

/// The path with the most similar pairs. That of two long texts is looked for around the path of their halves.
fn rough_path(
    sources: &[Vec<f32>],
    targets: &[Vec<f32>],
    keep_going: &dyn Fn() -> bool,
) -> Option<Vec<Step>> {
    let band = if sources.len().saturating_mul(targets.len()) <= MAX_WHOLE_GRID {
        Band::new(vec![0..targets.len() + 1; sources.len() + 1])
    } else {
        let coarse = rough_path(&halved(sources), &halved(targets), keep_going)?;
        Band::around(&coarse, 2, sources.len(), targets.len())
    };
    // A gap is free, however long. Squaring lets a few true pairs outweigh many that are alike by chance.
    let score = |from: Range<usize>, to: Range<usize>| {
        if from.is_empty() || to.is_empty() {
            return 0.0;
        }
        dot(&sources[from.start], &targets[to.start]).max(0.0).powi(2)
    };
    Some(Lattice::new(&band, &ROUGH_SHAPES, score, keep_going)?.best_path())
}
