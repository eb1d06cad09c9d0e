"""The TF-IDF of each line's Porter stems."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import Stemmer

from ontodoc.extraction.cues import MENTIONS
from ontodoc.extraction.features import Floats, Indexes
from ontodoc.pdf.lines import Line

_BREAK, _UNKNOWN = "\0", "?"
_LETTERS = re.compile(r"[^\W\d_]+")
_NOT_LETTERS = bytes(c if chr(c).isalpha() or c > 127 or c == 0 else 32 for c in range(256))
_MIN_SOURCES = 4  # fewer, and a stem is likely to be one group's name or jargon
_stem = Stemmer.Stemmer("porter", 0).stemWord
_MAX_CACHED = 100_000


def tokens(text: str) -> list[bytes]:
    """Lower-case words. Bytes, since splitting them is several times quicker."""
    return text.lower().encode("utf-8", "replace").translate(_NOT_LETTERS).split()


@lru_cache(maxsize=_MAX_CACHED)
def stem(token: bytes) -> str:
    letters = _LETTERS.search(token.decode())
    return (letters and _stem(letters[0])) or _UNKNOWN


class Bags(NamedTuple):
    """A sparse matrix with a row per line: each row's entries run from its start to the next."""

    starts: Indexes
    stems: Indexes
    weights: Floats

    def dot(self, matrix: Floats) -> Floats:
        product: Floats = np.add.reduceat(matrix.take(self.stems, axis=0) * self.weights[:, None], self.starts)
        return product


class Vocabulary:
    """Stems that many sources share. Number 0 opens every line, and number 1 stands for any other stem."""

    def __init__(self, stems: list[str], idf: Floats) -> None:
        self.stems, self.idf = stems, idf
        self._numbers = {stem: number for number, stem in enumerate(stems)}
        self._by_token = {_BREAK.encode(): 0}
        self._mention = np.zeros(len(stems), dtype=np.intp)
        self._mention[1] = 1
        for kind, words in enumerate(MENTIONS.values(), 2):
            self._mention[[self._numbers[stem(token)] for token in tokens(words)]] = kind

    @classmethod
    def learn(cls, pages: Iterable[tuple[str, list[Line]]]) -> "Vocabulary":
        """From pages, each with the name of its source."""
        by_source: dict[str, set[str]] = {}
        frequency: Counter[str] = Counter()
        total = 0
        for source, lines in pages:
            stems = set(map(stem, set(tokens(" ".join(line.text for line in lines)))))
            by_source.setdefault(source, set()).update(stems)
            frequency.update(stems)
            total += 1
        spread = Counter(stem for stems in by_source.values() for stem in stems)
        common = {s for s, count in spread.items() if count >= min(_MIN_SOURCES, len(by_source)) and frequency[s] > 4}
        common.update(map(stem, tokens(" ".join(MENTIONS.values()))))
        kept = ["", _UNKNOWN, *sorted(common - {"", _UNKNOWN})]
        idf = np.array([1 + np.log((1 + total) / (1 + frequency[stem])) for stem in kept], dtype=np.float32)
        idf[:2] = 1, 3
        return cls(kept, idf)

    def __contains__(self, word: object) -> bool:
        return stem(str(word).encode("utf-8", "replace")) in self._numbers

    def read(self, lines: list[Line]) -> tuple[Bags, Floats]:
        """Each line's TF-IDF, and a summary: its rare words, those it shares with the page, and what it mentions."""
        words = tokens("".join([f" {_BREAK} {line.text}" for line in lines]))
        if len(self._by_token) > _MAX_CACHED:
            self._by_token = {_BREAK.encode(): 0}
        for token in set(words).difference(self._by_token):
            self._by_token[token] = self._numbers.get(stem(token), 1)
        stems = np.fromiter(map(self._by_token.__getitem__, words), dtype=np.intp, count=len(words))
        starts = np.flatnonzero(stems == 0)
        line_of = (stems == 0).cumsum() - 1
        idf = self.idf[stems]
        bags = Bags(starts, stems, idf / np.sqrt(np.add.reduceat(idf * idf, starts))[line_of])

        kinds = len(MENTIONS) + 2
        mentions = np.bincount(line_of * kinds + self._mention[stems], minlength=len(lines) * kinds).reshape(-1, kinds)
        count = np.maximum(mentions.sum(axis=1) - 1, 1)
        repeats = (stems > 1) * np.minimum(np.bincount(stems)[stems] - 1, 3) * np.maximum(idf - 1.5, 0)
        summary = [
            mentions[:, 1] / count,
            mentions[:, -2] / count,
            np.add.reduceat(idf, starts) / (count + 1),
            np.sqrt(np.add.reduceat(repeats, starts) / count),
            *(mentions[:, 2:] > 0).T,
        ]
        return bags, np.array(summary, dtype=np.float32).T
