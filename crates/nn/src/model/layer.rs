//! One layer: self-attention, cross-attention in a decoder that has a source, and a feed-forward block.

use candle_core::Tensor;

use super::Weights;
use crate::ops::{AttentionPlan, Linear, Norm, activate};
use crate::spec::{AttentionNames, StackSpec};
use crate::{Backend, Result};

pub(super) struct Layer {
    self_attention: Block,
    /// With the projection of the source to keys and values.
    cross_attention: Option<(Block, Linear)>,
    feed_forward: Block,
}

/// Two projections around some operation, with a norm and a residual connection.
struct Block {
    norm: Norm,
    input: Linear,
    output: Linear,
}

/// What the layers of one step share.
pub(super) struct Step<'a> {
    pub backend: &'a Backend,
    pub spec: &'a StackSpec,
    pub own: AttentionPlan<'a>,
    pub cross: Option<AttentionPlan<'a>>,
}

/// A layer's keys and values for every token that it has been fed, in that order.
#[derive(Default)]
pub(crate) struct Past {
    rows: Option<Tensor>,
    filled: usize,
}

impl Layer {
    pub fn load(weights: &Weights, spec: &StackSpec, index: usize) -> Result<Self> {
        let path = |name: &String| format!("{}.{index}.{name}", spec.names.layers);
        let linear = |names: &[&String], outputs: usize, inputs: usize| {
            let modules: Vec<_> = names.iter().map(|name| (path(name), outputs)).collect();
            weights.linear(&modules, inputs, spec.has_biases)
        };
        let block =
            |norm: &String, inputs: &[&String], output: &String, inner_width: usize| -> Result<Block> {
                Ok(Block {
                    norm: weights.norm(&path(norm), spec)?,
                    input: linear(inputs, inner_width, spec.width)?,
                    output: linear(&[output], spec.width, inner_width)?,
                })
            };
        let heads_width = spec.heads.total_width();
        let cross_attention =
            |AttentionNames { norm, query, key, value, output }: &AttentionNames| -> Result<_> {
                Ok((
                    block(norm, &[query], output, heads_width)?,
                    linear(&[key, value], heads_width, spec.width)?,
                ))
            };
        let (own, feed_forward) = (&spec.names.self_attention, &spec.names.feed_forward);
        let inputs: Vec<&String> = feed_forward.inputs.iter().collect();
        Ok(Self {
            self_attention: block(&own.norm, &[&own.query, &own.key, &own.value], &own.output, heads_width)?,
            cross_attention: spec.names.cross_attention.as_ref().map(cross_attention).transpose()?,
            feed_forward: block(&feed_forward.norm, &inputs, &feed_forward.output, spec.feed_forward_width)?,
        })
    }

    /// The keys and values that cross-attention reads at every step.
    pub fn remember_source(&self, encoded: &Tensor) -> Option<Result<Tensor>> {
        self.cross_attention.as_ref().map(|(_, projection)| projection.apply(encoded))
    }

    pub fn apply(
        &self,
        step: &Step,
        states: &Tensor,
        past: Option<&mut Past>,
        source: Option<&Tensor>,
    ) -> Result<Tensor> {
        let StackSpec { heads, feed_forward_width, activation, .. } = *step.spec;
        let mut states = self.self_attention.apply(step, states, |projected| {
            let queries = projected.narrow(1, 0, heads.total_width())?;
            let memory = projected.narrow(1, heads.total_width(), projected.dim(1)? - heads.total_width())?;
            match past {
                Some(past) => step.own.attend(&queries, past.append(&memory)?, heads),
                None => step.own.attend(&queries, &memory, heads),
            }
        })?;
        if let (Some((block, _)), Some(plan), Some(source)) = (&self.cross_attention, &step.cross, source) {
            states = block.apply(step, &states, |queries| plan.attend(queries, source, heads))?;
        }
        self.feed_forward
            .apply(step, &states, |inner| activate(step.backend, inner, feed_forward_width, activation))
    }
}

impl Block {
    fn apply(
        &self,
        step: &Step,
        states: &Tensor,
        inner: impl FnOnce(&Tensor) -> Result<Tensor>,
    ) -> Result<Tensor> {
        let change = |input: &Tensor| self.output.apply(&inner(&self.input.apply(input)?)?);
        if step.spec.norms_first {
            Ok((states + change(&self.norm.apply(step.backend, states)?)?)?)
        } else {
            self.norm.apply(step.backend, &(states + change(states)?)?)
        }
    }
}

impl Past {
    /// The steps that the first allocation has room for.
    const FIRST_STEPS: usize = 32;

    fn append(&mut self, new: &Tensor) -> Result<&Tensor> {
        let (count, width) = new.dims2()?;
        let rows = match self.rows.take() {
            Some(rows) if self.filled + count <= rows.dim(0)? => rows,
            full => {
                let room = (2 * (self.filled + count)).max(count.min(128) * Self::FIRST_STEPS);
                let larger = Tensor::zeros((room, width), new.dtype(), new.device())?;
                if let Some(full) = full {
                    larger.slice_set(&full.narrow(0, 0, self.filled)?, 0, 0)?;
                }
                larger
            }
        };
        rows.slice_set(&new.contiguous()?, 0, self.filled)?;
        self.filled += count;
        Ok(self.rows.insert(rows))
    }
}
