//! chrF (<https://aclanthology.org/W15-3049>): character n-grams up to six, with recall weighted twice.

use crate::ngrams::Overlap;

const ORDERS: usize = 6;
const BETA_SQUARED: f64 = 4.0;

pub fn sentence_chrf(hypothesis: &str, reference: &str) -> f64 {
    let letters = |text: &str| text.chars().filter(|letter| !letter.is_whitespace()).collect::<Vec<_>>();
    let (hypothesis, reference) = (letters(hypothesis), letters(reference));
    let orders = ORDERS.min(hypothesis.len()).min(reference.len());
    let (mut precision, mut recall) = (0.0, 0.0);
    for overlap in (1..=orders).map(|order| Overlap::count(&hypothesis, &reference, order)) {
        precision += overlap.shared as f64 / (overlap.in_hypothesis * orders) as f64;
        recall += overlap.shared as f64 / (overlap.in_reference * orders) as f64;
    }
    if precision == 0.0 {
        return 0.0;
    }
    100.0 * (1.0 + BETA_SQUARED) * precision * recall / (BETA_SQUARED * precision + recall)
}
