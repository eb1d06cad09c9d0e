"""A collection as the matrices that the topic methods share."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from ontodoc.errors import InputError
from ontodoc.subjects.vectors import shipped_vectors
from ontodoc.topics.words import content_words, stems

Matrix = NDArray[np.float32]
Indexes = NDArray[np.intp]

MAX_TERMS = 50_000
MAX_DOCUMENT_SHARE = 0.9  # a term in nearly every document tells none apart
# A few texts cannot show which words are ordinary, so word frequencies count this many average abstracts too.
BACKGROUND = 200
MIN_DOCUMENTS = 4
TOO_LITTLE = f"finding topics takes at least {MIN_DOCUMENTS} documents that share words with some of the others"


class Corpus:
    """`counts` has a row per text and a column per word. `tfidf` has a column per stem that texts share."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        counter = CountVectorizer(analyzer=content_words, dtype=np.float32)
        try:
            self.counts = csr_array(counter.fit_transform(texts))
        except ValueError as error:  # not one word
            raise InputError(TOO_LITTLE) from error
        self.column: dict[str, int] = counter.vocabulary_
        self.words = counter.get_feature_names_out()

        self._every_stem, self.stem_of_word = np.unique(np.array(stems(self.words), object), return_inverse=True)
        self._weights = self.counts @ one_hot(self.stem_of_word, len(self._every_stem))
        shared = shared_columns(self._weights)
        self.stems: list[str] = self._every_stem[shared].tolist()
        self.usable: Indexes = np.flatnonzero(self._weights[:, shared].sum(axis=1))
        if len(self.usable) < MIN_DOCUMENTS:
            raise InputError(TOO_LITTLE)

        self._vector_rows = shipped_vectors().find(self._every_stem.tolist())
        self._usual = np.where(self._vector_rows >= 0, np.asarray(shipped_vectors().frequencies)[self._vector_rows], 0)
        documents = self._weights.count_nonzero(axis=0) + BACKGROUND * self._usual
        idf = (1 + np.log((1 + len(texts) + BACKGROUND) / (1 + documents))).astype(np.float32)
        self._weights.data = (1 + np.log(self._weights.data)) * idf[self._weights.indices]
        self.tfidf: csr_array = normalize(self._weights[:, shared])
        self.idf: Matrix = idf[shared]

    def meanings(self) -> Matrix:
        """Each text as the weighted sum of its words' static vectors, which relates texts that share few words."""
        known = np.flatnonzero(self._vector_rows >= 0)
        return np.asarray(self._weights[:, known] @ shipped_vectors().matrix(self._every_stem[known].tolist()))

    def word_shares(self) -> NDArray[np.float64]:
        """Each word's share of an average text's distinct words."""
        documents = self.presence.sum(axis=0)
        of_stem = documents / np.bincount(self.stem_of_word, documents)[self.stem_of_word]
        expected = documents + BACKGROUND * self._usual[self.stem_of_word] * of_stem
        return np.asarray(expected / documents.sum() * len(self.texts) / (len(self.texts) + BACKGROUND))

    @cached_property
    def presence(self) -> csc_array:
        return self.counts.sign().tocsc()

    def npmi(self, words: Sequence[str]) -> NDArray[np.float64]:
        """For each pair of words: -1 if no document holds both, 0 if by chance, 1 if they always come together."""
        known = np.array([word in self.column for word in words])
        found = self.presence[:, [self.column.get(word, 0) for word in words]]
        together = (found.T @ found).toarray().astype(float) * np.outer(known, known) / len(self.texts)
        alone = together.diagonal()
        with np.errstate(divide="ignore", invalid="ignore"):
            npmi = np.log(together / np.outer(alone, alone)) / -np.log(together)
        return np.select([together == 0, together == 1], [-1, 1], npmi)

    def coherence(self, words: Sequence[str]) -> float:
        """The mean NPMI over pairs of the words."""
        return float(self.npmi(words)[np.triu_indices(len(words), 1)].mean()) if len(words) > 1 else 0.0


def shared_columns(counts: csr_array) -> Indexes:
    """The commonest terms of those in two documents or more, but not in nearly all."""
    documents = counts.count_nonzero(axis=0)
    shared = np.flatnonzero((documents >= 2) & (documents <= MAX_DOCUMENT_SHARE * counts.shape[0]))
    return np.sort(shared[np.argsort(-documents[shared], kind="stable")[:MAX_TERMS]])


def one_hot(labels: Indexes, width: int) -> csr_array:
    return csr_array((np.ones(len(labels), np.float32), labels, np.arange(len(labels) + 1)), (len(labels), width))
