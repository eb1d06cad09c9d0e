"""Keeps the entries of reference lists, and links them to the library's papers whichever arrives first."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from ontodoc.batches import TRANSACTION, batched
from ontodoc.ledger import Change, Ledger, digest
from ontodoc.record import Contents, Record
from ontodoc.resolve.works.citation_entries import Entry, keys_of
from ontodoc.resolve.works.works import regroup, work_keys

_CROWD = 100  # a key that more papers share tells nothing, as with the title "Editorial"


def store_contents(ledger: Ledger, contents: Iterable[Contents]) -> None:
    """Keep lists and texts in place of any read before. A list whose claim is yet to come waits for `settle`."""
    citations, papers = ledger.citations, set()
    for name, references, pages in contents:
        if not citations.has_lists():
            citations.drop_paper_keys()
            for numbers in batched(ledger.papers.numbers(), TRANSACTION):
                citations.replace_paper_keys([], _paper_keys(ledger.records.stated(numbers).items()))
        if (held := citations.records(name)) is None or [record for _, record in held] != references:
            papers.update(citations.claimants(name))
            _remove(ledger, name)
            entries = citations.add_list(name, references)
            citations.replace_entry_keys([], _entry_keys(entries))
            ledger.works.replace_keys([], work_keys(entries))
        if pages is not None:
            ledger.texts.put(name, pages)
    _follow(ledger, papers, set())


def drop_list(ledger: Ledger, name: str) -> None:
    _remove(ledger, name)
    if not ledger.citations.has_lists():
        ledger.citations.drop_paper_keys()


def link_citations(ledger: Ledger, changes: list[Change]) -> None:
    """Match again the entries that changed papers gained or lost, were cited by, or may now be cited by."""
    ledger.citations.replace_paper_keys(
        _paper_keys((change.number, change.before) for change in changes if change.before),
        _paper_keys((change.number, change.record) for change in changes if change.state == "live"),
    )
    # A paper's former self counts too: an entry that fitted it and a twin was left unlinked.
    entries = _fitting(ledger, [record for change in changes for record in (change.record, change.before) if record])
    known = {change.number for change in changes if change.before}
    entries.update(ledger.citations.entries_citing(known))
    _follow(ledger, known, entries, [change.number for change in changes])


def _remove(ledger: Ledger, name: str) -> None:
    if (entries := ledger.citations.records(name)) is not None:
        ledger.invalidate_graph(ledger.citations.claimants(name))
        ledger.citations.release(name)
        _link(ledger, ledger.citations.holders(regroup(ledger, (number for number, _ in entries))))
        ledger.citations.replace_entry_keys(_entry_keys(entries), [])
        ledger.works.replace_keys(work_keys(entries), [])
        ledger.citations.drop_list(name)


def _follow(ledger: Ledger, known: set[int], entries: set[int], changed: Iterable[int] = ()) -> None:
    """From the lists that papers hold to the papers that their entries name, to works, and to links."""
    moved = ledger.citations.hold({*known, *changed})
    seen = regroup(ledger, moved | _match(ledger, entries | moved))
    _link(ledger, {*known, *ledger.citations.holders(seen)})


def _paper_keys(records: Iterable[tuple[int, Record]]) -> list[tuple[int, int]]:
    return [(digest(key), number) for number, record in records for key in keys_of(record)]


def _entry_keys(entries: list[tuple[int, Record]]) -> list[tuple[int, int]]:
    return [(key, number) for number, record in entries for key in _lookup_keys(record.text or "")]


@lru_cache(1 << 13)
def _lookup_keys(text: str) -> tuple[int, ...]:
    """A new entry is stored and matched in one transaction."""
    return tuple(map(digest, Entry(text).lookup_keys()))


def _fitting(ledger: Ledger, records: list[Record]) -> set[int]:
    """The entries that may name any of these papers."""
    by_key = defaultdict(list)
    for key, place in _paper_keys(enumerate(records)):
        by_key[key].append(records[place])
    entries = ledger.citations.entries_with_keys(by_key)
    return {number for key, number, text in entries if any(map(Entry(text).fit, by_key[key]))}


def _match(ledger: Ledger, numbers: Iterable[int]) -> set[int]:
    """Settle which paper each entry cites. Returns those that now cite another."""
    entries = ledger.citations.entries(numbers)
    changed = [(now, number) for number, text, was, citing in entries if (now := _cited(ledger, text, citing)) != was]
    ledger.citations.set_cited(changed)
    return {number for _, number in changed}


def _cited(ledger: Ledger, text: str, citing: set[int]) -> int | None:
    """The paper that fits best. Where two fit equally well, no link is better than a guess."""
    if not citing or not (candidates := {*ledger.citations.papers_with_keys(_lookup_keys(text), _CROWD)} - citing):
        return None
    entry = Entry(text)
    fits = {number: entry.fit(record) for number, record in ledger.records.stated(candidates).items()}
    best = [number for number, fit in fits.items() if fit and fit == max(fits.values())]
    return best[0] if len(best) == 1 else None


def _link(ledger: Ledger, papers: Iterable[int]) -> None:
    for paper in papers:
        ledger.links.set(paper, "references", ledger.citations.papers_cited(paper))
