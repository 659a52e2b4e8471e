//! A model that writes text.

use std::path::Path;

use crate::checkpoint::Checkpoint;
use crate::decode::{Beam, Hypothesis, in_sorted_batches};
use crate::model::{Feed, Stack, Weights};
use crate::ops::{Linear, likeliest};
use crate::spec::GeneratorSpec;
use crate::{Backend, Generated, KeepGoing, Request, Result, families};

pub struct Generator {
    spec: GeneratorSpec,
    encoder: Stack,
    decoder: Stack,
    head: Linear,
}

#[derive(Clone, Copy, Debug)]
pub struct Search {
    /// One is greedy search.
    pub beam: usize,
    /// The most requests that are decoded together.
    pub batch: usize,
}

impl Generator {
    pub fn load(folder: &Path, backend: &Backend, keep_going: KeepGoing) -> Result<Self> {
        let checkpoint = Checkpoint::open(folder)?;
        let spec = families::generator(folder, &checkpoint)?;
        let weights = Weights { checkpoint: &checkpoint, backend, keep_going };
        Ok(Self {
            encoder: Stack::load(&weights, &spec.encoder, false)?,
            decoder: Stack::load(&weights, &spec.decoder, true)?,
            head: weights.linear(
                &[(spec.head.clone(), spec.decoder.vocabulary)],
                spec.decoder.width,
                false,
            )?,
            spec,
        })
    }

    pub fn generate(
        &self,
        requests: &[Request],
        search: Search,
        keep_going: KeepGoing,
    ) -> Result<Vec<Generated>> {
        let length = |request: &Request| request.source.len();
        in_sorted_batches(requests, search.batch, length, |batch| {
            self.generate_batch(batch, search.beam.max(1), keep_going)
        })
    }

    fn generate_batch(
        &self,
        requests: &[&Request],
        width: usize,
        keep_going: KeepGoing,
    ) -> Result<Vec<Generated>> {
        let GeneratorSpec { start_token, end_tokens, head_scale, .. } = &self.spec;
        let sequences: Vec<&[u32]> = requests.iter().map(|request| request.source.as_slice()).collect();
        let sources =
            self.decoder.remember_sources(&sequences, &self.encoder.encode(&sequences, keep_going)?)?;
        let mut beams: Vec<Beam> =
            requests.iter().map(|request| Beam::new(request, width, *start_token, end_tokens)).collect();
        let mut past = self.decoder.empty_past();
        let mut free_rows = 0..;
        let choices_needed = Beam::choices_needed(width, end_tokens);
        loop {
            let mut feeds = Vec::new();
            for (source, beam) in beams.iter_mut().enumerate() {
                for Hypothesis { tokens, rows, .. } in &mut beam.running {
                    let tokens = &tokens[rows.len()..];
                    rows.extend(free_rows.by_ref().take(tokens.len()));
                    feeds.push(Feed { tokens, rows, source });
                }
            }
            if feeds.is_empty() {
                return Ok(beams.into_iter().map(Beam::into_best).collect());
            }
            let states = self.decoder.apply(&feeds, &mut past, &sources, keep_going)?;
            let logits = self.head.apply(&(states * *head_scale)?)?;
            let choices = likeliest(&self.decoder.backend, &logits, choices_needed)?;
            let mut choices = choices.chunks(choices_needed);
            for beam in &mut beams {
                beam.advance(choices.by_ref());
            }
        }
    }
}
