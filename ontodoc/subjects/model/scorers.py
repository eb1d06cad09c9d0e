"""The two models, each of which gives every node of a tree a raw score. NumPy is all that they need."""

from itertools import pairwise

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ontodoc.subjects.model.storage import Floats, QuantizedMatrix
from ontodoc.subjects.model.terms import Bags
from ontodoc.subjects.settings import Activation


def sigmoid(values: Floats) -> Floats:
    result: Floats = 1 / (1 + np.exp(np.minimum(-values, 80)))
    return result


def activate(values: Floats, activation: Activation) -> Floats:
    return np.maximum(values, 0) if activation == "relu" else sigmoid(values)


def slope(activated: Floats, activation: Activation) -> Floats:
    return np.sign(activated) if activation == "relu" else activated * (1 - activated)


def word_weights(bags: Bags, importance: Floats | None) -> Floats:
    """Each word's share of its document's vector: I(w) / Σ I(w), or its TF-IDF where there is no I."""
    if importance is None:
        return bags.tfidf
    weights = bags.counts * importance[bags.terms]
    return weights / bags.totals(weights)


class Svm(Struct):
    """One linear one-against-the-rest SVM per node, on TF-IDF. Only the weights that matter are kept, term by term."""

    starts: NDArray[np.int32]
    nodes: NDArray[np.int16]
    weights: NDArray[np.int8]
    scales: Floats  # by node
    bias: Floats

    def scores(self, bags: Bags) -> Floats:
        starts = self.starts[bags.terms]
        lengths = self.starts[bags.terms + 1] - starts
        shifts = starts - (lengths.cumsum() - lengths)
        sums = np.empty((bags.size, len(self.bias)), np.float32)
        done = 0
        for total, (first, last) in zip(sums, pairwise(bags.starts().tolist()), strict=True):
            entries = shifts[first:last].repeat(lengths[first:last])
            entries += np.arange(done, done := done + len(entries))
            products = bags.tfidf[first:last].repeat(lengths[first:last]) * self.weights.take(entries)
            total[:] = np.bincount(self.nodes.take(entries), products, len(total))
        return sums * self.scales + self.bias

    def contributions(self, bag: Bags, node: int) -> Floats:
        """What each term of one document adds to a node's score."""
        rows = (slice(*self.starts[term : term + 2]) for term in bag.terms)
        weights = np.array([self.weights[row][self.nodes[row] == node].sum() for row in rows], np.float32)
        result: Floats = bag.tfidf * weights * self.scales[node]
        return result


class Network(Struct):
    """A neural bag of words: a weighted sum of word vectors, a hidden layer, and a logit per node."""

    rows: NDArray[np.int16]  # of each term's vector, or -1
    importance: Floats | None
    vectors: QuantizedMatrix
    activation: Activation
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def scores(self, bags: Bags) -> Floats:
        return self._units(bags.renumbered(self.rows)) @ self.output + self.output_bias

    def contributions(self, bag: Bags, node: int) -> Floats:
        """Each term's part of the document's vector, times the gradient of the node's score there."""
        known = bag.renumbered(self.rows)
        gradient = self.hidden @ (slope(self._units(known)[0], self.activation) * self.output[:, node])
        shares = np.zeros_like(bag.tfidf)
        shares[self.rows[bag.terms] >= 0] = word_weights(known, self.importance) * (
            self.vectors.take(known.terms) @ gradient
        )
        return shares

    def _units(self, bags: Bags) -> Floats:
        documents = bags.times(word_weights(bags, self.importance), self.vectors)
        return activate(documents @ self.hidden + self.hidden_bias, self.activation)
