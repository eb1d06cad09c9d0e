"""Where the graph is kept, and how it follows the ledger."""
