//! A report as one HTML page, which has no script and loads nothing.
//!
//! Text reaches the page only through [`Html`], so whatever a user wrote stays text.

use labels::ranking::{Interval, MIN_SEGMENTS, SIGNIFICANCE_LEVEL};
use labels::{ArmRank, ArmRanking, Campaign, Measure, Task};
use text::Language;

use super::{Criterion, LabelReport, PairedTest};
use crate::question::now;

const STYLE: &str = include_str!("report.css");
const NO_VALUE: &str = "–";

/// Markup in which all text has been escaped.
#[derive(Default)]
struct Html(String);

impl Html {
    fn text(text: impl ToString) -> Self {
        let text = text.to_string();
        Self(text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;"))
    }

    /// A user's text, which keeps its line breaks and has its own direction.
    fn passage(text: &str, language: Option<&Language>) -> Self {
        let language = Self::text(language.map_or("", Language::tag)).0;
        Self(format!(r#"<div class="text" dir="auto" lang="{language}">{}</div>"#, Self::text(text).0))
    }

    /// Appends an element that holds `text`. `tag` may have attributes after its name.
    fn add(&mut self, tag: &'static str, text: impl ToString) {
        let name = tag.split(' ').next().unwrap_or(tag);
        self.0 += &format!("<{tag}>{}</{name}>\n", Self::text(text).0);
    }

    fn note(&mut self, text: impl ToString) {
        self.add(r#"p class="note""#, text);
    }

    /// Appends a table, with a rule between its groups of rows.
    fn table(
        &mut self,
        class: &'static str,
        header: &[&str],
        groups: impl IntoIterator<Item = Vec<Vec<Self>>>,
    ) {
        self.0 += &format!("<table class=\"{class}\">\n<thead><tr>");
        header.iter().for_each(|name| self.add(r#"th scope="col""#, name));
        self.0 += "</tr></thead>\n";
        for rows in groups {
            self.0 += "<tbody>\n";
            for row in rows {
                let cells: Vec<String> = row.into_iter().map(|cell| cell.0).collect();
                self.0 += &format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>"));
            }
            self.0 += "</tbody>\n";
        }
        self.0 += "</table>\n";
    }
}

macro_rules! cells {
    ($($cell:expr),* $(,)?) => { vec![$(Html::text(&$cell)),*] };
}

/// Returns the whole page.
pub(super) fn render(report: &LabelReport, from: &Language, to: &Language) -> String {
    let title = format!("Human evaluation: {}", report.scope.campaign.as_deref().unwrap_or("all labels"));
    let mut page = Html::default();
    page.add("h1", &title);
    let version = env!("CARGO_PKG_VERSION");
    page.note(format!(
        "{} to {}. Written by Tarjuman {version} at {}.",
        from.full_name(),
        to.full_name(),
        now()
    ));
    match &report.campaign {
        Some(campaign) => design(&mut page, campaign, report.answers),
        None => page.add("p", format!("Questions answered: {}.", report.answers)),
    }
    if report.is_biased {
        page.add("p", "Some segments were chosen for being hard to decide, so the comparison may be biased.");
    } else if report.scope.is_random_only {
        page.add(
            "p",
            "The systems are compared only on campaigns and on questions that were drawn at random.",
        );
    }
    if report.rankings.is_empty() {
        page.add("p", "No label names a system yet, so there is no ranking.");
    }
    report.rankings.iter().for_each(|one| ranking(&mut page, one));
    errors(&mut page, report);
    edits(&mut page, report);
    annotators(&mut page, report);
    disagreements(&mut page, report, from, to);
    method(&mut page);
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>
{STYLE}</style>
</head>
<body>
{}</body>
</html>
"#,
        Html::text(title).0,
        page.0
    )
}

fn design(page: &mut Html, Campaign { systems, segments, protocol, .. }: &Campaign, answers: u32) {
    let task = match protocol.task {
        Task::Score => "Score from 0 to 100",
        Task::Rank => "Rank",
        Task::Spans => "Mark error spans, then score (ESA)",
        Task::PostEdit => "Post-edit",
    };
    let yes_or_no = |is_so: bool| if is_so { "yes" } else { "no" };
    let planned = segments * protocol.annotators_per_item;
    let mut rows = vec![
        cells!["Task", task],
        cells!["Systems", systems.join(", ")],
        cells!["Segments", segments],
        cells![
            "Annotators for each segment",
            format!("{} of {}", protocol.annotators_per_item, protocol.annotators.len())
        ],
        cells!["Questions answered", format!("{answers} of {planned}")],
        cells!["Tutorial", yes_or_no(protocol.has_tutorial)],
        cells!["Attention checks", yes_or_no(protocol.has_checks)],
    ];
    if protocol.task == Task::Spans {
        let categories: Vec<String> = protocol.categories.iter().map(ToString::to_string).collect();
        rows.push(cells!["Error categories", categories.join(", ")]);
        rows.push(cells!["Spans marked beforehand", yes_or_no(protocol.has_prefilled_spans)]);
    }
    if !protocol.guidelines.is_empty() {
        rows.push(vec![Html::text("Guidelines"), Html::passage(&protocol.guidelines, None)]);
    }
    page.table("prose", &["Design", ""], [rows]);
    page.add("p", "Where a system's file has a line for each line of the source, such a line is one segment. Annotators saw the source around each segment, and what each system wrote just before it.");
    if answers < planned {
        page.add("p", "Not every question has been answered, so these figures may still change.");
    }
}

fn ranking(page: &mut Html, ranking: &ArmRanking) {
    let (mean, about) = match ranking.measure {
        Criterion::Score if ranking.is_standardised => (
            "Standardised score",
            "From 0 to 100, and higher is better. The order, the intervals and the tests are of standardised scores.",
        ),
        Criterion::Score => (
            "Score",
            "From 0 to 100, and higher is better. One annotator gave the scores, so they are not standardised.",
        ),
        Criterion::Rank => {
            ("Rivals beaten, %", "A tie counts as half, and higher is better. Not standardised.")
        }
        Criterion::Mqm => (
            "MQM penalty",
            "For a segment: 5 for each major error, 1 for a minor one, and 0.1 for minor punctuation. Lower is better. Not standardised.",
        ),
        Criterion::EditRate => (
            "Edit rate, %",
            "The mean of the segments' TER against their post-edits. Lower is better. Not standardised.",
        ),
    };
    let measure = ranking.measure.name();
    page.add("h2", format!("Systems by {measure}"));
    page.add(r#"p class="conclusion""#, format!("By {measure}, {}.", ranking.conclusion));
    let digits = if ranking.measure == Criterion::Mqm { 2 } else { 1 };
    let mut header = vec!["System", "Cluster", "Rank", mean, "95% interval", "Segments"];
    header.extend(ranking.is_standardised.then_some("Score as given"));
    let row = |one: &ArmRank| {
        let [best, worst] = one.rank_range;
        let rank = if best == worst { best.to_string() } else { format!("{best}–{worst}") };
        let mean = number(Some(one.mean), digits);
        let mut row = cells![one.arm, one.cluster, rank, mean, range(one.interval, digits), one.segments];
        row.extend(ranking.is_standardised.then(|| Html::text(number(Some(one.raw_mean), digits))));
        row
    };
    let clusters = ranking.arms.chunk_by(|a, b| a.cluster == b.cluster);
    page.table("ranking", &header, clusters.map(|cluster| cluster.iter().map(row).collect()));
    page.note(about);
    if ranking.tests.is_empty() {
        return;
    }
    let row = |one: &PairedTest| {
        let pair = one.systems.join(" against ");
        let winner = one.winner.as_deref().unwrap_or(NO_VALUE);
        cells![
            pair,
            one.segments,
            number(one.difference, 2),
            p_value(one.p_value),
            p_value(one.holm_p_value),
            winner
        ]
    };
    page.add("h3", "Paired significance tests");
    let header = ["Systems", "Segments", "Mean difference", "p", "p after Holm", "Significantly better"];
    page.table("tests", &header, [ranking.tests.iter().map(row).collect()]);
}

fn errors(page: &mut Html, report: &LabelReport) {
    let Some(first) = report.errors.first() else { return };
    let systems = || report.errors.iter();
    let row = |name: String, cells: Vec<String>| [name].into_iter().chain(cells).map(Html::text).collect();
    let of_category = |index: usize| {
        let counts = systems()
            .map(|system| &system.categories[index])
            .map(|one| format!("{} / {}", one.major, one.minor));
        row(first.categories[index].category.to_string(), counts.collect())
    };
    let totals = vec![
        row("All categories".into(), systems().map(|one| format!("{} / {}", one.major, one.minor)).collect()),
        row("Judgements".into(), systems().map(|one| one.judgements.to_string()).collect()),
    ];
    let header: Vec<&str> = ["Major / minor"].into_iter().chain(systems().map(|one| &*one.system)).collect();
    page.add("h2", "Errors by system, category and severity");
    page.table("errors", &header, [(0..first.categories.len()).map(of_category).collect(), totals]);
    page.note("Every annotator's spans are counted, so an error that two of them marked counts twice.");
}

fn edits(page: &mut Html, report: &LabelReport) {
    if report.edit_rates.is_empty() {
        return;
    }
    let rows = report.edit_rates.iter().map(|one| {
        cells![
            one.system,
            number(Some(one.hter), 1),
            number(Some(one.chrf), 1),
            one.post_edits,
            one.unchanged
        ]
    });
    page.add("h2", "Post-editing");
    page.table("edits", &["System", "HTER", "chrF", "Post-edits", "Unchanged"], [rows.collect()]);
    page.note("HTER and chrF compare all of a system's translations with their post-edits, as one corpus.");
}

fn annotators(page: &mut Html, report: &LabelReport) {
    let rows = report.annotators.iter().map(|one| {
        let checks =
            if one.checks > 0 { format!("{} of {}", one.checks_passed, one.checks) } else { NO_VALUE.into() };
        cells![one.name, one.labels, one.skipped, number(one.mean_score, 1), number(one.seconds, 1), checks]
    });
    page.add("h2", "Annotators");
    let header = ["Name", "Labels", "Skipped", "Mean score as given", "Median seconds", "Checks passed"];
    page.table("annotators", &header, [rows.collect()]);
    page.add("h2", "Agreement");
    if report.agreement.is_empty() {
        page.add("p", "No translation was scored or ranked by two annotators.");
    }
    for one in &report.agreement {
        let alpha = number(one.alpha, 2);
        let interval = range(one.alpha_interval, 2);
        let values = if one.is_standardised { "standardised scores" } else { "ranks" };
        let mut words = format!(
            "Krippendorff's alpha of the {values} is {alpha} (95% interval: {interval}; translations: {}).",
            one.translations
        );
        if one.is_standardised {
            words += &format!(" Of the scores as given, it is {}.", number(one.raw_alpha, 2));
        }
        page.add("p", words);
        let rows = one
            .pairs
            .iter()
            .map(|pair| cells![pair.annotators.join(" and "), number(pair.tau, 2), pair.translations]);
        page.table("agreement", &["Annotators", "Kendall's tau-b", "Translations"], [rows.collect()]);
    }
}

fn disagreements(page: &mut Html, report: &LabelReport, from: &Language, to: &Language) {
    if report.disagreements.is_empty() {
        return;
    }
    let mut rows = Vec::new();
    for one in &report.disagreements {
        let mut ratings = Html::default();
        for ((name, value, comment), raw) in one.ratings.iter().zip(&one.raw_ratings) {
            let rating = match one.measure {
                Measure::Score => format!("{value:.0} ({raw:.0})"),
                Measure::Rank => format!("{value:.0}% of rivals beaten"),
            };
            ratings.0 += &format!("<div><bdi>{}</bdi>: {rating}</div>", Html::text(name).0);
            if !comment.is_empty() {
                ratings.0 += &Html::passage(comment, None).0;
            }
        }
        let segment = one.segment_number.map_or(NO_VALUE.into(), |number| number.to_string());
        let mut row = cells![segment, one.systems.join(", ")];
        row.extend([Html::passage(&one.source, Some(from)), Html::passage(&one.text, Some(to)), ratings]);
        rows.push(row);
    }
    page.add("h2", format!("Unsettled disagreements ({})", rows.len()));
    page.note("Scores are standardised, with the score as given in brackets. The widest gap comes first.");
    page.table("prose disagreements", &["Segment", "Systems", "Source", "Translation", "Ratings"], [rows]);
}

fn method(page: &mut Html) {
    page.add("h2", "Method");
    page.add(
        "p",
        "A system's value on a segment is the mean over its annotators, and a reviewer's score overrules theirs. \
         Damaged copies count only as attention checks. To standardise, each annotator's scores are shifted and \
         scaled towards the mean and the spread of all scores in this report, and a segment's mean is kept between \
         0 and 100.",
    );
    page.add(
        "p",
        format!(
            "Each pair of systems gets a two-sided Wilcoxon signed-rank test on the segments that they share, if \
             those are at least {MIN_SEGMENTS}. A system beats another at p < {SIGNIFICANCE_LEVEL}, before Holm's \
             correction. Its rank runs from one more than its losses to the number of systems less its wins. A cluster \
             ends where every system above beats every system below. Intervals are percentile bootstraps over segments."
        ),
    );
}

fn number(value: Option<f64>, digits: usize) -> String {
    value.map_or(NO_VALUE.into(), |value| format!("{value:.digits$}"))
}

fn range(interval: Option<Interval>, digits: usize) -> String {
    interval.map_or("too few labels".into(), |one| format!("{:.digits$} to {:.digits$}", one.low, one.high))
}

fn p_value(value: Option<f64>) -> String {
    if value.is_some_and(|value| value < 0.001) { "< 0.001".into() } else { number(value, 3) }
}
