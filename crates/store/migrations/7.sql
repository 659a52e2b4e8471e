-- Whose each entry is, what libraries must still give up, and conflicts from a new version of a file.

-- `owner` is the identity of the project that added an entry. It is empty for an import into an older format.
ALTER TABLE units ADD COLUMN owner TEXT NOT NULL DEFAULT '';
UPDATE units SET owner = substr(segment, 1, instr(segment, ' ') - 1) WHERE segment IS NOT NULL;
CREATE INDEX private_units ON units (key) WHERE is_private;

-- Each import keeps its own copy of a term or a note, so that forgetting one import leaves the others whole.
CREATE TABLE new_terms (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    pair INTEGER NOT NULL REFERENCES pairs,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    note TEXT NOT NULL,
    is_forbidden INTEGER NOT NULL,
    origin TEXT NOT NULL,
    is_private INTEGER NOT NULL,
    owner TEXT NOT NULL,
    UNIQUE (pair, source, target, origin, owner)
) STRICT;
CREATE TABLE new_notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- a changed note gets a new one
    pair INTEGER NOT NULL REFERENCES pairs,
    concept TEXT NOT NULL,
    note TEXT NOT NULL, -- JSON
    is_private INTEGER NOT NULL,
    origin TEXT NOT NULL,
    owner TEXT NOT NULL,
    UNIQUE (pair, concept, origin, owner)
) STRICT;
INSERT INTO sqlite_sequence SELECT 'new_' || name, seq FROM sqlite_sequence WHERE name IN ('terms', 'notes');
INSERT INTO new_terms SELECT *, '' FROM terms;
INSERT INTO new_notes SELECT *, coalesce(note ->> 'origin', ''), '' FROM notes;
DROP TABLE terms;
DROP TABLE notes;
ALTER TABLE new_terms RENAME TO terms;
ALTER TABLE new_notes RENAME TO notes;

-- The files that entries were imported from. A row stays when its entries are forgotten.
CREATE TABLE imports (
    resource TEXT NOT NULL, -- memory, glossary or notes
    name TEXT NOT NULL, -- the `origin` of its entries
    path TEXT, -- NULL for standard input, and for an import into an older format
    PRIMARY KEY (resource, name)
) STRICT;
INSERT INTO imports (resource, name) SELECT 'memory', origin FROM units WHERE segment IS NULL
UNION SELECT 'glossary', origin FROM terms UNION SELECT 'notes', origin FROM notes;

-- What has left the project, and so must leave its libraries too.
CREATE TABLE removals (
    id INTEGER PRIMARY KEY,
    removal TEXT NOT NULL -- JSON: a confirmed segment's name, or hashes of entries
) STRICT;

-- Confirmed matches from a private memory, the segments of removed documents, and undone confirmations.
UPDATE units SET is_private = 1 WHERE segment IS NOT NULL
    AND EXISTS (SELECT 1 FROM units private WHERE private.is_private AND private.key = units.key);
CREATE TEMP VIEW named_segments AS
SELECT s.id, is_removed, (SELECT value ->> '$' FROM facts WHERE name = 'identity') || ' ' || d.id || ' ' || s.id || ' ' || key AS name
FROM segments s JOIN documents d ON d.id = document WHERE key IS NOT NULL;
INSERT INTO removals (removal) SELECT json_object('segment', name) FROM named_segments s LEFT JOIN units ON segment = name
WHERE iif(units.id IS NULL, EXISTS (SELECT 1 FROM edits WHERE segment = s.id AND after ->> 'status' = 'confirmed'), is_removed OR is_private);
DELETE FROM units WHERE segment IN (SELECT name FROM named_segments WHERE is_removed);
DROP VIEW named_segments;

-- Later units are not in `unit_lists` yet.
INSERT INTO facts SELECT 'last indexed unit', coalesce(max(id), 0) FROM units;

-- Hiding personal data belongs to the project. It is on if any document was last translated with it.
INSERT INTO facts SELECT 'privacy', json_object('is_on', json('true'), 'name_model', settings ->> 'name_model') FROM sessions
WHERE id IN (SELECT max(id) FROM sessions WHERE purpose <> 'compare' GROUP BY document) AND settings ->> 'pseudonymize'
ORDER BY id DESC LIMIT 1;

ALTER TABLE segments ADD COLUMN conflict TEXT; -- JSON: what a new version of the file has put in doubt

-- A model's empty answer is no translation.
UPDATE segments SET status = 'untranslated', target = '', target_tags = '[]', shown = NULL
WHERE status = 'machine' AND trim(target) = '' AND key <> 0;

-- What a person wrote never changes. A draft from a memory is erased when that memory is forgotten.
DROP TRIGGER edits_never_change;
CREATE TRIGGER edits_never_change BEFORE UPDATE ON edits
WHEN (new.id, new.segment, new.kind, new.made_at, new.step) IS NOT (old.id, old.segment, old.kind, old.made_at, old.step)
    OR new.before <> old.before AND (old.before ->> 'status', old.before ->> 'filled_from') IS NOT ('machine', 'memory')
    OR new.after <> old.after AND (old.after ->> 'status', old.after ->> 'filled_from') IS NOT ('machine', 'memory')
BEGIN SELECT RAISE(ABORT, 'edits are append-only'); END;
