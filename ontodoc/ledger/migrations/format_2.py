"""The part of the migration to format 2 that SQL cannot do."""

import json
import sqlite3
from pathlib import Path

import msgspec

from ontodoc.ledger.events import AgentMerged, AgentUnmerged, Concerned, Event, Merged
from ontodoc.ledger.hashes import claim_digest, origin_of
from ontodoc.record import Claim


def to_format_2(db: sqlite3.Connection, folder: Path) -> None:
    last = 0
    while rows := db.execute("SELECT number, claim FROM claims WHERE number > ? LIMIT 2000", [last]).fetchall():
        claims = {number: _with_origin(msgspec.json.decode(text, type=Claim), folder) for number, text in rows}
        db.executemany(
            "UPDATE claims SET origin = ?, digest = ?, claim = ? WHERE number = ?",
            [(origin_of(c), claim_digest(c), msgspec.json.encode(c), number) for number, c in claims.items()],
        )
        last = max(claims)
    for step, memento in db.execute("SELECT number, memento FROM decisions").fetchall():
        rows = [(step, getattr(e, "paper", None), msgspec.json.encode(e)) for e in _events(db, step, memento)]
        db.executemany("INSERT INTO events VALUES (NULL, ?, ?, ?)", rows)
    db.execute("DROP TABLE decisions")


def _with_origin(claim: Claim, folder: Path) -> Claim:
    """Format 1 knew an entry by its file's name, and kept the path as it was typed."""
    kind, _, name = claim.key.partition(":")
    is_saved_page = kind == "page" and name != claim.source
    if not (kind in ("bibliography", "jsonl", "record") or is_saved_page):
        return claim
    claim.is_entry = True
    if kind == "bibliography" and not claim.record.doi:
        claim.label = name.removeprefix(f"{claim.source}#").rpartition("/")[0] or None
    if "://" in claim.source:
        claim.path = claim.source
    elif claim.path and "://" not in claim.path:
        path = folder.parent / claim.path  # commands look for the library in the folder where they run
        claim.path = str(path.resolve()) if Path(claim.path).is_absolute() or path.exists() else None
    return claim


def _events(db: sqlite3.Connection, step: int, memento: bytes) -> list[Event]:
    noted = json.loads(memento)
    keys = json.dumps(noted.get("claims", []))
    among = "IN (SELECT value FROM json_each(?))"
    papers = db.execute(f"SELECT DISTINCT paper FROM claims WHERE key {among}", [keys]).fetchall()
    losers = db.execute(
        "SELECT DISTINCT papers.number FROM homes JOIN papers ON papers.number = paper JOIN steps ON steps.number = ?"
        f" WHERE claim {among} AND kind = 'merge' AND instr(substr(summary, 1, instr(summary, ' into ')), id)",
        (step, keys),
    ).fetchall()
    return [
        *(Concerned(paper) for (paper,) in papers),
        *(Merged(paper) for (paper,) in losers),
        *(AgentMerged(agent) for agent in noted.get("merged", [])),
        *(AgentUnmerged(agent, survivor, True) for agent, survivor in noted.get("parted", [])),
    ]
