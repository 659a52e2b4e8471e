-- Campaigns, and where each label and each judged translation came from.

CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    document INTEGER NOT NULL REFERENCES documents,
    systems TEXT NOT NULL, -- JSON: their names
    protocol TEXT NOT NULL, -- JSON: the task, the guidelines, the categories and the annotators
    created_at TEXT NOT NULL DEFAULT (strftime('%FT%TZ'))
) STRICT;

-- An item has its own copy of every text, so that no later translation or new version changes it.
CREATE TABLE campaign_items (
    campaign INTEGER NOT NULL REFERENCES campaigns,
    segment INTEGER NOT NULL REFERENCES segments,
    number INTEGER NOT NULL, -- the segment's, from 1
    source TEXT NOT NULL,
    before TEXT NOT NULL, -- JSON: the sources before it
    after TEXT NOT NULL, -- JSON: the sources after it
    outputs TEXT NOT NULL, -- JSON: each distinct translation, with the systems that wrote it
    PRIMARY KEY (campaign, segment)
) STRICT;

CREATE TABLE tutorial_steps (
    campaign INTEGER NOT NULL REFERENCES campaigns,
    annotator TEXT NOT NULL,
    step INTEGER NOT NULL, -- from 0; a row means that it was passed
    PRIMARY KEY (campaign, annotator, step)
) STRICT;

CREATE TRIGGER campaigns_never_change BEFORE UPDATE ON campaigns BEGIN SELECT RAISE(ABORT, 'a campaign is fixed'); END;
CREATE TRIGGER campaign_items_never_change BEFORE UPDATE ON campaign_items BEGIN SELECT RAISE(ABORT, 'a campaign is fixed'); END;
CREATE TRIGGER campaign_items_never_go BEFORE DELETE ON campaign_items BEGIN SELECT RAISE(ABORT, 'a campaign is fixed'); END;

ALTER TABLE labels ADD COLUMN campaign TEXT; -- its name; an imported label may name another project's
ALTER TABLE labels ADD COLUMN document_name TEXT; -- NULL: that of its segment
ALTER TABLE labels ADD COLUMN segment_number INTEGER; -- from 1; NULL: that of its segment
ALTER TABLE judgements ADD COLUMN systems TEXT NOT NULL DEFAULT '[]'; -- JSON; empty: the arms that wrote its text
ALTER TABLE judgements ADD COLUMN post_edit TEXT;
