//! Campaigns, which never change once they are made.

use labels::{Campaign, CampaignItem};
use rusqlite::params;

use crate::columns::{Json, json};
use crate::queries::Queries;
use crate::{Result, Store};

impl Store {
    /// Adds a campaign with its items, and sets its time. Returns false, and adds nothing, if its name is taken.
    pub fn add_campaign(&mut self, campaign: &Campaign, items: &[CampaignItem]) -> Result<bool> {
        self.write(|transaction| {
            let sql = "INSERT INTO campaigns (name, document, systems, protocol) VALUES (?, ?, ?, ?)
                       ON CONFLICT (name) DO NOTHING RETURNING id";
            let values =
                params![campaign.name, campaign.document, Json(&campaign.systems), Json(&campaign.protocol)];
            let Some(id): Option<i64> = transaction.all(sql, values, |row| row.get(0))?.pop() else {
                return Ok(false);
            };
            for CampaignItem { segment, number, source, before, after, outputs } in items {
                transaction.run(
                    "INSERT INTO campaign_items VALUES (?, ?, ?, ?, ?, ?, ?)",
                    params![id, segment, number, source, Json(before), Json(after), Json(outputs)],
                )?;
            }
            Ok(true)
        })
    }

    /// The project's campaigns, oldest first.
    pub fn campaigns(&self) -> Result<Vec<Campaign>> {
        let sql = "SELECT name, document, systems, (SELECT count(*) FROM campaign_items WHERE campaign = c.id), protocol, created_at
                   FROM campaigns c ORDER BY id";
        self.connection.all(sql, [], |row| {
            Ok(Campaign {
                name: row.get(0)?,
                document: row.get(1)?,
                systems: json(row, 2)?,
                segments: row.get(3)?,
                protocol: json(row, 4)?,
                created_at: row.get(5)?,
            })
        })
    }

    /// A campaign's items, in the order of the document.
    pub fn campaign_items(&self, campaign: &str) -> Result<Vec<CampaignItem>> {
        let sql = "SELECT segment, number, source, before, after, outputs
                   FROM campaign_items JOIN campaigns c ON c.id = campaign WHERE c.name = ? ORDER BY number";
        self.connection.all(sql, [campaign], |row| {
            Ok(CampaignItem {
                segment: row.get(0)?,
                number: row.get(1)?,
                source: row.get(2)?,
                before: json(row, 3)?,
                after: json(row, 4)?,
                outputs: json(row, 5)?,
            })
        })
    }

    /// Records that an annotator has passed the first `steps` steps of a campaign's tutorial.
    pub fn pass_tutorial_steps(&mut self, campaign: &str, annotator: &str, steps: u32) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO tutorial_steps SELECT id, ?, ? FROM campaigns WHERE name = ?";
        self.write(|transaction| {
            for step in 0..steps {
                transaction.run(sql, params![annotator, step, campaign])?;
            }
            Ok(())
        })
    }

    /// The number of steps of a campaign's tutorial that an annotator has passed.
    pub fn tutorial_steps_passed(&self, campaign: &str, annotator: &str) -> Result<u32> {
        let sql = "SELECT count(*) FROM tutorial_steps JOIN campaigns c ON c.id = campaign WHERE c.name = ? AND annotator = ?";
        self.connection.one("tutorial", sql, [campaign, annotator], |row| row.get(0))
    }
}
