"""Documents as bags of terms. A term is a stem, or two stems in a row."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, pairwise, repeat
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ontodoc.subjects.model.storage import Floats, Indexes, QuantizedMatrix

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

Stems = list[str]  # in the text's order

MAX_TERMS = 250_000


class Bags(NamedTuple):
    """One entry for each distinct term of each document, in the documents' order."""

    size: int
    documents: Indexes
    terms: Indexes
    counts: Floats
    tfidf: Floats

    def totals(self, weights: Floats) -> Floats:
        """For each entry, the sum of its document's weights."""
        sums = np.bincount(self.documents, weights, self.size).astype(np.float32)
        return np.maximum(sums, 1e-30)[self.documents]

    def normalised(self) -> Self:
        return self._replace(tfidf=np.divide(self.tfidf, np.sqrt(self.totals(self.tfidf**2))))

    def renumbered(self, numbers: NDArray[np.int16]) -> "Bags":
        """The same documents in a smaller vocabulary, in which a term has a new number or -1."""
        terms = numbers[self.terms]
        kept = (terms >= 0).nonzero()[0]
        return Bags(
            self.size, self.documents[kept], terms[kept].astype(int), self.counts[kept], self.tfidf[kept]
        ).normalised()

    def starts(self) -> Indexes:
        return self.documents.searchsorted(np.arange(self.size + 1))

    def times(self, weights: Floats, rows: QuantizedMatrix) -> Floats:
        """`matrix(weights) @ rows`, without SciPy and without widening rows that no document needs."""
        scaled = weights * rows.scales[self.terms]
        sums = np.empty((self.size, rows.values.shape[1]), np.float32)
        for total, (start, end) in zip(sums, pairwise(self.starts().tolist()), strict=True):
            np.dot(scaled[start:end], rows.values.take(self.terms[start:end], axis=0).astype(np.float32), out=total)
        return sums

    def matrix(self, weights: Floats, width: int) -> "csr_matrix":
        from scipy.sparse import csr_matrix

        return csr_matrix((weights, self.terms, self.starts()), (self.size, width))


class Vocabulary(Struct, dict=True):
    """Terms are numbered with the stems first. A pair is held as first * len(stems) + second."""

    stems: list[str]
    pairs: Indexes
    idf: Floats

    @classmethod
    def learn(
        cls,
        documents: Sequence[Stems],
    ) -> Self:
        """Every stem, and every pair that two documents have, up to a limit."""
        frequency: Counter[tuple[str, ...]] = Counter()
        for document in documents:
            frequency.update(dict.fromkeys([*zip(document), *pairwise(document)]).keys())
        candidates = (term for term, count in frequency.items() if count >= len(term))
        kept = sorted(candidates, key=lambda term: (-frequency[term], len(term)))[:MAX_TERMS]
        numbers = {term[0]: number for number, term in enumerate(term for term in kept if len(term) == 1)}
        pairs = sorted((numbers[term[0]] * len(numbers) + numbers[term[1]], term) for term in kept if len(term) == 2)
        terms = [*zip(numbers), *(term for _, term in pairs)]
        idf = 1 + np.log((len(documents) + 1) / np.array([frequency[term] + 1 for term in terms]))
        return cls(list(numbers), np.array([key for key, _ in pairs], np.int64), idf.astype(np.float32))

    def __len__(self) -> int:
        return len(self.idf)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.stems, range(len(self.stems)), strict=True))

    def stems_of(self, term: int) -> list[str]:
        known = len(self.stems)
        return [self.stems[part] for part in ([term] if term < known else divmod(self.pairs[term - known], known))]

    def bags(self, documents: Sequence[Stems]) -> Bags:
        """TF-IDF has a logarithmic term frequency, and unit length for each document."""
        stems = np.fromiter(map(self.numbers.get, chain.from_iterable(documents), repeat(-1)), np.int64)
        owners = np.arange(len(documents)).repeat([len(document) for document in documents])
        positions, pairs = self._pairs_in(stems, owners)
        offsets = owners * len(self)
        entries = np.concatenate([(offsets + stems)[stems >= 0], offsets[positions] + pairs])
        entries, counts = np.unique(entries, return_counts=True)
        rows, terms = np.divmod(entries, len(self))
        frequencies = counts.astype(np.float32)
        return Bags(len(documents), rows, terms, frequencies, (1 + np.log(frequencies)) * self.idf[terms]).normalised()

    def _pairs_in(self, stems: Indexes, owners: Indexes) -> tuple[Indexes, Indexes]:
        """Where known pairs start, and their numbers as terms."""
        keys = stems[:-1] * len(self.stems) + stems[1:]
        places = self.pairs.searchsorted(keys)
        starts = ((stems[1:] >= 0) & (owners[:-1] == owners[1:]) & (places < len(self.pairs))).nonzero()[0]
        starts = starts[self.pairs[places[starts]] == keys[starts]]
        return starts, places[starts] + len(self.stems)
