"""Classifying a library's papers, and teaching it its own subjects."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ontodoc.batches import TRANSACTION, batched
from ontodoc.ledger import Ledger
from ontodoc.ledger.tables.inferences import SUBJECTS
from ontodoc.subjects.classifiers import SubjectClassifiers, model_path
from ontodoc.subjects.model.storage import save
from ontodoc.subjects.settings import Method, Settings

if TYPE_CHECKING:
    from ontodoc.subjects.training.training_set import TrainingSet


class Classified(NamedTuple):
    papers: int
    with_subjects: int
    changed: int


class TrainedScheme(NamedTuple):
    scheme: str
    title: str
    papers: int
    concepts: int
    path: Path


def classify(ledger: Ledger, method: Method) -> Classified:
    classifiers = SubjectClassifiers.of(ledger.folder / "models")
    numbers = ledger.papers.numbers("live", "draft")
    with_subjects = changed = 0
    for batch in batched(numbers, TRANSACTION):
        with ledger.transaction():
            records = ledger.records.stated(batch)
            before = _subjects(ledger, records)
            predicted = classifiers.suggest(list(records.values()), method)
            ledger.inferences.set(SUBJECTS, dict(zip(records, predicted, strict=True)))
            after = _subjects(ledger, records)
        with_subjects += sum(map(bool, after))
        changed += sum(old != new for old, new in zip(before, after, strict=True))
    return Classified(len(numbers), with_subjects, changed)


def train(ledger: Ledger, scheme: str | None, settings: Settings) -> list[TrainedScheme]:
    trained = []
    for each in training_sets_of(ledger, scheme, settings):
        save(each.classifier(), path := model_path(ledger.folder / "models", each.scheme.name))
        trained.append(TrainedScheme(each.scheme.name, each.scheme.title, len(each.examples), len(each.tree), path))
    return trained


def training_sets_of(ledger: Ledger, name: str | None, settings: Settings) -> list["TrainingSet"]:
    from ontodoc.subjects.schemes import scheme_named
    from ontodoc.subjects.skos import acm_schemes, skos_schemes
    from ontodoc.subjects.training.training_set import training_sets

    with ledger.snapshot():
        vocabularies = skos_schemes(ledger.statements.in_layer("user"))
        records = [record for record in ledger.records.stated(ledger.papers.numbers()).values() if record.subjects]
    schemes = acm_schemes() + vocabularies
    if name is not None:
        chosen = scheme_named(name, {scheme.name: scheme.title for scheme in schemes})
        schemes = [scheme for scheme in schemes if scheme.name == chosen]
    return training_sets(schemes, records, settings)


def _subjects(ledger: Ledger, numbers: Iterable[int]) -> list[set[str]]:
    shown = ledger.records.papers(numbers)
    return [{subject.key for subject in paper.record.subjects if subject.origin != "topic"} for paper in shown]
