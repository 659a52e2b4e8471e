//! How well scores agree with people's. Each is 0 or None, not NaN, where one side never varies.

/// Pearson's correlation coefficient.
pub fn pearson(pairs: &[(f64, f64)]) -> f64 {
    let mean = |of: &dyn Fn(&(f64, f64)) -> f64| pairs.iter().map(of).sum::<f64>() / pairs.len() as f64;
    let mean_x = mean(&|pair| pair.0);
    let mean_y = mean(&|pair| pair.1);
    let spread = (mean(&|pair| (pair.0 - mean_x).powi(2)) * mean(&|pair| (pair.1 - mean_y).powi(2))).sqrt();
    if spread > 1e-12 { mean(&|(x, y)| (x - mean_x) * (y - mean_y)) / spread } else { 0.0 }
}

/// Spearman's rank correlation coefficient.
pub fn spearman(pairs: &[(f64, f64)]) -> f64 {
    let (xs, ys): (Vec<f64>, Vec<f64>) = pairs.iter().copied().unzip();
    pearson(&ranks(&xs).into_iter().zip(ranks(&ys)).collect::<Vec<_>>())
}

/// Matthews' coefficient, which is Pearson's of two yes-or-no answers.
pub fn matthews(pairs: &[(bool, bool)]) -> f64 {
    pearson(&pairs.iter().map(|&(x, y)| (f64::from(x), f64::from(y))).collect::<Vec<_>>())
}

/// Of the pairs whose first answer is yes, the share whose second is too. It is 0 without any.
pub fn precision(pairs: &[(bool, bool)]) -> f64 {
    let count = |wanted: fn(&&(bool, bool)) -> bool| pairs.iter().filter(wanted).count() as f64;
    count(|pair| pair.0 && pair.1) / count(|pair| pair.0).max(1.0)
}

/// Kendall's tau-b, which allows for ties.
pub fn kendall(pairs: &[(f64, f64)]) -> Option<f64> {
    let sign = |difference: f64| f64::from(difference > 0.0) - f64::from(difference < 0.0);
    let mut concord = 0.0;
    let mut untied_x = 0.0;
    let mut untied_y = 0.0;
    for (index, a) in pairs.iter().enumerate() {
        for (x, y) in pairs[..index].iter().map(|b| (sign(a.0 - b.0), sign(a.1 - b.1))) {
            concord += x * y;
            untied_x += x.abs();
            untied_y += y.abs();
        }
    }
    (untied_x * untied_y > 0.0).then(|| concord / f64::sqrt(untied_x * untied_y))
}

/// Krippendorff's alpha for interval data. Each unit has the values of those who rated it.
pub fn krippendorff(units: &[impl AsRef<[f64]>]) -> Option<f64> {
    let disagreement = |values: &[f64]| {
        let count = values.len() as f64;
        let sum = values.iter().sum::<f64>();
        values.iter().map(|value| (value - sum / count).powi(2)).sum::<f64>() * count / (count - 1.0)
    };
    let shared = || units.iter().map(AsRef::as_ref).filter(|unit| unit.len() > 1);
    let expected = disagreement(&shared().flatten().copied().collect::<Vec<_>>());
    (expected > 1e-12).then(|| 1.0 - shared().map(disagreement).sum::<f64>() / expected)
}

/// The rank of each value, from 1. Equal values share the mean of their ranks.
pub(crate) fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |value: &f64| {
        sorted.partition_point(|other| other < value) + sorted.partition_point(|other| other <= value)
    };
    values.iter().map(|value| (rank(value) + 1) as f64 / 2.0).collect()
}
