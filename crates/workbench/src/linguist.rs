//! A linguist's findings in a whole project: the hits of cultural notes and the word alignments, and their tables.

use std::path::Path;

use files::OutputFile;
pub use formats::LabelFormat as TableFormat;
use formats::{ListFormat, write_label_rows};
use knowledge::Span;
pub use linguistics::{BothWays, HitPlace, ProjectHit, WordAlignment};
use project::{Project, inputs};
use serde_json::{Value, json};
pub use store::Verdict;
use text::Language;

use crate::error::Result;
use crate::{Job, JobKind, Workbench};

/// The format of a table on standard output.
pub const TSV: TableFormat = TableFormat::Table(ListFormat::Tsv);

impl Workbench {
    /// Lists the hits of cultural notes in all documents of a pair that reach the translator or have a verdict.
    /// `with_held_back` adds the others that match some words.
    pub fn project_hits(
        &self,
        project: &Project,
        from: Language,
        to: Language,
        with_held_back: bool,
    ) -> Job<Vec<ProjectHit>> {
        self.spawn_on(project, JobKind::Occurrences, move |job| {
            linguistics::hits::project_hits(
                job.runtime,
                job.project,
                &from,
                &to,
                with_held_back,
                job.reporter,
            )
        })
    }

    /// Translates with and without the note, for each of the hits that lacks those translations. No segment changes.
    pub fn contrast_hits(&self, project: &Project, hits: Vec<ProjectHit>) -> Job<Vec<ProjectHit>> {
        self.spawn_on(project, JobKind::Contrast, move |job| pipeline::contrast::contrast_hits(job, hits))
    }

    /// Aligns the words of every translated segment in the documents of a pair.
    pub fn word_alignments(
        &self,
        project: &Project,
        from: Language,
        to: Language,
    ) -> Job<Vec<WordAlignment>> {
        self.spawn_on(project, JobKind::Occurrences, move |job| {
            linguistics::alignments::word_alignments(job.runtime, job.project, &from, &to, job.reporter)
        })
    }
}

/// A file that a table may be written to.
pub struct TableFile(OutputFile);

impl TableFile {
    /// Checks `path` before the work starts. It must name CSV, TSV or JSON lines, and be no file of the project.
    pub fn new(path: &Path, project: &Project) -> Result<Self> {
        let file = OutputFile::new(path)?;
        inputs::protect(project, &file)?;
        file.must_end_in(&["csv", "tsv", "jsonl"])?;
        Ok(Self(file))
    }

    /// The format that the file's name calls for.
    pub fn format(&self) -> TableFormat {
        TableFormat::of(self.0.path())
    }

    /// Writes a table, which must be in [`Self::format`].
    pub fn write(&self, table: &str) -> Result<()> {
        Ok(self.0.write(table.as_bytes())?)
    }
}

/// Formats hits as a table with a row for each.
pub fn hit_table(hits: &[ProjectHit], format: TableFormat) -> String {
    let header = [
        "document",
        "segment",
        "concept",
        "words",
        "score",
        "lexical",
        "dense",
        "standing",
        "author",
        "comment",
        "judged_at",
        "strategy",
        "rendering",
        "rendered_as",
        "source",
        "translation",
        "model",
        "with_note",
        "without_note",
    ];
    let rows = hits.iter().map(|ProjectHit { place, hit, verdict, rendered, translations }| {
        let verdict = verdict.as_ref();
        let translations = translations.as_ref();
        [
            json!(place.document_name),
            json!(place.number),
            json!(hit.note.concept),
            json!(words(&place.source, hit.span.as_slice())),
            rounded(hit.score),
            rounded(hit.lexical),
            hit.dense.map_or(Value::Null, rounded),
            json!(standing(hit)),
            json!(verdict.map(|verdict| &verdict.author)),
            json!(verdict.map(|verdict| &verdict.comment)),
            json!(verdict.map(|verdict| &verdict.given_at)),
            json!(hit.note.strategy),
            json!(hit.note.rendering),
            json!(words(&place.target, rendered)),
            json!(place.source),
            json!(place.target),
            json!(translations.map(|both| &both.arm)),
            json!(translations.map(|both| &both.with)),
            json!(translations.map(|both| &both.without)),
        ]
    });
    write_label_rows(format, header, rows)
}

/// Formats alignments as a table with a row for each pair of words. Offsets count code points, and an end is exclusive.
pub fn alignment_table(alignments: &[WordAlignment], format: TableFormat) -> String {
    let header = [
        "document",
        "segment",
        "source_word",
        "target_word",
        "source_start",
        "source_end",
        "target_start",
        "target_end",
        "source",
        "translation",
    ];
    let rows = alignments.iter().flat_map(|WordAlignment { place, links }| {
        links.iter().map(move |&[source, target]| {
            [
                json!(place.document_name),
                json!(place.number),
                json!(words(&place.source, &[source])),
                json!(words(&place.target, &[target])),
                json!(source.start),
                json!(source.end),
                json!(target.start),
                json!(target.end),
                json!(place.source),
                json!(place.target),
            ]
        })
    });
    write_label_rows(format, header, rows)
}

/// A hit's verdict, or else what its score decides: `right`, `wrong`, `confident` or `held back`.
pub fn standing(hit: &knowledge::Hit) -> &'static str {
    match hit.verdict {
        Some(true) => "right",
        Some(false) => "wrong",
        None if hit.is_confident => "confident",
        None => "held back",
    }
}

/// The parts of `text` that the spans cover, with spaces between them.
pub fn words(text: &str, spans: &[Span]) -> String {
    let part = |span: &Span| text.chars().take(span.end).skip(span.start).collect::<String>();
    spans.iter().map(part).collect::<Vec<_>>().join(" ")
}

/// A score with three decimals, as the window shows it.
fn rounded(score: f32) -> Value {
    json!((f64::from(score) * 1000.0).round() / 1000.0)
}
