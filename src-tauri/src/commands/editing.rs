//! Reading, editing, searching and exporting the segments of the open project.

use std::path::PathBuf;

use serde::Serialize;
use ts_rs::TS;
use workbench::{
    Comment, Document, DocumentId, Edit, EditRecord, Exported, Group, Query, Saved, Segment, SegmentId,
    Selection, Settings, Standing, TextSpan, Trace, editing, export, search, segments, settings,
};

use super::App;
use crate::state::Reply;

#[derive(Serialize, TS)]
pub struct Contents {
    outline: String,
    settings: Option<Settings>,
    starting_settings: Settings,
}

/// What an undo or a redo has done.
#[derive(Serialize, TS)]
pub struct UndoOutcome {
    changed: Vec<Segment>,
    /// The number of the document's segments, which a split or a merge changes.
    count: u32,
}

impl UndoOutcome {
    fn new(
        project: &workbench::Project,
        document: DocumentId,
        changed: Vec<Segment>,
    ) -> workbench::Result<Self> {
        Ok(Self { changed, count: project.outline(document)?.len() as u32 })
    }
}

#[tauri::command]
pub async fn contents(app: App<'_>, document: DocumentId) -> Reply<Contents> {
    let home = app.workbench.home().clone();
    let read = move |project: &workbench::Project| {
        let Document { from, to, .. } = project.document(document)?;
        let starting_settings = settings::starting(project, &home, Some(document), &from.tag, &to.tag)?;
        workbench::Result::Ok(Contents {
            outline: project.outline(document)?,
            settings: settings::last_used(project, document)?,
            starting_settings,
        })
    };
    app.with_project(read).await
}

#[tauri::command]
pub async fn save(app: App<'_>, edit: Edit) -> Reply<Saved> {
    app.with_project(move |project| editing::save(project, &edit)).await
}

#[tauri::command]
pub async fn undo(app: App<'_>, document: DocumentId) -> Reply<UndoOutcome> {
    app.with_project(move |project| UndoOutcome::new(project, document, editing::undo(project, document)?))
        .await
}

#[tauri::command]
pub async fn redo(app: App<'_>, document: DocumentId) -> Reply<UndoOutcome> {
    app.with_project(move |project| UndoOutcome::new(project, document, editing::redo(project, document)?))
        .await
}

#[tauri::command]
pub async fn trace(app: App<'_>, segment: SegmentId) -> Reply<Option<Trace>> {
    app.with_project(move |project| project.trace(segment)).await
}

/// Returns the group that the DQN would pick for a segment whose arm a bandit picked.
#[tauri::command]
pub async fn dqn_view(app: App<'_>, segment: SegmentId) -> Reply<Option<Group>> {
    app.with_project(move |project| workbench::dqn_view(project, segment)).await
}

#[tauri::command]
pub async fn history(app: App<'_>, segment: SegmentId) -> Reply<Vec<EditRecord>> {
    app.with_project(move |project| editing::history(project, segment)).await
}

#[tauri::command]
pub async fn standings(app: App<'_>, document: DocumentId) -> Reply<Vec<Standing>> {
    app.with_project(move |project| workbench::standings(project, document)).await
}

#[tauri::command]
pub async fn export(app: App<'_>, document: DocumentId, path: PathBuf) -> Reply<Exported> {
    app.with_project(move |project| export::write(project, document, &path)).await
}

#[tauri::command]
pub async fn segments(app: App<'_>, document: DocumentId, numbers: Vec<u32>) -> Reply<Vec<Segment>> {
    app.with_project(move |project| segments::numbered(project, document, &numbers)).await
}

#[tauri::command]
pub async fn select(app: App<'_>, document: DocumentId, selection: Selection) -> Reply<Vec<u32>> {
    app.with_project(move |project| search::select(project, document, &selection)).await
}

#[tauri::command]
pub async fn occurrences(app: App<'_>, segment: SegmentId, query: Query) -> Reply<[Vec<TextSpan>; 2]> {
    app.with_project(move |project| search::occurrences(project, segment, &query)).await
}

#[tauri::command]
pub async fn replace(
    app: App<'_>,
    document: DocumentId,
    only: Option<Vec<SegmentId>>,
    query: Query,
    replacement: String,
) -> Reply<Vec<Segment>> {
    app.with_project(move |project| search::replace(project, document, only.as_deref(), &query, &replacement))
        .await
}

#[tauri::command]
pub async fn tidy_persian(
    app: App<'_>,
    document: DocumentId,
    only: Option<Vec<SegmentId>>,
) -> Reply<Vec<Segment>> {
    app.with_project(move |project| editing::tidy_persian(project, document, only.as_deref())).await
}

#[tauri::command]
pub async fn split(app: App<'_>, segment: SegmentId, at: usize) -> Reply<()> {
    app.with_project(move |project| editing::split(project, segment, at)).await
}

#[tauri::command]
pub async fn merge(app: App<'_>, segment: SegmentId) -> Reply<()> {
    app.with_project(move |project| editing::merge(project, segment)).await
}

#[tauri::command]
pub async fn lock(app: App<'_>, segments: Vec<SegmentId>, is_locked: bool) -> Reply<Vec<Segment>> {
    app.with_project(move |project| editing::lock(project, &segments, is_locked)).await
}

#[tauri::command]
pub async fn comments(app: App<'_>, segment: SegmentId) -> Reply<Vec<Comment>> {
    app.with_project(move |project| editing::comments(project, segment)).await
}

#[tauri::command]
pub async fn add_comment(app: App<'_>, segment: SegmentId, text: String) -> Reply<Segment> {
    app.with_project(move |project| editing::add_comment(project, segment, &text)).await
}

#[tauri::command]
pub async fn remove_comment(app: App<'_>, comment: i64) -> Reply<Segment> {
    app.with_project(move |project| editing::remove_comment(project, comment)).await
}
