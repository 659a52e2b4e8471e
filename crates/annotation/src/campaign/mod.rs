//! Campaigns: blind comparisons of systems, whose design is fixed before the first label.
//!
//! `design` checks what the lead has chosen, and `items` collects each system's translations. A `questionnaire` is one
//! annotator's share of them. It names no system, so it is the same in the project and in a batch.

mod design;
mod items;
mod prefill;
pub(crate) mod questionnaire;
pub(crate) mod roster;
pub(crate) mod tutorial;

use ids::DocumentId;
use labels::Campaign;
use pipeline::JobContext;
use project::Project;

pub use design::{Design, DesignFault, System, SystemSource};
pub use questionnaire::Briefing;
pub use roster::{AnnotatorProgress, CampaignProgress};
pub use tutorial::{Exercise, TutorialStep};

use crate::error::{Error, Result};
use roster::Roster;

/// Returns the project's campaigns with their systems, oldest first.
pub fn list(project: &Project) -> Result<Vec<Campaign>> {
    Ok(project.with_store(|store| store.campaigns())?)
}

/// Returns the campaign of this name.
pub fn named(project: &Project, name: &str) -> Result<Campaign> {
    let found = list(project)?.into_iter().find(|campaign| campaign.name == name);
    found.ok_or_else(|| Error::NoSuchCampaign(name.into()))
}

/// Says how far each of the project's campaigns has come, oldest first.
pub fn progress(project: &Project) -> Result<Vec<CampaignProgress>> {
    list(project)?.iter().map(|campaign| Ok(Roster::open(project, &campaign.name)?.progress())).collect()
}

/// Collects every system's translation of the chosen segments, and stores the campaign. If one system fails,
/// nothing is stored.
pub fn create(context: JobContext, document: DocumentId, design: Design) -> Result<Campaign> {
    let JobContext { project, reporter, .. } = context;
    let document = project.document(document)?;
    let Design { name, systems, segments, mut protocol } = design.checked()?;
    let taken = || Error::from(DesignFault::NameTaken(name.clone()));
    if list(project)?.iter().any(|campaign| campaign.name == name) {
        return Err(taken());
    }
    let chosen = design::parse_numbers(&segments, document.segments)?;
    let mut items = items::collect(context, &document, &systems, &chosen)?;
    if protocol.has_prefilled_spans {
        prefill::mark_errors(context, &document, &protocol.categories, &mut items)?;
    }
    let has_sound_output = items.iter().flat_map(|item| &item.outputs).any(|output| output.is_sound);
    if !has_sound_output && (protocol.has_checks || protocol.has_tutorial) {
        reporter.warn(
            "the campaign has no attention checks and no tutorial: they need a sound translation of six words or more".into(),
        );
        protocol.has_checks = false;
        protocol.has_tutorial = false;
    }
    let systems = systems.into_iter().map(|system| system.name).collect();
    let campaign =
        Campaign { name: name.clone(), document: document.id, systems, protocol, ..Campaign::default() };
    reporter.stop_if_cancelled()?;
    if !project.with_store(|store| store.add_campaign(&campaign, &items))? {
        return Err(taken());
    }
    named(project, &name)
}
