//! A run of the trainer as charts.

use training::TrainingRecord;

use crate::lab::charts::{Chart, ChartKind, Series, chart, mean, thinned};

/// The window of the moving average, in steps.
const WINDOW: usize = 10;

/// Returns the charts of a training: its losses, and its use of the experts.
pub fn charts(TrainingRecord { pairs, progress, .. }: &TrainingRecord) -> Vec<Chart> {
    let smoothed = |end: usize| {
        [
            (end + 1) as f64,
            mean(progress.losses[(end + 1).saturating_sub(WINDOW)..=end].iter().map(|&loss| loss.into())),
        ]
    };
    let losses = vec![
        Series::new("training", thinned(progress.losses.len()).map(smoothed).collect()),
        Series::new(
            "held out",
            progress.held_out.iter().map(|&(step, loss)| [step.into(), loss.into()]).collect(),
        ),
    ];
    let of_pair = |(pair, shares): (&String, &Vec<f32>)| {
        Series::new(pair, (1..).zip(shares).map(|(expert, &share)| [expert.into(), share.into()]).collect())
    };
    vec![
        chart(
            "Loss",
            "Cross-entropy for a token. The weights with the lowest held-out loss are kept",
            "steps",
            ChartKind::Lines,
            losses,
        ),
        chart(
            "Expert use",
            "Of a MoDE model: each expert's share of the decoder's held-out tokens, by language pair",
            "expert",
            ChartKind::Points,
            pairs.iter().zip(&progress.expert_use).map(of_pair).collect(),
        ),
    ]
}
