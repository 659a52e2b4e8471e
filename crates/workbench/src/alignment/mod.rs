//! Making a memory from a document and its old translation.
//!
//! [`Workbench::align`](crate::Workbench::align) gives an [`Alignment`], which is plain data that a person may correct.
//! It is then written to an [`AlignmentFile`], or added to a project with [`add_to_memory`].

mod output;
pub mod unfinished;

use std::collections::HashMap;
use std::path::PathBuf;

use home::Settings;
use jobs::Reporter;
use knowledge::{EmbeddedSentence, align_sentences};
use project::Source;
use runtime::Runtime;
use runtime::backend::backend_for;
use scoring::QualityScorer;
use serde::{Deserialize, Serialize};
use text::Language;
use ts_rs::TS;

pub use self::output::{AlignmentFile, add_to_memory, to_tmx};
use crate::error::{Error, Result};

/// The lowest confidence of a pair that needs no person's look.
const MIN_CONFIDENCE: f32 = 0.9;
/// The fewest words of a text that should have been translated. A shorter one may be a name.
const MIN_UNTRANSLATED_WORDS: usize = 4;
/// The scripts that put no space between two sentences.
const UNSPACED_SCRIPTS: [&str; 4] = ["Hans", "Hant", "Hani", "Jpan"];

/// A document and its translation, side by side.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "DocumentAlignment")]
pub struct Alignment {
    /// The source language.
    pub from: Language,
    /// The target language.
    pub to: Language,
    /// The name of the source's file.
    pub name: String,
    /// The files that were read, which no output may replace.
    pub inputs: Vec<PathBuf>,
    /// The name of the sentence encoder that gave the confidences.
    pub encoder: String,
    /// Every sentence of both documents, in order.
    pub rows: Vec<AlignedRow>,
}

/// Some sentences and their translation, as plain text. One side is empty for a sentence without a partner.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct AlignedRow {
    /// The source sentences.
    pub sources: Vec<String>,
    /// The translated sentences.
    pub targets: Vec<String>,
    /// The estimated chance that the pair is right, from 0 to 1. `None` if there is no pair, or a person has changed
    /// or accepted it.
    pub confidence: Option<f32>,
    /// Why the pair stays out of a memory until a person accepts it.
    pub doubt: Option<Doubt>,
}

/// A reason to have a person look at a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "AlignmentDoubt")]
pub enum Doubt {
    /// The sentences are not much alike, or could be paired in another way.
    Unsure,
    /// The target has another number in place of the source's, as the translation of an older version may.
    Numbers,
    /// The target is a copy of the source.
    Untranslated,
    /// A person has moved its sentences, and has not accepted it yet.
    Rearranged,
}

/// How many rows of each kind an alignment has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RowCounts {
    /// The pairs without a doubt.
    pub sound: u32,
    /// The pairs with a doubt.
    pub doubtful: u32,
    /// The rows that have only a source.
    pub lone_sources: u32,
    /// The rows that have only a target.
    pub lone_targets: u32,
}

impl Alignment {
    /// Counts the rows of each kind.
    pub fn counts(&self) -> RowCounts {
        let mut counts = RowCounts::default();
        for row in &self.rows {
            match (has_text(&row.sources), has_text(&row.targets)) {
                (true, true) if row.doubt.is_none() => counts.sound += 1,
                (true, true) => counts.doubtful += 1,
                (true, false) => counts.lone_sources += 1,
                (false, true) => counts.lone_targets += 1,
                (false, false) => {}
            }
        }
        counts
    }

    /// Takes every doubtful pair as sound.
    pub fn accept_all(&mut self) {
        for row in &mut self.rows {
            row.doubt = None;
        }
    }
}

impl AlignedRow {
    fn is_pair(&self) -> bool {
        has_text(&self.sources) && has_text(&self.targets)
    }
}

impl Doubt {
    fn of(source: &str, target: &str, confidence: f32) -> Option<Self> {
        if confidence < MIN_CONFIDENCE {
            Some(Self::Unsure)
        } else if !text::changed_numbers(source, target).is_empty() {
            Some(Self::Numbers)
        } else if source == target
            && text::has_words(source)
            && source.split_whitespace().count() >= MIN_UNTRANSLATED_WORDS
        {
            Some(Self::Untranslated)
        } else {
            None
        }
    }
}

/// Pairs the sentences of two documents, by the default sentence encoder.
pub(crate) fn align(
    runtime: &Runtime,
    source: &Source,
    target: &Source,
    reporter: &Reporter,
) -> Result<Alignment> {
    let from = source.language();
    let to = target.language();
    let inputs: Vec<PathBuf> = [source, target].iter().filter_map(|file| file.path.clone()).collect();
    if matches!(&inputs[..], [first, second] if first == second) {
        return Err(Error::AlignedWithItself(source.name.clone()));
    }
    let sources = sentences(source)?;
    let targets = sentences(target)?;
    let scorer =
        QualityScorer::of_encoder(runtime, (from, to), &backend_for(&Settings::default())?, reporter)?;
    let embedded_sources = embed(&scorer, "Reading the source", &sources, reporter)?;
    let embedded_targets = embed(&scorer, "Reading the translation", &targets, reporter)?;
    let beads = align_sentences(embedded_sources, embedded_targets, &|| reporter.keep_going())
        .ok_or(Error::Cancelled)?;
    let rows = beads.into_iter().map(|bead| {
        let mut row = AlignedRow {
            sources: sources[bead.sources].to_vec(),
            targets: targets[bead.targets].to_vec(),
            confidence: None,
            doubt: None,
        };
        if row.is_pair() {
            row.confidence = Some(bead.confidence);
            row.doubt = Doubt::of(&joined(&row.sources, from), &joined(&row.targets, to), bead.confidence);
        }
        row
    });
    let alignment = Alignment {
        from: from.clone(),
        to: to.clone(),
        name: source.name.clone(),
        inputs,
        encoder: scorer.encoder_name,
        rows: rows.collect(),
    };
    if 2 * (alignment.counts().sound as usize) < sources.len().min(targets.len()) {
        reporter.warn(format!(
            "most sentences have no sure partner: the files may not be translations of each other, \
             or {} may not know {} and {} well",
            alignment.encoder,
            from.name(),
            to.name()
        ));
    }
    Ok(alignment)
}

/// A document's sentences without their tags, as those of two files need not correspond.
fn sentences(document: &Source) -> Result<Vec<String>> {
    let segments = document.segments().iter().filter(|segment| !segment.is_blank());
    let sentences: Vec<String> = segments.map(|segment| segment.text.trim().into()).collect();
    if sentences.is_empty() {
        return Err(Error::NothingToAlign(document.name.clone()));
    }
    Ok(sentences)
}

/// Embeds sentences, each repeated one only once, and reports its progress as `task`.
fn embed(
    scorer: &QualityScorer,
    task: &str,
    sentences: &[String],
    reporter: &Reporter,
) -> Result<Vec<EmbeddedSentence>> {
    let composed: Vec<_> = sentences.iter().map(|sentence| text::nfc(sentence)).collect();
    let mut distinct: Vec<&str> = composed.iter().map(AsRef::as_ref).collect();
    distinct.sort_unstable();
    distinct.dedup();
    let vectors = scorer.vectors(task, &distinct, reporter)?;
    let vectors: HashMap<&str, Vec<f32>> = distinct.into_iter().zip(vectors).collect();
    let embedded = composed.iter().map(|sentence| EmbeddedSentence {
        vector: vectors[&**sentence].clone(),
        length: sentence.chars().count(),
    });
    Ok(embedded.collect())
}

fn has_text(sentences: &[String]) -> bool {
    sentences.iter().any(|sentence| !sentence.trim().is_empty())
}

/// One side of a row as one text.
fn joined(sentences: &[String], language: &Language) -> String {
    let is_unspaced =
        || language.script_code().is_some_and(|script| UNSPACED_SCRIPTS.contains(&script.as_str()));
    let sentences: Vec<&str> =
        sentences.iter().map(|sentence| sentence.trim()).filter(|sentence| !sentence.is_empty()).collect();
    sentences.join(if sentences.len() > 1 && is_unspaced() { "" } else { " " })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sure_pair_is_doubted_for_a_changed_number_or_a_copy() {
        assert_eq!(Doubt::of("Wait 30 days.", "۳۰ روز صبر کنید.", 0.99), None);
        assert_eq!(Doubt::of("Wait 30 days.", "Warten Sie 30 Tage.", 0.5), Some(Doubt::Unsure));
        assert_eq!(Doubt::of("Wait 30 days.", "Warten Sie 14 Tage.", 0.99), Some(Doubt::Numbers));
        assert_eq!(Doubt::of("Wait for the bus.", "Wait for the bus.", 0.99), Some(Doubt::Untranslated));
        assert_eq!(Doubt::of("Acme Ltd", "Acme Ltd", 0.99), None);
    }

    #[test]
    fn sentences_are_joined_as_their_script_joins_them() {
        let join =
            |sentences: [&str; 3], tag: &str| joined(&sentences.map(String::from), &tag.parse().unwrap());
        assert_eq!(join(["Ja.", " ", "Nein. "], "de"), "Ja. Nein.");
        assert_eq!(join(["是。", "", "不是。"], "zh"), "是。不是。");
    }
}
