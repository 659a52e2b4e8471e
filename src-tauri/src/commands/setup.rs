//! The commands that come before the editor: preferences, languages, and opening a project.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;
use tauri::State;
use ts_rs::TS;
use workbench::{
    Device, Document, DocumentId, EncodingPreview, Error, Home, Intake, Language, LanguageInfo, Occasion,
    Preferences, Project, ReadOptions, RecentProject, Sample, Settings, Source, Taken, VersionQuestion,
    Workbench, importing, intake, recent, sample, segments, sharing,
};

use super::App;
use crate::state::{Message, Reply};
use crate::{Launch, OpenedFiles};

/// The window's messages in English.
const ENGLISH: &str = include_str!("../../../ui/messages/en.json");

/// A translation of the window's text.
#[derive(Serialize, TS)]
pub struct Interface {
    language: LanguageInfo,
    /// The translated messages, by their English text.
    messages: BTreeMap<String, String>,
}

#[derive(Serialize, TS)]
pub struct Startup {
    launch: Launch,
    preferences: Preferences,
    languages: Vec<LanguageInfo>,
    devices: Vec<Device>,
    /// What `auto` comes to, as in "CPU, int8".
    best_backend: String,
    defaults: Settings,
    usual_memory_mb: u64,
    remote_servers: Vec<(String, String)>,
    /// The name that signs the user's work.
    author: String,
}

#[derive(Serialize, TS)]
pub struct Opened {
    path: PathBuf,
    documents: Vec<Document>,
    document: Document,
    client: Option<String>,
    is_read_only: bool,
    warnings: Vec<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ImportOutcome")]
pub enum Imported {
    Opened(Opened),
    Question(VersionQuestion),
}

#[tauri::command]
pub async fn startup(app: App<'_>, launch: State<'_, Launch>) -> Reply<Startup> {
    Ok(Startup {
        launch: launch.inner().clone(),
        preferences: app.with_workbench(|workbench| workbench.home().preferences()).await?,
        languages: LanguageInfo::offered(),
        devices: Device::built_in(),
        best_backend: app.with_workbench(|_| workbench::describe_backend(&Settings::default())).await?,
        defaults: Settings::default(),
        author: app.workbench.home().author(),
        usual_memory_mb: workbench::usual_memory_mb(),
        remote_servers: app.with_workbench(|workbench| workbench::servers::remote(workbench.home())).await?,
    })
}

#[tauri::command]
pub async fn save_preferences(app: App<'_>, mut preferences: Preferences) -> Reply<Preferences> {
    // The stored lists are kept, as the front end's copies may be stale.
    let replace = |stored: &mut Preferences| {
        preferences.recent_projects = std::mem::take(&mut stored.recent_projects);
        preferences.added_models = std::mem::take(&mut stored.added_models);
        *stored = preferences;
    };
    let saved = app.with_workbench(|workbench| workbench.home().change_preferences(replace)).await?;
    if let Some(project) = app.open_project().await {
        project.set_author(app.workbench.home().author());
    }
    Ok(saved)
}

/// The translation of the window's text that the user has chosen. `null` means English.
#[tauri::command]
pub async fn interface_translation(app: App<'_>) -> Reply<Option<Interface>> {
    let chosen = app.with_workbench(|workbench| workbench.home().interface_translation()).await?;
    Ok(chosen.map(|chosen| Interface { language: chosen.language.into(), messages: chosen.messages }))
}

/// Keeps a copy of a translated message file, which the window shows when it is next loaded.
#[tauri::command]
pub async fn set_interface_translation(app: App<'_>, path: PathBuf, language: Language) -> Reply<()> {
    let set =
        move |workbench: &Workbench| workbench.home().set_interface_translation(&path, language, ENGLISH);
    app.with_workbench(set).await.map(drop)
}

#[tauri::command]
pub async fn remove_interface_translation(app: App<'_>) -> Reply<()> {
    app.with_workbench(|workbench| workbench.home().remove_interface_translation()).await
}

/// Writes the window's English messages to a JSON file.
#[tauri::command]
pub async fn save_messages(app: App<'_>, path: PathBuf) -> Reply<()> {
    app.with_workbench(move |_| Home::save_messages(&path, ENGLISH)).await
}

#[tauri::command]
pub fn language(tag: &str) -> Reply<LanguageInfo> {
    Ok(tag.parse::<Language>().map_err(Message::new)?.into())
}

#[tauri::command]
pub async fn recent_projects(app: App<'_>) -> Reply<Vec<RecentProject>> {
    app.with_workbench(|workbench| recent::list(workbench.home())).await
}

#[tauri::command]
pub async fn forget_project(app: App<'_>, path: PathBuf) -> Reply<()> {
    app.with_workbench(move |workbench| recent::forget(workbench.home(), &path)).await
}

#[tauri::command]
pub async fn delete_project(app: App<'_>, path: PathBuf) -> Reply<()> {
    app.with_workbench(move |workbench| recent::delete(workbench.home(), &path)).await
}

#[tauri::command]
pub async fn take_opened_files(files: State<'_, OpenedFiles>) -> Reply<Vec<PathBuf>> {
    Ok(std::mem::take(&mut *files.0.lock().await))
}

#[tauri::command]
pub async fn sample(app: App<'_>) -> Reply<Sample> {
    app.with_workbench(|workbench| sample::write(workbench.home())).await
}

/// Says what is wrong with a file before the user has filled in a form for it.
#[tauri::command]
pub async fn check_source(app: App<'_>, path: PathBuf) -> Reply<()> {
    if path.is_dir() {
        return Ok(());
    }
    // A text may be named after its language, as `news.de` is. The form asks for the language and the encoding.
    let named = path.extension().and_then(|name| name.to_str().filter(|name| name.len() == 2)?.parse().ok());
    let language = named.map_or_else(|| "en".parse(), Ok).map_err(Message::new)?;
    let check = move |_: &Workbench| match Source::read(&path, language, ReadOptions::default()) {
        Err(workbench::ProjectError::Files(error)) if error.is_wrong_encoding() => {
            if workbench::preview_encodings(&path)?.is_empty() {
                Err(error.into())
            } else {
                Ok(())
            }
        }
        read => read.map(drop),
    };
    app.with_workbench(check).await
}

#[tauri::command]
pub async fn preview_encodings(app: App<'_>, path: PathBuf) -> Reply<Vec<EncodingPreview>> {
    if path.is_dir() {
        return Ok(Vec::new());
    }
    app.with_workbench(move |_| workbench::preview_encodings(&path)).await
}

/// Without `joins_project`, the first file gets a project of its own.
#[tauri::command]
pub async fn import(app: App<'_>, intake: Intake, joins_project: bool) -> Reply<Imported> {
    let current = if joins_project { Some(app.project().await?) } else { None };
    let taken =
        app.with_workbench(move |workbench| intake::take_in(workbench.home(), &intake, current)).await?;
    let (project, document, warnings) = match taken {
        Taken::Imported(project, document, warnings) => (project, document, warnings),
        Taken::Unclear(question) => return Ok(Imported::Question(question)),
    };
    make_current(app, project, document, warnings).await.map(Imported::Opened)
}

/// Returns the documents that are left.
#[tauri::command]
pub async fn remove_document(app: App<'_>, document: DocumentId) -> Reply<Vec<Document>> {
    app.with_project(move |project| {
        importing::remove_document(project, document).and_then(|()| project.documents())
    })
    .await
}

#[tauri::command]
pub async fn open_project(app: App<'_>, path: PathBuf) -> Reply<Opened> {
    let open = move |_: &Workbench| {
        let project = Project::open(&path)?;
        let document = match segments::last_document(&project)? {
            Some(last) => project.document(last)?,
            None => project.documents()?.pop().ok_or_else(|| Error::NoDocument(path.clone()))?,
        };
        workbench::Result::Ok((sharing::catch_up(&project, Occasion::Edit), project, document))
    };
    let (warnings, project, document) = app.with_workbench(open).await?;
    make_current(app, project, document, warnings).await
}

#[tauri::command]
pub async fn close_project(app: App<'_>) -> Reply<()> {
    app.replace_project(None).await;
    Ok(())
}

/// Opens the project in the window, and puts it first among the recent projects.
async fn make_current(
    app: App<'_>,
    project: Project,
    document: Document,
    warnings: Vec<String>,
) -> Reply<Opened> {
    let describe = move |workbench: &Workbench| {
        let path: PathBuf =
            project.path().and_then(|path| dunce::canonicalize(path).ok()).unwrap_or_default();
        recent::remember(workbench.home(), &path, &document)?;
        let documents = project.documents()?;
        let client = project.client()?;
        let is_read_only = project.is_read_only();
        workbench::Result::Ok((Opened { path, documents, document, client, is_read_only, warnings }, project))
    };
    let (opened, project) = app.with_workbench(describe).await?;
    app.replace_project(Some(project)).await;
    Ok(opened)
}
