//! Aligning a document with its old translation, and suggesting terms.

use std::path::PathBuf;

use serde::Deserialize;
use tauri::ipc::Channel;
use ts_rs::TS;
use workbench::alignment::{Alignment, AlignmentFile, add_to_memory, unfinished};
use workbench::term_suggestions::{TermLimits, TermSuggestion, suggest};
use workbench::{Charset, Event, Format, Imported, Language, ReadOptions, Source};

use super::{App, Pair};
use crate::state::{Reply, follow};

/// One of the two files of an alignment.
#[derive(Deserialize, TS)]
pub struct FileToAlign {
    path: PathBuf,
    language: Language,
    encoding: Option<Charset>,
}

#[tauri::command]
pub async fn align_documents(
    app: App<'_>,
    source: FileToAlign,
    target: FileToAlign,
    by_lines: bool,
    events: Channel<Event>,
) -> Reply<Alignment> {
    let read = move |FileToAlign { path, language, encoding }| {
        let format = by_lines.then_some(Format::Lines);
        Source::read(&path, language, ReadOptions { format, encoding, ..ReadOptions::default() })
    };
    let (source, target) =
        app.with_workbench(move |_| workbench::Result::Ok((read(source)?, read(target)?))).await?;
    for message in [source.warnings(), target.warnings()].concat() {
        events.send(Event::Warning { message }).ok();
    }
    follow(app.workbench.align(source, target), events).await
}

#[tauri::command]
pub async fn save_alignment(
    app: App<'_>,
    alignment: Alignment,
    path: PathBuf,
    has_project: bool,
) -> Reply<()> {
    let project = if has_project { Some(app.project().await?) } else { None };
    app.with_workbench(move |_| {
        AlignmentFile::new(&path, &alignment.inputs, project.as_ref())?.write(&alignment)
    })
    .await
}

#[tauri::command]
pub async fn add_alignment(app: App<'_>, alignment: Alignment, is_private: bool) -> Reply<Imported> {
    app.with_project(move |project| add_to_memory(project, &alignment, is_private)).await
}

#[tauri::command]
pub async fn unfinished_alignment(app: App<'_>) -> Reply<Option<Alignment>> {
    app.with_workbench(|workbench| unfinished::read(workbench.home())).await
}

#[tauri::command]
pub async fn keep_alignment(app: App<'_>, alignment: Option<Alignment>) -> Reply<()> {
    app.with_workbench(move |workbench| unfinished::keep(workbench.home(), alignment.as_ref())).await
}

#[tauri::command]
pub async fn suggest_terms(app: App<'_>, pair: Pair, min_count: u32) -> Reply<Vec<TermSuggestion>> {
    let limits = TermLimits { min_count, ..TermLimits::default() };
    app.with_project(move |project| suggest(project, &pair.0, &pair.1, limits)).await
}
