//! All that comes before the editor: preferences, languages, and opening a project.

use std::path::PathBuf;

use serde::Serialize;
use tauri::State;
use workbench::{
    Device, Document, Error, Format, Language, LanguageInfo, Preferences, Project, RecentProject, Sample,
    Settings, Source, Workbench,
};

use super::Desk;
use crate::Launch;
use crate::desk::Reply;

#[derive(Serialize)]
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
}

#[derive(Serialize)]
pub struct Opened {
    path: PathBuf,
    documents: Vec<Document>,
    document: Document,
}

#[tauri::command]
pub async fn startup(desk: Desk<'_>, launch: State<'_, Launch>) -> Reply<Startup> {
    Ok(Startup {
        launch: launch.inner().clone(),
        preferences: desk.with_workbench(|workbench| workbench.home().preferences()).await?,
        languages: LanguageInfo::offered(),
        devices: Device::built_in(),
        best_backend: desk.with_workbench(|_| Workbench::describe_backend(&Settings::default())).await?,
        defaults: Settings::default(),
        usual_memory_mb: Workbench::usual_memory_mb(),
        remote_servers: desk.with_workbench(Workbench::remote_servers).await?,
    })
}

#[tauri::command]
pub async fn save_preferences(desk: Desk<'_>, mut preferences: Preferences) -> Reply<Preferences> {
    // The front end's lists may be old ones.
    let replace = |stored: &mut Preferences| {
        preferences.recent_projects = std::mem::take(&mut stored.recent_projects);
        preferences.added_models = std::mem::take(&mut stored.added_models);
        *stored = preferences;
    };
    desk.with_workbench(|workbench| workbench.home().change_preferences(replace)).await
}

#[tauri::command]
pub fn language(tag: &str) -> Reply<LanguageInfo> {
    Ok(tag.parse::<Language>()?.into())
}

#[tauri::command]
pub async fn recent_projects(desk: Desk<'_>) -> Reply<Vec<RecentProject>> {
    desk.with_workbench(|workbench| workbench.home().recent_projects()).await
}

#[tauri::command]
pub async fn forget_project(desk: Desk<'_>, path: PathBuf) -> Reply<()> {
    desk.with_workbench(move |workbench| workbench.home().forget(&path)).await
}

#[tauri::command]
pub async fn sample(desk: Desk<'_>) -> Reply<Sample> {
    desk.with_workbench(|workbench| workbench.home().sample()).await
}

/// Says what is wrong with a file before the user has filled in a form for it.
#[tauri::command]
pub async fn check_source(desk: Desk<'_>, path: PathBuf) -> Reply<()> {
    let any_language = "en".parse()?;
    desk.with_workbench(move |_| Source::read(&path, None, any_language).map(drop)).await
}

#[tauri::command]
pub async fn import(
    desk: Desk<'_>,
    path: PathBuf,
    from: Language,
    to: Language,
    lines: bool,
    domain: String,
) -> Reply<Opened> {
    open(desk, move |workbench| {
        let source = Source::read(&path, lines.then_some(Format::Lines), from)?;
        let project = workbench.home().project_for(&source, &to)?;
        Ok((project.import(&source, &to, Some(&domain))?, project))
    })
    .await
}

#[tauri::command]
pub async fn open_project(desk: Desk<'_>, path: PathBuf) -> Reply<Opened> {
    open(desk, move |_| {
        let project = Project::open(&path)?;
        let newest = project.documents()?.pop();
        Ok((newest.ok_or_else(|| Error::Invalid(format!("{} has no document", path.display())))?, project))
    })
    .await
}

#[tauri::command]
pub async fn close_project(desk: Desk<'_>) -> Reply<()> {
    desk.replace_project(None).await;
    Ok(())
}

async fn open(
    desk: Desk<'_>,
    find: impl FnOnce(&Workbench) -> workbench::Result<(Document, Project)> + Send + 'static,
) -> Reply<Opened> {
    let find_and_remember = |workbench: &Workbench| {
        let (document, project) = find(workbench)?;
        let path: PathBuf = project.path().map(Into::into).unwrap_or_default();
        workbench.home().remember(&path, &document)?;
        Ok((Opened { path, documents: project.documents()?, document }, project))
    };
    let (opened, project) = desk.with_workbench(find_and_remember).await?;
    desk.replace_project(Some(project)).await;
    Ok(opened)
}
