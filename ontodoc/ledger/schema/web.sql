CREATE TABLE accounts (name TEXT PRIMARY KEY COLLATE NOCASE, password TEXT NOT NULL) WITHOUT ROWID;

-- Sessions and API tokens. Only their hashes are kept, so a copy of the library signs nobody in.
CREATE TABLE credentials (
    hash TEXT PRIMARY KEY,
    kind TEXT NOT NULL,                    -- session or token
    account TEXT NOT NULL COLLATE NOCASE,
    label TEXT NOT NULL,
    created TEXT NOT NULL
) WITHOUT ROWID;

-- What waits for a person: drafts, and live papers that the extractor doubts.
CREATE TABLE reviews (
    paper INTEGER PRIMARY KEY,
    certainty REAL NOT NULL,               -- that its title, authors and abstract are all right
    doubtful INTEGER NOT NULL
);
CREATE INDEX reviews_in_order ON reviews (doubtful DESC, certainty);
