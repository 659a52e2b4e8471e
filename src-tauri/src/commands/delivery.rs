//! The quote, the preview, the review and the delivery of a whole job.

use std::path::PathBuf;

use workbench::{
    BilingualFormat, BulkAction, BulkOutcome, Delivered, Document, DocumentId, Pretranslated,
    PreviewParagraph, Project, Quote, Rates, ReviewChange, ReviewImport, Segment, bilingual, bulk, folders,
    pretranslation, preview, quote, rates, review, segments,
};

use super::App;
use crate::state::Reply;

/// How many segments before and after the current one a preview shows.
const PREVIEW_REACH: u32 = 60;

#[tauri::command]
pub async fn documents(app: App<'_>) -> Reply<Vec<Document>> {
    app.with_project(Project::documents).await
}

#[tauri::command]
pub async fn last_edited(app: App<'_>, document: DocumentId) -> Reply<Option<u32>> {
    app.with_project(move |project| segments::last_edited(project, document)).await
}

#[tauri::command]
pub async fn pretranslate(app: App<'_>, document: DocumentId) -> Reply<Pretranslated> {
    app.with_project(move |project| pretranslation::pretranslate(project, document)).await
}

#[tauri::command]
pub async fn change_all(
    app: App<'_>,
    document: DocumentId,
    numbers: Vec<u32>,
    action: BulkAction,
) -> Reply<BulkOutcome> {
    app.with_project(move |project| bulk::apply(project, document, &numbers, action)).await
}

#[tauri::command]
pub async fn document_preview(
    app: App<'_>,
    document: DocumentId,
    segment: u32,
) -> Reply<Vec<PreviewParagraph>> {
    app.with_project(move |project| preview::around(project, document, segment, PREVIEW_REACH)).await
}

/// Prices the project, with new rates if any are given. Those are kept.
#[tauri::command]
pub async fn quote(app: App<'_>, new_rates: Option<Rates>) -> Reply<Quote> {
    let home = app.workbench.home().clone();
    let price = move |project: &Project| {
        if let Some(new) = &new_rates {
            rates::set(&home, project, new)?;
        }
        quote::of_project(project, &rates::of_project(&home, project)?)
    };
    app.with_project(price).await
}

#[tauri::command]
pub async fn export_quote(app: App<'_>, rates: Rates, path: PathBuf) -> Reply<()> {
    app.with_project(move |project| quote::write(project, &quote::of_project(project, &rates)?, &path)).await
}

#[tauri::command]
pub async fn export_bilingual(
    app: App<'_>,
    documents: Vec<DocumentId>,
    format: BilingualFormat,
    path: PathBuf,
) -> Reply<()> {
    app.with_project(move |project| bilingual::write(project, &documents, format, &path)).await
}

#[tauri::command]
pub async fn import_review(app: App<'_>, path: PathBuf) -> Reply<ReviewImport> {
    app.with_project(move |project| review::import(project, &path)).await
}

#[tauri::command]
pub async fn review_changes(app: App<'_>) -> Reply<Vec<ReviewChange>> {
    app.with_project(review::changes).await
}

#[tauri::command]
pub async fn accept_changes(app: App<'_>, changes: Vec<i64>) -> Reply<Vec<Segment>> {
    app.with_project(move |project| review::accept(project, &changes)).await
}

#[tauri::command]
pub async fn reject_changes(app: App<'_>, changes: Vec<i64>) -> Reply<()> {
    app.with_project(move |project| review::reject(project, &changes)).await
}

#[tauri::command]
pub async fn deliver(app: App<'_>, folder: PathBuf) -> Reply<Delivered> {
    app.with_project(move |project| folders::deliver(project, &folder)).await
}
