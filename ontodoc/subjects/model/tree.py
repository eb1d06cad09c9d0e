"""The concepts that a classifier knows, as a tree."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ontodoc.record import Subject
from ontodoc.subjects.model.storage import Indexes
from ontodoc.subjects.schemes import Area

Concepts = Mapping[str, Area]  # by CCS 1998 code, or else by IRI
LabelMatrix = NDArray[np.bool_]  # papers by nodes


def lineage(key: str, concepts: Concepts) -> list[str]:
    """A concept's ancestors from the top down, and itself."""
    keys = [key]
    while parent := concepts[keys[-1]].parent:
        keys.append(parent)
    return keys[::-1]


class Tree(Struct, dict=True):
    """Nodes are numbered, parents first. They are known by code or IRI, so a new edition cannot renumber them."""

    keys: list[str]
    labels: list[str]
    paths: list[list[int]]  # from the top down to each node

    @classmethod
    def of(cls, concepts: Concepts, keys: Iterable[str]) -> Self:
        """These concepts with their ancestors."""
        lineages = sorted(lineage(node, concepts) for node in {node for key in keys for node in lineage(key, concepts)})
        numbers = {path[-1]: number for number, path in enumerate(lineages)}
        paths = [[numbers[key] for key in path] for path in lineages]
        return cls(list(numbers), [concepts[key].label for key in numbers], paths)

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(self.keys)}

    @cached_property
    def depths(self) -> Indexes:
        return np.array([len(path) for path in self.paths])

    @cached_property
    def leaves(self) -> Indexes:
        inner = {node for path in self.paths for node in path[:-1]}
        return np.array([node for node in range(len(self)) if node not in inner])

    def cut(self, depth: int) -> Indexes:
        """Each node's ancestor at a depth; a shallower node stands for itself."""
        return self._cuts[min(depth, len(self._cuts)) - 1]

    @cached_property
    def _cuts(self) -> list[Indexes]:
        return [np.array([path[: level + 1][-1] for path in self.paths]) for level in range(self.depths.max())]

    def truth(self, papers: Collection[Iterable[str]]) -> LabelMatrix:
        """A paper belongs to its own concepts and to their ancestors."""
        truth = np.zeros((len(papers), len(self)), bool)
        for row, keys in zip(truth, papers, strict=True):
            row[[node for key in keys if key in self.numbers for node in self.paths[self.numbers[key]]]] = True
        return truth

    def subject(self, node: int, score: float) -> Subject:
        key = self.keys[node]
        code, iri = (None, key) if ":" in key else (key, None)
        return Subject(code, self.labels[node], round(score, 3), "predicted", iri)
