//! Sentence vectors, as LaBSE (<https://arxiv.org/abs/2007.01852>) makes them.

use std::path::Path;

use candle_core::{DType, Tensor};

use crate::checkpoint::Checkpoint;
use crate::decode::in_sorted_batches;
use crate::model::{Stack, Weights};
use crate::ops::Linear;
use crate::{Backend, KeepGoing, ModelFiles, Result, Tokenizer, families};

/// LaBSE's own limit. A vector stands for the start of a longer text.
const MOST_TOKENS: usize = 256;
const BATCH: usize = 32;

pub struct SentenceEncoder {
    tokenizer: Tokenizer,
    stack: Stack,
    projection: Linear,
}

impl SentenceEncoder {
    pub fn load(folder: &Path, backend: &Backend, keep_going: KeepGoing) -> Result<Self> {
        let files = ModelFiles::open(folder)?;
        let spec = families::encoder(&files)?;
        let (body, dense) = (files.checkpoint()?, Checkpoint::in_folder(&folder.join("2_Dense"))?);
        let weights = |checkpoint| Weights::new(checkpoint, backend, keep_going);
        Ok(Self {
            tokenizer: Tokenizer::load(&files)?,
            stack: Stack::load(&weights(&body), &spec, false)?,
            projection: weights(&dense).linear(&[("linear".into(), spec.width)], spec.width, true)?,
        })
    }

    /// A vector of unit length for each text.
    pub fn embed(&self, texts: &[&str], keep_going: KeepGoing) -> Result<Vec<Vec<f32>>> {
        let framed = |text: &&str| -> Result<Vec<u32>> {
            let tokens = self.tokenizer.encode(text)?.into_iter().take(MOST_TOKENS - 2);
            Ok(self
                .tokenizer
                .id("[CLS]")
                .into_iter()
                .chain(tokens)
                .chain(self.tokenizer.id("[SEP]"))
                .collect())
        };
        let sequences = texts.iter().map(framed).collect::<Result<Vec<_>>>()?;
        in_sorted_batches(&sequences, BATCH, Vec::len, |batch| {
            let batch: Vec<&[u32]> = batch.iter().map(|tokens| tokens.as_slice()).collect();
            let states = self.stack.encode(&batch, keep_going)?;
            let starts = batch
                .iter()
                .scan(0, |next, tokens| Some(std::mem::replace(next, *next + tokens.len() as u32)));
            let first_tokens = states.index_select(&Tensor::from_iter(starts, states.device())?, 0)?;
            let vectors = self.projection.apply(&first_tokens)?.to_dtype(DType::F32)?.tanh()?;
            Ok(vectors.broadcast_div(&vectors.sqr()?.sum_keepdim(1)?.sqrt()?)?.to_vec2()?)
        })
    }
}
