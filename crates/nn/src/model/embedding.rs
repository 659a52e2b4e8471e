//! Tokens and their positions, as the first layer sees them.

use candle_core::Tensor;

use super::Weights;
use crate::checkpoint::Stored;
use crate::kernels::attention::DistanceBias;
use crate::ops::Norm;
use crate::spec::{Positions, StackSpec};
use crate::{Backend, Result};

pub(super) struct Embedding {
    /// Stays in the file: a batch needs few of its rows, and it can be most of a model.
    tokens: Stored,
    /// What is added at each position.
    positions: Option<Tensor>,
    norm: Option<Norm>,
}

impl Embedding {
    pub fn load(weights: &Weights, spec: &StackSpec) -> Result<Self> {
        let mut positions = match &spec.positions {
            Positions::Learned { table, count } => {
                Some(weights.tensor(&format!("{table}.weight"), &[*count, spec.width])?)
            }
            Positions::Buckets { .. } => None,
        };
        if let (Some(table), Some(positions)) = (&spec.names.sentence_embedding, &mut positions) {
            let name = format!("{table}.weight");
            let count = weights.checkpoint.shape(&name)?.first().copied().unwrap_or(0);
            *positions = positions.broadcast_add(&weights.tensor(&name, &[count, spec.width])?.get(0)?)?;
        }
        let tokens = weights
            .checkpoint
            .get(&format!("{}.weight", spec.names.embedding), &[spec.vocabulary, spec.width])?;
        let norm = spec.names.embedding_norm.as_ref().map(|name| weights.norm(name, spec)).transpose()?;
        Ok(Self { tokens: tokens.clone(), positions, norm })
    }

    pub fn apply(&self, backend: &Backend, tokens: &[u32], positions: &[u32]) -> Result<Tensor> {
        let rows = self.tokens.read_rows(tokens.iter().map(|&token| token as usize..token as usize + 1))?;
        let mut states = rows.to_dtype(backend.dtype())?.to_device(&backend.device)?;
        if let Some(table) = &self.positions {
            states = (states + table.index_select(&Tensor::new(positions, &backend.device)?, 0)?)?;
        }
        self.norm.as_ref().map_or(Ok(states.clone()), |norm| norm.apply(backend, &states))
    }
}

/// T5's relative positions (<https://arxiv.org/abs/1910.10683>), looked up once for every distance.
pub(super) fn distance_bias(
    weights: &Weights,
    spec: &StackSpec,
    is_causal: bool,
) -> Result<Option<DistanceBias>> {
    let Positions::Buckets { table, count, farthest } = &spec.positions else { return Ok(None) };
    let heads = spec.heads.count;
    let by_bucket =
        weights.checkpoint.get(&format!("{table}.weight"), &[*count, heads])?.read()?.to_vec2::<f32>()?;
    // An encoder gives half of its buckets to the keys that follow the query.
    let each_way = if is_causal { *count } else { count / 2 };
    let before = (0..=*farthest).rev().map(|distance| bucket(distance, each_way, *farthest));
    let after = (1..=*farthest).map(|distance| count - each_way + bucket(distance, each_way, *farthest));
    let table = before.chain(after).flat_map(|bucket| by_bucket[bucket].iter().copied()).collect();
    Ok(Some(DistanceBias { table, heads, farthest: *farthest }))
}

/// Near distances have a bucket each, and far ones share buckets that widen logarithmically.
fn bucket(distance: usize, count: usize, farthest: usize) -> usize {
    let exact = count / 2;
    if distance < exact {
        return distance;
    }
    let share = (distance as f32 / exact as f32).ln() / (farthest as f64 / exact as f64).ln() as f32;
    exact.saturating_add((share * (count - exact) as f32) as usize).min(count.saturating_sub(1))
}
