//! End-to-end tests that need no window. They download the models that they run.

#![allow(clippy::unwrap_used)]

#[macro_use]
mod args;

mod alignment;
mod delivery;
mod editor_tools;
mod office_files;

mod answers;
mod around_models;
mod bad_input;
mod campaigns;
mod cases_docx;
mod cases_html;
mod cases_xliff;
mod clients;
mod comet;
mod culture;
mod default_policy;
mod disks;
mod documents;
mod editing;
mod ensemble;
mod estimates;
mod families;
mod firefox;
mod formats;
mod gate;
mod glossary;
mod guards;
mod guidance;
mod hidden_data;
mod hidden_names;
mod interface;
mod jobs;
mod kills;
mod labels;
mod limits;
mod memory;
mod models;
mod new_versions;
mod overwriting;
mod parity;
mod project_file;
mod projects;
mod prompts;
mod public_data;
mod redraft_time;
mod replay;
mod results;
mod reward_model;
mod scores;
mod servers;
mod stored_files;
mod support;
mod tokenization;
mod training;
