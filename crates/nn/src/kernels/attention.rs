//! Attention without padding: each query reads only the rows that it may see.

use super::Rows;
use super::math::{dot, exp, largest, sum};
use super::threads::for_each_row;
use crate::spec::Heads;

/// What one query may see.
#[derive(Clone, Copy)]
pub(crate) struct Sight<'a> {
    /// Rows of the keys and values, in the order of their positions.
    pub rows: &'a [u32],
    /// The position of the first of `rows`.
    pub first: usize,
    /// The query's own position.
    pub position: usize,
}

/// A bias on the attention score, for each head and each distance from a query to a key.
pub(crate) struct DistanceBias {
    /// A row of heads for each distance from `-farthest` to `farthest`.
    pub table: Vec<f32>,
    pub heads: usize,
    pub farthest: usize,
}

impl DistanceBias {
    #[inline(always)]
    pub fn between(&self, query: usize, key: usize) -> &[f32] {
        let row = (key + self.farthest).saturating_sub(query).min(2 * self.farthest);
        &self.table[row * self.heads..][..self.heads]
    }
}

/// A row of `memory` holds a token's keys and then its values.
pub(crate) fn attend(
    queries: Rows,
    memory: Rows,
    sights: &[Sight],
    heads: Heads,
    bias: Option<&DistanceBias>,
) -> Vec<f32> {
    let mut output = vec![0.0; queries.count * queries.width];
    let work = sights.last().map_or(0, |sight| sight.rows.len()) * memory.width;
    for_each_row(&mut output, queries.width, work, |row, output| {
        attend_once(queries.row(row), memory, sights[row], heads, bias, output);
    });
    output
}

vectorised! {
    fn attend_once(query: &[f32], memory: Rows, sight: Sight, heads: Heads, bias: Option<&DistanceBias>, output: &mut [f32]) {
        let seen = sight.rows.len();
        let half = memory.width / 2;
        let sharing = heads.count / heads.key_count;
        let mut weights = vec![0.0; heads.count * seen];
        for (position, &row) in sight.rows.iter().enumerate() {
            let keys = memory.row(row as usize)[..half].chunks_exact(heads.width);
            let biases = bias.map(|bias| bias.between(sight.position, sight.first + position));
            let mut queries = query.chunks_exact(heads.width).enumerate();
            for key in keys {
                for (head, query) in queries.by_ref().take(sharing) {
                    weights[head * seen + position] = dot(query, key) * heads.scale + biases.map_or(0.0, |biases| biases[head]);
                }
            }
        }
        if let Some(cap) = heads.cap {
            weights.iter_mut().for_each(|weight| *weight = (*weight / cap).tanh() * cap);
        }
        for weights in weights.chunks_exact_mut(seen.max(1)) {
            let top = largest(weights);
            weights.iter_mut().for_each(|weight| *weight = exp(*weight - top));
            let share = 1.0 / sum(weights, |weight| weight);
            weights.iter_mut().for_each(|weight| *weight *= share);
        }
        for (position, &row) in sight.rows.iter().enumerate() {
            let values = memory.row(row as usize)[half..].chunks_exact(heads.width);
            let mut outputs = output.chunks_exact_mut(heads.width).enumerate();
            for value in values {
                for (head, output) in outputs.by_ref().take(sharing) {
                    let weight = weights[head * seen + position];
                    for (output, value) in output.iter_mut().zip(value) {
                        *output += weight * value;
                    }
                }
            }
        }
    }
}
