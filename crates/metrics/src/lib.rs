//! Translation metrics, from 0 to 100 and with sacreBLEU's default settings, and the statistics that say
//! how far to trust a difference between them.

#![warn(missing_docs)]

mod bleu;
mod bootstrap;
mod chrf;
mod correlation;
mod counts;
mod grams;
mod metric;
mod ngrams;
mod significance;
mod ter;
mod words;

pub use bootstrap::{Interval, Resamples};
pub use correlation::{kendall, krippendorff, matthews, pearson, precision, spearman};
pub use counts::Counts;
pub use grams::Grams;
pub use metric::Metric;
pub use significance::{SignedRank, holm, wilcoxon};

/// The BLEU of one sentence, from 0 to 100.
pub fn sentence_bleu(hypothesis: &str, reference: &str) -> f64 {
    Metric::Bleu.sentence(hypothesis, reference)
}

/// The chrF of one sentence, from 0 to 100.
pub fn sentence_chrf(hypothesis: &str, reference: &str) -> f64 {
    Metric::Chrf.sentence(hypothesis, reference)
}

/// The BLEU of a corpus, given as pairs of a hypothesis and its reference.
pub fn corpus_bleu<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> f64 {
    Metric::Bleu.corpus(pairs)
}

#[cfg(test)]
mod tests;
