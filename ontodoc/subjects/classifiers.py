"""The classifiers that serve a library: one per scheme, with the shipped one for CCS 1998 unless it has its own."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, Self

from ontodoc.batches import batched
from ontodoc.record import Record, Subject
from ontodoc.subjects.model.classifier import Classifier, shipped
from ontodoc.subjects.model.storage import load
from ontodoc.subjects.schemes import CCS1998, scheme_named
from ontodoc.subjects.settings import Method
from ontodoc.subjects.texts import Text

BATCH = 256  # papers whose scores still fit in the processor's cache


def model_path(models: Path, scheme: str) -> Path:
    return models / "subjects" / f"{hashlib.sha256(scheme.encode()).hexdigest()[:16]}.model"


@lru_cache(16)
def _loaded(path: Path, _stamp: tuple[int, int]) -> Classifier:
    return load(Classifier, path)


def _current(path: Path) -> Classifier:
    """Workers and servers outlive a training run, so the cache goes by the file's identity."""
    status = path.stat()
    return _loaded(path, (status.st_ino, status.st_mtime_ns))


class Prediction(NamedTuple):
    """`words` are in step with `subjects`, if they were asked for."""

    id: Any
    record: Record
    subjects: list[Subject]
    words: list[list[str]] | None


class SubjectClassifiers(NamedTuple):
    classifiers: dict[str, Classifier]

    @classmethod
    def of(cls, models: Path | None, scheme: str | None = None) -> Self:
        """All of them, or one scheme's."""
        own = map(_current, sorted(models.glob("subjects/*.model"))) if models and models.exists() else ()
        classifiers = {CCS1998: shipped()} | {classifier.scheme: classifier for classifier in own}
        if scheme is None:
            return cls(classifiers)
        name = scheme_named(scheme, {name: classifier.title for name, classifier in classifiers.items()})
        return cls({name: classifiers[name]})

    def suggest(self, records: Sequence[Record], method: Method = "both") -> list[list[Subject]]:
        found: list[list[Subject]] = []
        for batch in batched(records, BATCH):
            answers = [classifier.suggest(batch, asked) for classifier, asked in self._asked(method)]
            found += (list(chain(*subjects)) for subjects in zip(*answers, strict=True))
        return found

    def rank(self, records: Sequence[Record], top: int, method: Method = "both") -> list[list[Subject]]:
        """The best leaves of all the schemes."""
        found: list[list[Subject]] = []
        for batch in batched(records, BATCH):
            answers = [classifier.rank(batch, top, asked) for classifier, asked in self._asked(method)]
            found += (nlargest(top, chain(*leaves), key=attrgetter("score")) for leaves in zip(*answers, strict=True))
        return found

    def explain(self, record: Record, subject: Subject, method: Method = "both") -> list[str]:
        for classifier, asked in self._asked(method):
            if (node := classifier.tree.numbers.get(subject.key)) is not None:
                return classifier.explain(record, node, asked)
        return []

    def predict(
        self, texts: Iterable[Text], *, top: int | None = None, method: Method = "both", explain: bool = False
    ) -> Iterator[Prediction]:
        """Each paper's `top` leaves, or else the subjects that would be stored. A record with an error gets none."""
        for batch in batched(texts, BATCH):
            records = [record for _, record in batch]
            found = self.rank(records, top, method) if top else self.suggest(records, method)
            for (name, record), subjects in zip(batch, found, strict=True):
                subjects = [] if record.error else subjects
                words = [self.explain(record, subject, method) for subject in subjects] if explain else None
                yield Prediction(name, record, subjects, words)

    def _asked(self, method: Method) -> list[tuple[Classifier, Method]]:
        """A library's classifier that was trained without the method answers with what it has."""
        return [(each, method if method in each.calibrations else "both") for each in self.classifiers.values()]
