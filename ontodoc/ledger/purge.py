"""The one place where what was said of a paper is deleted."""

from collections.abc import Iterable

from ontodoc.ledger import Ledger
from ontodoc.ledger.database import AMONG, among

_ALL = "IN (SELECT value FROM json_each(?1))"


def delete_claims(ledger: Ledger, papers: list[int]) -> None:
    """With all that names them: ties, files, events, the wording of steps, and statements about the papers."""
    wanted, run = among(papers), ledger.db.execute
    steps = f"SELECT step FROM claims WHERE paper {_ALL} UNION SELECT step FROM events WHERE paper {_ALL}"
    run(f"UPDATE steps SET summary = kind || ' (of a paper that was purged)' WHERE number IN ({steps})", [wanted])
    keys = among(ledger.column(f"DELETE FROM claims WHERE paper {AMONG} RETURNING key", wanted))
    run(f"DELETE FROM ties WHERE claim {_ALL} OR other {_ALL}", [keys])
    for table in ("views", "homes"):
        run(f"DELETE FROM {table} WHERE claim {AMONG}", [keys])
    for table in ("events", "moves", "inferences", "homes"):
        run(f"DELETE FROM {table} WHERE paper {AMONG}", [wanted])
    run(f"UPDATE papers SET is_removed = 0, merged_into = NULL WHERE number {AMONG}", [wanted])
    iris = among(map(ledger.papers.iri, papers))
    for table in ("statements", "undone_statements"):
        ledger.stale_subjects.update(
            ledger.column(f"DELETE FROM {table} WHERE subject {AMONG} RETURNING subject", iris)
        )
    ledger.invalidate_records(papers)


def delete_pdf_traces(ledger: Ledger, pdf: str) -> None:
    for table in ("files", "texts"):
        ledger.db.execute(f"DELETE FROM {table} WHERE pdf = ?", [pdf])


def is_held(ledger: Ledger, pdf: str) -> bool:
    return bool(ledger.value("SELECT 1 FROM claims WHERE key = ?", f"pdf:{pdf}"))


def delete_agent_traces(ledger: Ledger, names: Iterable[str], orcids: Iterable[str]) -> None:
    """Blank the agents that no paper names any more, and forget that any agent went by these names or ORCIDs."""
    wanted = among({*names, *orcids})
    unnamed = "NOT EXISTS (SELECT 1 FROM mentions WHERE agent = agents.number)"
    blanked = f"UPDATE agents SET name = '', orcid = NULL WHERE (name {_ALL} OR orcid {_ALL}) AND {unnamed}"
    ledger.db.execute(blanked, [wanted])
    former = "SELECT 1 FROM json_each(CAST(event AS TEXT))"
    ledger.db.execute(f"DELETE FROM events WHERE paper IS NULL AND EXISTS ({former} WHERE value {AMONG})", [wanted])


def compact(ledger: Ledger) -> None:
    """Deleted rows stay readable in the file's free pages and in its log until it is written anew."""
    with ledger.translate_errors():
        ledger.db.execute("VACUUM")
        ledger.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
