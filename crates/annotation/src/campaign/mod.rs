//! Campaigns: blind comparisons of systems, whose design is fixed before the first label.

use labels::Campaign;
use project::Project;

use crate::error::Result;

/// Returns the project's campaigns with their systems, oldest first.
pub fn list(project: &Project) -> Result<Vec<Campaign>> {
    Ok(project.with_store(|store| store.campaigns())?)
}
