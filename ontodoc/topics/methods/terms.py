"""Document-term matrices for NMF: TF-IDF, CluWords, and the four readings of SPLADE's vectors."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array, vstack
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from ontodoc.subjects.vectors import shipped_vectors
from ontodoc.topics.corpus import Corpus, one_hot, shared_columns
from ontodoc.topics.methods.clusters import nearest
from ontodoc.topics.methods.encoders import SpladeEncoder
from ontodoc.topics.run import Settings
from ontodoc.topics.words import content_words, stems

CLUWORD_SIZE = 20
CLUWORD_COSINE = 0.7


class Terms(NamedTuple):
    weights: csr_array  # a row per document
    names: NDArray[np.object_]

    def only(self, columns: NDArray[np.intp]) -> "Terms":
        return Terms(self.weights[:, columns], self.names[columns])


def word_counts(corpus: Corpus) -> Terms:
    return Terms(corpus.counts, corpus.words).only(shared_columns(corpus.counts))


def stem_counts(corpus: Corpus) -> Terms:
    """Each stem goes by its commonest word."""
    ranked = np.argsort(-corpus.counts.sum(axis=0), kind="stable")
    commonest = ranked[np.unique(corpus.stem_of_word[ranked], return_index=True)[1]]
    counts = corpus.counts @ one_hot(corpus.stem_of_word, len(commonest))
    return Terms(counts, corpus.words[commonest]).only(shared_columns(counts))


def tfidf_terms(corpus: Corpus) -> Terms:
    counts, words = word_counts(corpus)
    return Terms(csr_array(TfidfTransformer().fit_transform(counts)), words)


def cluwords_terms(corpus: Corpus) -> Terms:
    """TF-IDF of clusters of words: each word stands for itself and for its nearest in the static vectors."""
    counts, words = stem_counts(corpus)
    near = nearest(normalize(shipped_vectors().matrix(stems(words))), CLUWORD_SIZE, seed=0)
    members = near.multiply(near >= CLUWORD_COSINE).maximum(eye_array(len(words), dtype=np.float32)).T.tocsr()
    present = counts.sign()
    mean_membership = (present @ members).multiply((present @ members.sign()).power(-1))
    idf = np.log(counts.shape[0] / mean_membership.sum(axis=0)).clip(0)
    return Terms(normalize(csr_array((counts @ members).multiply(idf))), words)


def splade_terms(corpus: Corpus, settings: Settings) -> Terms:
    encoder = SpladeEncoder(settings.splade_model, settings.cache)
    tokenizer = encoder.tokenizer
    texts = [" ".join(content_words(text)) for text in corpus.texts]
    weights = vstack([csr_array(vector[np.newaxis, : len(tokenizer)]) for vector in encoder.encode(texts)])
    if settings.method == "whole-word":
        return whole_words(weights, word_counts(corpus), encoder)
    if settings.method == "intersection":
        weights = weights * piece_counts(texts, encoder).sign()
    # A word piece keeps its mark (##ing), so that no one takes it for a word.
    pieces = np.array(tokenizer.convert_ids_to_tokens(list(range(len(tokenizer)))), object)
    letters = [tokenizer.convert_tokens_to_string([piece]).strip(" #") for piece in pieces]
    terms = Terms(weights, pieces).only(np.flatnonzero([content_words(text) == [text] for text in letters]))
    if settings.method == "global-cut":
        values = terms.weights.data
        values[values < np.quantile(values, settings.cut)] = 0
        terms.weights.eliminate_zeros()
    return terms.only(np.flatnonzero(terms.weights.sum(axis=0)))


def piece_counts(texts: list[str], encoder: SpladeEncoder) -> csr_array:
    """How often each of the model's word pieces occurs in each text."""
    pieces = encoder.tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]
    rows = np.repeat(np.arange(len(texts)), [len(row) for row in pieces])
    columns = np.fromiter((piece for row in pieces for piece in row), int)
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), (len(texts), len(encoder.tokenizer)))


def whole_words(piece_weights: csr_array, words: Terms, encoder: SpladeEncoder) -> Terms:
    """Give each word of a document the mean weight of its pieces there."""
    spelling = normalize(piece_counts(words.names.tolist(), encoder), norm="l1")
    present = words.weights.sign()
    for row in range(present.shape[0]):
        part = slice(*present.indptr[row : row + 2])
        present.data[part] = spelling[present.indices[part]] @ piece_weights[row].toarray()
    return Terms(present, words.names)
