"""Rebuilds the models that read front matter."""
