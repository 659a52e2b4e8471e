//! The four bandits: UCB and Thompson sampling on a [`Tally`], LinUCB, and Neural LinUCB.

mod context;
mod linear;
mod network;
mod neural;
mod tally;

pub(crate) use context::project;
pub(crate) use linear::LinUcb;
pub(crate) use neural::NeuralLinUcb;
pub(crate) use tally::Tally;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_scaled(sum: &mut [f64], factor: f64, values: &[f64]) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += factor * value;
    }
}
