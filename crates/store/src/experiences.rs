//! What a policy has learned from a segment, in a form that another file can hold: rewards, and no text.

use ids::SegmentId;
use rusqlite::{Connection, params};

use crate::columns::{Json, json, vector_from_bytes, vector_to_bytes};
use crate::queries::Queries;
use crate::{
    Result, Reward, Scope, Store, documents, facts, label_rewards, memory, proposals, rewards, segments,
};

/// The most experiences that a file keeps for each scope. The oldest go first.
pub(crate) const MAX_EXPERIENCES: usize = 4000;

/// The rewards and the sentence vector of one segment, without its text.
#[derive(Clone)]
pub struct PolicyExperience {
    /// The segment's name, which begins with its project's identity. A later experience of this name replaces
    /// this one.
    pub name: String,
    /// The scope of the segment's document.
    pub scope: Scope,
    /// The segment's rewards, oldest first. Their ids are those of the project that they were given in.
    pub rewards: Vec<Reward>,
    /// The length of the source, in code points.
    pub source_length: u32,
    /// The source's sentence vector, or an empty one.
    pub vector: Vec<f32>,
}

impl Store {
    /// The experiences that this file was given for a scope, oldest first.
    pub fn lessons(&self, scope: &Scope) -> Result<Vec<PolicyExperience>> {
        let sql = "SELECT name, rewards, vector FROM lessons WHERE source_language = ? AND target_language = ? AND domain = ? ORDER BY id";
        self.connection.all(sql, [scope.from.tag(), scope.to.tag(), &scope.domain], |row| {
            let (source_length, rewards) = json(row, 1)?;
            Ok(PolicyExperience {
                name: row.get(0)?,
                scope: scope.clone(),
                rewards,
                source_length,
                vector: vector_from_bytes(&row.get::<_, Vec<u8>>(2)?),
            })
        })
    }

    /// The experiences of this project's own segments in a scope, oldest first.
    pub fn own_lessons(&self, scope: &Scope) -> Result<Vec<PolicyExperience>> {
        let mut all = since(&self.connection, 0, true)?;
        all.retain(|experience| experience.scope == *scope);
        Ok(all)
    }

    /// Adds experiences, and drops the oldest of a scope that has too many.
    pub fn add_lessons(&mut self, experiences: &[PolicyExperience]) -> Result<()> {
        self.write(|transaction| add(transaction, experiences))
    }

    /// Erases the sentence vectors that came from the project with this identity, as they say something of its text.
    /// The rewards stay.
    pub fn erase_vectors_from(&mut self, identity: &str) -> Result<()> {
        let sql = "UPDATE lessons SET vector = x'' WHERE substr(name, 1, length(?1)) = ?1";
        self.erase_everywhere(|file| file.write(|transaction| transaction.run(sql, [identity]).map(drop)))
    }
}

/// The experiences of the newest segments that have had a reward since the one numbered `after`. With
/// `has_new_labels`, also those of all that were ever labelled, as one label moves the standardised scores of
/// all its annotator's others.
pub(crate) fn since(
    connection: &Connection,
    after: i64,
    has_new_labels: bool,
) -> Result<Vec<PolicyExperience>> {
    let sql = "SELECT segment FROM (SELECT segment, r.id FROM rewards r CROSS JOIN candidates c ON c.id = candidate WHERE r.id > ?
               UNION ALL SELECT segment, 1 << 62 FROM labels WHERE ? AND segment IS NOT NULL)
               GROUP BY segment ORDER BY max(id) DESC, segment DESC LIMIT ?";
    let ids: Vec<SegmentId> =
        connection.all(sql, (after, has_new_labels, MAX_EXPERIENCES as i64), |row| row.get(0))?;
    let identity = facts::identity(connection)?;
    let mut labelled = Vec::<(Scope, Vec<Reward>)>::new();
    let experience = |id| {
        let segment = segments::get(connection, id)?;
        let scope = documents::name_and_scope(connection, segment.document)?.1;
        let mut rewards = rewards::of_segment(connection, id)?;
        if connection.prepare_cached("SELECT 1 FROM labels WHERE segment = ?")?.exists([id])? {
            if labelled.iter().all(|(known, _)| *known != scope) {
                labelled.push((scope.clone(), label_rewards::rewards(connection, &scope)?));
            }
            rewards.extend(
                labelled.iter().flat_map(|(_, all)| all).filter(|reward| reward.segment == id).cloned(),
            );
        }
        Ok(PolicyExperience {
            name: memory::segment_name(&identity, &segment),
            scope,
            rewards,
            source_length: segment.source.text.chars().count() as u32,
            vector: proposals::context(connection, id)?,
        })
    };
    ids.into_iter().rev().map(experience).collect()
}

pub(crate) fn add(connection: &Connection, experiences: &[PolicyExperience]) -> Result<()> {
    for of_scope in experiences.chunk_by(|a, b| a.scope == b.scope) {
        let Scope { from, to, domain } = &of_scope[0].scope;
        for PolicyExperience { name, rewards, source_length, vector, .. } in of_scope {
            let sql = "INSERT OR REPLACE INTO lessons (name, source_language, target_language, domain, rewards, vector) VALUES (?, ?, ?, ?, ?, ?)";
            connection.run(
                sql,
                params![
                    name,
                    from.tag(),
                    to.tag(),
                    domain,
                    Json((source_length, rewards)),
                    vector_to_bytes(vector)
                ],
            )?;
        }
        let sql = "DELETE FROM lessons WHERE id IN (SELECT id FROM lessons WHERE source_language = ? AND target_language = ? AND domain = ?
                   ORDER BY id DESC LIMIT -1 OFFSET ?)";
        connection.run(sql, params![from.tag(), to.tag(), domain, MAX_EXPERIENCES as i64])?;
    }
    Ok(())
}
