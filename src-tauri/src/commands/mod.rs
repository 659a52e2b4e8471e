//! What the front end may call. `ui/src/backend/commands.ts` is the other side.

pub mod checking;
pub mod editing;
pub mod jobs;
pub mod models;
pub mod resources;
pub mod scores;
pub mod setup;

type Desk<'a> = tauri::State<'a, crate::desk::Desk>;
