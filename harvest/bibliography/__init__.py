"""Readers of reference managers' and databases' exports. Each takes the file's text and yields entries."""
