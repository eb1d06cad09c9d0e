"""Trained support vector machines, applied with NumPy alone. Each has one output per label."""

import math
from typing import NamedTuple

import numpy as np

from ontodoc.extraction.features import Floats

FeatureValues = dict[str, float]  # features by name


class Scorer(NamedTuple):
    """A linear model over named features."""

    weights: dict[str, float]

    def margin(self, features: FeatureValues) -> float:
        weight = self.weights.get
        return sum([weight(name, 0) * value for name, value in features.items()])

    def probability(self, features: FeatureValues) -> float:
        return 1 / (1 + math.exp(-self.margin(features)))


class Svm(NamedTuple):
    """A linear part, plus a Gaussian part over support vectors, of which a linear SVM has none."""

    mean: Floats
    scale: Floats  # takes in the kernel's width
    linear: Floats  # a row per feature, then the bias
    vectors: Floats
    weights: Floats  # a row per support vector

    def standardize(self, rows: Floats) -> Floats:
        return (rows - self.mean) * self.scale

    def margins(self, rows: Floats) -> Floats:
        points = self.standardize(rows)
        margins: Floats = points @ self.linear[:-1] + self.linear[-1]
        if len(self.vectors):
            margins += kernel(points, self.vectors) @ self.weights
        return margins


def kernel(points: Floats, vectors: Floats) -> Floats:
    """The Gaussian exp(-|p - v|² / 2) for each pair. A vector's last number is its own -|v|² / 2."""
    exponents: Floats = points @ vectors[:, :-1].T
    exponents += vectors[:, -1]
    exponents -= 0.5 * np.einsum("ij,ij->i", points, points)[:, None]
    np.exp(exponents, out=exponents)
    return exponents


def as_vectors(points: Floats) -> Floats:
    return np.hstack([points, -0.5 * (points * points).sum(axis=1, keepdims=True)])
