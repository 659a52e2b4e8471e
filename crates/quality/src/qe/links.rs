//! Which words of a translation belong to a span of its source.

use std::ops::Range;

use super::reading::{Reading, Word, dot};

/// Two readings, with the likeness of each word of the one to each of the other.
pub struct Links {
    source: Vec<Range<usize>>,
    /// Each word of the translation: where it begins, and its share in each word of the source.
    translation: Vec<(usize, Vec<f32>)>,
}

/// Of the softmax that turns likeness into shares.
const SHARPNESS: f32 = 20.0;

impl Links {
    pub fn new(source: &Reading, translation: &Reading) -> Self {
        let odds = |a: &Word, b: &Word| {
            (SHARPNESS * (dot(&a.states[0], &b.states[0]) + dot(&a.states[1], &b.states[1])) / 2.0).exp()
        };
        let mut table: Vec<Vec<f32>> =
            translation.words.iter().map(|b| source.words.iter().map(|a| odds(a, b)).collect()).collect();
        // Each word of the source has one say, so that none draws all of the translation to itself.
        for column in 0..source.words.len() {
            let total: f32 = table.iter().map(|row| row[column]).sum();
            table.iter_mut().for_each(|row| row[column] /= total);
        }
        Self {
            source: source.words.iter().map(|word| word.place.start..word.place.end).collect(),
            translation: translation.words.iter().map(|word| word.place.start).zip(table).collect(),
        }
    }

    /// How far the word that begins at `start` belongs to `span` and not to the rest, from -1 to 1. None for a
    /// word that the encoder did not read.
    pub fn leaning(&self, span: &Range<usize>, start: usize) -> Option<f32> {
        let (_, shares) = self.translation.iter().find(|(known, _)| *known == start)?;
        let is_inside = |word: &Range<usize>| word.start < span.end && span.start < word.end;
        let signed =
            self.source.iter().zip(shares).map(|(word, share)| if is_inside(word) { *share } else { -share });
        Some(signed.sum::<f32>() / shares.iter().sum::<f32>().max(0.2))
    }
}
