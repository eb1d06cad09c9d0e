"""OntoDoc turns a pile of papers into a knowledge graph."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ontodoc.errors import OntoDocError

if TYPE_CHECKING:
    from ontodoc.library import Library
    from ontodoc.record import Author, Paper, Record
    from ontodoc.sources.extracting import extract, extract_each

__all__ = ["Author", "Library", "OntoDocError", "Paper", "Record", "extract", "extract_each"]

# Loaded on first use, so that the command line and the workers start quickly.
_HOMES = {
    "Library": "library",
    **dict.fromkeys(("Author", "Paper", "Record"), "record"),
    **dict.fromkeys(("extract", "extract_each"), "sources.extracting"),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ontodoc' has no attribute '{name}'")
    return getattr(import_module(f"ontodoc.{_HOMES[name]}"), name)
