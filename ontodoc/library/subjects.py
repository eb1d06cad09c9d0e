"""Classifying a library's papers, and teaching it its own subjects."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ontodoc.batches import TRANSACTION, batched
from ontodoc.library.core import LibraryCore
from ontodoc.record import Record
from ontodoc.subjects.settings import Method, Settings

if TYPE_CHECKING:
    from ontodoc.subjects.training.evaluation import Evaluation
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


class Subjects(LibraryCore):
    def classify(self, method: Method = "both") -> Classified:
        """Predict every paper's subjects afresh. Those that sources gave or people chose stay, and outrank them."""
        from ontodoc.subjects.classifiers import SubjectClassifiers

        classifiers = SubjectClassifiers.of(self.models)
        numbers = self.ledger.numbers("live") + self.ledger.numbers("draft")
        with_subjects = changed = 0
        for batch in batched(numbers, TRANSACTION):
            with self.writing():
                records = self.ledger.records(batch)
                before = self._subjects(records)
                predicted = classifiers.suggest(list(records.values()), method)
                self.ledger.set_inferences("subjects", dict(zip(records, predicted, strict=True)))
                after = self._subjects(records)
            with_subjects += sum(map(bool, after))
            changed += sum(old != new for old, new in zip(before, after, strict=True))
        return Classified(len(numbers), with_subjects, changed)

    def train_subjects(self, scheme: str | None = None, **settings: Any) -> list[TrainedScheme]:
        """Fit a classifier to the given and confirmed subjects in one scheme, or in each that has enough of them.

        `settings` are those of `ontodoc.subjects.settings.Settings`. New papers get its predictions; `classify` brings
        them to the rest.
        """
        from ontodoc.subjects.classifiers import model_path
        from ontodoc.subjects.model.storage import save

        trained = []
        for training_set in self._training_sets(scheme, Settings(**settings)):
            path = model_path(self.models, training_set.scheme.name)
            save(training_set.classifier(), path)
            name, title = training_set.scheme.name, training_set.scheme.title
            trained.append(TrainedScheme(name, title, len(training_set.examples), len(training_set.tree), path))
        return trained

    def evaluate_subjects(self, scheme: str | None = None, *, folds: int = 5, **settings: Any) -> list["Evaluation"]:
        """Cross-validate what `train_subjects` would fit. Nothing is stored."""
        from ontodoc.subjects.training.evaluation import cross_validate

        return [
            cross_validate(training_set, folds) for training_set in self._training_sets(scheme, Settings(**settings))
        ]

    def _subjects(self, records: dict[int, Record]) -> list[set[str]]:
        shown = self.ledger.papers(records)
        return [{subject.key for subject in paper.record.subjects if subject.origin != "topic"} for paper in shown]

    def _training_sets(self, name: str | None, settings: Settings) -> list["TrainingSet"]:
        from ontodoc.subjects.schemes import scheme_named
        from ontodoc.subjects.skos import acm_schemes, skos_schemes
        from ontodoc.subjects.training.training_set import training_sets

        with self.ledger.snapshot():
            vocabularies = skos_schemes(self.ledger.column("SELECT triple FROM statements WHERE layer = 'user'"))
            records = [record for record in self.ledger.records(self.ledger.numbers()).values() if record.subjects]
        schemes = acm_schemes() + vocabularies
        if name is not None:
            chosen = scheme_named(name, {scheme.name: scheme.title for scheme in schemes})
            schemes = [scheme for scheme in schemes if scheme.name == chosen]
        return training_sets(schemes, records, settings)
