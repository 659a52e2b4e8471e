//! Work in the open project.

use std::path::PathBuf;

use serde::Serialize;
use workbench::{Edit, EditRecord, Exported, Saved, Segment, Settings, Standing, Trace};

use super::Desk;
use crate::desk::Reply;

#[derive(Serialize)]
pub struct Contents {
    segments: Vec<Segment>,
    settings: Option<Settings>,
}

#[tauri::command]
pub async fn contents(desk: Desk<'_>, document: i64) -> Reply<Contents> {
    let read = move |project: &workbench::Project| {
        Ok(Contents { segments: project.segments(document)?, settings: project.settings(document)? })
    };
    desk.with_project(read).await
}

#[tauri::command]
pub async fn save(desk: Desk<'_>, edit: Edit) -> Reply<Saved> {
    desk.with_project(move |project| project.save(&edit)).await
}

#[tauri::command]
pub async fn undo(desk: Desk<'_>, document: i64) -> Reply<Option<Segment>> {
    desk.with_project(move |project| project.undo(document)).await
}

#[tauri::command]
pub async fn redo(desk: Desk<'_>, document: i64) -> Reply<Option<Segment>> {
    desk.with_project(move |project| project.redo(document)).await
}

#[tauri::command]
pub async fn trace(desk: Desk<'_>, segment: i64) -> Reply<Option<Trace>> {
    desk.with_project(move |project| project.trace(segment)).await
}

#[tauri::command]
pub async fn history(desk: Desk<'_>, segment: i64) -> Reply<Vec<EditRecord>> {
    desk.with_project(move |project| project.history(segment)).await
}

#[tauri::command]
pub async fn standings(desk: Desk<'_>, document: i64) -> Reply<Vec<Standing>> {
    desk.with_project(move |project| project.standings(document)).await
}

#[tauri::command]
pub async fn export(desk: Desk<'_>, document: i64, path: PathBuf) -> Reply<Exported> {
    desk.with_project(move |project| project.export(document, &path)).await
}
