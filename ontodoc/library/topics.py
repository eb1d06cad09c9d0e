"""What a library's papers are about."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import json
from msgspec.structs import replace

from ontodoc.batches import TRANSACTION, batched
from ontodoc.errors import LibraryError
from ontodoc.ledger import AMONG, Change, among, mint
from ontodoc.ledger.database import now
from ontodoc.ledger.reading import decode_record, decode_subjects
from ontodoc.library.core import LibraryCore
from ontodoc.record import Record, Subject
from ontodoc.topics.options import Method
from ontodoc.topics.run import Run, Settings

if TYPE_CHECKING:
    from ontodoc.topics.assign import Assigner
    from ontodoc.topics.compare import Comparison
    from ontodoc.topics.discover import Collection

LAYER = "topics"  # of inferences and of statements; also the setting that holds the run


class Topics(LibraryCore):
    _assigner: "tuple[str | None, Assigner | None]" = (None, None)  # with the IRI of its run

    def find_topics(self, **settings: Any) -> Run:
        """Find the topics of the live papers, in place of any earlier ones. Takes the fields of `Settings`.

        Papers that come or change later are assigned to these topics as they are stored.
        """
        from ontodoc.topics.statements import statements

        wanted, fitted_at = Settings(**settings), self.ledger.sequence
        collection = self._collection()
        found = collection.discover(wanted)
        assigner = collection.assigner(found)
        numbers = self.ledger.column("SELECT number FROM papers WHERE state != 'merged'")
        weights = {n: found.weights.get(id_) or assigner.assign(text) for n, id_, text in self._texts(numbers)}
        run = self._minted(found)
        with self.writing():
            meanwhile = self._texts(self.ledger.changed_since(fitted_at))  # others may have written during the fit
            weights |= {number: assigner.assign(text) for number, _, text in meanwhile}
            self._forget()
            assigner.save(self._model_file(run))
            self.ledger.add_statements(LAYER, statements(run))
            for batch in batched(weights, TRANSACTION):
                self.ledger.set_inferences(LAYER, {number: _subjects(run, weights[number]) for number in batch})
            run = self._with_papers(run)
            self.ledger.set_setting(LAYER, json.encode(replace(run, weights={})).decode())
        self._drop_old_models()
        return run

    def topics(self, *, with_papers: bool = True) -> Run | None:
        """The library's topics as they stand. `weights` is by the id of each live paper.

        Without the papers it is immediate, but has no weights, and the sizes are those at the time of the run.
        """
        with self.ledger.snapshot():
            run = self._run()
            return self._with_papers(run) if run and with_papers else run

    def clear_topics(self) -> None:
        with self.writing():
            self._forget()
        self._drop_old_models()

    def compare_topics(self, *methods: Method, **settings: Any) -> "Comparison":
        """Score methods on the live papers: these, or all that can run. Nothing is stored."""
        from ontodoc.topics.compare import compare

        return compare(self._collection(), methods, Settings(**settings))

    def _follow(self, changes: list[Change]) -> None:
        if (run := self._run()) and (assigner := self._assigner_of(run)):
            reworded = {
                change.number: _subjects(run, assigner.assign(_text(change.record)))
                for change in changes
                if change.state != "merged" and (not change.before or _text(change.before) != _text(change.record))
            }
            self.ledger.set_inferences(LAYER, reworded)
        super()._follow(changes)

    def _run(self) -> Run | None:
        saved = self.ledger.setting(LAYER)
        return json.decode(saved, type=Run) if saved else None

    def _assigner_of(self, run: Run) -> "Assigner | None":
        from ontodoc.topics.assign import Assigner

        if self._assigner[0] != run.iri:
            try:
                self._assigner = run.iri, Assigner.load(self._model_file(run))
            except LibraryError as error:  # no reason to refuse the papers
                logging.getLogger(__name__).warning("%s. New papers get no topics until 'ontodoc topics' runs", error)
                self._assigner = run.iri, None
        return self._assigner[1]

    def _minted(self, found: Run) -> Run:
        """IRIs come from what was found, so that one never passes to another topic."""
        iri = f"{self.ledger.base}topics/{mint(json.encode(found).decode())}"
        topics = [replace(topic, iri=f"{iri}/{rank}") for rank, topic in enumerate(found.topics, 1)]
        return replace(found, topics=topics, weights={}, iri=iri, time=now())

    def _with_papers(self, run: Run) -> Run:
        index = {topic.iri: position for position, topic in enumerate(run.topics)}
        rows = self.ledger.db.execute(
            "SELECT id, subjects FROM inferences JOIN papers ON number = paper WHERE layer = ? AND state = 'live'",
            [LAYER],
        )
        weights = {
            id_: {index[subject.iri]: subject.score or 0 for subject in subjects}
            for id_, encoded in rows
            if (subjects := decode_subjects(encoded))
        }
        return run.with_weights(weights)

    def _collection(self) -> "Collection":
        from ontodoc.topics.discover import Collection, sample

        numbers = dict(self.ledger.db.execute("SELECT id, number FROM papers WHERE state = 'live'"))
        return Collection({id_: text for _, id_, text in self._texts(numbers[id_] for id_ in sample(numbers))})

    def _texts(self, numbers: Iterable[int]) -> Iterator[tuple[int, str, str]]:
        """Each paper's number, id and text."""
        sql = f"SELECT number, id, record FROM papers JOIN records ON paper = number WHERE number {AMONG}"
        for batch in batched(numbers, TRANSACTION):
            for number, id_, record in self.ledger.db.execute(sql, [among(batch)]).fetchall():
                yield number, id_, _text(decode_record(record))

    def _forget(self) -> None:
        self._assigner = (None, None)
        self.ledger.set_setting(LAYER, "")
        self.ledger.drop_statements(LAYER)
        self.ledger.touch(self.ledger.column("DELETE FROM inferences WHERE layer = ? RETURNING paper", LAYER))

    def _model_file(self, run: Run) -> Path:
        """Each run has its own, so the ledger's commit is what puts one in force."""
        return self.models / f"topics-{str(run.iri).rpartition('/')[2]}.npz"

    def _drop_old_models(self) -> None:
        with self.ledger.transaction():
            run = self._run()
            for path in self.models.glob("topics-*.npz"):
                if not run or path != self._model_file(run):
                    path.unlink()


def _text(record: Record) -> str:
    return ". ".join(filter(None, [record.title, *record.keywords, record.abstract]))


def _subjects(run: Run, weights: dict[int, float]) -> list[Subject]:
    topics = run.topics
    return [Subject(None, topics[at].name, weight, "topic", topics[at].iri) for at, weight in weights.items()]
