//! What follows a change to a project: its libraries get the change, and it is backed up.

use std::sync::PoisonError;

use store::{Occasion, Shareable, Sharing};

use super::links::{Link, LinkRole, LinkState};
use crate::{Error, Project, Result};

impl Project {
    /// What a library that may be added to would be given.
    pub fn shareable(&self) -> Result<Shareable> {
        self.with_store(|store| store.shareable())
    }

    /// Gives the libraries all that they lack, and makes a backup if one is due. Returns a warning for each step that
    /// failed. The change is safe in the project either way, and the next call tries again.
    pub fn catch_up(&self, occasion: Occasion) -> Vec<String> {
        let mut warnings: Vec<String> =
            self.link_states().iter().flatten().filter_map(LinkState::warning).collect();
        for (link, library) in self.open_links().unwrap_or_default() {
            // Lessons can wait for the end of a sitting, and that keeps a save quick.
            if link.role != LinkRole::Lessons || occasion == Occasion::Milestone {
                warnings.extend(self.share_with(&link, &library).err().map(|failure| failure.to_string()));
            }
            if link.role != LinkRole::Lessons {
                warnings.extend(library.back_up(Occasion::Edit));
            }
        }
        warnings.extend(self.back_up(occasion));
        warnings
    }

    /// Fails if a library that is open cannot be given what it lacks.
    pub(crate) fn share(&self) -> Result<()> {
        self.libraries()?.iter().try_for_each(|(link, library)| self.share_with(link, library))
    }

    fn share_with(&self, link: &Link, library: &Self) -> Result<()> {
        if !link.is_writable || self.is_read_only() {
            return Ok(());
        }
        let sharing = match link.role {
            LinkRole::Lessons => Sharing::Lessons,
            LinkRole::Client => Sharing::ResourcesAndSecrets,
            LinkRole::Library | LinkRole::Attached => Sharing::Resources,
        };
        let share = || {
            // A library that holds text with personal data must be known as one before it gets that text.
            if sharing > Sharing::Lessons && self.pseudonymizes()? && !library.pseudonymizes()? {
                library.set_pseudonymize(true)?;
            }
            library.with_store(|theirs| {
                self.store.lock().unwrap_or_else(PoisonError::into_inner).share(theirs, sharing)
            })
        };
        share().map_err(|failure| {
            Error::Invalid(format!(
                "your work is saved in the project, and will reach {} later: {failure}",
                link.name()
            ))
        })
    }

    /// Returns a warning if it fails.
    pub(crate) fn back_up(&self, occasion: Occasion) -> Option<String> {
        self.with_store(|store| store.back_up(occasion))
            .err()
            .map(|failure| format!("no backup was made: {failure}"))
    }
}

impl LinkState {
    fn warning(&self) -> Option<String> {
        let later = if self.link.is_writable {
            "; changes are kept in the project, and reach it when it is back"
        } else {
            ""
        };
        Some(format!("{} cannot be opened, and is not used ({}){later}", self.name, self.problem.as_ref()?))
    }
}
