//! Labels as tables and as JSON lines, with one row for each translation that was judged.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use labels::{Judgement, Label, Task};
use serde_json::{Value, json};

use crate::delimited::unguarded;
use crate::error::Error;
use crate::exchange::{ListFormat, lists};
use crate::table::{Table, cell_of, read_lines};

const COLUMNS: [&str; 13] = [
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
}

/// Writes any rows as a file of labels, with `header` as its columns or its keys.
pub fn write_label_rows<const WIDTH: usize>(
    format: LabelFormat,
    header: [&str; WIDTH],
    rows: impl Iterator<Item = [Value; WIDTH]>,
) -> String {
    match format {
        LabelFormat::JsonLines => {
            rows.map(|row| format!("{}\n", header.into_iter().zip(row).collect::<Value>())).collect()
        }
        LabelFormat::Table(format) => {
            let rows: Vec<[String; WIDTH]> = rows.map(|row| row.each_ref().map(cell_of)).collect();
            lists::write(format, header, rows.iter().map(|row| row.each_ref().map(String::as_str)))
        }
    }
}

/// Writes a row for each judged translation. A label that was skipped has none.
pub fn write_labels(labels: &[Label], format: LabelFormat) -> String {
    let rows = labels.iter().flat_map(|label| {
        label.judgements.iter().map(move |one| {
            let Label { id, annotator, task, draw, source, comment, milliseconds, given_at, .. } = label;
            let Judgement { text, score, rank, errors, damaged_from, .. } = one;
            [
                json!(id),
                json!(annotator),
                json!(task),
                json!(draw),
                json!(source),
                json!(text),
                json!(score),
                json!(rank),
                json!(errors),
                json!(damaged_from),
                json!(comment),
                json!(milliseconds),
                json!(given_at),
            ]
        })
    });
    write_label_rows(format, COLUMNS, rows)
}

/// Reads every label with its first line, or fails as a whole. Neighbouring rows with the same id, source and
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
    if layout.len() == 2 && !table.has("score") && !table.has("rank") {
        return Err(Error::MissingColumn("score".into()));
    }
    let columns: HashMap<&str, Vec<&str>> = COLUMNS
        .iter()
        .chain(layout)
        .map(|&name| Ok((name, table.optional_texts(name)?)))
        .collect::<Result<_, Error>>()?;
    let mut labels: Vec<(Vec<usize>, Label)> = Vec::new();
    for (index, line) in table.lines().enumerate() {
        let mut label = LabelRow { columns: &columns, index, line, is_json }.label(layout, annotator)?;
        let is_same = |last: &Label| {
            layout.len() == 2
                && (&last.id, &last.source, &last.annotator, last.task)
                    == (&label.id, &label.source, &label.annotator, label.task)
        };
        match labels.last_mut().filter(|(_, last)| is_same(last)) {
            Some((lines, last)) => {
                lines.push(line);
                last.judgements.append(&mut label.judgements);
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

struct LabelRow<'a> {
    columns: &'a HashMap<&'a str, Vec<&'a str>>,
    index: usize,
    line: usize,
    is_json: bool,
}

impl LabelRow<'_> {
    /// The text of a cell. It is not trimmed, as error spans count from its start.
    fn text(&self, column: &str) -> String {
        let cell = self.columns[column][self.index];
        if self.is_json { cell } else { unguarded(cell) }.into()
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
        let judgements = match layout {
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
            Judgement { errors, .. } if !errors.is_empty() => Task::Spans,
            _ => Task::Score,
        };
        Ok(Label {
            id: self.text("label").trim().into(),
            annotator: self
                .read("annotator", "", |name| Some(name.to_owned()))?
                .unwrap_or_else(|| annotator.into()),
            task: self.parsed("task", "score, rank or spans")?.unwrap_or(implied),
            draw: self.parsed("draw", "informative, random, review or imported")?.unwrap_or_default(),
            segment: None,
            source: self.text(layout[0]),
            judgements,
            comment: self.text("comment"),
            milliseconds: self.parsed("milliseconds", "a whole number")?.unwrap_or_default(),
            given_at: self.text("given_at").trim().into(),
            ..Label::default()
        })
    }

    fn judgement(&self, text: &str) -> Result<Judgement, Error> {
        let spans = "a JSON list of spans, each with a start, an end, a severity and a category,";
        Ok(Judgement {
            text: self.text(text),
            score: self.parsed("score", "a number")?,
            rank: self.parsed("rank", "a whole number")?,
            errors: self
                .read("errors", spans, |cell| serde_json::from_str(&cell.to_lowercase()).ok())?
                .unwrap_or_default(),
            damaged_from: Some(self.text("damaged_from")).filter(|original| !original.is_empty()),
            ..Judgement::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use labels::{Category, Draw, Mistake, Severity};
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
            let judgements = vec![Judgement { text, score: Some(score), errors, ..Judgement::default() }; 2];
            let labels = [Label { id: "1".into(), annotator: "=a".into(), task: Task::Spans, draw: Draw::Random, source, judgements, comment, milliseconds: 7, ..Label::default() }];
            let table = write_labels(&labels, LabelFormat::Table(ListFormat::Csv));
            prop_assert!(csv::Reader::from_reader(table.as_bytes()).records().all(|row| row.unwrap().iter().all(|cell| !cell.starts_with(['=', '+', '-', '@']))));
            prop_assert_eq!(read(&table), Ok(labels.to_vec()));
            prop_assert_eq!(read(&write_labels(&labels, LabelFormat::JsonLines)), Ok(labels.to_vec()));
        }
    }
}
