//! CPU arithmetic on plain slices. Each kernel picks its instructions at run time, so that one binary
//! runs on every processor. All of the crate's `unsafe` code is here.

#![allow(unsafe_code)]

/// Compiles a function once for each width of vector unit.
macro_rules! vectorised {
    ($function:item) => {
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512bw+avx512dq+avx512vl+avx2+fma",
            "x86_64+avx2+fma"
        ))]
        $function
    };
}

pub(crate) mod attention;
pub(crate) mod int8;
mod math;
pub(crate) mod rows;
mod threads;

pub use threads::set_threads;

/// A matrix whose rows may lie apart, as the columns of a wider matrix do.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    pub values: &'a [f32],
    pub count: usize,
    pub width: usize,
    pub stride: usize,
}

impl<'a> Rows<'a> {
    pub fn packed(values: &'a [f32], width: usize) -> Self {
        Self { values, count: values.len() / width, width, stride: width }
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &'a [f32] {
        &self.values[index * self.stride..][..self.width]
    }
}

/// Repeatable values between -1 and 1.
#[cfg(test)]
pub(crate) fn noise(count: usize, seed: usize) -> Vec<f32> {
    (0..count).map(|index| ((index * index + seed * 7919) as f64 * 0.731).sin() as f32).collect()
}
