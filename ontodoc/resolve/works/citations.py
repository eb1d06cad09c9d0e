"""Keeps the entries of reference lists, and links them to the library's papers whichever arrives first."""

from collections import defaultdict
from collections.abc import Iterable

from ontodoc.batches import TRANSACTION, batched
from ontodoc.ledger import AMONG, Change, Ledger, among, digest
from ontodoc.record import Record
from ontodoc.resolve.works.citation_entries import Entry, keys_of

_CROWD = 100  # a key that more papers share tells nothing, as with the title "Editorial"
_PDF_CLAIMS = "claims JOIN reference_entries ON pdf = substr(key, 5) WHERE key GLOB 'pdf:*'"


def store(ledger: Ledger, lists: dict[str, list[str]]) -> None:
    """Keep the entries read from PDFs, given by their hashes, in place of any read before. Then link them."""
    if lists and not ledger.value("SELECT 1 FROM reference_lists"):
        for numbers in batched(ledger.numbers(), TRANSACTION):
            _index(ledger, ledger.records(numbers))
    added = []
    for pdf, texts in lists.items():
        ledger.db.execute("INSERT OR IGNORE INTO reference_lists VALUES (?)", [pdf])
        old = ledger.db.execute("DELETE FROM reference_entries WHERE pdf = ? RETURNING number, text", [pdf]).fetchall()
        ledger.db.executemany("DELETE FROM entry_keys WHERE key = ? AND entry = ?", _entry_keys(old))
        insert = "INSERT INTO reference_entries (pdf, text) VALUES (?, ?) RETURNING number"
        new = [(ledger.value(insert, pdf, text), text) for text in texts]
        ledger.db.executemany("INSERT OR IGNORE INTO entry_keys VALUES (?, ?)", _entry_keys(new))
        added += [number for number, _ in new]
    _match(ledger, added)
    _link(ledger, filter(None, (ledger.paper_of(f"pdf:{pdf}") for pdf in lists)))


def follow(ledger: Ledger, changes: list[Change]) -> None:
    """Match again the entries that changed papers hold, were cited by, or may now be cited by."""
    stale = [(key, change.number) for change in changes if change.before for key in _paper_keys(change.before)]
    ledger.db.executemany("DELETE FROM citable_keys WHERE key = ? AND paper = ?", stale)
    _index(ledger, {change.number: change.record for change in changes if change.state == "live"})
    known = [change.number for change in changes if change.before]
    entries = set(ledger.column(f"SELECT number FROM reference_entries WHERE cited {AMONG}", among(known)))
    entries.update(ledger.column(f"SELECT reference_entries.number FROM {_PDF_CLAIMS} AND paper {AMONG}", among(known)))
    # A paper's former self counts too: an entry that fitted it and a twin was left unlinked.
    entries |= _fitting(ledger, [record for change in changes for record in (change.record, change.before) if record])
    holders = ledger.column(
        f"SELECT paper FROM claims WHERE paper {AMONG} AND key GLOB 'pdf:*'", among(c.number for c in changes)
    )
    _link(ledger, {*_match(ledger, entries), *known, *holders})


def entries_of(ledger: Ledger, paper: int) -> list[tuple[str, int | None]]:
    """A paper's entries in printed order, each with the paper that it cites, if the library has that."""
    sql = f"SELECT text, cited FROM {_PDF_CLAIMS} AND paper = ? ORDER BY reference_entries.number"
    return list(dict(ledger.db.execute(sql, [paper])).items())


def _paper_keys(record: Record) -> list[int]:
    return list(map(digest, keys_of(record)))


def _entry_keys(entries: list[tuple[int, str]]) -> list[tuple[int, int]]:
    return [(digest(key), number) for number, text in entries for key in Entry(text).lookup_keys()]


def _index(ledger: Ledger, records: dict[int, Record]) -> None:
    rows = sorted((key, number) for number, record in records.items() for key in _paper_keys(record))
    ledger.db.executemany("INSERT OR IGNORE INTO citable_keys VALUES (?, ?)", rows)


def _fitting(ledger: Ledger, records: list[Record]) -> set[int]:
    """The entries that may name any of these papers."""
    by_key = defaultdict(list)
    for record in records:
        for key in _paper_keys(record):
            by_key[key].append(record)
    sql = f"SELECT key, number, text FROM entry_keys JOIN reference_entries ON number = entry WHERE key {AMONG}"
    rows = ledger.db.execute(sql, [among(by_key)]).fetchall()
    return {number for key, number, text in rows if any(map(Entry(text).fit, by_key[key]))}


def _match(ledger: Ledger, entries: Iterable[int]) -> set[int]:
    """Settle which paper each entry cites. Returns the papers that hold those entries."""
    rows = ledger.db.execute(
        "SELECT reference_entries.number, text, paper FROM reference_entries JOIN claims ON key = 'pdf:' || pdf"
        f" WHERE reference_entries.number {AMONG}",
        [among(entries)],
    ).fetchall()
    cited = [(_cited(ledger, Entry(text), citing), number) for number, text, citing in rows]
    ledger.db.executemany("UPDATE reference_entries SET cited = ? WHERE number = ?", cited)
    return {citing for _, _, citing in rows}


def _cited(ledger: Ledger, entry: Entry, citing: int) -> int | None:
    """The paper that fits best. Where two fit equally well, no link is better than a guess."""
    candidates: set[int] = set()
    for key in entry.lookup_keys():
        papers = ledger.column("SELECT paper FROM citable_keys WHERE key = ? LIMIT ?", digest(key), _CROWD + 1)
        candidates.update(papers if len(papers) <= _CROWD else ())
    fits = {number: entry.fit(record) for number, record in ledger.records(candidates - {citing}).items()}
    best = [number for number, fit in fits.items() if fit and fit == max(fits.values())]
    return best[0] if len(best) == 1 else None


def _link(ledger: Ledger, papers: Iterable[int]) -> None:
    for paper in papers:
        ledger.set_links(paper, "references", [cited for _, cited in entries_of(ledger, paper) if cited])
