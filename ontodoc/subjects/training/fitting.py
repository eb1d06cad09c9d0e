"""From papers with known subjects to a calibrated classifier."""

import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self, get_args

import numpy as np

from ontodoc.record import Record
from ontodoc.subjects.model.calibration import Calibration, Fusion, are_short
from ontodoc.subjects.model.classifier import Scorers, text_of
from ontodoc.subjects.model.scorers import Svm
from ontodoc.subjects.model.storage import Floats
from ontodoc.subjects.model.terms import Stems, Vocabulary
from ontodoc.subjects.model.tree import Concepts, Tree
from ontodoc.subjects.settings import Method
from ontodoc.subjects.training.calibrating import calibrate, fuse
from ontodoc.subjects.training.svm import fit_svms, packed
from ontodoc.subjects.words import stems

FOLDS = 5
ENOUGH = 2000  # unseen papers to calibrate on


class Example(NamedTuple):
    """A text and its concepts' keys."""

    document: Stems
    title: Stems
    keys: Sequence[str]

    @classmethod
    def of(cls, record: Record, keys: Sequence[str]) -> Self:
        return cls(stems(text_of(record)), stems(record.title or "") * 2, keys)


Learner = Callable[[Sequence[Example]], Scorers]


def descriptions(concepts: Concepts, tree: Tree) -> list[Example]:
    """Each concept's own words as one more example, which for a rare concept may be the best that it has."""
    examples = []
    for key, path in zip(tree.keys, tree.paths, strict=True):
        document = stems(" ".join([*(tree.labels[node] for node in path[-2:]), *concepts[key].descriptors]))
        examples.append(Example(document, document, [key]))
    return examples


def fit_svm(vocabulary: Vocabulary, examples: Sequence[Example], tree: Tree) -> Svm:
    bags = vocabulary.bags([example.document for example in examples])
    truth = tree.truth([example.keys for example in examples])
    return packed(*fit_svms(bags.matrix(bags.tfidf, len(vocabulary)), truth, tree))


def folds(examples: Sequence[Example], count: int) -> list[tuple[list[Example], list[Example]]]:
    """Training and test papers. Dealing them out by concept spreads a rare one over the folds."""
    dealt = sorted(examples, key=lambda example: (sorted(example.keys), _checksum(example)))
    return [([e for n, e in enumerate(dealt) if n % count != fold], dealt[fold::count]) for fold in range(count)]


def _checksum(example: Example) -> int:
    return zlib.crc32(" ".join(example.document).encode())


class ScoredFold(NamedTuple):
    """Scores of papers that were held out: first by their whole texts, then by their titles alone."""

    examples: Sequence[Example]
    scores: dict[Method, list[Floats]]

    @classmethod
    def of(cls, scorers: Scorers, examples: Sequence[Example]) -> Self:
        texts = _texts(examples)
        return cls(
            examples, {method: scorers.scores(texts, method) for method in get_args(Method) if scorers.of(method)}
        )


def _texts(examples: Sequence[Example]) -> list[Stems]:
    return [example.document for example in examples] + [example.title for example in examples]


def hold_out(learn: Learner, examples: Sequence[Example]) -> list[ScoredFold]:
    """One fold after another, until enough papers have been scored unseen."""
    scored: list[ScoredFold] = []
    for training, unseen in folds(examples, FOLDS):
        scored.append(ScoredFold.of(learn(training), unseen[:: 1 + len(unseen) // (2 * ENOUGH)]))
        if sum(len(fold.examples) for fold in scored) >= ENOUGH:
            break
    return scored


def calibration(scored: Sequence[ScoredFold], tree: Tree, method: Method, fusion: Fusion | None = None) -> Calibration:
    """Unless it is given, the fusion is fitted too."""
    scores = [np.vstack(parts) for parts in zip(*(fold.scores[method] for fold in scored), strict=True)]
    truth = tree.truth([example.keys for fold in scored for example in [*fold.examples] * 2])
    short = are_short([text for fold in scored for text in _texts(fold.examples)])
    return calibrate(fusion or fuse(tree, scores, truth), scores, truth, short)
