//! Labelling: questions and answers, label files, reports, retraining and the reward log.

use std::path::PathBuf;

use serde::Deserialize;
use tauri::ipc::Channel;
use ts_rs::TS;
use workbench::campaign::{self, CampaignProgress, Design};
use workbench::{
    Answer, Assignment, Campaign, DocumentId, Event, Imported, Label, LabelExport, LabelFile, LogChoices,
    LogEntry, LogFilter, Retrained, Revealed, SegmentId, SessionId, Trace, Turn, Worksheet, batch,
    label_files, label_report, log,
};

use super::{App, Pair};
use crate::state::{Reply, follow};

#[derive(Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Sheet {
    /// Of the open project.
    Document(DocumentId),
    /// Of the open project, by its name.
    Campaign(String),
    Batch(PathBuf),
}

/// Runs `action` on the worksheet that `sheet` names, on a thread that may wait for the disk.
async fn with_sheet<T: Send + 'static, Failure: Into<workbench::Error>>(
    app: App<'_>,
    sheet: Sheet,
    action: impl FnOnce(Worksheet) -> Result<T, Failure> + Send + 'static,
) -> Reply<T> {
    let sheet = match sheet {
        Sheet::Document(document) => Worksheet::Document(app.project().await?, document),
        Sheet::Campaign(name) => Worksheet::Campaign(app.project().await?, name),
        Sheet::Batch(path) => Worksheet::Batch(path),
    };
    app.with_workbench(move |_| action(sheet)).await
}

#[tauri::command]
pub async fn label_turn(app: App<'_>, sheet: Sheet, assignment: Assignment) -> Reply<Turn> {
    with_sheet(app, sheet, move |sheet| sheet.turn(&assignment)).await
}

#[tauri::command]
pub async fn give_label(
    app: App<'_>,
    sheet: Sheet,
    assignment: Assignment,
    answer: Answer,
) -> Reply<Vec<Revealed>> {
    with_sheet(app, sheet, move |sheet| sheet.answer(&assignment, answer)).await
}

#[tauri::command]
pub async fn undo_label(app: App<'_>, sheet: Sheet, assignment: Assignment) -> Reply<Option<Label>> {
    with_sheet(app, sheet, move |sheet| sheet.undo(&assignment)).await
}

#[tauri::command]
pub async fn share_labels(app: App<'_>) -> Reply<()> {
    app.with_project(workbench::sharing::share).await
}

#[tauri::command]
pub async fn export_batch(
    app: App<'_>,
    document: DocumentId,
    assignment: Assignment,
    limit: usize,
    path: PathBuf,
) -> Reply<u32> {
    app.with_project(move |project| batch::export(project, document, &assignment, limit, &path)).await
}

#[tauri::command]
pub async fn campaign_progress(app: App<'_>) -> Reply<Vec<CampaignProgress>> {
    app.with_project(campaign::progress).await
}

#[tauri::command]
pub async fn create_campaign(
    app: App<'_>,
    document: DocumentId,
    design: Design,
    events: Channel<Event>,
) -> Reply<Campaign> {
    follow(app.workbench.create_campaign(&app.project().await?, document, design), events).await
}

#[tauri::command]
pub async fn export_campaign_batch(
    app: App<'_>,
    campaign: String,
    annotator: String,
    path: PathBuf,
) -> Reply<u32> {
    app.with_project(move |project| batch::export_campaign(project, &campaign, &annotator, &path)).await
}

#[tauri::command]
pub async fn merge_batch(app: App<'_>, path: PathBuf) -> Reply<Imported> {
    app.with_project(move |project| batch::merge(project, &path)).await
}

#[tauri::command]
pub async fn import_labels(app: App<'_>, pair: Pair, path: PathBuf) -> Reply<Imported> {
    app.with_project(move |project| {
        label_files::import(project, LabelFile::read(&path, None, None)?, &pair.0, &pair.1)
    })
    .await
}

#[tauri::command]
pub async fn export_labels(app: App<'_>, pair: Pair, export: LabelExport, path: PathBuf) -> Reply<()> {
    app.with_project(move |project| label_files::export(project, &pair.0, &pair.1, export, &path)).await
}

#[tauri::command]
pub async fn set_withdrawn(
    app: App<'_>,
    pair: Pair,
    label: Option<String>,
    annotator: Option<String>,
    is_withdrawn: bool,
) -> Reply<u32> {
    app.with_project(move |project| {
        label_files::set_withdrawn(
            project,
            (&pair.0, &pair.1),
            label.as_deref(),
            annotator.as_deref(),
            is_withdrawn,
        )
    })
    .await
}

#[tauri::command]
pub async fn settle(
    app: App<'_>,
    pair: Pair,
    reviewer: String,
    source: String,
    text: String,
    score: f64,
) -> Reply<()> {
    app.with_project(move |project| {
        label_report::settle(project, (&pair.0, &pair.1), &reviewer, [&source, &text], score)
    })
    .await
}

#[tauri::command]
pub async fn retrain(app: App<'_>, pair: Pair, events: Channel<Event>) -> Reply<Retrained> {
    follow(app.workbench.retrain(&app.project().await?, pair.0, pair.1), events).await
}

#[tauri::command]
pub async fn undo_retraining(app: App<'_>, pair: Pair) -> Reply<()> {
    app.with_project(move |project| workbench::undo_retraining(project, &pair.0, &pair.1)).await
}

#[tauri::command]
pub async fn log(app: App<'_>, filter: LogFilter, skip: u32, limit: u32) -> Reply<Vec<LogEntry>> {
    app.with_project(move |project| log::entries(project, &filter, skip, limit)).await
}

#[tauri::command]
pub async fn log_choices(app: App<'_>) -> Reply<LogChoices> {
    app.with_project(log::choices).await
}

#[tauri::command]
pub async fn trace_in(app: App<'_>, segment: SegmentId, session: SessionId) -> Reply<Option<Trace>> {
    app.with_project(move |project| log::trace_in(project, segment, session)).await
}
