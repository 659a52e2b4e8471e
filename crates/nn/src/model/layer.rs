//! One layer: self-attention, cross-attention in a decoder that has a source, and a feed-forward block.

use candle_core::Tensor;

use super::Weights;
use crate::ops::{AttentionPlan, Linear, Memory, Norm, Places, Rotation, activate, add};
use crate::spec::{AttentionNames, StackSpec};
use crate::{Backend, Result};

pub(super) struct Layer {
    self_attention: Block,
    /// For each head's query and key.
    head_norms: Option<[Norm; 2]>,
    has_window: bool,
    /// With the projection of the source to keys and values.
    cross_attention: Option<(Block, Linear)>,
    feed_forward: Block,
}

/// Two projections around some operation, with a norm and a residual connection.
struct Block {
    norm: Norm,
    input: Linear,
    output: Linear,
    output_norm: Option<Norm>,
}

/// What the layers of one step share.
pub(super) struct Step<'a> {
    pub backend: &'a Backend,
    pub spec: &'a StackSpec,
    pub rotation: Option<Rotation>,
    pub own: AttentionPlan<'a>,
    pub own_in_window: Option<AttentionPlan<'a>>,
    pub cross: Option<AttentionPlan<'a>>,
    /// Where a decoder keeps the new tokens.
    pub places: Option<Places<'a>>,
}

impl Layer {
    pub fn load(weights: &Weights, spec: &StackSpec, index: usize) -> Result<Self> {
        let path = |name: &String| format!("{}.{index}.{name}", spec.names.layers);
        let norm = |name: &String, width: usize| weights.norm(&path(name), width, spec);
        let output_norm =
            |name: &Option<String>| name.as_ref().map(|name| norm(name, spec.width)).transpose();
        let linear = |modules: &[(&String, usize)], inputs: usize, has_bias: bool| {
            let modules: Vec<_> = modules.iter().map(|&(name, outputs)| (path(name), outputs)).collect();
            weights.linear(&modules, inputs, has_bias)
        };
        let (query_width, key_width) = (spec.heads.total_width(), spec.heads.total_key_width());
        let attention = |names: &AttentionNames, inputs: &[(&String, usize)]| -> Result<Block> {
            Ok(Block {
                norm: norm(&names.norm, spec.width)?,
                input: linear(inputs, spec.width, spec.biases.attention_inputs)?,
                output: linear(&[(&names.output, spec.width)], query_width, spec.biases.attention_output)?,
                output_norm: output_norm(&names.output_norm)?,
            })
        };
        let cross_attention = |names: &AttentionNames| -> Result<_> {
            let memory = [(&names.key, key_width), (&names.value, key_width)];
            Ok((
                attention(names, &[(&names.query, query_width)])?,
                linear(&memory, spec.width, spec.biases.attention_inputs)?,
            ))
        };
        let head_norms = |[query, key]: &[String; 2]| -> Result<_> {
            Ok([norm(query, spec.heads.width)?, norm(key, spec.heads.width)?])
        };
        let (own, dense) = (&spec.names.self_attention, &spec.names.feed_forward);
        let dense_inputs: Vec<_> = dense.inputs.iter().map(|name| (name, spec.feed_forward_width)).collect();
        Ok(Self {
            self_attention: attention(
                own,
                &[(&own.query, query_width), (&own.key, key_width), (&own.value, key_width)],
            )?,
            head_norms: own.head_norms.as_ref().map(head_norms).transpose()?,
            has_window: spec.window.as_ref().is_some_and(|window| window.layers.contains(&index)),
            cross_attention: spec.names.cross_attention.as_ref().map(cross_attention).transpose()?,
            feed_forward: Block {
                norm: norm(&dense.norm, spec.width)?,
                input: linear(&dense_inputs, spec.width, spec.biases.feed_forward)?,
                output: linear(
                    &[(&dense.output, spec.width)],
                    spec.feed_forward_width,
                    spec.biases.feed_forward,
                )?,
                output_norm: output_norm(&dense.output_norm)?,
            },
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
        past: Option<&mut Memory>,
        source: Option<&Memory>,
    ) -> Result<Tensor> {
        let StackSpec { heads, feed_forward_width, activation, .. } = *step.spec;
        let mut states = self.self_attention.apply(step, states, |projected| {
            let (queries, memory) = self.queries_and_memory(step, projected)?;
            let plan = step.own_in_window.as_ref().filter(|_| self.has_window).unwrap_or(&step.own);
            let Some((past, places)) = past.zip(step.places.as_ref()) else {
                return plan.attend(&queries, &memory, heads);
            };
            past.keep(&memory, places)?;
            plan.attend_to_kept(&queries, past, heads)
        })?;
        if let (Some((block, _)), Some(plan), Some(source)) = (&self.cross_attention, &step.cross, source) {
            states = block.apply(step, &states, |queries| plan.attend_to_kept(queries, source, heads))?;
        }
        self.feed_forward
            .apply(step, &states, |inner| activate(step.backend, inner, feed_forward_width, activation))
    }

    fn queries_and_memory(&self, step: &Step, projected: &Tensor) -> Result<(Tensor, Tensor)> {
        let heads = step.spec.heads;
        let (query_width, key_width) = (heads.total_width(), heads.total_key_width());
        let (mut queries, memory) =
            (projected.narrow(1, 0, query_width)?, projected.narrow(1, query_width, 2 * key_width)?);
        let Some(rotation) = &step.rotation else { return Ok((queries, memory)) };
        let (mut keys, values) = (memory.narrow(1, 0, key_width)?, memory.narrow(1, key_width, key_width)?);
        for (norm, part) in self.head_norms.iter().flatten().zip([&mut queries, &mut keys]) {
            *part = norm.apply(step.backend, &part.reshape(((), heads.width))?)?.reshape(part.shape())?;
        }
        let keys = rotation.apply(step.backend, &keys)?;
        Ok((rotation.apply(step.backend, &queries)?, Tensor::cat(&[keys, values.contiguous()?], 1)?))
    }
}

impl Block {
    fn apply(
        &self,
        step: &Step,
        states: &Tensor,
        inner: impl FnOnce(&Tensor) -> Result<Tensor>,
    ) -> Result<Tensor> {
        let change = |input: &Tensor| {
            let output = self.output.apply(&inner(&self.input.apply(input)?)?)?;
            self.output_norm.as_ref().map_or(Ok(output.clone()), |norm| norm.apply(step.backend, &output))
        };
        if step.spec.norms_first {
            add(step.backend, states, &change(&self.norm.apply(step.backend, states)?)?)
        } else {
            self.norm.apply(step.backend, &add(step.backend, states, &change(states)?)?)
        }
    }
}
