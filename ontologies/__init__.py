"""The ontologies and shapes, as Turtle."""
