//! Whether paired scores differ by more than chance: Wilcoxon's signed-rank test, and Holm's correction.

use std::f64::consts::{PI, SQRT_2};

use crate::correlation::ranks;

/// The most pairs that get an exact p-value, without and with ties. These are SciPy's limits, so that anyone
/// can reproduce a published figure with it.
const MAX_EXACT: usize = 50;
const MAX_EXACT_WITH_TIES: usize = 13;
/// Differences are rounded to this precision, so that floating-point noise breaks no tie.
const PRECISION: f64 = 1e-9;

/// The result of Wilcoxon's signed-rank test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SignedRank {
    /// The two-sided p-value. It is 1 where no pair differs.
    pub p_value: f64,
    /// Whether the positive differences outrank the negative ones.
    pub is_positive: bool,
}

/// Tests paired differences as `scipy.stats.wilcoxon` does by default: two-sided, with zeros left out and no
/// continuity correction.
pub fn wilcoxon(differences: &[f64]) -> SignedRank {
    let rounded = differences.iter().map(|difference| (difference / PRECISION).round());
    let nonzero: Vec<f64> = rounded.filter(|difference| *difference != 0.0).collect();
    let mut sizes: Vec<f64> = nonzero.iter().map(|difference| difference.abs()).collect();
    let ranks = ranks(&sizes);
    let signed_sum: f64 = ranks.iter().zip(&nonzero).map(|(rank, sign)| rank.copysign(*sign)).sum();
    sizes.sort_by(f64::total_cmp);
    sizes.dedup();
    let has_ties = sizes.len() < differences.len();
    let p_value = if ranks.is_empty() {
        1.0
    } else if differences.len() <= if has_ties { MAX_EXACT_WITH_TIES } else { MAX_EXACT } {
        exact_p_value(&ranks, signed_sum)
    } else {
        let deviation = ranks.iter().map(|rank| rank * rank).sum::<f64>().sqrt();
        erfc(signed_sum.abs() / deviation / SQRT_2)
    };
    SignedRank { p_value, is_positive: signed_sum > 0.0 }
}

/// The share of all ways to sign the ranks whose sum is at least as far from zero as `signed_sum`.
fn exact_p_value(ranks: &[f64], signed_sum: f64) -> f64 {
    // Ranks are doubled, as those of ties end in a half.
    let total: f64 = ranks.iter().sum();
    let smaller_side = (total - signed_sum.abs()).round() as usize;
    let mut ways = vec![0.0; smaller_side + 1];
    ways[0] = 1.0;
    for rank in ranks.iter().map(|rank| (2.0 * rank) as usize) {
        for sum in (rank..=smaller_side).rev() {
            ways[sum] += ways[sum - rank];
        }
    }
    (2.0 * ways.iter().sum::<f64>() / 2.0_f64.powi(ranks.len() as i32)).min(1.0)
}

/// The complementary error function of `x >= 0`: by a series near zero, and by a continued fraction in the tail.
fn erfc(x: f64) -> f64 {
    const TERMS: u32 = 100;
    let density = (-x * x).exp() / PI.sqrt();
    if x >= 2.0 {
        return density / (1..=TERMS).rev().fold(x, |rest, term| x + f64::from(term) / 2.0 / rest);
    }
    let mut term = x;
    let mut sum = x;
    for index in 1..=TERMS {
        term *= 2.0 * x * x / f64::from(2 * index + 1);
        sum += term;
    }
    1.0 - 2.0 * density * sum
}

/// Adjusts p-values for their number, by Holm's step-down method. They keep their order.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; p_values.len()];
    let mut floor = 0.0_f64;
    for (place, index) in order.into_iter().enumerate() {
        floor = floor.max(p_values[index] * (p_values.len() - place) as f64).min(1.0);
        adjusted[index] = floor;
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Differences from `-modulus / 2 + shift` up. A small modulus gives ties, and a whole shift zeros.
    fn differences(count: u32, modulus: u32, shift: f64) -> Vec<f64> {
        (0..count).map(|at| f64::from(at * 37 % modulus) - f64::from(modulus / 2) + shift).collect()
    }

    #[test]
    fn p_values_are_those_of_scipy() {
        // From `scipy.stats.wilcoxon` 1.17.1. The cases cover the exact test, ties, and both forms of `erfc`.
        for (count, modulus, shift, expected) in [
            (12, 101, 20.25, 2.03613281250e-01),
            (50, 101, -9.25, 5.06052036932e-02),
            (13, 7, 1.0, 2.13867187500e-01),
            (14, 7, 1.0, 9.66142084479e-02),
            (51, 101, 5.25, 2.76894459948e-01),
            (300, 11, 2.0, 6.77334497790e-20),
        ] {
            let found = wilcoxon(&differences(count, modulus, shift));
            assert!((found.p_value / expected - 1.0).abs() < 1e-9, "{count} pairs: {found:?}");
            assert_eq!(found.is_positive, shift > 0.0);
        }
    }

    #[test]
    fn equal_scores_do_not_differ() {
        assert_eq!([wilcoxon(&[]).p_value, wilcoxon(&[0.1 + 0.2 - 0.3; 60]).p_value], [1.0, 1.0]);
    }

    #[test]
    fn holm_steps_down() {
        assert_eq!(holm(&[0.25, 0.0625, 0.75, 0.3125]), [0.75, 0.25, 0.75, 0.75]);
    }
}
