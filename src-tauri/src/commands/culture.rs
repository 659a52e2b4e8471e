//! Cultural notes, and the linguist's view of a segment.

use std::path::PathBuf;

use tauri::ipc::Channel;
use workbench::linguist::{self, ProjectHit, TableFile, Verdict};
use workbench::{
    Contrast, CultureExamples, CultureTraining, Event, Examination, Note, Occurrence, SegmentId, Split,
    UsedNote, notes,
};

use super::{App, MAX_LISTED, Pair};
use crate::state::{Reply, follow};

#[tauri::command]
pub async fn notes(app: App<'_>, pair: Pair, text: String) -> Reply<Vec<Note>> {
    app.with_project(move |project| notes::search(project, &pair.0, &pair.1, &text, MAX_LISTED)).await
}

#[tauri::command]
pub async fn notes_for(app: App<'_>, segment: SegmentId) -> Reply<Vec<UsedNote>> {
    app.with_project(move |project| workbench::notes_for(project, segment)).await
}

#[tauri::command]
pub async fn save_note(app: App<'_>, pair: Pair, note: Note, is_private: bool) -> Reply<()> {
    app.with_project(move |project| notes::save(project, &pair.0, &pair.1, note, is_private)).await
}

#[tauri::command]
pub async fn remove_note(app: App<'_>, pair: Pair, concept: String) -> Reply<()> {
    app.with_project(move |project| notes::remove(project, &pair.0, &pair.1, &concept)).await
}

#[tauri::command]
pub async fn add_starter_notes(app: App<'_>, pair: Pair) -> Reply<u32> {
    app.with_project(move |project| notes::add_starter_set(project, &pair.0, &pair.1)).await
}

#[tauri::command]
pub async fn judge_note(
    app: App<'_>,
    segment: SegmentId,
    concept: String,
    is_right: Option<bool>,
    comment: Option<String>,
) -> Reply<Option<Verdict>> {
    app.with_project(move |project| notes::judge(project, segment, &concept, is_right, comment.as_deref()))
        .await
}

#[tauri::command]
pub async fn project_hits(
    app: App<'_>,
    pair: Pair,
    with_held_back: bool,
    events: Channel<Event>,
) -> Reply<Vec<ProjectHit>> {
    follow(app.workbench.project_hits(&app.project().await?, pair.0, pair.1, with_held_back), events).await
}

#[tauri::command]
pub async fn contrast_hits(
    app: App<'_>,
    hits: Vec<ProjectHit>,
    events: Channel<Event>,
) -> Reply<Vec<ProjectHit>> {
    follow(app.workbench.contrast_hits(&app.project().await?, hits), events).await
}

/// Writes the hits as the window has them, since their translations with and without a note are not stored.
#[tauri::command]
pub async fn export_hits(app: App<'_>, hits: Vec<ProjectHit>, path: PathBuf) -> Reply<()> {
    app.with_project(move |project| {
        let file = TableFile::new(&path, project)?;
        file.write(&linguist::hit_table(&hits, file.format()))
    })
    .await
}

/// Writes the word alignments of the pair's documents, and returns the number of segments.
#[tauri::command]
pub async fn export_word_alignments(
    app: App<'_>,
    pair: Pair,
    path: PathBuf,
    events: Channel<Event>,
) -> Reply<u32> {
    let file = app.with_project(move |project| TableFile::new(&path, project)).await?;
    let alignments =
        follow(app.workbench.word_alignments(&app.project().await?, pair.0, pair.1), events).await?;
    let count = alignments.len() as u32;
    app.with_workbench(move |_| file.write(&linguist::alignment_table(&alignments, file.format()))).await?;
    Ok(count)
}

#[tauri::command]
pub async fn examine(app: App<'_>, segment: SegmentId, events: Channel<Event>) -> Reply<Examination> {
    follow(app.workbench.examine(&app.project().await?, segment), events).await
}

#[tauri::command]
pub async fn split_into_tokens(app: App<'_>, segment: SegmentId) -> Reply<Vec<Split>> {
    let job = app.workbench.split_into_tokens(&app.project().await?, segment);
    follow(job, Channel::new(|_| Ok(()))).await
}

#[tauri::command]
pub async fn contrast(
    app: App<'_>,
    segment: SegmentId,
    concept: String,
    events: Channel<Event>,
) -> Reply<Vec<Contrast>> {
    follow(app.workbench.contrast(&app.project().await?, segment, concept), events).await
}

#[tauri::command]
pub async fn note_occurrences(
    app: App<'_>,
    pair: Pair,
    concept: String,
    events: Channel<Event>,
) -> Reply<Vec<Occurrence>> {
    let job = app.workbench.note_occurrences(&app.project().await?, pair.0, pair.1, concept);
    follow(job, events).await
}

#[tauri::command]
pub async fn train_culture(
    app: App<'_>,
    pair: Pair,
    path: Option<PathBuf>,
    events: Channel<Event>,
) -> Reply<CultureTraining> {
    let examples =
        app.with_workbench(move |_| path.as_deref().map(CultureExamples::read).transpose()).await?;
    let job =
        app.workbench.train_culture(&app.project().await?, pair.0, pair.1, examples.unwrap_or_default());
    follow(job, events).await
}
