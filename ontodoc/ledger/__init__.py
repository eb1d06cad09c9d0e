"""Claims, decisions and the records that they add up to."""

from ontodoc.ledger.database import AMONG, among
from ontodoc.ledger.hashes import digest, mint
from ontodoc.ledger.writing import Change, Ledger

__all__ = ["AMONG", "Change", "Ledger", "among", "digest", "mint"]
