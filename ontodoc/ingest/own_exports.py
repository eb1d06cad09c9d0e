"""Entries of a library's own exports, come back. They only repeat it, so they are no source and vouch for nothing."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import json

from ontodoc.graph.mapping.triples import identifiers
from ontodoc.ingest.report import Outcome, Report
from ontodoc.ingest.superseding import Storable
from ontodoc.ledger import Ledger
from ontodoc.normalize.text import fold, squeeze, word_set
from ontodoc.record import ROLES, Author, Claim, Paper, Record, fields_of, gist
from ontodoc.resolve.papers.revisions import sameness
from ontodoc.sources.preparing import ClassifiedClaim

_ID = re.compile(r"[0-9a-f]{12}|\w+:.+")
_CITATION_KEY = re.compile(r"(?:[a-z]*\d*-)?([0-9a-f]{8})")
_NEW_IN_DSPACE = "+"
# Dublin Core moves the other fields' values about, as from one description to the abstract.
_IN_PLACE = word_set("title year date venue volume issue pages publisher kind degree number doi")
_ADDED_WORDS = word_set("vol no text")


def without_own(ledger: Ledger, items: Iterable[Storable], report: Report) -> Iterator[Storable]:
    """An entry that names its paper and says nothing new is reported as unchanged. One that was edited joins it."""
    if not ledger.papers.last_number():
        yield from items
        return
    repeated: tuple[int, Paper] | None = None  # what the last entry repeated, for the PDFs that follow it
    edited = 0
    for item in items:
        if isinstance(item, ClassifiedClaim) and item.claim.is_entry:
            named = [] if item.supersedes or item.contents else _papers_named(ledger, item.claim)
            if repeated := next((each for each in named if _repeats(ledger, item.claim.record, *each)), None):
                status = "unchanged" if repeated[1].state == "live" else "removed"
                report.note(Outcome(item.claim.path or item.claim.source, status, repeated[1].id))  # type: ignore[arg-type]
                continue
            edited += bool(named) and item.claim.label != _NEW_IN_DSPACE and _tie(ledger, item.claim, *named[0])
        elif isinstance(item, ClassifiedClaim) and item.claim.companion and repeated:
            if any(source.pdf == item.claim.pdf for source in repeated[1].sources):
                continue
            item.claim.companion = ledger.claims.source_keys(repeated[0])[0]
        yield item
    if edited:
        report.notices.append(
            f"Entries of this library's own export that were edited since: {edited:,}. They count as one more source."
            " To make their values win, undo this and use 'ontodoc edit --from' with a table or JSON lines."
        )


def _papers_named(ledger: Ledger, entry: Claim) -> list[tuple[int, Paper]]:
    """By the id or the IRI, by the part of the id in a BibTeX key, or for DSpace, which takes no id, by the title."""
    if not (label := entry.label):
        return []
    if label == _NEW_IN_DSPACE:
        numbers = ledger.papers.titled(entry.record.title or "")
    elif key := _CITATION_KEY.fullmatch(label):
        numbers = ledger.papers.with_id_starting(key[1])
    else:
        numbers = [number] if _ID.fullmatch(label) and (number := ledger.papers.by_iri(label)) else []
    papers = ledger.records.by_number(numbers).items() if numbers else ()
    return [(number, paper) for number, paper in papers if paper.sources and paper.state != "draft"]


def _tie(ledger: Ledger, entry: Claim, number: int, paper: Paper) -> bool:
    """Another library may have given the id to another work."""
    shown = Claim(key="", method="bibliography", source="", record=paper.record)
    if is_same := bool(sameness(shown, entry, is_named_alike=True, has_address=True)):
        entry.companion = ledger.claims.source_keys(number)[0]
    return is_same


def _repeats(ledger: Ledger, record: Record, number: int, paper: Paper) -> bool:
    """Whether it says only what the paper shows, or, as the export may be old, what was once said of it."""
    addresses = " ".join((paper.iri, *paper.aliases))
    if _is_within(record, [paper.record], addresses):
        return True
    return _is_within(
        record, [paper.record, *(each.claim.record for each in ledger.claims.versions(number))], addresses
    )


def _is_within(record: Record, held: list[Record], addresses: str) -> bool:
    """In words, since each format spells and arranges them in its own way."""
    shown, known = list(map(fields_of, held)), set[str]()
    for field, value in fields_of(record).items():
        own = [fields[field] for fields in shown if field in fields]
        if value in own or (field == "language" and not own):  # which is detected anew
            continue
        if field in ROLES:
            is_known = any(_are_named_alike(value, people) for people in own)
        elif field in _IN_PLACE and own:
            is_known = any(_words(value) <= _words(each) for each in own)
        else:
            known = known or _words([addresses, *map(_all_text, held)]) | _ADDED_WORDS
            is_known = _words(value) <= known
        if not is_known:
            return False
    return True


def _words(value: Any) -> set[str]:
    return set(fold(gist(value)).split())


def _all_text(record: Record) -> str:
    return " ".join((re.sub(r"\\.", " ", json.encode(record).decode()), *identifiers(record)))


def _are_named_alike(some: list[Author], others: list[Author]) -> bool:
    """Reading a name turns it round and may drop a title or a note, but adds no letter."""
    letters, other_letters = ([Counter(squeeze(person.name)) for person in people] for people in (some, others))
    if len(letters) != len(other_letters):
        return sum(letters, Counter[str]()) <= sum(other_letters, Counter[str]())
    return all(one <= other for one, other in zip(letters, other_letters, strict=True))
