//! Choosing a segment's precedents, and putting them into the form that a local model reads.

use std::sync::Arc;

use knowledge::{Glossary, Matcher, Negation, Repair, TermHit};
use project::{Precedent, Project, precedents};
use store::{LanguagePair, Segment};
use text::{Language, TaggedText};

use crate::draft::labelled;
use crate::error::Result;

/// The most precedents of a segment. A model must read each one that is new to it.
const MAX_PRECEDENTS: usize = 12;
/// The match score from which a model may follow a precedent word for word.
const MIN_NEAR_SCORE: f64 = 60.0;

/// Looks up the precedents of a project's segments.
pub struct PrecedentFinder {
    project: Project,
    pair: LanguagePair,
    glossary: Arc<Glossary>,
    negation: Negation,
    hides: bool,
}

impl PrecedentFinder {
    /// Makes a finder for one language pair of a project. `hides` says whether the job hides personal data.
    pub fn new(project: &Project, pair: &LanguagePair, hides: bool) -> Result<Self> {
        Ok(Self {
            hides,
            project: project.clone(),
            pair: pair.clone(),
            glossary: project::terms::glossary(project, pair)?,
            negation: Negation::new(&pair.from),
        })
    }

    /// Returns a segment's precedents, the most useful first. A near match with another negation is one only where the
    /// gate can tell whether following it has turned the meaning round.
    pub fn find(&self, segment: &Segment) -> Result<Vec<Precedent>> {
        if !text::has_words(&segment.source.text) {
            return Ok(Vec::new());
        }
        let found = precedents::find(&self.project, &self.pair, segment, self.hides, MAX_PRECEDENTS)?;
        Ok(if Negation::is_known(&self.pair.to) { found } else { self.with_same_negation(segment, found) })
    }

    /// Leaves out the near matches that have another negation than the segment.
    pub(crate) fn with_same_negation(&self, segment: &Segment, mut found: Vec<Precedent>) -> Vec<Precedent> {
        let matcher = Matcher::new(&segment.source.text, &self.pair.from);
        let negations = self.negation.count(&segment.source.text);
        found.retain(|one| {
            self.negation.count(&one.source.text) == negations || !is_near(&matcher, one, &self.pair.from)
        });
        found
    }

    /// Returns `precedents` as a model reads them. A near match first gets the segment's own numbers and codes.
    pub fn guidance(&self, segment: &Segment, precedents: &[Precedent]) -> Vec<arms::Precedent> {
        let matcher = Matcher::new(&segment.source.text, &self.pair.from);
        let mut guidance = Vec::new();
        for precedent in precedents {
            let Precedent { key, source, target, recency, .. } = precedent;
            let stands_as_word =
                |id| source.tags.iter().any(|tag| tag.id == id && source.stands_as_word(tag));
            let mut source = labelled(source);
            let mut target = target.labelled(|tag| stands_as_word(tag.id));
            if is_near(&matcher, precedent, &self.pair.from) {
                let repair = Repair::new(
                    &source,
                    &TaggedText::plain(&target),
                    &labelled(&segment.source),
                    &self.glossary,
                );
                if !repair.swaps_terms && !repair.copies_names {
                    source = repair.source;
                    target = repair.target.text;
                }
            }
            guidance.push(arms::Precedent { key: *key, source, target, recency: *recency });
        }
        guidance
    }

    /// Returns the keys of a segment's terms and of its `precedents`, by which a draft is known to be out of date.
    pub(crate) fn evidence(&self, segment: &Segment, precedents: &[Precedent]) -> Vec<u32> {
        let hits = self.glossary.find(&segment.source.text);
        let terms =
            hits.iter().filter_map(TermHit::preferred).map(|term| knowledge::hash(&term.target) as u32);
        terms.chain(precedents.iter().map(|precedent| precedent.key)).collect()
    }
}

/// Whether a precedent is so like the `matcher`'s sentence that a model may follow it word for word.
pub(crate) fn is_near(matcher: &Matcher, precedent: &Precedent, from: &Language) -> bool {
    let source = &precedent.source.text;
    matcher.score(source, &text::folded(source, from), MIN_NEAR_SCORE).is_some()
}
