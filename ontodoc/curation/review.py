"""What a person needs in order to review a paper."""

from typing import NamedTuple

from ontodoc.ledger import Ledger
from ontodoc.record import Paper, Subject
from ontodoc.resolve.papers import values

SUGGESTIONS, WORTH_SUGGESTING = 4, 0.05


class Queue(NamedTuple):
    """One page of the papers that wait, least certain first, and how many do in all."""

    papers: list[Paper]
    total: int
    confident: int


def queue(ledger: Ledger, limit: int, offset: int) -> Queue:
    with ledger.snapshot():
        papers = list(ledger.records.papers(ledger.reviews.page(limit, offset)))
        return Queue(papers, ledger.reviews.count(), ledger.reviews.count(confident=True))


def disagreements(ledger: Ledger, number: int) -> list[values.Disagreement]:
    with ledger.snapshot():
        if ledger.papers.state(number) != "live":
            return []
        return values.disagreements(ledger.records.stated([number])[number], ledger.claims.current(number))


def suggestions(ledger: Ledger, paper: Paper) -> list[Subject]:
    from ontodoc.subjects.classifiers import SubjectClassifiers

    (ranked,) = SubjectClassifiers.of(ledger.folder / "models").rank([paper.record], SUGGESTIONS)
    stored = [subject for subject in paper.record.subjects if subject.origin == "predicted"]
    found = {subject.key: subject for subject in stored + ranked}
    return [subject for subject in found.values() if (subject.score or 0) >= WORTH_SUGGESTING]
