//! Recorded outputs of several systems.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arms::{Arm, FileArm};

use crate::{Document, Error, Lines, Result, Settings};

const SOURCE: &str = "source.txt";

/// A part of a pool: `source.txt` and `systems/*.txt`, and perhaps `reference.txt` and `domain.txt`, line by line.
#[derive(Clone)]
pub struct PoolFolder {
    pub(crate) folder: PathBuf,
    pub(crate) sources: Vec<String>,
    /// In NFC, as the systems' lines are. Empty without their file, as are the domains.
    pub(crate) references: Vec<String>,
    pub(crate) domains: Vec<String>,
    pub(crate) systems: Vec<(String, Vec<String>)>,
}

impl PoolFolder {
    pub fn read(folder: &Path) -> Result<Self> {
        Self::read_with(folder, &["reference.txt", "domain.txt"])
    }

    /// Does not so much as open the references.
    pub fn read_blind(folder: &Path) -> Result<Self> {
        Self::read_with(folder, &[])
    }

    fn read_with(folder: &Path, optional: &[&str]) -> Result<Self> {
        let listing = folder.join("systems");
        let mut paths: Vec<_> = fs::read_dir(&listing)
            .map_err(Error::file(&listing))?
            .flatten()
            .map(|entry| entry.path())
            .collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt")));
        paths.sort();
        if paths.is_empty() {
            return Err(Error::Invalid(format!("{} has no .txt files", listing.display())));
        }
        let read = |name: &&str| {
            Some(folder.join(name)).filter(|path| path.exists()).map(|path| Lines::read(&path)).transpose()
        };
        let mut more = optional.iter().map(read).collect::<Result<Vec<_>>>()?;
        let (mut sources, mut systems) = (
            Lines::read(&folder.join(SOURCE))?,
            paths.iter().map(|path| Lines::read(path)).collect::<Result<Vec<_>>>()?,
        );
        Lines::align(systems.iter_mut().chain(more.iter_mut().flatten()).chain([&mut sources]))?;
        let composed = |file: Lines| {
            file.lines.iter().map(|line| text::nfc(line.trim()).into_owned()).collect::<Vec<_>>()
        };
        let names =
            paths.iter().map(|path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned());
        let mut more = more.into_iter().map(|file| file.map(composed).unwrap_or_default());
        Ok(Self {
            folder: folder.into(),
            sources: composed(sources),
            references: more.next().unwrap_or_default(),
            domains: more.next().unwrap_or_default(),
            systems: names.zip(systems.into_iter().map(composed)).collect(),
        })
    }

    pub(crate) fn require_references(&self) -> Result<()> {
        let missing = || Error::Invalid(format!("{} has no reference.txt", self.folder.display()));
        self.references.first().map(drop).ok_or_else(missing)
    }

    /// The lines inside `rows`, or those outside.
    pub(super) fn part(&self, rows: Range<usize>, is_inside: bool) -> Self {
        let part = |lines: &Vec<String>| {
            lines
                .iter()
                .enumerate()
                .filter(|(row, _)| rows.contains(row) == is_inside)
                .map(|(_, line)| line.clone())
                .collect()
        };
        let systems = self.systems.iter().map(|(name, lines)| (name.clone(), part(lines))).collect();
        Self {
            folder: self.folder.clone(),
            sources: part(&self.sources),
            references: part(&self.references),
            domains: part(&self.domains),
            systems,
        }
    }

    pub(super) fn source_path(&self) -> PathBuf {
        self.folder.join(SOURCE)
    }

    pub(super) fn recordings(&self) -> Vec<(String, Arc<dyn Arm>)> {
        self.systems
            .iter()
            .map(|(name, lines)| (name.clone(), Arc::new(FileArm::new(lines)) as Arc<dyn Arm>))
            .collect()
    }
}

/// The recording of `arm`, if the document was replayed from a pool that is still there.
pub(crate) fn recording_beside(
    document: &Document,
    settings: &Settings,
    arm: &str,
) -> Result<Vec<(String, Arc<dyn Arm>)>> {
    let source = document
        .path
        .as_ref()
        .filter(|path| path.ends_with(SOURCE) && settings.arms.iter().any(|known| known == arm));
    let Some(path) = source
        .map(|path| path.with_file_name("systems").join(format!("{arm}.txt")))
        .filter(|path| path.is_file())
    else {
        return Ok(Vec::new());
    };
    Ok(vec![(arm.into(), Arc::new(FileArm::new(Lines::read(&path)?.lines())))])
}
