//! How well scores agree with people's. Each is 0, not NaN, where one side never varies.

pub fn pearson(pairs: &[(f64, f64)]) -> f64 {
    let mean = |of: &dyn Fn(&(f64, f64)) -> f64| pairs.iter().map(of).sum::<f64>() / pairs.len() as f64;
    let (mean_x, mean_y) = (mean(&|pair| pair.0), mean(&|pair| pair.1));
    let spread = (mean(&|pair| (pair.0 - mean_x).powi(2)) * mean(&|pair| (pair.1 - mean_y).powi(2))).sqrt();
    if spread > 1e-12 { mean(&|(x, y)| (x - mean_x) * (y - mean_y)) / spread } else { 0.0 }
}

pub fn spearman(pairs: &[(f64, f64)]) -> f64 {
    let (xs, ys): (Vec<f64>, Vec<f64>) = pairs.iter().copied().unzip();
    pearson(&ranks(&xs).into_iter().zip(ranks(&ys)).collect::<Vec<_>>())
}

/// Matthews' coefficient, which is Pearson's of two yes-or-no answers.
pub fn matthews(pairs: &[(bool, bool)]) -> f64 {
    pearson(&pairs.iter().map(|&(x, y)| (f64::from(x), f64::from(y))).collect::<Vec<_>>())
}

/// Equal values share the mean of their ranks.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |value: &f64| {
        sorted.partition_point(|other| other < value) + sorted.partition_point(|other| other <= value)
    };
    values.iter().map(|value| rank(value) as f64 / 2.0).collect()
}
