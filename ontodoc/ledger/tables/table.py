from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ontodoc.ledger import Ledger


class Table:
    """A group of tables, with the ledger that leads to the others."""

    def __init__(self, ledger: "Ledger") -> None:
        self.ledger, self.db = ledger, ledger.db
        self.value, self.column, self.rows = ledger.value, ledger.column, ledger.rows
