"""Cross-validation of a subject classifier, per level and per area."""

import numpy as np
from msgspec import Struct

from ontodoc.errors import InputError
from ontodoc.subjects.model.calibration import are_short
from ontodoc.subjects.model.classifier import choose
from ontodoc.subjects.model.storage import Floats
from ontodoc.subjects.model.tree import LabelMatrix, Tree
from ontodoc.subjects.training.fitting import ScoredFold, calibration, folds
from ontodoc.subjects.training.training_set import TrainingSet


class Score(Struct, frozen=True):
    """How the subjects that would be stored, with their ancestors, agree with those of the `papers` filed here."""

    name: str
    label: str
    papers: int
    precision: float | None
    recall: float | None
    f1: float | None


class LevelScore(Score, frozen=True):
    """`first` is the share of papers whose best leaf, cut to this level, is right; `top3` allows the best three."""

    first: float
    top3: float


class Evaluation(Struct, frozen=True):
    scheme: str
    title: str
    papers: int
    folds: int
    levels: list[LevelScore]
    areas: list[Score]


def cross_validate(training_set: TrainingSet, count: int) -> Evaluation:
    """Each fold is scored by models that learned from the other folds, and is calibrated on those folds' scores."""
    if not 2 <= count <= len(training_set.examples):
        raise InputError(
            f"{len(training_set.examples)} papers can be split into 2 to {len(training_set.examples)} folds"
        )
    tree = training_set.tree
    scored = [
        ScoredFold.of(training_set.learn(training), unseen) for training, unseen in folds(training_set.examples, count)
    ]
    chances = np.vstack([_chances(fold, [other for other in scored if other is not fold], tree) for fold in scored])
    truth = tree.truth([example.keys for fold in scored for example in fold.examples])
    stored = tree.truth([[subject.iri or subject.code or "" for subject in choose(tree, row)] for row in chances])
    levels = [level_score(tree, depth, chances, stored, truth) for depth in np.unique(tree.depths[truth.any(axis=0)])]
    areas = [
        Score(tree.keys[node], tree.labels[node], *_agreement(stored[:, [node]], truth[:, [node]]))
        for node in np.flatnonzero((truth | stored).any(axis=0))
    ]
    return Evaluation(training_set.scheme.name, training_set.scheme.title, len(truth), count, levels, areas)


def _chances(fold: ScoredFold, others: list[ScoredFold], tree: Tree) -> Floats:
    scores = [part[: len(fold.examples)] for part in fold.scores["both"]]
    short = are_short([example.document for example in fold.examples])
    return calibration(others, tree, "both").chances(scores, short)


def level_score(tree: Tree, depth: int, chances: Floats, stored: LabelMatrix, truth: LabelMatrix) -> LevelScore:
    """Papers that are not filed so deep are left out."""
    level = tree.depths == depth
    papers = truth[:, level].any(axis=1)
    leaves = tree.leaves[tree.depths[tree.leaves] >= depth]
    best = tree.cut(depth)[leaves[np.argsort(-chances[np.ix_(papers, leaves)], axis=1)[:, :3]]]
    hits = np.take_along_axis(truth[papers], best, axis=1)
    agreement = _agreement(stored[np.ix_(papers, level)], truth[np.ix_(papers, level)])
    return LevelScore(
        str(depth), f"level {depth}", *agreement, float(hits[:, 0].mean()), float(hits.any(axis=1).mean())
    )


def _agreement(stored: LabelMatrix, truth: LabelMatrix) -> tuple[int, float | None, float | None, float | None]:
    right, claimed, true = int((stored & truth).sum()), int(stored.sum()), int(truth.sum())
    precision, recall = (right / whole if whole else None for whole in (claimed, true))
    return int(truth.any(axis=1).sum()), precision, recall, 2 * right / (claimed + true) if claimed + true else None
