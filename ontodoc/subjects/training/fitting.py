"""From papers with known subjects to a calibrated classifier."""

import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self, get_args

import numpy as np

from ontodoc.record import Record
from ontodoc.subjects.calibration import Calibration, Fusion, are_short
from ontodoc.subjects.classifier import Scorers, text_of
from ontodoc.subjects.scorers import Svm
from ontodoc.subjects.settings import Method
from ontodoc.subjects.storage import Floats
from ontodoc.subjects.terms import Document, Vocabulary
from ontodoc.subjects.training.calibrating import calibrate, fuse
from ontodoc.subjects.training.svm import fit_svms, packed
from ontodoc.subjects.tree import Concepts, Tree
from ontodoc.subjects.words import stems

FOLDS = 5
ENOUGH = 2000  # unseen papers to calibrate on


class Example(NamedTuple):
    """A text and its concepts' keys."""

    document: Document
    title: Document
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


class Trial(NamedTuple):
    """Scores of papers that were held out: first by their whole texts, then by their titles alone."""

    examples: Sequence[Example]
    scores: dict[Method, list[Floats]]

    @classmethod
    def of(cls, scorers: Scorers, examples: Sequence[Example]) -> Self:
        texts = _texts(examples)
        return cls(
            examples, {method: scorers.scores(texts, method) for method in get_args(Method) if scorers.of(method)}
        )


def _texts(examples: Sequence[Example]) -> list[Document]:
    return [example.document for example in examples] + [example.title for example in examples]


def hold_out(learn: Learner, examples: Sequence[Example]) -> list[Trial]:
    """One fold after another, until enough papers have been scored unseen."""
    trials: list[Trial] = []
    for training, unseen in folds(examples, FOLDS):
        trials.append(Trial.of(learn(training), unseen[:: 1 + len(unseen) // (2 * ENOUGH)]))
        if sum(len(trial.examples) for trial in trials) >= ENOUGH:
            break
    return trials


def calibration(trials: Sequence[Trial], tree: Tree, method: Method, fusion: Fusion | None = None) -> Calibration:
    """Unless it is given, the fusion is fitted too."""
    scores = [np.vstack(parts) for parts in zip(*(trial.scores[method] for trial in trials), strict=True)]
    truth = tree.truth([example.keys for trial in trials for example in [*trial.examples] * 2])
    short = are_short([text for trial in trials for text in _texts(trial.examples)])
    return calibrate(fusion or fuse(tree, scores, truth), scores, truth, short)
