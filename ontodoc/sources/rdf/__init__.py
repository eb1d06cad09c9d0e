"""Papers and other statements from RDF files."""
