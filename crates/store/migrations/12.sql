-- Who gave a verdict on a cultural note, and why. Earlier verdicts have neither.

ALTER TABLE verdicts ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE verdicts ADD COLUMN comment TEXT NOT NULL DEFAULT '';
