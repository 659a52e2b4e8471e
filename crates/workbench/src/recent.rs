//! The list of recent projects.

use std::path::{Path, PathBuf};

use home::Home;
use project::{Document, Project};
use serde::Serialize;
use ts_rs::TS;

use crate::error::Result;
use crate::sample;

const MAX_RECENT_PROJECTS: usize = 12;

/// A project on the start page.
#[derive(Clone, Debug, Serialize, TS)]
pub struct RecentProject {
    /// The project's file.
    pub path: PathBuf,
    /// The project's documents.
    pub documents: Vec<Document>,
    /// The name of the project's client.
    pub client: Option<String>,
    /// Why the project cannot be opened, if so.
    pub problem: Option<String>,
}

/// Lists the recent projects, the newest first.
pub fn list(home: &Home) -> Result<Vec<RecentProject>> {
    let describe = |path: PathBuf| match Project::open(&path)
        .and_then(|project| Ok((project.documents()?, project.client()?)))
    {
        Ok((documents, client)) => RecentProject { path, documents, client, problem: None },
        Err(error) => {
            RecentProject { path, documents: Vec::new(), client: None, problem: Some(error.to_string()) }
        }
    };
    Ok(home.preferences()?.recent_projects.into_iter().map(describe).collect())
}

/// Puts the project first among the recent ones.
pub fn remember(home: &Home, project: &Path, document: &Document) -> Result<()> {
    let project = dunce::canonicalize(project).map_err(files::Error::io(project))?;
    let changed = home.change_preferences(|preferences| {
        preferences.recent_projects.retain(|recent| *recent != project);
        preferences.recent_projects.insert(0, project);
        preferences.recent_projects.truncate(MAX_RECENT_PROJECTS);
        // The sample's languages are not the user's, who is still to be asked for theirs.
        if !document.path.as_ref().is_some_and(|file| sample::is_sample(home, file)) {
            preferences.from = Some(document.from.tag.clone());
            preferences.to = Some(document.to.tag.clone());
        }
    });
    Ok(changed.map(drop)?)
}

/// Takes the project off the list, and leaves its file.
pub fn forget(home: &Home, project: &Path) -> Result<()> {
    Ok(home
        .change_preferences(|preferences| preferences.recent_projects.retain(|recent| recent != project))
        .map(drop)?)
}

/// Deletes the project with its backups, and takes it off the list.
pub fn delete(home: &Home, project: &Path) -> Result<()> {
    let listed = dunce::canonicalize(project).unwrap_or_else(|_| project.into());
    project::deletion::delete(home, project)?;
    forget(home, &listed)
}
