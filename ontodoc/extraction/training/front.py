"""Teaching the networks that read front matter, one question after another, from what is known of each document."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from ontodoc.extraction.model import Model
from ontodoc.extraction.network import Network, Question, log_odds
from ontodoc.extraction.reading.questions import QUESTIONS, Reading
from ontodoc.extraction.training import fitting
from ontodoc.extraction.training.descent import Lesson, fit_network
from ontodoc.extraction.training.examples import KnownPaper
from ontodoc.extraction.training.scoring import is_right, is_value
from ontodoc.normalize.names import name_key
from ontodoc.normalize.text import fold as folded
from ontodoc.record import Record

Taught = list[tuple[KnownPaper, Reading]]
_LEAST_LESSONS = 4


def readings_of(papers: list[KnownPaper], model: Model) -> Taught:
    started = [(paper, Reading.of(paper.layout, paper.page_count, paper.embedded, model)) for paper in papers]
    return [(paper, reading) for paper, reading in started if reading]


def adapt_networks(model: Model, papers: list[KnownPaper]) -> dict[str, Network]:
    """The model's networks, each trained onwards if it gets any of the papers wrong."""
    taught, networks = readings_of(papers, model), dict(model.networks)
    for name in QUESTIONS:
        asked = [(paper, reading, question) for paper, reading in taught if (question := reading.ask(name))]
        lessons = [lesson for paper, _, question in asked for lesson in _lesson(name, question, paper)]
        if len(lessons) >= _LEAST_LESSONS and not all(_is_learned(lesson, networks[name]) for lesson in lessons):
            networks[name] = fit_network(lessons, networks[name])
        for _, reading, question in asked:
            reading.answer(name, question, networks[name])
    return networks


def train_networks(
    taught: Taught, folds: list[int], weight_of: Callable[[KnownPaper], float]
) -> Iterator[tuple[str, Network]]:
    """Each reading is answered by networks that have not seen its fold, and later questions learn from those answers.

    A paper of fold -1 is always learned from. Those that weigh more than 1 calibrate the confidences.
    """
    for name in QUESTIONS:
        asked = [
            (*pair, fold, question) for pair, fold in zip(taught, folds, strict=True) if (question := pair[1].ask(name))
        ]
        lessons = [
            (fold, lesson._replace(weight=weight_of(paper)))
            for paper, _, fold, question in asked
            for lesson in _lesson(name, question, paper)
        ]
        network = fit_network([lesson for _, lesson in lessons])
        unseen = {k: fit_network([lesson for fold, lesson in lessons if fold != k]) for k in set(folds) - {-1}}
        field, outcomes = "authors" if name == "people" else name, []
        for paper, reading, fold, question in asked:
            reading.answer(name, question, unseen.get(fold, network))
            right = is_right(field, paper.record, reading.record)
            if weight_of(paper) > 1 and right is not None and getattr(reading.record, field):
                outcomes.append(fitting.Row({"bias": 1, "odds": log_odds(reading.chances[field])}, right, ""))
        scale = fitting.fit_logistic(outcomes).weights
        yield name, network._replace(calibration=(scale.get("odds", 1.0), scale.get("bias", 0.0)))


def _is_learned(lesson: Lesson, network: Network) -> bool:
    wrong = network.chances(lesson.question) * ~lesson.right[:, :-1]
    given = network.chances(lesson.question).sum(axis=1 if lesson.question.classes else None)
    return bool(wrong.sum() + ((1 - given) * ~lesson.right[:, -1]).max() < 0.3)


def _lesson(name: str, question: Question, paper: KnownPaper) -> list[Lesson]:
    """None if the truth is unknown, or is not among the options: it may be printed in some other form."""
    truth = paper.record
    right: NDArray[np.bool_] | None
    if name == "people":
        right = _roles(question, truth)
    elif (known := getattr(truth, name)) is None:
        right = None
    elif question.classes:
        right = np.array([[*(known == one for one in question.classes), False]])
    else:
        right = np.array(
            [[bool(known) and is_value(name, truth, option.value), not known] for option in question.options]
        )
        if known and name in ("venue", "publisher") and right.size and not right.any():
            # It is not printed, or in a form that shares some of its words.
            right = np.array([[bool(_stems(known) & _stems(option.value)), True] for option in question.options])
    return [Lesson(question, right, paper.source)] if right is not None and right.any() else []


def _stems(name: str) -> set[str]:
    words = folded(name).split()
    return {word[:4] for word in words if len(word) > 3} | {"".join(word[0] for word in words if len(word) > 3)[:4]}


def _roles(question: Question, truth: Record) -> NDArray[np.bool_] | None:
    """A record that lists no advisors or editors may only have left them out."""
    if not (truth.authors or truth.editors or truth.kind == "document" or truth.title == ""):
        return None
    open_roles = [
        False,
        not truth.advisors and truth.kind in (None, "thesis"),
        not truth.editors and truth.kind is None,
    ]
    rows = []
    for option in question.options:
        people = [getattr(truth, role) for role in question.classes]
        exact = [name_key(option.value.name) in {name_key(person.name) for person in listed} for listed in people]
        words = {word for word in folded(option.value.name).split() if len(word) > 2}
        near = [any(len(words.intersection(folded(person.name).split())) > 1 for person in listed) for listed in people]
        # Another spelling of a name counts as it only where there is no better one.
        has_exact = any(
            o.key == " ".join(name_key(p.name))
            for o in question.options
            for listed in people
            for p in listed
            if len(words.intersection(folded(p.name).split())) > 1
        )
        rows.append(
            [*exact, False] if any(exact) else [*near, False] if any(near) and not has_exact else [*open_roles, True]
        )
    return np.array(rows, dtype=bool)
