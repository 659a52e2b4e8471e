//! The `tarjuman project` commands that fill, confirm or lock many segments.

use anyhow::Result;
use workbench::{BulkAction, Filter, Selection, bulk, pretranslation, search};

use crate::output::{count, json_lines, note, print, warn};
use crate::place::Place;
use crate::settings::one_of;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Fills untranslated segments with the memory's exact matches, and runs no model
    Pretranslate(Place),
    /// Confirms all segments of a kind that have a translation and no finding
    ConfirmAll(Chosen),
    /// Locks all segments of a kind that have no finding
    LockAll(Chosen),
    /// Unlocks all segments of a kind
    UnlockAll(Chosen),
}

#[derive(clap::Args)]
pub struct Chosen {
    #[command(flatten)]
    at: Place,
    /// The kind of segments, in all documents unless one is named
    #[arg(long, value_name = "KIND", value_parser = one_of::<Filter>(), ignore_case = true)]
    only: Filter,
}

impl Action {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Pretranslate(at) => pretranslate(&at),
            Self::ConfirmAll(chosen) => chosen.apply(BulkAction::Confirm, "confirmed"),
            Self::LockAll(chosen) => chosen.apply(BulkAction::Lock, "locked"),
            Self::UnlockAll(chosen) => chosen.apply(BulkAction::Unlock, "unlocked"),
        }
    }
}

fn pretranslate(at: &Place) -> Result<()> {
    at.with_all(|project, documents| {
        for &document in documents {
            let done = pretranslation::pretranslate(project, document)?;
            let name = project.document(document)?.name;
            note(format!(
                "{name}: filled {} from the memory, {} with a context match",
                count(done.matches, "segment"),
                done.context_matches
            ));
            done.warnings.iter().for_each(warn);
            if at.json {
                print(json_lines([done])?)?;
            }
        }
        Ok(())
    })
}

impl Chosen {
    fn apply(&self, action: BulkAction, verb: &str) -> Result<()> {
        self.at.with_all(|project, documents| {
            for &document in documents {
                let numbers = search::select(
                    project,
                    document,
                    &Selection { filter: self.only, ..Selection::default() },
                )?;
                let done = bulk::apply(project, document, &numbers, action)?;
                note(format!(
                    "{}: {verb} {}",
                    project.document(document)?.name,
                    count(done.changed, "segment")
                ));
                done.warnings.iter().for_each(warn);
                if self.at.json {
                    print(json_lines([done])?)?;
                }
            }
            Ok(())
        })
    }
}
