use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

const WIDTH: usize = 200;

/// A sentence that says these `meanings`, with the `noise` of its language.
fn sentence(meanings: &[u64], noise: &mut ChaCha8Rng) -> EmbeddedSentence {
    let mut vector: Vec<f32> = (0..WIDTH).map(|_| noise.random_range(-0.5..0.5)).collect();
    let mut length = 0;
    for &meaning in meanings {
        let mut random = ChaCha8Rng::seed_from_u64(meaning);
        length += random.random_range(60..120);
        for value in &mut vector {
            *value += random.random_range(-1.0..1.0);
        }
    }
    let norm = vectors::dot(&vector, &vector).sqrt();
    EmbeddedSentence { vector: vector.iter().map(|value| value / norm).collect(), length }
}

fn texts(sources: &[Vec<u64>], targets: &[Vec<u64>]) -> [Vec<EmbeddedSentence>; 2] {
    let mut noise = ChaCha8Rng::seed_from_u64(u64::MAX);
    [sources, targets].map(|text| text.iter().map(|meanings| sentence(meanings, &mut noise)).collect())
}

fn align(sources: &[Vec<u64>], targets: &[Vec<u64>]) -> Vec<Bead> {
    let [sources, targets] = texts(sources, targets);
    align_sentences(sources, targets, &|| true).unwrap()
}

fn singles(meanings: impl IntoIterator<Item = u64>) -> Vec<Vec<u64>> {
    meanings.into_iter().map(|meaning| vec![meaning]).collect()
}

#[test]
fn joined_and_dropped_sentences_are_found_on_both_sides() {
    let sources = [vec![1], vec![2], vec![3], vec![4], vec![5], vec![6, 7], vec![8], vec![10]];
    let targets = [vec![1], vec![2, 3], vec![5], vec![6], vec![7], vec![8], vec![9], vec![10]];
    let beads: Vec<_> =
        align(&sources, &targets).into_iter().map(|bead| (bead.sources, bead.targets)).collect();
    let expected = [
        (0..1, 0..1),
        (1..3, 1..2),
        (3..4, 2..2),
        (4..5, 2..3),
        (5..6, 3..5),
        (6..7, 5..6),
        (7..7, 6..7),
        (7..8, 7..8),
    ];
    assert_eq!(beads, expected);
}

#[test]
fn large_blocks_may_be_missing_from_either_side() {
    let sources = singles((0..2000).filter(|meaning| !(1500..1801).contains(meaning)));
    let targets = singles((0..2000).filter(|meaning| !(101..900).contains(meaning)));
    let beads = align(&sources, &targets);
    let sure: Vec<_> = beads.iter().filter(|bead| bead.confidence > 0.9).collect();
    assert!(sure.iter().all(|bead| sources[bead.sources.clone()] == targets[bead.targets.clone()]));
    assert!(sure.len() >= 890, "{} of 900 pairs", sure.len());
}

#[test]
fn strangers_get_little_confidence() {
    assert!(align(&singles(0..60), &singles(100..160)).iter().all(|bead| bead.confidence < 0.6));
    let beads = align(&singles([1, 2, 3, 4, 5]), &singles([1, 2, 99, 4, 5]));
    for bead in beads {
        let is_stranger = bead.sources.contains(&2) || bead.targets.contains(&2);
        assert_eq!(bead.confidence < 0.9, is_stranger, "{bead:?}");
    }
}

#[test]
fn the_cells_that_are_searched_grow_linearly() {
    let cells = |count: u64| {
        let [sources, targets] = texts(&singles(0..count), &singles((0..count / 4).chain(count / 2..count)));
        let asked = Cell::new(0);
        let count_cell = || {
            asked.set(asked.get() + 1);
            true
        };
        align_sentences(sources, targets, &count_cell).unwrap();
        asked.get()
    };
    assert!(cells(4000) < 5 * cells(1000));
}

#[test]
fn a_cancelled_alignment_gives_nothing() {
    let [sources, targets] = texts(&singles(0..5), &singles(0..5));
    assert_eq!(align_sentences(sources, targets, &|| false), None);
}

#[test]
fn a_vector_that_is_not_a_number_loses_no_sentence() {
    let [mut sources, targets] = texts(&singles(0..5), &singles(0..5));
    sources[2].vector.fill(f32::NAN);
    let beads = align_sentences(sources, targets, &|| true).unwrap();
    assert_eq!(beads.iter().map(|bead| bead.sources.len()).sum::<usize>(), 5);
    assert_eq!(beads.iter().filter(|bead| bead.confidence > 0.6).count(), 4);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(60) })]

    #[test]
    fn every_sentence_is_in_one_bead_in_order(
        sources in prop_oneof![prop::collection::vec(0..40u64, 0..4), prop::collection::vec(0..40u64, 0..500)],
        targets in prop_oneof![prop::collection::vec(0..40u64, 0..4), prop::collection::vec(0..40u64, 0..500)],
    ) {
        let mut reached = (0, 0);
        for bead in align(&singles(sources.clone()), &singles(targets.clone())) {
            prop_assert_eq!((bead.sources.start, bead.targets.start), reached);
            prop_assert!(SHAPES.contains(&(bead.sources.len(), bead.targets.len())));
            prop_assert!((0.0..=1.0).contains(&bead.confidence));
            reached = (bead.sources.end, bead.targets.end);
        }
        prop_assert_eq!(reached, (sources.len(), targets.len()));
    }
}
