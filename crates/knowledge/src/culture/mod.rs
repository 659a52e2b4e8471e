//! Cultural notes, and finding those that a sentence calls for (Zen-Translator's cultural context adapter).
//!
//! Dense search alone misses most idioms, so it is combined with a `lexical` match of the concept's words.

mod dense;
mod lexical;
mod morphology;
mod projection;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};
use text::Language;
use ts_rs::TS;

pub use self::dense::Vectors;
use self::lexical::{LexicalIndex, Match};
pub use self::projection::{Example, Projection, Training};
use crate::Span;

const MAX_HITS: usize = 8;
/// How many notes the lexical search puts forward. The dense search adds half as many.
const SHORTLIST_SIZE: usize = 64;
/// The most notes in a list that counts as hand-picked.
///
/// A single word never reaches the threshold, and in a dictionary of slang it is mostly meant in its plain
/// sense. But one that has a rendering, or comes from a short list, was chosen to be shown.
const MAX_HAND_PICKED_NOTES: usize = 300;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames, TS,
)]
/// How a cultural concept should be translated.
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Strategy {
    /// Translate it word for word.
    Literal,
    /// Keep it, and explain it.
    #[default]
    Explanatory,
    /// Say what the target's own speakers would.
    Adapted,
}

/// A cultural note: what a translator should know about one concept. Traces store it: add fields only with a
/// default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "CulturalNote")]
pub struct Note {
    /// The idiom, the honorific or the name of the concept, in the source language. No two notes of a pair
    /// share it.
    pub concept: String,
    /// What the concept means.
    pub knowledge: String,
    /// How the concept should be translated.
    pub strategy: Strategy,
    /// The concept's fixed translation, or an empty string.
    pub rendering: String,
    /// The concept in plain words of the source language, or an empty string.
    pub paraphrase: String,
    /// The name of the list that the note came from.
    pub origin: String,
    /// Whether a model wrote the note, and no person has approved it yet.
    pub is_unreviewed: bool,
}

/// A note that was retrieved for a sentence. Traces store it: add fields only with a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "NoteHit")]
pub struct Hit {
    /// The note.
    #[serde(flatten)]
    pub note: Note,
    /// The combined lexical and dense score, from 0 to 1.
    pub score: f32,
    /// How well the concept's words match the sentence, from 0 to 1.
    pub lexical: f32,
    /// The cosine of the note's and the sentence's vectors, from 0 to 1. `None` without an encoder.
    pub dense: Option<f32>,
    /// The sentence's words that the concept's were found in.
    pub span: Option<Span>,
    /// Whether the hit is sure enough to be shown and applied.
    pub is_confident: bool,
    /// Whether a person has called the note right for this sentence. A verdict overrules the score.
    pub verdict: Option<bool>,
}

/// The cultural notes of a language pair, indexed for search.
pub struct NoteIndex {
    notes: Vec<Note>,
    lexical_index: LexicalIndex,
    /// How many notes each origin has.
    origins: HashMap<String, usize>,
}

impl Hit {
    /// The weight of `lexical` in the score.
    pub const LEXICAL_WEIGHT: f32 = 0.85;
    /// The weight in the score of what `dense` has more than the mean of all notes.
    pub const DENSE_WEIGHT: f32 = 0.35;
    /// The score from which a hit is shown to the translator.
    pub const THRESHOLD: f32 = 0.565;
}

impl Note {
    /// The text that is embedded to make the note's vector.
    pub fn key_text(&self) -> String {
        const MAX_BYTES: usize = 160;
        format!("{}: {}", self.concept, &self.knowledge[..self.knowledge.floor_char_boundary(MAX_BYTES)])
    }

    /// The note as advice in an instruction model's prompt.
    pub fn advice(&self) -> String {
        const MAX_BYTES: usize = 1000;
        let how = match self.strategy {
            Strategy::Literal => "Translate it word for word.",
            Strategy::Explanatory => "Keep it, and make its meaning clear.",
            Strategy::Adapted => "Give its meaning, not its words.",
        };
        let optional = [("In plain words", &self.paraphrase), ("Its usual translation", &self.rendering)];
        let given = optional
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(name, text)| format!(" {name}: {text}."));
        let facts = format!(
            "{}: {}.{}",
            self.concept,
            self.knowledge.trim_end_matches('.'),
            given.collect::<String>()
        );
        format!("{} {how}", &facts[..facts.floor_char_boundary(MAX_BYTES)])
    }
}

impl NoteIndex {
    /// Indexes notes whose concepts are in `language`.
    pub fn new(notes: Vec<Note>, language: &Language) -> Self {
        let mut origins = HashMap::new();
        for note in notes.iter() {
            *origins.entry(note.origin.clone()).or_default() += 1;
        }
        Self {
            origins,
            lexical_index: LexicalIndex::new(notes.iter().map(|note| note.concept.as_str()), language),
            notes,
        }
    }

    /// All notes, in the order in which they were given.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Finds the note of this index in a sentence by its words alone. Returns its span, and whether the match
    /// is confident.
    pub fn find(&self, note: usize, sentence: &str) -> (Option<Span>, bool) {
        let found = self.lexical_index.find(note, &self.lexical_index.tokenize(sentence));
        (found.span, self.is_confident(note, found, combined_score(found.score, 0.0)))
    }

    fn is_confident(&self, note: usize, found: Match, score: f32) -> bool {
        let note = &self.notes[note];
        let is_chosen = || {
            !note.rendering.is_empty()
                || self.origins.get(&note.origin).is_some_and(|&notes| notes <= MAX_HAND_PICKED_NOTES)
        };
        score >= Hit::THRESHOLD || found.is_whole && is_chosen()
    }

    /// Retrieves the notes for a sentence, the best first. `dense` has the notes' vectors and the sentence's,
    /// and `verdicts` are on this sentence, by concept. Of hits on the same words, only the best is
    /// confident.
    pub fn search(
        &self,
        sentence: &str,
        dense: Option<(&Vectors, &[f32])>,
        verdicts: &[(String, bool)],
    ) -> Vec<Hit> {
        let tokens = self.lexical_index.tokenize(sentence);
        let mut candidates = self.lexical_index.shortlist(&tokens, SHORTLIST_SIZE);
        candidates
            .extend(dense.iter().flat_map(|(vectors, query)| vectors.nearest(query, SHORTLIST_SIZE / 2)));
        candidates.extend(
            verdicts
                .iter()
                .filter_map(|(concept, _)| self.notes.iter().position(|note| note.concept == *concept)),
        );
        candidates.sort_unstable();
        candidates.dedup();
        let usual = dense.map_or(0.0, |(vectors, query)| vectors.usual_cosine(query));
        let hit = |index: usize| {
            let found = self.lexical_index.find(index, &tokens);
            let note = &self.notes[index];
            let cosine = dense.map(|(vectors, query)| vectors.cosine(index, query));
            let score = combined_score(found.score, cosine.map_or(0.0, |cosine| cosine - usual));
            let dense = cosine.map(|cosine| cosine.clamp(0.0, 1.0));
            let verdict =
                verdicts.iter().find(|(concept, _)| *concept == note.concept).map(|(_, is_right)| *is_right);
            Hit {
                note: note.clone(),
                score,
                lexical: found.score,
                dense,
                span: found.span,
                is_confident: verdict.unwrap_or(self.is_confident(index, found, score)),
                verdict,
            }
        };
        let mut hits: Vec<Hit> = candidates.into_iter().map(hit).collect();
        hits.sort_by(|a, b| {
            (b.verdict == Some(true)).cmp(&(a.verdict == Some(true))).then(b.score.total_cmp(&a.score))
        });
        // A judged hit stays in sight whatever its score, so that its verdict can be read and taken back.
        let mut rank = 0;
        hits.retain(|hit| {
            rank += 1;
            rank <= MAX_HITS || hit.verdict.is_some()
        });
        let mut taken: Vec<Span> = Vec::new();
        for hit in hits.iter_mut().filter(|hit| hit.is_confident) {
            hit.is_confident = hit.verdict.is_some()
                || hit.span.is_some_and(|own| {
                    taken.iter().all(|other| own.end <= other.start || other.end <= own.start)
                });
            if hit.is_confident {
                taken.extend(hit.span);
            }
        }
        hits
    }
}

/// Combines the two scores. `lead` is the note's cosine less the usual one, so that one threshold serves with
/// any encoder and with none.
fn combined_score(lexical: f32, lead: f32) -> f32 {
    (Hit::LEXICAL_WEIGHT * lexical + Hit::DENSE_WEIGHT * lead).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests;
