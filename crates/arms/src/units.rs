//! From a file's units to the sentences that a model is given, and from their translations back to units.

use text::{Language, Layout};

use crate::passages::is_blank;
use crate::{Input, Output, Result};

/// A translation with less than this share of both the letters and the words of its sentence has lost some of it.
const MIN_LENGTH_SHARE: f64 = 0.45;
/// Shorter sentences vary too much in length to tell.
const MIN_WORDS: usize = 5;

/// Given several sentences at once, models drop some. So `translate` gets them one at a time.
pub(crate) fn translate(
    inputs: &[Input],
    from: &Language,
    translate: impl FnOnce(&[Input]) -> Result<Vec<Output>>,
) -> Result<Vec<Output>> {
    let layout = |input: &Input| {
        if input.hints.drafts.is_empty() { Layout::new(input.text, from) } else { Layout::whole(input.text) }
    };
    let layouts: Vec<Layout> = inputs.iter().map(layout).collect();
    let sentences: Vec<Input> = inputs
        .iter()
        .zip(&layouts)
        .flat_map(|(input, layout)| layout.sentences().map(|text| Input { text, ..*input }))
        .collect();
    let mut outputs = translate(&sentences)?.into_iter();
    let join = |layout: &Layout| {
        let parts: Vec<Output> = outputs.by_ref().take(layout.sentences().count()).collect();
        let mut whole = Output::of_parts(&parts, |texts| layout.fill(texts));
        if parts.len() > 1 {
            let dropped = layout
                .sentences()
                .zip(&parts)
                .filter(|(sentence, part)| is_far_shorter(&part.text, sentence));
            whole.dropped_sentences = dropped.map(|(sentence, _)| sentence.into()).collect();
        }
        whole
    };
    Ok(layouts.iter().map(join).collect())
}

fn is_far_shorter(translation: &str, sentence: &str) -> bool {
    let [letters, words] = [|text: &str| text.chars().count(), |text: &str| text::words(text).count()]
        .map(|count| count(translation) as f64 / count(sentence) as f64);
    sentence.split_whitespace().count() >= MIN_WORDS && letters.max(words) < MIN_LENGTH_SHARE
}

impl Output {
    /// The output for a text that was translated in `parts`, whose texts `join` puts together. It is empty if a part
    /// is, as the others would pass for a translation and hide what is missing.
    pub(crate) fn of_parts<'a>(parts: &'a [Self], join: impl FnOnce(Vec<&'a str>) -> String) -> Self {
        let any = |has: fn(&Self) -> bool| parts.iter().any(has);
        let filtered = any(|part| part.filtered);
        if any(|part| is_blank(&part.text)) {
            return Self { cut_off: filtered, filtered, ..Self::default() };
        }
        let mean = |of: fn(&Self) -> Option<f32>| {
            let sum: Option<f32> = parts.iter().map(of).sum();
            sum.filter(|_| !parts.is_empty()).map(|sum| sum / parts.len() as f32)
        };
        Self {
            text: join(parts.iter().map(|part| part.text.as_str()).collect()),
            looped: any(|part| part.looped),
            cut_off: any(|part| part.cut_off),
            filtered,
            damaged_words: parts.iter().flat_map(|part| part.damaged_words.clone()).collect(),
            dropped_sentences: Vec::new(),
            guessed: parts.iter().flat_map(|part| part.guessed.clone()).collect(),
            log_probability: mean(|part| part.log_probability),
            own_estimate: mean(|part| part.own_estimate),
        }
    }
}
