-- Every .sql file in this folder is run once, when a library is created.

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
