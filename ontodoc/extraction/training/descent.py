"""Fitting a network by gradient descent (Adam), to the summed chance of the answers that count as right."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontodoc.extraction.features import Floats
from ontodoc.extraction.network import HIDDEN, Network, Question

_BATCH, _STEPS, _EPOCHS = 32, 400, 14  # at least so many steps and epochs
_RATE, _DECAY = 0.02, 0.15
_DROPOUT = 0.35  # of features, so that no one cue carries an answer
_LEAST_SOURCES = 3


class Lesson(NamedTuple):
    """`right` has a row per option and a column per class, then one for none of them."""

    question: Question
    right: NDArray[np.bool_]
    source: str
    weight: float = 1.0


def fit_network(lessons: list[Lesson], start: Network | None = None) -> Network:
    """From scratch, or onwards from `start`, towards whose weights the new ones then decay."""
    rng = np.random.default_rng(0)
    outputs = lessons[0].right.shape[1] - 1
    rows = _feature_rows(lessons, start)
    anchor = np.zeros((len(rows) + 1, outputs + HIDDEN), dtype=np.float32)
    if start:
        anchor[: len(start.weights)] = start.weights
        weights, hidden = anchor.copy(), start.hidden.copy()
    else:
        weights = np.array(rng.normal(0, 0.03, anchor.shape), dtype=np.float32)
        hidden = rng.normal(0, 0.2, (HIDDEN, outputs)).astype(np.float32)
    encoded = [_encode(lesson, rows) for lesson in lessons]
    steps = _STEPS // 4 if start else max(_STEPS, _EPOCHS * len(lessons) // _BATCH)
    shares = np.array([lesson.weight for lesson in lessons])
    batches = rng.choice(len(lessons), (steps, _BATCH), p=shares / shares.sum())
    optimizers = _Adam(weights), _Adam(hidden)
    for step, batch in enumerate(batches):
        rate = _RATE * (1 - step / steps)
        of_weights, of_hidden = _gradients([encoded[i] for i in batch], weights, hidden, rng)
        weights -= rate * (optimizers[0].step(of_weights) + _DECAY * (weights - anchor))
        hidden -= 0 if start else rate * (optimizers[1].step(of_hidden) + _DECAY * hidden)
    return Network(rows, weights, hidden, start.calibration if start else (1.0, 0.0))


class _Adam:
    def __init__(self, like: Floats) -> None:
        self._mean, self._square, self._count = np.zeros_like(like), np.zeros_like(like), 0

    def step(self, gradient: Floats) -> Floats:
        """The large epsilon keeps rare features from moving as fast as common ones."""
        self._count += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += max(0.01, 1 / self._count) * (gradient * gradient - self._square)
        step: Floats = np.divide(self._mean, np.sqrt(self._square) + 0.01, dtype=np.float32)
        return step


def _feature_rows(lessons: list[Lesson], start: Network | None) -> dict[str, int]:
    """Only features that several sources show, so that no one publisher's words are learned. A library may."""
    seen: set[tuple[str, str]] = set()
    for number, (question, _, source, _) in enumerate(lessons):
        names = {name for option in question.options for name in option.features}.union(question.shared)
        seen.update((name, str(number) if start else source) for name in names)
    rows = dict(start.rows) if start else {}
    for name, count in sorted(Counter(name for name, _ in seen).items()):
        if count >= _LEAST_SOURCES:
            rows.setdefault(name, len(rows) + 1)
    return rows


class _Encoded(NamedTuple):
    features: NDArray[np.int32]
    lengths: NDArray[np.intp]  # of each option's features
    groups: NDArray[np.intp]  # how many options compete in each choice
    right: NDArray[np.bool_]


def _encode(lesson: Lesson, rows: dict[str, int]) -> _Encoded:
    question = lesson.question
    shared = [0, 0, *filter(None, map(rows.get, question.shared))]
    numbers = [[*shared, *filter(None, map(rows.get, option.features))] for option in question.options]
    groups = [1] * len(numbers) if question.classes else [len(numbers)]
    return _Encoded(
        np.concatenate(numbers, dtype=np.int32), np.array(list(map(len, numbers))), np.array(groups), lesson.right
    )


def _gradients(
    batch: list[_Encoded], weights: Floats, hidden: Floats, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    features, lengths, groups, right = (np.concatenate(part) for part in zip(*batch, strict=True))
    # A feature is dropped from all the options of a question or from none, or dropping would tell them apart.
    kept = (rng.random((len(batch), len(weights)), dtype=np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)
    kept[:, 0] = 1
    values = kept[np.repeat(np.arange(len(batch)), [len(one.features) for one in batch]), features]
    matrix = sparse.csr_matrix((values, features, np.append(0, lengths.cumsum())), (len(lengths), len(weights)))
    outputs, starts = hidden.shape[1], groups.cumsum() - groups
    sums = matrix @ weights
    units = np.maximum(sums[:, outputs:], 0)
    odds = np.exp((sums[:, :outputs] + units @ hidden).clip(-40, 40))

    def shares(of: Floats, none: NDArray[np.bool_] | int) -> Floats:
        totals = np.repeat(np.add.reduceat(of.sum(axis=1), starts) + none, groups)
        return np.array(of / totals[:, None], dtype=np.float32)

    error = ((shares(odds, 1) - shares(odds * right[:, :-1], right[starts, -1])) / len(batch)).astype(np.float32)
    return matrix.T @ np.hstack([error, (error @ hidden.T) * (units > 0)]), units.T @ error
