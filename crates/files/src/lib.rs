//! The user's line files and tables, and outputs that replace nobody's work.

#![warn(missing_docs)]

mod error;
mod folder;
mod lines;
pub mod output;
mod pool;
pub mod tables;

pub use error::{Error, Result};
pub use folder::{FolderFile, files_in};
pub use lines::Lines;
pub use output::{BATCH_EXTENSION, OutputFile, PROJECT_EXTENSION};
pub use pool::{POOL_SOURCE, PoolFolder};
pub use tables::{PairTable, TaggedWords};
