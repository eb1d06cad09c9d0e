"""Which entries of a file that is added again are new versions of its earlier ones.

An entry supersedes only one that is gone from the same file and is recognisably the same work. What is gone is known
only at the file's end, so its changed entries wait until then.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from ontodoc.batches import Spool
from ontodoc.ledger import Ledger
from ontodoc.ledger.hashes import claim_digest, digest
from ontodoc.normalize.text import squeeze, storable
from ontodoc.record import Claim
from ontodoc.resolve.papers.revisions import sameness
from ontodoc.sources.items import Deletion
from ontodoc.sources.preparing import ClassifiedClaim

Storable = ClassifiedClaim | Deletion
_CANDIDATES = 32  # under one lookup key


def find_superseded(ledger: Ledger, items: Iterable[Storable], *, draft: bool) -> Iterator[Storable]:
    path, real = None, lru_cache(1)(real_path)

    def file_of(item: Storable) -> str | None:
        """A linked PDF goes with the entry before it."""
        nonlocal path
        if not isinstance(item, ClassifiedClaim) or not (item.claim.is_entry or item.claim.companion):
            path = None
        elif item.claim.is_entry:
            path = item.claim.path and real(item.claim.path)
        return path

    for file, run in groupby(items, file_of):
        if file and (known := ledger.claims.digests_from(digest(file), awaiting_review=draft)):
            yield from _revised(
                ledger, (item for item in run if isinstance(item, ClassifiedClaim)), digest(file), known, draft
            )
        else:
            yield from run


def real_path(path: str) -> str:
    return storable(path if "://" in path or "::" in path else str(Path(path).resolve()))


def _revised(
    ledger: Ledger, items: Iterable[ClassifiedClaim], origin: int, known: set[int], draft: bool
) -> Iterator[ClassifiedClaim]:
    gone, is_changed = set(known), False
    with closing(Spool[ClassifiedClaim]()) as changed:
        for item in items:
            if item.claim.is_entry:
                gone.discard(said := claim_digest(item.claim))
                is_changed = said not in known
            if is_changed:
                changed.append(item)
            else:
                yield item
        former = [claim for claim in ledger.claims.current_from(origin, gone) if claim.is_draft or not draft]
        pairs = _pairs(former, (item.claim for item in changed if item.claim.is_entry)) if former else {}
        for item in changed:
            yield item._replace(supersedes=pairs.get(claim_digest(item.claim)))


def _pairs(former: list[Claim], entries: Iterable[Claim]) -> dict[int, str]:
    """The key of the former entry for each new one's digest, where each is the other's one best fit."""
    index = defaultdict(list)
    for claim in former:
        for key in _lookup_keys(claim):
            index[key].append(claim)
    scores: dict[int, set[tuple[int, str]]] = defaultdict(set)
    for entry in entries:
        for old in {old.key: old for key in _lookup_keys(entry) for old in index.get(key, ())[:_CANDIDATES]}.values():
            if score := sameness(old, entry, is_named_alike=bool(old.label) and old.label == entry.label):
                scores[score].add((claim_digest(entry), old.key))
    pairs, taken = dict[int, str](), set[int | str]()
    for score in sorted(scores, reverse=True):
        free = [(new, old) for new, old in scores[score] if new not in taken and old not in taken]
        rivals = Counter(side for pair in free for side in pair)
        pairs |= {new: old for new, old in free if rivals[new] == rivals[old] == 1}
        taken.update(rivals)
    return pairs


def _lookup_keys(claim: Claim) -> list[object]:
    record, title = claim.record, squeeze(claim.record.title or "")
    author = squeeze(record.authors[0].name) if record.authors else ""
    keys = [claim.label, record.doi, record.arxiv, record.url, title[:20], title[-20:]]
    return [*filter(None, keys), (title, record.year, record.volume, record.pages), (author, record.year)]
