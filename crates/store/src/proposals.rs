//! What machines write: candidates, traces, and targets that no person has touched.

use rusqlite::{Connection, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::columns::{Json, Queries, json};
use crate::segments::{self, Segment};
use crate::{Origin, PostEditScorer, Result, Status, Store, rewards};

pub struct Proposal<'a, Trace> {
    pub segment: i64,
    pub candidates: Vec<NewCandidate<'a>>,
    /// Whether the first candidate becomes the target; with no candidate, the source does.
    pub fills_target: bool,
    pub trace: Option<&'a Trace>,
    pub context: Option<&'a [f32]>,
}

pub struct NewCandidate<'a> {
    pub arm: &'a str,
    pub text: &'a str,
    pub quality: Value,
    /// The estimated reward and its scorer's name. Without it, the candidate teaches the policy nothing.
    pub reward: Option<(f64, &'a str)>,
}

impl Store {
    /// Stores all of the proposals or none, and returns their segments as they now are.
    pub fn propose(&mut self, session: i64, proposals: &[Proposal<impl Serialize>]) -> Result<Vec<Segment>> {
        let scorer = self.scorer;
        self.write(|transaction| {
            proposals.iter().map(|proposal| record(transaction, session, proposal, scorer)).collect()
        })
    }

    /// The segment's newest trace.
    pub fn trace<Trace: DeserializeOwned>(&self, segment: i64) -> Result<Option<Trace>> {
        let sql = "SELECT trace FROM traces WHERE segment = ? ORDER BY id DESC LIMIT 1";
        Ok(self.connection.all(sql, [segment], |row| json(row, "trace"))?.pop())
    }

    /// The source's sentence vector, or an empty one.
    pub fn context(&self, segment: i64) -> Result<Vec<f32>> {
        let sql = "SELECT vector FROM contexts WHERE segment = ?";
        let bytes: Vec<u8> = self.connection.all(sql, [segment], |row| row.get(0))?.pop().unwrap_or_default();
        Ok(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }
}

fn record(
    connection: &Connection,
    session: i64,
    proposal: &Proposal<impl Serialize>,
    scorer: PostEditScorer,
) -> Result<Segment> {
    let segment = segments::get(connection, proposal.segment)?;
    let mut first_id = None;
    for NewCandidate { arm, text, quality, reward } in &proposal.candidates {
        let sql = "INSERT INTO candidates (segment, session, arm, text, quality) VALUES (?, ?, ?, ?, ?)";
        let id = connection.run(sql, params![segment.id, session, arm, text, Json(quality)])?;
        first_id.get_or_insert(id);
        if let Some((value, scorer)) = reward {
            rewards::add(connection, id, Origin::Qe, Some((*value, scorer)), None)?;
        }
    }
    if let Some(trace) = proposal.trace {
        let sql = "INSERT INTO traces (segment, session, trace) VALUES (?, ?, ?)";
        connection.run(sql, params![segment.id, session, Json(trace)])?;
    }
    if let Some(context) = proposal.context {
        let bytes: Vec<u8> = context.iter().flat_map(|value| value.to_le_bytes()).collect();
        connection.run("INSERT OR REPLACE INTO contexts VALUES (?, ?)", params![segment.id, bytes])?;
    }
    if let (Status::Confirmed, Some(first_id)) = (segment.status, first_id) {
        rewards::score_against_target(connection, &segment, first_id, scorer)?;
    }
    if !(proposal.fills_target && segment.status.is_untouched()) {
        return Ok(segment);
    }
    let target = match proposal.candidates.first() {
        Some(best) => segment.source.carry_tags_to(best.text.into()),
        None => segment.source,
    };
    let sql = "UPDATE segments SET target = ?, target_tags = ?, status = 'machine', shown = ? WHERE id = ?";
    connection.run(sql, params![target.text, Json(&target.tags), first_id, segment.id])?;
    segments::get(connection, segment.id)
}
