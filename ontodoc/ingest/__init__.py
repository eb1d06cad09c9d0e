"""The way into the ledger: the pipeline that adds papers, and what follows every write."""
