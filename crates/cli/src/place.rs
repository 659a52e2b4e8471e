//! The flags that name a document, or a segment of one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Serialize;
use workbench::{DocumentId, MatchKind, Occasion, Project, Segment, segments, sharing};

use crate::output::{json_lines, print, score, table, warn};
use crate::rows::Row;

#[derive(clap::Args)]
pub struct Place {
    /// The project file
    pub project: PathBuf,
    /// Which document, by its number or name, if the project has several
    #[arg(long)]
    document: Option<String>,
    /// One JSON object a row, instead of a table
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct SegmentPlace {
    #[command(flatten)]
    pub place: Place,
    /// The segment's number, from 1
    segment: u32,
}

impl Place {
    pub fn new(project: &Path, document: Option<String>) -> Self {
        Self { project: project.into(), document, json: false }
    }

    /// Runs `action` on the project and the document's id, and then brings the libraries and backups up to date.
    pub fn with(&self, action: impl FnOnce(&Project, DocumentId) -> Result<()>) -> Result<()> {
        let project = Project::open(&self.project)?;
        let outcome = action(&project, choose_document(&project, self.document.as_deref())?);
        sharing::catch_up(&project, Occasion::Edit).iter().for_each(warn);
        outcome
    }

    /// Like [`Self::with`], but for all documents unless one is named.
    pub fn with_all(&self, action: impl FnOnce(&Project, &[DocumentId]) -> Result<()>) -> Result<()> {
        let project = Project::open(&self.project)?;
        let documents = match self.document.as_deref() {
            Some(name) => vec![choose_document(&project, Some(name))?],
            None => project.document_names()?.into_iter().map(|(id, _)| id).collect(),
        };
        let outcome = action(&project, &documents);
        sharing::catch_up(&project, Occasion::Edit).iter().for_each(warn);
        outcome
    }

    /// Prints rows as JSON lines with `--json`, and otherwise as a table whose cells come from `cells`.
    pub fn print<Row: Serialize, const COLUMNS: usize>(
        &self,
        rows: impl IntoIterator<Item = Row>,
        header: [&str; COLUMNS],
        cells: impl Fn(Row) -> [String; COLUMNS],
    ) -> Result<()> {
        print(if self.json { json_lines(rows)? } else { table(header, rows.into_iter().map(cells)) })
    }

    pub fn print_segments(&self, segments: impl IntoIterator<Item = Segment>) -> Result<()> {
        self.print(segments.into_iter().map(Row::from), ["segment", "status", "qe", "text"], |row| {
            let status = match row.match_kind {
                Some(MatchKind::Context) => "context match".into(),
                Some(MatchKind::Exact) => "match".into(),
                None => row.status,
            };
            [row.number.to_string(), status, score(row.qe), format!("{} -> {}", row.source, row.target)]
        })
    }
}

/// Returns the id of the document with this number or name, or of the only document if none is named.
pub fn choose_document(project: &Project, wanted: Option<&str>) -> Result<DocumentId> {
    let mut documents = project.document_names()?;
    documents.retain(|(id, name)| wanted.is_none_or(|wanted| id.to_string() == wanted || name == wanted));
    let name = project.path().unwrap_or(Path::new("the project")).display();
    match documents.as_slice() {
        [(only, _)] => Ok(*only),
        [] => bail!("{name} has no such document"),
        several => {
            let describe = |(id, name): &(DocumentId, String)| {
                Ok(format!("{id} ({name} into {})", project.document(*id)?.to.tag))
            };
            let choices = several.iter().map(describe).collect::<Result<Vec<_>>>()?;
            bail!("{name} has several documents; choose one with --document {}", choices.join(" or "))
        }
    }
}

impl SegmentPlace {
    /// Runs `action` on the project and the segment, as [`Place::with`] does for a document.
    pub fn with(&self, action: impl FnOnce(&Project, Segment) -> Result<()>) -> Result<()> {
        self.place.with(|project, document| {
            let found = segments::numbered(project, document, &[self.segment])?.pop();
            let missing = || format!("{} has no segment {}", self.place.project.display(), self.segment);
            action(project, found.with_context(missing)?)
        })
    }
}
