//! `tarjuman-desktop`: the window. Its commands only pass data between the front end and `workbench`.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod state;

use std::path::PathBuf;

use clap::Parser;
use serde::Serialize;
use tauri::{Manager, RunEvent};
use ts_rs::TS;

use crate::state::AppState;

/// The Tarjuman window.
#[derive(Clone, Parser, Serialize, TS)]
#[command(version)]
struct Launch {
    /// A project to open, or a document to translate
    path: Option<PathBuf>,
    /// Open the bundled sample, and translate it
    #[arg(long, conflicts_with = "path")]
    sample: bool,
}

/// The files that the system has asked the window to open, until the front end takes them. macOS hands a file over
/// in an event, where the other systems start the program with its path.
#[derive(Default)]
struct OpenedFiles(tokio::sync::Mutex<Vec<PathBuf>>);

/// The exit code when there is no display.
#[cfg(target_os = "linux")]
const NO_DISPLAY: i32 = 3;

fn main() -> tauri::Result<()> {
    let launch = Launch::parse();
    // Tauri would panic on this.
    #[cfg(target_os = "linux")]
    if gtk::init().is_err() {
        eprintln!("There is no display for the window. To work without one, see `tarjuman --help`.");
        std::process::exit(NO_DISPLAY);
    }
    workbench::logging::to_file();
    let default_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // Only the location is logged, as a panic's message may quote the user's text.
        tracing::error!(location = panic.location().map(ToString::to_string), "panic");
        default_hook(panic);
    }));
    workbench::set_threads(None);
    let app = tauri::Builder::default()
        .manage(launch)
        .manage(OpenedFiles::default())
        .manage(AppState::default())
        .plugin(tauri_plugin_dialog::init())
        // `build.rs` lists every `#[tauri::command]` in `commands`.
        .invoke_handler(include!(concat!(env!("OUT_DIR"), "/handler.rs")))
        .build(tauri::generate_context!())?;
    #[cfg(unix)]
    tauri::async_runtime::spawn(exit_on_sigterm(app.handle().clone()));
    app.run(|app, event| {
        #[cfg(target_os = "macos")]
        if let RunEvent::Opened { urls } = &event {
            let paths = urls.iter().filter_map(|url| url.to_file_path().ok());
            app.state::<OpenedFiles>().0.blocking_lock().extend(paths);
            tauri::Emitter::emit(app, "files-opened", ()).ok();
        }
        if let RunEvent::Exit = event {
            let last = tauri::async_runtime::block_on(app.state::<AppState>().replace_project(None));
            if let Some(Err(cause)) = last.map(workbench::Project::close) {
                tracing::error!("{cause}");
            }
        }
    });
    Ok(())
}

/// Exits cleanly on SIGTERM, which a logout or a shutdown sends. A write that is in progress is finished first, so
/// that the project is one whole file.
#[cfg(unix)]
async fn exit_on_sigterm(app: tauri::AppHandle) {
    use tokio::signal::unix::{SignalKind, signal};
    if let Ok(mut terminate) = signal(SignalKind::terminate()) {
        terminate.recv().await;
        app.exit(0);
    }
}
