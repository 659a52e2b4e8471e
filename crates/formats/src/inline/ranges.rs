//! Codes that begin and end a range but are no pair of tags, because their ranges overlap.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use text::TaggedText;

use super::Inline;
use crate::xml::attribute_place;

/// The start or the end of a range in XLIFF, in OpenDocument, in Phrase's tags or in embedded HTML.
static EDGE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?x) \A (?: (?<code> < (?:\w+:)? (?: bpt|bx|sc|sm | (?<code_end> ept|ex|ec|em ) ) \s [^>]* \b(?:id|startRef|rid) \s* = [^>]* > )
        | < (?:text|office) : (?: [\w-]+ - (?: start | (?<named_end> end ) ) | annotation ) \s [^>]*? \b (?:name|id|change-id) = \x22 (?<named> [^\x22]* )
        | \{ (?<start> [\w^]+ ) &gt; | &lt; (?<end> [\w^]+ ) \} | (?:<|&lt;) (?<element_end> / )? (?<element> \w+ ) )",
    )
    .expect("the pattern is valid")
});

/// Like [`super::from_tagged`], but no range ends before it starts.
pub(crate) fn from_tagged(target: &TaggedText, source: &TaggedText, restores: bool) -> Vec<Inline> {
    with_ranges_in_order(
        super::from_tagged(target, source, restores),
        &super::from_tagged(source, source, false),
    )
}

/// Swaps the start and the end of each range that the translation has turned around.
fn with_ranges_in_order(mut translation: Vec<Inline>, source: &[Inline]) -> Vec<Inline> {
    let ours = ranges(source);
    for (name, (start, end)) in ranges(&translation) {
        if end < start && ours.get(&name).is_some_and(|(start, end)| start < end) {
            translation.swap(start, end);
        }
    }
    translation
}

/// The index of the first start and of the last end of each range that has both, by its name.
fn ranges(inlines: &[Inline]) -> HashMap<String, (usize, usize)> {
    let mut starts = HashMap::new();
    let mut ends = HashMap::new();
    for (index, inline) in inlines.iter().enumerate() {
        let Inline::Lone(markup) = inline else { continue };
        match edge(markup) {
            Some((name, true)) => _ = ends.insert(name, index),
            Some((name, false)) => _ = starts.entry(name).or_insert(index),
            None => {}
        }
    }
    starts.into_iter().filter_map(|(name, start)| Some((name.into(), (start, *ends.get(name)?)))).collect()
}

/// The name of the range that some markup belongs to, and whether it is its end.
fn edge(markup: &str) -> Option<(&str, bool)> {
    let found = EDGE.captures(markup)?;
    let is_end =
        ["code_end", "named_end", "end", "element_end"].into_iter().any(|group| found.name(group).is_some());
    let name = match found.name("code").map(|code| code.as_str()) {
        Some(tag) => {
            &tag[["rid", "startRef", "id"].into_iter().find_map(|name| attribute_place(tag, name))?.1]
        }
        None => {
            ["named", "start", "end", "element"].into_iter().find_map(|group| found.name(group))?.as_str()
        }
    };
    Some((name, is_end))
}
