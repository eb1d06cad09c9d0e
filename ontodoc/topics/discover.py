"""Run a topic method on a collection."""

import warnings
from collections.abc import Iterable, Mapping
from heapq import nlargest
from zlib import crc32

import numpy as np
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize

from ontodoc.errors import InputError
from ontodoc.topics.assign import SMOOTHING, Assigner, main_topics
from ontodoc.topics.corpus import Corpus, Matrix, one_hot
from ontodoc.topics.methods import clusters, terms
from ontodoc.topics.methods.encoders import SentenceEncoder
from ontodoc.topics.options import SPLADE_METHODS
from ontodoc.topics.run import Run, Settings, Topic
from ontodoc.topics.top_words import TOP_WORDS, distinctive_words, topic_name

MAX_FITTED = 25_000  # texts; a fit takes memory in proportion, and gains little from more
NAMING_TEXTS = 100  # a topic's name is spelt as its most typical texts spell it
SENTENCE_WEIGHT = 2  # of a text's sentence vector, beside its latent vector
SMALL = 600  # texts; past this, static word vectors give way to what the collection itself shows
VOTES = {"clusters": 0.5, "embedding": 1.5}  # a transformer finds better neighbours

Fit = tuple[Matrix, list[list[str]]]  # each usable document's weight in each topic, and each topic's words


def sample(ids: Iterable[str]) -> list[str]:
    """The texts to fit on, sorted: the order of the input cannot change a result."""
    return sorted(nlargest(MAX_FITTED, ids, key=lambda name: (crc32(ascii(name).encode()), name)))


class Collection:
    """Texts by their id, read once for any number of runs. Those left out of the sample are assigned afterwards."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.ids = sample(texts)
        self._others = {name: texts[name] for name in sorted(texts.keys() - self.ids)}
        self.corpus = Corpus([texts[name] for name in self.ids])

    def choose_k(self, seed: int) -> int:
        return clusters.choose_k(self.corpus.tfidf[self.corpus.usable], seed)

    def discover(self, settings: Settings) -> Run:
        corpus = self.corpus
        k = settings.k or self.choose_k(settings.seed)
        if k > (most := min(len(corpus.usable), len(corpus.stems))):
            raise InputError(f"these {len(self.ids)} documents can be parted into at most {most} topics, not {k}")
        fit = cluster if settings.method in VOTES else factor
        topics, weights = self._describe(*fit(corpus, k, settings))
        cut = settings.cut if settings.method == "global-cut" else None
        run = Run(settings.method, settings.seed, topics, weights, settings.model, cut)
        if not self._others:
            return run
        assign = self.assigner(run).assign
        return run.with_weights(weights | {id_: found for id_, text in self._others.items() if (found := assign(text))})

    def _describe(self, weights: Matrix, words: list[list[str]]) -> tuple[list[Topic], dict[str, dict[int, float]]]:
        """Name the topics, put the largest first, and keep each document's main ones."""
        corpus = self.corpus
        shares = normalize(weights, norm="l1")
        chosen = {row: main_topics(share) for row, share in zip(corpus.usable, shares, strict=True) if share.any()}
        members: list[list[tuple[float, int]]] = [[] for _ in words]
        for row, found in chosen.items():
            for topic, weight in found.items():
                members[topic].append((weight, row))
        order = sorted((topic for topic in range(len(words)) if words[topic]), key=lambda topic: -len(members[topic]))
        topics = []
        for topic in order:
            name = topic_name(words[topic], [corpus.texts[row] for _, row in nlargest(NAMING_TEXTS, members[topic])])
            topics.append(Topic(name, words[topic], len(members[topic]), round(corpus.coherence(words[topic]), 3)))
        rank = {topic: rank for rank, topic in enumerate(order)}
        return topics, {self.ids[row]: {rank[t]: share for t, share in found.items()} for row, found in chosen.items()}

    def assigner(self, run: Run) -> Assigner:
        rows = [row for row, name in enumerate(self.ids) if name in run.weights]
        labels = np.array([next(iter(run.weights[self.ids[row]])) for row in rows])
        mass = (self.corpus.tfidf[rows].T @ one_hot(labels, len(run.topics))).toarray() + SMOOTHING
        return Assigner(self.corpus.stems, self.corpus.idf, np.log(mass / mass.sum(axis=0)))


def cluster(corpus: Corpus, k: int, settings: Settings) -> Fit:
    tfidf = corpus.tfidf[corpus.usable]
    if settings.method == "embedding":
        encoder = SentenceEncoder(settings.sentence_model, settings.cache)
        sentences = np.array(list(encoder.encode([corpus.texts[row] for row in corpus.usable])))
        meanings = SENTENCE_WEIGHT * clusters.centred(sentences)
    else:
        meanings = clusters.centred(corpus.meanings()[corpus.usable]) * min(1, (SMALL / len(corpus.usable)) ** 0.5)
    vectors = normalize(np.hstack([clusters.latent_vectors(tfidf, k, settings.seed), meanings]))
    weights = clusters.cluster_weights(tfidf, vectors, k, VOTES[settings.method], settings.seed)
    return weights, distinctive_words(corpus, weights.argmax(axis=1), weights.shape[1])


def factor(corpus: Corpus, k: int, settings: Settings) -> Fit:
    matrix, names = term_matrix(corpus, settings)
    if k > len(names):
        raise InputError(f"the {settings.method} method finds only {len(names)} shared terms, too few for {k} topics")
    if settings.method == "lda":
        model = LatentDirichletAllocation(k, learning_method="online", random_state=settings.seed)
    else:
        model = NMF(k, init="nndsvd", random_state=settings.seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        weights = model.fit_transform(matrix[corpus.usable])
    if settings.method != "lda":
        weights *= np.linalg.norm(model.components_, axis=1)  # NMF may put a topic's scale in either factor
    best = np.argsort(-model.components_, axis=1, kind="stable")[:, :TOP_WORDS]
    return weights, [names[top[row[top] > 0]].tolist() for row, top in zip(model.components_, best, strict=True)]


def term_matrix(corpus: Corpus, settings: Settings) -> terms.Terms:
    if settings.method in SPLADE_METHODS:
        return terms.splade_terms(corpus, settings)
    builders = {"lda": terms.word_counts, "tfidf": terms.tfidf_terms, "cluwords": terms.cluwords_terms}
    return builders[settings.method](corpus)
