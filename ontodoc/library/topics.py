"""What a library's papers are about."""

import logging
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import json
from msgspec.structs import replace

from ontodoc.errors import LibraryError
from ontodoc.ledger import Change, mint
from ontodoc.ledger.database import now
from ontodoc.ledger.reading import decode_subjects
from ontodoc.library.core import LibraryCore
from ontodoc.record import Record, Subject
from ontodoc.topics.options import Method
from ontodoc.topics.run import Run, Settings

if TYPE_CHECKING:
    from ontodoc.topics.assign import Assigner
    from ontodoc.topics.compare import Comparison

LAYER = "topics"  # of inferences and of statements; also the setting that holds the run


class Topics(LibraryCore):
    _assigner: "tuple[str | None, Assigner | None]" = (None, None)  # with the IRI of its run

    def find_topics(self, **settings: Any) -> Run:
        """Find the topics of the live papers, in place of any earlier ones. Takes the fields of `Settings`.

        Papers that come or change later are assigned to these topics as they are stored.
        """
        from ontodoc.topics.discover import Collection
        from ontodoc.topics.statements import statements

        wanted, texts = Settings(**settings), self._texts("live")
        collection = Collection(dict(texts.values()))
        found = collection.discover(wanted)
        run = self._minted(found)
        assigner = collection.assigner(found)
        with self.writing():
            self._forget()
            assigner.save(self._model_file(run))
            self.ledger.set_setting(LAYER, json.encode(run).decode())
            self.ledger.add_statements(LAYER, statements(run))
            subjects = {}
            for number, (id_, text) in self._texts("live", "draft", "removed").items():
                fitted = texts.get(number) == (id_, text)  # others may have written meanwhile
                subjects[number] = _subjects(run, found.weights.get(id_, {}) if fitted else assigner.assign(text))
            self.ledger.set_inferences(LAYER, subjects)
        self._drop_old_models()
        return self._with_papers(run)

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
        from ontodoc.topics.discover import Collection

        return compare(Collection(dict(self._texts("live").values())), methods, Settings(**settings))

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
        sizes = Counter(position for found in weights.values() for position in found)
        topics = [replace(topic, size=sizes[position]) for position, topic in enumerate(run.topics)]
        return replace(run, topics=topics, weights=weights)

    def _texts(self, *states: str) -> dict[int, tuple[str, str]]:
        """Each paper's id and text, by its number."""
        with self.ledger.snapshot():
            rows = self.ledger.db.execute("SELECT number, id, state FROM papers")
            ids = {number: id_ for number, id_, state in rows if state in states}
            return {number: (ids[number], _text(record)) for number, record in self.ledger.records(ids).items()}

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
