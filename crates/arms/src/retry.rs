//! A second attempt at short sentences, where models most often write something unrelated.
//!
//! Set off by a dash, as a line of dialogue is, the same sentence usually comes out right.

use text::missing_numbers;

use crate::{Output, Result};

const MOST_WORDS: usize = 8;

/// A second output replaces the first only if it shows no sign of going astray.
pub(crate) fn with_second_attempt(
    texts: &[&str],
    attempt: impl Fn(&[&str]) -> Result<Vec<Output>>,
) -> Result<Vec<Output>> {
    let mut outputs = attempt(texts)?;
    let is_short = |text: &str| text.split_whitespace().nth(MOST_WORDS).is_none() && !text.starts_with('-');
    let failed: Vec<_> = texts
        .iter()
        .zip(&mut outputs)
        .filter(|(text, output)| is_short(text) && went_astray(text, output))
        .collect();
    let dashed: Vec<String> = failed.iter().map(|(text, _)| format!("- {text}")).collect();
    let seconds = attempt(&dashed.iter().map(String::as_str).collect::<Vec<_>>())?;
    for ((text, first), second) in failed.into_iter().zip(seconds) {
        if !went_astray(text, &second) {
            *first =
                Output { text: second.text.trim_start_matches(['-', '–', '—', ' ']).into(), ..second };
        }
    }
    Ok(outputs)
}

fn went_astray(source: &str, output: &Output) -> bool {
    output.looped
        || output.cut_off
        || !output.guessed.is_empty()
        || !missing_numbers(source, &output.text).is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_sound_second_attempt_is_kept() {
        let model = |text: &&str| match *text {
            "- Bus 14 left." => Output::plain("– Bus 14 fuhr ab."),
            "- Bus 15 left." => Output::plain("Schöne Zimmer."),
            _ => Output::plain("Gutes Hotel."),
        };
        let outputs = with_second_attempt(&["Bus 14 left.", "Bus 15 left."], |texts| {
            Ok(texts.iter().map(model).collect())
        });
        assert_eq!(outputs.unwrap(), [Output::plain("Bus 14 fuhr ab."), Output::plain("Gutes Hotel.")]);
    }
}
