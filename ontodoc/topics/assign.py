"""A finished run, saved so that new papers get their topics without a new fit. NumPy is all that it loads."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from ontodoc.errors import LibraryError
from ontodoc.files import replacing
from ontodoc.topics.words import content_words, stems

VERSION = 1
SMOOTHING = 0.03  # of naive Bayes, in units of TF-IDF weight
MIN_WEIGHT = 0.2


@dataclass
class Assigner:
    """A naive Bayes classifier over word stems, which learns the topics that any method found."""

    stems: list[str]
    idf: NDArray[np.float32]
    log_likelihoods: NDArray[np.float32]  # a row per stem, a column per topic

    @cached_property
    def row(self) -> dict[str, int]:
        return {stem: row for row, stem in enumerate(self.stems)}

    def assign(self, text: str) -> dict[int, float]:
        """A text's topics, heaviest first. It has none if its words favour none."""
        counts = Counter(stems(content_words(text)))
        rows = np.array([self.row.get(stem, -1) for stem in counts], int)
        known = rows >= 0
        if not known.any():
            return {}
        # Unknown words add to the length, so a text about something else makes a weak case for every topic.
        tfidf = (1 + np.log(list(counts.values()))) * np.where(known, self.idf[rows], self.idf.max())
        scores = tfidf[known] @ self.log_likelihoods[rows[known]] / np.linalg.norm(tfidf)
        odds = np.exp(scores - scores.max())
        weights = odds / odds.sum()
        return main_topics(weights) if weights.max() >= clear_lead(len(weights)) else {}

    def save(self, path: Path) -> None:
        terms = np.frombuffer("\n".join(self.stems).encode(), np.uint8)
        with replacing(path) as stream:
            np.savez(stream, version=VERSION, stems=terms, idf=self.idf, log_likelihoods=self.log_likelihoods)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with path.open("rb") as stream, np.load(stream) as saved:
                if saved["version"] != VERSION:
                    raise ValueError("another version of OntoDoc wrote it")
                return cls(saved["stems"].tobytes().decode().split("\n"), saved["idf"], saved["log_likelihoods"])
        except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
            raise LibraryError(f"cannot read the topic model {path}: {error}") from error


def clear_lead(topics: int) -> float:
    """The weight that stands out from an even spread: the leader at least twice as likely as the average other."""
    return 2 / (topics + 1)


def main_topics(weights: NDArray[np.floating]) -> dict[int, float]:
    """The heaviest topic, then any other that is more than a trace."""
    least = max(MIN_WEIGHT, 1 / len(weights))
    first, *others = np.argsort(-weights, kind="stable")[:3].tolist()
    chosen = [first, *(topic for topic in others if weights[topic] >= least)]
    return {topic: round(float(weights[topic]), 3) for topic in chosen}
