//! How much work a document is, and how much it has been.

use std::collections::{BTreeMap, HashSet};

use ids::DocumentId;
use knowledge::Matcher;
use serde::Serialize;
use store::{LanguagePair, Status};
use strum::VariantArray;
use ts_rs::TS;

use crate::effort::{self, Effort};
use crate::error::Result;
use crate::handle::Project;
use crate::rates::MatchBand;

/// The lowest score that counts as a match.
const MIN_SCORE: f64 = 60.0;

/// The counts for one class of segments, such as a range of match scores.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Band {
    /// The band's name, as in "95–99%".
    pub name: String,
    /// The number of segments.
    pub segments: u32,
    /// The number of source words.
    pub words: u32,
    /// The number of source words in confirmed segments.
    pub confirmed_words: u32,
    /// The time spent editing the segments.
    pub editing_seconds: f64,
}

/// A document's counts, by how well the memory matches its segments.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Statistics {
    /// The bands: locked segments, repetitions of an earlier segment, and then the rest by their best match.
    pub bands: Vec<Band>,
    /// The sum of all bands.
    pub total: Band,
    /// How much the drafts were edited.
    pub effort: Effort,
}

/// Counts a document's segments and words. What was confirmed in the document itself is not a match, so the
/// counts stay those that the job was quoted with.
pub fn of_document(project: &Project, document: DocumentId) -> Result<Statistics> {
    // Statistics have no band of their own for context matches, which count as exact ones.
    let kinds: Vec<MatchBand> =
        MatchBand::VARIANTS.iter().copied().filter(|&band| band != MatchBand::Context).collect();
    let named = |name: &str| Band { name: name.into(), ..Band::default() };
    let mut bands: BTreeMap<MatchBand, Band> =
        kinds.into_iter().map(|kind| (kind, named(kind.name()))).collect();
    let pair = project.scope(document)?.pair();
    let scorer = MatchScorer::new(project, Some(document))?;
    let mut total = named("Total");
    let mut seen = HashSet::new();
    for segment in project.stored_segments(document)?.iter().filter(|segment| !segment.source.is_blank()) {
        let band = if segment.is_locked {
            MatchBand::Locked
        } else if !seen.insert((segment.key, &segment.metadata.context)) {
            MatchBand::Repetitions
        } else {
            scorer.band(&pair, segment)?
        };
        bands.entry(band).or_default().count(segment);
        total.count(segment);
    }
    Ok(Statistics {
        bands: bands.into_values().collect(),
        total,
        effort: effort::of_document(project, document)?,
    })
}

/// Finds the band of a segment's best match in a project and its libraries.
pub(crate) struct MatchScorer {
    files: Vec<Project>,
    identity: String,
    /// The document whose confirmed segments are no matches. `None` stands for all of the project's.
    own: Option<DocumentId>,
}

impl MatchScorer {
    pub fn new(project: &Project, own: Option<DocumentId>) -> Result<Self> {
        Ok(Self { files: project.files()?, identity: project.with_store(|store| store.identity())?, own })
    }

    pub fn band(&self, pair: &LanguagePair, segment: &store::Segment) -> Result<MatchBand> {
        let matcher = Matcher::new(&segment.source.text, &pair.from);
        let mut score = 0;
        for file in &self.files {
            let best = file.with_store(|store| {
                store.best_score(pair, &matcher, MIN_SCORE, (&self.identity, self.own))
            })?;
            score = score.max(best.unwrap_or(0.0) as u32);
        }
        Ok(MatchBand::of_score(score))
    }
}

/// Counts as word processors do: "don't" and "3.50" are one word each, and so is an ideograph.
pub(crate) fn count_words(text: &str) -> u32 {
    let ideographs =
        |piece: &str| piece.chars().filter(|letter| ('\u{3400}'..='\u{9FFF}').contains(letter)).count();
    let pieces = text.split_whitespace().filter(|piece| piece.contains(char::is_alphanumeric));
    pieces.map(|piece| ideographs(piece).max(1)).sum::<usize>() as u32
}

impl Band {
    fn count(&mut self, segment: &store::Segment) {
        let words = count_words(&text::message_wording(&segment.source.text));
        self.segments += 1;
        self.words += words;
        if segment.status == Status::Confirmed {
            self.confirmed_words += words;
        }
        self.editing_seconds += f64::from(segment.editing_ms) / 1000.0;
    }
}
