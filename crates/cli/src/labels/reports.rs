//! `tarjuman labels report`, `settle` and `log`: reports on the labels, and the log of all rewards.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use workbench::label_report::{Criterion, EditRate, PairedTest, ReportScope, ReportTable, SystemErrors};
use workbench::{
    AnnotatorAgreement, ArmRanking, Disagreement, LabelReport, LogEntry, LogFilter, Project, Retrained,
    SessionId, label_report, log,
};

use crate::output::{json_lines, print, range, score, table};
use crate::resources::{Opened, ResourceScope};
use crate::settings::one_of;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Ranks and tests the systems, and reports on their errors, the annotators and their disagreements
    Report {
        /// Rank by campaigns and the random share alone, which have no bias
        #[arg(long)]
        random: bool,
        /// Report on this campaign alone [default: all labels]
        #[arg(long, value_name = "NAME")]
        campaign: Option<String>,
        /// Give one table, as CSV
        #[arg(long, value_parser = one_of::<ReportTable>(), ignore_case = true, conflicts_with = "json")]
        table: Option<ReportTable>,
        /// Write the report to an .html file, or the --table to a .csv, .tsv or .jsonl file
        #[arg(short, long, value_name = "OUT", conflicts_with = "json")]
        output: Option<PathBuf>,
        #[command(flatten)]
        scope: ResourceScope,
        #[arg(long)]
        json: bool,
    },
    /// Gives a translation that annotators differ on the score that holds
    Settle {
        /// The disagreement's number in the report as it is now
        number: usize,
        /// From 0 to 100
        score: f64,
        #[arg(long, value_name = "NAME")]
        reviewer: String,
        /// The number is from the report on this campaign
        #[arg(long, value_name = "NAME")]
        campaign: Option<String>,
        #[command(flatten)]
        scope: ResourceScope,
    },
    /// Lists rewards and labels, the newest first
    Log(Log),
}

#[derive(clap::Args)]
pub struct Log {
    project: PathBuf,
    #[arg(long)]
    arm: Option<String>,
    #[arg(long, value_parser = ["qe", "post_edit", "withdrawn", "label"])]
    origin: Option<String>,
    #[arg(long, value_name = "NAME")]
    annotator: Option<String>,
    /// The first day, as in 2026-05-31, in UTC
    #[arg(long, value_name = "DAY")]
    since: Option<String>,
    /// The last day
    #[arg(long, value_name = "DAY")]
    until: Option<String>,
    #[arg(long, value_name = "N")]
    session: Option<SessionId>,
    /// [default: all]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// One JSON object a row, with its session's trace
    #[arg(long)]
    json: bool,
}

impl Action {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Report { random, campaign, table, output, scope, json } => {
                let opened = scope.open(false)?;
                let scope = report_scope(&opened, campaign, random)?;
                let Opened { project, from, to } = opened;
                if let Some(path) = output {
                    return Ok(label_report::export(&project, (&from, &to), &scope, table, &path)?);
                }
                let report = label_report::report(&project, &from, &to, &scope)?;
                print(match table {
                    Some(table) => report.table(table, Path::new("")).trim_start_matches('\u{FEFF}').into(),
                    None if json => json_lines([report])?,
                    None => describe(&report),
                })
            }
            Self::Settle { number, score, reviewer, campaign, scope } => {
                let opened = scope.open(false)?;
                let scope = report_scope(&opened, campaign, false)?;
                let Opened { project, from, to } = opened;
                let all = label_report::report(&project, &from, &to, &scope)?.disagreements;
                let one = all
                    .get(number.wrapping_sub(1))
                    .with_context(|| format!("there is no disagreement {number}"))?;
                Ok(label_report::settle(&project, (&from, &to), &reviewer, [&one.source, &one.text], score)?)
            }
            Self::Log(log) => log.run(),
        }
    }
}

/// Makes a report's scope. Fails if the campaign is unknown, and then names those that there are.
fn report_scope(opened: &Opened, campaign: Option<String>, is_random_only: bool) -> Result<ReportScope> {
    if let Some(name) = &campaign {
        let known = label_report::campaign_names(&opened.project, &opened.from, &opened.to)?;
        if !known.contains(name) {
            let choices = if known.is_empty() { "none".into() } else { known.join(", ") };
            bail!("there is no campaign \"{name}\"; this language pair has {choices}");
        }
    }
    Ok(ReportScope { campaign, is_random_only })
}

impl Log {
    fn run(self) -> Result<()> {
        let project = Project::open(&self.project)?;
        let filter = LogFilter {
            arm: self.arm.unwrap_or_default(),
            origin: self.origin.unwrap_or_default(),
            annotator: self.annotator.unwrap_or_default(),
            since: self.since.unwrap_or_default(),
            until: self.until.unwrap_or_default(),
            session: self.session,
        };
        let entries = log::entries(&project, &filter, 0, self.limit.unwrap_or(u32::MAX))?;
        if self.json {
            let traced = |entry: &LogEntry| {
                let mut row = serde_json::json!(entry);
                row["trace"] = match (entry.segment, entry.session) {
                    (Some(segment), Some(session)) => {
                        serde_json::json!(log::trace_in(&project, segment, session)?)
                    }
                    _ => serde_json::Value::Null,
                };
                Ok(row)
            };
            return print(json_lines(entries.iter().map(traced).collect::<Result<Vec<_>>>()?)?);
        }
        let row = |entry: LogEntry| {
            let label = entry.label.zip(entry.annotator).map(|(id, by)| {
                format!("{id} by {by}{}", if entry.is_withdrawn { ", withdrawn" } else { "" })
            });
            let [label, arm, number] = [label, entry.arm, entry.number.map(|number| number.to_string())]
                .map(|cell| cell.unwrap_or("-".into()));
            [entry.given_at, entry.origin, score(entry.value), label, arm, number, entry.text]
        };
        print(table(
            ["time", "origin", "value", "label", "arm", "segment", "translation"],
            entries.into_iter().map(row),
        ))
    }
}

/// Formats how each retrained scorer did against the old one on held-out labels.
pub fn contests(retrained: &Retrained) -> String {
    let scorers = [
        ("estimate, by Pearson", retrained.estimate),
        ("reward model, by pairwise accuracy", retrained.reward_model),
    ];
    let rows = scorers.map(|(name, contest)| {
        let [old, new] = [contest.map(|one| one.old), contest.map(|one| one.new)].map(score);
        let outcome =
            contest.map_or("too few labels", |one| if one.is_adopted { "adopted" } else { "not better" });
        [old, new, contest.map_or("-".into(), |one| one.held_out.to_string()), outcome.into(), name.into()]
    });
    table(["old", "new", "held out", "outcome", "scorer"], rows)
}

fn describe(report: &LabelReport) -> String {
    let annotators = report.annotators.iter().map(|one| {
        let [mean, seconds] = [one.mean_score, one.seconds]
            .map(|value| value.map_or("-".into(), |value| format!("{value:.1}")));
        [
            one.labels.to_string(),
            one.skipped.to_string(),
            mean,
            seconds,
            format!("{} of {}", one.checks_passed, one.checks),
            one.name.clone(),
        ]
    });
    let mut parts = Vec::new();
    if let Some(campaign) = &report.campaign {
        let planned = campaign.segments * campaign.protocol.annotators_per_item;
        parts.push(format!("{} of {planned} questions are answered\n", report.answers));
    }
    if report.is_biased {
        parts.push("The queue chose some segments for being hard; --random leaves them out\n".into());
    }
    parts.extend(report.rankings.iter().map(ranking));
    if !report.errors.is_empty() {
        parts.push(errors(&report.errors));
    }
    if !report.edit_rates.is_empty() {
        parts.push(edit_rates(&report.edit_rates));
    }
    parts.push(table(
        ["labels", "skipped", "mean score as given", "seconds", "checks passed", "annotator"],
        annotators,
    ));
    parts.extend(report.agreement.iter().map(agreement));
    if !report.disagreements.is_empty() {
        let rows = (1..).zip(&report.disagreements).map(disagreement);
        parts.push(table(["number", "standardised ratings", "disagreement"], rows));
    }
    parts.extend(report.retrained.as_ref().map(contests));
    parts.join("\n")
}

fn ranking(ranking: &ArmRanking) -> String {
    let decimals = if ranking.measure == Criterion::Mqm { 2 } else { 1 };
    let rows = ranking.arms.iter().map(|one| {
        let [best, worst] = one.rank_range;
        [
            format!("{:.decimals$}", one.mean),
            one.interval.map_or("too few labels".into(), |interval| range(interval, decimals)),
            one.segments.to_string(),
            format!("{:.decimals$}", one.raw_mean),
            one.cluster.to_string(),
            if best == worst { best.to_string() } else { format!("{best}-{worst}") },
            one.arm.clone(),
        ]
    });
    let mean = if ranking.is_standardised { "standardised mean" } else { "mean" };
    let mut text = format!(
        "By {}, {}\n{}",
        ranking.measure.name(),
        ranking.conclusion,
        table([mean, "95% interval", "segments", "as given", "cluster", "rank", "arm"], rows)
    );
    if ranking.tests.iter().any(|test| test.p_value.is_some()) {
        let header = ["difference", "wilcoxon p", "after holm", "segments", "systems"];
        text += &format!("\n{}", table(header, ranking.tests.iter().map(paired_test)));
    }
    text
}

fn paired_test(test: &PairedTest) -> [String; 5] {
    let p_value =
        |value: Option<f64>| if value.is_some_and(|p| p < 0.001) { "<0.001".into() } else { score(value) };
    let systems = test.systems.join(" against ");
    [
        score(test.difference),
        p_value(test.p_value),
        p_value(test.holm_p_value),
        test.segments.to_string(),
        systems,
    ]
}

fn errors(systems: &[SystemErrors]) -> String {
    let mut rows = Vec::new();
    for SystemErrors { system, major, minor, categories, .. } in systems {
        rows.push([major.to_string(), minor.to_string(), "(all)".into(), system.clone()]);
        for one in categories.iter().filter(|one| one.major + one.minor > 0) {
            rows.push([
                one.major.to_string(),
                one.minor.to_string(),
                one.category.to_string(),
                system.clone(),
            ]);
        }
    }
    table(["major errors", "minor errors", "category", "system"], rows)
}

fn edit_rates(rates: &[EditRate]) -> String {
    let rows = rates.iter().map(|one| {
        let unchanged = format!("{} of {}", one.unchanged, one.post_edits);
        [format!("{:.1}", one.hter), format!("{:.1}", one.chrf), unchanged, one.system.clone()]
    });
    table(["hter", "chrf", "unchanged", "system"], rows)
}

fn agreement(found: &AnnotatorAgreement) -> String {
    let rows = found
        .pairs
        .iter()
        .map(|pair| [score(pair.tau), pair.translations.to_string(), pair.annotators.join(" and ")]);
    let interval = found.alpha_interval.map_or("too few labels".into(), |interval| range(interval, 3));
    let raw = if found.is_standardised {
        format!(", of standardised scores; as given, it is {}", score(found.raw_alpha))
    } else {
        String::new()
    };
    format!(
        "By {}, Krippendorff's alpha is {} (95% interval: {interval}) on {} translations{raw}\n{}",
        found.measure,
        score(found.alpha),
        found.translations,
        table(["kendall's tau", "translations", "annotators"], rows)
    )
}

fn disagreement((number, one): (u32, &Disagreement)) -> [String; 3] {
    let ratings: Vec<String> =
        one.ratings.iter().map(|(name, value, _)| format!("{name} {value:.0}")).collect();
    [number.to_string(), ratings.join(", "), format!("{} -> {}", one.source, one.text)]
}
