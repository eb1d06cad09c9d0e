"""The queue of papers that wait for a person."""

import math
from operator import attrgetter
from typing import NamedTuple

from ontodoc import workers
from ontodoc.errors import NotFoundError
from ontodoc.ledger import AMONG, Change, among
from ontodoc.ledger.derive import HEADER
from ontodoc.library.core import LibraryCore
from ontodoc.pdf import page_png
from ontodoc.record import Paper, Record, Subject

UNSURE = 0.8
SUGGESTIONS, WORTH_SUGGESTING = 4, 0.05
_ORDER = "ORDER BY doubtful DESC, certainty, paper"
_CONFIDENT = "FROM reviews WHERE NOT doubtful"


class Queue(NamedTuple):
    """One page of the papers that wait, least certain first, and how many do in all."""

    papers: list[Paper]
    total: int
    confident: int


def certainty(record: Record) -> float:
    """The chance that the title, the authors and the abstract are all right."""
    return math.prod(_chances(record).values())


def doubts(record: Record) -> dict[str, float]:
    """The fields to check, with the confidence in each. A doubtful record has at least its weakest."""
    chances = _chances(record)
    weakest = min(chances, key=chances.__getitem__) if record.doubtful else None
    chances |= {field: found.confidence for field, found in record.evidence.items()}
    return {field: chance for field, chance in chances.items() if chance < UNSURE or field == weakest}


def _chances(record: Record) -> dict[str, float]:
    """What no extractor read is certain, and what one looked for in vain has no chance."""
    return {
        field: found.confidence if (found := record.evidence.get(field)) else float(bool(value) or not record.doubtful)
        for field, value in zip(HEADER, attrgetter(*HEADER)(record), strict=True)
    }


class Reviewing(LibraryCore):
    """Drafts wait in the queue, and so do live papers that the extractor doubts."""

    def queue(self, limit: int = 50, offset: int = 0) -> Queue:
        with self.ledger.snapshot():
            numbers = self.ledger.column(f"SELECT paper FROM reviews {_ORDER} LIMIT ? OFFSET ?", limit, offset)
            confident = self.ledger.value(f"SELECT count(*) {_CONFIDENT}")
            return Queue(list(self.ledger.papers(numbers)), self.count_waiting(), confident)

    def count_waiting(self) -> int:
        return int(self.ledger.value("SELECT count(*) FROM reviews"))

    def next_waiting(self, paper: Paper) -> str | None:
        """The id of the paper after this one in the queue, or else of the first."""
        others = f"SELECT id FROM reviews JOIN papers ON number = paper WHERE paper != ?1 {{}} {_ORDER} LIMIT 1"
        place = "-doubtful, certainty, paper"
        later = f"AND ({place}) > (SELECT {place} FROM reviews WHERE paper = ?1)"
        number = self._number(paper)
        id_: str | None = self.ledger.value(others.format(later), number) or self.ledger.value(
            others.format(""), number
        )
        return id_

    def publish_confident(self) -> int:
        """Put the drafts that nothing casts doubt on in the graph. Nobody saw them, so they are no training data."""
        with self.writing():
            numbers = self.ledger.column(f"SELECT paper {_CONFIDENT}")
            for number in numbers:
                self.ledger.set_state(number, "live")
        self._after_adding()
        return len(numbers)

    def removed(self, limit: int = 50, offset: int = 0) -> list[Paper]:
        """The latest removals first."""
        sql = "SELECT number FROM papers WHERE state = 'removed' ORDER BY sequence DESC, number LIMIT ? OFFSET ?"
        return list(self.ledger.papers(self.ledger.column(sql, limit, offset)))

    def stated(self, paper: Paper) -> Record:
        """A paper's record without what OntoDoc inferred: predicted subjects, topics and links."""
        number = self._number(paper)
        return self.ledger.records([number])[number]

    def suggestions(self, paper: Paper) -> list[Subject]:
        """Subjects for a person to pick from: more of them, and less sure, than the ones that are stored."""
        from ontodoc.subjects.classifiers import SubjectClassifiers

        (ranked,) = SubjectClassifiers.of(self.models).rank([paper.record], SUGGESTIONS)
        stored = [subject for subject in paper.record.subjects if subject.origin == "predicted"]
        found = {subject.key: subject for subject in stored + ranked}
        return [subject for subject in found.values() if (subject.score or 0) >= WORTH_SUGGESTING]

    def picture(self, paper: Paper, page: int = 1) -> bytes:
        """A page of the paper's PDF, as a PNG."""
        if not (pdf := self.pdf_path(paper)):
            raise NotFoundError("the library holds no PDF of this paper")
        return workers.run(page_png, pdf, page)

    def _follow(self, changes: list[Change]) -> None:
        if known := [change.number for change in changes if change.before is not None]:
            self.ledger.db.execute(f"DELETE FROM reviews WHERE paper {AMONG}", [among(known)])
        waiting = [
            (number, certainty(record), record.doubtful)
            for number, _, state, record, _ in changes
            if state == "draft" or (state == "live" and record.doubtful)
        ]
        self.ledger.db.executemany("INSERT OR REPLACE INTO reviews VALUES (?, ?, ?)", waiting)
        super()._follow(changes)
