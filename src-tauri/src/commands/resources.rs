//! The memory and the glossary.

use std::path::PathBuf;

use workbench::{
    Charset, Concordance, Entry, Imported, ImportedResource, LocatedEntry, MemoryMatch, Resource,
    ResourceFile, Revision, SegmentId, SharedTerm, Term, entries, exchange, memory, resources, terms,
};

use super::{App, MAX_LISTED, Pair};
use crate::state::Reply;

#[tauri::command]
pub async fn matches(app: App<'_>, segment: SegmentId) -> Reply<Vec<MemoryMatch>> {
    app.with_project(move |project| memory::matches(project, segment)).await
}

#[tauri::command]
pub async fn concordance(app: App<'_>, pair: Pair, text: String) -> Reply<Vec<Concordance>> {
    app.with_project(move |project| memory::concordance(project, &pair.0, &pair.1, &text, MAX_LISTED)).await
}

#[tauri::command]
pub async fn import_resource(
    app: App<'_>,
    resource: Resource,
    pair: Pair,
    path: PathBuf,
    encoding: Option<Charset>,
    is_private: bool,
) -> Reply<Imported> {
    app.with_project(move |project| {
        exchange::import(
            project,
            ResourceFile::read(resource, &path, encoding, &pair.0, &pair.1)?,
            is_private,
        )
    })
    .await
}

#[tauri::command]
pub async fn export_resource(app: App<'_>, resource: Resource, pair: Pair, path: PathBuf) -> Reply<()> {
    app.with_project(move |project| exchange::export(project, resource, &pair.0, &pair.1, &path)).await
}

#[tauri::command]
pub async fn holdings(app: App<'_>, resource: Resource, pair: Pair) -> Reply<Vec<ImportedResource>> {
    app.with_project(move |project| resources::list(project, resource, &pair.0, &pair.1)).await
}

#[tauri::command]
pub async fn forget(app: App<'_>, resource: Resource, pair: Pair, name: String) -> Reply<()> {
    app.with_project(move |project| resources::forget(project, resource, &pair.0, &pair.1, &name)).await
}

#[tauri::command]
pub async fn list_entries(
    app: App<'_>,
    resource: Resource,
    pair: Pair,
    text: String,
    limit: u32,
) -> Reply<Vec<LocatedEntry>> {
    app.with_project(move |project| entries::list(project, resource, &pair.0, &pair.1, &text, limit)).await
}

#[tauri::command]
pub async fn revise_entry(
    app: App<'_>,
    resource: Resource,
    pair: Pair,
    source: String,
    target: String,
    revision: Revision,
) -> Reply<()> {
    let old = Entry { source, target };
    app.with_project(move |project| entries::revise(project, resource, &pair.0, &pair.1, &old, &revision))
        .await
}

#[tauri::command]
pub async fn delete_unit(app: App<'_>, pair: Pair, source: String, target: String) -> Reply<()> {
    let entry = Entry { source, target };
    app.with_project(move |project| entries::delete(project, Resource::Memory, &pair.0, &pair.1, &entry))
        .await
}

#[tauri::command]
pub async fn search_terms(app: App<'_>, pair: Pair, text: String) -> Reply<Vec<Term>> {
    app.with_project(move |project| terms::search(project, &pair.0, &pair.1, &text, MAX_LISTED)).await
}

#[tauri::command]
pub async fn add_term(app: App<'_>, pair: Pair, term: Term, is_private: bool) -> Reply<()> {
    app.with_project(move |project| terms::add(project, &pair.0, &pair.1, term, is_private)).await
}

#[tauri::command]
pub async fn remove_term(app: App<'_>, pair: Pair, term: Term) -> Reply<bool> {
    app.with_project(move |project| terms::remove(project, &pair.0, &pair.1, &term.source, &term.target))
        .await
}

#[tauri::command]
pub async fn term_sharing(app: App<'_>, pair: Pair, term: Term) -> Reply<Vec<SharedTerm>> {
    app.with_project(move |project| {
        terms::shared_copies(project, &pair.0, &pair.1, &term.source, &term.target)
    })
    .await
}
