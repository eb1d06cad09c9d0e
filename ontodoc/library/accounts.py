"""The accounts of a served library."""

from typing import TYPE_CHECKING

from ontodoc.library.core import LibraryCore

if TYPE_CHECKING:
    from ontodoc.ledger.accounts import AccountBook


class Accounts(LibraryCore):
    @property
    def users(self) -> "AccountBook":
        """Accounts and their API tokens, as in `library.users.add(name, password)`."""
        from ontodoc.ledger.accounts import AccountBook

        return AccountBook(self.ledger)
