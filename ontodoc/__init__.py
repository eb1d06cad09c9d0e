"""OntoDoc turns a pile of papers into a knowledge graph."""
