//! Attention for a batch of sequences of unequal length.
//!
//! Keys and values lie in one matrix, and each sequence lists its rows. So beams share their common past
//! and their source, and nothing is copied when a beam is replaced or a sentence ends.

use std::iter;

use candle_core::{DType, Tensor};

use super::{map_rows, with_rows};
use crate::kernels::attention::{self as kernels, DistanceBias, Sight};
use crate::spec::Heads;
use crate::{Backend, Result};

/// Consecutive queries that attend to one sequence.
#[derive(Clone, Copy)]
pub(crate) struct Group<'a> {
    pub queries: usize,
    /// The sequence's rows among the keys and values. In self-attention the queries are its last tokens.
    pub rows: &'a [u32],
}

/// Which queries see which keys. One plan serves every layer of a step.
pub(crate) enum AttentionPlan<'a> {
    Ragged { sights: Vec<Sight<'a>>, bias: Option<&'a DistanceBias> },
    Padded(Padded),
}

/// The groups brought to one size, for batched matrix products.
pub(crate) struct Padded {
    groups: usize,
    query_rows: Tensor,
    key_rows: Tensor,
    /// The distance bias, and minus infinity for each key that a query may not see.
    mask: Tensor,
    /// The rows of the padded result that are real queries.
    output_rows: Tensor,
}

impl<'a> Group<'a> {
    fn sights(self, is_causal: bool) -> impl Iterator<Item = Sight<'a>> {
        let first = self.rows.len().saturating_sub(self.queries);
        (first..first + self.queries).map(move |position| Sight {
            rows: if is_causal { &self.rows[..=position] } else { self.rows },
            position,
        })
    }
}

impl<'a> AttentionPlan<'a> {
    pub fn new(
        backend: &Backend,
        groups: &[Group<'a>],
        is_causal: bool,
        bias: Option<&'a DistanceBias>,
    ) -> Result<Self> {
        Ok(if backend.uses_kernels {
            Self::Ragged { sights: groups.iter().flat_map(|group| group.sights(is_causal)).collect(), bias }
        } else {
            Self::Padded(Padded::new(backend, groups, is_causal, bias)?)
        })
    }

    /// A row of `memory` holds a token's keys and then its values.
    pub fn attend(&self, queries: &Tensor, memory: &Tensor, heads: Heads) -> Result<Tensor> {
        match self {
            Self::Ragged { sights, bias } => map_rows(queries, heads.total_width(), |queries| {
                with_rows(memory, |memory| kernels::attend(queries, memory, sights, heads, *bias))
            }),
            Self::Padded(padded) => padded.attend(queries, memory, heads),
        }
    }
}

impl Padded {
    fn new(
        backend: &Backend,
        groups: &[Group],
        is_causal: bool,
        bias: Option<&DistanceBias>,
    ) -> Result<Self> {
        let queries = groups.iter().map(|group| group.queries).max().unwrap_or(0);
        let keys = groups.iter().map(|group| group.rows.len()).max().unwrap_or(0);
        let heads = bias.map_or(1, |bias| bias.heads);
        let (mut query_rows, mut key_rows, mut output_rows, mut mask) = (vec![], vec![], vec![], vec![]);
        for group in groups {
            let (real, padded) = (output_rows.len() as u32, query_rows.len() as u32);
            output_rows.extend((padded..).take(group.queries));
            query_rows.extend((real..).take(group.queries).chain(iter::repeat(real)).take(queries));
            key_rows.extend(group.rows.iter().cycle().take(keys));
            let sights: Vec<Sight> = group.sights(is_causal).collect();
            for head in 0..heads {
                for sight in sights.iter().cycle().take(queries) {
                    let seen = (0..sight.rows.len())
                        .map(|key| bias.map_or(0.0, |bias| bias.between(sight.position, key)[head]));
                    mask.extend(seen.chain(iter::repeat(f32::NEG_INFINITY)).take(keys));
                }
            }
        }
        Ok(Self {
            groups: groups.len(),
            query_rows: Tensor::new(query_rows, &backend.device)?,
            key_rows: Tensor::new::<Vec<u32>>(key_rows, &backend.device)?,
            mask: Tensor::from_vec(mask, (groups.len(), heads, queries, keys), &backend.device)?,
            output_rows: Tensor::new(output_rows, &backend.device)?,
        })
    }

    fn attend(&self, queries: &Tensor, memory: &Tensor, heads: Heads) -> Result<Tensor> {
        let by_head = |rows: Tensor| {
            rows.reshape((self.groups, (), heads.count, heads.width))?.transpose(1, 2)?.contiguous()
        };
        let queries = by_head(queries.contiguous()?.index_select(&self.query_rows, 0)?)?;
        let memory = memory.contiguous()?.index_select(&self.key_rows, 0)?;
        let half = memory.dim(1)? / 2;
        let (keys, values) = (by_head(memory.narrow(1, 0, half)?)?, by_head(memory.narrow(1, half, half)?)?);
        let scores = (queries.matmul(&keys.t()?)?.to_dtype(DType::F32)? * f64::from(heads.scale))?;
        let weights = candle_nn::ops::softmax_last_dim(&scores.broadcast_add(&self.mask)?)?;
        let mixed = weights.to_dtype(values.dtype())?.matmul(&values)?.transpose(1, 2)?;
        Ok(mixed.reshape(((), heads.total_width()))?.index_select(&self.output_rows, 0)?)
    }
}
