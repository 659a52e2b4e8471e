//! The `tarjuman project` commands that list segments, check them, and report statistics and scores.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use workbench::{
    ArmFigures, Check, Filter, Query, Selection, Side, Workbench, editing, score_report, search, segments,
    statistics,
};

use crate::input::read_lines;
use crate::output::{count, json_lines, note, print, range, table};
use crate::place::{Place, SegmentPlace};
use crate::rows::segments_as_json;
use crate::settings::one_of;
use crate::{score, train};

#[derive(clap::Args)]
pub struct Listing {
    #[command(flatten)]
    at: Place,
    /// Sort them by score, with those that have none last
    #[arg(long)]
    worst_first: bool,
    /// Only those that score less than this
    #[arg(long, value_name = "SCORE")]
    below: Option<f64>,
    /// Only those that failed a rule check
    #[arg(long)]
    flagged: bool,
    /// Only those of this kind
    #[arg(long, value_name = "KIND", value_parser = one_of::<Filter>(), ignore_case = true, conflicts_with = "flagged")]
    only: Option<Filter>,
    /// Only those that have this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    find: Option<String>,
    /// Where to look for it [default: both]
    #[arg(long = "in", value_name = "SIDE", value_parser = one_of::<Side>(), ignore_case = true, requires = "find")]
    side: Option<Side>,
    #[command(flatten)]
    flags: QueryFlags,
}

#[derive(clap::Args)]
pub struct QueryFlags {
    /// Tell capitals from small letters
    #[arg(long)]
    match_case: bool,
    /// Find it only as whole words
    #[arg(long)]
    whole_words: bool,
    /// Read the text as a regular expression; a replacement names its groups as $1 or ${name}
    #[arg(long)]
    regex: bool,
}

#[derive(clap::Args)]
pub struct Checking {
    #[command(flatten)]
    at: Place,
    /// Exit with 1 if there is any finding
    #[arg(long)]
    strict: bool,
}

#[derive(clap::Args)]
pub struct Dismissing {
    #[command(flatten)]
    at: SegmentPlace,
    /// Only the findings of this kind
    #[arg(long, value_name = "CHECK", value_parser = one_of::<Check>(), ignore_case = true)]
    only: Option<Check>,
    /// Show the segment's dismissed findings again
    #[arg(long, conflicts_with = "only")]
    undo: bool,
}

#[derive(clap::Args)]
pub struct Scores {
    #[command(flatten)]
    at: Place,
    /// A translation with one line for each segment
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
}

impl Listing {
    pub fn run(self) -> Result<()> {
        self.at.with(|project, document| {
            let selection = Selection {
                filter: if self.flagged { Filter::Flagged } else { self.only.unwrap_or_default() },
                below: self.below,
                is_worst_first: self.worst_first,
                query: Query {
                    side: self.side.unwrap_or_default(),
                    ..self.flags.query(self.find.clone().unwrap_or_default())
                },
            };
            let mut all: Vec<_> = segments::all(project, document)?.into_iter().map(Some).collect();
            let segments: Vec<_> = search::select(project, document, &selection)?
                .into_iter()
                .filter_map(|number| all.get_mut(number as usize - 1)?.take())
                .collect();
            if self.at.json {
                print(segments_as_json(project, segments)?)
            } else {
                self.at.print_segments(segments)
            }
        })
    }
}

impl QueryFlags {
    pub fn query(&self, text: String) -> Query {
        Query {
            text,
            minds_case: self.match_case,
            is_whole_word: self.whole_words,
            is_regex: self.regex,
            ..Query::default()
        }
    }
}

impl Checking {
    pub fn run(self) -> Result<()> {
        self.at.with(|project, document| {
            let workbench = Workbench::new();
            let to = project.document(document)?.to;
            let findings = workbench.spelling().check_document(project, document)?;
            if workbench.spelling().dictionary(&to.tag).is_none() {
                note(format!(
                    "Spelling was not checked, as no dictionary for {} was found; `spelling add` adds one",
                    to.name
                ));
            }
            self.at.print(&findings, ["segment", "check", "finding"], |finding| {
                [finding.segment.to_string(), finding.check.to_string(), finding.message.clone()]
            })?;
            ensure!(
                !self.strict || findings.is_empty(),
                "the check has {}",
                count(findings.len() as u32, "finding")
            );
            Ok(())
        })
    }
}

impl Dismissing {
    pub fn run(self) -> Result<()> {
        self.at.with(|project, segment| {
            if self.undo {
                return Ok(editing::restore_findings(project, segment.id).map(drop)?);
            }
            let dismissed = Workbench::new().spelling().dismiss_findings(project, &segment, self.only)?;
            note(format!("Dismissed {}", count(dismissed as u32, "finding")));
            Ok(())
        })
    }
}

pub fn statistics(at: &Place) -> Result<()> {
    at.with(|project, document| {
        let statistics = statistics::of_document(project, document)?;
        at.print(
            statistics.bands.into_iter().chain([statistics.total]),
            ["band", "segments", "words", "confirmed", "minutes"],
            |band| {
                let [segments, words, confirmed] =
                    [band.segments, band.words, band.confirmed_words].map(|number| number.to_string());
                [band.name, segments, words, confirmed, format!("{:.1}", band.editing_seconds / 60.0)]
            },
        )
    })
}

impl Scores {
    pub fn run(self) -> Result<()> {
        self.at.with(|project, document| {
            if let Some(path) = &self.reference {
                return print(score::describe(
                    &score_report::against(project, document, read_lines(path)?)?,
                    self.at.json,
                )?);
            }
            let report = score_report::of_document(project, document)?;
            if self.at.json {
                return print(json_lines([report])?);
            }
            let row = |ArmFigures { arm, segments, figures, .. }| {
                let cell = |index: usize| {
                    figures[index]
                        .interval
                        .map(|found| format!("{:.1} ({})", found.value, range(found, 1)))
                        .unwrap_or_default()
                };
                [segments.to_string(), cell(0), cell(1), cell(2), arm]
            };
            let arms = table(["confirmed", "bleu", "chrf++", "ter", "arm"], report.arms.into_iter().map(row));
            match report.reward_model {
                Some(training) => print(format!("{arms}\n{}", train::describe(&training))),
                None => print(arms),
            }
        })
    }
}
