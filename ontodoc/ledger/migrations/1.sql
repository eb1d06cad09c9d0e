-- The first schema. Like every migration, it is never changed once released.

CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE papers (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    iri TEXT NOT NULL,
    state TEXT NOT NULL,                   -- draft, live, removed or merged
    merged_into INTEGER,                   -- always the surviving paper, never a chain
    published INTEGER NOT NULL,            -- has been live, so harvesters must hear of its removal
    withdrawn INTEGER NOT NULL DEFAULT 0,  -- removed by its sources, not by a person
    revision INTEGER NOT NULL DEFAULT 0,   -- of the record
    sequence INTEGER NOT NULL DEFAULT 0,   -- of the last transaction that changed anything about it
    datestamp TEXT NOT NULL DEFAULT ''
);
CREATE INDEX papers_by_sequence ON papers (sequence);
CREATE INDEX papers_by_state ON papers (state);
CREATE INDEX papers_by_survivor ON papers (merged_into) WHERE merged_into IS NOT NULL;

-- What a paper's claims add up to, as JSON. Apart from papers, so that scans of those stay quick.
CREATE TABLE records (paper INTEGER PRIMARY KEY, record BLOB NOT NULL, sources BLOB NOT NULL);

CREATE TABLE claims (
    number INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    paper INTEGER NOT NULL,
    digest INTEGER NOT NULL,               -- of what it says, whatever its file and time
    withdrawn INTEGER NOT NULL DEFAULT 0,
    claim BLOB NOT NULL
);
CREATE INDEX claims_by_paper ON claims (paper);
CREATE INDEX claims_by_digest ON claims (digest);

-- Hashes of what people call a paper by: its DOI, arXiv id, URL, file name and title.
CREATE TABLE handles (handle INTEGER NOT NULL, paper INTEGER NOT NULL, PRIMARY KEY (handle, paper)) WITHOUT ROWID;

-- PDFs already read, so that an unchanged folder is not read again.
CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, pdf TEXT NOT NULL) WITHOUT ROWID;

-- Subjects that a model inferred. They are no source's claim, and each run replaces its own layer.
CREATE TABLE inferences (
    paper INTEGER NOT NULL, layer TEXT NOT NULL, subjects BLOB NOT NULL, PRIMARY KEY (paper, layer)
) WITHOUT ROWID;

-- Relations between the library's own papers. The inverse is implied.
CREATE TABLE links (
    paper INTEGER NOT NULL,
    term TEXT NOT NULL,
    target INTEGER NOT NULL,
    stated INTEGER NOT NULL,               -- 0: OntoDoc found it; 1: the paper's record says so; 2: the target's
    PRIMARY KEY (paper, term, target, stated)
) WITHOUT ROWID;
CREATE INDEX links_by_target ON links (target);

-- RDF that is no paper's record, as N-Triples lines, and when each subject's lines last changed.
CREATE TABLE statements (
    subject TEXT NOT NULL, layer TEXT NOT NULL, triple TEXT NOT NULL, PRIMARY KEY (subject, layer, triple)
) WITHOUT ROWID;
CREATE TABLE statement_changes (subject TEXT PRIMARY KEY, sequence INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX statement_changes_by_sequence ON statement_changes (sequence);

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

CREATE TABLE agents (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    iri TEXT NOT NULL,
    name TEXT NOT NULL,
    orcid TEXT,
    is_organization INTEGER NOT NULL,
    is_affiliated INTEGER NOT NULL DEFAULT 0,  -- some paper says where this person works
    merged_into INTEGER,                       -- always the surviving agent, never a chain
    merged_via INTEGER                         -- the agent that it was merged into at the time
);
CREATE INDEX agents_by_survivor ON agents (merged_into) WHERE merged_into IS NOT NULL;

-- Who a paper's printed names are. Authors count from 1; affiliations and the publisher have position 0.
CREATE TABLE mentions (
    paper INTEGER NOT NULL,
    position INTEGER NOT NULL,
    printed TEXT NOT NULL,
    agent INTEGER NOT NULL,
    printed_orcid TEXT,
    PRIMARY KEY (paper, position, printed)
) WITHOUT ROWID;
CREATE INDEX mentions_by_agent ON mentions (agent);

-- The mentions that a merge took from an agent, so that it can have them back.
CREATE TABLE moves (agent INTEGER NOT NULL, paper INTEGER NOT NULL, printed TEXT NOT NULL);
CREATE INDEX moves_by_agent ON moves (agent);

-- The first few people seen with a clue, such as a co-author. A name's clues share their high bits, and so a page.
CREATE TABLE clues (clue INTEGER NOT NULL, agent INTEGER NOT NULL, PRIMARY KEY (clue, agent)) WITHOUT ROWID;

-- Agents that may be one, and agents that somebody has said are not. Either may have been merged since.
CREATE TABLE namesakes (
    agent INTEGER NOT NULL, other INTEGER NOT NULL, odds REAL NOT NULL, reason TEXT NOT NULL, PRIMARY KEY (agent, other)
) WITHOUT ROWID;
CREATE INDEX namesakes_by_odds ON namesakes (odds);  -- organizations have no odds, and stand at infinity
CREATE TABLE strangers (agent INTEGER NOT NULL, other INTEGER NOT NULL, decision INTEGER NOT NULL);

-- Reference lists belong to PDFs, by hash, so they follow their PDF when papers are merged or split.
CREATE TABLE reference_lists (pdf TEXT PRIMARY KEY) WITHOUT ROWID;  -- the PDFs that were read, with a list or not
CREATE TABLE reference_entries (number INTEGER PRIMARY KEY, pdf TEXT NOT NULL, text TEXT NOT NULL, cited INTEGER);
CREATE INDEX reference_entries_by_pdf ON reference_entries (pdf);
CREATE INDEX reference_entries_by_cited ON reference_entries (cited) WHERE cited IS NOT NULL;

-- Hashes by which entries and papers find each other. Papers get theirs once the first list has been read.
CREATE TABLE entry_keys (key INTEGER NOT NULL, entry INTEGER NOT NULL, PRIMARY KEY (key, entry)) WITHOUT ROWID;
CREATE TABLE citable_keys (key INTEGER NOT NULL, paper INTEGER NOT NULL, PRIMARY KEY (key, paper)) WITHOUT ROWID;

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
