//! The notes' vectors. A search compares their signs first, which is many times less to read.

use ndarray::Array2;

/// How many notes are compared in full for each one that is asked for.
const RERANK_FACTOR: usize = 8;

/// The quantised vectors of all notes, for nearest-neighbour search.
pub struct Vectors {
    width: usize,
    /// Each note's vector, scaled to fill a byte for each value.
    values: Vec<i8>,
    lengths: Vec<f32>,
    /// The mean vector. Signs are taken relative to it, as sentence vectors all lean one way.
    mean: Vec<f32>,
    signs: Vec<u64>,
}

impl Vectors {
    /// Quantises a vector to its stored form, a byte for each value.
    pub fn to_bytes(vector: &[f32]) -> Vec<u8> {
        let largest = vector.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
        vector.iter().map(|value| ((127.0 * value / largest).round() as i8).cast_unsigned()).collect()
    }

    /// Builds the index from the stored vectors of all notes, in the notes' order.
    pub fn new<'a>(stored: impl Iterator<Item = &'a [u8]>, width: usize) -> Self {
        let values: Vec<i8> = stored
            .flat_map(|bytes| bytes.iter().chain(std::iter::repeat(&0)).take(width))
            .map(|byte| byte.cast_signed())
            .collect();
        let length =
            |row: &[i8]| row.iter().map(|&value| f32::from(value).powi(2)).sum::<f32>().sqrt().max(1.0);
        let mut vectors = Self {
            width,
            lengths: values.chunks(width).map(length).collect(),
            values,
            mean: vec![0.0; width],
            signs: Vec::new(),
        };
        let count = vectors.lengths.len();
        let mut mean = vec![0.0; width];
        for note in 0..count {
            for (mean, value) in mean.iter_mut().zip(vectors.row(note)) {
                *mean += value / count as f32;
            }
        }
        vectors.mean = mean;
        vectors.signs =
            (0..count).flat_map(|note| vectors.signs_of(&vectors.row(note).collect::<Vec<_>>())).collect();
        vectors
    }

    fn row(&self, note: usize) -> impl Iterator<Item = f32> {
        self.values[note * self.width..][..self.width]
            .iter()
            .map(move |&value| f32::from(value) / self.lengths[note])
    }

    fn signs_of(&self, vector: &[f32]) -> Vec<u64> {
        let bits = |(values, means): (&[f32], &[f32])| {
            values.iter().zip(means).fold(0, |bits, (value, mean)| bits << 1 | u64::from(value > mean))
        };
        vector.chunks(64).zip(self.mean.chunks(64)).map(bits).collect()
    }

    pub(super) fn matrix(&self, notes: &[usize]) -> Array2<f32> {
        let values = notes.iter().flat_map(|&note| self.row(note)).collect();
        Array2::from_shape_vec((notes.len(), self.width), values).unwrap_or_default()
    }

    /// The number of notes.
    pub fn count(&self) -> usize {
        self.lengths.len()
    }

    /// The cosine of a note's vector with `query`, which is of unit length.
    pub(super) fn cosine(&self, note: usize, query: &[f32]) -> f32 {
        self.row(note).zip(query).map(|(a, b)| a * b).sum()
    }

    /// The mean of the query's cosines with all notes. It differs from one encoder to the next, and says
    /// nothing of any note.
    pub fn usual_cosine(&self, query: &[f32]) -> f32 {
        self.mean.iter().zip(query).map(|(a, b)| a * b).sum()
    }

    pub(super) fn nearest(&self, query: &[f32], limit: usize) -> Vec<usize> {
        let mut near = hamming_distances(&self.signs, &self.signs_of(query));
        if near.len() > RERANK_FACTOR * limit {
            near.select_nth_unstable(RERANK_FACTOR * limit);
        }
        let mut ranked: Vec<(f32, usize)> = near
            .iter()
            .take(RERANK_FACTOR * limit)
            .map(|&both| both as u32 as usize)
            .map(|note| (self.cosine(note, query), note))
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(limit).map(|(_, note)| note).collect()
    }
}

/// For each note, the number of signs that differ from `own` in the upper half, and its index in the lower.
#[multiversion::multiversion(targets("x86_64+popcnt"))]
fn hamming_distances(signs: &[u64], own: &[u64]) -> Vec<u64> {
    let mut hamming_distances = Vec::with_capacity(signs.len() / own.len().max(1));
    for (note, theirs) in (0..).zip(signs.chunks(own.len().max(1))) {
        let differing: u32 = theirs.iter().zip(own).map(|(a, b)| (a ^ b).count_ones()).sum();
        hamming_distances.push(u64::from(differing) << 32 | note);
    }
    hamming_distances
}
