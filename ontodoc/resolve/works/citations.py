"""Keeps the entries of reference lists, and links them to the library's papers whichever arrives first."""

from collections import defaultdict
from collections.abc import Iterable

from ontodoc.batches import TRANSACTION, batched
from ontodoc.ledger import Change, Ledger, digest
from ontodoc.record import Record
from ontodoc.resolve.works.citation_entries import Entry, keys_of

_CROWD = 100  # a key that more papers share tells nothing, as with the title "Editorial"


def store_lists(ledger: Ledger, lists: dict[str, list[str]]) -> None:
    """Keep the entries read from PDFs, given by their hashes, in place of any read before. Then link them."""
    citations = ledger.citations
    if lists and not citations.has_lists():
        for numbers in batched(ledger.papers.numbers(), TRANSACTION):
            citations.replace_paper_keys([], _paper_keys(ledger.records.stated(numbers).items()))
    added = []
    for pdf, texts in lists.items():
        drop_list(ledger, pdf)
        citations.replace_entry_keys([], _entry_keys(new := citations.add_list(pdf, texts)))
        added += [number for number, _ in new]
    _match(ledger, added)
    _link(ledger, filter(None, (ledger.claims.paper_of(f"pdf:{pdf}") for pdf in lists)))


def drop_list(ledger: Ledger, pdf: str) -> None:
    ledger.citations.replace_entry_keys(_entry_keys(ledger.citations.drop_list(pdf)), [])


def link_citations(ledger: Ledger, changes: list[Change]) -> None:
    """Match again the entries that changed papers hold, were cited by, or may now be cited by."""
    ledger.citations.replace_paper_keys(
        _paper_keys((change.number, change.before) for change in changes if change.before),
        _paper_keys((change.number, change.record) for change in changes if change.state == "live"),
    )
    known = [change.number for change in changes if change.before]
    holders = [paper for paper, _ in ledger.claims.pdfs(change.number for change in changes)]
    entries = ledger.citations.entries_around({*known, *holders})
    # A paper's former self counts too: an entry that fitted it and a twin was left unlinked.
    entries |= _fitting(ledger, [record for change in changes for record in (change.record, change.before) if record])
    _link(ledger, {*_match(ledger, entries), *known, *holders})


def _paper_keys(records: Iterable[tuple[int, Record]]) -> list[tuple[int, int]]:
    return [(digest(key), number) for number, record in records for key in keys_of(record)]


def _entry_keys(entries: list[tuple[int, str]]) -> list[tuple[int, int]]:
    return [(digest(key), number) for number, text in entries for key in Entry(text).lookup_keys()]


def _fitting(ledger: Ledger, records: list[Record]) -> set[int]:
    """The entries that may name any of these papers."""
    by_key = defaultdict(list)
    for key, place in _paper_keys(enumerate(records)):
        by_key[key].append(records[place])
    entries = ledger.citations.entries_with_keys(by_key)
    return {number for key, number, text in entries if any(map(Entry(text).fit, by_key[key]))}


def _match(ledger: Ledger, numbers: Iterable[int]) -> set[int]:
    """Settle which paper each entry cites. Returns the papers that hold those entries."""
    entries = ledger.citations.entries(numbers)
    ledger.citations.set_cited([(_cited(ledger, Entry(text), citing), number) for number, text, citing in entries])
    return {citing for _, _, citing in entries}


def _cited(ledger: Ledger, entry: Entry, citing: int) -> int | None:
    """The paper that fits best. Where two fit equally well, no link is better than a guess."""
    candidates: set[int] = set()
    for key in entry.lookup_keys():
        papers = ledger.citations.papers_with_key(digest(key), _CROWD + 1)
        candidates.update(papers if len(papers) <= _CROWD else ())
    fits = {number: entry.fit(record) for number, record in ledger.records.stated(candidates - {citing}).items()}
    best = [number for number, fit in fits.items() if fit and fit == max(fits.values())]
    return best[0] if len(best) == 1 else None


def _link(ledger: Ledger, papers: Iterable[int]) -> None:
    for paper in papers:
        ledger.links.set(paper, "references", [cited for _, cited in ledger.citations.of_paper(paper) if cited])
