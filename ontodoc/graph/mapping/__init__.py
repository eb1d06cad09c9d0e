"""Papers as triples."""
