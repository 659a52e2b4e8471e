//! Attention checks.

use metrics::Grams;

const MIN_WORDS: usize = 6;
/// The agreement in letter n-grams from which two translations count as nearly the same.
const MIN_SUPPORT: f32 = 0.5;

/// Makes a copy that no attentive reader takes to be as good: it begins alike, lacks a third of its words,
/// and has the rest backwards. None for a text that is too short for that to show.
pub fn damaged(text: &str) -> Option<String> {
    let words: Vec<&str> = text.split_whitespace().collect();
    if words.len() < MIN_WORDS {
        return None;
    }
    let last = words.len() - 1;
    let third = words.len() / 3;
    let kept = words[..third].iter().chain(words[2 * third..last].iter().rev()).chain([&words[last]]);
    Some(kept.copied().collect::<Vec<_>>().join(" "))
}

/// Says whether another system has written nearly the same as the translation at `index`, or the very same.
/// Systems seldom agree on nonsense, and a damaged copy of nonsense is no worse than its original.
pub fn is_corroborated(texts: &[&str], index: usize) -> bool {
    support(texts, index) >= MIN_SUPPORT
}

/// The closest agreement of the translation at `index` with any other, in letter n-grams.
fn support(texts: &[&str], index: usize) -> f32 {
    let own = Grams::of(texts[index]);
    let others = texts.iter().enumerate().filter(|&(other, _)| other != index);
    others.map(|(_, text)| own.agreement(&Grams::of(text))[1]).fold(0.0, f32::max)
}

/// Picks the translation that agrees most with all the others, among those whose index `is_eligible`.
pub fn most_central(texts: &[&str], is_eligible: impl Fn(usize) -> bool) -> Option<usize> {
    let grams: Vec<Grams> = texts.iter().map(|text| Grams::of(text)).collect();
    let consensus = |index: usize| grams.iter().map(|other| grams[index].agreement(other)[1]).sum::<f32>();
    (0..texts.len())
        .filter(|&index| is_eligible(index))
        .max_by(|&a, &b| consensus(a).total_cmp(&consensus(b)))
}
