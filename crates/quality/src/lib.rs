//! How good a translation is: estimated from its source, or measured against a post-edit.

mod flag;
mod rules;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use flag::Flag;
pub use rules::{check, check_copied_parts};

/// The name under which a [`post_edit_score`] is logged.
pub const POST_EDIT_SCORER: &str = "0.4 BLEU + 0.6 chrF (v1)";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Estimate {
    /// From 0 to 1: the similarity, lowered by each flag.
    pub score: f64,
    /// The cosine of the two sentence vectors.
    pub similarity: f64,
    pub flags: Vec<Flag>,
    /// The name under which it is shown and logged. Its number changes with its scale.
    pub scorer: String,
}

impl Estimate {
    /// Takes the cosine of two sentence vectors, and the name of the model that made them.
    pub fn new(encoder: &str, cosine: f32, flags: Vec<Flag>) -> Self {
        let similarity = if cosine.is_nan() { 0.0 } else { f64::from(cosine).clamp(0.0, 1.0) };
        let score = flags.iter().map(Flag::factor).product::<f64>() * similarity;
        Self { score, similarity, flags, scorer: format!("{encoder} similarity + rule checks (v1)") }
    }
}

/// From 0 to 1, and exactly 1 for a candidate that was confirmed unchanged.
pub fn post_edit_score(candidate: &str, confirmed: &str) -> f64 {
    let (candidate, confirmed) = (text::nfc(candidate), text::nfc(confirmed));
    if candidate.split_whitespace().eq(confirmed.split_whitespace()) {
        return 1.0;
    }
    (0.4 * metrics::sentence_bleu(&candidate, &confirmed)
        + 0.6 * metrics::sentence_chrf(&candidate, &confirmed))
        / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copied_source_scores_low_however_similar_it_is() {
        let estimate = Estimate::new("LaBSE", 1.0, vec![Flag::Untranslated]);
        assert!(estimate.similarity > 0.99 && estimate.score < 0.3);
    }

    #[test]
    fn the_unicode_form_does_not_count_as_an_edit() {
        assert_eq!(
            post_edit_score("\u{1ECD}\u{300}r\u{1EB9}\u{301} mi", "o\u{323}\u{300}re\u{323}\u{301} mi"),
            1.0
        );
        assert!(post_edit_score("ore mi", "ọ̀rẹ́ mi") < 0.5);
    }
}
