-- People's labels. docs/reference/schema.md describes them.

CREATE TABLE labels (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE, -- the same in every file that it passes through
    pair INTEGER NOT NULL REFERENCES pairs,
    segment INTEGER REFERENCES segments,
    annotator TEXT NOT NULL,
    task TEXT NOT NULL, -- score, rank or spans
    draw TEXT NOT NULL, -- informative, random, review or imported
    source TEXT NOT NULL,
    comment TEXT NOT NULL,
    milliseconds INTEGER NOT NULL,
    given_at TEXT NOT NULL
) STRICT;
CREATE INDEX labels_by_segment ON labels (segment);

-- A label without any was a skip.
CREATE TABLE judgements (
    id INTEGER PRIMARY KEY,
    label INTEGER NOT NULL REFERENCES labels,
    text TEXT NOT NULL,
    score REAL,
    rank INTEGER,
    errors TEXT NOT NULL, -- JSON
    damaged_from TEXT -- for an attention check
) STRICT;
CREATE INDEX judgements_by_label ON judgements (label);

-- A label's last row here holds.
CREATE TABLE withdrawals (
    id INTEGER PRIMARY KEY,
    label INTEGER NOT NULL REFERENCES labels,
    is_withdrawn INTEGER NOT NULL,
    made_at TEXT NOT NULL DEFAULT (strftime('%FT%TZ'))
) STRICT;
CREATE INDEX withdrawals_by_label ON withdrawals (label);

CREATE VIEW standing_labels AS SELECT * FROM labels l
WHERE NOT coalesce((SELECT is_withdrawn FROM withdrawals WHERE label = l.id ORDER BY id DESC LIMIT 1), 0);

CREATE TRIGGER labels_never_change BEFORE UPDATE ON labels BEGIN SELECT RAISE(ABORT, 'labels are append-only'); END;
CREATE TRIGGER labels_never_go BEFORE DELETE ON labels BEGIN SELECT RAISE(ABORT, 'labels are append-only'); END;
CREATE TRIGGER judgements_never_change BEFORE UPDATE ON judgements BEGIN SELECT RAISE(ABORT, 'judgements are append-only'); END;
CREATE TRIGGER judgements_never_go BEFORE DELETE ON judgements BEGIN SELECT RAISE(ABORT, 'judgements are append-only'); END;
CREATE TRIGGER withdrawals_never_change BEFORE UPDATE ON withdrawals BEGIN SELECT RAISE(ABORT, 'withdrawals are append-only'); END;
CREATE TRIGGER withdrawals_never_go BEFORE DELETE ON withdrawals BEGIN SELECT RAISE(ABORT, 'withdrawals are append-only'); END;
