"""Full-text search, similar papers and reviewers."""
