//! The folder of a project's rolling backups. It lies apart from the project, where a sync program or a
//! damaged folder cannot reach it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::paths::with_ending;

const EXTENSION: &str = "backup";
const STAMP: &str = "stamp";
pub(crate) const INTERVAL: Duration = Duration::from_secs(600);
const DAY: Duration = Duration::from_secs(24 * 3600);
/// The periods whose first backup is kept besides the newest, each with how many of the last ones with any
/// work count.
const KEPT_PERIODS: [(Duration, usize); 2] = [(INTERVAL, 3), (DAY, 3)];

/// The folder that holds one project's backups.
#[derive(Clone, Debug)]
pub struct Backups {
    pub(crate) folder: PathBuf,
}

/// One backup of a project.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Backup {
    /// The backup's file.
    pub path: PathBuf,
    /// When the backup was made.
    pub made_at: SystemTime,
}

impl Backups {
    /// The backups of the project at `path`, within the folder `root`. The project need not exist, nor be
    /// readable.
    pub fn of(path: &Path, root: &Path) -> Self {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let in_real_folder =
            || Some(dunce::canonicalize(absolute.parent()?).ok()?.join(absolute.file_name()?));
        let real = dunce::canonicalize(&absolute).ok().or_else(in_real_folder).unwrap_or(absolute);
        let stem = real.file_stem().unwrap_or_default().to_string_lossy();
        let name = format!(
            "{}-{:016x}",
            &stem[..stem.floor_char_boundary(60)],
            knowledge::hash(&real.to_string_lossy())
        );
        Self { folder: root.join(name) }
    }

    /// The backups, the newest first.
    pub fn list(&self) -> Vec<Backup> {
        let read = |path: PathBuf| {
            let milliseconds =
                path.file_name()?.to_str()?.strip_suffix(EXTENSION)?.strip_suffix('.')?.parse().ok()?;
            Some(Backup { made_at: UNIX_EPOCH.checked_add(Duration::from_millis(milliseconds))?, path })
        };
        let mut all: Vec<Backup> = self.files().filter_map(read).collect();
        all.sort_by_key(|backup| std::cmp::Reverse(backup.made_at));
        all
    }

    /// The path for a backup that is made now.
    pub(crate) fn new_path(&self) -> PathBuf {
        self.folder.join(format!("{}.{EXTENSION}", since_epoch(SystemTime::now()).as_millis()))
    }

    /// Deletes the backups that are no longer kept, and the files of interrupted ones.
    pub(crate) fn prune(&self) {
        let all = self.list();
        let mut kept: Vec<&Backup> = all.first().into_iter().collect();
        for (period, count) in KEPT_PERIODS {
            // The list runs backwards in time, so the first of each period is the one that stays in the map.
            let firsts: BTreeMap<u64, &Backup> = all
                .iter()
                .map(|backup| (since_epoch(backup.made_at).as_secs() / period.as_secs(), backup))
                .collect();
            kept.extend(firsts.into_values().rev().take(count));
        }
        for path in self.files().filter(|path| !path.ends_with(STAMP)) {
            let is_backup = all.iter().any(|backup| backup.path == path);
            let is_abandoned =
                path.metadata().and_then(|file| file.modified()).is_ok_and(|time| age(time) > INTERVAL);
            if (is_backup || is_abandoned) && kept.iter().all(|backup| backup.path != path) {
                fs::remove_file(path).ok();
            }
        }
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path())
    }

    pub(crate) fn stamp(&self) -> Option<String> {
        fs::read_to_string(self.folder.join(STAMP)).ok()
    }

    /// Stores the project file's stamp. A stamp only saves a check, so one that cannot be written is no
    /// failure.
    pub(crate) fn set_stamp(&self, stamp: &str) {
        fs::create_dir_all(&self.folder).and_then(|()| fs::write(self.folder.join(STAMP), stamp)).ok();
    }

    /// Moves the backups out of the way of a new project at the same path, which must neither offer nor prune
    /// them.
    pub(crate) fn set_aside(&self) {
        fs::remove_file(self.folder.join(STAMP)).ok();
        if let Some(newest) = self.list().first() {
            let ending = format!(".until-{}", since_epoch(newest.made_at).as_millis());
            fs::rename(&self.folder, with_ending(&self.folder, &ending)).ok();
        }
    }
}

pub(crate) fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}

/// How long ago a time was. One in the future counts as very old, so that a clock that was set back does not
/// stop the backups.
pub(crate) fn age(time: SystemTime) -> Duration {
    time.elapsed().unwrap_or(Duration::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_backup_stays_with_the_first_of_recent_intervals_and_days() {
        let folder = tempfile::tempdir().unwrap();
        let backups = Backups { folder: folder.path().into() };
        let day = 24 * 60;
        for minute in [
            0,
            day,
            day + 5,
            2 * day,
            2 * day + 30,
            3 * day,
            3 * day + 10,
            3 * day + 20,
            3 * day + 30,
            3 * day + 31,
            3 * day + 32,
        ] {
            fs::write(folder.path().join(format!("{}.{EXTENSION}", minute * 60_000)), "").unwrap();
        }
        backups.prune();
        let kept: Vec<u64> =
            backups.list().iter().map(|backup| since_epoch(backup.made_at).as_secs() / 60).collect();
        assert_eq!(kept, [3 * day + 32, 3 * day + 30, 3 * day + 20, 3 * day + 10, 3 * day, 2 * day, day]);
    }
}
