//! What Word marks by a start and an end that are not one element: bookmarks, comments, permissions and moves.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::atom::Atom;
use crate::inline::{Inline, REQUIRED, WITH_FORMATTING};
use crate::xml::Element;

/// The key of the range that an element starts or ends, and whether it starts it.
pub(super) fn edge(element: &Element) -> Option<(String, bool)> {
    let kind = element.name.strip_suffix("Start").or(element.name.strip_suffix("End"))?;
    Some((format!("{kind} {}", element.attribute("id")?), element.name.ends_with("Start")))
}

/// Whether a pair's opening markup is the start of a range.
pub(super) fn is_start(markup: &str) -> bool {
    markup.starts_with(REQUIRED)
}

/// Makes a pair of each range that holds text and nests with the others, so that it moves with its words.
pub(super) fn pair(mut atoms: Vec<Atom>) -> Vec<Atom> {
    let ends = nest(&mut atoms);
    // Each start has the index of the pair that it lies in, and the number of words before it.
    let mut starts: HashMap<String, (usize, Option<usize>, usize)> = HashMap::new();
    let mut open = Vec::new();
    let mut containers = Vec::new();
    let mut words = 0;
    for index in 0..atoms.len() {
        match &atoms[index] {
            Atom::Text { .. } | Atom::Markup(Inline::Word(_)) => words += 1,
            Atom::Markup(Inline::Open(_)) => containers.push(index),
            Atom::Markup(Inline::Close(_)) => _ = containers.pop(),
            Atom::Range { key, is_start: true, .. } if ends.contains_key(key) => {
                starts.insert(key.clone(), (index, containers.last().copied(), words));
                open.push(index);
            }
            Atom::Range { key, is_start: false, .. } => {
                if let Some((start, container, words_before)) = starts.remove(key)
                    && container == containers.last().copied()
                    && words > words_before
                    && let Ok(depth) = open.binary_search(&start)
                {
                    open.truncate(depth);
                    atoms[start] = Atom::Markup(Inline::Open(format!("{REQUIRED}{}", atoms[start].markup())));
                    atoms[index] = Atom::Markup(Inline::Close(atoms[index].markup()));
                }
            }
            _ => {}
        }
    }
    atoms
}

/// Orders starts that touch, and ends that touch, so that their ranges nest. Returns where each range ends.
fn nest(atoms: &mut [Atom]) -> HashMap<String, usize> {
    let places = |atoms: &[Atom], wanted: bool| -> HashMap<String, usize> {
        let place = |(index, atom): (usize, &Atom)| match atom {
            Atom::Range { key, is_start, .. } if *is_start == wanted => Some((key.clone(), index)),
            _ => None,
        };
        atoms.iter().enumerate().filter_map(place).collect()
    };
    for side in [true, false] {
        let others = places(atoms, !side);
        let is_side = |atom: &Atom| matches!(atom, Atom::Range { is_start, .. } if *is_start == side);
        for touching in atoms.chunk_by_mut(|first, second| is_side(first) && is_side(second)) {
            touching.sort_by_key(|atom| match atom {
                Atom::Range { key, .. } => Reverse(others.get(key).copied().or(side.then_some(usize::MAX))),
                _ => Reverse(None),
            });
        }
    }
    places(atoms, false)
}

/// Keeps the markup of only the first start and the last end of a range, which has a pair in each of its sentences.
pub(super) fn once_each(inlines: &[Inline]) -> Vec<Inline> {
    let mut written = inlines.to_vec();
    let mut open: Vec<Option<&str>> = Vec::new();
    let mut last_ends: HashMap<&str, Option<usize>> = HashMap::new();
    for (index, inline) in inlines.iter().enumerate() {
        match inline {
            Inline::Open(markup) if let Some(markup) = markup.strip_prefix(REQUIRED) => {
                let (start, formatting) =
                    markup.split_at(markup.find(WITH_FORMATTING).unwrap_or(markup.len()));
                written[index] =
                    Inline::Open(if last_ends.contains_key(start) { formatting } else { markup }.into());
                last_ends.entry(start).or_default();
                open.push(Some(start));
            }
            Inline::Open(_) => open.push(None),
            Inline::Close(_) => {
                if let Some(Some(start)) = open.pop()
                    && let Some(Some(earlier)) = last_ends.insert(start, Some(index))
                {
                    written[earlier] = Inline::Close(String::new());
                }
            }
            _ => {}
        }
    }
    written
}

/// Swaps any range's end that has come before its start. Ranges that cross are lone tags, which a translation may put
/// in any order.
pub(super) fn in_order(paragraph: &str) -> String {
    static EDGE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r#"<(?:\w+:)?(\w+)(Start|End)\s(?:[^>]*?[\s:])??id\s*=\s*["']([^"']*)["'][^>]*?(?:/>|>\s*</[\w:]+>)"#,
        )
        .expect("the pattern is valid")
    });
    let edges: Vec<_> = EDGE.captures_iter(paragraph).collect();
    let mut order: Vec<usize> = (0..edges.len()).collect();
    let mut firsts = HashMap::new();
    for (index, edge) in edges.iter().enumerate() {
        let first = *firsts.entry((&edge[1], &edge[3])).or_insert(index);
        if &edge[2] == "Start" && &edges[order[first]][2] == "End" {
            order.swap(first, index);
        }
    }
    let mut written = String::new();
    let mut done = 0;
    for (edge, index) in edges.iter().zip(order) {
        written.extend([&paragraph[done..edge.get_match().start()], &edges[index][0]]);
        done = edge.get_match().end();
    }
    written + &paragraph[done..]
}
