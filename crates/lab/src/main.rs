//! `tarjuman-lab`: live plots of what a project's policies do. It only reads, in a process of its own.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod export;
mod plots;
mod theme;
mod watcher;
mod window;

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::Parser;
use eframe::egui::ViewportBuilder;
use workbench::{Home, RunReader};

/// Plots a project's runs as they go, and compares two of them.
#[derive(Parser)]
#[command(version)]
struct Launch {
    /// [default: the project that the main window opened last]
    #[arg(value_name = "PROJECT")]
    projects: Vec<PathBuf>,
    /// Save the newest run's plots to this file, beside the second project's if there is one, and quit
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
}

fn main() -> Result<()> {
    let Launch { mut projects, png } = Launch::parse();
    if projects.is_empty() {
        let recent = Home::from_environment().preferences()?.recent_projects;
        projects.push(recent.into_iter().next().context("name a project: none has been opened yet")?);
    }
    let readers = projects.iter().map(|path| RunReader::open(path)).collect::<Result<Vec<_>, _>>()?;
    let picture = png.as_deref().map(|path| export::output_file(path, &projects)).transpose()?;
    let viewport =
        ViewportBuilder::default().with_inner_size([1340.0, 720.0]).with_min_inner_size([700.0, 460.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let open: eframe::AppCreator =
        Box::new(|creation| Ok(Box::new(window::Lab::new(&creation.egui_ctx, projects, readers, picture))));
    eframe::run_native("Tarjuman Lab", options, open)
        .map_err(|cause| anyhow!("the Lab's window cannot open: {cause}"))
}
