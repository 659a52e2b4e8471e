use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const METRICS: [Metric; 4] = [Metric::Bleu, Metric::Chrf, Metric::ChrfPlusPlus, Metric::Ter];
/// A hypothesis, its reference, and what sacreBLEU 2.6.0 gives for each metric.
const CASES: [(&str, &str, [f64; 4]); 8] = [
    ("Das Haus ist klein.", "Das Haus ist sehr klein.", [40.937, 64.447, 66.930, 20.000]),
    (
        "Es kostet 1,250.50 - oder \"mehr\"?",
        "Es kostet 1,250.50-oder &quot;weniger&quot;!",
        [61.047, 52.293, 47.205, 100.000],
    ),
    ("Ọ̀rẹ́ mi", "Ọ̀rẹ́ mi dé", [60.653, 71.562, 69.608, 33.333]),
    ("وصلت، ثم نمت.", "وصلت ثم نمت.", [59.460, 60.874, 63.394, 33.333]),
    (
        "Heute (leider) kam DER Bus zu spät",
        "der Bus kam heute (leider) zu spät",
        [24.275, 57.629, 56.168, 28.571],
    ),
    ("ja", "nein", [0.000, 0.000, 0.000, 100.000]),
    ("", "leer", [0.000, 0.000, 0.000, 100.000]),
    ("zu viel", "", [0.000, 0.000, 0.000, 100.000]),
];
const CORPUS: [f64; 4] = [40.652, 56.368, 55.794, 54.167];

#[test]
fn scores_equal_those_of_sacrebleu() {
    for (index, metric) in METRICS.into_iter().enumerate() {
        for (hypothesis, reference, expected) in CASES {
            let found = metric.sentence(hypothesis, reference);
            assert!((found - expected[index]).abs() < 0.001, "{metric:?} of {hypothesis}: {found}");
        }
        assert!((metric.corpus(CASES.map(|case| (case.0, case.1))) - CORPUS[index]).abs() < 0.001);
    }
}

#[test]
fn correlations_share_ranks_and_survive_a_constant() {
    let pairs = [(1.0, 1.0), (2.0, 4.0), (2.0, 9.0), (4.0, 16.0)];
    assert!((pearson(&pairs) - 23.5 / (4.75_f64 * 129.0).sqrt()).abs() < 1e-9);
    assert!((spearman(&pairs) - 0.9_f64.sqrt()).abs() < 1e-9);
    assert!((matthews(&[(true, true), (true, false), (false, false)]) - 0.5).abs() < 1e-9);
    assert_eq!((pearson(&[(0.1, 1.0), (0.1, 2.0), (0.1, 3.0)]), spearman(&[])), (0.0, 0.0));
}

#[test]
fn pairing_finds_a_small_steady_lead_that_separate_intervals_hide() {
    let mean = |rows: &[f64]| rows.iter().sum::<f64>() / rows.len() as f64;
    let scores = |lead: fn(u32) -> f64| (0..100).map(|row| f64::from(row) + lead(row)).collect::<Vec<_>>();
    let base = Resamples::of(&scores(|_| 0.0), mean);
    let steady = Resamples::of(&scores(|row| f64::from(row % 2)), mean);
    let erratic = Resamples::of(&scores(|row| if row % 2 == 0 { 21.0 } else { -20.0 }), mean);
    // 1.96 standard errors of the mean of 0 to 99 are 5.66.
    assert!((base.interval().high - base.interval().low - 2.0 * 5.66).abs() < 1.0);
    assert!(steady.minus(&base).interval().low > 0.0 && steady.minus(&base).p_value() < 0.01);
    assert!(erratic.minus(&base).p_value() > 0.5);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(128) })]

    #[test]
    fn any_text_has_a_finite_score_and_is_perfect_against_itself(a in "([abcİ.(] ?){0,90}", b in "(\\PC|[abc] ){0,70}x") {
        for metric in METRICS {
            prop_assert!(metric.sentence(&a, &b).is_finite() && metric.sentence(&b, &a) >= 0.0);
            let perfect = if metric == Metric::Ter { 0.0 } else { 100.0 };
            prop_assert!((metric.sentence(&b, &b) - perfect).abs() < 1e-9);
        }
    }
}

/// The expected values are those of `krippendorff` 0.9.0 and SciPy 1.17.1.
#[test]
fn agreement_equals_that_of_established_libraries() {
    let units = [
        &[90, 85][..],
        &[70, 60, 75],
        &[70, 75, 50],
        &[20, 40, 30],
        &[10, 25],
        &[55],
        &[35, 40],
        &[80, 80, 95],
    ];
    let alpha =
        krippendorff(&units.map(|unit| unit.iter().copied().map(f64::from).collect::<Vec<_>>())).unwrap();
    let pairs = [(90, 85), (70, 60), (70, 75), (20, 40), (35, 40), (80, 80), (55, 90)]
        .map(|(x, y)| (f64::from(x), f64::from(y)));
    assert!((alpha - 0.880056444).abs() < 1e-8 && (kendall(&pairs).unwrap() - 0.55).abs() < 1e-8);
    assert_eq!(
        (krippendorff(&[vec![1.0, 1.0]]), krippendorff(&[[0.0; 2]; 0]), kendall(&[(1.0, 2.0), (1.0, 3.0)])),
        (None, None, None)
    );
}
