//! Cultural notes and tokenizers, as the pipeline uses them and a linguist inspects them.

#![warn(missing_docs)]

pub mod alignments;
mod error;
pub mod hits;
pub mod note_search;
pub mod note_training;
pub mod occurrences;
mod retriever;
pub mod tokens;

pub use alignments::WordAlignment;
pub use error::{Error, Result};
pub use hits::{BothWays, HitPlace, ProjectHit};
pub use note_search::{Examination, NoteSearch};
pub use note_training::CultureExamples;
pub use occurrences::Occurrence;
pub use retriever::NoteRetriever;
pub use tokens::{ScriptTokenizer, Split, Stems};
