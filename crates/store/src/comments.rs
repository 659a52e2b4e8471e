//! People's comments on segments.

use ids::SegmentId;
use rusqlite::Connection;
use serde::Serialize;
use ts_rs::TS;

use crate::queries::Queries;
use crate::{Result, Segment, Store, segments};

/// A person's comment on a segment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "SegmentComment")]
pub struct Comment {
    /// The comment's id.
    pub id: i64,
    /// The comment's text.
    pub text: String,
    /// When the comment was made, in UTC.
    pub made_at: String,
    /// Who wrote the comment. It is empty if that is not known.
    pub author: String,
}

impl Store {
    /// A segment's comments, oldest first.
    pub fn comments(&self, segment: SegmentId) -> Result<Vec<Comment>> {
        let sql = "SELECT id, text, made_at, author FROM comments WHERE segment = ? ORDER BY id";
        self.connection.all(sql, [segment], |row| {
            Ok(Comment { id: row.get(0)?, text: row.get(1)?, made_at: row.get(2)?, author: row.get(3)? })
        })
    }

    /// Adds a comment, and returns its segment as it now is.
    pub fn add_comment(&mut self, segment: SegmentId, text: &str) -> Result<Segment> {
        let author = self.author.clone();
        self.write(|transaction| {
            segments::get(transaction, segment)?;
            add(transaction, segment, &author, text)?;
            segments::get(transaction, segment)
        })
    }

    /// Removes a comment, and returns its segment as it now is.
    pub fn remove_comment(&mut self, comment: i64) -> Result<Segment> {
        let sql = "DELETE FROM comments WHERE id = ? RETURNING segment";
        self.write(|transaction| {
            segments::get(transaction, transaction.one("such comment", sql, [comment], |row| row.get(0))?)
        })
    }
}

pub(crate) fn add(connection: &Connection, segment: SegmentId, author: &str, text: &str) -> Result<()> {
    connection
        .run("INSERT INTO comments (segment, author, text) VALUES (?, ?, ?)", (segment, author, text))
        .map(drop)
}
