-- Reference lists belong to PDFs, by hash, so they follow their PDF when papers are merged or split.
CREATE TABLE reference_lists (pdf TEXT PRIMARY KEY) WITHOUT ROWID;  -- the PDFs that were read, with a list or not
CREATE TABLE reference_entries (number INTEGER PRIMARY KEY, pdf TEXT NOT NULL, text TEXT NOT NULL, cited INTEGER);
CREATE INDEX reference_entries_by_pdf ON reference_entries (pdf);
CREATE INDEX reference_entries_by_cited ON reference_entries (cited) WHERE cited IS NOT NULL;

-- Hashes by which entries and papers find each other. Papers get theirs once the first list has been read.
CREATE TABLE entry_keys (key INTEGER NOT NULL, entry INTEGER NOT NULL, PRIMARY KEY (key, entry)) WITHOUT ROWID;
CREATE TABLE citable_keys (key INTEGER NOT NULL, paper INTEGER NOT NULL, PRIMARY KEY (key, paper)) WITHOUT ROWID;
