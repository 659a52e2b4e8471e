//! From segments to the passages that a model is given, and from what it writes back to segments.

use std::ops::Range;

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
    /// Whether a server's content filter ended it.
    pub filtered: bool,
    pub lost_characters: bool,
    pub log_probability: Option<f32>,
    pub own_estimate: Option<f32>,
}

impl Written {
    pub fn nothing() -> Self {
        Self {
            text: String::new(),
            ending: Ending::Finished,
            filtered: false,
            lost_characters: false,
            log_probability: None,
            own_estimate: None,
        }
    }
}

/// Whether a text has nothing that a reader would see.
pub(crate) fn is_blank(text: &str) -> bool {
    let is_invisible = |letter| matches!(letter, '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}');
    text.chars().all(|letter| letter.is_whitespace() || letter.is_control() || is_invisible(letter))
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
    let output = |((input, protected), range): ((&Input, &Option<Protected>), Range<usize>)| {
        let Some(protected) = protected else { return Output::plain(input.text) };
        let pieces = &written[range.clone()];
        let filtered = pieces.iter().any(|piece| piece.filtered);
        // The placeholders or the other pieces alone would pass for a translation, and hide what is missing.
        let is_lost = |(passage, piece): (&Input, &Written)| is_blank(&piece.text) && has_words(passage.text);
        if passages[range].iter().zip(pieces).any(is_lost) {
            return Output { cut_off: filtered, filtered, ..Output::default() };
        }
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
            filtered,
            lost_characters: pieces.iter().any(|piece| piece.lost_characters),
            guessed: restored.guessed,
            log_probability: mean(|piece| piece.log_probability),
            own_estimate: mean(|piece| piece.own_estimate),
        }
    };
    Ok(inputs.iter().zip(&protected).zip(ranges).map(output).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Hints;

    #[test]
    fn nothing_for_a_text_or_for_one_piece_is_an_empty_output() {
        let long = "This part is fine. ".repeat(80) + "The secret is here.";
        let inputs = ["See the secret at https://example.org {now}.", &long, "This is {fine}."]
            .map(|text| Input { text, position: 0, hints: Hints::NONE });
        let write = |passage: &Input| {
            let text = if passage.text.contains("secret") { " \u{200B}" } else { passage.text };
            Written { text: text.into(), ..Written::nothing() }
        };
        let outputs = translate(
            &inputs,
            &"en".parse().unwrap(),
            MOST_TOKENS,
            |text| text.len() / 4,
            |passages| {
                assert!(passages.len() > inputs.len());
                Ok(passages.iter().map(write).collect())
            },
        );
        assert_eq!(
            outputs.unwrap(),
            [Output::default(), Output::default(), Output::plain("This is {fine}.")]
        );
    }
}
