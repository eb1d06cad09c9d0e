"""The one sequence labeller: a linear-chain CRF that gives each item of a sequence a label."""

import tempfile
import threading
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from ontodoc.errors import InputError
from ontodoc.files import replacing

Item = Sequence[str] | Sequence[bytes] | Mapping[str, float]  # an item's features: their names, or names with weights
Example = tuple[Sequence[Item], Sequence[str]]  # a sequence and its labels


class Labeller:
    """A model file, read on first use. Raise `version` when the features change, and older files are refused."""

    def __init__(self, path: Path, version: int) -> None:
        self.path = path
        self._signature = f"ontodoc labeller {version}\n".encode()
        self._lock = threading.Lock()  # a tagger remembers the sequence that it was last given

    def tag(self, items: Sequence[Item]) -> list[str]:
        with self._lock:
            return list(self._tagger.tag(items)) if items else []

    def tag_with_probabilities(self, items: Sequence[Item]) -> list[tuple[str, float]]:
        """The likeliest labels, each with its marginal probability."""
        with self._lock:
            labels = self._tagger.tag(items) if items else []
            return [(label, self._tagger.marginal(label, index)) for index, label in enumerate(labels)]

    def train(self, examples: Iterable[Example], *, l1: float = 0.1, l2: float = 0.05, iterations: int = 100) -> None:
        """Fit by L-BFGS and replace the file. A larger `l1` drops more features, and so makes a smaller file."""
        import pycrfsuite

        settings = {"c1": l1, "c2": l2, "max_iterations": iterations, "feature.possible_transitions": True}
        trainer = pycrfsuite.Trainer("lbfgs", settings, verbose=False)
        for items, labels in examples:
            if items:
                trainer.append(items, labels)
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(str(weights := Path(folder, "weights")))
            with replacing(self.path) as stream:
                stream.write(self._signature + zlib.compress(weights.read_bytes(), 9))
        self.__dict__.pop("_tagger", None)

    @cached_property
    def _tagger(self) -> Any:
        import pycrfsuite

        try:
            stored = self.path.read_bytes()
            if not stored.startswith(self._signature):
                raise ValueError(self.path)
            self._weights = zlib.decompress(stored[len(self._signature) :])  # the tagger reads them in place
        except (OSError, ValueError, zlib.error) as error:
            raise InputError(
                f"{self.path} is not a model that this version of OntoDoc can use: train it again"
            ) from error
        tagger = pycrfsuite.Tagger()
        tagger.open_inmemory(self._weights)
        return tagger


def runs(labels: Iterable[str]) -> Iterator[tuple[str, int, int]]:
    """Each run of one label, with its start and its end."""
    start = 0
    for label, run in groupby(labels):
        end = start + len(list(run))
        yield label, start, end
        start = end
