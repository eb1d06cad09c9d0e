"""Fitting one SVM per node."""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from ontodoc.subjects.storage import Floats
from ontodoc.subjects.tree import Tree, Truth

COST = 0.3
UNSPECIFIED = 0.01  # the weight of a paper filed under "H.3" as evidence against H.3.3
NEVER = 2.0  # the margin of a node that all papers have, or none


def fit_svms(features: csr_matrix, truth: Truth, tree: Tree) -> tuple[Floats, Floats]:
    """Weights (features by nodes) and biases. A paper with many subjects counts for less than one with few."""
    features = features.astype(np.float64)
    weights = np.zeros((features.shape[1], len(tree)), np.float32)
    bias = np.where(truth.all(axis=0), NEVER, -NEVER).astype(np.float32)
    counts = truth.sum(axis=1) / tree.depths.max()
    paper_weights = 1 / np.sqrt(counts.clip(min=1))
    stops = _stops(truth, tree)
    for node in np.flatnonzero(truth.any(axis=0) & ~truth.all(axis=0)):
        vague = stops[:, tree.paths[node][:-1]].any(axis=1)
        svm = LinearSVC(C=COST, tol=0.1, dual=True, random_state=0)
        svm.fit(features, truth[:, node], sample_weight=paper_weights * np.where(vague, UNSPECIFIED, 1))
        weights[:, node], bias[node] = svm.coef_[0], svm.intercept_[0]
    return weights, bias


def _stops(truth: Truth, tree: Tree) -> Truth:
    """The nodes that a paper has without any of their children."""
    stops = truth.copy()
    for node, path in enumerate(tree.paths):
        if len(path) > 1:
            stops[:, path[-2]] &= ~truth[:, node]
    return stops
