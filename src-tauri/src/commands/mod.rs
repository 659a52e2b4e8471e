//! The commands that the front end calls. The handler and `ui/src/backend/commands.ts` are generated from these modules.

pub mod alignment;
#[cfg(test)]
#[path = "../bindings.rs"]
mod bindings;
pub mod checking;
pub mod clients;
pub mod culture;
pub mod delivery;
pub mod editing;
pub mod guards;
pub mod jobs;
pub mod labels;
pub mod learning;
pub mod models;
pub mod resources;
pub mod results;
pub mod scores;
pub mod setup;

type App<'a> = tauri::State<'a, crate::state::AppState>;
/// A source language and a target language.
type Pair = (workbench::Language, workbench::Language);

/// The most results of a search that runs as the user types.
const MAX_LISTED: usize = 100;
