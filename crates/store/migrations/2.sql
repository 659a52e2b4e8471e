-- What a model wrote for a text, so that it need not write it again. Any row may be deleted.
CREATE TABLE outputs (
    -- The model's weights, and the languages and settings that its output depends on.
    maker TEXT NOT NULL,
    source TEXT NOT NULL,
    output TEXT NOT NULL,
    PRIMARY KEY (maker, source)
) STRICT, WITHOUT ROWID;
