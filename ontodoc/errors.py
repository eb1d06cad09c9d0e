"""What can go wrong that is not a bug. Every message is written for the user."""


class OntoDocError(Exception):
    """The base of every error that OntoDoc raises on purpose."""


class InputError(OntoDocError):
    """A file, a query or a value cannot be used."""


class NoTextError(InputError):
    """A sound PDF shows no text that can be read."""


class NoHeaderError(NoTextError):
    """A PDF has text, but no title, authors or abstract."""


class NotFoundError(OntoDocError):
    """No paper, person, query or library goes by that name."""


class ConflictError(OntoDocError):
    """Someone else changed the record first."""


class LibraryError(OntoDocError):
    """The library's folder or its store cannot be read or written."""


class MissingExtraError(OntoDocError):
    """An optional part of OntoDoc is not installed."""

    def __init__(self, purpose: str, extra: str) -> None:
        super().__init__(purpose, extra)

    def __str__(self) -> str:
        purpose, extra = self.args
        return f"{purpose} needs the '{extra}' extra: run pip install '.[{extra}]' in OntoDoc's folder"
