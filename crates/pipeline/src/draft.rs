//! A segment on its way through the stages.

use std::collections::HashMap;
use std::sync::Arc;

use arms::{Hints, Input, Output};
use ensemble::{Choice, Passage, PolicyKind};
use knowledge::{Hit, Strategy, Term, TermHit};
use project::{Candidate, NoteMeans, NoteUse, Precedent, Trace, UsedNote};
use quality::{EncodedText, Estimate};
use store::{NewCandidate, Proposal, Segment};
use text::{Pin, TaggedText, Typography};

/// The estimate below which a candidate is hardly a translation, even if no rule says why.
const MIN_SOUND_SCORE: f64 = 0.2;

/// All that the stages have found out about one segment so far. Only its `trace` is stored.
pub struct Draft {
    pub(crate) segment: Segment,
    /// The text that the arms read: the source, with a label for each tag that stands as a word.
    pub(crate) input: String,
    /// Whether the input has a line feed for each of the source's breaks.
    pub(crate) has_lines: bool,
    pub(crate) embedding: SourceEmbedding,
    /// The sources just before this one, if an arm's prompt has a place for them.
    pub(crate) preceding: Vec<String>,
    /// The glossary's terms in the source.
    pub(crate) term_hits: Vec<TermHit>,
    /// The renderings of adapted notes. They weigh as terms do, but lacking one is no fault to report.
    pub(crate) renderings: Vec<TermHit>,
    /// The known translations that may guide the arms, the most useful first.
    pub(crate) precedents: Vec<Precedent>,
    /// Those precedents as a local model is given them.
    pub(crate) guidance: Vec<arms::Precedent>,
    /// How the models' texts are set. `None` leaves them as they were written.
    pub(crate) typography: Option<Typography>,
    /// What an arm wrote without guidance, where that differs from its output.
    pub(crate) plain_outputs: HashMap<String, Output>,
    /// All arms, in the order in which the selector would call them.
    pub(crate) order: Vec<String>,
    /// The number of arms, from the start of `order`, that the selector has chosen.
    pub(crate) group_size: usize,
    /// The arms whose candidates compete: the group, and any that was called to help it.
    pub(crate) called: Vec<String>,
    /// The arms that have yet to translate the segment.
    pub(crate) pending: Vec<String>,
    /// What the checks have found in each arm's candidate.
    pub(crate) reviews: HashMap<String, Review>,
    /// Each arm's share of the ensemble's vote. It is empty under another policy.
    pub(crate) votes: HashMap<String, f64>,
    /// The corrections that were kept.
    pub(crate) corrected: Vec<Corrected>,
    pub(crate) trace: Trace,
}

/// The encoder's view of a source.
#[derive(Clone, Default)]
pub struct SourceEmbedding {
    /// The sentence vector. It is empty without an encoder.
    pub(crate) vector: Vec<f32>,
    /// The vectors of the tokens. `None` means that the sentence vector came from the project.
    pub(crate) tokens: Option<Arc<EncodedText>>,
}

/// What is known of a candidate besides its text and its score.
#[derive(Default)]
pub(crate) struct Review {
    /// Where the arm put the tags that it was given as labels.
    pub pins: Vec<Pin>,
    /// Whether the text is empty or a loop, and so no translation at all.
    pub is_broken: bool,
    /// Whether the text has a serious finding.
    pub is_faulty: bool,
    /// The number of terms that the text lacks or must not have.
    pub term_faults: usize,
}

/// A correction that stands in for an arm's candidate.
pub(crate) struct Corrected {
    pub arm: String,
    pub passage: Passage,
    pub reward: f64,
    /// Whether the correction has words that no candidate has, and so a vote of its own.
    pub is_new: bool,
}

impl Draft {
    pub(crate) fn new(segment: Segment) -> Self {
        Self {
            input: labelled(&segment.source),
            segment,
            has_lines: false,
            embedding: SourceEmbedding::default(),
            preceding: Vec::new(),
            term_hits: Vec::new(),
            renderings: Vec::new(),
            precedents: Vec::new(),
            guidance: Vec::new(),
            typography: None,
            plain_outputs: HashMap::new(),
            order: Vec::new(),
            group_size: 0,
            called: Vec::new(),
            pending: Vec::new(),
            reviews: HashMap::new(),
            votes: HashMap::new(),
            corrected: Vec::new(),
            trace: Trace::default(),
        }
    }

    pub(crate) fn source(&self) -> &str {
        &self.segment.source.text
    }

    /// Has the arms read `lines`, the source with a line feed for each break, and the breaks come back where the
    /// arms leave those.
    pub(crate) fn read_as_lines(&mut self, lines: &TaggedText) {
        self.has_lines = lines.text != self.source();
        self.input = labelled(lines);
    }

    /// Returns what an arm is given for this segment.
    pub(crate) fn input<'a>(&'a self, hints: &'a Hints) -> Input<'a> {
        Input { text: &self.input, position: self.segment.position.unwrap_or_default() as usize, hints }
    }

    /// Returns an arm's output without the labels and the line feeds that it was given, and where those were.
    pub(crate) fn unlabelled(&self, output: &str) -> (String, Vec<Pin>) {
        let source = &self.segment.source;
        let has_labels = !source.seems_labelled() && source.tags.iter().any(|tag| source.stands_as_word(tag));
        let mut read = TaggedText::from_labelled(output, if has_labels { &source.tags } else { &[] });
        if self.has_lines {
            read = read.with_breaks_of(source);
        }
        let pins = read.tags.iter().map(|tag| (tag.id, tag.at)).collect();
        (read.text, pins)
    }

    /// Makes `hits` the segment's cultural notes.
    pub(crate) fn set_notes(&mut self, hits: impl IntoIterator<Item = Hit>) {
        self.trace.cultural_notes = hits.into_iter().map(|hit| UsedNote { hit, uses: Vec::new() }).collect();
        let trusted = self.trace.cultural_notes.iter().filter(|used| is_trusted(&used.hit));
        self.renderings = trusted.filter_map(|used| self.rendering(&used.hit)).collect();
    }

    /// Returns an adapted note's rendering, as if it were a term.
    pub(crate) fn rendering(&self, Hit { note, span, .. }: &Hit) -> Option<TermHit> {
        if note.strategy != Strategy::Adapted || note.rendering.is_empty() {
            return None;
        }
        let span = span.unwrap_or((0..0).into());
        let term = Term { source: note.concept.clone(), target: note.rendering.clone(), ..Term::default() };
        Some(TermHit { span, text: text::excerpt(self.source(), span.start..span.end), terms: vec![term] })
    }

    /// Records that `arm` was given all of the notes.
    pub(crate) fn record_all_notes(&mut self, arm: &str, means: NoteMeans) {
        for note in 0..self.trace.cultural_notes.len() {
            self.record_note(note, arm, means);
        }
    }

    /// Records how `arm` was given the note of this index.
    pub(crate) fn record_note(&mut self, note: usize, arm: &str, means: NoteMeans) {
        let uses = &mut self.trace.cultural_notes[note].uses;
        let new = NoteUse { arm: arm.into(), means };
        if !uses.contains(&new) {
            uses.push(new);
        }
    }

    /// Returns the precedents that an output has taken words from.
    pub(crate) fn followed_by(&self, output: &Output) -> Vec<&Precedent> {
        self.precedents.iter().filter(|precedent| output.borrowed.contains(&precedent.key)).collect()
    }

    /// Records in the trace the precedents that have these keys.
    pub(crate) fn cite(&mut self, keys: &[u32]) {
        for precedent in self.precedents.iter().filter(|precedent| keys.contains(&precedent.key)) {
            if self.trace.precedents.iter().all(|cited| cited.key != precedent.key) {
                self.trace.precedents.push(precedent.clone());
            }
        }
    }

    pub(crate) fn candidate(&self, arm: &str) -> Option<&Candidate> {
        self.trace.candidates.iter().find(|candidate| candidate.arm == arm)
    }

    /// Returns the candidates of the called arms, the best first, without those that are broken.
    pub fn contenders(&self) -> Vec<&Candidate> {
        let is_broken = |arm: &str| self.reviews.get(arm).is_some_and(|review| review.is_broken);
        let competes =
            |candidate: &&Candidate| self.called.contains(&candidate.arm) && !is_broken(&candidate.arm);
        self.trace.candidates.iter().filter(competes).collect()
    }

    /// The choice that says how far each arm is trusted. `None` means that the policy is not the ensemble.
    pub(crate) fn ensemble_choice(&self) -> Option<&Choice> {
        self.trace.choice.as_ref().filter(|choice| choice.policy == PolicyKind::Ensemble)
    }

    pub(crate) fn is_faulty(&self, arm: &str) -> bool {
        self.reviews.get(arm).is_some_and(|review| review.is_faulty)
    }

    /// Whether some contender could be shown to a translator as it is.
    pub fn has_sound_candidate(&self) -> bool {
        let is_sound = |candidate: &&Candidate| {
            !self.is_faulty(&candidate.arm)
                && candidate.quality.as_ref().is_none_or(|estimate| estimate.score >= MIN_SOUND_SCORE)
        };
        // Every arm gives a text without words back as it is.
        !text::has_words(self.source()) || self.contenders().iter().any(is_sound)
    }

    /// Returns the arms that have written no candidate, in the selector's order.
    pub fn unasked_arms(&self) -> Vec<String> {
        self.order.iter().filter(|arm| self.candidate(arm).is_none()).cloned().collect()
    }

    /// Has the arm's candidate compete, and asks for one if there is none yet.
    pub(crate) fn call(&mut self, arm: &str) {
        self.called.push(arm.into());
        if self.candidate(arm).is_none() {
            self.pending.push(arm.into());
        }
    }

    /// Sorts the candidates: those of called arms first, then by soundness, by their terms, and by their score.
    pub(crate) fn rank(&mut self) {
        let unreviewed = Review::default();
        let demerits = |candidate: &Candidate| {
            let review = self.reviews.get(&candidate.arm).unwrap_or(&unreviewed);
            let is_uncalled = !self.called.contains(&candidate.arm);
            (
                is_uncalled,
                review.is_broken,
                candidate.text.trim().is_empty(),
                review.is_faulty,
                review.term_faults,
            )
        };
        self.trace
            .candidates
            .sort_by(|a, b| demerits(a).cmp(&demerits(b)).then(b.score().total_cmp(&a.score())));
    }

    /// Returns the reward that an arm's estimate earns it, until a person judges the segment.
    fn first_reward(&self, arm: &str, estimate: &Estimate) -> f64 {
        if !self.votes.contains_key(arm) || estimate.rivalry == 0.0 {
            return estimate.score;
        }
        let voters = self.trace.candidates.iter().filter(|candidate| self.votes.contains_key(&candidate.arm));
        quality::reward_among(
            estimate,
            &voters.filter_map(|voter| voter.quality.as_ref()).collect::<Vec<_>>(),
        )
    }

    /// Returns the draft as the store takes it. With `logs_estimates`, those are the candidates' first rewards.
    pub(crate) fn proposal(&self, logs_estimates: bool) -> Proposal<'_, Trace> {
        // Every arm gets a bare number right, so it says nothing about any.
        let is_rewarded = logs_estimates && text::has_words(self.source());
        let mut candidates: Vec<&Candidate> = self.trace.candidates.iter().collect();
        if let Some(fusion) = &self.trace.fusion {
            let place = if fusion.objection.is_none() { 0 } else { candidates.len() };
            candidates.insert(place, &fusion.candidate);
        }
        let mut stored = Vec::new();
        for Candidate { arm, text, tags, quality, flags, .. } in candidates {
            let estimate = quality.as_ref().filter(|_| is_rewarded);
            stored.push(NewCandidate {
                arm,
                text,
                tags,
                quality: serde_json::json!(quality),
                findings: serde_json::json!(flags),
                reward: estimate.map(|estimate| (self.first_reward(arm, estimate), estimate.scorer.as_str())),
            });
        }
        Proposal {
            segment: self.segment.id,
            candidates: stored,
            fills_target: !self.trace.is_waiting,
            trace: Some(&self.trace),
            context: Some(self.embedding.vector.as_slice()).filter(|vector| !vector.is_empty()),
        }
    }
}

/// Whether a note may change a draft. One that a model wrote, or that nobody has checked, may be about other words.
pub(crate) fn is_trusted(hit: &Hit) -> bool {
    hit.verdict.unwrap_or(!hit.note.is_unreviewed)
}

pub(crate) fn labelled(source: &TaggedText) -> String {
    source.labelled(|tag| !source.seems_labelled() && source.stands_as_word(tag))
}
