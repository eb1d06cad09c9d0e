"""The library as RDF: its vocabulary, its triples, the store and the queries."""
