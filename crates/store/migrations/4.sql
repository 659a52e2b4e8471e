-- Cultural notes, people's verdicts on their retrieval, and what to hide from models.

CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- a changed note gets a new one
    pair INTEGER NOT NULL REFERENCES pairs,
    concept TEXT NOT NULL,
    note TEXT NOT NULL, -- JSON
    is_private INTEGER NOT NULL,
    UNIQUE (pair, concept)
) STRICT;

-- Any row may be deleted.
CREATE TABLE note_vectors (
    encoder TEXT NOT NULL,
    text INTEGER NOT NULL, -- a hash of what the encoder read
    vector BLOB NOT NULL, -- a signed byte for each value
    PRIMARY KEY (encoder, text)
) STRICT;

CREATE TABLE verdicts (
    id INTEGER PRIMARY KEY,
    pair INTEGER NOT NULL REFERENCES pairs,
    sentence TEXT NOT NULL,
    concept TEXT NOT NULL,
    is_right INTEGER, -- NULL takes an earlier verdict back
    given_at TEXT NOT NULL DEFAULT (strftime('%FT%TZ'))
) STRICT;
CREATE INDEX verdicts_by_sentence ON verdicts (sentence);
CREATE TRIGGER verdicts_never_change BEFORE UPDATE ON verdicts BEGIN SELECT RAISE(ABORT, 'verdicts are append-only'); END;
CREATE TRIGGER verdicts_never_go BEFORE DELETE ON verdicts BEGIN SELECT RAISE(ABORT, 'verdicts are append-only'); END;

-- The user's corrections to what is hidden.
CREATE TABLE secrets (
    text TEXT PRIMARY KEY,
    is_hidden INTEGER NOT NULL
) STRICT;
