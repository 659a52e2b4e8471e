//! Reference-based translation metrics, from 0 to 100, with sacreBLEU's default settings.

mod bleu;
mod chrf;
mod ngrams;

pub use bleu::{corpus_bleu, sentence_bleu};
pub use chrf::sentence_chrf;
