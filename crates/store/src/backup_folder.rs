//! The folder of a project's rolling backups. It lies apart from the project, where a sync program or a
//! damaged folder cannot reach it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::paths::with_ending;

const EXTENSION: &str = "backup";
const STAMP: &str = "stamp";
/// The file that holds the project's path.
const PROJECT: &str = "project";
/// The file whose time says when the project was first found to be gone.
const GONE: &str = "gone";
/// The mark in the name of a folder whose project's path a new project has taken.
const SET_ASIDE: &str = ".until-";
pub(crate) const INTERVAL: Duration = Duration::from_secs(600);
const DAY: Duration = Duration::from_secs(24 * 3600);
/// How long backups outlive their project, which may have been deleted by mistake.
const GRACE: Duration = DAY.saturating_mul(30);
/// The periods whose first backup is kept besides the newest, each with how many of the last ones with any
/// work count.
const KEPT_PERIODS: [(Duration, usize); 2] = [(INTERVAL, 3), (DAY, 3)];

/// The folder that holds one project's backups.
#[derive(Clone, Debug)]
pub struct Backups {
    pub(crate) folder: PathBuf,
    /// The project's canonical path.
    pub(crate) project: PathBuf,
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
        Self { folder: root.join(name), project: real }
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
        for path in self.files().filter(|path| !path.ends_with(STAMP) && !path.ends_with(PROJECT)) {
            let is_backup = all.iter().any(|backup| backup.path == path);
            let is_abandoned =
                path.metadata().and_then(|file| file.modified()).is_ok_and(|time| age(time) > INTERVAL);
            if (is_backup || is_abandoned) && kept.iter().all(|backup| backup.path != path) {
                fs::remove_file(path).ok();
            }
        }
    }

    /// Records whose backups these are, so that they can expire once that project is gone.
    pub(crate) fn record_project(&self) {
        if let Some(path) = self.project.to_str() {
            fs::write(self.folder.join(PROJECT), path).ok();
        }
    }

    /// Deletes the backups of every project that has been gone for longer than the grace period.
    pub(crate) fn expire_others(&self) {
        for folder in self.folder.parent().into_iter().flat_map(entries) {
            let Ok(project) = fs::read_to_string(folder.join(PROJECT)) else { continue };
            let gone = folder.join(GONE);
            // A path that cannot be looked at may still have its project.
            if !is_set_aside(&folder) && Path::new(&project).try_exists().unwrap_or(true) {
                fs::remove_file(gone).ok();
                continue;
            }
            match gone.metadata().and_then(|mark| mark.modified()) {
                Ok(since) if since.elapsed().is_ok_and(|time| time > GRACE) => {
                    fs::remove_dir_all(folder).ok()
                }
                Ok(_) => None,
                Err(_) => fs::write(gone, "").ok(),
            };
        }
    }

    /// Deletes the folder, and those of the earlier projects at the same path.
    pub(crate) fn delete(&self) -> std::io::Result<()> {
        let is_own = |folder: &PathBuf| {
            *folder == self.folder || is_set_aside(folder) && folder.with_extension("") == self.folder
        };
        self.folder.parent().into_iter().flat_map(entries).filter(is_own).try_for_each(fs::remove_dir_all)
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        entries(&self.folder)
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
            let ending = format!("{SET_ASIDE}{}", since_epoch(newest.made_at).as_millis());
            fs::rename(&self.folder, with_ending(&self.folder, &ending)).ok();
        }
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn is_set_aside(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    name.rsplit_once(SET_ASIDE).is_some_and(|(_, time)| time.parse::<u64>().is_ok())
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
        let backups = Backups { folder: folder.path().into(), project: PathBuf::new() };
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

    #[test]
    fn backups_expire_a_month_after_their_project_was_found_to_be_gone() {
        let folder = tempfile::tempdir().unwrap();
        let [kept, deleted, back] = ["kept", "deleted", "back"].map(|name| {
            let backups = Backups::of(&folder.path().join(name), &folder.path().join("backups"));
            backups.set_stamp("");
            backups.record_project();
            backups
        });
        fs::write(&kept.project, "").unwrap();
        let after_days = |days| {
            for backups in [&deleted, &back] {
                let mark = fs::File::options().write(true).open(backups.folder.join(GONE));
                mark.and_then(|mark| mark.set_modified(SystemTime::now() - DAY * days)).ok();
            }
            kept.expire_others();
            [&kept, &deleted, &back].map(|backups| backups.folder.exists())
        };
        assert_eq!(after_days(0), [true; 3]);
        assert_eq!(after_days(29), [true; 3]);
        fs::write(&back.project, "").unwrap();
        assert_eq!(after_days(31), [true, false, true]);
    }
}
