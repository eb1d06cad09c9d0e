"""Papers like a given one: the index finds them by its most telling words, and TF-IDF cosine can rank them finer."""

import heapq
import math
from collections import Counter
from functools import cache
from statistics import median

from tantivy import Occur, Query, Searcher

from ontodoc.record import Record
from ontodoc.resolve.titles import SMALL_WORDS
from ontodoc.search.documents import area_terms, terms
from ontodoc.search.queries import any_of, term
from ontodoc.search.results import Hit

_TELLING = 40  # words
_RESCORED = 100
_FIELDS = {"title": 1.0, "abstract": 1.0, "keywords": 0.5}
_AREA_BOOST = 0.3
_SAME_AREAS = 0.2  # the most that shared areas add to a cosine, as a share of it


class Example:
    """A record, and its number if it is a paper of the library: that one is never its own match."""

    def __init__(self, record: Record, number: int | None, searcher: Searcher) -> None:
        self.record, self.number, self._papers = record, number, searcher.num_docs
        self._spread = cache(lambda word: max(searcher.doc_freq(field, word) for field in ("title", "abstract")))
        self._weights = self._vector(record)

    def query(self) -> Query:
        usable = {word: weight for word, weight in self._weights.items() if self._spread(word)}
        counts = _counts(self.record)
        text = any_of(
            Query.boost_query(term(field, word), (1 + math.log(counts[word])) * boost)
            for word in heapq.nlargest(_TELLING, usable, key=usable.__getitem__)
            for field, boost in _FIELDS.items()
        )
        areas = [Query.boost_query(term("area", area), _AREA_BOOST) for area in sorted(area_terms(self.record))]
        itself = [(Occur.MustNot, term("number", self.number))] if self.number else []
        return Query.boolean_query([(Occur.Must, text), *((Occur.Should, area) for area in areas), *itself])

    def rescored(self, hits: list[Hit]) -> list[Hit]:
        """The best hits are scored by cosine, which is dear, and the rest in proportion to the last of those."""
        best = [Hit(hit.paper, self._cosine(hit)) for hit in hits[:_RESCORED]]
        if len(hits) <= _RESCORED:
            return best
        scale = median(new.score / old.score for new, old in zip(best[-20:], hits[_RESCORED - 20 :], strict=False))
        return best + [Hit(hit.paper, hit.score * scale) for hit in hits[_RESCORED:]]

    def _cosine(self, hit: Hit) -> float:
        weights, areas = self._vector(hit.paper.record), area_terms(self.record)
        cosine = sum(weights[word] * self._weights[word] for word in weights.keys() & self._weights.keys())
        shared = len(areas & area_terms(hit.paper.record)) / (len(areas) or 1)
        return cosine * (1 + _SAME_AREAS * shared)

    def _vector(self, record: Record) -> dict[str, float]:
        weights = {
            word: (1 + math.log(count)) * math.log(1 + self._papers / (1 + self._spread(word)))
            for word, count in _counts(record).items()
        }
        length = math.hypot(*weights.values()) or 1
        return {word: weight / length for word, weight in weights.items()}


def _counts(record: Record) -> Counter[str]:
    """The title counts twice."""
    text = " ".join([*[record.title or ""] * 2, *record.keywords, (record.abstract or "")[:5000]])
    return Counter(word for word in terms(text, "abstract") if word not in SMALL_WORDS)
