-- Who gave a verdict on a cultural note, and why. Earlier verdicts have neither.

ALTER TABLE verdicts ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE verdicts ADD COLUMN comment TEXT NOT NULL DEFAULT '';

-- In the table, this column lies behind the skeleton, all of which would be read to reach it.
CREATE INDEX documents_import_times ON documents (id, imported_at);
