-- The first few claims seen with a blocking key, each with bit sets of its title's words and of its authors.
CREATE TABLE blocks (
    block INTEGER NOT NULL, claim INTEGER NOT NULL, words INTEGER NOT NULL, names INTEGER NOT NULL,
    PRIMARY KEY (block, claim)
) WITHOUT ROWID;

-- How claims that are alike compare, by their keys. Each pair is here both ways round.
CREATE TABLE matches (
    claim TEXT NOT NULL, other TEXT NOT NULL, verdict INTEGER NOT NULL, score INTEGER NOT NULL, reason TEXT NOT NULL,
    is_preprint INTEGER NOT NULL,
    PRIMARY KEY (claim, other)
) WITHOUT ROWID;

-- What is known of two claims without comparing them: 'companion', 'same' or 'apart'. Both ways round too.
CREATE TABLE ties (claim TEXT NOT NULL, other TEXT NOT NULL, tie TEXT NOT NULL, decision INTEGER);
CREATE INDEX ties_by_claim ON ties (claim);

-- What to compare in place of a claim's own record: that record as corrected, or the whole of an imported paper.
CREATE TABLE views (claim TEXT PRIMARY KEY, record BLOB NOT NULL, export TEXT);

-- The papers that merges took a claim from, so that parting them brings the old IRI and its corrections back.
CREATE TABLE homes (claim TEXT NOT NULL, paper INTEGER NOT NULL, state TEXT NOT NULL);
CREATE INDEX homes_by_claim ON homes (claim);

-- What people merged and split. `memento` is what undoing needs.
CREATE TABLE decisions (
    number INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, summary TEXT NOT NULL, memento BLOB NOT NULL
);
