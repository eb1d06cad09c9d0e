"""Fitting one SVM per node."""

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.svm import LinearSVC

from ontodoc.subjects.model.scorers import Svm
from ontodoc.subjects.model.storage import Floats
from ontodoc.subjects.model.tree import LabelMatrix, Tree

COST = 0.5
NEGLIGIBLE = 0.005
MAX_WEIGHTS = 2_000_000
UNSPECIFIED = 0.01  # the weight of a paper filed under "H.3" as evidence against H.3.3
USUAL_SHARE, RARITY = 0.2, 0.3  # a node's papers weigh (USUAL_SHARE / their share of all papers) ** RARITY
NEVER = 2.0  # the margin of a node that all papers have, or none


def fit_svms(features: csr_matrix, truth: LabelMatrix, tree: Tree) -> tuple[csr_matrix, Floats]:
    """Weights (features by nodes) and biases. A paper with many subjects is weaker evidence for each of them."""
    features = features.astype(np.float64)
    weights = [csr_matrix((1, features.shape[1]), dtype=np.float32)] * len(tree)
    bias = np.where(truth.all(axis=0), NEVER, -NEVER).astype(np.float32)
    counts = truth.sum(axis=1) / tree.depths.max()
    paper_weights = 1 / np.sqrt(counts.clip(min=1))
    stops = _stops(truth, tree)
    for node in np.flatnonzero(truth.any(axis=0) & ~truth.all(axis=0)):
        vague = stops[:, tree.paths[node][:-1]].any(axis=1)
        has = truth[:, node]
        evidence = np.where(has, paper_weights * (USUAL_SHARE / has.mean()) ** RARITY, np.where(vague, UNSPECIFIED, 1))
        svm = LinearSVC(C=COST, tol=0.3, dual=True, random_state=0).fit(features, has, sample_weight=evidence)
        weights[node] = csr_matrix(svm.coef_ * (np.abs(svm.coef_) > NEGLIGIBLE), dtype=np.float32)
        bias[node] = svm.intercept_[0]
    return vstack(weights).T.tocsr(), bias


def packed(weights: csr_matrix, bias: Floats) -> Svm:
    """The largest weights, in a byte each."""
    weights = weights.copy()
    sizes = np.abs(weights.data)
    if len(sizes) > MAX_WEIGHTS:
        weights.data[sizes < np.partition(sizes, -MAX_WEIGHTS)[-MAX_WEIGHTS]] = 0
        weights.eliminate_zeros()
    scales = abs(weights).max(axis=0).toarray()[0] / 127
    values = np.rint(weights.data / scales[weights.indices]).astype(np.int8)
    return Svm(weights.indptr.astype(np.int32), weights.indices.astype(np.int16), values, scales, bias)


def _stops(truth: LabelMatrix, tree: Tree) -> LabelMatrix:
    """The nodes that a paper has without any of their children."""
    stops = truth.copy()
    for node, path in enumerate(tree.paths):
        if len(path) > 1:
            stops[:, path[-2]] &= ~truth[:, node]
    return stops
