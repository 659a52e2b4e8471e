-- Who wrote what and when, the context of a unit, and a reviewer's changes.

ALTER TABLE edits ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE comments ADD COLUMN author TEXT NOT NULL DEFAULT '';

-- Each is empty where it is not known.
ALTER TABLE units ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE units ADD COLUMN changed_at TEXT NOT NULL DEFAULT '';
ALTER TABLE terms ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE terms ADD COLUMN changed_at TEXT NOT NULL DEFAULT '';
-- The key of the segment before the unit's. It is 0 at the start of a document, and NULL if it is not known.
ALTER TABLE units ADD COLUMN preceding INTEGER;

UPDATE units SET
    changed_at = coalesce((SELECT max(made_at) FROM edits WHERE edits.segment = s.id), ''),
    preceding = iif(s.position IS NULL, NULL, coalesce((SELECT key FROM segments
        WHERE document = s.document AND position < s.position AND key <> 0 ORDER BY position DESC LIMIT 1), 0))
FROM segments s
WHERE units.segment = units.owner || ' ' || s.document || ' ' || s.id || ' ' || s.key AND units.key = s.key
    AND units.owner LIKE (SELECT value ->> '$' FROM facts WHERE name = 'identity') || '%';

-- The translations that a reviewer has proposed.
CREATE TABLE suggestions (
    id INTEGER PRIMARY KEY,
    segment INTEGER NOT NULL REFERENCES segments,
    reviewer TEXT NOT NULL,
    target TEXT NOT NULL,
    target_tags TEXT NOT NULL,
    base TEXT NOT NULL, -- a hash of the translation that the reviewer started from
    verdict TEXT, -- accepted or rejected; NULL while it is open
    made_at TEXT NOT NULL DEFAULT (strftime('%FT%TZ'))
) STRICT;
CREATE INDEX suggestions_by_segment ON suggestions (segment);
