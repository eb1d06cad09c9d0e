"""A small neural network over named features, which chooses among options or classifies them."""

import math
from bisect import bisect
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ontodoc.extraction.features import Floats
from ontodoc.record import Box

SHIPPED = Path(__file__).with_name("shipped.npz")
VERSION = 1  # raise it when the features change: a library's older networks then give way to the shipped ones
HIDDEN = 24  # units
_SURE = 1e-4


class Option(NamedTuple):
    """A value that a field may have. Options with the same `key` say the same, and so add their chances."""

    value: Any
    key: str
    features: list[str]
    boxes: Callable[[], list[Box]] = list  # asked only of the option that is chosen


class Question(NamedTuple):
    """With `classes`, each option is of one of them or of none. Without, one of the options is right, or none."""

    options: list[Option]
    shared: list[str]  # features of every option
    classes: tuple[str, ...] = ()


class Network(NamedTuple):
    """`weights` has a row per feature: a column per output, then one per hidden unit. Row 0 is for unknown features."""

    rows: dict[str, int]
    weights: Floats
    hidden: Floats  # a row per hidden unit and a column per output
    calibration: tuple[float, float] = (1.0, 0.0)  # slope and intercept, on the log odds of an answer

    def chances(self, question: Question) -> Floats:
        """A row per option and a column per class. What is missing from 1 is the chance of none."""
        row, outputs = self.rows.get, self.hidden.shape[1]
        if not question.options:
            return np.zeros((0, outputs), dtype=np.float32)
        numbers: list[int] = []
        starts = []
        for features in [*(option.features for option in question.options), question.shared]:
            starts.append(len(numbers))
            numbers += [0, *filter(None, map(row, features))]
        sums = np.add.reduceat(self.weights.take(numbers, axis=0), starts)
        sums = sums[:-1] + sums[-1]
        odds: Floats = np.exp(np.minimum(sums[:, :outputs] + np.maximum(sums[:, outputs:], 0) @ self.hidden, 60))
        odds /= 1 + (odds.sum(axis=1, keepdims=True) if question.classes else odds.sum())
        return odds

    def confidence(self, chance: float) -> float:
        slope, intercept = self.calibration
        return 1 / (1 + math.exp(-slope * log_odds(chance) - intercept))


def log_odds(chance: float) -> float:
    chance = min(max(chance, _SURE), 1 - _SURE)
    return math.log(chance / (1 - chance))


def steps(name: str, value: float, edges: tuple[float, ...]) -> list[str]:
    """A number as features: one for each edge that it reaches, so that near values share most of them."""
    return _step_names(name, edges)[: bisect(edges, value)]


@cache
def _step_names(name: str, edges: tuple[float, ...]) -> list[str]:
    return [f"{name}>{edge}" for edge in edges]


def network_arrays(networks: dict[str, Network]) -> dict[str, Any]:
    """As they are stored, with each weight in a byte."""
    arrays: dict[str, Any] = {"networks": np.array(list(networks)), "networks version": VERSION}
    for name, network in networks.items():
        unit = float(np.abs(network.weights).max()) / 127
        arrays |= {
            f"{name} features": np.frombuffer("\0".join(network.rows).encode("utf-8", "replace"), dtype=np.uint8),
            f"{name} weights": np.round(network.weights / unit).astype(np.int8),
            f"{name} numbers": np.array([unit, *network.calibration, *network.hidden.flat], dtype=np.float32),
        }
    return arrays


def networks_in(arrays: Mapping[str, Any]) -> dict[str, Network]:
    networks = {}
    for name in arrays["networks"].tolist() if arrays.get("networks version") == VERSION else ():
        features, numbers = arrays[f"{name} features"].tobytes().decode().split("\0"), arrays[f"{name} numbers"]
        rows = dict(zip(features, range(1, len(features) + 1), strict=True))
        weights, hidden = arrays[f"{name} weights"] * numbers[0], numbers[3:].reshape(HIDDEN, -1)
        networks[name] = Network(rows, weights, hidden, (numbers.item(1), numbers.item(2)))
    return networks


@cache
def shipped_networks() -> dict[str, Network]:
    with np.load(SHIPPED) as arrays:
        return networks_in(arrays)
