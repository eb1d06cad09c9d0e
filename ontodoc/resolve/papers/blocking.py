"""Finding the few claims that are worth comparing with a new one, at a cost that does not grow with the library."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from msgspec.structs import replace

from ontodoc.ledger import AMONG, Ledger, among
from ontodoc.ledger.reading import decode_claim, decode_record
from ontodoc.normalize.text import fold
from ontodoc.resolve.agents.personal_names import parse
from ontodoc.resolve.papers.matching import Sketch, Verdict, compare, sketch
from ontodoc.resolve.papers.titles import is_recurring

BLOCK = 32  # claims kept under one key; later ones are still compared with these, and with others by their other keys


class Entry(NamedTuple):
    """A claim under one key. Its bit sets rule out most of a block without reading it; 0 rules out nothing."""

    block: int
    words: int
    names: int


def entries(paper: Sketch) -> list[Entry]:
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
    if record.abstract and len(record.abstract) > 150:  # a PDF's title may be misread altogether
        found[crc32(fold(record.abstract[:150])[:120].encode())] = 0 if paper.is_extracted else words, names
    for identifier in filter(None, (paper.doi, paper.arxiv)):
        found[crc32(identifier.encode())] = 0, 0
    return [Entry(block, *bits) for block, bits in found.items()]


def _bits(words: Iterable[str]) -> int:
    return sum(set(map(_bit, words)))


@lru_cache(maxsize=1 << 16)
def _bit(word: str) -> int:
    return 1 << crc32(word[:3].encode()) % 63


def _overlap(one: int, other: int) -> bool:
    return 2 * (one & other).bit_count() >= min(one.bit_count(), other.bit_count())


def stored_sketches(ledger: Ledger, keys: Iterable[str]) -> dict[str, Sketch]:
    rows = ledger.db.execute(
        f"SELECT key, claims.claim, record FROM claims LEFT JOIN views ON views.claim = key WHERE key {AMONG}",
        [among(keys)],
    )
    claims = ((key, decode_claim(claim), view) for key, claim, view in rows)
    return {key: sketch(replace(claim, record=decode_record(view)) if view else claim) for key, claim, view in claims}


def forget(ledger: Ledger, keys: Iterable[str]) -> None:
    """Take stored claims out of their blocks and matches."""
    for key, paper in stored_sketches(ledger, keys).items():
        number = ledger.value("SELECT number FROM claims WHERE key = ?", key)
        rows = [(entry.block, number) for entry in entries(paper)]
        ledger.db.executemany("DELETE FROM blocks WHERE block = ? AND claim = ?", rows)
        others = ledger.column("DELETE FROM matches WHERE claim = ? RETURNING other", key)
        ledger.db.execute(f"DELETE FROM matches WHERE claim {AMONG} AND other = ?", (among(others), key))


class Batch:
    """Claims that are in no block yet. Making one records their matches; call `index` once they are stored."""

    def __init__(self, ledger: Ledger, sketches: Mapping[str, Sketch]) -> None:
        self.ledger = ledger
        self.matched: set[str] = set()
        self._rows: list[tuple[int, str, int, int]] = []
        self._sketches = dict(sketches)
        pairs = self._candidates({key: entries(paper) for key, paper in sketches.items()})
        known = dict(sketches) | stored_sketches(ledger, {other for _, other in pairs} - sketches.keys())
        matches = []
        for key, other in pairs:
            if other in known and (match := compare(known[key], known[other])).verdict >= Verdict.DOUBTFUL:
                matches += [(a, b, *match, known[a].is_preprint) for a, b in ((key, other), (other, key))]
                if match.verdict >= Verdict.VERSION:
                    self.matched.update((key, other))
        ledger.db.executemany("INSERT OR REPLACE INTO matches VALUES (?, ?, ?, ?, ?, ?)", matches)

    def index(self) -> None:
        numbers = dict(
            self.ledger.db.execute(f"SELECT key, number FROM claims WHERE key {AMONG}", [among(self._sketches)])
        )
        rows = sorted((block, numbers[key], words, names) for block, key, words, names in self._rows)
        self.ledger.db.executemany("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?, ?)", rows)

    def _candidates(self, entered: dict[str, list[Entry]]) -> set[tuple[str, str]]:
        blocks: dict[int, list[tuple[int | str, int, int]]] = defaultdict(list)  # a stored claim goes by its number
        wanted = among(sorted({entry.block for found in entered.values() for entry in found}))
        for row in self.ledger.db.execute(
            "SELECT blocks.* FROM json_each(?) CROSS JOIN blocks ON block = value", [wanted]
        ):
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
                    self._rows.append((block, key, words, names))
        numbers = among(other for _, other in pairs if isinstance(other, int))
        keys = dict(self.ledger.db.execute(f"SELECT number, key FROM claims WHERE number {AMONG}", [numbers]))
        return {(key, keys.get(other, str(other))) for key, other in pairs if keys.get(other) != key}
