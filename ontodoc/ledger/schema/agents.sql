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
