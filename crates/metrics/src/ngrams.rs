//! Counting the n-grams that two sequences share.

use std::hash::Hash;
use std::ops::AddAssign;

use foldhash::{HashMap, HashMapExt};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Overlap {
    pub shared: usize,
    pub in_hypothesis: usize,
    pub in_reference: usize,
}

impl Overlap {
    pub fn count<T: Eq + Hash>(hypothesis: &[T], reference: &[T], order: usize) -> Self {
        let mut unmatched: HashMap<&[T], usize> = HashMap::with_capacity(reference.len());
        for ngram in reference.windows(order) {
            *unmatched.entry(ngram).or_default() += 1;
        }
        let mut shared = 0;
        for ngram in hypothesis.windows(order) {
            if let Some(left @ 1..) = unmatched.get_mut(ngram) {
                *left -= 1;
                shared += 1;
            }
        }
        Self {
            shared,
            in_hypothesis: hypothesis.windows(order).len(),
            in_reference: reference.windows(order).len(),
        }
    }
}

impl AddAssign for Overlap {
    fn add_assign(&mut self, other: Self) {
        self.shared += other.shared;
        self.in_hypothesis += other.in_hypothesis;
        self.in_reference += other.in_reference;
    }
}
