//! Sentence vectors, as LaBSE (<https://arxiv.org/abs/2007.01852>) and other Sentence-BERT models make them.

use std::path::Path;

use candle_core::{DType, Tensor};

use crate::checkpoint::Checkpoint;
use crate::length_order::in_sorted_batches;
use crate::model::{Stack, Weights};
use crate::ops::Linear;
use crate::{Backend, KeepGoing, ModelFiles, Result, Tokenizer, families};

/// LaBSE's own limit. A vector stands for the start of a longer text.
const MOST_TOKENS: usize = 256;
const BATCH: usize = 32;

pub struct SentenceEncoder {
    tokenizer: Tokenizer,
    stack: Stack,
    width: usize,
    /// LaBSE projects its first token. A model without a projection takes the mean of all.
    projection: Option<Linear>,
}

impl SentenceEncoder {
    pub fn load(folder: &Path, backend: &Backend, keep_going: KeepGoing) -> Result<Self> {
        let files = ModelFiles::open(folder)?;
        let (spec, dense) = (families::encoder(&files)?, folder.join("2_Dense"));
        let projection = || {
            Weights::new(&Checkpoint::in_folder(&dense)?, backend, keep_going).linear(
                &[("linear".into(), spec.width)],
                spec.width,
                true,
            )
        };
        Ok(Self {
            tokenizer: Tokenizer::load(&files)?,
            stack: Stack::load(&Weights::new(&files.checkpoint()?, backend, keep_going), &spec, false)?,
            width: spec.width,
            projection: dense.exists().then(projection).transpose()?,
        })
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// A vector of unit length for each text.
    pub fn embed(&self, texts: &[&str], keep_going: KeepGoing) -> Result<Vec<Vec<f32>>> {
        let [start, end] = [["[CLS]", "<s>"], ["[SEP]", "</s>"]]
            .map(|names| names.into_iter().find_map(|name| self.tokenizer.id(name)));
        let framed = |text: &&str| -> Result<Vec<u32>> {
            Ok(start
                .into_iter()
                .chain(self.tokenizer.encode(text)?.into_iter().take(MOST_TOKENS - 2))
                .chain(end)
                .collect())
        };
        let sequences = texts.iter().map(framed).collect::<Result<Vec<_>>>()?;
        in_sorted_batches(&sequences, BATCH, Vec::len, |batch| {
            let batch: Vec<&[u32]> = batch.iter().map(|tokens| tokens.as_slice()).collect();
            let vectors = self.pool(&self.stack.encode(&batch, keep_going)?, &batch)?;
            Ok(vectors.broadcast_div(&vectors.sqr()?.sum_keepdim(1)?.sqrt()?)?.to_vec2()?)
        })
    }

    fn pool(&self, states: &Tensor, batch: &[&[u32]]) -> Result<Tensor> {
        let starts = batch.iter().scan(0, |next, tokens| Some(std::mem::replace(next, *next + tokens.len())));
        let Some(projection) = &self.projection else {
            let mean = |(start, tokens): (usize, &&[u32])| {
                states.narrow(0, start, tokens.len())?.to_dtype(DType::F32)?.mean(0)
            };
            return Ok(Tensor::stack(
                &starts.zip(batch).map(mean).collect::<candle_core::Result<Vec<_>>>()?,
                0,
            )?);
        };
        let starts = Tensor::from_iter(starts.map(|start| start as u32), states.device())?;
        Ok(projection.apply(&states.index_select(&starts, 0)?)?.to_dtype(DType::F32)?.tanh()?)
    }
}
