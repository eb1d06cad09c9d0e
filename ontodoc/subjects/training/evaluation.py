"""Cross-validation of a subject classifier, per level and per area."""

import numpy as np
from msgspec import Struct

from ontodoc.errors import InputError
from ontodoc.subjects.calibration import are_short
from ontodoc.subjects.classifier import choose
from ontodoc.subjects.storage import Floats
from ontodoc.subjects.training.course import Course
from ontodoc.subjects.training.fitting import Trial, calibration, folds
from ontodoc.subjects.tree import Tree, Truth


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


def cross_validate(course: Course, count: int) -> Evaluation:
    """Each fold is scored by models that learned from the other folds, and is calibrated on those folds' scores."""
    if not 2 <= count <= len(course.examples):
        raise InputError(f"{len(course.examples)} papers can be split into 2 to {len(course.examples)} folds")
    tree = course.tree
    trials = [Trial.of(course.learn(training), unseen) for training, unseen in folds(course.examples, count)]
    chances = np.vstack([_chances(trial, [other for other in trials if other is not trial], tree) for trial in trials])
    truth = tree.truth([example.keys for trial in trials for example in trial.examples])
    stored = tree.truth([[subject.iri or subject.code or "" for subject in choose(tree, row)] for row in chances])
    levels = [level_score(tree, depth, chances, stored, truth) for depth in np.unique(tree.depths[truth.any(axis=0)])]
    areas = [
        Score(tree.keys[node], tree.labels[node], *_agreement(stored[:, [node]], truth[:, [node]]))
        for node in np.flatnonzero((truth | stored).any(axis=0))
    ]
    return Evaluation(course.scheme.name, course.scheme.title, len(truth), count, levels, areas)


def _chances(trial: Trial, others: list[Trial], tree: Tree) -> Floats:
    scores = [part[: len(trial.examples)] for part in trial.scores["both"]]
    short = are_short([example.document for example in trial.examples])
    return calibration(others, tree, "both").chances(scores, short)


def level_score(tree: Tree, depth: int, chances: Floats, stored: Truth, truth: Truth) -> LevelScore:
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


def _agreement(stored: Truth, truth: Truth) -> tuple[int, float | None, float | None, float | None]:
    right, claimed, true = int((stored & truth).sum()), int(stored.sum()), int(truth.sum())
    precision, recall = (right / whole if whole else None for whole in (claimed, true))
    return int(truth.any(axis=1).sum()), precision, recall, 2 * right / (claimed + true) if claimed + true else None
