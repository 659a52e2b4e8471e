//! Aligning a document with its old translation, and suggesting terms.
