"""Fitting SVMs with the squared hinge loss. A label of 0 is unknown and takes no part."""

import numpy as np
from scipy import linalg, sparse
from sklearn.cluster import KMeans
from sklearn.svm import LinearSVC

from ontodoc.extraction.features import Floats
from ontodoc.extraction.svm import Svm, as_vectors, gaussian

_NEWTON_STEPS = 25
_LINEAR_COST = 10.0
_GAUSSIAN_COST = 3.0
_WIDTH = 1.0  # the kernel's exponent between two typical lines
_VECTORS = 900


def fit_sparse(rows: sparse.csr_matrix, labels: Floats) -> Floats:
    """Linear SVMs' weights, a column per label. The rows' first column must stand in for the bias."""
    weights = np.zeros((rows.shape[1], labels.shape[1]), dtype=np.float32)
    for column, signs in enumerate(labels.T):
        if signs.max() > 0 > signs.min():
            svm = LinearSVC(C=0.15, fit_intercept=False, dual=True, tol=0.05, random_state=0)
            weights[:, column] = svm.fit(rows[signs != 0], signs[signs != 0]).coef_[0]
    return weights


def fit_linear(rows: Floats, labels: Floats) -> Svm:
    svm = _unfitted(rows, labels)
    return svm._replace(linear=_solve(_with_bias(svm.standardize(rows)), labels, _LINEAR_COST))


def fit_gaussian(rows: Floats, labels: Floats) -> Svm:
    """A reduced-set SVM: its support vectors are a fixed number of typical hard lines, which bounds its cost."""
    svm = fit_linear(rows, labels)
    points = svm.standardize(rows)
    hard = points[((labels * svm.margins(rows) < 0.8) & (labels != 0)).any(axis=1)]
    hard = np.unique(hard if len(hard) > _VECTORS else points, axis=0)
    centres = KMeans(min(_VECTORS, len(hard)), init="random", max_iter=3, random_state=0).fit(hard).cluster_centers_
    return _refit(svm, points, labels, as_vectors(centres), _GAUSSIAN_COST)


def _refit(svm: Svm, points: Floats, labels: Floats, vectors: Floats, cost: float) -> Svm:
    among = gaussian(vectors[:, :-1], vectors).astype(np.float64) + 1e-3 * np.eye(len(vectors))
    whiten = linalg.inv(linalg.cholesky(among)).astype(np.float32)  # so that the kernel's norm is the plain one
    weights = _solve(np.hstack([gaussian(points, vectors) @ whiten, 0.3 * _with_bias(points)]), labels, cost)
    return svm._replace(linear=0.3 * weights[len(vectors) :], vectors=vectors, weights=whiten @ weights[: len(vectors)])


def _unfitted(rows: Floats, labels: Floats) -> Svm:
    """Rare signs are not blown up to the spread of the other features."""
    spread = rows.std(axis=0)
    scale = 1 / np.maximum(spread, 0.25)
    scale *= np.sqrt(_WIDTH / max(float(((spread * scale) ** 2).sum()), 1e-6))
    width, outputs = rows.shape[1] + 1, labels.shape[1]
    linear, vectors, weights = (np.zeros(shape, np.float32) for shape in ((width, outputs), (0, width), (0, outputs)))
    return Svm(rows.mean(axis=0), scale, linear, vectors, weights)


def _with_bias(points: Floats) -> Floats:
    return np.hstack([points, np.ones((len(points), 1), dtype=np.float32)])


def _solve(points: Floats, labels: Floats, cost: float) -> Floats:
    return np.array([_newton(points, signs, cost) for signs in labels.T], dtype=np.float32).T


def _newton(points: Floats, signs: Floats, cost: float) -> Floats:
    """Newton's method in the primal (Chapelle, 2007). Unlike liblinear it needs no copy of the dense rows."""
    weights = np.zeros(points.shape[1], dtype=np.float32)
    margins = np.zeros(len(points), dtype=np.float32)
    active = (signs > 0) | ((signs < 0) & (np.arange(len(signs)) % (len(signs) // 4000 + 1) == 0))
    for step in range(_NEWTON_STEPS):
        inside = points[active]
        hessian = (inside.T @ inside).astype(np.float64) + np.eye(len(weights)) / cost
        target = linalg.cho_solve(linalg.cho_factor(hessian), inside.T @ signs[active]).astype(np.float32)
        change, shift = target - weights, points @ target - margins
        lengths = np.array([1.0] if step == 0 else [1, 0.7, 0.5, 0.3, 0.15, 0.05], dtype=np.float32)[:, None]
        slack = np.maximum(0, np.abs(signs) - signs * (margins + lengths * shift))
        length = lengths[(cost * (slack**2).sum(axis=1) + ((weights + lengths * change) ** 2).sum(axis=1)).argmin(), 0]
        weights, margins = weights + length * change, margins + length * shift
        previous, active = active, (signs * margins < 1) & (signs != 0)
        if (previous != active).sum() <= 0.02 * active.sum():
            break
    return weights
