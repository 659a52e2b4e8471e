-- Findings that last.

ALTER TABLE candidates ADD COLUMN findings TEXT; -- JSON: all that was noticed when it was written
ALTER TABLE segments ADD COLUMN dismissals TEXT; -- JSON: hashes of a target, and of the findings dismissed for it
