"""From what a user names to papers in the ledger."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

from ontodoc.batches import store_as_they_come
from ontodoc.ingest.intake import Intake
from ontodoc.ingest.own_exports import without_own
from ontodoc.ingest.pdf_store import PdfStore
from ontodoc.ingest.report import Listener, Report
from ontodoc.ingest.superseding import find_superseded
from ontodoc.ingest.writing import Given, keep_contents, text_of, writing
from ontodoc.ledger import Ledger
from ontodoc.ledger.tables.steps import Kind
from ontodoc.normalize.text import clean
from ontodoc.record import Claim, Record
from ontodoc.resolve.papers.placing import place
from ontodoc.search.index import BackgroundIndexer
from ontodoc.sources.formats import RDF
from ontodoc.sources.items import Deletion, Failure, Item, ReadOptions, SourceFile
from ontodoc.sources.preparing import CHUNK, ClassifiedClaim, Prepared, Settings, prepare, weight
from ontodoc.sources.targets import Target, checked_columns, expand, read_target

Storable = ClassifiedClaim | Deletion
_NAMED = 3  # targets in a step's summary


class Pipeline:
    """One `add`, upload or harvest."""

    def __init__(self, ledger: Ledger, report: Report, settings: Settings, *, draft: bool = False) -> None:
        self.ledger, self.report, self.draft = ledger, report, draft
        self.settings = settings._replace(models=ledger.folder / "models", keep_pdfs=True)
        self._pdfs = PdfStore(ledger)
        self._intake = Intake(ledger, draft=draft)
        self.indexer = BackgroundIndexer(ledger)

    def add_items(self, items: Iterable[Item]) -> None:
        items = self._pdfs.without_unchanged(items, self.report)
        prepared = prepare(items, self.settings)  # in workers: read the PDFs, clean the records, predict subjects
        usable = self._without_failures(prepared)
        usable = (self._pdfs.keep(each) if isinstance(each, ClassifiedClaim) else each for each in usable)
        usable = find_superseded(self.ledger, usable, draft=self.draft)
        usable = without_own(self.ledger, usable, self.report)
        store_as_they_come(usable, self._store, _weight)

    def add_targets(self, targets: Iterable[Target | Record], columns: Mapping[str, str] | None = None) -> None:
        """RDF takes a way of its own, since its papers come with IRIs and with people."""
        options = ReadOptions(self.ledger.folder / "rules", checked_columns(columns), self.report.notices.append)
        named = (
            each
            for target in targets
            for each in ([target] if isinstance(target, Record) else expand([target], self.report.passed_over))
        )
        for is_rdf, run in groupby(named, _is_rdf):
            if is_rdf:
                from ontodoc.ingest.rdf_importer import RdfImporter

                for path in run:
                    RdfImporter(self.ledger, Path(str(path)), self.report, draft=self.draft).run()
            else:
                self.add_items(item for target in run for item in self._items_of(target, options))

    def _items_of(self, target: Path | str | Record, options: ReadOptions) -> Iterable[Item]:
        if isinstance(target, Record):
            return [Claim(key="entry", method="jsonl", source="Python", record=target, is_entry=True)]
        return read_target(target, options)

    def _without_failures(self, prepared: Iterable[Prepared]) -> Iterator[Storable]:
        for each in prepared:
            if isinstance(each, Failure):
                self.report.fail(each)
            elif isinstance(each, Deletion):
                yield from () if self.draft else [each]  # what nobody has reviewed takes nothing away
            elif (claim := each.claim).record.title or claim.record.doi or claim.companion or claim.pdf:
                yield each
            else:
                self.report.fail(Failure(claim.path or claim.source, claim.record.error or "the record has no title"))

    def _store(self, batch: list[Storable]) -> None:
        """One transaction. Its outcomes are reported once it is on disk."""
        ledger, outcomes, deleted, stored = self.ledger, [], 0, 0
        predicted = {text_of(each.claim.record): each.predicted for each in batch if isinstance(each, ClassifiedClaim)}
        with ledger.transaction():
            keep_contents(ledger, [each.contents for each in batch if isinstance(each, ClassifiedClaim)])
            for run in _runs(batch):
                with writing(ledger, Given(predicted)):
                    verdicts = self._intake.sort([each for each in run if isinstance(each, ClassifiedClaim)])
                    place(ledger, news := [verdict.claim for verdict in verdicts if verdict.is_news])
                    deleted += self._intake.delete(clean(each.key) for each in run if isinstance(each, Deletion))
                outcomes += self._intake.outcomes(verdicts)
                stored += len(news)
            self._pdfs.note_files(each.claim for each in batch if isinstance(each, ClassifiedClaim))
        self.report.deleted += deleted
        if stored >= CHUNK:
            self.indexer.start()
        for outcome in outcomes:
            self.report.note(outcome)


def add(ledger: Ledger, targets: tuple[Target | Record, ...], listener: Listener | None, **options: Any) -> Report:
    """`options` are `columns`, `draft` and the fields of Settings."""
    columns = options.pop("columns", None)
    names = ["a record" if isinstance(target, Record) else clean(str(target)) for target in targets[:_NAMED]]
    summary = f"added {', '.join(names)}" + f" and {len(targets) - _NAMED:,} more" * (len(targets) > _NAMED)
    with running(ledger, "add", summary, report := Report(listener=listener), **options) as pipeline:
        pipeline.add_targets(targets, columns)
    return report


def add_items(ledger: Ledger, items: Iterable[Item], listener: Listener | None, **options: Any) -> Report:
    with running(ledger, "add", "added claims", report := Report(listener=listener), **options) as pipeline:
        pipeline.add_items(items)
    return report


@contextmanager
def running(
    ledger: Ledger,
    kind: Kind,
    summary: str,
    report: Report,
    *,
    step: int | None = None,
    draft: bool = False,
    whole: bool = True,
    **settings: Any,
) -> Iterator[Pipeline]:
    """All that the pipeline stores is one step. Afterwards the search index catches up."""
    ledger.check_writable()
    pipeline = Pipeline(ledger, report, Settings(whole=whole, **settings), draft=draft)
    with ledger.steps.open(kind, summary, step) as opened:
        yield pipeline
    report.step = opened.number
    pipeline.indexer.finish()


def _weight(each: Storable) -> int:
    if isinstance(each, Deletion):
        return 1
    return weight(each.claim) + (len(each.contents.references) if each.contents else 0)


def _is_rdf(target: Path | str | Record) -> bool:
    try:
        return isinstance(target, Path) and target.is_file() and bool(RDF.test(SourceFile.at(target)))
    except OSError:  # left for its reader to report
        return False


def _runs(batch: list[Storable]) -> Iterator[list[Storable]]:
    """The batch, cut wherever it speaks of one address again, so that each word builds on the one before."""
    run: list[Storable] = []
    keys: set[str] = set()
    for each in batch:
        key = each.key if isinstance(each, Deletion) else each.supersedes if each.claim.is_entry else each.claim.key
        if key in keys:
            yield run
            run, keys = [], set()
        run.append(each)
        keys.update([key] if key else ())
    yield run
