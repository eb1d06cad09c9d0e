"""Bibliographies in XML."""
