//! A run's steps as charts, which are plain data.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::lab::step::Step;

/// The window of a moving average, in segments, as in SmartGen's paper.
const WINDOW: usize = 100;
const MAX_POINTS: usize = 400;
const MAX_GROUPS: usize = 8;

/// One chart of the Lab.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Chart {
    /// The chart's title.
    pub title: &'static str,
    /// What it shows, and when it has anything to show.
    pub about: &'static str,
    /// The label of the x axis.
    pub x_axis: &'static str,
    /// How the series are drawn.
    pub kind: ChartKind,
    /// The series that have any points.
    pub series: Vec<Series>,
}

/// How a chart's series are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum ChartKind {
    /// Each series is a line.
    Lines,
    /// Each series is one bar.
    Bars,
    /// Each series is a set of unconnected points.
    Points,
}

/// One line, bar or set of points.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Series {
    /// The series' full name.
    pub name: String,
    /// The series' name in the legend, where a model has the short name that the main window gives it.
    pub label: String,
    /// For a model's series, the model's place in the run's pool, which decides its colour.
    pub pool_index: Option<usize>,
    /// The points, each as `[x, y]`.
    pub points: Vec<[f64; 2]>,
}

impl Series {
    /// Makes a series that is not a model's.
    pub(crate) fn new(name: &str, points: Vec<[f64; 2]>) -> Self {
        Self { name: name.into(), label: name.into(), pool_index: None, points }
    }

    /// Makes the series of one model, or of a group of them.
    fn of_arms(arms: &[&str], pool: &[String], points: Vec<[f64; 2]>) -> Self {
        let short_names: Vec<&str> = arms.iter().map(|arm| short_name(arm)).collect();
        let pool_index = pool.iter().position(|arm| arms == [arm.as_str()]);
        Self { name: arms.join(" + "), label: short_names.join(" + "), pool_index, points }
    }
}

/// An arm's name as `shortName` in `ui/src/parts/wording.ts` gives it.
fn short_name(arm: &str) -> &str {
    if arm == "(memory)" {
        return "Repaired match";
    }
    let path = arm.strip_prefix("file:").unwrap_or(arm);
    let path = path.strip_suffix(".tarjuman-adapter").unwrap_or(path);
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Returns all charts of a translation run. `pool` holds the arms of its settings.
pub fn all(steps: &[Step], pool: &[String]) -> Vec<Chart> {
    let arms: BTreeSet<&String> =
        steps.iter().flat_map(|step| step.rewards.iter().map(|(arm, _)| arm).chain(&step.chosen)).collect();
    let lines = |title, about, series| chart(title, about, "segments", ChartKind::Lines, series);
    let by_arm = |value: &dyn Fn(&Step, &String) -> Option<f64>| {
        let points = |arm: &String| moving_average(steps, WINDOW, |step| value(step, arm));
        arms.iter().map(|arm| Series::of_arms(&[arm.as_str()], pool, points(arm))).collect()
    };
    let gains = |is_kept: bool| {
        move |step: &Step| {
            Some(step.corrections.iter().filter(|(_, kept)| *kept == is_kept).map(|(gain, _)| gain).sum())
        }
    };
    let corrections = [("kept", true), ("rejected", false)]
        .map(|(name, is_kept)| running_total(name, steps, gains(is_kept)));
    let has_corrections = steps.iter().any(|step| !step.corrections.is_empty());
    vec![
        lines(
            "Share",
            "Of the last 100 segments, for how many each model was chosen",
            by_arm(&|step, arm| Some(step.chosen.contains(arm).into())),
        ),
        lines(
            "Reward",
            "Mean of the last 100: against the confirmed text, or else estimated",
            by_arm(&|step, arm| step.reward_of(arm)),
        ),
        lines(
            "Regret",
            "Total shortfall from the best candidate, where every model ran",
            vec![running_total("regret", steps, Step::regret)],
        ),
        chart(
            "Groups",
            "The share of segments that each group was chosen for",
            "rank",
            ChartKind::Bars,
            groups(steps, pool),
        ),
        lines(
            "DQN loss",
            "Its mean squared error in training",
            vec![Series::new("loss", moving_average(steps, 1, |step| step.loss))],
        ),
        lines(
            "Epsilon",
            "The DQN's chance of exploring",
            vec![Series::new("epsilon", moving_average(steps, 1, |step| step.epsilon))],
        ),
        lines(
            "Corrections",
            "Total change in reward-model score, where CCB fired",
            corrections.into_iter().filter(|_| has_corrections).collect(),
        ),
        chart(
            "Quality against cost",
            "Mean reward of the output, by how many models ran",
            "models for each segment",
            ChartKind::Points,
            quality_and_cost(steps),
        ),
    ]
}

/// Makes a chart, without the series that have no points.
pub fn chart(
    title: &'static str,
    about: &'static str,
    x_axis: &'static str,
    kind: ChartKind,
    mut series: Vec<Series>,
) -> Chart {
    series.retain(|series| !series.points.is_empty());
    Chart { title, about, x_axis, kind, series }
}

fn moving_average(steps: &[Step], window: usize, value: impl Fn(&Step) -> Option<f64>) -> Vec<[f64; 2]> {
    let values: Vec<(usize, f64)> =
        (1..).zip(steps).filter_map(|(number, step)| Some((number, value(step)?))).collect();
    let point = |end: usize| {
        [
            values[end].0 as f64,
            mean(values[(end + 1).saturating_sub(window)..=end].iter().map(|(_, value)| *value)),
        ]
    };
    thinned(values.len()).map(point).collect()
}

fn running_total(name: &str, steps: &[Step], value: impl Fn(&Step) -> Option<f64>) -> Series {
    let mut total = 0.0;
    let add = |(number, step): (u32, &Step)| {
        total += value(step)?;
        Some([number.into(), total])
    };
    let points: Vec<[f64; 2]> = (1..).zip(steps).filter_map(add).collect();
    Series::new(name, thinned(points.len()).map(|index| points[index]).collect())
}

/// Returns at most `MAX_POINTS` evenly spread indices below `count`, the last among them.
pub(crate) fn thinned(count: usize) -> impl Iterator<Item = usize> {
    (0..count).rev().step_by(count.div_ceil(MAX_POINTS).max(1)).rev()
}

fn groups(steps: &[Step], pool: &[String]) -> Vec<Series> {
    let mut counts: BTreeMap<BTreeSet<&str>, u32> = BTreeMap::new();
    for step in steps {
        *counts.entry(step.chosen.iter().map(String::as_str).collect()).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let bar = |(rank, (group, count)): (u32, (BTreeSet<&str>, u32))| {
        let share = f64::from(count) / steps.len() as f64;
        Series::of_arms(&Vec::from_iter(group), pool, vec![[rank.into(), share]])
    };
    (1..).zip(counts).take(MAX_GROUPS).map(bar).collect()
}

fn quality_and_cost(steps: &[Step]) -> Vec<Series> {
    let scored: Vec<(usize, f64)> =
        steps.iter().filter_map(|step| Some((step.rewards.len(), step.output.1?))).collect();
    let centre = |some: &[&(usize, f64)]| {
        [mean(some.iter().map(|one| one.0 as f64)), mean(some.iter().map(|one| one.1))]
    };
    let mut sorted: Vec<&(usize, f64)> = scored.iter().collect();
    sorted.sort_by_key(|(calls, _)| calls);
    let by_cost =
        Series::new("segments of one cost", sorted.chunk_by(|a, b| a.0 == b.0).map(centre).collect());
    vec![by_cost, Series::new("whole run", Vec::from_iter((!sorted.is_empty()).then(|| centre(&sorted))))]
}

/// Returns the arithmetic mean, which is NaN for no values.
pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count as f64
}

/// Writes the charts of named runs as CSV, with one row for each point.
pub fn charts_as_csv<'a>(runs: impl IntoIterator<Item = (&'a str, &'a [Chart])>) -> std::io::Result<Vec<u8>> {
    // A spreadsheet would run a name that begins like a formula.
    let as_text = |name: &str| {
        if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{name}") } else { name.into() }
    };
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["run", "chart", "series", "x", "y"])?;
    for (run, charts) in runs {
        for (chart, series) in
            charts.iter().flat_map(|chart| chart.series.iter().map(move |series| (chart, series)))
        {
            series.points.iter().try_for_each(|[x, y]| {
                table.serialize((as_text(run), chart.title, as_text(&series.name), x, y))
            })?;
        }
    }
    table.into_inner().map_err(csv::IntoInnerError::into_error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_has_its_short_name_and_its_place_in_the_pool() {
        let pool = ["org/nllb".to_owned(), "file:runs/first.txt".to_owned()];
        let described = |arms: &[&str]| {
            let series = Series::of_arms(arms, &pool, Vec::new());
            (series.label, series.pool_index)
        };
        assert_eq!(described(&["file:runs/first.txt"]), ("first.txt".into(), Some(1)));
        assert_eq!(described(&["org/nllb", "a/law.tarjuman-adapter"]), ("nllb + law".into(), None));
    }
}
