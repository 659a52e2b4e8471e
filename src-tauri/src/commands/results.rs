//! The results of labelling: reports on a campaign or on all labels, and their export.

use std::path::PathBuf;

use workbench::LabelReport;
use workbench::label_report::{self, ReportScope, ReportTable};

use super::{App, Pair};
use crate::state::Reply;

#[tauri::command]
pub async fn reported_campaigns(app: App<'_>, pair: Pair) -> Reply<Vec<String>> {
    app.with_project(move |project| label_report::campaign_names(project, &pair.0, &pair.1)).await
}

#[tauri::command]
pub async fn label_results(app: App<'_>, pair: Pair, scope: ReportScope) -> Reply<LabelReport> {
    app.with_project(move |project| label_report::report(project, &pair.0, &pair.1, &scope)).await
}

/// Writes the whole report as HTML, or one of its tables.
#[tauri::command]
pub async fn export_results(
    app: App<'_>,
    pair: Pair,
    scope: ReportScope,
    table: Option<ReportTable>,
    path: PathBuf,
) -> Reply<()> {
    app.with_project(move |project| label_report::export(project, (&pair.0, &pair.1), &scope, table, &path))
        .await
}
