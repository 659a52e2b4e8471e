//! A model that runs on this machine.

use std::path::Path;
use std::sync::Arc;

use nn::{Backend, Generator, KeepGoing, ModelFiles, Request, Search, Tokenizer};
use text::{Language, Protected};

use crate::framing::{Frame, Framing};
use crate::passages::{self, MOST_TOKENS, Written};
use crate::retry::with_second_attempt;
use crate::{Arm, Hints, Input, Output, Result, Task};

/// Room for the tokens that a frame puts around a text.
const FRAME_TOKENS: usize = 8;
/// The least that leaves room for hypotheses with and without a required term.
const BEAM_FOR_TERMS: usize = 6;

/// All of a model but its weights.
pub struct LocalModel {
    pub files: ModelFiles,
    pub tokenizer: Tokenizer,
    framing: Framing,
}

/// A model with its weights in memory.
pub struct LocalArm {
    pub model: Arc<LocalModel>,
    pub generator: Generator,
}

impl LocalModel {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(ModelFiles::open(path)?)
    }

    pub fn new(files: ModelFiles) -> Result<Self> {
        let architecture = nn::Architecture::of(&files)?;
        let tokenizer = Tokenizer::load(&files)?;
        Ok(Self { framing: Framing::read(architecture, &files, &tokenizer)?, tokenizer, files })
    }

    /// Fails if it does not translate this pair.
    pub fn check(&self, from: &Language, to: &Language) -> Result<()> {
        self.frame(from, to).map(drop)
    }

    pub fn takes_instructions(&self) -> bool {
        matches!(self.framing, Framing::Chat(_))
    }

    /// What the generator is given for a text.
    pub fn request(&self, from: &Language, to: &Language, text: &str) -> Result<Request> {
        self.frame(from, to)?.request(text, Hints::NONE)
    }

    fn frame<'a>(&'a self, from: &'a Language, to: &'a Language) -> Result<Frame<'a>> {
        self.framing.frame(&self.tokenizer, from, to)
    }
}

impl LocalArm {
    pub fn load(model: Arc<LocalModel>, backend: &Backend, keep_going: KeepGoing) -> Result<Self> {
        Ok(Self { generator: Generator::load(&model.files, backend, keep_going)?, model })
    }

    /// What the model would write after `prefix`, which may end within a word. None if it has nothing to add.
    pub fn complete(
        &self,
        task: &Task,
        input: Input,
        prefix: &str,
        keep_going: KeepGoing,
    ) -> Result<Option<String>> {
        let (frame, protected) = (self.model.frame(&task.from, &task.to)?, Protected::new(input.text));
        let (typed, hidden) = (text::nfc(prefix.trim_start()), protected.hide(prefix.trim_start()));
        // The model splits a whole word otherwise than its start, so it first gets to write that word itself.
        let mut starts = vec![hidden.rsplit_once(' ').map_or("", |(words, _)| words), hidden.trim_end()];
        starts.dedup();
        for start in starts {
            let (mut request, Some(forced)) =
                (frame.request(protected.text(), input.hints)?, frame.output_tokens(start, false)?)
            else {
                break;
            };
            if request.source.len() + forced.len() + FRAME_TOKENS > self.generator.most_positions() {
                break;
            }
            request.forced.extend(&forced);
            let generated = self.generator.generate(&[request], Search { beam: 1, batch: 1 }, keep_going)?;
            let tokens: Vec<u32> =
                forced.into_iter().chain(generated.into_iter().flat_map(|one| one.tokens)).collect();
            let whole = protected.restore(&frame.read(&tokens, protected.text())?).text;
            if let Some(rest) = whole.strip_prefix(&*typed) {
                return Ok(Some(rest.to_owned()).filter(|rest| !rest.is_empty()));
            }
        }
        Ok(None)
    }
}

impl Arm for LocalArm {
    fn check(&self, task: &Task) -> Result<()> {
        self.model.check(&task.from, &task.to)
    }

    fn translate(&self, task: &Task, inputs: &[Input], keep_going: KeepGoing) -> Result<Vec<Output>> {
        let frame = self.model.frame(&task.from, &task.to)?;
        let write = |passages: &[Input]| {
            let requests = passages
                .iter()
                .map(|passage| frame.request(passage.text, passage.hints))
                .collect::<Result<Vec<_>>>()?;
            let least_beam =
                if requests.iter().any(|request| !request.required.is_empty()) { BEAM_FOR_TERMS } else { 1 };
            let search = Search { beam: task.search.beam.max(least_beam), ..task.search };
            let generated = self.generator.generate(&requests, search, keep_going)?;
            let written = passages.iter().zip(generated).map(|(passage, generated)| {
                Ok(Written {
                    text: frame.read(&generated.tokens, passage.text)?,
                    ending: generated.ending,
                    log_probability: Some(generated.log_probability),
                })
            });
            written.collect()
        };
        let most_tokens = MOST_TOKENS.min(self.generator.most_positions().saturating_sub(FRAME_TOKENS));
        let count = |text: &str| self.model.tokenizer.encode(text).map_or(usize::MAX, |tokens| tokens.len());
        with_second_attempt(inputs, |inputs| {
            passages::translate(inputs, &task.from, most_tokens, count, write)
        })
    }
}
