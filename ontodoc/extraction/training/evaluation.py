"""Measuring a model on papers that it has not seen, and improving one only if the measure allows."""

import zlib
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ontodoc.errors import InputError
from ontodoc.extraction.header.fields import read_header
from ontodoc.extraction.model import Model
from ontodoc.extraction.page_features import FIELDS
from ontodoc.extraction.record_builder import CORE
from ontodoc.extraction.training.examples import Example, KnownPaper
from ontodoc.extraction.training.learning import fold_numbers, predict
from ontodoc.extraction.training.scoring import FRONT_FIELDS, is_right

Learner = Callable[[list[Example]], Model]
LEAST_PAPERS = 6
_HELD_OUT = 0.3


class LabelledPaper(NamedTuple):
    paper: KnownPaper
    examples: list[Example]  # empty if its metadata was not found on its pages


class Score(NamedTuple):
    """Precision and recall count paragraphs, or values for FRONT_FIELDS. Accuracy counts papers."""

    precision: float
    recall: float
    accuracy: float
    papers: int


class TrainingResult(NamedTuple):
    """Scores by field on the held-out papers, before and after learning from the others."""

    before: dict[str, Score]
    after: dict[str, Score]
    learned_from: int
    held_out: int
    adopted: bool


def cross_validate(
    papers: list[LabelledPaper], learn: Learner, folds: int, *, by_source: bool = False
) -> dict[str, Score]:
    """Folds never split a paper and, with `by_source`, never a source."""
    require_enough(papers, max(folds, LEAST_PAPERS))
    numbers = fold_numbers([p.paper.source if by_source else str(n) for n, p in enumerate(papers)], folds)
    counts: Counter[tuple[str, str]] = Counter()
    for fold in range(folds):
        model = learn([x for paper, n in zip(papers, numbers, strict=True) if n != fold for x in paper.examples])
        counts += _tally([paper for paper, n in zip(papers, numbers, strict=True) if n == fold], model)
    return _scores(counts)


def try_learning(papers: list[LabelledPaper], learn: Learner, current: Model) -> tuple[Model, TrainingResult]:
    """Its title decides whether a paper is held out, so that no earlier model has learned from one that is."""
    require_enough(papers, LEAST_PAPERS)
    usable = sorted((paper for paper in papers if paper.examples), key=_title_hash)
    count = min(max(2, sum(_title_hash(paper) < _HELD_OUT for paper in usable)), len(usable) // 2)
    held_out, seen = usable[:count], usable[count:]
    model = learn([example for paper in seen for example in paper.examples])
    before, after = _tally(held_out, current), _tally(held_out, model)
    is_no_worse = sum(after[field, "right"] - before[field, "right"] for field in FIELDS + FRONT_FIELDS) >= 0
    return model, TrainingResult(_scores(before), _scores(after), len(seen), count, is_no_worse)


def require_enough(papers: list[LabelledPaper], least: int) -> None:
    if (usable := sum(bool(paper.examples) for paper in papers)) < least:
        raise InputError(
            f"this needs at least {least} papers whose trusted metadata is on their PDF, and found {usable}"
        )


def _title_hash(paper: LabelledPaper) -> float:
    record = paper.paper.record
    return zlib.crc32((record.title or record.file or "").encode()) / 2**32


def _tally(papers: list[LabelledPaper], model: Model) -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    for paper, examples in papers:
        record = predict(paper, model)
        for field, name in zip(FIELDS, CORE, strict=True):
            if (right := is_right(name, paper.record, record)) is not None:
                counts.update({(field, "papers"): 1, (field, "right"): right})
        for field in FRONT_FIELDS:
            if (right := is_right(field, paper.record, record)) is not None:
                is_true, is_found = (bool(getattr(one, field)) for one in (paper.record, record))
                tally = {"papers": 1, "right": right, "true": is_true, "found": is_found, "both": right and is_true}
                counts.update({(field, name): count for name, count in tally.items()})
        for example in examples:
            counts += _paragraph_counts(example, model)
    return counts


def _paragraph_counts(example: Example, model: Model) -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    if header := read_header(example.layout, model):
        paragraph = np.array(example.layout.paragraph)
        chosen = header.title.lines, header.byline_lines, header.abstracts[0].lines if header.abstracts else []
        for field, lines, signs in zip(FIELDS, chosen, example.labels.T, strict=False):
            true, found = set(paragraph[signs > 0]), {paragraph[index] for index in lines if signs[index]}
            counts.update(
                {(field, "true"): len(true), (field, "found"): len(found), (field, "both"): len(true & found)}
            )
    return counts


def _scores(counts: Counter[tuple[str, str]]) -> dict[str, Score]:
    shares = ("both", "found"), ("both", "true"), ("right", "papers")
    return {
        field: Score(precision, recall, accuracy, counts[field, "papers"])
        for field in FIELDS + FRONT_FIELDS
        for precision, recall, accuracy in [
            [counts[field, part] / max(counts[field, whole], 1) for part, whole in shares]
        ]
        if counts[field, "papers"]
    }
