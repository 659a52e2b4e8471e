//! Finding the segments that need review, and seeing how good the rest were.

use std::path::PathBuf;

use anyhow::Result;
use workbench::{ArmFigures, Segment};

use super::Place;
use crate::input::read_lines;
use crate::output::{json_lines, print, range, table};
use crate::rows::segments_as_json;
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
            let (mut segments, score) =
                (project.segments(document)?, |segment: &Segment| segment.qe.unwrap_or(f64::INFINITY));
            segments.retain(|one| {
                self.below.is_none_or(|limit| score(one) < limit)
                    && !(self.flagged && one.warnings.is_empty())
            });
            if self.worst_first {
                segments.sort_by(|a, b| score(a).total_cmp(&score(b)));
            }
            if self.at.json {
                print(segments_as_json(project, segments)?)
            } else {
                self.at.print_segments(segments)
            }
        })
    }
}

impl Scores {
    pub fn run(self) -> Result<()> {
        self.at.with(|project, document| {
            if let Some(path) = &self.reference {
                return print(score::describe(
                    &project.score_against(document, read_lines(path)?)?,
                    self.at.json,
                )?);
            }
            let report = project.score_report(document)?;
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
            print(
                arms + &report
                    .reward_model
                    .map(|training| format!("\n{}", train::describe(&training)))
                    .unwrap_or_default(),
            )
        })
    }
}
