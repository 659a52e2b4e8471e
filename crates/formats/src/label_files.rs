//! Labels as tables and as JSON lines, with one row for each system's translation that was judged.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use labels::{Category, Judgement, Label, Mistake, Task};
use serde_json::{Value, json};

use crate::delimited::{CellStyle, unguarded};
use crate::error::Error;
use crate::exchange::ListFormat;
use crate::table::{Table, cell_of, read_lines};

const COLUMNS: [&str; 18] = [
    "label",
    "annotator",
    "task",
    "draw",
    "source",
    "translation",
    "score",
    "rank",
    "errors",
    "damaged_from",
    "comment",
    "milliseconds",
    "given_at",
    "system",
    "document",
    "segment",
    "campaign",
    "post_edit",
];
/// The sets of columns that are read: ours, COMET's, and preference pairs under both of their usual names. Each
/// begins with the source.
const LAYOUTS: [&[&str]; 4] = [
    &["source", "translation"],
    &["src", "mt"],
    &["prompt", "chosen", "rejected"],
    &["source", "chosen", "rejected"],
];

/// The format of a file of labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelFormat {
    /// One JSON object on each line.
    JsonLines,
    /// CSV or TSV with a header row.
    Table(ListFormat),
}

impl LabelFormat {
    /// The format that a file's name calls for: JSON lines, unless it names a table.
    pub fn of(path: &Path) -> Self {
        match ListFormat::of(path) {
            ListFormat::Xml => Self::JsonLines,
            format => Self::Table(format),
        }
    }

    /// Writes rows with `header` as their columns or their keys. No text becomes a formula, and a negative
    /// number stays a number. A CSV begins with a byte-order mark, without which Excel misreads all but ASCII.
    pub fn write(self, header: &[&str], rows: &[Vec<Value>]) -> String {
        let (delimiter, start) = match self {
            Self::JsonLines => {
                let object =
                    |row: &Vec<Value>| header.iter().copied().zip(row.iter().cloned()).collect::<Value>();
                return rows.iter().map(|row| format!("{}\n", object(row))).collect();
            }
            Self::Table(ListFormat::Tsv) => ('\t', ""),
            Self::Table(_) => (',', "\u{FEFF}"),
        };
        let style = CellStyle { delimiter, is_quoted: false, sign: None };
        let cell =
            |value: &Value| if value.is_number() { cell_of(value) } else { style.with_text(cell_of(value)) };
        let separator = delimiter.to_string();
        let line = |row: &Vec<Value>| row.iter().map(cell).collect::<Vec<_>>().join(&separator) + "\n";
        format!("{start}{}\n{}", header.join(&separator), rows.iter().map(line).collect::<String>())
    }
}

/// Writes any rows as a file of labels, with `header` as its columns or its keys.
pub fn write_label_rows<const WIDTH: usize>(
    format: LabelFormat,
    header: [&str; WIDTH],
    rows: impl Iterator<Item = [Value; WIDTH]>,
) -> String {
    format.write(&header, &rows.map(Vec::from).collect::<Vec<_>>())
}

/// Writes a row for each judged translation, and for each system if several wrote it. A label that was skipped
/// has none.
pub fn write_labels(labels: &[Label], format: LabelFormat) -> String {
    let mut rows = Vec::new();
    for label in labels {
        for judgement in &label.judgements {
            let row = |system: Option<&String>| {
                [
                    json!(label.id),
                    json!(label.annotator),
                    json!(label.task),
                    json!(label.draw),
                    json!(label.source),
                    json!(judgement.text),
                    json!(judgement.score),
                    json!(judgement.rank),
                    json!(judgement.errors),
                    json!(judgement.damaged_from),
                    json!(label.comment),
                    json!(label.milliseconds),
                    json!(label.given_at),
                    json!(system),
                    json!(label.document),
                    json!(label.segment_number),
                    json!(label.campaign),
                    json!(judgement.post_edit),
                ]
            };
            rows.push(row(judgement.systems.first()));
            rows.extend(judgement.systems.iter().skip(1).map(Some).map(row));
        }
    }
    write_label_rows(format, COLUMNS, rows.into_iter())
}

/// Reads every label with its first line, or fails as a whole. Neighbouring rows with the same id, segment and
/// annotator make one label. Rows that name no annotator are `annotator`'s, and an id or a time may be empty.
pub fn read_labels(input: impl Read, annotator: &str) -> Result<Vec<(usize, Label)>, Error> {
    let lines = read_lines(input)?;
    let is_json = lines
        .iter()
        .find(|line| !line.trim().is_empty())
        .is_some_and(|line| line.trim_start().starts_with('{'));
    let table = if is_json { Table::of_objects(&lines)? } else { Table::of_lines(&lines, &LAYOUTS)? };
    let lacking =
        |layout: &[&'static str]| layout.iter().copied().filter(|name| !table.has(name)).collect::<Vec<_>>();
    let layout = LAYOUTS.into_iter().min_by_key(|layout| lacking(layout).len()).unwrap_or_default();
    if let Some(&name) = lacking(layout).first() {
        return Err(Error::MissingColumn(name.into()));
    }
    if layout.len() == 2 && !["score", "rank", "post_edit"].iter().any(|name| table.has(name)) {
        return Err(Error::MissingColumn("score".into()));
    }
    let columns: HashMap<&str, Vec<&str>> = COLUMNS
        .iter()
        .chain(layout)
        .map(|&name| Ok((name, table.optional_texts(name)?)))
        .collect::<Result<_, Error>>()?;
    let has_post_edits = table.has("post_edit");
    let mut labels: Vec<(Vec<usize>, Label)> = Vec::new();
    for (index, line) in table.lines().enumerate() {
        let mut label =
            LabelRow { columns: &columns, index, line, is_json, has_post_edits }.label(layout, annotator)?;
        let is_same = |last: &Label| {
            layout.len() == 2
                && (&last.id, &last.source, &last.annotator, last.task)
                    == (&label.id, &label.source, &label.annotator, label.task)
                && (&last.document, last.segment_number, &last.campaign)
                    == (&label.document, label.segment_number, &label.campaign)
        };
        match labels.last_mut().filter(|(_, last)| is_same(last)) {
            Some((lines, last)) => {
                let judgement = label.judgements.remove(0);
                let is_named = !last.id.is_empty();
                match last.judgements.last_mut().filter(|known| is_named && is_shared(known, &judgement)) {
                    Some(known) => known.systems.extend(judgement.systems),
                    None => {
                        lines.push(line);
                        last.judgements.push(judgement);
                    }
                }
            }
            None => labels.push((vec![line], label)),
        }
    }
    // COMET's scores run from 0 to 1.
    let scores: Vec<&mut f64> = labels
        .iter_mut()
        .flat_map(|(_, label)| &mut label.judgements)
        .filter_map(|one| one.score.as_mut())
        .collect();
    if layout[0] == "src" && scores.iter().all(|score| **score <= 1.0) {
        for score in scores {
            *score *= 100.0;
        }
    }
    let checked = |(lines, label): (Vec<usize>, Label)| match label.check() {
        Ok(()) => Ok((lines[0], label)),
        Err((index, fault)) => {
            Err(Error::Label { line: lines[index.min(lines.len() - 1)], cause: fault.to_string() })
        }
    };
    labels.into_iter().map(checked).collect()
}

/// Whether two rows of a label are one judgement of a translation that several systems wrote.
fn is_shared(known: &Judgement, next: &Judgement) -> bool {
    let is_new_system = next.systems.iter().any(|system| !known.systems.contains(system));
    is_new_system
        && !known.systems.is_empty()
        && *next == Judgement { systems: next.systems.clone(), ..known.clone() }
}

struct LabelRow<'a> {
    columns: &'a HashMap<&'a str, Vec<&'a str>>,
    index: usize,
    line: usize,
    is_json: bool,
    has_post_edits: bool,
}

impl LabelRow<'_> {
    /// The text of a cell. It is not trimmed, as error spans count from its start.
    fn text(&self, column: &str) -> String {
        let cell = self.columns[column][self.index];
        if self.is_json { cell } else { unguarded(cell) }.into()
    }

    /// The trimmed text of a cell, unless it is empty.
    fn name(&self, column: &str) -> Option<String> {
        Some(self.text(column).trim().to_owned()).filter(|name| !name.is_empty())
    }

    /// Parses a cell, unless it is empty. `expected` describes a valid one, for the error.
    fn read<T>(
        &self,
        column: &str,
        expected: &'static str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let cell = self.text(column);
        if cell.trim().is_empty() {
            return Ok(None);
        }
        match parse(cell.trim()) {
            Some(value) => Ok(Some(value)),
            None => Err(Error::Cell { line: self.line, column: column.into(), expected }),
        }
    }

    fn parsed<T: FromStr>(&self, column: &str, expected: &'static str) -> Result<Option<T>, Error> {
        self.read(column, expected, |cell| cell.replace(',', ".").parse().ok())
    }

    fn label(&self, layout: &[&str], annotator: &str) -> Result<Label, Error> {
        let mut judgements = match layout {
            [_, text] => vec![self.judgement(text)?],
            _ => layout[1..]
                .iter()
                .zip(1..)
                .map(|(text, rank)| Judgement {
                    text: self.text(text),
                    rank: Some(rank),
                    ..Judgement::default()
                })
                .collect(),
        };
        let implied = match &judgements[0] {
            Judgement { score: None, rank: Some(_), .. } => Task::Rank,
            Judgement { score: None, post_edit: Some(_), .. } => Task::PostEdit,
            Judgement { errors, .. } if !errors.is_empty() => Task::Spans,
            _ => Task::Score,
        };
        let task = self.parsed("task", "score, rank, spans or post_edit")?.unwrap_or(implied);
        if task == Task::PostEdit && self.has_post_edits {
            // In this task, an empty cell is a post-edit that deleted everything.
            judgements[0].post_edit.get_or_insert_default();
        }
        Ok(Label {
            id: self.text("label").trim().into(),
            annotator: self.name("annotator").unwrap_or_else(|| annotator.into()),
            task,
            draw: self.parsed("draw", "informative, random, review or imported")?.unwrap_or_default(),
            segment: None,
            source: self.text(layout[0]),
            judgements,
            comment: self.text("comment"),
            milliseconds: self.parsed("milliseconds", "a whole number")?.unwrap_or_default(),
            given_at: self.text("given_at").trim().into(),
            campaign: self.name("campaign"),
            document: self.name("document"),
            // Other tools have ids of any form under this name. Without a number, the source names the segment.
            segment_number: self.name("segment").and_then(|number| number.parse().ok()),
        })
    }

    fn judgement(&self, text: &str) -> Result<Judgement, Error> {
        let spans = "a JSON list of spans, each with a start, an end, a severity and a category,";
        let mut errors: Vec<Mistake> = self
            .read("errors", spans, |cell| serde_json::from_str(&cell.to_lowercase()).ok())?
            .unwrap_or_default();
        for error in &mut errors {
            error.category = Category::named(&error.category.to_string());
        }
        Ok(Judgement {
            text: self.text(text),
            score: self.parsed("score", "a number")?,
            rank: self.parsed("rank", "a whole number")?,
            errors,
            damaged_from: Some(self.text("damaged_from")).filter(|original| !original.is_empty()),
            systems: self.name("system").into_iter().collect(),
            post_edit: Some(self.text("post_edit")).filter(|edited| !edited.is_empty()),
        })
    }
}

#[cfg(test)]
mod tests {
    use labels::{Draw, Severity};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn read(file: &str) -> Result<Vec<Label>, String> {
        Ok(read_labels(file.as_bytes(), "x")
            .map_err(|error| error.to_string())?
            .into_iter()
            .map(|(_, label)| label)
            .collect())
    }

    #[test]
    fn other_tools_tables_are_read() {
        let expected = read("source\ttranslation\tscore\nGo\tGit\t50\nGo\tGel\t12.5").unwrap();
        assert_eq!((expected.len(), expected[0].judgements[1].score), (1, Some(12.5)));
        for file in [
            "\u{FEFF}May\r\nSource;Translation;Score\r\nGo;Git;50\r\n;;\r\nGo;Gel;12,5",
            "src,mt,score\nGo,Git,0.5\nGo,Gel,0.125",
        ] {
            assert_eq!(read(file).as_ref(), Ok(&expected));
        }
        let pair = read(r#"{"prompt": "Go", "chosen": "Git", "rejected": "Gel"}"#).unwrap().remove(0);
        assert_eq!((pair.task, pair.judgements[1].rank), (Task::Rank, Some(2)));
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        let span = r#"{"source": "a", "translation": "🙂 bad", "score": 1, "errors": [{"start": 3, "end": 6, "severity": "major", "category": "style"}]}"#;
        for (file, cause) in [
            ("source,translation,score\na,b,50\n\na,c,101", "line 4: the score 101"),
            ("source,translation,score\na,b,NaN", "line 2: the score NaN"),
            ("source,translation,score\na,b,", "line 2: a translation has no score"),
            ("source,translation\na,b", "no column \"score\""),
            (span, "line 1: the span from 3 to 6"),
            ("{}\n{", "line 2"),
        ] {
            assert!(read(file).unwrap_err().contains(cause), "{file}: {:?}", read(file));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(128) })]

        #[test]
        fn labels_come_back_whole_and_no_cell_is_a_formula(texts in prop::array::uniform3("[=+@ \",;\n🙂ọس-]{0,5}x"), score in 0.0..=100.0) {
            let [source, text, comment] = texts;
            let errors = vec![Mistake { start: 0, end: text.chars().count(), severity: Severity::Major, category: Category::Style }];
            let judgements = vec![Judgement { text, score: Some(score), errors, systems: vec!["=x".into(), "y".into()], ..Judgement::default() }; 2];
            let labels = [Label { id: "1".into(), annotator: "=a".into(), task: Task::Spans, draw: Draw::Random, source, judgements, comment, milliseconds: 7, campaign: Some("@c".into()), document: Some("d".into()), segment_number: Some(3), ..Label::default() }];
            let table = write_labels(&labels, LabelFormat::Table(ListFormat::Csv));
            prop_assert!(csv::Reader::from_reader(table.as_bytes()).records().all(|row| row.unwrap().iter().all(|cell| !cell.starts_with(['=', '+', '-', '@']))));
            prop_assert_eq!(read(&table), Ok(labels.to_vec()));
            prop_assert_eq!(read(&write_labels(&labels, LabelFormat::JsonLines)), Ok(labels.to_vec()));
        }
    }
}
