//! The settings that a document was translated with, and those that its next job starts from.

use home::{Home, Settings};
use ids::DocumentId;
use text::Language;

use crate::error::Result;
use crate::handle::{COMPARE, Project, pair};
use crate::{clients, privacy};

/// The settings that the document was last translated with, if it has been.
pub fn last_used(project: &Project, document: DocumentId) -> Result<Option<Settings>> {
    let last = project
        .sessions(document)?
        .into_iter()
        .rfind(|session| ![COMPARE, store::REDRAFT, store::PRETRANSLATE].contains(&&*session.purpose));
    let Some(session) = last else { return Ok(None) };
    privacy::with_own_privacy(project, session.settings).map(Some)
}

/// The settings that a job starts from: the document's own, or else those of the project's newest document in
/// this language pair, or else its client's.
pub fn starting(
    project: &Project,
    home: &Home,
    document: Option<DocumentId>,
    from: &Language,
    to: &Language,
) -> Result<Settings> {
    if let Some(id) = document
        && let Some(own) = last_used(project, id)?
    {
        return Ok(own);
    }
    for (id, _) in project.document_names()?.into_iter().rev() {
        if let Some(settings) = last_used(project, id)?
            && project.scope(id)?.pair() == pair(from, to)
        {
            return Ok(settings.for_another_document());
        }
    }
    let client = clients::of_project(home, project)?;
    privacy::with_own_privacy(
        project,
        client.and_then(|client| client.settings_for(from, to).cloned()).unwrap_or_default(),
    )
}
