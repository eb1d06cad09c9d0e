"""Subject classification."""
