"""Finding the few claims that are worth comparing with a new one, at a cost that does not grow with the library."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from ontodoc.ledger import Ledger
from ontodoc.ledger.tables.matches import Verdict
from ontodoc.normalize.text import fold
from ontodoc.resolve.agents.personal_names import parse
from ontodoc.resolve.papers.agreement import number, pages
from ontodoc.resolve.papers.matching import compare
from ontodoc.resolve.papers.sketches import Sketch, sketch
from ontodoc.resolve.titles import is_recurring

BLOCK = 32  # claims kept under one key; later ones are still compared with these, and with others by their other keys


class Member(NamedTuple):
    """A claim under one key. Its bit sets rule out most of a block without reading it; 0 rules out nothing."""

    block: int
    words: int
    names: int


def memberships(paper: Sketch) -> list[Member]:
    record, letters, surnames = paper.record, "".join(paper.words), sorted(paper.surnames)
    keys: list[str | None] = [letters]
    if is_recurring(paper.words):
        keys[0] = letters and f"{letters} {record.year} {surnames[0] if surnames else record.venue}"
    elif surnames:
        keys += [letters[:10] + surnames[0], letters[-10:] + surnames[-1]]
        keys.append(f"{' '.join(surnames)} {record.year}" if len(surnames) > 1 else None)
    if 0 < len(surnames) < 3:  # the parts of a name may be swapped
        surnames += [word for author in record.authors for word in parse(author.name).given[:1] if len(word) > 1]
    words, names = _bits(paper.words), 0 if paper.is_extracted else _bits(surnames)
    found = {crc32(key.encode()): (words, names) for key in keys if key}
    if len(paper.words) > 7:  # so long a title needs no names
        found[crc32(letters.encode())] = words, 0
    if record.abstract and len(record.abstract) > 150:  # a PDF's title may be misread altogether
        found[crc32(fold(record.abstract[:150])[:120].encode())] = 0 if paper.is_extracted else words, names
    if record.volume and (run := pages(record)):  # titles may be translated, and names cut up, each in its own way
        found[crc32(f"{record.year} {number(record.volume)} {run.start}".encode())] = 0 if len(run) > 1 else words, 0
    for identifier in filter(None, (paper.doi, paper.arxiv)):
        found[crc32(identifier.encode())] = 0, 0
    return [Member(block, *bits) for block, bits in found.items()]


def _bits(words: Iterable[str]) -> int:
    return sum(set(map(_bit, words)))


@lru_cache(maxsize=1 << 16)
def _bit(word: str) -> int:
    return 1 << crc32(word[:3].encode()) % 63


def _overlap(one: int, other: int) -> bool:
    return 2 * (one & other).bit_count() >= min(one.bit_count(), other.bit_count())


def stored_sketches(ledger: Ledger, keys: Iterable[str]) -> dict[str, Sketch]:
    return {key: sketch(claim) for key, (_, claim) in ledger.matches.as_compared(keys).items()}


def forget(ledger: Ledger, keys: Iterable[str]) -> set[str]:
    """Take stored claims out of their blocks and matches. Returns the claims that they had matched."""
    return {
        other
        for key, (number, claim) in ledger.matches.as_compared(keys).items()
        for other in ledger.matches.forget(key, number, (member.block for member in memberships(sketch(claim))))
    }


class Batch:
    """Claims that are in no block yet. Making one records their matches; call `index` once they are stored."""

    def __init__(self, ledger: Ledger, sketches: Mapping[str, Sketch]) -> None:
        self.ledger = ledger
        self.matched: set[str] = set()
        self._members: list[tuple[int, str, int, int]] = []
        pairs = self._candidates({key: memberships(paper) for key, paper in sketches.items()})
        known = dict(sketches) | stored_sketches(ledger, {other for _, other in pairs} - sketches.keys())
        matches = []
        for key, other in pairs:
            if other in known and (match := compare(known[key], known[other])).verdict >= Verdict.DOUBTFUL:
                matches += [(a, b, *match[:3], known[a].is_preprint) for a, b in ((key, other), (other, key))]
                if match.verdict >= Verdict.VERSION:
                    self.matched.update((key, other))
        ledger.matches.add(matches)

    def index(self) -> None:
        self.ledger.matches.add_to_blocks(self._members)

    def _candidates(self, entered: dict[str, list[Member]]) -> set[tuple[str, str]]:
        blocks: dict[int, list[tuple[int | str, int, int]]] = defaultdict(list)  # a stored claim goes by its number
        for row in self.ledger.matches.in_blocks({member.block for found in entered.values() for member in found}):
            blocks[row[0]].append(row[1:])
        pairs = set()
        for key, found in entered.items():
            for block, words, names in found:
                members = blocks[block]
                for other, other_words, other_names in members:
                    if _overlap(words, other_words) and _overlap(names, other_names):
                        pairs.add((key, other))
                if len(members) < BLOCK:
                    members.append((key, words, names))
                    self._members.append((block, key, words, names))
        keys = self.ledger.matches.keys(other for _, other in pairs if isinstance(other, int))
        named = {(key, keys.get(other) if isinstance(other, int) else other) for key, other in pairs}
        return {(key, other) for key, other in named if other and other != key}
