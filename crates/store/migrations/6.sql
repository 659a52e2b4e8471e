-- Each run of the trainer, for the Lab.
CREATE TABLE trainings (
    id INTEGER PRIMARY KEY,
    started_at TEXT NOT NULL DEFAULT (strftime('%FT%TZ')),
    record TEXT NOT NULL -- JSON: its name, losses and outcome
) STRICT;
