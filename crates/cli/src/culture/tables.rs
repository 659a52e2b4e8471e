//! `tarjuman culture hits` and `alignments`: a linguist's findings in a whole project.

use std::path::PathBuf;

use anyhow::Result;
use workbench::linguist::{self, ProjectHit, TSV, TableFile, TableFormat, standing};
use workbench::{Project, Workbench};

use crate::output::{print, score, table};
use crate::progress::follow;
use crate::resources::{Opened, ResourceScope};
use crate::streams::unless_dash;

#[derive(clap::Args)]
pub struct Hits {
    /// Also list the hits that match some words but do not reach the translator
    #[arg(long)]
    held_back: bool,
    /// Have a model translate with and without the note, wherever the drafts do not show both
    #[arg(long)]
    contrast: bool,
    #[command(flatten)]
    table: Table,
}

#[derive(clap::Args)]
pub struct Table {
    #[command(flatten)]
    scope: ResourceScope,
    /// Write all columns to a .csv, .tsv or .jsonl file; - for TSV on standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Print all columns, as one JSON object a row
    #[arg(long, conflicts_with = "output")]
    json: bool,
}

impl Hits {
    pub fn run(self) -> Result<()> {
        let Opened { project, from, to } = self.table.scope.open(false)?;
        let file = self.table.file(&project)?;
        let workbench = Workbench::new();
        let mut hits = follow(workbench.project_hits(&project, from, to, self.held_back))?;
        if self.contrast {
            hits = follow(workbench.contrast_hits(&project, hits))?;
        }
        if self.table.output.is_none() && !self.table.json {
            return print(table(
                ["document", "segment", "score", "standing", "hit"],
                hits.iter().map(summary),
            ));
        }
        self.table.write(file, |format| linguist::hit_table(&hits, format))
    }
}

impl Table {
    pub fn write_alignments(self) -> Result<()> {
        let Opened { project, from, to } = self.scope.open(false)?;
        let file = self.file(&project)?;
        let alignments = follow(Workbench::new().word_alignments(&project, from, to))?;
        self.write(file, |format| linguist::alignment_table(&alignments, format))
    }

    /// Checks the output file. `None` means standard output.
    fn file(&self, project: &Project) -> Result<Option<TableFile>> {
        let Some(path) = self.output.as_deref().and_then(unless_dash) else { return Ok(None) };
        Ok(Some(TableFile::new(path, project)?))
    }

    fn write(&self, file: Option<TableFile>, content: impl Fn(TableFormat) -> String) -> Result<()> {
        match file {
            Some(file) => Ok(file.write(&content(file.format()))?),
            None => print(content(if self.json { TableFormat::JsonLines } else { TSV })),
        }
    }
}

/// A hit as a row for the terminal.
fn summary(ProjectHit { place, hit, verdict, rendered, translations }: &ProjectHit) -> [String; 5] {
    let mut text = hit.note.concept.clone();
    if !rendered.is_empty() {
        text += &format!(" -> {}", linguist::words(&place.target, rendered));
    }
    if let Some(verdict) = verdict {
        for part in [&verdict.author, &verdict.comment].into_iter().filter(|part| !part.is_empty()) {
            text += &format!(" | {part}");
        }
    }
    if let Some(both) = translations {
        text += &format!(" | without: {} | with: {}", both.without, both.with);
    }
    [
        place.document_name.clone(),
        place.number.to_string(),
        score(Some(hit.score.into())),
        standing(hit).into(),
        text,
    ]
}
