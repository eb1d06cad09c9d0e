"""From the models' raw scores to the chance that a paper's authors would name a node, or something under it."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ontodoc.subjects.model.scorers import sigmoid
from ontodoc.subjects.model.storage import Floats
from ontodoc.subjects.model.terms import Stems
from ontodoc.subjects.model.tree import Tree

ANCESTOR_WEIGHT = 0.3
SHORT = 36  # stems; a title alone gives bolder scores than it deserves, so short texts are calibrated apart


def are_short(documents: Sequence[Stems]) -> NDArray[np.bool_]:
    return np.array([len(document) < SHORT for document in documents])


class Fusion(Struct):
    """A weighted sum of the models' scores, in which each node is helped by its ancestors."""

    tree: Tree
    weights: list[float]
    bias: float

    def evidence(self, scores: Sequence[Floats]) -> Floats:
        """The log-odds of the weighted geometric mean of a node's own chance and its two highest ancestors'."""
        fused = sum((weight * part for weight, part in zip(self.weights, scores, strict=True)), np.float32(self.bias))
        own = np.log(sigmoid(np.asarray(fused)))
        top, second = self.tree.cut(1), self.tree.cut(2)
        mean = (own + ANCESTOR_WEIGHT * (own.take(top, axis=1) + own.take(second, axis=1))) / (1 + 2 * ANCESTOR_WEIGHT)
        result: Floats = mean - np.log(1.000001 - np.exp(mean))
        return result


class Calibration(Struct):
    """Platt scaling. Row 0 of each array is for abstracts, and row 1 for short texts."""

    fusion: Fusion
    slopes: Floats
    intercepts: Floats

    def chances(self, scores: Sequence[Floats], short: NDArray[np.bool_]) -> Floats:
        rows = short.astype(int)
        return sigmoid(self.fusion.evidence(scores) * self.slopes[rows] + self.intercepts[rows])
