//! Making one translation of a segment's candidates.

use arms::TrainingPair;
use ensemble::{Passage, Preset};
use nn::KeepGoing;
use project::findings::has_kind;
use project::{Candidate, Fusion};

use crate::checker::count_flags;
use crate::draft::{Corrected, Draft};
use crate::error::Result;
use crate::models::fusion_model::FusionModel;
use crate::models::gateway::Gateway;
use crate::scorer::{Offer, Scorer};
use crate::stages::splice::{Budget, Splicer, Splicing, Voting, passage_of};
use crate::stages::typeset::typeset;

/// A splice that the votes are a little against is tried too, as the estimate may be clearly for it.
const BUDGET: Budget = Budget { trials: 6, min_gain: -0.008 };

/// The stage that gives each draft its fusion, and decides whether that or a whole candidate is the target.
#[derive(Clone, Copy)]
pub struct Fuse<'a> {
    pub gateway: &'a Gateway,
    pub scorer: &'a dyn Scorer,
    pub splicer: Splicer<'a>,
    /// The trained fusion model. `None` means consensus fusion.
    pub model: Option<&'a FusionModel>,
    pub preset: Preset,
}

impl Fuse<'_> {
    pub fn run(&self, drafts: &mut [Draft], keep_going: KeepGoing) -> Result<()> {
        let mut written = self.written_by_model(drafts, keep_going)?.into_iter();
        let mut splicings = Vec::new();
        for (index, draft) in drafts.iter_mut().enumerate() {
            let by_model = written.next().flatten().zip(self.model);
            // A fusion does not say where its lines end.
            if draft.has_lines {
                continue;
            }
            if let Some((text, FusionModel { name, .. })) = by_model {
                let text = typeset(self.splicer.score.checker, draft, text);
                self.propose(draft, &Passage::new(name, &text), Some(name.clone()));
            } else {
                splicings.extend(self.splicing(index, draft));
            }
        }
        let fused = self.splicer.run(drafts, &splicings, BUDGET, keep_going)?;
        for (splicing, fused) in splicings.iter().zip(fused) {
            self.propose(&mut drafts[splicing.draft], &fused, None);
        }
        self.estimate_fusions(drafts, keep_going)
    }

    /// Returns the fusion model's text for each draft, or nothing without such a model.
    fn written_by_model(&self, drafts: &[Draft], keep_going: KeepGoing) -> Result<Vec<Option<String>>> {
        let Some(FusionModel { name, arm }) = self.model else { return Ok(Vec::new()) };
        let mut cases = Vec::new();
        for draft in drafts {
            let text_of = |candidate: &Candidate| match correction_of(draft, candidate) {
                Some(corrected) => corrected.passage.text(),
                None => candidate.text.clone(),
            };
            let candidates = draft.contenders().into_iter().map(text_of).collect();
            cases.push(TrainingPair { source: draft.source().into(), candidates, ..TrainingPair::default() });
        }
        let written = self.gateway.guards.fuse(arm, self.gateway.arms.task(), &cases, keep_going);
        Ok(written.map_err(runtime::Error::model(name))?)
    }

    /// Returns what a draft's fusion starts from and may take. `None` means that it has no candidate.
    fn splicing(&self, index: usize, draft: &Draft) -> Option<Splicing> {
        let mut votes: Vec<(Passage, f64)> = Vec::new();
        let mut repairs: Vec<&Corrected> = Vec::new();
        for candidate in draft.contenders() {
            match correction_of(draft, candidate) {
                Some(corrected) if corrected.is_new || self.preset == Preset::Paper => {
                    votes.push((
                        corrected.passage.clone(),
                        self.splicer.vote(draft, &candidate.arm, corrected.reward),
                    ));
                }
                // A repair is made of the other candidates, which have their own votes.
                repair => {
                    votes.push((
                        passage_of(candidate),
                        self.splicer.vote(draft, &candidate.arm, candidate.score()),
                    ));
                    repairs.extend(repair);
                }
            }
        }
        let whole = draft.trace.candidates.first()?;
        let mut starts: Vec<Passage> = Vec::new();
        // Another candidate's repair keeps all of that one's other words, which have passed no splice's tests.
        let is_better = |corrected: &&Corrected| {
            (corrected.is_new || corrected.arm == whole.arm)
                && corrected.reward > whole.score()
                && self.preset == Preset::Default
        };
        let best = draft.corrected.iter().filter(is_better).max_by(|a, b| a.reward.total_cmp(&b.reward));
        starts.extend(best.map(|corrected| corrected.passage.clone()));
        if self.splicer.voting == Voting::ByReward {
            starts.extend(draft.contenders().into_iter().map(passage_of));
        }
        votes.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut donors: Vec<Passage> = votes.iter().map(|(passage, _)| passage.clone()).collect();
        donors.extend(repairs.iter().map(|repair| repair.passage.clone()));
        let term_faults = |start: &&Passage| self.splicer.score.checker.term_faults(draft, &start.text());
        let start = starts.iter().chain(&donors).min_by_key(term_faults)?.clone();
        Some(Splicing { draft: index, start, donors, votes })
    }

    /// Records a fused text in the trace. One that equals a candidate only moves that candidate to the front.
    fn propose(&self, draft: &mut Draft, fused: &Passage, model: Option<String>) {
        let text = fused.text();
        let fusion_loses = self.preset == Preset::Default && self.scorer.fusion_loses();
        let Some(best) = draft.trace.candidates.first() else { return };
        if let Some(place) = draft.trace.candidates.iter().position(|candidate| candidate.text.trim() == text)
        {
            let is_worse = draft.is_faulty(&draft.trace.candidates[place].arm) && !draft.is_faulty(&best.arm);
            if !fusion_loses && !is_worse {
                draft.trace.candidates[..=place].rotate_right(1);
            }
            return;
        }
        let checker = self.splicer.score.checker;
        let flags = checker.flags(draft, &text);
        let objection = if fusion_loses {
            Some("whole candidates have been nearer to what was confirmed in this project".into())
        } else {
            flags.iter().find(|flag| !has_kind(&best.flags, flag)).map(ToString::to_string)
        };
        let mut candidate = Candidate::new(Fusion::ARM, &draft.segment.source, text, None);
        candidate.set_flags(flags);
        draft.trace.fusion = Some(Fusion { candidate, origins: fused.origins(), model, objection });
    }

    fn estimate_fusions(&self, drafts: &mut [Draft], keep_going: KeepGoing) -> Result<()> {
        let mut offers = Vec::new();
        for draft in drafts.iter() {
            if let Some(fusion) = &draft.trace.fusion {
                offers.push((draft, Offer::new(draft, Fusion::ARM, &fusion.candidate.text)));
            }
        }
        let estimates = self
            .gateway
            .timings
            .time("score", || self.splicer.score.estimate(offers.into_iter(), keep_going))?;
        let traces = drafts.iter_mut().map(|draft| &mut draft.trace);
        let fusions = traces.filter_map(|trace| Some((trace.fusion.as_mut()?, trace.candidates.first()?)));
        for ((fusion, best), mut estimate) in fusions.zip(estimates) {
            // A fusion is mostly the best candidate's words, and so compares with the others as that does.
            estimate.set_rivalry(best.quality.as_ref().map_or(0.0, |own| own.rivalry));
            count_flags(&mut estimate, &fusion.candidate.flags);
            fusion.candidate.quality = Some(estimate);
        }
        Ok(())
    }
}

fn correction_of<'a>(draft: &'a Draft, candidate: &Candidate) -> Option<&'a Corrected> {
    draft.corrected.iter().find(|corrected| corrected.arm == candidate.arm)
}
