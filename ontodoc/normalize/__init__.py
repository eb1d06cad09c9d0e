"""Cleaning that every source shares."""
