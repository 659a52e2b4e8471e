//! The translations that a reviewer has proposed, and the verdicts on them.

use ids::{DocumentId, SegmentId};
use rusqlite::{Connection, Params, params};
use text::TaggedText;

use crate::columns::{Json, tagged};
use crate::queries::Queries;
use crate::{Edit, EditKind, Error, Result, Saved, Segment, Store, comments, facts, segments};

/// A reviewer's translation of a segment.
#[derive(Clone, Debug)]
pub struct NewSuggestion {
    /// The segment that it is for.
    pub segment: SegmentId,
    /// The reviewer's name.
    pub reviewer: String,
    /// The translation.
    pub target: TaggedText,
    /// A hash of the translation that the reviewer started from.
    pub base: String,
}

/// A suggestion that is neither accepted nor rejected.
#[derive(Clone, Debug)]
pub struct Suggestion {
    /// The suggestion's id.
    pub id: i64,
    /// What was suggested.
    pub content: NewSuggestion,
}

/// The fact that holds the newest trace at the time when a document was last sent for review.
fn sent_fact(document: DocumentId) -> String {
    format!("sent for review {document}")
}

impl Store {
    /// Records that the drafts which these documents have now are with a reviewer.
    pub fn mark_sent_for_review(&mut self, documents: &[DocumentId]) -> Result<()> {
        self.write(|transaction| {
            let newest: i64 =
                transaction.one("trace", "SELECT coalesce(max(id), 0) FROM traces", [], |row| row.get(0))?;
            documents.iter().try_for_each(|&document| facts::set(transaction, &sent_fact(document), &newest))
        })
    }

    /// Whether a segment's draft is one that a reviewer was sent.
    pub fn was_sent_for_review(&self, segment: &Segment) -> Result<bool> {
        let newest: i64 = self.fact(&sent_fact(segment.document))?;
        let sql = "SELECT 1 FROM traces WHERE segment = ? AND id > ?";
        Ok(newest > 0 && !self.connection.prepare_cached(sql)?.exists((segment.id, newest))?)
    }

    /// Stores all of a review or nothing: its suggestions, and its comments, each with its author and its text. A
    /// suggestion replaces the same reviewer's open one. Returns how many suggestions were not known yet.
    pub fn add_review(
        &mut self,
        suggestions: &[NewSuggestion],
        comments: &[(SegmentId, String, String)],
    ) -> Result<u32> {
        self.write(|transaction| {
            let mut added = 0;
            for NewSuggestion { segment, reviewer, target, base } in suggestions {
                let sql = "SELECT 1 FROM suggestions WHERE segment = ? AND target = ? AND target_tags = ? AND base = ?";
                if transaction.prepare_cached(sql)?.exists(params![segment, target.text, Json(&target.tags), base])? {
                    continue;
                }
                let sql = "DELETE FROM suggestions WHERE segment = ? AND reviewer = ? AND verdict IS NULL";
                transaction.run(sql, (segment, reviewer))?;
                let sql = "INSERT INTO suggestions (segment, reviewer, target, target_tags, base) VALUES (?, ?, ?, ?, ?)";
                transaction.run(sql, params![segment, reviewer, target.text, Json(&target.tags), base])?;
                added += 1;
            }
            for (segment, author, text) in comments {
                comments::add(transaction, *segment, author, text)?;
            }
            Ok(added)
        })
    }

    /// The open suggestions for the segments that documents have, in the order of those.
    pub fn suggestions(&self) -> Result<Vec<Suggestion>> {
        open(&self.connection, "true", [])
    }

    /// Makes suggestions the confirmed translations of their segments, in their reviewers' names and as one undo step.
    pub fn accept_suggestions(&mut self, ids: &[i64]) -> Result<Vec<Saved>> {
        self.in_undo_step(EditKind::Edit, |step| {
            let mut saved = Vec::new();
            for &id in ids {
                let NewSuggestion { segment, reviewer, target, .. } =
                    settle(step.connection(), id, "accepted")?;
                let segment = segments::get(step.connection(), segment)?;
                let confirm = !target.is_blank();
                step.author = reviewer;
                saved.push(step.save_with_repetitions(&Edit::new(
                    segment.id,
                    segment.revision,
                    target,
                    confirm,
                    segment.arm,
                ))?);
            }
            Ok(saved)
        })
    }

    /// Rejects suggestions, which leaves their segments as they are.
    pub fn reject_suggestions(&mut self, ids: &[i64]) -> Result<()> {
        self.write(|transaction| ids.iter().try_for_each(|&id| settle(transaction, id, "rejected").map(drop)))
    }
}

fn settle(connection: &Connection, id: i64, verdict: &str) -> Result<NewSuggestion> {
    let found = open(connection, "g.id = ?", [id])?.pop().ok_or(Error::NotFound("such open change"))?;
    connection.run("UPDATE suggestions SET verdict = ? WHERE id = ?", (verdict, id))?;
    Ok(found.content)
}

fn open(connection: &Connection, condition: &'static str, values: impl Params) -> Result<Vec<Suggestion>> {
    let sql = format!(
        "SELECT g.id, segment, reviewer, g.target, g.target_tags, base FROM suggestions g
         CROSS JOIN segments s ON s.id = segment CROSS JOIN documents d ON d.id = document
         WHERE verdict IS NULL AND position IS NOT NULL AND NOT is_removed AND {condition} ORDER BY document, position, g.id"
    );
    connection.all(&sql, values, |row| {
        let content = NewSuggestion {
            segment: row.get(1)?,
            reviewer: row.get(2)?,
            target: tagged(row, 3)?,
            base: row.get(5)?,
        };
        Ok(Suggestion { id: row.get(0)?, content })
    })
}
