//! The limits of length that a file sets for a segment.

use store::Segment;

use crate::error::Result;
use crate::handle::Project;

/// The limits that broadcasters and streaming services commonly set for a subtitle.
const MAX_LETTERS_IN_LINE: usize = 42;
const MAX_LINES: usize = 2;
const MAX_LETTERS_A_SECOND: usize = 21;
/// The most segments on each side that count towards a cue. A cue of more is too long whatever the rest
/// holds.
const MAX_NEIGHBOURS: usize = 4;

/// The segment and those that may share a cue with it. Empty if it is not a subtitle.
pub fn neighbours(project: &Project, segment: &Segment) -> Result<Vec<Segment>> {
    let (Some(position), Some(_)) = (segment.position, segment.metadata.milliseconds) else {
        return Ok(Vec::new());
    };
    let reach = MAX_NEIGHBOURS as u32;
    let positions: Vec<u32> = (position.saturating_sub(reach)..=position + reach).collect();
    project.with_store(|store| store.segments_at(segment.document, &positions))
}

/// A message for each length limit that a segment exceeds. A subtitle is measured by each cue that it shows
/// in, with what its neighbours in `document` add to that cue. A letter with its marks counts once.
pub(crate) fn excesses(segment: &Segment, document: &[Segment]) -> Vec<String> {
    let shown = |Segment { source, target, metadata, .. }: &Segment| match metadata.milliseconds {
        Some(milliseconds) => formats::shown_cues(source, target, milliseconds),
        None => Vec::new(),
    };
    let joint = |pair: &[Segment]| {
        if pair[0].slots[1] == pair[1].slots[0] {
            Some(pair[1].spacing.clone())
        } else {
            pair[1].metadata.cue_joint.clone()
        }
    };
    let mut cues = shown(segment);
    let index = document.binary_search_by_key(&segment.position, |other| other.position);
    if let (Some(last), Ok(index)) = (cues.len().checked_sub(1), index) {
        for pair in document[..=index].windows(2).rev().take(MAX_NEIGHBOURS) {
            let (Some(joint), [earlier @ .., shared]) = (joint(pair), &shown(&pair[0])[..]) else { break };
            cues[0].text.insert_str(0, &format!("{}{joint}", shared.text));
            cues[0].milliseconds = shared.milliseconds;
            if !earlier.is_empty() {
                break;
            }
        }
        for pair in document[index..].windows(2).take(MAX_NEIGHBOURS) {
            let (Some(joint), [shared, later @ ..]) = (joint(pair), &shown(&pair[1])[..]) else { break };
            cues[last].text += &format!("{joint}{}", shared.text);
            if !later.is_empty() {
                break;
            }
        }
    }
    let mut measures = Vec::new();
    if let Some(limit) = segment.metadata.max_letters {
        measures.push((segment.target.text.chars().count(), limit as usize, "characters", String::new()));
    }
    let is_seen = |&letter: &char| letter != '\u{200C}' && !text::is_direction_mark(letter);
    for (index, cue) in cues.iter().enumerate() {
        let place = if cues.len() > 1 {
            format!(" in its cue {} of {}", index + 1, cues.len())
        } else {
            String::new()
        };
        let lines: Vec<usize> = text::without_marks(&cue.text)
            .lines()
            .map(|line| line.trim().chars().filter(is_seen).count())
            .filter(|&letters| letters > 0)
            .collect();
        let longest = lines.iter().copied().max().unwrap_or(0);
        let speed = (lines.iter().sum::<usize>() * 1000).checked_div(cue.milliseconds as usize).unwrap_or(0);
        measures.extend([
            (longest, MAX_LETTERS_IN_LINE, "characters in a line", place.clone()),
            (lines.len(), MAX_LINES, "lines", place.clone()),
            (speed, MAX_LETTERS_A_SECOND, "characters a second", place),
        ]);
    }
    let exceeded = measures.into_iter().filter(|(count, limit, ..)| count > limit);
    exceeded
        .map(|(count, limit, what, place)| format!("it has {count} {what}{place}, and the limit is {limit}"))
        .collect()
}
