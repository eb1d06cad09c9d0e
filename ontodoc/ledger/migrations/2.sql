-- Claims get versions, and whatever people do becomes a step that can be undone. `to_format_2` finishes the work.

CREATE TABLE steps (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL,
    kind TEXT NOT NULL,
    summary TEXT NOT NULL,
    account TEXT,
    undone TEXT,                           -- when
    first_write INTEGER NOT NULL,          -- these order the steps' transactions, which can interleave
    last_write INTEGER NOT NULL
);
CREATE INDEX steps_by_last_write ON steps (last_write);
INSERT INTO steps
SELECT number, time, iif(summary GLOB 'merged*', 'merge', 'split'), summary, NULL, NULL, 0, 0 FROM decisions;

-- What a step changed in what was there before it. Once it is undone, what the undoing changed.
CREATE TABLE events (number INTEGER PRIMARY KEY, step INTEGER NOT NULL, paper INTEGER, event BLOB NOT NULL);
CREATE INDEX events_by_step ON events (step);
CREATE INDEX events_by_paper ON events (paper) WHERE paper IS NOT NULL;

-- A paper's state follows from its claims and is_removed. It is 'empty' when all its sources are taken back.
ALTER TABLE papers ADD COLUMN is_removed INTEGER NOT NULL DEFAULT 0;  -- by a person
ALTER TABLE papers ADD COLUMN merged_via INTEGER;                     -- the paper that it was merged into at the time
ALTER TABLE papers ADD COLUMN is_alias INTEGER NOT NULL DEFAULT 1;    -- once merged, its IRI is listed with the survivor
UPDATE papers SET is_removed = 1 WHERE state = 'removed' AND NOT withdrawn;
UPDATE papers SET merged_via = coalesce((
    SELECT later.paper FROM homes own JOIN homes later ON later.claim = own.claim AND later.rowid > own.rowid
    WHERE own.paper = papers.number ORDER BY later.rowid
), merged_into) WHERE state = 'merged';

ALTER TABLE claims RENAME TO former_claims;
CREATE TABLE claims (
    number INTEGER PRIMARY KEY,
    key TEXT NOT NULL,                     -- shared by the versions of a claim, which all belong to one paper
    paper INTEGER NOT NULL,
    step INTEGER,
    is_source INTEGER NOT NULL,            -- as against a correction or a confirmation
    is_current INTEGER NOT NULL,           -- the latest version that is neither retracted nor undone
    is_draft INTEGER NOT NULL,
    is_retracted INTEGER NOT NULL,         -- by a person
    is_deleted INTEGER NOT NULL,           -- by its repository
    seniority INTEGER,                     -- of equally good values the lowest wins; if null, its first version's number
    origin INTEGER,                        -- a hash of its file's real path, its URL or its OAI identifier
    digest INTEGER NOT NULL,               -- of what it says, whatever its file and time
    claim BLOB NOT NULL
);
-- In format 1 the newest value won. The seniorities keep those winners.
INSERT INTO claims
SELECT
    old.number, key, paper, NULL, json_extract(CAST(claim AS TEXT), '$.method') != 'correction', 1,
    state = 'draft' OR (state = 'removed' AND NOT published), 0, old.withdrawn,
    -row_number() OVER (ORDER BY json_extract(CAST(claim AS TEXT), '$.time'), old.number), NULL, digest, claim
FROM former_claims old JOIN papers ON papers.number = paper;
DROP TABLE former_claims;
CREATE INDEX claims_by_key ON claims (key);
CREATE INDEX claims_by_paper ON claims (paper);
CREATE INDEX claims_by_step ON claims (step);
CREATE INDEX claims_by_digest ON claims (digest);
CREATE INDEX claims_by_origin ON claims (origin) WHERE origin IS NOT NULL;
CREATE VIEW sources AS SELECT * FROM claims WHERE is_current AND is_source;
UPDATE claims SET is_draft = 0 WHERE is_draft AND NOT is_source;
-- A paper that a person restored, although its repository had deleted it.
UPDATE claims SET is_deleted = 0 WHERE is_deleted
AND paper IN (SELECT number FROM papers WHERE NOT withdrawn AND state != 'removed')
AND NOT EXISTS (SELECT 1 FROM sources other WHERE other.paper = claims.paper AND NOT other.is_deleted);
ALTER TABLE papers DROP COLUMN withdrawn;

ALTER TABLE homes DROP COLUMN state;
ALTER TABLE homes ADD COLUMN chosen_in INTEGER;  -- the step in which a person chose the survivor
CREATE INDEX homes_by_paper ON homes (paper);

ALTER TABLE views ADD COLUMN imported BLOB;      -- the whole of an imported paper, before any correction
UPDATE views SET imported = record WHERE export IS NOT NULL;

ALTER TABLE ties RENAME COLUMN decision TO step;
CREATE INDEX ties_by_step ON ties (step) WHERE step IS NOT NULL;
CREATE VIEW standing_ties AS SELECT rowid AS number, * FROM ties
WHERE NOT EXISTS (SELECT 1 FROM steps WHERE steps.number = step AND undone IS NOT NULL);

ALTER TABLE strangers RENAME COLUMN decision TO step;
ALTER TABLE agents ADD COLUMN is_alias INTEGER NOT NULL DEFAULT 1;

ALTER TABLE statements ADD COLUMN step INTEGER;
CREATE TABLE undone_statements (subject TEXT NOT NULL, layer TEXT NOT NULL, triple TEXT NOT NULL, step INTEGER NOT NULL);

-- A list goes by the hash of its PDF, or by the `references` of the claims that it came with.
ALTER TABLE reference_lists RENAME COLUMN pdf TO name;
ALTER TABLE reference_entries RENAME COLUMN pdf TO list;
ALTER TABLE reference_entries ADD COLUMN record BLOB;
ALTER TABLE reference_entries ADD COLUMN work INTEGER;  -- while a live paper holds it
CREATE INDEX reference_entries_by_work ON reference_entries (work) WHERE work IS NOT NULL;
CREATE TABLE held_lists (
    paper INTEGER NOT NULL,
    list TEXT NOT NULL,
    is_live INTEGER NOT NULL,
    place INTEGER NOT NULL,                -- orders a paper's lists
    PRIMARY KEY (paper, list)
) WITHOUT ROWID;
CREATE INDEX held_lists_by_list ON held_lists (list);

-- What entries cite. `paper` is set where that is one of the library's own.
CREATE TABLE works (number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL, record BLOB NOT NULL, paper INTEGER);
CREATE INDEX works_by_id ON works (id);
CREATE TABLE work_keys (key INTEGER NOT NULL, entry INTEGER NOT NULL, PRIMARY KEY (key, entry)) WITHOUT ROWID;
CREATE INDEX work_keys_by_entry ON work_keys (entry);

CREATE TABLE texts (pdf TEXT PRIMARY KEY, pages BLOB NOT NULL);  -- compressed

CREATE TABLE sequences (sequence INTEGER PRIMARY KEY);  -- every value that the ledger's sequence has had
INSERT INTO sequences SELECT value FROM settings WHERE key = 'sequence';
DELETE FROM settings WHERE key = 'sequence';

-- Where harvests have come to. Undoing a harvest deletes them, so that the next one fetches everything again.
CREATE TABLE checkpoints (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO checkpoints SELECT key, value FROM settings WHERE key GLOB 'harvest *' OR key GLOB 'downloaded *';
DELETE FROM settings WHERE key IN (SELECT name FROM checkpoints);
