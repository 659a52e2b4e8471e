-- Times are UTC. Offsets in tags count Unicode code points.

CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    path TEXT,
    source_language TEXT NOT NULL,
    target_language TEXT NOT NULL,
    domain TEXT NOT NULL,
    format TEXT NOT NULL,
    skeleton TEXT NOT NULL, -- JSON: all of the file but its segments
    imported_at TEXT NOT NULL DEFAULT (strftime('%FT%TZ'))
) STRICT;

CREATE TABLE segments (
    id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    position INTEGER, -- from 0; NULL once the file no longer has this sentence
    source TEXT NOT NULL,
    source_tags TEXT NOT NULL,
    target TEXT NOT NULL DEFAULT '',
    target_tags TEXT NOT NULL DEFAULT '[]',
    status TEXT NOT NULL DEFAULT 'untranslated',
    shown INTEGER REFERENCES candidates, -- the candidate that the target started from
    revision INTEGER NOT NULL DEFAULT 0 -- counts people's writes, not the machine's
) STRICT;
CREATE INDEX segments_in_order ON segments (document, position);

CREATE TABLE contexts (
    segment INTEGER PRIMARY KEY REFERENCES segments,
    vector BLOB NOT NULL -- the source's sentence vector, in little-endian f32
) STRICT;

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    purpose TEXT NOT NULL, -- translate, or compare (one more candidate for one segment)
    settings TEXT NOT NULL, -- JSON
    started_at TEXT NOT NULL DEFAULT (strftime('%FT%TZ')),
    ended_at TEXT,
    outcome TEXT
) STRICT;

CREATE TABLE leases (
    document INTEGER PRIMARY KEY REFERENCES documents,
    process INTEGER NOT NULL,
    process_started INTEGER NOT NULL -- tells the holder from a later process with its number
) STRICT;

CREATE TABLE candidates (
    id INTEGER PRIMARY KEY,
    segment INTEGER NOT NULL REFERENCES segments,
    session INTEGER NOT NULL REFERENCES sessions,
    arm TEXT NOT NULL,
    text TEXT NOT NULL,
    quality TEXT -- JSON
) STRICT;
CREATE INDEX candidates_by_segment ON candidates (segment);

CREATE TABLE traces (
    id INTEGER PRIMARY KEY,
    segment INTEGER NOT NULL REFERENCES segments,
    session INTEGER NOT NULL REFERENCES sessions,
    trace TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX traces_by_segment ON traces (segment);

CREATE TABLE edits (
    id INTEGER PRIMARY KEY,
    segment INTEGER NOT NULL REFERENCES segments,
    kind TEXT NOT NULL, -- edit, undo, redo, or conflict (kept, but not applied)
    before TEXT NOT NULL, -- JSON
    after TEXT NOT NULL, -- JSON
    made_at TEXT NOT NULL DEFAULT (strftime('%FT%TZ'))
) STRICT;
CREATE INDEX edits_by_segment ON edits (segment);

CREATE TABLE rewards (
    id INTEGER PRIMARY KEY,
    candidate INTEGER NOT NULL REFERENCES candidates,
    origin TEXT NOT NULL, -- qe, post_edit, or withdrawn (cancels the candidate's last post_edit)
    value REAL, -- raw, on its scorer's own scale
    scorer TEXT,
    shown INTEGER REFERENCES candidates, -- the candidate that the person started from
    given_at TEXT NOT NULL DEFAULT (strftime('%FT%TZ'))
) STRICT;
CREATE INDEX rewards_by_candidate ON rewards (candidate);

CREATE TABLE policies (
    source_language TEXT NOT NULL,
    target_language TEXT NOT NULL,
    domain TEXT NOT NULL,
    name TEXT NOT NULL,
    state TEXT NOT NULL, -- JSON
    last_reward INTEGER NOT NULL,
    PRIMARY KEY (source_language, target_language, domain, name)
) STRICT;

CREATE TRIGGER edits_never_change BEFORE UPDATE ON edits BEGIN SELECT RAISE(ABORT, 'edits are append-only'); END;
CREATE TRIGGER edits_never_go BEFORE DELETE ON edits BEGIN SELECT RAISE(ABORT, 'edits are append-only'); END;
CREATE TRIGGER rewards_never_change BEFORE UPDATE ON rewards BEGIN SELECT RAISE(ABORT, 'rewards are append-only'); END;
CREATE TRIGGER rewards_never_go BEFORE DELETE ON rewards BEGIN SELECT RAISE(ABORT, 'rewards are append-only'); END;
