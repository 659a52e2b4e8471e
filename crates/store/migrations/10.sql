-- Splits and merges, so that they can be undone in their turn among the edits.

CREATE TABLE reshapings (
    id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    kind TEXT NOT NULL, -- edit, undo or redo
    last_edit INTEGER NOT NULL, -- the id of the last edit before it, or 0
    hidden TEXT NOT NULL, -- JSON: the ids of the segments that it hid, in order
    shown TEXT NOT NULL, -- JSON: the ids of those that took their place
    comments TEXT NOT NULL -- JSON: each comment of the hidden segments, with its segment
) STRICT;
CREATE INDEX reshapings_by_document ON reshapings (document);

-- A hidden segment's place is one in the version of the file that it was hidden in.
CREATE TRIGGER reshapings_end_with_their_version AFTER UPDATE OF skeleton ON documents
BEGIN DELETE FROM reshapings WHERE document = new.id; END;
