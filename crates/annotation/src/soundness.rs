//! Which translation is good enough for a damaged copy to be plainly worse.

use quality::Flag;
use store::LanguagePair;

/// The quality estimate from which a translation counts as sound though no other system agrees with it.
const MIN_ESTIMATE: f64 = 0.6;

/// Returns what the rules find in a translation.
pub(crate) fn flags(pair: &LanguagePair, source: &str, text: &str) -> Vec<Flag> {
    let mut flags = quality::check(source, text, &pair.from, &pair.to);
    pipeline::Rules::refine(&pipeline::Proofreading, source, text, pair, &mut flags);
    flags
}

/// Picks the soundest of a source's translations, each of which comes with its quality estimate if it has one. A sound
/// translation can be damaged, breaks no serious rule, and has another system or a good estimate on its side.
pub(crate) fn soundest(
    pair: &LanguagePair,
    source: &str,
    translations: &[(&str, Option<f64>)],
) -> Option<usize> {
    let texts: Vec<&str> = translations.iter().map(|(text, _)| *text).collect();
    labels::most_central(&texts, |index| {
        let (text, estimate) = translations[index];
        labels::damaged(text).is_some_and(|copy| !texts.contains(&&*copy))
            && (labels::is_corroborated(&texts, index) || estimate.is_some_and(|score| score >= MIN_ESTIMATE))
            && !flags(pair, source, text).iter().any(Flag::is_serious)
    })
}
