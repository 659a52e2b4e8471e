//! Making and restoring backups, and erasing text from them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::backup_folder::{Backup, Backups, INTERVAL, age};
use crate::paths::{JOURNALS, copy_bytes, earlier_versions, for_sqlite, replaced_path, with_ending};
use crate::queries::Queries;
use crate::{Access, Error, PostEditScorer, Result, Store};

/// The largest file, in megabytes, that is backed up as often as usual. A larger one is backed up only once
/// in as many minutes as it has megabytes.
const MAX_QUICK_MB: u64 = 30;

/// The event after which a backup may be made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    /// A small change, which leads to a backup only if the last one is old.
    Edit,
    /// The end of a job or of a sitting.
    Milestone,
}

impl Backups {
    /// Puts a backup in the project's place. Returns the new name of the file that was there.
    pub fn restore(
        &self,
        backup: &Backup,
        project: &Path,
        scorer: PostEditScorer,
    ) -> Result<Option<PathBuf>> {
        let project = &dunce::canonicalize(project).unwrap_or_else(|_| project.into());
        let draft = with_ending(project, ".restoring");
        let prepare = || {
            copy_bytes(&backup.path, &draft).map_err(Error::Io)?;
            Store::open(&draft, Access::Write, None, scorer)?.start_generation()
        };
        prepare().inspect_err(|_| _ = fs::remove_file(&draft))?;
        let kept = replaced_path(project);
        for ending in JOURNALS.into_iter().chain([""]) {
            let old = with_ending(project, ending);
            if old.exists() {
                fs::rename(old, with_ending(&kept, ending)).map_err(Error::Io)?;
            }
        }
        fs::rename(draft, project).map_err(Error::Io)?;
        Ok(Some(kept).filter(|kept| kept.exists()))
    }

    /// Deletes the project's file, the earlier versions beside it, and all its backups. `project` is its path as the
    /// user gave it, which may be a link.
    pub fn delete_with(&self, project: &Path) -> Result<()> {
        let own = [""].into_iter().chain(JOURNALS).map(|ending| with_ending(&self.project, ending));
        // The project goes first, so that it keeps its backups if it cannot be deleted.
        for path in own.chain(earlier_versions(&self.project)).chain([project.into()]) {
            if path.symlink_metadata().is_ok() {
                fs::remove_file(path).map_err(Error::Io)?;
            }
        }
        self.delete().map_err(Error::Io)
    }
}

impl Store {
    /// Makes a backup if the file has changed since the last one, and one is due.
    pub fn back_up(&self, occasion: Occasion) -> Result<()> {
        let Some(file) = self.file.as_ref().filter(|file| !file.is_read_only) else { return Ok(()) };
        let Some(backups) = &file.backups else { return Ok(()) };
        let metadata = file.path.metadata().map_err(Error::Io)?;
        let interval = match (metadata.len() >> 20, occasion) {
            (megabytes, _) if megabytes > MAX_QUICK_MB => Duration::from_secs(60 * megabytes),
            (_, Occasion::Edit) => INTERVAL,
            (_, Occasion::Milestone) => Duration::ZERO,
        };
        let changed_at = metadata.modified().map_err(Error::Io)?;
        // A file's time is coarser than the clock.
        let is_current = |last: &Backup| changed_at + Duration::from_millis(20) < last.made_at;
        if backups.list().first().is_some_and(|last| age(last.made_at) < interval || is_current(last))
            || self.is_empty()?
        {
            return Ok(());
        }
        let path = backups.new_path();
        let draft = with_ending(&path, &format!(".{}.part", std::process::id()));
        fs::create_dir_all(&backups.folder).map_err(Error::Io)?;
        let copied = self.connection.run("VACUUM INTO ?", [for_sqlite(&draft).to_string_lossy()]);
        copied.inspect_err(|_| _ = fs::remove_file(&draft))?;
        fs::rename(draft, path).map_err(Error::Io)?;
        backups.prune();
        backups.record_project();
        backups.expire_others();
        Ok(())
    }

    fn is_empty(&self) -> Result<bool> {
        let sql = "SELECT 1 FROM documents UNION ALL SELECT 1 FROM units UNION ALL SELECT 1 FROM terms
                   UNION ALL SELECT 1 FROM notes UNION ALL SELECT 1 FROM secrets";
        Ok(!self.connection.prepare_cached(sql)?.exists([])?)
    }

    /// Runs `erase` on the file, its backups and the earlier versions beside it, and leaves none of the erased text
    /// in their bytes. A copy that is damaged or has an older format is deleted. Returns the result for the file.
    pub fn erase_everywhere<T>(&mut self, erase: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        let result = erase(self)?;
        let erase_in = |path: &Path| {
            let mut copy =
                Self { visible: self.visible, ..Self::open(path, Access::Write, None, self.scorer)? };
            erase(&mut copy).and_then(|_| copy.vacuum())
        };
        let is_replaced_version = |path: &PathBuf| {
            let numbered = path.file_stem().map(Path::new).and_then(Path::extension);
            path.extension().is_some_and(|end| end == "bak")
                && numbered.is_some_and(|end| end.to_string_lossy().starts_with("replaced-"))
        };
        let beside = || self.file.iter().flat_map(|file| earlier_versions(&file.path));
        let backups = self.file.iter().flat_map(|file| &file.backups).flat_map(Backups::list);
        for path in backups.map(|backup| backup.path).chain(beside().filter(is_replaced_version)) {
            if erase_in(&path).is_err() {
                fs::remove_file(&path).map_err(Error::Io)?;
            }
            // Opening a copy of an older format has made another.
            earlier_versions(&path).into_iter().try_for_each(fs::remove_file).map_err(Error::Io)?;
        }
        beside()
            .filter(|path| !is_replaced_version(path))
            .try_for_each(fs::remove_file)
            .map_err(Error::Io)?;
        self.vacuum()?;
        Ok(result)
    }

    /// Rewrites the file, as deleted rows may otherwise stay in the unused parts of its pages.
    fn vacuum(&mut self) -> Result<()> {
        self.checked_write(|connection| Ok(connection.execute_batch("VACUUM")?))
    }
}
