"""Whether a text is English writing about computing at all. ACM's tree has a place for nothing else."""

import math
from functools import cached_property
from itertools import repeat

from msgspec import Struct

from ontodoc.subjects.model.storage import Floats
from ontodoc.subjects.model.terms import Stems

DAMPING = 8  # stems; a few words settle less than many
CORE_AREAS = "BCDEFG"  # hardware to mathematics; papers of other fields pass for H, I, J and K, but seldom for these
CORE_WEIGHT, CORE_BIAS = 4.0, -0.5


class Gate(Struct, dict=True):
    """A logistic model of the mean of the stems' weights."""

    stems: list[str]
    weights: Floats
    unknown: float  # the weight of any other stem
    bias: float

    @cached_property
    def _weights(self) -> dict[str, float]:
        return dict(zip(self.stems, self.weights.tolist(), strict=True))

    def log_odds(self, document: Stems) -> float:
        return self.bias + sum(map(self._weights.get, document, repeat(self.unknown))) / (len(document) + DAMPING)

    def chance(self, document: Stems, core: float) -> float:
        """`core` is the classifier's best chance for one of the core areas."""
        return 1 / (1 + math.exp(-self.log_odds(document) - CORE_WEIGHT * core - CORE_BIAS))
