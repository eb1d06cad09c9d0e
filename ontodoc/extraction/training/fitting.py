"""Fitting SVMs with the squared hinge loss. A label of 0 is unknown and takes no part."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from sklearn.cluster import KMeans
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from ontodoc.extraction.features import Floats
from ontodoc.extraction.svm import FeatureValues, Scorer, Svm, as_vectors, kernel

_NEWTON_STEPS = 25
_LINEAR_COST = 10.0
_GAUSSIAN_COST = 3.0
_WIDTH = 1.0  # the kernel's exponent between two typical lines
_VECTORS = 512
_LINEAR_SHARE = 0.3  # of the linear kernel that is added to the Gaussian one
_ADDED_VECTORS = 200
_CORRECTION_COST = 100.0
_RULED_OUT = -1.5
_KEEP = 1.0


def fit_sparse(rows: sparse.csr_matrix, labels: Floats) -> Floats:
    """Linear SVMs' weights, a column per label. The rows' first column must stand in for the bias."""
    weights = np.zeros((rows.shape[1], labels.shape[1]), dtype=np.float32)
    for column, signs in enumerate(labels.T):
        if signs.max() > 0 > signs.min():
            svm = LinearSVC(C=0.15, fit_intercept=False, dual=True, tol=0.05, random_state=0)
            weights[:, column] = svm.fit(rows[signs != 0], signs[signs != 0]).coef_[0]
    return weights


class Row(NamedTuple):
    features: FeatureValues
    label: bool
    source: str


def fit_scorer(rows: list[Row]) -> Scorer:
    """A linear SVM over the features that several sources show, so that it learns no one group's names."""
    sources = len({row.source for row in rows})
    spread = Counter(name for name, _ in {(name, row.source) for row in rows for name in row.features})
    shared = [
        row._replace(features={n: v for n, v in row.features.items() if spread[n] >= min(3, sources)}) for row in rows
    ]
    return _fit_named(LinearSVC(C=0.05, fit_intercept=False, random_state=0), shared)


def fit_logistic(rows: list[Row]) -> Scorer:
    return _fit_named(LogisticRegression(C=1.0, fit_intercept=False, max_iter=500), rows)


def _fit_named(estimator: LinearSVC | LogisticRegression, rows: list[Row]) -> Scorer:
    rows = [*rows, Row({"bias": 1}, True, ""), Row({"bias": 1}, False, "")]  # a prior, and both classes for certain
    matrix = (vectorizer := DictVectorizer()).fit_transform(
        [{n: float(v) for n, v in row.features.items()} for row in rows]
    )
    matrix.indices, matrix.indptr = (
        matrix.indices.astype(np.int32),
        matrix.indptr.astype(np.int32),
    )  # as liblinear needs
    weights = estimator.fit(matrix, [row.label for row in rows]).coef_[0]
    return Scorer({name: round(w, 4) for name, w in zip(vectorizer.feature_names_, weights.tolist(), strict=True) if w})


def fit_linear(rows: Floats, labels: Floats) -> Svm:
    svm = _unfitted(rows, labels)
    return svm._replace(linear=_solve(_with_bias(svm.standardize(rows)), labels, _LINEAR_COST))


class Trainer:
    """Fits SVMs to subsets of the same rows, which share one kernel matrix.

    The Gaussian SVM is a reduced-set one: its support vectors are a fixed number of typical hard lines.
    """

    def __init__(self, rows: Floats, labels: Floats, *, gaussian: bool) -> None:
        self._labels = labels
        svm = fit_linear(rows, labels)
        points = svm.standardize(rows)
        self._svm = svm._replace(vectors=_typical(points, labels, svm.margins(rows), _VECTORS)) if gaussian else svm
        self._whiten = _whitener(self._svm.vectors, self._svm.vectors[:0, :-1])
        self._points = np.hstack([kernel(points, self._svm.vectors) @ self._whiten, _LINEAR_SHARE * _with_bias(points)])

    def fit(self, subset: NDArray[np.bool_] | None = None) -> Svm:
        labels = self._labels if subset is None else self._labels * subset[:, None]
        kernel_part, linear = np.split(_solve(self._points, labels, _GAUSSIAN_COST), [len(self._whiten)])
        return self._svm._replace(linear=_LINEAR_SHARE * linear, weights=self._whiten @ kernel_part)


def correct(svm: Svm, rows: Floats, labels: Floats, keep: Floats) -> Svm:
    """Add support vectors that mend the SVM's errors on the rows and change as little as they can near `keep`."""
    points, margins = svm.standardize(rows), svm.margins(rows)
    vectors = _typical(points, labels, margins, _ADDED_VECTORS)
    whiten = _whitener(vectors, svm.standardize(keep))
    weights = whiten @ _solve(kernel(points, vectors) @ whiten, labels, _CORRECTION_COST, margins)
    return svm._replace(vectors=np.vstack([svm.vectors, vectors]), weights=np.vstack([svm.weights, weights]))


def correct_words(scorer: Scorer, rows: list[Row]) -> Scorer:
    """Rule out the words that were mistaken for a name more than once and never were one, such as a site's town."""
    in_names = {name for row in rows if row.label for name in row.features}
    mistakes = Counter(
        name for row in rows if not row.label and scorer.margin(row.features) > -0.5 for name in row.features
    )
    words = [
        name for name, count in mistakes.items() if count > 1 and name.startswith("word ") and name not in in_names
    ]
    return Scorer(scorer.weights | dict.fromkeys(words, _RULED_OUT))


def _typical(points: Floats, labels: Floats, margins: Floats, count: int) -> Floats:
    """Support vectors: the centres of the lines that are wrong or nearly so."""
    is_hard = ((labels * margins < 1) & (labels != 0)).any(axis=1)
    hard = np.unique(points[is_hard] if is_hard.any() else points, axis=0)
    if len(hard) > count:
        hard = KMeans(count, init="random", n_init=1, max_iter=3, random_state=0).fit(hard).cluster_centers_
    return as_vectors(hard)


def _whitener(vectors: Floats, keep: Floats) -> Floats:
    """The change of basis in which the plain norm is the kernel's, plus the squared change at `keep`."""
    at_keep = kernel(keep, vectors).astype(np.float64)
    penalty = kernel(vectors[:, :-1], vectors) + _KEEP * at_keep.T @ at_keep + 1e-3 * np.eye(len(vectors))
    return np.linalg.inv(np.linalg.cholesky(penalty).T).astype(np.float32)


def _unfitted(rows: Floats, labels: Floats) -> Svm:
    """Rare features are not blown up to the spread of the other features."""
    spread = rows.std(axis=0)
    scale = 1 / np.maximum(spread, 0.25)
    scale *= np.sqrt(_WIDTH / max(float(((spread * scale) ** 2).sum()), 1e-6))
    width, outputs = rows.shape[1] + 1, labels.shape[1]
    linear, vectors, weights = (np.zeros(shape, np.float32) for shape in ((width, outputs), (0, width), (0, outputs)))
    return Svm(rows.mean(axis=0), scale, linear, vectors, weights)


def _with_bias(points: Floats) -> Floats:
    return np.hstack([points, np.ones((len(points), 1), dtype=np.float32)])


def _solve(points: Floats, labels: Floats, cost: float, offsets: Floats | None = None) -> Floats:
    """A column of weights per label. `offsets` are margins that the weights add to."""
    columns = zip(labels.T, (np.zeros_like(labels) if offsets is None else offsets).T, strict=True)
    with threadpool_limits(1):  # on a busy machine, BLAS threads spin for minutes on these small systems
        return np.array([_newton(points, signs, cost, offset) for signs, offset in columns], dtype=np.float32).T


def _newton(points: Floats, signs: Floats, cost: float, offset: Floats) -> Floats:
    """Newton's method in the primal (Chapelle, 2007). Unlike liblinear it needs no copy of the dense rows."""
    weights = np.zeros(points.shape[1], dtype=np.float32)
    margins = offset
    active = (signs > 0) | ((signs < 0) & (np.arange(len(signs)) % (len(signs) // 4000 + 1) == 0))
    for step in range(_NEWTON_STEPS):
        inside = points[active]
        hessian = (inside.T @ inside).astype(np.float64) + np.eye(len(weights)) / cost
        target = linalg.cho_solve(linalg.cho_factor(hessian), inside.T @ (signs - offset)[active]).astype(np.float32)
        change, shift = target - weights, points @ target + offset - margins
        lengths = np.array([1.0] if step == 0 else [1, 0.7, 0.5, 0.3, 0.15, 0.05], dtype=np.float32)[:, None]
        slack = np.maximum(0, np.abs(signs) - signs * (margins + lengths * shift))
        length = lengths[(cost * (slack**2).sum(axis=1) + ((weights + lengths * change) ** 2).sum(axis=1)).argmin(), 0]
        weights, margins = weights + length * change, margins + length * shift
        previous, active = active, (signs * margins < 1) & (signs != 0)
        if (previous != active).sum() <= 0.02 * active.sum():
            break
    return weights
