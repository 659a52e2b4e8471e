//! Reference-based translation metrics, from 0 to 100, with sacreBLEU's default settings.

mod bleu;
mod chrf;
mod ngrams;

pub use bleu::{corpus_bleu, sentence_bleu};
pub use chrf::sentence_chrf;

#[cfg(test)]
mod tests {
    use super::*;

    /// A hypothesis, its reference, and the BLEU and chrF that sacreBLEU 2.6.0 gives.
    const CASES: [(&str, &str, f64, f64); 6] = [
        ("Das Haus ist klein.", "Das Haus ist sehr klein.", 40.937, 64.447),
        (
            "Es kostet 1,250.50 - oder &quot;mehr&quot;?",
            "Es kostet 1,250.50-oder \"weniger\"!",
            61.047,
            62.778,
        ),
        ("Ọ̀rẹ́ mi", "Ọ̀rẹ́ mi dé", 60.653, 71.562),
        ("وصلت، ثم نمت.", "وصلت ثم نمت.", 59.460, 60.874),
        ("ja", "nein", 0.000, 0.000),
        ("", "leer", 0.000, 0.000),
    ];

    #[test]
    fn scores_equal_those_of_sacrebleu() {
        for (hypothesis, reference, bleu, chrf) in CASES {
            assert!((sentence_bleu(hypothesis, reference) - bleu).abs() < 0.001, "{hypothesis}");
            assert!((sentence_chrf(hypothesis, reference) - chrf).abs() < 0.001, "{hypothesis}");
        }
        assert!((corpus_bleu(CASES.map(|case| (case.0, case.1))) - 47.840).abs() < 0.001);
    }
}
