"""The public Python API: one small class per capability, put together."""

from ontodoc.library.accounts import Accounts
from ontodoc.library.adding import Adding
from ontodoc.library.browsing import Browsing
from ontodoc.library.citations import Citations
from ontodoc.library.editing import Editing
from ontodoc.library.exporting import Exporting
from ontodoc.library.harvesting import Harvesting
from ontodoc.library.querying import Querying
from ontodoc.library.resolving import Resolving
from ontodoc.library.reviewing import Reviewing
from ontodoc.library.searching import Searching
from ontodoc.library.subjects import Subjects
from ontodoc.library.topics import Topics
from ontodoc.library.training import Training
from ontodoc.library.uploading import Uploading


class Library(
    Exporting,
    Harvesting,
    Reviewing,
    Uploading,
    Adding,
    Accounts,
    Browsing,
    Citations,
    Editing,
    Querying,
    Resolving,
    Searching,
    Subjects,
    Topics,
    Training,
):
    """A folder of papers with its knowledge graph. It has a method for each command."""
