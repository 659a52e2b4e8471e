//! All that comes before the editor: preferences, languages, and opening a project.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tauri::State;
use workbench::{
    Columns, Device, Document, Error, Format, Language, LanguageInfo, Preferences, Project, RecentProject,
    Resource, ResourceFile, Sample, Settings, Source, Workbench,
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
    warnings: Vec<String>,
}

#[derive(Deserialize)]
pub struct Import {
    paths: Vec<PathBuf>,
    from: Language,
    to: Language,
    lines: bool,
    columns: Columns,
    domain: String,
    /// Otherwise the first file gets a project of its own.
    joins_project: bool,
    memories: Vec<PathBuf>,
    glossaries: Vec<PathBuf>,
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

/// Every file is read before any is added. A new project gets the user's library.
#[tauri::command]
pub async fn import(desk: Desk<'_>, request: Import) -> Reply<Opened> {
    let Import { paths, from, to, lines, columns, domain, joins_project, memories, glossaries } = request;
    let current = if joins_project { Some(desk.project().await?) } else { None };
    open(desk, move |workbench| {
        let read = |path: &PathBuf| {
            Source::read_columns(path, lines.then_some(Format::Lines), from.clone(), columns.clone())?
                .into_language(&to)
        };
        let sources = paths.iter().map(read).collect::<workbench::Result<Vec<_>>>()?;
        let lists = memories
            .iter()
            .map(|path| (Resource::Memory, path))
            .chain(glossaries.iter().map(|path| (Resource::Glossary, path)));
        let lists = lists
            .map(|(resource, path)| ResourceFile::read(resource, path, &from, &to))
            .collect::<workbench::Result<Vec<_>>>()?;
        let first = sources.first().ok_or_else(|| Error::Invalid("no file was chosen".into()))?;
        let project = current.map_or_else(|| workbench.home().project_for(first, &to), Ok)?;
        let mut warnings: Vec<String> = sources.iter().flat_map(Source::warnings).collect();
        if project.documents()?.is_empty() {
            let attached = workbench.home().library().and_then(|library| project.attach_library(&library));
            warnings.extend(attached.err().map(|failure| format!("the library is not used: {failure}")));
        }
        for list in lists {
            warnings.extend(project.import_resource(list, false)?.warnings);
        }
        let mut documents = sources
            .iter()
            .map(|source| project.import(source, &to, Some(&domain)))
            .collect::<workbench::Result<Vec<_>>>()?;
        Ok((documents.swap_remove(0), project, warnings))
    })
    .await
}

/// Returns the documents that are left.
#[tauri::command]
pub async fn remove_document(desk: Desk<'_>, document: i64) -> Reply<Vec<Document>> {
    desk.with_project(move |project| project.remove_document(document).and_then(|()| project.documents()))
        .await
}

#[tauri::command]
pub async fn open_project(desk: Desk<'_>, path: PathBuf) -> Reply<Opened> {
    open(desk, move |_| {
        let project = Project::open(&path)?;
        let lost = project.library_info()?.filter(|library| !library.is_attached);
        let warnings =
            Vec::from_iter(lost.map(|lost| {
                format!("the library {} cannot be opened, and is not used", lost.path.display())
            }));
        let newest = project.documents()?.pop();
        Ok((
            newest.ok_or_else(|| Error::Invalid(format!("{} has no document", path.display())))?,
            project,
            warnings,
        ))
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
    find: impl FnOnce(&Workbench) -> workbench::Result<(Document, Project, Vec<String>)> + Send + 'static,
) -> Reply<Opened> {
    let find_and_remember = |workbench: &Workbench| {
        let (document, project, warnings) = find(workbench)?;
        let path: PathBuf = project.path().map(Into::into).unwrap_or_default();
        workbench.home().remember(&path, &document)?;
        Ok((Opened { path, documents: project.documents()?, document, warnings }, project))
    };
    let (opened, project) = desk.with_workbench(find_and_remember).await?;
    desk.replace_project(Some(project)).await;
    Ok(opened)
}
