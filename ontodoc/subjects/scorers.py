"""The two models, each of which gives every node of a tree a raw score. NumPy is all that they need."""

import numpy as np
from msgspec import Struct

from ontodoc.subjects.settings import Activation
from ontodoc.subjects.storage import Floats, Rows
from ontodoc.subjects.terms import Bags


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
    """One linear one-against-the-rest SVM per node, on TF-IDF."""

    weights: Rows
    bias: Floats

    def scores(self, bags: Bags) -> Floats:
        return bags.times(bags.tfidf, self.weights) + self.bias

    def contributions(self, bag: Bags, node: int) -> Floats:
        """What each term of one document adds to a node's score."""
        result: Floats = bag.tfidf * self.weights.take(bag.terms)[:, node]
        return result


class Network(Struct):
    """A neural bag of words: a weighted sum of word vectors, a hidden layer, and a logit per node."""

    importance: Floats | None
    vectors: Rows
    activation: Activation
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def scores(self, bags: Bags) -> Floats:
        return self._units(bags) @ self.output + self.output_bias

    def contributions(self, bag: Bags, node: int) -> Floats:
        """Each term's part of the document's vector, times the gradient of the node's score there."""
        gradient = self.hidden @ (slope(self._units(bag)[0], self.activation) * self.output[:, node])
        result: Floats = word_weights(bag, self.importance) * (self.vectors.take(bag.terms) @ gradient)
        return result

    def _units(self, bags: Bags) -> Floats:
        documents = bags.times(word_weights(bags, self.importance), self.vectors)
        return activate(documents @ self.hidden + self.hidden_bias, self.activation)
