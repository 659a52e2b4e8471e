//! Matching a file of translations to a document, whether it has a line for each segment or for each source line.

use text::Language;

use crate::{Error, Result};

/// Consecutive segments that begin and end with a line of the source file, or with one of its paragraphs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineGroup {
    /// The length of each segment's source, in code points.
    pub source_lengths: Vec<usize>,
    /// The number of lines that the segments take, which is more than one where a sentence is wrapped.
    pub lines: usize,
}

/// A file's translations, one for each segment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchedLines {
    /// The translations, in the order of the segments.
    pub texts: Vec<String>,
    /// Whether the file followed the source's lines, so that some of its lines had to be cut or joined.
    pub follows_source_lines: bool,
}

/// Gives each segment its part of `lines`. Where their number allows several readings, the one whose lengths are
/// most like the source's is taken.
pub fn match_lines(lines: &[String], groups: &[LineGroup], language: &Language) -> Result<MatchedLines> {
    let lengths: Vec<usize> = groups.iter().flat_map(|group| group.source_lengths.iter().copied()).collect();
    let source_lines = groups.iter().map(|group| group.lines).sum();
    let all: Vec<&str> = lines.iter().map(|line| line.trim()).collect();
    let filled: Vec<&str> = all.iter().copied().filter(|line| !line.is_empty()).collect();
    let mut readings = Vec::new();
    if let Some(texts) = first(&all, lengths.len()) {
        let texts = texts.iter().map(|&text| text.to_owned()).collect();
        readings.push(MatchedLines { texts, follows_source_lines: false });
    }
    for lines in [first(&all, source_lines), first(&filled, source_lines)].into_iter().flatten() {
        readings.push(MatchedLines { texts: spread(lines, groups, language), follows_source_lines: true });
    }
    readings
        .into_iter()
        .min_by(|a, b| mismatch(&a.texts, &lengths).total_cmp(&mismatch(&b.texts, &lengths)))
        .ok_or(Error::UnmatchedLines { lines: lines.len(), segments: lengths.len(), source_lines })
}

/// The first `count` lines, if there are that many and all others are blank.
fn first<'a>(lines: &'a [&'a str], count: usize) -> Option<&'a [&'a str]> {
    let (wanted, spare) = lines.split_at_checked(count)?;
    spare.iter().all(|line| line.is_empty()).then_some(wanted)
}

/// How far the texts' shares of their total length lie from the sources' shares.
fn mismatch(texts: &[String], source_lengths: &[usize]) -> f64 {
    let total = texts.iter().map(|text| text.chars().count()).sum::<usize>().max(1) as f64;
    let source_total = source_lengths.iter().sum::<usize>().max(1) as f64;
    let gap = |(text, &length): (&String, &usize)| {
        (text.chars().count() as f64 / total - length as f64 / source_total).abs()
    };
    texts.iter().zip(source_lengths).map(gap).sum()
}

fn spread(lines: &[&str], groups: &[LineGroup], language: &Language) -> Vec<String> {
    let mut lines = lines.iter().copied();
    let mut texts = Vec::new();
    for group in groups {
        let joined = lines.by_ref().take(group.lines).collect::<Vec<_>>().join(" ");
        texts.extend(cut(joined.trim(), &group.source_lengths, language));
    }
    texts
}

/// Cuts a text into a piece for each source: between sentences if it has enough of them, and else between words.
fn cut(text: &str, source_lengths: &[usize], language: &Language) -> Vec<String> {
    let Some(cuts) = source_lengths.len().checked_sub(1) else { return Vec::new() };
    if cuts == 0 {
        return vec![text.into()];
    }
    let mut places: Vec<usize> =
        text::sentences(text, language).iter().skip(1).map(|one| one.start).collect();
    if places.len() < cuts {
        places.extend(text.match_indices(' ').map(|(at, _)| at + 1));
        places.sort_unstable();
        places.dedup();
    }
    let total = source_lengths.iter().sum::<usize>().max(1);
    let mut open = &places[..];
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut covered = 0;
    for (index, length) in source_lengths[..cuts].iter().enumerate() {
        covered += length;
        let ideal = text.len() * covered / total;
        // Each later cut keeps a place of its own.
        let choices = open.len().saturating_sub(cuts - index - 1).max(1).min(open.len());
        let best = (0..choices).min_by_key(|&place| open[place].abs_diff(ideal));
        let end = best.map_or(text.len(), |place| open[place]);
        open = &open[best.map_or(0, |place| place + 1)..];
        pieces.push(text[start..end].trim().to_owned());
        start = end;
    }
    pieces.push(text[start..].trim().to_owned());
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matched(file: &str, groups: &[(&[usize], usize)]) -> Result<Vec<String>> {
        let lines: Vec<String> = file.lines().map(String::from).collect();
        let groups: Vec<LineGroup> = groups
            .iter()
            .map(|&(lengths, lines)| LineGroup { source_lengths: lengths.into(), lines })
            .collect();
        Ok(match_lines(&lines, &groups, &"de".parse().unwrap())?.texts)
    }

    #[test]
    fn a_file_may_follow_the_segments_or_the_lines() {
        let groups: &[(&[usize], usize)] = &[(&[9, 9], 1), (&[9], 1)];
        for file in [
            "Es regnet.\nEs weht.\nEs taut.",
            "Es regnet. Es weht.\nEs taut.",
            "Es regnet. Es weht.\n\nEs taut.",
        ] {
            assert_eq!(matched(file, groups).unwrap(), ["Es regnet.", "Es weht.", "Es taut."], "{file}");
        }
        assert_eq!(matched("Es regnet und weht.\nJa.", groups).unwrap(), ["Es regnet", "und weht.", "Ja."]);
        assert_eq!(matched("Regen\nJa.", groups).unwrap(), ["Regen", "", "Ja."]);
        assert_eq!(matched("Es regnet\nsehr.", &[(&[20], 2)]).unwrap(), ["Es regnet sehr."]);
        assert!(matched("Ja.", groups).is_err());
    }
}
