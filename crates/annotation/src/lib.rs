//! Questions for annotators, their labels, and the reports on those.

#![warn(missing_docs)]

pub mod batch;
pub mod campaign;
mod error;
pub mod label_files;
pub mod log;
mod question;
mod queue;
pub mod report;
mod soundness;
mod worksheet;

pub use error::{Error, Result};
pub use label_files::{LabelExport, LabelFile};
pub use log::{LogChoices, WorkSession};
pub use question::{Answer, Item, Revealed, Turn};
pub use report::LabelReport;
pub use worksheet::Worksheet;
