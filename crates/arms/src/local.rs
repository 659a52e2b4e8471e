//! A model that runs on this machine.

use std::path::Path;

use nn::{Backend, Ending, Generator, KeepGoing, Request, Tokenizer};
use text::{Protected, has_words, split_to_fit};

use crate::framing::Framing;
use crate::retry::with_second_attempt;
use crate::{Arm, Input, Output, Result, Task};

/// Past this length models drop whole clauses, so a longer text is translated in pieces.
const MOST_TOKENS: usize = 256;
/// The size of those pieces: about the longest sentences that models are trained on.
const MOST_PIECE_TOKENS: usize = 96;

pub struct LocalArm {
    framing: Framing,
    tokenizer: Tokenizer,
    generator: Generator,
}

impl LocalArm {
    pub fn load(folder: &Path, backend: &Backend, keep_going: KeepGoing) -> Result<Self> {
        let generator = Generator::load(folder, backend, keep_going)?;
        Ok(Self { framing: Framing::read(folder)?, tokenizer: Tokenizer::load(folder)?, generator })
    }

    fn attempt(&self, task: &Task, texts: &[&str], keep_going: KeepGoing) -> Result<Vec<Output>> {
        let mut requests = Vec::new();
        let mut plans = Vec::new();
        for &text in texts {
            let protected = has_words(text).then(|| Protected::new(text));
            let first = requests.len();
            if let Some(protected) = &protected {
                requests.extend(self.requests(task, protected.text())?);
            }
            plans.push((text, protected, first..requests.len()));
        }
        let generated = self.generator.generate(&requests, task.search, keep_going)?;
        let outputs = plans.into_iter().map(|(text, protected, pieces)| {
            let Some(protected) = protected else { return Ok(Output::plain(text)) };
            let pieces = &generated[pieces];
            let texts = pieces
                .iter()
                .map(|piece| self.tokenizer.decode(&piece.tokens))
                .collect::<nn::Result<Vec<_>>>()?;
            let restored = protected.restore(&texts.join(" "));
            let ended = |ending| pieces.iter().any(|piece| piece.ending == ending);
            Ok(Output {
                text: restored.text,
                looped: ended(Ending::Looped),
                cut_off: ended(Ending::CutOff),
                guessed: restored.guessed,
            })
        });
        outputs.collect()
    }

    /// One request, or one for each piece of a text that is too long.
    fn requests(&self, task: &Task, text: &str) -> Result<Vec<Request>> {
        let prefix = self.framing.prefix(&task.from, &task.to)?;
        let request = |text: &str| -> Result<Request> {
            let source = self.tokenizer.encode(&format!("{prefix}{text}"))?;
            Ok(Request { most_tokens: 3 * source.len() + 24, source })
        };
        // No token is anywhere near 32 bytes long on average, so a huge text need not be tokenized to be refused.
        let within = |text: &str, most: usize| {
            (text.len() <= 32 * most)
                .then(|| request(text).ok().filter(|request| request.source.len() <= most))?
        };
        match within(text, MOST_TOKENS) {
            Some(whole) => Ok(vec![whole]),
            None => {
                let pieces =
                    split_to_fit(text, &task.from, |piece| within(piece, MOST_PIECE_TOKENS).is_some());
                pieces.into_iter().map(request).collect()
            }
        }
    }
}

impl Arm for LocalArm {
    fn check(&self, task: &Task) -> Result<()> {
        self.framing.prefix(&task.from, &task.to).map(drop)
    }

    fn translate(&self, task: &Task, inputs: &[Input], keep_going: KeepGoing) -> Result<Vec<Output>> {
        let texts: Vec<&str> = inputs.iter().map(|input| input.text).collect();
        with_second_attempt(&texts, |texts| self.attempt(task, texts, keep_going))
    }
}
