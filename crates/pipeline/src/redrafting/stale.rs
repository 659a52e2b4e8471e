//! Finding the untouched drafts that the memory now has more to say about, the nearest first.

use ids::DocumentId;
use project::{Project, learning};
use store::Segment;

use crate::error::Result;
use crate::precedents::PrecedentFinder;

/// The drafts nearest to the cursor, which are redone for any new precedent.
const NEAR_DRAFTS: usize = 12;
/// A draft further off is redone only for a new precedent among its first few. It gets the rest as the cursor comes near.
const LEADING_PRECEDENTS: usize = 2;
/// The most drafts that are looked at after one confirmation, and the most far ones that are redone.
const MAX_CHECKED: usize = 300;
const MAX_FAR: usize = 20;
/// How many times further a row above the cursor counts than one below, as translators work downwards.
const BACKWARD_COST: u32 = 3;

/// The out-of-date drafts of a document.
pub(super) struct StaleDrafts<'a> {
    project: &'a Project,
    document: DocumentId,
    finder: PrecedentFinder,
    /// Whether the document's drafts have scores.
    pub is_scored: bool,
    /// The position of the segment that the user is in.
    cursor: Option<u32>,
    /// The positions of the drafts that are yet to be looked at, the nearest first.
    positions: std::iter::Enumerate<std::vec::IntoIter<u32>>,
    /// The number of nearest drafts for which any change counts.
    near: usize,
    far_left: usize,
}

impl<'a> StaleDrafts<'a> {
    /// Looks around the position `cursor`, or from the start. With `everywhere`, every draft counts as near. With `is_costly`, none does.
    pub fn new(
        project: &'a Project,
        document: DocumentId,
        finder: PrecedentFinder,
        cursor: Option<u32>,
        everywhere: bool,
        is_costly: bool,
    ) -> Result<Self> {
        let outline = project.outline(document)?;
        let drafts = (0..).zip(outline.bytes()).filter(|(_, letter)| *letter == b'm');
        let mut positions: Vec<u32> = drafts.map(|(position, _)| position).collect();
        let start = cursor.unwrap_or_default();
        positions.sort_by_key(|&position| {
            position.abs_diff(start) * if position < start { BACKWARD_COST } else { 1 }
        });
        let near = match (is_costly, everywhere) {
            (true, _) => 0,
            (false, true) => usize::MAX,
            (false, false) => NEAR_DRAFTS,
        };
        if !everywhere {
            positions.truncate(MAX_CHECKED);
        }
        Ok(Self {
            project,
            document,
            finder,
            is_scored: project.with_store(|store| store.has_estimates(document))?,
            cursor,
            positions: positions.into_iter().enumerate(),
            near,
            far_left: MAX_FAR,
        })
    }

    /// Returns the next `limit` stale drafts, or fewer if there are no more or `keep_going` says to stop.
    pub fn take(&mut self, limit: usize, keep_going: impl Fn() -> bool) -> Result<Vec<Segment>> {
        let mut stale = Vec::new();
        while stale.len() < limit && self.far_left > 0 && keep_going() {
            let Some((rank, position)) = self.positions.next() else { break };
            for segment in self.project.with_store(|store| store.segments_at(self.document, &[position]))? {
                if self.is_stale(&segment, rank < self.near)? {
                    self.far_left -= usize::from(rank >= self.near);
                    stale.push(segment);
                }
            }
        }
        Ok(stale)
    }

    fn is_stale(&self, segment: &Segment, is_near: bool) -> Result<bool> {
        let Some(trace) = learning::trace_of_draft(self.project, segment)? else { return Ok(false) };
        if trace.candidates.is_empty() {
            return Ok(false);
        }
        // The window was closed while a newer draft waited here.
        if trace.is_waiting && segment.position != self.cursor {
            return Ok(true);
        }
        // A plain draft that has taken a guided one's place was never scored.
        if self.is_scored && is_near && trace.proposal().is_some_and(|draft| draft.quality.is_none()) {
            return Ok(true);
        }
        let keys = self.finder.evidence(segment, &self.finder.find(segment)?);
        let is_new = |key: &u32| !trace.evidence.contains(key);
        if is_near {
            return Ok(keys.len() != trace.evidence.len() || keys.iter().any(is_new));
        }
        Ok(keys.iter().take(LEADING_PRECEDENTS).any(is_new))
    }
}
