"""What a topic run is asked for, and what it finds."""

from collections import Counter
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ontodoc.errors import InputError
from ontodoc.topics.options import (
    CUT,
    DEFAULT_METHOD,
    EXTRA_METHODS,
    MAX_TOPICS,
    METHODS,
    SENTENCE_MODEL,
    SPLADE_MODEL,
    Method,
)


class Settings(Struct, frozen=True, kw_only=True):
    """`k` is the number of topics, chosen from the data if None. `cut` is the share that "global-cut" drops.

    The models are names on the Hugging Face hub, or folders. `cache` is where their encodings are kept.
    """

    method: Method = DEFAULT_METHOD
    k: int | None = None
    seed: int = 0
    cut: float = CUT
    splade_model: str = SPLADE_MODEL
    sentence_model: str = SENTENCE_MODEL
    cache: Path | None = None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"there is no topic method {self.method!r}; choose from {', '.join(METHODS)}")
        if self.k is not None and not 2 <= self.k <= MAX_TOPICS:
            raise InputError(f"the number of topics must be from 2 to {MAX_TOPICS}, not {self.k}")
        if not 0 <= self.cut < 1:
            raise InputError(f"the share to cut must be at least 0 and under 1, not {self.cut}")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"the seed must be from 0 to {2**32 - 1}, not {self.seed}")

    @property
    def model(self) -> str | None:
        """The name of the transformer that the method uses. A run may be published, so a folder's path is left out."""
        if self.method not in EXTRA_METHODS:
            return None
        name = self.sentence_model if self.method == "embedding" else self.splade_model
        return Path(name).resolve().name if Path(name).is_dir() else name


class Topic(Struct, omit_defaults=True):
    """`size` counts the documents that have the topic, and `npmi` is the coherence of `words`."""

    name: str
    words: list[str]
    size: int
    npmi: float
    iri: str | None = None


class Run(Struct):
    """Topics, largest first. `weights` gives each document's topics by their index, heaviest first."""

    method: Method
    seed: int
    topics: list[Topic]
    weights: dict[str, dict[int, float]] = {}
    model: str | None = None
    cut: float | None = None
    iri: str | None = None  # of a run that a library keeps, like `time`
    time: str | None = None

    def with_weights(self, weights: dict[str, dict[int, float]]) -> "Run":
        """The same topics, sized by these documents."""
        sizes = Counter(topic for found in weights.values() for topic in found)
        topics = [replace(topic, size=sizes[position]) for position, topic in enumerate(self.topics)]
        return replace(self, topics=topics, weights=weights)

    @property
    def main_topics(self) -> dict[str, int]:
        return {name: next(iter(weights)) for name, weights in self.weights.items()}
