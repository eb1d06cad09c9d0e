"""Which work a reference cites."""
