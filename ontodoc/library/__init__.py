"""The public Python API: one small class per capability, put together."""

from ontodoc.library.adding import Adding
from ontodoc.library.editing import Editing


class Library(Adding, Editing):
    """A folder of papers with its knowledge graph. It has a method for each command."""
