//! Deleting a project with every copy that Tarjuman has made of it.

use std::path::Path;

use home::Home;

use crate::error::{Error, Result};
use crate::handle::{Project, backups_of, in_project};

/// Deletes a project, its backups, the earlier versions beside it, and its sentence vectors in the user's experience
/// file. What it gave to its client's library stays there. A file that is no project is refused.
pub fn delete(home: &Home, path: &Path) -> Result<()> {
    let backups = backups_of(path);
    let has_backups = !backups.list().is_empty();
    match Project::open(path).and_then(|project| project.with_store(|store| store.identity())) {
        Ok(identity) => {
            let experience = home.experience_file()?;
            if experience.exists() {
                Project::open(&experience)?.with_store(|store| store.erase_vectors_from(&identity))?;
            }
        }
        Err(Error::Store { cause: store::Error::Damaged, .. }) => {}
        Err(Error::Store { cause: store::Error::Missing, .. }) if has_backups => {}
        Err(failure) => return Err(failure),
    }
    backups.delete_with(path).map_err(|cause| in_project(Some(path), cause))
}
