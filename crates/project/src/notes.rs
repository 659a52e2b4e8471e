//! The cultural notes of a project and of its library.

use std::collections::HashSet;
use std::sync::Arc;

use ids::SegmentId;
use knowledge::{Note, NoteIndex};
use store::{LanguagePair, Resource, Verdict};
use text::{Language, TaggedText};

use crate::error::{Error, Result};
use crate::handle::{Project, pair};
use crate::trace::Candidate;
use crate::{resources, sharing};
use store::TYPED;

/// The table of starter notes. Its first column is the language, and its renderings are English.
const STARTER_NOTES: &str = include_str!("../../../assets/notes.tsv");
const STARTER_ORIGIN: &str = "Starter set (model-written)";

/// Up to `limit` notes that have `text` in any of their texts, the newest first.
pub fn search(
    project: &Project,
    from: &Language,
    to: &Language,
    text: &str,
    limit: usize,
) -> Result<Vec<Note>> {
    let fold = |text: &str| text::without_marks(&text::folded(text, from));
    let index = index_of(project, &pair(from, to))?;
    let wanted = fold(text.trim());
    let has_text = |note: &&Note| {
        [&note.concept, &note.knowledge, &note.rendering, &note.paraphrase]
            .iter()
            .any(|own| fold(own).contains(&wanted))
    };
    Ok(index.notes().iter().rev().filter(has_text).take(limit).cloned().collect())
}

/// The note on `concept`. Fails if there is none.
pub fn get(project: &Project, from: &Language, to: &Language, concept: &str) -> Result<Note> {
    let index = index_of(project, &pair(from, to))?;
    Ok(index.notes()[place_of(&index, concept)?].clone())
}

/// Saves a note, replacing any on the same concept. With `is_private`, it is not copied to a library.
pub fn save(
    project: &Project,
    from: &Language,
    to: &Language,
    mut note: Note,
    is_private: bool,
) -> Result<()> {
    note.concept = note.concept.trim().into();
    if !note.concept.contains(char::is_alphanumeric) {
        return Err(Error::NoteWithoutConcept);
    }
    if note.origin.is_empty() {
        note.origin = TYPED.into();
    }
    // A changed note stays with the import that brought it, so that it goes when that is forgotten.
    let pair = pair(from, to);
    let concept = &note.concept;
    let held = project.with_store(|store| store.held(Resource::Notes, &pair, None))?;
    let origin = held.iter().rfind(|held| held.entry.source == *concept).map_or(TYPED, |held| &held.origin);
    project.with_store(|store| store.add_notes(&pair, std::slice::from_ref(&note), origin, is_private))?;
    sharing::share(project)
}

/// Removes the note on `concept` from the project and from the libraries that it may change.
pub fn remove(project: &Project, from: &Language, to: &Language, concept: &str) -> Result<()> {
    let concept = get(project, from, to, concept)?.concept;
    resources::remove_entries(project, Resource::Notes, &pair(from, to), |held| held.entry.source == concept)
        .map(drop)
}

/// Adds the source language's starter notes, except for concepts that have a note. Returns how many were
/// added.
pub fn add_starter_set(project: &Project, from: &Language, to: &Language) -> Result<u32> {
    let is_own = |line: &&str| {
        line.split('\t').next().is_some_and(|tag| tag == from.code() || tag == "kmr" && from.code() == "ku")
    };
    let table: Vec<&str> =
        STARTER_NOTES.lines().take(1).chain(STARTER_NOTES.lines().filter(is_own)).collect();
    if table.len() == 1 {
        return Err(Error::NoStarterNotes(from.clone().into()));
    }
    let mut notes = formats::read_notes(table.join("\n").as_bytes())
        .map_err(|cause| files::Error::Unreadable { name: STARTER_ORIGIN.into(), cause })?;
    let known = index_of(project, &pair(from, to))?;
    notes.retain(|note| place_of(&known, &note.concept).is_err());
    for note in &mut notes {
        note.origin = STARTER_ORIGIN.into();
        note.is_unreviewed = true;
        if to.code() != "en" {
            note.rendering.clear();
        }
    }
    let added =
        project.with_store(|store| store.add_notes(&pair(from, to), &notes, STARTER_ORIGIN, false))?;
    sharing::share(project)?;
    Ok(added as u32)
}

/// Records whether a note is right for a segment's source, wherever that source occurs. `None` takes the
/// verdict back. Without a `comment`, the one that this user gave before stays. Returns the verdict as it is stored.
pub fn judge(
    project: &Project,
    segment: SegmentId,
    concept: &str,
    is_right: Option<bool>,
    comment: Option<&str>,
) -> Result<Option<Verdict>> {
    let segment = project.stored_segment(segment)?;
    let pair = project.scope(segment.document)?.pair();
    let concept = get(project, &pair.from, &pair.to, concept)?.concept;
    let sentence = &segment.source.text;
    let verdict = project.with_store(|store| {
        let current = |store: &store::Store| {
            let verdicts = store.verdicts(&pair, Some(sentence));
            verdicts.map(|verdicts| verdicts.into_iter().find(|verdict| verdict.concept == concept))
        };
        let own = current(store)?.filter(|verdict| verdict.author == store.author()).unwrap_or_default();
        store.add_verdict(&pair, sentence, &concept, is_right, comment.unwrap_or(&own.comment))?;
        current(store)
    })?;
    if is_right == Some(false) {
        for other in project.with_store(|store| store.repetitions(&segment))? {
            if other.source.text == segment.source.text {
                withdraw_note(project, &other, &concept)?;
            }
        }
    }
    Ok(verdict)
}

/// Gives a segment its plain draft back, if its draft follows this note and nobody has touched it.
fn withdraw_note(project: &Project, segment: &store::Segment, concept: &str) -> Result<()> {
    if !segment.is_open() || !segment.arm.as_deref().is_some_and(Candidate::follows_note) {
        return Ok(());
    }
    let mut trace = project.trace(segment.id)?.unwrap_or_default();
    if trace.cultural_notes.iter().all(|used| used.hit.note.concept != concept || used.uses.is_empty()) {
        return Ok(());
    }
    trace.candidates.sort_by_key(|candidate| Candidate::follows_note(&candidate.arm));
    trace.notes.push(format!("the note on {concept} was marked wrong, so the plain candidate is the draft"));
    let Some(plain) = trace.proposal() else { return Ok(()) };
    let target = segment.source.adopt(TaggedText { text: plain.text.clone(), tags: plain.tags.clone() });
    project.with_store(|store| store.redraft(segment.id, &plain.arm, &target, &trace)).map(drop)
}

/// The index of the notes of the project and its libraries. Where both have a concept, the project's note
/// wins.
pub fn index_of(project: &Project, pair: &LanguagePair) -> Result<Arc<NoteIndex>> {
    project.cached(pair.clone(), versions(project)?, || {
        let files = project.with_stores(|store| store.notes(pair))?;
        let mut seen = HashSet::new();
        let newest_first = files.into_iter().flat_map(|notes| notes.into_iter().rev());
        let mut notes: Vec<Note> = newest_first.filter(|note| seen.insert(note.concept.clone())).collect();
        notes.reverse();
        Ok(NoteIndex::new(notes, &pair.from))
    })
}

/// The version counters of the notes in the project and in each library, for [`Project::cached`].
pub fn versions(project: &Project) -> Result<Vec<(i64, i64)>> {
    project.with_stores(|store| store.notes_version())
}

/// The position in `index` of the note on `concept`. Fails if there is none.
pub fn place_of(index: &NoteIndex, concept: &str) -> Result<usize> {
    let wanted = text::nfc(concept.trim());
    let found = index.notes().iter().position(|note| text::nfc(&note.concept) == wanted);
    found.ok_or_else(|| Error::NoSuchNote(concept.into()))
}
