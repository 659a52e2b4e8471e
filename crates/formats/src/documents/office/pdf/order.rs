//! The order in which a page's paragraphs are read: by a recursive XY cut.

use std::ops::Range;

use super::paragraphs::Paragraph;

/// How often a page is cut. What is left then is read from the top.
const MAX_CUTS: usize = 12;
/// A table's cells have at most this many lines on average. Longer ones side by side are columns of text.
const MAX_CELL_LINES: usize = 3;

pub(super) fn sorted(paragraphs: Vec<Paragraph>) -> Vec<Paragraph> {
    let mut order = Vec::new();
    cut(&paragraphs, (0..paragraphs.len()).collect(), MAX_CUTS, &mut order);
    let mut paragraphs: Vec<Option<Paragraph>> = paragraphs.into_iter().map(Some).collect();
    order.into_iter().filter_map(|index| paragraphs[index].take()).collect()
}

fn across(paragraph: &Paragraph) -> Range<f64> {
    let lines = paragraph.lines.iter();
    lines.clone().map(|line| line.left).fold(f64::MAX, f64::min)
        ..lines.map(|line| line.right).fold(f64::MIN, f64::max)
}

fn down(paragraph: &Paragraph) -> Range<f64> {
    paragraph.first().baseline - 0.7 * paragraph.first().size..paragraph.last().baseline
}

/// Parts some paragraphs at each gap that runs through all of them along one axis.
fn parted(all: &[Paragraph], indices: &[usize], extent: fn(&Paragraph) -> Range<f64>) -> Vec<Vec<usize>> {
    let mut extents: Vec<(Range<f64>, usize)> =
        indices.iter().map(|&index| (extent(&all[index]), index)).collect();
    extents.sort_by(|a, b| a.0.start.total_cmp(&b.0.start));
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut end = f64::MIN;
    for (own, index) in extents {
        match groups.last_mut() {
            Some(group) if own.start < end => group.push(index),
            _ => groups.push(vec![index]),
        }
        end = end.max(own.end);
    }
    groups
}

fn cut(all: &[Paragraph], indices: Vec<usize>, cuts_left: usize, order: &mut Vec<usize>) {
    let bands = parted(all, &indices, down);
    let columns = parted(all, &indices, across);
    let groups = if columns.len() > 1 && !is_drawn_by_rows(all, &bands) {
        columns
    } else {
        with_columns_joined(all, bands)
    };
    for group in &groups {
        if groups.len() > 1 && cuts_left > 0 {
            cut(all, group.clone(), cuts_left - 1, order);
        } else {
            order.extend(group);
        }
    }
}

/// Whether bands are a table's rows: short, and each drawn whole before the next.
fn is_drawn_by_rows(all: &[Paragraph], bands: &[Vec<usize>]) -> bool {
    let drawn = |band: &'_ Vec<usize>| band.iter().map(|&index| all[index].first().order).collect::<Vec<_>>();
    let lines: usize = bands.iter().flatten().map(|&index| all[index].lines.len()).sum();
    bands.len() > 1
        && lines <= MAX_CELL_LINES * bands.iter().flatten().count()
        && bands.windows(2).all(|pair| drawn(&pair[0]).into_iter().max() < drawn(&pair[1]).into_iter().min())
}

/// Joins neighbouring bands that one gutter runs through, as two columns may both have a gap at some height.
fn with_columns_joined(all: &[Paragraph], bands: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let mut joined: Vec<Vec<Vec<usize>>> = Vec::new();
    for band in bands {
        let is_margin = |band: &[usize]| band.iter().all(|&index| all[index].is_in_margin);
        let shares_gutter = |group: &&mut Vec<Vec<usize>>| {
            let recent = group[group.len().saturating_sub(50)..].concat();
            !is_margin(&band)
                && !is_margin(&recent)
                && parted(all, &[&recent[..], &band].concat(), across).len() > 1
        };
        match joined.last_mut().filter(shares_gutter) {
            Some(group) => group.push(band),
            None => joined.push(vec![band]),
        }
    }
    let is_whole = joined.len() == 1;
    joined
        .into_iter()
        .flat_map(
            |group| if is_whole || is_drawn_by_rows(all, &group) { group } else { vec![group.concat()] },
        )
        .collect()
}
