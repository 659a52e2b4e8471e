//! Text to token ids and back.

use std::path::Path;

use crate::Result;
use crate::error::InFile;

pub struct Tokenizer(tokenizers::Tokenizer);

impl Tokenizer {
    pub fn load(folder: &Path) -> Result<Self> {
        let path = folder.join("tokenizer.json");
        let mut tokenizer = tokenizers::Tokenizer::from_file(&path).in_file(&path)?;
        tokenizer.with_padding(None).with_truncation(None)?;
        // A user's "</s>" is text, not the end of the input.
        tokenizer.set_encode_special_tokens(true);
        Ok(Self(tokenizer))
    }

    /// With the tokens that the model expects around a text.
    pub fn encode(&self, text: &str) -> Result<Vec<u32>> {
        Ok(self.0.encode_fast(text, true)?.get_ids().to_vec())
    }

    pub fn decode(&self, tokens: &[u32]) -> Result<String> {
        Ok(self.0.decode(tokens, true)?)
    }
}
