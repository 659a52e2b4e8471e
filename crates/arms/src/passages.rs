//! From segments to the passages that a model is given, and from what it writes back to segments.

use nn::Ending;
use text::{Language, Protected, has_words, split_to_fit};

use crate::{Input, Output, Result};

/// Past this length models drop whole clauses, so a longer text is translated in pieces.
pub(crate) const MOST_TOKENS: usize = 256;
/// The size of those pieces: about the longest sentences that models are trained on.
const MOST_PIECE_TOKENS: usize = 96;

pub(crate) struct Written {
    pub text: String,
    pub ending: Ending,
    pub lost_characters: bool,
    pub log_probability: Option<f32>,
    pub own_estimate: Option<f32>,
}

/// `write` is given only text with words, without its placeholders, and of at most `most_tokens`.
pub(crate) fn translate(
    inputs: &[Input],
    from: &Language,
    most_tokens: usize,
    count_tokens: impl Fn(&str) -> usize,
    write: impl FnOnce(&[Input]) -> Result<Vec<Written>>,
) -> Result<Vec<Output>> {
    // A token takes at least a byte and on average far fewer than 32, so most texts need no counting.
    let fits =
        |text: &str, most: usize| text.len() < most || text.len() <= 32 * most && count_tokens(text) <= most;
    let protected: Vec<Option<Protected>> =
        inputs.iter().map(|input| has_words(input.text).then(|| Protected::new(input.text))).collect();
    let (mut passages, mut ranges) = (Vec::new(), Vec::new());
    for (input, protected) in inputs.iter().zip(&protected) {
        let texts = match protected.as_ref().map(Protected::text) {
            None => Vec::new(),
            Some(whole) if fits(whole, most_tokens) => vec![whole],
            Some(long) => split_to_fit(long, from, |piece| fits(piece, MOST_PIECE_TOKENS.min(most_tokens))),
        };
        ranges.push(passages.len()..passages.len() + texts.len());
        passages.extend(texts.into_iter().map(|text| Input { text, ..*input }));
    }
    let written = write(&passages)?;
    let output = |((input, protected), range): ((&Input, &Option<Protected>), _)| {
        let Some(protected) = protected else { return Output::plain(input.text) };
        let pieces: &[Written] = &written[range];
        let restored =
            protected.restore(&pieces.iter().map(|piece| piece.text.as_str()).collect::<Vec<_>>().join(" "));
        let ended = |ending| pieces.iter().any(|piece| piece.ending == ending);
        let mean = |of: fn(&Written) -> Option<f32>| {
            pieces.iter().map(|piece| Some(of(piece)? / pieces.len() as f32)).sum()
        };
        Output {
            text: restored.text,
            looped: ended(Ending::Looped),
            cut_off: ended(Ending::CutOff),
            lost_characters: pieces.iter().any(|piece| piece.lost_characters),
            guessed: restored.guessed,
            log_probability: mean(|piece| piece.log_probability),
            own_estimate: mean(|piece| piece.own_estimate),
        }
    };
    Ok(inputs.iter().zip(&protected).zip(ranges).map(output).collect())
}
