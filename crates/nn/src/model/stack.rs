//! An encoder or a decoder: an embedding and its layers.

use candle_core::Tensor;

use super::Weights;
use super::embedding::{Embedding, distance_bias};
use super::layer::{Layer, Step};
use super::past::Past;
use crate::kernels::attention::DistanceBias;
use crate::ops::{AttentionPlan, Group, Norm, Reach, Rotation};
use crate::spec::{Positions, StackSpec};
use crate::{Backend, Error, KeepGoing, Result};

pub(crate) struct Stack {
    pub backend: Backend,
    spec: StackSpec,
    is_causal: bool,
    embedding: Embedding,
    distance_bias: Option<DistanceBias>,
    layers: Vec<Layer>,
    final_norm: Option<Norm>,
}

/// The new tokens of one sequence.
pub(crate) struct Feed<'a> {
    pub tokens: &'a [u32],
    /// The rows of the whole sequence in the layers' [`Past`], the new tokens included.
    pub rows: &'a [u32],
    /// Which of the [`Sources`] it translates.
    pub source: usize,
}

/// Encoded sentences, as a decoder reads them.
#[derive(Default)]
pub(crate) struct Sources {
    /// Keys and values, for each layer.
    memories: Vec<Tensor>,
    rows: Vec<Vec<u32>>,
}

impl Stack {
    pub fn load(weights: &Weights, spec: &StackSpec, is_causal: bool) -> Result<Self> {
        if !spec.heads.count.is_multiple_of(spec.heads.key_count) {
            return Err(Error::Unsupported(
                "the config's key heads do not divide its attention heads".into(),
            ));
        }
        Ok(Self {
            backend: weights.backend.clone(),
            spec: spec.clone(),
            is_causal,
            embedding: Embedding::load(weights, spec)?,
            distance_bias: distance_bias(weights, spec, is_causal)?,
            layers: (0..spec.layers).map(|index| Layer::load(weights, spec, index)).collect::<Result<_>>()?,
            final_norm: spec
                .names
                .final_norm
                .as_ref()
                .map(|name| weights.norm(name, spec.width, spec))
                .transpose()?,
        })
    }

    /// The states of all tokens, one sequence after the other.
    pub fn encode(&self, sequences: &[&[u32]], keep_going: KeepGoing) -> Result<Tensor> {
        let rows = consecutive_rows(sequences);
        let feeds: Vec<Feed> =
            sequences.iter().zip(&rows).map(|(tokens, rows)| Feed { tokens, rows, source: 0 }).collect();
        self.apply(&feeds, &mut [], &Sources::default(), keep_going)
    }

    /// Prepares what an encoder made of `sequences` for this decoder.
    pub fn remember_sources(&self, sequences: &[&[u32]], encoded: &Tensor) -> Result<Sources> {
        let memories =
            self.layers.iter().filter_map(|layer| layer.remember_source(encoded)).collect::<Result<_>>()?;
        Ok(Sources { memories, rows: consecutive_rows(sequences) })
    }

    pub fn empty_past(&self) -> Vec<Past> {
        self.layers.iter().map(|_| Past::default()).collect()
    }

    /// The states of the new tokens. An encoder has no `past`.
    pub fn apply(
        &self,
        feeds: &[Feed],
        past: &mut [Past],
        sources: &Sources,
        keep_going: KeepGoing,
    ) -> Result<Tensor> {
        let tokens: Vec<u32> = feeds.iter().flat_map(|feed| feed.tokens).copied().collect();
        if let Some(token) = tokens.iter().find(|&&token| token as usize >= self.spec.vocabulary) {
            return Err(Error::Unsupported(format!(
                "its tokenizer gives token {token}, which its weights do not have"
            )));
        }
        let positions: Vec<u32> = feeds
            .iter()
            .flat_map(|feed| (feed.rows.len() - feed.tokens.len()) as u32..feed.rows.len() as u32)
            .collect();
        let step = self.plan(feeds, &positions, sources)?;
        let mut states = self.embedding.apply(&self.backend, &tokens, &positions)?;
        for (index, layer) in self.layers.iter().enumerate() {
            if !keep_going() {
                return Err(Error::Cancelled);
            }
            states = layer.apply(&step, &states, past.get_mut(index), sources.memories.get(index))?;
        }
        self.final_norm.as_ref().map_or(Ok(states.clone()), |norm| norm.apply(&self.backend, &states))
    }

    fn plan<'a>(&'a self, feeds: &[Feed<'a>], positions: &[u32], sources: &'a Sources) -> Result<Step<'a>> {
        let own: Vec<Group> =
            feeds.iter().map(|feed| Group { queries: feed.tokens.len(), rows: feed.rows }).collect();
        let cross = || {
            let beams = feeds.chunk_by(|a, b| a.source == b.source);
            let group = |beams: &[Feed]| Group {
                queries: beams.iter().map(|feed| feed.tokens.len()).sum(),
                rows: &sources.rows[beams[0].source],
            };
            AttentionPlan::new(&self.backend, &beams.map(group).collect::<Vec<_>>(), Reach::Everything, None)
        };
        let own = |reach| AttentionPlan::new(&self.backend, &own, reach, self.distance_bias.as_ref());
        let window = self
            .spec
            .window
            .as_ref()
            .filter(|window| feeds.iter().any(|feed| feed.rows.len() > window.tokens));
        let rotation = match &self.spec.positions {
            Positions::Rotary { frequencies, pairs } => {
                Some(Rotation::new(&self.backend, frequencies, *pairs, positions)?)
            }
            _ => None,
        };
        Ok(Step {
            backend: &self.backend,
            spec: &self.spec,
            rotation,
            own: own(if self.is_causal { Reach::Latest(usize::MAX) } else { Reach::Everything })?,
            own_in_window: window.map(|window| own(Reach::Latest(window.tokens))).transpose()?,
            cross: (!sources.memories.is_empty()).then(cross).transpose()?,
        })
    }
}

fn consecutive_rows(sequences: &[&[u32]]) -> Vec<Vec<u32>> {
    let mut rows = 0..;
    sequences.iter().map(|tokens| rows.by_ref().take(tokens.len()).collect()).collect()
}
