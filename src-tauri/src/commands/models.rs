//! The Models page.

use tauri::ipc::Channel;
use workbench::{Event, Language, Model, ModelCheck, Server};

use super::Desk;
use crate::desk::{JobKind, Reply};

#[tauri::command]
pub async fn models(desk: Desk<'_>, pair: Option<(Language, Language)>) -> Reply<Vec<Model>> {
    desk.with_workbench(move |workbench| workbench.models(pair.as_ref().map(|(from, to)| (from, to)))).await
}

#[tauri::command]
pub async fn download_models(desk: Desk<'_>, names: Vec<String>, events: Channel<Event>) -> Reply<()> {
    desk.follow(JobKind::Models, desk.workbench.download(names), events).await
}

#[tauri::command]
pub async fn add_model(desk: Desk<'_>, name: String, events: Channel<Event>) -> Reply<String> {
    desk.follow(JobKind::Models, desk.workbench.add_model(&name), events).await
}

#[tauri::command]
pub async fn check_model(
    desk: Desk<'_>,
    name: String,
    pair: Option<(Language, Language)>,
    events: Channel<Event>,
) -> Reply<Vec<ModelCheck>> {
    desk.follow(JobKind::Models, desk.workbench.check_models(vec![name], pair), events).await
}

#[tauri::command]
pub async fn add_server(desk: Desk<'_>, server: Server) -> Reply<()> {
    desk.with_workbench(|workbench| workbench.add_server(server)).await
}

#[tauri::command]
pub async fn remove_model(desk: Desk<'_>, name: String) -> Reply<()> {
    desk.with_workbench(move |workbench| workbench.remove_model(&name)).await
}
