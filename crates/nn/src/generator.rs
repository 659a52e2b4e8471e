//! A model that writes text.

use std::ops::RangeFrom;

use candle_core::{DType, Tensor};

use crate::decode::{Beam, Hypothesis, in_sorted_batches};
use crate::model::{Feed, Head, Past, Sources, Stack, Weights};
use crate::ops::likeliest;
use crate::{Backend, Error, Generated, KeepGoing, ModelFiles, Request, Result, families};

pub struct Generator {
    /// With the token that the decoder starts on.
    encoder: Option<(Stack, u32)>,
    decoder: Stack,
    head: Head,
    end_tokens: Vec<u32>,
    most_positions: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Search {
    /// One is greedy search.
    pub beam: usize,
    /// The most requests that are decoded together.
    pub batch: usize,
}

/// A batch on its way through the decoder.
struct Decoding<'a> {
    model: &'a Generator,
    beams: Vec<Beam<'a>>,
    sources: Sources,
    past: Vec<Past>,
    free_rows: RangeFrom<u32>,
    keep_going: KeepGoing<'a>,
}

impl Generator {
    pub fn load(files: &ModelFiles, backend: &Backend, keep_going: KeepGoing) -> Result<Self> {
        let checkpoint = files.checkpoint()?;
        let spec = families::generator(files, &checkpoint)?;
        let weights = Weights::new(&checkpoint, backend, keep_going);
        let encoder = |(spec, start)| Stack::load(&weights, &spec, false).map(|stack| (stack, start));
        Ok(Self {
            encoder: spec.encoder.map(encoder).transpose()?,
            decoder: Stack::load(&weights, &spec.decoder, true)?,
            head: Head::load(&weights, &spec.head, &spec.decoder)?,
            end_tokens: spec.end_tokens,
            most_positions: spec.most_positions,
        })
    }

    /// The most tokens of a source or an output; without an encoder, of both together.
    pub fn most_positions(&self) -> usize {
        self.most_positions
    }

    pub fn generate(
        &self,
        requests: &[Request],
        search: Search,
        keep_going: KeepGoing,
    ) -> Result<Vec<Generated>> {
        let width = search.beam.max(1);
        let choices_needed = Beam::choices_needed(width, &self.end_tokens);
        let decode = |batch: &[&Request]| {
            let mut decoding = Decoding::start(self, batch, width, keep_going)?;
            while let Some(logits) = decoding.step()? {
                let choices = likeliest(&self.decoder.backend, &logits, choices_needed)?;
                let mut choices = choices.chunks(choices_needed);
                for beam in &mut decoding.beams {
                    beam.advance(choices.by_ref());
                }
            }
            Ok(decoding.beams.into_iter().map(Beam::into_best).collect())
        };
        in_sorted_batches(requests, search.batch, |request| request.source.len(), decode)
    }

    /// The logits of the token that follows each request's forced tokens, computed in one batch.
    pub fn next_logits(&self, requests: &[Request]) -> Result<Vec<Vec<f32>>> {
        let logits = Decoding::start(self, &requests.iter().collect::<Vec<_>>(), 1, &|| true)?.step()?;
        Ok(logits.map_or(Ok(Vec::new()), |logits| logits.to_dtype(DType::F32)?.to_vec2())?)
    }
}

impl<'a> Decoding<'a> {
    fn start(
        model: &'a Generator,
        requests: &[&Request],
        width: usize,
        keep_going: KeepGoing<'a>,
    ) -> Result<Self> {
        let sequences: Vec<&[u32]> = requests.iter().map(|request| request.source.as_slice()).collect();
        if let Some(unfit) =
            sequences.iter().find(|source| !(1..=model.most_positions).contains(&source.len()))
        {
            let (length, most) = (unfit.len(), model.most_positions);
            return Err(Error::Unsupported(format!("it takes 1 to {most} tokens, and was given {length}")));
        }
        let beam = |request: &&Request| {
            let start =
                model.encoder.as_ref().map_or(&request.source[..], |(_, start)| std::slice::from_ref(start));
            Beam::new(request, width, start, &model.end_tokens, model.most_positions)
        };
        let (beams, past) = (requests.iter().map(beam).collect(), model.decoder.empty_past());
        let mut decoding =
            Self { model, beams, sources: Sources::default(), past, free_rows: 0.., keep_going };
        match &model.encoder {
            Some((encoder, _)) => {
                decoding.sources =
                    model.decoder.remember_sources(&sequences, &encoder.encode(&sequences, keep_going)?)?;
            }
            None => decoding.read_common_start(&sequences)?,
        }
        Ok(decoding)
    }

    /// Prompts begin with the same instruction, which the decoder need read only once.
    fn read_common_start(&mut self, prompts: &[&[u32]]) -> Result<()> {
        let [first, _, ..] = prompts else { return Ok(()) };
        let in_common = |prompt: &&[u32]| {
            prompt[..prompt.len() - 1].iter().zip(*first).take_while(|(a, b)| a == b).count()
        };
        let tokens = &first[..prompts.iter().map(in_common).min().unwrap_or(0)];
        if !tokens.is_empty() {
            let rows: Vec<u32> = self.free_rows.by_ref().take(tokens.len()).collect();
            let feed = Feed { tokens, rows: &rows, source: 0 };
            self.model.decoder.apply(&[feed], &mut self.past, &self.sources, self.keep_going)?;
            self.beams
                .iter_mut()
                .flat_map(|beam| &mut beam.running)
                .for_each(|each| each.rows.clone_from(&rows));
        }
        Ok(())
    }

    /// The logits of each running hypothesis's next token, if any is running.
    fn step(&mut self) -> Result<Option<Tensor>> {
        let (mut feeds, mut last_rows, mut fed) = (Vec::new(), Vec::new(), 0);
        for (source, beam) in self.beams.iter_mut().enumerate() {
            for Hypothesis { tokens, rows, .. } in &mut beam.running {
                let tokens = &tokens[rows.len()..];
                rows.extend(self.free_rows.by_ref().take(tokens.len()));
                feeds.push(Feed { tokens, rows, source });
                fed += tokens.len();
                last_rows.push(fed as u32 - 1);
            }
        }
        if feeds.is_empty() {
            return Ok(None);
        }
        let mut states = self.model.decoder.apply(&feeds, &mut self.past, &self.sources, self.keep_going)?;
        if fed > feeds.len() {
            states = states.index_select(&Tensor::new(last_rows, states.device())?, 0)?;
        }
        self.model.head.logits(&states).map(Some)
    }
}
