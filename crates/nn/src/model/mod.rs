//! The one transformer (<https://arxiv.org/abs/1706.03762>).
//!
//! A batch is a matrix with a row for each token and no padding; `ops` knows which rows belong together.

mod cache;
mod embedding;
mod head;
mod layer;
mod stack;
mod weights;

pub(crate) use cache::Cache;
pub(crate) use head::Head;
pub(crate) use stack::{Feed, Stack};
pub(crate) use weights::Weights;
