"""One write to a library, and everything that follows from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice

from ontodoc.batches import TRANSACTION
from ontodoc.doubt import certainty
from ontodoc.ledger import Change, Ledger
from ontodoc.ledger.events import Predicted
from ontodoc.ledger.tables.claims import Standing
from ontodoc.ledger.tables.inferences import SUBJECTS, TOPICS
from ontodoc.ledger.tables.links import has_links
from ontodoc.record import Contents, Paper, Record, Subject
from ontodoc.resolve.agents.mentions import assign_agents
from ontodoc.resolve.agents.naming import rename_stale_agents
from ontodoc.resolve.papers import placing
from ontodoc.resolve.papers.values import derive
from ontodoc.sources.preparing.classifying import predict

Text = tuple[str | None, str | None]


@dataclass
class Given:
    """What a write already knows of its consequences."""

    predicted: dict[Text, list[Subject]] = field(default_factory=dict)  # by title and abstract
    imported: dict[int, Paper] = field(default_factory=dict)  # papers from RDF, with their agents and inferences
    may_merge: bool = True  # not while a step is undone, which puts papers and people back as they were


@contextmanager
def writing(ledger: Ledger, given: Given | None = None) -> Iterator[None]:
    """One transaction, which ends with everything in line with the claims and the decisions."""
    with ledger.transaction():
        yield
        settle(ledger, given)


def settle(ledger: Ledger, given: Given | None = None) -> None:
    """What follows a write, in order. The graph and the search index catch up when they are next read."""
    given = given or Given()
    while ledger.stale_records:
        changes = _derive_records(ledger)
        _index_links(ledger, changes)
        assign_agents(ledger, changes, given.imported, may_merge=given.may_merge)
        _predict_subjects(ledger, changes, given)
        _assign_topics(ledger, changes, given)
        _link_citations(ledger, changes)
        _queue_for_review(ledger, changes)
        _match_again(ledger, changes, may_merge=given.may_merge)  # may invalidate more records
    rename_stale_agents(ledger)


def keep_contents(ledger: Ledger, contents: list[Contents | None]) -> None:
    """Before the claims that they came with are settled."""
    if any(contents):
        from ontodoc.resolve.works.citations import store_contents

        store_contents(ledger, filter(None, contents))


def text_of(record: Record) -> Text:
    return record.title, record.abstract


def _derive_records(ledger: Ledger) -> list[Change]:
    stale = {paper: ledger.stale_records.pop(paper) for paper in list(islice(ledger.stale_records, TRANSACTION))}
    claims = ledger.claims.standing(paper for paper, new in stale.items() if not new)
    claims |= {paper: list(map(Standing, new)) for paper, new in stale.items() if new}
    return ledger.records.store({paper: derive(claims[paper]) for paper in stale})


def _index_links(ledger: Ledger, changes: list[Change]) -> None:
    """A link shows only while both its papers are live, and one that a record states follows its target's IRI."""
    moved = [change.number for change in changes if change.before is not None and change.state != change.state_before]
    ledger.invalidate_graph(ledger.links.neighbours(moved))
    revived = [change.number for change in changes if change.state_before == "merged" and change.state != "merged"]
    stating = ledger.links.neighbours((change.number for change in changes), stated=True) if revived else []
    records = ledger.records.stated(stating)
    records |= {c.number: c.record for c in changes if has_links(c.record) or (c.before and has_links(c.before))}
    for paper, record in records.items():
        ledger.links.index(paper, record)


def _predict_subjects(ledger: Ledger, changes: list[Change], given: Given) -> None:
    """An export's own predictions stand, so that it reads back as it was written."""
    subjects = _imported_subjects(changes, given, "predicted")
    reworded = [
        change
        for change in changes
        if change.state not in ("merged", "empty")
        and change.number not in subjects
        and (change.before is None or text_of(change.before) != text_of(change.record))
    ]
    unseen = [change.record for change in reworded if text_of(change.record) not in given.predicted]
    known = given.predicted | dict(zip(map(text_of, unseen), predict(unseen, ledger.folder / "models"), strict=True))
    older = [change.number for change in reworded if change.before is not None]
    former = ledger.inferences.in_layer(SUBJECTS, older)
    ledger.steps.log(*(Predicted(paper, former.get(paper, [])) for paper in older))
    ledger.inferences.set(SUBJECTS, subjects | {change.number: known[text_of(change.record)] for change in reworded})


def _assign_topics(ledger: Ledger, changes: list[Change], given: Given) -> None:
    if ledger.setting(TOPICS):
        from ontodoc.topics.stored import assign_topics

        assign_topics(ledger, changes)
    else:
        ledger.inferences.set(TOPICS, _imported_subjects(changes, given, "topic"))


def _imported_subjects(changes: list[Change], given: Given, origin: str) -> dict[int, list[Subject]]:
    exported = ((change.number, given.imported.get(change.number)) for change in changes)
    return {
        number: [subject for subject in paper.record.subjects if subject.origin == origin]
        for number, paper in exported
        if paper and paper.sources
    }


def _link_citations(ledger: Ledger, changes: list[Change]) -> None:
    if ledger.citations.has_lists():
        from ontodoc.resolve.works.citations import link_citations

        link_citations(ledger, changes)


def _queue_for_review(ledger: Ledger, changes: list[Change]) -> None:
    waiting = [
        (change.number, certainty(change.record), change.record.doubtful or change.is_disputed)
        for change in changes
        if change.state == "draft" or (change.state == "live" and (change.record.doubtful or change.is_disputed))
    ]
    ledger.reviews.replace((change.number for change in changes if change.before is not None), waiting)


def _match_again(ledger: Ledger, changes: list[Change], *, may_merge: bool) -> None:
    """A correction can make a paper meet its twin, and so can a change of state. A draft yields to a live paper."""
    if papers := [change.number for change in changes if change.before is not None]:
        stale = placing.match_as_corrected(ledger, papers)
        if may_merge:
            drafts = {change.number for change in changes if change.state_before == "draft"}
            placing.regroup(ledger, stale + ledger.matches.matching_other_papers(papers), juniors=drafts)
        if stale or any({change.state, change.state_before} & {"merged", "empty"} for change in changes):
            placing.link_versions(ledger, papers=papers)
