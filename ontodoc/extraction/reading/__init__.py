"""Putting a document's record together from its front pages and its imprint."""
