//! End-to-end tests that need no window. They download the models that they run.

#![allow(clippy::unwrap_used)]

mod bad_input;
mod documents;
mod jobs;
mod parity;
mod projects;
mod public_data;
mod support;
