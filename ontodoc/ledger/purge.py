"""The one place where what was said of a paper is deleted."""

from itertools import chain

from ontodoc.ledger import Ledger
from ontodoc.ledger.database import AMONG, among
from ontodoc.ledger.events import Mentioned, Renamed
from ontodoc.ledger.tables.steps import decode_event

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


def ever_mentioned(ledger: Ledger, papers: list[int]) -> set[int]:
    """The agents that these papers name, and those that they named before a correction or a merge."""
    events = map(decode_event, ledger.column(f"SELECT event FROM events WHERE paper {AMONG}", among(papers)))
    former = (event.before + event.after for event in events if isinstance(event, Mentioned))
    agents = {mention.agent for mention in chain(*ledger.mentions.of_papers(papers).values(), *former)}
    return agents.union(ledger.column(f"SELECT agent FROM moves WHERE paper {AMONG}", among(papers)))


def delete_agent_traces(ledger: Ledger, agents: set[int]) -> None:
    """Blank those that no paper names any more, and forget the former names of all."""
    unnamed = "NOT EXISTS (SELECT 1 FROM mentions WHERE agent = agents.number)"
    ledger.db.execute(f"UPDATE agents SET name = '', orcid = NULL WHERE number {AMONG} AND {unnamed}", [among(agents)])
    for number, text in ledger.rows("SELECT number, event FROM events WHERE paper IS NULL"):
        if isinstance(event := decode_event(text), Renamed) and event.agent in agents:
            ledger.db.execute("DELETE FROM events WHERE number = ?", [number])


def compact(ledger: Ledger) -> None:
    """Deleted rows stay readable in the file's free pages and in its log until it is written anew."""
    with ledger.translate_errors():
        ledger.db.execute("VACUUM")
        ledger.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
