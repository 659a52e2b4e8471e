//! An encoder or a decoder: an embedding and its layers.

use candle_core::Tensor;

use super::embedding::{Embedding, distance_bias};
use super::layer::{Layer, Step};
use super::{Cache, Weights};
use crate::kernels::attention::DistanceBias;
use crate::ops::{AttentionPlan, Group, Norm, Places, Reach, Rotation};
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
    /// The rows of the whole sequence in the past's [`Cache`], the new tokens included.
    pub rows: &'a [u32],
    /// The rows of what it translates, in the sources' [`Cache`].
    pub source: &'a [u32],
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
        self.encode_watched(sequences, keep_going, |_, _| Ok(()))
    }

    /// `watch` is given each depth with its states, from 0 for the embedding.
    pub fn encode_watched(
        &self,
        sequences: &[&[u32]],
        keep_going: KeepGoing,
        watch: impl FnMut(usize, &Tensor) -> Result<()>,
    ) -> Result<Tensor> {
        let mut free_rows = 0..;
        let rows: Vec<Vec<u32>> =
            sequences.iter().map(|tokens| free_rows.by_ref().take(tokens.len()).collect()).collect();
        let feeds: Vec<Feed> =
            sequences.iter().zip(&rows).map(|(tokens, rows)| Feed { tokens, rows, source: &[] }).collect();
        self.run(&feeds, None, keep_going, watch)
    }

    /// Keeps what an encoder made, as this decoder reads it.
    pub fn remember_sources(&self, encoded: &Tensor, rows: &[u32], sources: &mut Cache) -> Result<()> {
        let places = Places::new(&self.backend, rows, 2 * self.spec.heads.total_key_width())?;
        for (layer, memory) in self.layers.iter().zip(&mut sources.layers) {
            layer.remember_source(encoded).map(|new| memory.keep(&new?, &places)).transpose()?;
        }
        Ok(())
    }

    pub fn empty_cache(&self) -> Cache {
        Cache::new(&self.backend, self.layers.len())
    }

    /// The size of a token's row in all layers of a [`Cache`], on a GPU.
    pub fn cached_bytes(&self) -> usize {
        self.layers.len() * 2 * self.spec.heads.total_key_width() * self.backend.dtype().size_in_bytes()
    }

    /// The states of a decoder's new tokens, given the caches of its past and of its sources.
    pub fn apply(
        &self,
        feeds: &[Feed],
        caches: (&mut Cache, &Cache),
        keep_going: KeepGoing,
    ) -> Result<Tensor> {
        self.run(feeds, Some(caches), keep_going, |_, _| Ok(()))
    }

    fn run(
        &self,
        feeds: &[Feed],
        mut caches: Option<(&mut Cache, &Cache)>,
        keep_going: KeepGoing,
        mut watch: impl FnMut(usize, &Tensor) -> Result<()>,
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
        let new_rows: Vec<u32> = feeds
            .iter()
            .flat_map(|feed| &feed.rows[feed.rows.len() - feed.tokens.len()..])
            .copied()
            .collect();
        let step = self.plan(feeds, &positions, &new_rows)?;
        let mut states = self.embedding.apply(&self.backend, &tokens, &positions)?;
        for (index, layer) in self.layers.iter().enumerate() {
            if !keep_going() {
                return Err(Error::Cancelled);
            }
            watch(index, &states)?;
            let (past, source) = caches
                .as_mut()
                .map(|(past, sources)| (&mut past.layers[index], &sources.layers[index]))
                .unzip();
            states = layer.apply(&step, &states, past, source)?;
        }
        watch(self.layers.len(), &states)?;
        self.final_norm.as_ref().map_or(Ok(states.clone()), |norm| norm.apply(&self.backend, &states))
    }

    fn plan<'a>(&'a self, feeds: &[Feed<'a>], positions: &[u32], new_rows: &'a [u32]) -> Result<Step<'a>> {
        let own: Vec<Group> =
            feeds.iter().map(|feed| Group { queries: feed.tokens.len(), rows: feed.rows }).collect();
        let cross = || {
            let beams = feeds.chunk_by(|a, b| std::ptr::eq(a.source, b.source));
            let group = |beams: &[Feed<'a>]| Group {
                queries: beams.iter().map(|feed| feed.tokens.len()).sum(),
                rows: beams[0].source,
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
            cross: self.spec.names.cross_attention.is_some().then(cross).transpose()?,
            places: self
                .is_causal
                .then(|| Places::new(&self.backend, new_rows, 2 * self.spec.heads.total_key_width()))
                .transpose()?,
        })
    }
}
