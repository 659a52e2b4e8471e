//! Taking a reviewer's file back, and accepting or rejecting each of its changes.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::fs::File;
use std::path::Path;

use formats::ReturnedRow;
use ids::{DocumentId, SegmentId};
use knowledge::{Change, Difference};
use serde::Serialize;
use similar::{Algorithm, ChangeTag};
use store::{NewSuggestion, Occasion, Segment};
use text::TaggedText;
use ts_rs::TS;

use crate::bilingual::{RowKey, hash, source_hash};
use crate::checks::number;
use crate::error::{Error, Result};
use crate::handle::Project;
use crate::{inputs, segments, sharing};

/// The name of a reviewer whom the file does not name.
const UNNAMED: &str = "Reviewer";
/// How many rows that fit no segment are quoted in a warning.
const MAX_QUOTED: usize = 5;
/// What a suggestion has in place of its base's hash, if its segments were merged while the file was away.
const MERGED: &str = "merged";
/// The same if it now covers other words of the source than its segment does, as after a split.
const SPLIT: &str = "split";

/// What a reviewer's file has brought.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct ReviewImport {
    /// The number of new changes.
    pub changes: u32,
    /// The number of new comments.
    pub comments: u32,
    /// What could not be taken in.
    pub warnings: Vec<String>,
}

/// A reviewer's change that is neither accepted nor rejected. Its texts have a label for each tag.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ReviewChange {
    /// The change's id.
    pub id: i64,
    /// The segment's document.
    pub document: DocumentId,
    /// The segment's number in its document.
    pub segment: u32,
    /// The reviewer's name.
    pub reviewer: String,
    /// The source text.
    pub source: String,
    /// The translation as it is now.
    pub current: String,
    /// The reviewer's translation.
    pub suggested: String,
    /// The way from the one to the other.
    pub differences: Vec<Difference>,
    /// The comments on the segment, each after its author's name.
    pub comments: Vec<String>,
    /// Why the change needs a look of its own, and is not accepted with all the others.
    pub caution: Option<String>,
}

/// The segments of a project, as the rows of a file find them.
#[derive(Default)]
struct SegmentFinder {
    by_id: HashMap<SegmentId, (Segment, String)>,
    /// The segments that no row has taken yet, by the hash of their source with and without their language.
    by_source: HashMap<String, VecDeque<SegmentId>>,
}

impl SegmentFinder {
    fn new(project: &Project) -> Result<Self> {
        let mut finder = Self::default();
        for document in project.documents()? {
            for segment in project.stored_segments(document.id)? {
                let source = source_hash(&segment, &document.to.tag);
                for key in [source.clone(), hash(&segment.source.labelled(|_| true))] {
                    finder.by_source.entry(key).or_default().push_back(segment.id);
                }
                finder.by_id.insert(segment.id, (segment, source));
            }
        }
        Ok(finder)
    }

    /// A row's segment: the one that its key names, or else the next with its source.
    fn find(&mut self, row: &ReturnedRow, key: Option<&RowKey>) -> Option<&Segment> {
        let named =
            key.filter(|key| self.by_id.get(&key.segment).is_some_and(|(_, source)| *source == key.source));
        let id = match named {
            Some(key) => key.segment,
            None => self
                .by_source
                .get_mut(&key.map_or_else(|| hash(&row.source), |key| key.source.clone()))?
                .pop_front()?,
        };
        self.by_id.get(&id).map(|(segment, _)| segment)
    }

    /// The segment that a row was made from and its successor, if the former has since been split or merged.
    fn find_reshaped(&self, project: &Project, key: Option<&RowKey>) -> Option<(Segment, SegmentId)> {
        let key = key.filter(|key| !self.by_id.contains_key(&key.segment))?;
        // A key of another job may name no segment at all.
        let former = project.stored_segment(key.segment).ok()?;
        let successor = project.with_store(|store| store.successor(former.id)).ok()??;
        let is_its_row = source_hash(&former, &project.scope(former.document).ok()?.to) == key.source;
        (is_its_row && self.by_id.get(&successor)?.1 != key.source).then_some((former, successor))
    }
}

/// The rows whose segments one segment has taken the place of.
#[derive(Default)]
struct JoinedRows {
    source: String,
    target: TaggedText,
    /// Who has changed one of the rows, if anyone has.
    reviewer: Option<String>,
}

impl JoinedRows {
    fn add(&mut self, row: &ReturnedRow, former: &Segment, changed_by: Option<&str>) {
        let part = target_of(row, former);
        let highest = self.target.highest_number();
        let offset = if part.tags.iter().all(|tag| tag.number() > highest) { 0 } else { highest };
        self.target.append(if self.target.is_blank() { "" } else { " " }, &part, offset);
        self.source += &former.source.text;
        self.reviewer = self.reviewer.take().or(changed_by.map(Into::into));
    }

    fn into_suggestion(self, segment: &Segment) -> Option<NewSuggestion> {
        let unspaced = |text: &str| text.replace(char::is_whitespace, "");
        let base = if unspaced(&self.source) == unspaced(&segment.source.text) { MERGED } else { SPLIT };
        Some(NewSuggestion {
            segment: segment.id,
            reviewer: self.reviewer?,
            target: self.target,
            base: base.into(),
        })
    }
}

/// Reads a reviewer's file, and stores its changes and comments. No translation changes yet. Taking the same file in
/// again adds nothing.
pub fn import(project: &Project, path: &Path) -> Result<ReviewImport> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let rows = formats::read_review(File::open(path).map_err(files::Error::io(path))?)
        .map_err(|cause| files::Error::Unreadable { name: path.display().to_string(), cause })?;
    let reviewer =
        rows.iter().map(|row| &row.reviewer).find(|name| !name.is_empty()).map_or(UNNAMED, String::as_str);
    let mut finder = SegmentFinder::new(project)?;
    let mut suggestions = Vec::new();
    let mut comments = Vec::new();
    let mut lost = Vec::new();
    let mut reshaped: BTreeMap<SegmentId, JoinedRows> = BTreeMap::new();
    let mut found = 0;
    for row in &rows {
        let key = row.key.as_deref().and_then(RowKey::parse);
        let reviewer = if row.reviewer.is_empty() { reviewer } else { &row.reviewer };
        let is_changed = key.as_ref().is_none_or(|key| key.target != hash(&row.target));
        if let Some((former, segment)) = finder.find_reshaped(project, key.as_ref()) {
            found += 1;
            reshaped.entry(segment).or_default().add(row, &former, is_changed.then_some(reviewer));
            comments.extend(new_comments(project, segment, &former, row, reviewer)?);
            continue;
        }
        let Some(segment) = finder.find(row, key.as_ref()) else {
            lost.extend((is_changed || !row.comments.is_empty()).then_some(row));
            continue;
        };
        found += 1;
        let current = hash(&segment.target.labelled(|_| true));
        if is_changed && hash(&row.target) != current {
            let base = key.map_or(current, |key| key.target);
            let target = target_of(row, segment);
            suggestions.push(NewSuggestion { segment: segment.id, reviewer: reviewer.into(), target, base });
        }
        comments.extend(new_comments(project, segment.id, segment, row, reviewer)?);
    }
    suggestions
        .extend(reshaped.into_iter().filter_map(|(id, rows)| rows.into_suggestion(&finder.by_id[&id].0)));
    // A few short sentences are the same in any two jobs.
    if found * 4 < rows.len() {
        return Err(Error::OtherReview(name.into()));
    }
    inputs::record(project, [path])?;
    let changes = project.with_store(|store| store.add_review(&suggestions, &comments))?;
    let mut warnings = sharing::catch_up(project, Occasion::Edit);
    if !lost.is_empty() {
        let quoted: Vec<String> = lost
            .iter()
            .take(MAX_QUOTED)
            .map(|row| format!("“{}”", row.source.chars().take(60).collect::<String>()))
            .collect();
        warnings.push(format!(
            "{name} has changes or comments in rows that fit no segment any more ({} in all); carry them over yourself: {}",
            lost.len(),
            quoted.join(", ")
        ));
    }
    Ok(ReviewImport { changes, comments: comments.len() as u32, warnings })
}

/// A row's translation, with the tags of its segment.
fn target_of(row: &ReturnedRow, segment: &Segment) -> TaggedText {
    TaggedText::from_labelled(row.target.trim(), &[&segment.target.tags[..], &segment.source.tags].concat())
}

/// The comments of a row that was made from `segment`, but for those that their `holder` has. What a reviewer has
/// typed into the source is one too, so that it is not lost.
fn new_comments(
    project: &Project,
    holder: SegmentId,
    segment: &Segment,
    row: &ReturnedRow,
    reviewer: &str,
) -> Result<Vec<(SegmentId, String, String)>> {
    let mut all: Vec<(&str, String)> =
        row.comments.iter().map(|comment| (comment.author.as_str(), comment.text.clone())).collect();
    if hash(&row.source) != hash(&segment.source.labelled(|_| true)) {
        all.push((reviewer, format!("Changed the source to: {}", row.source)));
    }
    let stored = project.with_store(|store| store.comments(holder))?;
    let known: Vec<String> = stored
        .iter()
        .map(|comment| &comment.text)
        .chain(&segment.metadata.notes)
        .map(|text| hash(text))
        .collect();
    all.retain(|(_, text)| !text.is_empty() && !known.contains(&hash(text)));
    Ok(all
        .into_iter()
        .map(|(author, text)| (holder, if author.is_empty() { reviewer } else { author }.into(), text))
        .collect())
}

/// The open changes of all documents, in their order.
pub fn changes(project: &Project) -> Result<Vec<ReviewChange>> {
    let suggestions = project.with_store(|store| store.suggestions())?;
    let mut changes = Vec::new();
    for (index, store::Suggestion { id, content }) in suggestions.iter().enumerate() {
        let segment = project.stored_segment(content.segment)?;
        let [source, current, suggested] =
            [&segment.source, &segment.target, &content.target].map(|text| text.labelled(|_| true));
        let mut neighbours = suggestions[index.saturating_sub(1)..].iter().take(3);
        let has_rival = neighbours.any(|other| other.id != *id && other.content.segment == segment.id);
        let comments = project.with_store(|store| store.comments(segment.id))?.into_iter();
        changes.push(ReviewChange {
            id: *id,
            document: segment.document,
            segment: number(&segment),
            reviewer: content.reviewer.clone(),
            caution: caution(&segment, content, has_rival).map(str::to_owned),
            differences: differences(&current, &suggested),
            comments: comments
                .map(|comment| [comment.author, comment.text].join(": ").trim_start_matches(": ").into())
                .collect(),
            source,
            current,
            suggested,
        });
    }
    Ok(changes)
}

fn caution(segment: &Segment, suggestion: &NewSuggestion, has_rival: bool) -> Option<&'static str> {
    let has_tag = |text: &TaggedText, id: u32| text.tags.iter().any(|tag| tag.id == id);
    let loses_tag = segment.target.tags.iter().any(|tag| !has_tag(&suggestion.target, tag.id));
    let source = segment.source.text.as_str();
    let breaks = |is_wrong: &dyn Fn(&str) -> bool| {
        is_wrong(&suggestion.target.text) && !is_wrong(&segment.target.text)
    };
    if segment.is_locked {
        Some("the segment is locked; unlock it to accept this")
    } else if suggestion.target.is_blank() {
        Some("the reviewer has deleted the translation")
    } else if suggestion.base == SPLIT {
        Some("the segment was split since the reviewer got it; carry this over by hand, and then reject it")
    } else if suggestion.base == MERGED {
        Some("the segment was merged since the reviewer got it, so this joins the reviewer's rows")
    } else if suggestion.base != hash(&segment.target.labelled(|_| true)) {
        Some("the translation has changed since the reviewer got it")
    } else if loses_tag || suggestion.target.seems_labelled() && !segment.source.seems_labelled() {
        Some("the reviewer has deleted or changed a tag")
    } else if breaks(&|text| {
        !text::differing_placeholders(source, text).is_empty() || text::broken_message(source, text).is_some()
    }) {
        Some("the reviewer has deleted or changed a placeholder")
    } else if breaks(&|text| !text::changed_numbers(source, text).is_empty()) {
        Some("the reviewer has changed a number")
    } else {
        has_rival.then_some("another reviewer has changed the segment too")
    }
}

/// The differences between two texts, word by word. Every character counts, a space or a tone mark too.
fn differences(old: &str, new: &str) -> Vec<Difference> {
    let mut parts: Vec<Difference> = Vec::new();
    let [old, new] = [old, new].map(words_and_spaces);
    let operations = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    for piece in operations.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
        let change = match piece.tag() {
            ChangeTag::Equal => Change::Same,
            ChangeTag::Delete => Change::Removed,
            ChangeTag::Insert => Change::Added,
        };
        match parts.last_mut() {
            Some(last) if last.change == change => last.text += piece.value(),
            _ => parts.push(Difference { change, text: piece.value().into() }),
        }
    }
    parts
}

fn words_and_spaces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    for piece in text.split_inclusive(char::is_whitespace) {
        let word = piece.trim_end();
        pieces.extend([word, &piece[word.len()..]].into_iter().filter(|part| !part.is_empty()));
    }
    pieces
}

/// Confirms the reviewer's translations, which teaches the models and the memory as any confirmation does. Returns the
/// segments that have changed.
pub fn accept(project: &Project, changes: &[i64]) -> Result<Vec<segments::Segment>> {
    let open = project.with_store(|store| store.suggestions())?;
    if open.iter().any(|suggestion| suggestion.content.base == SPLIT && changes.contains(&suggestion.id)) {
        return Err(Error::SplitSinceReview);
    }
    let saved = project.with_store(|store| store.accept_suggestions(changes))?;
    // The next save reports a library that has not caught up.
    sharing::catch_up(project, Occasion::Edit);
    segments::views(
        project,
        saved.into_iter().flat_map(|saved| [vec![saved.segment], saved.repetitions].concat()).collect(),
    )
}

/// Rejects changes, and leaves their segments as they are.
pub fn reject(project: &Project, changes: &[i64]) -> Result<()> {
    project.with_store(|store| store.reject_suggestions(changes))
}
