"""SPARQL queries, their parameters and their answers."""
