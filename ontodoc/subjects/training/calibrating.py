"""Fitting the fusion and the calibration to scores of papers that the models have not seen."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from ontodoc.subjects.model.calibration import Calibration, Fusion
from ontodoc.subjects.model.scorers import sigmoid
from ontodoc.subjects.model.storage import Floats
from ontodoc.subjects.model.tree import LabelMatrix, Tree

CONTENDERS = 10
HOPELESS = -2.0  # log-odds; the many nodes below would bend the curve where decisions are made
PRIOR = 1.0  # how firmly a handful of papers is kept from moving the coefficients
MIN_SLOPE = 0.01  # so that a higher score is always the likelier


def fuse(tree: Tree, scores: Sequence[Floats], truth: LabelMatrix) -> Fusion:
    contenders = _contenders(scores)
    *weights, bias = _logistic([part[contenders] for part in scores], truth[contenders])
    return Fusion(tree, weights, bias)


def calibrate(fusion: Fusion, scores: Sequence[Floats], truth: LabelMatrix, short: NDArray[np.bool_]) -> Calibration:
    """All leaves share a curve, so that calibration keeps their order. Inner nodes have one per level."""
    tree, evidence = fusion.tree, fusion.evidence(scores)
    groups = tree.depths.copy()
    groups[tree.leaves] = 0
    slopes, intercepts = np.empty((2, 2, len(tree)), np.float32)
    for row, papers in enumerate((~short, short)):
        for group in np.unique(groups):
            nodes = groups == group
            cells = np.outer(papers, nodes) & (evidence > HOPELESS)
            slopes[row, nodes], intercepts[row, nodes] = _logistic([evidence[cells]], truth[cells])
    return Calibration(fusion, slopes, intercepts)


def _contenders(scores: Sequence[Floats]) -> LabelMatrix:
    """The nodes that some model ranks high. Fitted to all, the fusion would favour the best judge of losers."""
    last = min(CONTENDERS, scores[0].shape[1])
    result: LabelMatrix = np.any([part >= np.partition(part, -last, axis=1)[:, [-last]] for part in scores], axis=0)
    return result


def _logistic(columns: list[Floats], outcomes: LabelMatrix) -> list[float]:
    """Positive weights and a bias. With few outcomes, or none, they stay near the mean of the columns."""
    inputs = np.array([*columns, np.ones(len(outcomes))])
    start = np.array([1 / len(columns)] * len(columns) + [0])

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        logits, moved = coefficients @ inputs, coefficients - start
        value = np.logaddexp(0, logits).sum() - logits[outcomes].sum() + PRIOR * moved @ moved / 2
        return value, inputs @ (sigmoid(logits) - outcomes) + PRIOR * moved

    bounds = [(MIN_SLOPE, None)] * len(columns) + [(None, None)]
    return [float(value) for value in minimize(loss, start, jac=True, bounds=bounds, tol=1e-6).x]
