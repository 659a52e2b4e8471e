//! The order in which a document's segments are put to an annotator.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use home::Assignment;
use ids::{DocumentId, SegmentId};
use labels::{Category, Draw, Judgement, Label, MAX_SHOWN, Prospect, Task};
use pipeline::Standing;
use project::{Candidate, Document, Project};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::error::{Error, Result};
use crate::question::{Item, Revealed, Turn, checked};
use crate::soundness;

/// One segment in this many is set aside for the random share, and one question in this many is of those.
const RANDOM_EVERY: u64 = 5;
/// About one question in this many has an attention check.
pub(crate) const CHECK_EVERY: u32 = 6;
/// The most informative segment is picked among this many, so that a long document answers as quickly as a
/// short one.
const MAX_CONSIDERED: usize = 300;
/// How much better than its mean reward an arm without labels may be.
const EXPLORATION_BONUS: f64 = 0.05;
/// The number of labels that halves the square of an arm's exploration bonus.
const HALVING_LABELS: f64 = 6.0;

/// The questions of one document that an annotator has yet to answer.
pub struct Queue<'a> {
    project: &'a Project,
    document: Document,
    assignment: &'a Assignment,
    /// The annotator's own labels in this task and document, oldest first.
    own: Vec<Label>,
    /// The open segments, one for each source, in an order that is random but the same for everyone.
    waiting: Vec<Waiting>,
    /// An optimistic bound on each arm's mean reward.
    upper_bounds: HashMap<String, f64>,
}

struct Waiting {
    segment: SegmentId,
    source: String,
    random_key: u64,
    draw: Draw,
    /// Whether another annotator has answered it.
    is_answered: bool,
}

fn seeded_rng(assignment: &Assignment, text: &str) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(knowledge::hash(text).cast_unsigned() ^ u64::from(assignment.seed))
}

/// Says whether a source belongs to the random share. That share is fixed beforehand, as what the queue has
/// left over would be no fair sample.
fn draw_of(assignment: &Assignment, source: &str) -> Draw {
    if assignment.is_random || random_key_of(assignment, source) < u64::MAX / RANDOM_EVERY {
        Draw::Random
    } else {
        Draw::Informative
    }
}

fn random_key_of(assignment: &Assignment, source: &str) -> u64 {
    seeded_rng(assignment, source).random()
}

impl<'a> Queue<'a> {
    /// Gathers the document's segments that the assignment's annotator has not answered.
    pub fn new(project: &'a Project, document: DocumentId, assignment: &'a Assignment) -> Result<Self> {
        let document = project.document(document)?;
        let min_candidates = if assignment.task == Task::Rank { 2 } else { 1 };
        let segments = project.with_store(|store| store.segments_to_label(document.id, min_candidates))?;
        let ids: HashSet<SegmentId> = segments.iter().map(|(id, _)| *id).collect();
        let mut labels = project.with_store(|store| store.labels(&document.scope().pair(), None))?;
        labels.retain(|label| {
            label.task == assignment.task
                && label.campaign.is_none()
                && label.draw != Draw::Review
                && label.segment.is_some_and(|id| ids.contains(&id))
        });
        let (own, others): (Vec<Label>, Vec<Label>) =
            labels.into_iter().partition(|label| label.annotator == assignment.name());
        let answered: HashSet<&str> =
            others.iter().filter(|label| !label.judgements.is_empty()).map(|label| &*label.source).collect();
        let mut seen: HashSet<String> = own.iter().map(|label| label.source.clone()).collect();
        let open =
            segments.into_iter().filter(|(_, source)| text::has_words(source) && seen.insert(source.clone()));
        let mut waiting: Vec<Waiting> = open
            .map(|(segment, source)| Waiting {
                segment,
                random_key: random_key_of(assignment, &source),
                draw: draw_of(assignment, &source),
                is_answered: answered.contains(&*source),
                source,
            })
            .collect();
        waiting.sort_by_key(|one| one.random_key);
        let upper_bounds =
            if assignment.is_random { HashMap::new() } else { upper_bounds(project, &document)? };
        Ok(Self { project, document, assignment, own, waiting, upper_bounds })
    }

    /// Returns the annotator's next question and progress.
    pub fn turn(mut self) -> Result<Turn> {
        let done = self.own.len() as u32;
        let left = self.waiting.len() as u32;
        let item = self.take(self.own.len())?.map(|(item, _)| item);
        Ok(Turn {
            item,
            task: self.assignment.task,
            from: self.document.from,
            to: self.document.to,
            done,
            left,
            campaign: None,
        })
    }

    /// Removes and returns the question that is due after `answered` answers, with how it was picked.
    pub fn take(&mut self, answered: usize) -> Result<Option<(Item, Draw)>> {
        while let Some(place) = self.next_place(answered)? {
            let waiting = self.waiting.remove(place);
            if let Some(item) = self.item(&waiting)? {
                return Ok(Some((item, waiting.draw)));
            }
        }
        Ok(None)
    }

    fn next_place(&self, answered: usize) -> Result<Option<usize>> {
        let random = self.waiting.iter().position(|one| one.draw == Draw::Random);
        if random.is_some() && answered as u64 % RANDOM_EVERY == RANDOM_EVERY - 1 {
            return Ok(random);
        }
        let mut places: Vec<usize> =
            (0..self.waiting.len()).filter(|&place| self.waiting[place].draw == Draw::Informative).collect();
        if places.iter().any(|&place| !self.waiting[place].is_answered) {
            places.retain(|&place| !self.waiting[place].is_answered);
        }
        let mut best = (f64::MIN, random);
        for place in places.into_iter().take(MAX_CONSIDERED) {
            let prospects = prospects(self.project, self.waiting[place].segment)?;
            let worth =
                labels::worth(&self.waiting[place].source, &prospects, &self.most_telling(&prospects));
            if worth > best.0 {
                best = (worth, Some(place));
            }
        }
        Ok(best.1)
    }

    fn most_telling(&self, prospects: &[Prospect]) -> Vec<usize> {
        labels::most_telling(prospects, |arm| self.upper_bounds.get(arm).copied().unwrap_or(0.0))
    }

    /// Builds a segment's question. `None` means that its newest trace has too few translations for the task.
    fn item(&self, Waiting { segment, source, draw, .. }: &Waiting) -> Result<Option<Item>> {
        let prospects = prospects(self.project, *segment)?;
        let mut shown: Vec<usize> = (0..prospects.len()).collect();
        if *draw == Draw::Random {
            shown.shuffle(&mut seeded_rng(self.assignment, &format!("candidates of {source}")));
            shown.truncate(MAX_SHOWN);
        } else {
            shown = self.most_telling(&prospects);
        }
        let mut texts: Vec<String> = shown.iter().map(|&index| prospects[index].text.clone()).collect();
        if texts.len() <= usize::from(self.assignment.task == Task::Rank) {
            return Ok(None);
        }
        let mut rng = seeded_rng(self.assignment, &format!("{} on {source}", self.assignment.name()));
        if rng.random_ratio(1, CHECK_EVERY) && self.assignment.has_checks {
            let scored: Vec<_> =
                shown.iter().map(|&index| (&*prospects[index].text, prospects[index].estimate)).collect();
            let soundest = soundness::soundest(&self.document.scope().pair(), source, &scored);
            let copy = soundest.and_then(|index| labels::damaged(&texts[index]));
            texts.extend(copy.filter(|copy| prospects.iter().all(|one| one.text != *copy)));
        }
        texts.shuffle(&mut rng);
        let position = self.project.stored_segment(*segment)?.position.unwrap_or(0);
        let before = self.source_at(position.checked_sub(1))?;
        let after = self.source_at(Some(position + 1))?;
        Ok(Some(Item { segment: *segment, source: source.clone(), before, after, texts, ..Item::default() }))
    }

    fn source_at(&self, position: Option<u32>) -> Result<String> {
        let mut found =
            self.project.with_store(|store| store.segments_at(self.document.id, position.as_slice()))?;
        Ok(found.pop().map(|segment| segment.source.text).unwrap_or_default())
    }

    /// Withdraws the annotator's last label, and returns it.
    pub fn undo(mut self) -> Result<Option<Label>> {
        let Some(last) = self.own.pop() else { return Ok(None) };
        self.project.with_store(|store| {
            store.set_withdrawn(&self.document.scope().pair(), Some(&last.id), None, true)
        })?;
        Ok(Some(last))
    }
}

fn upper_bounds(project: &Project, document: &Document) -> Result<HashMap<String, f64>> {
    let labelled = project.with_store(|store| store.label_rewards(&document.scope()))?;
    let upper_bound = |standing: Standing| {
        let labels = labelled.iter().filter(|reward| reward.arm == standing.arm).count() as f64;
        (
            standing.arm,
            standing.mean_reward + EXPLORATION_BONUS * (HALVING_LABELS / (HALVING_LABELS + labels)).sqrt(),
        )
    };
    Ok(pipeline::learner::standings(project, document.id)?.into_iter().map(upper_bound).collect())
}

/// Returns the distinct translations in the segment's newest trace.
fn prospects(project: &Project, segment: SegmentId) -> Result<Arc<Vec<Prospect>>> {
    let version = vec![(project.with_store(|store| store.last_trace())?, 0)];
    project.cached(segment, version, || {
        let trace = project.trace(segment)?.unwrap_or_default();
        let prospect = |Candidate { arm, text, quality, reward, .. }: &Candidate| {
            Prospect::new(
                arm,
                text,
                [quality.as_ref().map(|one| one.score), quality.as_ref().map(|one| one.similarity), *reward],
            )
        };
        Ok(Prospect::distinct(
            trace
                .candidates
                .iter()
                .chain(trace.fusion.as_ref().map(|fusion| &fusion.candidate))
                .map(prospect),
        ))
    })
}

/// Stores a label, and returns what was hidden of its translations.
pub fn record(
    project: &Project,
    document: DocumentId,
    assignment: &Assignment,
    label: Label,
) -> Result<Vec<Revealed>> {
    let mut label = identified(project, label)?;
    label.draw = draw_of(assignment, &label.source);
    let pair = project.scope(document)?.pair();
    let prospects = prospects(project, label.segment.unwrap_or_default())?;
    project.with_store(|store| store.add_labels(&pair, std::slice::from_ref(&label)))?;
    let reveal = |judgement: Judgement| {
        let known = prospects.iter().find(|one| one.text == judgement.text);
        Revealed {
            arms: known.map(|one| one.arms.clone()).unwrap_or_default(),
            estimate: known.and_then(|one| one.estimate),
            judgement,
            draw: label.draw,
        }
    };
    Ok(label.judgements.into_iter().map(reveal).collect())
}

/// Gives a label its segment's source, and marks its attention check. Fails if it judges a text that was
/// never offered.
pub(crate) fn identified(project: &Project, mut label: Label) -> Result<Label> {
    let segment = project.stored_segment(label.segment.unwrap_or_default())?;
    let candidates = project.with_store(|store| store.candidates_of(segment.id))?;
    for judgement in &mut label.judgements {
        if let Some(error) = judgement.errors.iter().find(|error| !Category::MQM.contains(&error.category)) {
            return Err(Error::UnknownCategory(error.category.to_string()));
        }
        judgement.make_blind();
        let is_real = candidates.iter().any(|candidate| candidate.text == judgement.text);
        let mut originals = candidates
            .iter()
            .filter(|one| !is_real && labels::damaged(&one.text).as_ref() == Some(&judgement.text));
        judgement.damaged_from = originals.next().map(|original| original.text.clone());
        if !is_real && judgement.damaged_from.is_none() {
            return Err(Error::UnknownTranslation);
        }
    }
    checked(Label { source: segment.source.text, campaign: None, ..label })
}
