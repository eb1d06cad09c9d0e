"""Topics as clusters: smooth documents over their neighbours, run k-means, then let the words settle each document."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from ontodoc.topics.assign import SMOOTHING
from ontodoc.topics.corpus import Indexes, Matrix, one_hot

MAX_DIMENSIONS = 200
MAX_NEIGHBOURS = 15
MAX_CANDIDATES = 20_000  # neighbours come from a sample this large, which keeps the search linear
MAX_CHOSEN = 60
MODULARITY_TIE = 0.005
HOPS = 6
MIN_CLUSTER = 3
ROUNDS = 8


def latent_vectors(tfidf: csr_array, k: int, seed: int) -> Matrix:
    """Latent semantic analysis."""
    dimensions = min(MAX_DIMENSIONS, max(3 * k, tfidf.shape[0] // 20), *tfidf.shape)
    left, strength, _ = randomized_svd(tfidf, dimensions, n_iter=3, random_state=seed)
    return centred(left * strength)


def centred(vectors: Matrix) -> Matrix:
    """Unit vectors, without what all the documents have in common."""
    vectors = normalize(vectors)
    return np.asarray(normalize(vectors - vectors.mean(axis=0)))


def nearest(vectors: Matrix, count: int, seed: int) -> csr_array:
    """A square matrix whose rows hold each unit vector's cosines with its nearest, itself among them."""
    size = len(vectors)
    candidates = np.random.default_rng(seed).permutation(size)[:MAX_CANDIDATES]
    others = vectors[candidates].T
    count = min(count, len(candidates))
    found, cosines = np.empty((size, count), np.intp), np.empty((size, count), np.float32)
    for start in range(0, size, 256):
        block = vectors[start : start + 256] @ others
        best = np.argpartition(block, -count, axis=1)[:, -count:]
        found[start : start + 256] = candidates[best]
        cosines[start : start + 256] = np.take_along_axis(block, best, axis=1)
    return csr_array((cosines.ravel(), found.ravel(), np.arange(size + 1) * count), (size, size))


class Neighbourhood:
    """Documents linked to their nearest, with each one's vector averaged along the links."""

    def __init__(self, vectors: Matrix, k: int, seed: int) -> None:
        links = nearest(vectors, min(MAX_NEIGHBOURS, len(vectors) // (3 * k) + 2), seed) > 0
        self.links = links.astype(np.float32) + links.T
        self.average = normalize(self.links, norm="l1")
        for _ in range(HOPS):
            vectors = self.average @ vectors
        self.vectors = centred(vectors).round(4)  # or rounding errors would part copies
        self.seed = seed

    def split(self, k: int) -> Indexes:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # copies make fewer clusters
            labels = KMeans(k, tol=1e-3, random_state=self.seed).fit_predict(self.vectors)
        return np.unique(labels, return_inverse=True)[1]

    def most_central(self, labels: Indexes) -> Indexes:
        """For each cluster, the member nearest to its mean."""
        sums = one_hot(labels, labels.max() + 1).T @ self.vectors
        ranked = np.argsort(-np.einsum("ij,ij->i", self.vectors, sums[labels]), kind="stable")
        return ranked[np.unique(labels[ranked], return_index=True)[1]]

    def modularity(self, labels: Indexes) -> float:
        """The share of links inside clusters, less the share that chance would put there."""
        members = one_hot(labels, labels.max() + 1)
        between = (members.T @ self.links @ members).toarray() / self.links.sum()
        return float(between.trace() - (between.sum(axis=0) ** 2).sum())


def choose_k(tfidf: csr_array, seed: int) -> int:
    """The number of topics that best parts the neighbour graph, from 2 to the square root of the documents."""
    most = int(np.clip(np.sqrt(tfidf.shape[0]), 2, MAX_CHOSEN))
    typical = max(2, most // 2)
    neighbourhood = Neighbourhood(latent_vectors(tfidf, typical, seed), typical, seed)
    choices = np.unique(np.geomspace(2, most, 14).round())
    scores = {int(k): neighbourhood.modularity(neighbourhood.split(int(k))) for k in choices}
    return min(k for k, score in scores.items() if score >= max(scores.values()) - MODULARITY_TIE)


def cluster_weights(tfidf: csr_array, vectors: Matrix, k: int, vote: float, seed: int) -> Matrix:
    """Each document's weight in each topic. There are k, unless the documents are copies of fewer.

    Twice as many clusters are found first and then merged, so that no topic is spent on a few odd documents.
    `vote` is how much the words of a document's neighbours count beside its own.
    """
    neighbourhood = Neighbourhood(vectors, k, seed)
    labels = neighbourhood.split(max(k, min(2 * k, len(vectors) // MIN_CLUSTER)))
    labels = settle(tfidf, neighbourhood, labels, vote).argmax(axis=1)
    scores = settle(tfidf, neighbourhood, merge(neighbourhood.vectors, labels, k), vote)
    return np.asarray(softmax(scores, axis=1), np.float32)


def merge(vectors: Matrix, labels: Indexes, k: int) -> Indexes:
    """Join clusters by Ward's rule until k are left."""
    members = one_hot(labels, labels.max() + 1)
    sums, sizes = members.T @ vectors, members.sum(axis=0)
    while len(sizes) > k:
        costs = euclidean_distances(sums / sizes[:, None], squared=True) / np.add.outer(1 / sizes, 1 / sizes)
        np.fill_diagonal(costs, np.inf)
        kept, joined = sorted(divmod(int(costs.argmin()), len(sizes)))
        renumbered = np.insert(np.arange(len(sizes) - 1), joined, kept)
        union = one_hot(renumbered, len(sizes) - 1).T
        labels, sums, sizes = renumbered[labels], union @ sums, union @ sizes
    return labels


def settle(tfidf: csr_array, neighbourhood: Neighbourhood, labels: Indexes, vote: float) -> NDArray[np.float64]:
    """Move each document to the cluster that its words and its neighbours' words fit best. Gives the last scores."""
    k = labels.max() + 1
    founders = neighbourhood.most_central(labels)
    for _ in range(ROUNDS):
        scores = held_out_scores(tfidf, labels, k)
        scores += vote * (neighbourhood.average @ scores)
        rivals = scores[founders].max(axis=1, where=~np.eye(k, dtype=bool), initial=scores.min())
        scores[founders, range(k)] = np.maximum(scores[founders, range(k)], rivals + 0.01)  # so no cluster empties
        labels = scores.argmax(axis=1)
    return scores


def held_out_scores(tfidf: csr_array, labels: Indexes, k: int) -> NDArray[np.float64]:
    """Naive Bayes log-likelihoods, each document's own words left out of its topic.

    Left in, a document's rare words would hold it wherever k-means put it.
    """
    size, terms = tfidf.shape
    mass = (tfidf.T @ one_hot(labels, k)).toarray() + SMOOTHING
    totals = mass.sum(axis=0)
    scores = np.asarray(tfidf @ np.log(mass / totals), float)
    rows = np.repeat(np.arange(size), np.diff(tfidf.indptr))
    lengths = tfidf.sum(axis=1)
    rest = np.maximum(mass[tfidf.indices, labels[rows]] - tfidf.data, SMOOTHING)
    rest_totals = np.maximum(totals[labels] - lengths, SMOOTHING * terms)
    scores[np.arange(size), labels] = np.bincount(rows, tfidf.data * np.log(rest), size) - lengths * np.log(rest_totals)
    return scores
