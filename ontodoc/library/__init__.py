"""The public Python API: one small class per capability, put together."""

from ontodoc.library.accounts import Accounts
from ontodoc.library.adding import Adding
from ontodoc.library.browsing import Browsing
from ontodoc.library.editing import Editing
from ontodoc.library.exporting import Exporting
from ontodoc.library.querying import Querying
from ontodoc.library.reviewing import Reviewing
from ontodoc.library.searching import Searching
from ontodoc.library.topics import Topics


class Library(Exporting, Reviewing, Adding, Accounts, Browsing, Editing, Querying, Searching, Topics):
    """A folder of papers with its knowledge graph. It has a method for each command."""
