"""The TF-IDF of each line's Porter stems."""

from collections import Counter
from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple

import numpy as np
import Stemmer

from ontodoc.extraction.cues import MENTIONS
from ontodoc.extraction.features import Floats, Indexes
from ontodoc.pdf.lines import Line
from ontodoc.pdf.prose import join_lines

_BREAK, _UNKNOWN = b"\0", b"?"
_NOT_LETTERS = bytes(c if chr(c).isalpha() or c > 127 or c == 0 else 32 for c in range(256))
_MIN_SOURCES = 4  # fewer, and a stem is likely to be one group's name or jargon
_stem_all = Stemmer.Stemmer("porter", 0).stemWords
_MAX_CACHED = 30_000


def tokens(text: str) -> list[bytes]:
    """Lower-case words. Bytes, since splitting them is several times quicker."""
    return text.lower().replace("’", " ").replace("—", " ").encode("utf-8", "replace").translate(_NOT_LETTERS).split()


def stems_of(text: str) -> set[bytes]:
    return set(_stem_all(set(tokens(text)))) - {b""}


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

    def __init__(self, stems: list[bytes], idf: Floats) -> None:
        self.stems, self.idf = stems, idf
        self._numbers = {stem: number for number, stem in enumerate(stems)}
        self._by_token = {_BREAK: 0}
        self._mention = np.zeros(len(stems), dtype=np.intp)
        self._mention[1] = 1
        for kind, words in enumerate(MENTIONS.values(), 2):
            known = stems_of(words) & self._numbers.keys()  # a model may be older than a word of the lexicon
            self._mention[[self._numbers[stem] for stem in known]] = kind

    @classmethod
    def learn(cls, pages: Iterable[tuple[str, list[Line]]]) -> "Vocabulary":
        """From pages, each with the name of its source."""
        by_source: dict[str, set[bytes]] = {}
        frequency: Counter[bytes] = Counter()
        total = 0
        for source, lines in pages:
            stems = stems_of(join_lines(line.text for line in lines))
            by_source.setdefault(source, set()).update(stems)
            frequency.update(stems)
            total += 1
        spread = Counter(stem for stems in by_source.values() for stem in stems)
        common = {s for s, count in spread.items() if count >= min(_MIN_SOURCES, len(by_source)) and frequency[s] > 4}
        common.update(stems_of(" ".join(MENTIONS.values())))
        kept = [_BREAK, _UNKNOWN, *sorted(common)]
        idf = np.array([1 + np.log((1 + total) / (1 + frequency[stem])) for stem in kept], dtype=np.float32)
        idf[:2] = 1, 3
        return cls(kept, idf)

    def __contains__(self, word: object) -> bool:
        return _stem_all([str(word).encode("utf-8", "replace")])[0] in self._numbers

    def read(self, lines: list[Line]) -> tuple[Bags, Floats]:
        """Each line's TF-IDF, and a summary: its rare words, those it shares with the page, and what it mentions."""
        words = tokens(" \0 ".join(["", *[line.text for line in lines]]))
        stems = np.fromiter(map(self._by_token.get, words, repeat(-1)), dtype=np.intp, count=len(words))
        new = [words[index] for index in np.flatnonzero(stems < 0).tolist()]
        stems[stems < 0] = numbers = list(map(self._numbers.get, _stem_all(new), repeat(1)))
        if len(self._by_token) < _MAX_CACHED:
            self._by_token.update(zip(new, numbers, strict=True))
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
