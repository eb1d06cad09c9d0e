CREATE TABLE agents (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    iri TEXT NOT NULL,
    name TEXT NOT NULL,
    orcid TEXT,
    is_organization INTEGER NOT NULL,
    merged_into INTEGER                    -- always the surviving agent, never a chain
);
CREATE INDEX agents_by_survivor ON agents (merged_into) WHERE merged_into IS NOT NULL;

-- Who a paper's printed names are. Authors count from 1; affiliations and the publisher have position 0.
CREATE TABLE mentions (
    paper INTEGER NOT NULL,
    position INTEGER NOT NULL,
    printed TEXT NOT NULL,
    agent INTEGER NOT NULL,
    PRIMARY KEY (paper, position, printed)
) WITHOUT ROWID;
CREATE INDEX mentions_by_agent ON mentions (agent);
