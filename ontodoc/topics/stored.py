"""A library's topics: finding them, keeping them, and assigning later papers to them."""

import logging
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import json
from msgspec.structs import replace

from ontodoc.batches import TRANSACTION, batched
from ontodoc.errors import LibraryError
from ontodoc.ledger import Change, Ledger, mint
from ontodoc.ledger.database import now
from ontodoc.ledger.tables.inferences import TOPICS
from ontodoc.normalize.emails import without_emails
from ontodoc.record import Record, Subject
from ontodoc.topics.run import Run, Settings

if TYPE_CHECKING:
    from ontodoc.topics.assign import Assigner
    from ontodoc.topics.discover import Collection


def find_topics(ledger: Ledger, settings: Settings) -> Run:
    """TOPICS names their layer of inferences and of statements, and the setting that holds the run."""
    from ontodoc.topics.statements import statements

    fitted_at, collection = ledger.sequence, collection_of(ledger)
    found = collection.discover(settings)
    assigner = collection.assigner(found)
    texts = _texts(ledger, ledger.papers.numbers("live", "draft", "removed"))
    weights = {number: found.weights.get(id_) or assigner.assign(text) for number, id_, text in texts}
    run = _minted(ledger, found)
    with ledger.transaction():
        meanwhile = _texts(ledger, ledger.papers.changed_since(fitted_at))  # others may have written during the fit
        weights |= {number: assigner.assign(text) for number, _, text in meanwhile}
        _forget(ledger)
        assigner.save(_model_file(ledger, run))
        ledger.statements.add(TOPICS, statements(run))
        for batch in batched(weights, TRANSACTION):
            ledger.inferences.set(TOPICS, {number: _subjects(run, weights[number]) for number in batch})
        run = _with_papers(ledger, run)
        ledger.set_setting(TOPICS, json.encode(replace(run, weights={})).decode())
    _drop_old_models(ledger)
    return run


def stored_topics(ledger: Ledger, *, with_papers: bool = False) -> Run | None:
    with ledger.snapshot():
        saved = ledger.setting(TOPICS)
        run = json.decode(saved, type=Run) if saved else None
        return _with_papers(ledger, run) if run and with_papers else run


def clear_topics(ledger: Ledger) -> None:
    with ledger.transaction():
        _forget(ledger)
    _drop_old_models(ledger)


def assign_topics(ledger: Ledger, changes: list[Change]) -> None:
    if (run := stored_topics(ledger)) and (assigner := _assigner(_model_file(ledger, run), run.time)):
        reworded = {
            change.number: _subjects(run, assigner.assign(_text(change.record)))
            for change in changes
            if change.state not in ("merged", "empty")
            and (not change.before or _text(change.before) != _text(change.record))
        }
        ledger.inferences.set(TOPICS, reworded)


def collection_of(ledger: Ledger) -> "Collection":
    from ontodoc.topics.discover import Collection, sample

    numbers = {id_: number for number, id_ in ledger.papers.ids(ledger.papers.numbers()).items()}
    return Collection({id_: text for _, id_, text in _texts(ledger, (numbers[id_] for id_ in sample(numbers)))})


@lru_cache(maxsize=1)
def _assigner(path: Path, _time: str | None) -> "Assigner | None":
    from ontodoc.topics.assign import Assigner

    try:
        return Assigner.load(path)
    except LibraryError as error:  # no reason to refuse the papers
        logging.getLogger(__name__).warning("%s. New papers get no topics until 'ontodoc topics' runs", error)
        return None


def _minted(ledger: Ledger, found: Run) -> Run:
    """IRIs come from what was found, so that one never passes to another topic."""
    iri = f"{ledger.base}topics/{mint(json.encode(found).decode())}"
    topics = [replace(topic, iri=f"{iri}/{rank}") for rank, topic in enumerate(found.topics, 1)]
    return replace(found, topics=topics, weights={}, iri=iri, time=now())


def _with_papers(ledger: Ledger, run: Run) -> Run:
    index = {topic.iri: position for position, topic in enumerate(run.topics)}
    weights = {
        id_: {index[subject.iri]: subject.score or 0 for subject in subjects}
        for id_, subjects in ledger.inferences.of_live_papers(TOPICS)
        if subjects
    }
    return run.with_weights(weights)


def _texts(ledger: Ledger, numbers: Iterable[int]) -> Iterator[tuple[int, str, str]]:
    """Each paper's number, id and text."""
    for batch in batched(numbers, TRANSACTION):
        records = ledger.records.stated(batch)
        yield from ((number, id_, _text(records[number])) for number, id_ in ledger.papers.ids(batch).items())


def _forget(ledger: Ledger) -> None:
    _assigner.cache_clear()
    ledger.set_setting(TOPICS, "")
    ledger.statements.drop(TOPICS)
    ledger.inferences.drop(TOPICS)


def _model_file(ledger: Ledger, run: Run) -> Path:
    """Each run has its own, so the ledger's commit is what puts one in force."""
    return ledger.folder / "models" / f"topics-{str(run.iri).rpartition('/')[2]}.npz"


def _drop_old_models(ledger: Ledger) -> None:
    with ledger.transaction():
        run = stored_topics(ledger)
        for path in (ledger.folder / "models").glob("topics-*.npz"):
            if not run or path != _model_file(ledger, run):
                path.unlink()


def _text(record: Record) -> str:
    """The topics' words are public."""
    return without_emails(". ".join(filter(None, [record.title, *record.keywords, record.abstract])))


def _subjects(run: Run, weights: dict[int, float]) -> list[Subject]:
    topics = run.topics
    return [Subject(None, topics[at].name, weight, "topic", topics[at].iri) for at, weight in weights.items()]
