//! Filtering segments, and finding and replacing text in them.

use std::collections::HashMap;
use std::ops::Range;

use ids::{DocumentId, SegmentId};
use serde::{Deserialize, Serialize};
use store::{FilledFrom, Scope, Status};
use strum::{EnumString, VariantNames};
use text::{Finder, Pattern, TaggedText};
use ts_rs::TS;

use crate::error::Result;
use crate::handle::Project;
use crate::pretranslation::MatchKind;
use crate::segments::Segment;
use crate::{editing, segments};

/// Which segments to show, by their state.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, EnumString, VariantNames, TS,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Filter {
    /// Every segment.
    #[default]
    All,
    /// The segments without a translation.
    Untranslated,
    /// The segments that have a machine's draft.
    Machine,
    /// The segments that the memory has filled, and no person has worked on.
    Match,
    /// The matches from the memory that also followed the same sentence.
    Context,
    /// The segments that are not confirmed.
    Unconfirmed,
    /// The confirmed segments.
    Confirmed,
    /// The segments that have a warning.
    Flagged,
    /// The segments whose source occurs more than once in the document.
    Repeated,
    /// The segments with a comment, or a note from their file.
    Commented,
    /// The locked segments.
    Locked,
}

/// The side of a segment to search in.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, EnumString, VariantNames, TS,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Side {
    /// The source and the target.
    #[default]
    Both,
    /// Only the source.
    Source,
    /// Only the target.
    Target,
}

/// What to search for. A plain text is found whatever Unicode form and keyboard it was typed with.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct Query {
    /// The text to find. An empty one filters nothing out.
    pub text: String,
    /// The side to search in.
    pub side: Side,
    /// Whether letter case must match.
    pub minds_case: bool,
    /// Whether a match may not start or end inside a word.
    pub is_whole_word: bool,
    /// Whether the text is a regular expression, whose groups a replacement may name as `$1`.
    pub is_regex: bool,
}

/// Which segments to show, and in what order.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "SegmentSelection")]
pub struct Selection {
    /// The state that a segment must have.
    pub filter: Filter,
    /// If set, only segments that score less than this are picked.
    pub below: Option<f64>,
    /// The text that a segment must contain.
    pub query: Query,
    /// Whether to sort by rising score, with unscored segments last.
    pub is_worst_first: bool,
}

/// A query for one language pair.
struct Search<'a> {
    query: &'a Query,
    finders: [Finder; 2],
    /// The regular expression that takes the finders' place, if the query is one.
    pattern: Option<Pattern>,
}

/// The numbers of the segments that `selection` picks, in its order.
pub fn select(project: &Project, document: DocumentId, selection: &Selection) -> Result<Vec<u32>> {
    let mut segments = project.stored_segments(document)?;
    let search = Search::new(&selection.query, &project.scope(document)?)?;
    let mut repeats: HashMap<i64, u32> = HashMap::new();
    for segment in &segments {
        *repeats.entry(segment.key).or_default() += 1;
    }
    let score = |segment: &store::Segment| segment.quality["score"].as_f64().unwrap_or(f64::INFINITY);
    segments.retain(|segment| {
        let is_from_memory = segment.filled_from == Some(FilledFrom::Memory);
        let passes = match selection.filter {
            Filter::All | Filter::Flagged => true,
            Filter::Untranslated => segment.status == Status::Untranslated,
            Filter::Machine => segment.status == Status::Machine && !is_from_memory,
            Filter::Match | Filter::Context => segment.status == Status::Machine && is_from_memory,
            Filter::Unconfirmed => segment.status != Status::Confirmed,
            Filter::Confirmed => segment.status == Status::Confirmed,
            Filter::Repeated => segment.key != 0 && repeats[&segment.key] > 1,
            Filter::Commented => segment.comments > 0 || !segment.metadata.notes.is_empty(),
            Filter::Locked => segment.is_locked,
        };
        let is_found = || {
            selection.query.text.is_empty()
                || search.spans(&segment.source, &segment.target).iter().any(|spans| !spans.is_empty())
        };
        passes && selection.below.is_none_or(|limit| score(segment) < limit) && is_found()
    });
    if selection.is_worst_first {
        segments.sort_by(|a, b| score(a).total_cmp(&score(b)));
    }
    Ok(match selection.filter {
        Filter::Context => segments::views(project, segments)?
            .into_iter()
            .filter(|segment| segment.match_kind == Some(MatchKind::Context))
            .map(|segment| segment.number)
            .collect(),
        Filter::Flagged => segments::views(project, segments)?
            .into_iter()
            .filter(|segment| !segment.warnings.is_empty())
            .map(|segment| segment.number)
            .collect(),
        _ => segments.into_iter().filter_map(|segment| Some(segment.position? + 1)).collect(),
    })
}

/// Where a segment's source and its target have the query's text.
pub fn occurrences(
    project: &Project,
    segment: SegmentId,
    query: &Query,
) -> Result<[Vec<knowledge::Span>; 2]> {
    let segment = project.stored_segment(segment)?;
    let spans =
        Search::new(query, &project.scope(segment.document)?)?.spans(&segment.source, &segment.target);
    Ok(spans.map(|spans| spans.into_iter().map(Into::into).collect()))
}

/// Replaces the query's text in the translations of the segments `only`, or else of all, as one step for
/// undo. Returns the segments that changed.
pub fn replace(
    project: &Project,
    document: DocumentId,
    only: Option<&[SegmentId]>,
    query: &Query,
    replacement: &str,
) -> Result<Vec<Segment>> {
    let search = Search::new(query, &project.scope(document)?)?;
    let Some(pattern) = &search.pattern else {
        return editing::rewrite(project, document, only, |target| {
            let [_, spans] = search.spans(&TaggedText::default(), target);
            target.replaced(&spans.into_iter().map(|span| (span, replacement.into())).collect::<Vec<_>>())
        });
    };
    let replacement = pattern.replacement(replacement)?;
    editing::rewrite(project, document, only, |target| {
        // A pattern such as `^` also matches where there is no translation yet.
        if target.is_blank() {
            return target.clone();
        }
        let [_, spans] = search.spans(&TaggedText::default(), target);
        target.replaced(&pattern.changes(&target.text, &replacement, |span| spans.contains(span)))
    })
}

impl<'a> Search<'a> {
    fn new(query: &'a Query, scope: &Scope) -> Result<Self> {
        let finders =
            [&scope.from, &scope.to].map(|language| Finder::new(&query.text, language, query.minds_case));
        let mut pattern = None;
        if query.is_regex && !query.text.is_empty() {
            pattern = Some(Pattern::new(&query.text, query.minds_case)?);
        }
        Ok(Self { query, finders, pattern })
    }

    fn spans(&self, source: &TaggedText, target: &TaggedText) -> [Vec<Range<usize>>; 2] {
        [(0, &source.text, Side::Target), (1, &target.text, Side::Source)].map(|(index, text, other_side)| {
            let mut spans = match &self.pattern {
                _ if self.query.side == other_side => Vec::new(),
                Some(pattern) => pattern.spans(text),
                None => self.finders[index].spans(text),
            };
            if self.query.is_whole_word && !spans.is_empty() {
                let words: Vec<Range<usize>> =
                    text::words(text).map(|word| text::code_points(text, word)).collect();
                let is_within = |edge: usize| words.iter().any(|word| word.start < edge && edge < word.end);
                spans.retain(|span| !is_within(span.start) && !is_within(span.end));
            }
            spans
        })
    }
}
