-- Documents with structure, memories, glossaries, and what passes between a project and a library.

ALTER TABLE documents ADD COLUMN is_removed INTEGER NOT NULL DEFAULT 0;

-- The places in the skeleton that a segment fills. Parts of a split share one, and a merge spans several.
ALTER TABLE segments ADD COLUMN slot INTEGER;
ALTER TABLE segments ADD COLUMN last_slot INTEGER;
ALTER TABLE segments ADD COLUMN spacing TEXT NOT NULL DEFAULT ''; -- what parts it from an earlier one in its slot
ALTER TABLE segments ADD COLUMN brief TEXT NOT NULL DEFAULT '{}'; -- JSON: what the file says about it
ALTER TABLE segments ADD COLUMN is_locked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE segments ADD COLUMN filled_from TEXT; -- file, memory or repetition, until a person writes the target
ALTER TABLE segments ADD COLUMN editing_ms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE segments ADD COLUMN key INTEGER; -- a hash of the source's matching form; 0 if that is blank
UPDATE segments SET slot = position, last_slot = position;
DROP INDEX segments_in_order;
CREATE INDEX segments_in_order ON segments (document, position, status, is_locked, key);
CREATE INDEX segments_by_key ON segments (key);

-- Edits that are undone together name the first of them.
ALTER TABLE edits ADD COLUMN step INTEGER;

CREATE TABLE comments (
    id INTEGER PRIMARY KEY,
    segment INTEGER NOT NULL REFERENCES segments,
    text TEXT NOT NULL,
    made_at TEXT NOT NULL DEFAULT (strftime('%FT%TZ'))
) STRICT;
CREATE INDEX comments_by_segment ON comments (segment);

CREATE TABLE pairs (
    id INTEGER PRIMARY KEY,
    source_language TEXT NOT NULL,
    target_language TEXT NOT NULL,
    UNIQUE (source_language, target_language)
) STRICT;

CREATE TABLE units (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- never used again, as the lists may still name it
    pair INTEGER NOT NULL REFERENCES pairs,
    key INTEGER NOT NULL,
    source TEXT NOT NULL,
    source_tags TEXT NOT NULL,
    target TEXT NOT NULL,
    target_tags TEXT NOT NULL,
    context TEXT NOT NULL,
    origin TEXT NOT NULL, -- the name of the file that it came from
    folded TEXT NOT NULL, -- both texts as they are searched, with a line feed between
    segment TEXT, -- for a confirmed translation: its project's identity, its document, its segment and its key
    is_private INTEGER NOT NULL -- it never passes to a library
) STRICT;
CREATE INDEX units_by_key ON units (key);
CREATE INDEX units_by_segment ON units (segment) WHERE segment IS NOT NULL;

-- The memory's inverted index.
CREATE TABLE unit_lists (
    id INTEGER PRIMARY KEY, -- the pair in the upper half, and the feature in the lower
    postings BLOB NOT NULL
) STRICT;

CREATE TABLE terms (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    pair INTEGER NOT NULL REFERENCES pairs,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    note TEXT NOT NULL,
    is_forbidden INTEGER NOT NULL,
    origin TEXT NOT NULL,
    is_private INTEGER NOT NULL,
    UNIQUE (pair, source, target)
) STRICT;

-- The rewards of segments that lie in other projects, without their text.
CREATE TABLE lessons (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE, -- as a unit's segment is named
    source_language TEXT NOT NULL,
    target_language TEXT NOT NULL,
    domain TEXT NOT NULL,
    rewards TEXT NOT NULL, -- JSON
    vector BLOB NOT NULL
) STRICT;
CREATE INDEX lessons_by_scope ON lessons (source_language, target_language, domain);

-- JSON: the file's identity, its library, and how much it has shared with each library.
CREATE TABLE facts (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;
INSERT INTO facts VALUES ('identity', json_quote(hex(randomblob(12))));
