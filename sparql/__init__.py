"""The stored queries."""
