//! Starting and steering jobs. A command that starts one returns when it ends.

use tauri::ipc::Channel;
use workbench::{
    Document, DocumentId, Event, JobKind, Segment, SegmentId, Settings, Summary, Trace, Trained,
    TrainingRequest, TranslateRequest, Viewer,
};

use super::App;
use crate::state::{Message, Reply, follow};

/// Drafts a document, from the segment under the `cursor` on. `drafts` gets the segments of each round.
#[tauri::command]
pub async fn translate(
    app: App<'_>,
    document: DocumentId,
    request: TranslateRequest,
    cursor: SegmentId,
    drafts: Channel<Vec<Segment>>,
    events: Channel<Event>,
) -> Reply<Summary> {
    let viewer = Viewer {
        cursor: app.cursor.clone(),
        on_drafts: Box::new(move |segments| drop(drafts.send(segments))),
    };
    viewer.cursor.move_to(cursor);
    follow(app.workbench.translate(&app.project().await?, document, request, Some(viewer)), events).await
}

#[tauri::command]
pub async fn compare(app: App<'_>, segment: SegmentId, arm: String, events: Channel<Event>) -> Reply<Trace> {
    let job = app.workbench.compare(&app.project().await?, segment, arm);
    follow(job, events).await
}

#[tauri::command]
pub async fn complete(app: App<'_>, segment: SegmentId, prefix: String) -> Reply<Option<String>> {
    let job = app.workbench.complete(&app.project().await?, segment, prefix);
    follow(job, Channel::new(|_| Ok(()))).await
}

#[tauri::command]
pub async fn warm_up(
    app: App<'_>,
    document: DocumentId,
    limit: usize,
    settings: Settings,
    events: Channel<Event>,
) -> Reply<Summary> {
    let Document { from, to, domain, .. } =
        app.with_project(move |project| project.document(document)).await?;
    let job = app.workbench.warm_up_on_memory(
        &app.project().await?,
        (from.tag, to.tag),
        Some(domain),
        limit,
        settings,
    );
    follow(job, events).await
}

#[tauri::command]
pub async fn train_model(app: App<'_>, request: TrainingRequest, events: Channel<Event>) -> Reply<Trained> {
    let job = app.workbench.train_model(Some(&app.project().await?), request);
    follow(job, events).await
}

/// The Lab is a program of its own, which lies beside this one.
#[tauri::command]
pub async fn open_lab(app: App<'_>) -> Reply<()> {
    let program = std::env::current_exe()
        .map_err(Message::new)?
        .with_file_name(format!("tarjuman-lab{}", std::env::consts::EXE_SUFFIX));
    if !program.exists() {
        let missing = format!(
            "{} is not there; after `cargo xtask start` it takes some minutes to build",
            program.display()
        );
        return Err(Message::new(missing));
    }
    let mut command = std::process::Command::new(&program);
    let started = command.arg("--").args(app.project().await?.path()).spawn();
    let mut lab =
        started.map_err(|cause| Message::new(format!("{} cannot be started: {cause}", program.display())))?;
    std::thread::spawn(move || lab.wait());
    Ok(())
}

#[tauri::command]
pub async fn cancel(app: App<'_>, kind: JobKind) -> Reply<()> {
    app.workbench.cancel(kind);
    Ok(())
}

#[tauri::command]
pub async fn focus(app: App<'_>, segment: SegmentId) -> Reply<()> {
    app.cursor.move_to(segment);
    Ok(())
}
