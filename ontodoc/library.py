"""The public Python API. Each method hands over to a package, which is imported only then: start-up stays quick."""

from __future__ import annotations

import io
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Self, Unpack

from ontodoc.errors import NotFoundError
from ontodoc.ledger import Ledger
from ontodoc.ledger.tables.steps import Kind as StepKind
from ontodoc.ledger.tables.steps import OpenStep, Step
from ontodoc.record import Claim, Paper, PaperName, Record, State, Subject

if TYPE_CHECKING:
    import rdflib

    from ontodoc.curation.bulk import Corrections
    from ontodoc.curation.decisions import Thing
    from ontodoc.curation.history import Entry
    from ontodoc.curation.review import Queue
    from ontodoc.extraction.training.evaluation import Score, TrainingResult
    from ontodoc.extraction.training.training_set import TrainingSet
    from ontodoc.graph.library_graph import LibraryGraph, Parameters
    from ontodoc.graph.query.results import Rows
    from ontodoc.graph.query.stored import StoredQuery
    from ontodoc.graph.stores.sync import Progress
    from ontodoc.graph.validation import Validation
    from ontodoc.ingest.harvesting import Harvest
    from ontodoc.ingest.reference_lists import LinkReport
    from ontodoc.ingest.report import Listener, Report
    from ontodoc.ingest.uploads import Upload
    from ontodoc.ledger.tables.accounts import Accounts
    from ontodoc.resolve.duplicates import Duplicate, Kind
    from ontodoc.resolve.papers.merges import SourceCount, UnsureMerge
    from ontodoc.resolve.papers.values import Disagreement
    from ontodoc.search.browsing import CitedWork, Coauthors, Profile, Reference
    from ontodoc.search.finder import Finder
    from ontodoc.search.results import Filters, Like, Results, Reviewer
    from ontodoc.sources.targets import Target
    from ontodoc.subjects.settings import Method
    from ontodoc.subjects.stored import Classified, TrainedScheme
    from ontodoc.subjects.training.evaluation import Evaluation
    from ontodoc.topics.compare import Comparison
    from ontodoc.topics.options import Method as TopicMethod
    from ontodoc.topics.run import Run

Paths = Sequence[str | PathLike[str]]


class Library:
    """A folder of papers with its knowledge graph. It has a method for each command.

    One object serves one thread at a time. Opening is cheap, and any number may be open on one folder.
    """

    def __init__(self, path: str | PathLike[str], *, create: bool = True, base: str | None = None) -> None:
        """Open the library in a folder. `base` is the IRI that a new library mints its own under."""
        self.path = Path(path).absolute()
        self.models = self.path / "models"
        self.extractor_path = self.models / "extractor.npz"  # once the library has a model of its own
        self.ledger = Ledger(self.path, create=create, base=base, after_migrating=_after_migrating)

    def close(self) -> None:
        self.ledger.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def base(self) -> str:
        return self.ledger.base

    @property
    def identity(self) -> str:
        """Tells this library from every other, its backups included."""
        return str(self.ledger.setting("identity"))

    @property
    def users(self) -> Accounts:
        """Accounts and their API tokens, as in `library.users.add(name, password)`."""
        from ontodoc.ledger.tables.accounts import Accounts

        return Accounts(self.ledger)

    def set_public(self, is_public: bool) -> None:
        """While it is public, this object gives papers and people only as anyone may see them."""
        self.ledger.is_public = is_public

    def snapshot(self) -> AbstractContextManager[None]:
        """Reads inside it see one state of the library, whatever is written meanwhile."""
        return self.ledger.snapshot()

    def backup(self, destination: str | PathLike[str]) -> None:
        """Copy the library, also while others write to it. The copy is a library: open it, or move it back."""
        from ontodoc.ledger.backup import back_up

        back_up(self.ledger, Path(destination).absolute())

    # Bringing papers in

    def add(
        self,
        *targets: Target | Record,
        reader: str = "pdfium",
        jobs: int | None = None,
        scheduler: str | None = None,
        draft: bool = False,
        columns: Mapping[str, str] | None = None,
        header_only: bool = False,
        on_outcome: Listener | None = None,
    ) -> Report:
        """Add PDFs, folders, saved pages, bibliographies, JSON lines, RDF, URLs, DOIs, arXiv ids or Records.

        What cannot be read is in the report's `failures`, and the rest goes on. Drafts stay out of the graph until
        they are confirmed. `on_outcome` hears of each paper once it is on disk. `columns` says which fields a table's
        own headings stand for, as in `{"Pub Year": "year"}`. With `header_only`, the text and the references of
        PDFs are left for `link`.
        """
        from ontodoc.ingest.pipeline import add

        settings = {"reader": reader, "jobs": jobs, "scheduler": scheduler, "whole": not header_only}
        return add(self.ledger, targets, on_outcome, draft=draft, columns=columns, **settings)

    def add_claims(
        self,
        claims: Iterable[Claim],
        *,
        jobs: int | None = None,
        draft: bool = False,
        on_outcome: Listener | None = None,
    ) -> Report:
        """Add what a reader of your own has found."""
        from ontodoc.ingest.pipeline import add_items

        return add_items(self.ledger, claims, on_outcome, draft=draft, jobs=jobs)

    def withdraw(self, keys: Iterable[str]) -> int:
        """Note that their sources have deleted the claims with these keys. Returns how many the library had."""
        from ontodoc.ingest.pipeline import add_items
        from ontodoc.sources.items import Deletion

        return add_items(self.ledger, map(Deletion, keys), None).deleted

    def upload(self, name: str, content: BinaryIO, *, step: int | None = None) -> list[Upload]:
        """Add a file from someone else as drafts, in a step of its own or as more of an earlier upload's `step`.

        It is parsed in a worker, and its links are never followed.
        """
        from ontodoc.ingest.uploads import upload

        return upload(self.ledger, name, content, step)

    def harvest(self, url: str, **options: Any) -> Harvest:
        """Crawl result pages, or list an OAI-PMH endpoint's records, going on from where the last run stopped.

        It takes `pdfs`, `limit`, `delay`, `full`, `jobs`, `on_outcome` and `on_message`, and OAI-PMH's `set`, `from_`,
        `until` and `prefix`. What ends a harvest early is among its `failures`.
        """
        from ontodoc.ingest.harvesting import harvest

        return harvest(self.ledger, url, **options)

    def create(self, values: Mapping[str, Any] | None = None, *, draft: bool = False, **fields: Any) -> Paper:
        """Make a paper with no file, from values like those of `edit`. If the library has the paper, they join it."""
        from ontodoc.curation.editing import create

        return create(self.ledger, {**(values or {}), **fields}, draft=draft)

    def attach(self, paper: PaperName, pdf: str | PathLike[str]) -> Paper:
        """Give a paper a PDF, whatever its first page says."""
        from ontodoc.curation.pdfs import attach

        return attach(self.ledger, paper, Path(pdf))

    def reprocess(self, paper: PaperName, *, reader: str = "pdfium") -> Paper:
        """Read a paper's PDFs again, with today's model. Corrections stand."""
        from ontodoc.curation.pdfs import reprocess

        return reprocess(self.ledger, paper, reader)

    def link(
        self,
        *papers: PaperName,
        again: bool = False,
        jobs: int | None = None,
        on_pdf: Callable[[str | None], None] | None = None,
    ) -> LinkReport:
        """Read the text and the references of these papers' PDFs, or of all, where only the header has been read.

        A PDF is read once, unless `again` is set; papers that arrive later are linked as they are added.
        `on_pdf` hears of each PDF, with a message if it could not be read or has no reference list.
        """
        from ontodoc.ingest.reference_lists import link

        return link(self.ledger, papers, again, jobs, on_pdf)

    # Looking at papers

    def count(self, state: State = "live") -> int:
        return self.ledger.papers.count(state)

    def papers(self, state: State = "live") -> Iterator[Paper]:
        """The papers in one state, oldest first."""
        return self.ledger.records.papers(self.ledger.papers.numbers(state))

    def show(self, paper: PaperName) -> Paper:
        return self.ledger.records.paper(self.ledger.papers.find(paper))

    def stated(self, paper: PaperName) -> Record:
        """A paper's record without what OntoDoc inferred: predicted subjects, topics and links."""
        (record,) = self.ledger.records.stated([self.ledger.papers.find(paper)]).values()
        return record

    def claims(self, paper: PaperName) -> list[Claim]:
        """What each source says about a paper now, losing values included."""
        return self.ledger.claims.current(self.ledger.papers.find(paper))

    def references(self, paper: PaperName) -> list[Reference]:
        """A paper's reference list, each entry with the paper or the outside work that it cites."""
        from ontodoc.search.browsing import references

        return references(self.ledger, self.ledger.papers.find(paper))

    def work(self, id_or_iri: str, limit: int = 100, offset: int = 0) -> CitedWork:
        """A cited work, and a page of the papers that cite it."""
        from ontodoc.search.browsing import cited_work

        return cited_work(self.ledger, id_or_iri, limit, offset)

    def pdf_path(self, paper: Paper) -> Path | None:
        """The library's copy of a paper's PDF."""
        return self.ledger.pdf_of(paper)

    def picture(self, paper: Paper, page: int = 1) -> bytes:
        """A page of the paper's PDF, as a PNG."""
        from ontodoc import workers
        from ontodoc.pdf import page_png

        if not (pdf := self.pdf_path(paper)):
            raise NotFoundError("the library holds no PDF of this paper")
        return workers.run(page_png, pdf, page)

    # Correcting

    def edit(
        self, paper: PaperName, changes: Mapping[str, Any] | None = None, *, revision: int | None = None, **fields: Any
    ) -> Paper:
        """Correct fields or Dublin Core properties, as in `edit(paper, title="…", year=2008)`. None empties one.

        With the `revision` that was shown to the editor, a change made since then raises ConflictError.
        """
        from ontodoc.curation.editing import edit

        return edit(self.ledger, paper, {**(changes or {}), **fields}, revision)

    def edit_many(
        self,
        changes: Mapping[str, Any],
        *,
        papers: Iterable[PaperName] = (),
        query: str | Path | None = None,
        params: Parameters = None,
        dry_run: bool = False,
    ) -> Corrections:
        """Make the same changes to these papers, and to those among a query's answers, in one step."""
        from ontodoc.curation.bulk import correct_papers

        found = [] if query is None else self._graph.papers_found(query, params)
        return correct_papers(self.ledger, [*map(self.ledger.papers.find, papers), *found], changes, dry_run=dry_run)

    def edit_from(self, file: str | PathLike[str], *, dry_run: bool = False) -> Corrections:
        """Apply what was edited in an export as csv, xlsx or jsonl, in one step. An emptied cell empties its field."""
        from ontodoc.curation.bulk.edited_files import correct_from

        return correct_from(self.ledger, Path(file), dry_run=dry_run)

    def confirm(
        self, paper: PaperName, changes: Mapping[str, Any] | None = None, *, revision: int | None = None
    ) -> Paper:
        """Publish a paper and vouch for it as it is shown, which makes it training data. `changes` are made first."""
        from ontodoc.curation.editing import confirm

        return confirm(self.ledger, paper, changes, revision)

    def publish(self, *papers: PaperName) -> None:
        """Put drafts in the graph as they are."""
        from ontodoc.curation.editing import publish

        publish(self.ledger, list(map(self.ledger.papers.find, papers)))

    def remove(self, paper: PaperName) -> Paper:
        """Take a paper out of the graph. Adding its sources again does not bring it back; `restore` does."""
        from ontodoc.curation.editing import remove

        return remove(self.ledger, paper)

    def restore(self, paper: PaperName) -> Paper:
        from ontodoc.curation.editing import restore

        return restore(self.ledger, paper)

    def purge(self, *papers: PaperName) -> None:
        """Erase papers for good, with their history and their PDFs."""
        from ontodoc.curation.purge import purge

        purge(self.ledger, papers)

    # Identity. A person or an organization is named by its id, IRI, ORCID or name, and a paper as everywhere.

    def duplicates(self, kind: Kind | None = None, *, limit: int | None = 50) -> list[Duplicate]:
        """Pairs that may be one, likeliest first, up to `limit` of each kind."""
        from ontodoc.resolve.duplicates import duplicates

        return duplicates(self.ledger, kind, limit)

    def unsure_merges(self) -> list[UnsureMerge]:
        """The sources that matching made one paper on little evidence, the least sure first."""
        from ontodoc.resolve.papers.merges import unsure_merges

        return unsure_merges(self.ledger)

    def source_counts(self) -> list[SourceCount]:
        """How many records each file or site gave, and how many of them were merged into earlier ones."""
        from ontodoc.resolve.papers.merges import source_counts

        return source_counts(self.ledger)

    def merge(self, survivor: Thing, *others: Thing) -> Step:
        """Make papers, people or organizations one. The survivor's values win, and the others' IRIs lead to it."""
        from ontodoc.curation.decisions import merge

        return merge(self.ledger, [survivor, *others])

    def split(
        self, thing: Thing, other: Thing | None = None, *, sources: Iterable[str] = (), papers: Iterable[Thing] = ()
    ) -> Step:
        """Say that two things differ, also if they have been merged; or take one apart.

        A paper parts with the `sources` named, or else with all of them. A person or an organization parts with
        the `papers` named.
        """
        from ontodoc.curation.decisions import split

        return split(self.ledger, thing, other, list(sources), list(papers))

    def decisions(self) -> list[Step]:
        """The merges and splits that stand, oldest first."""
        return [step for step in self.ledger.steps.all(["merge", "split"]) if not step.undone]

    # History

    def history(self, paper: PaperName) -> list[Entry]:
        """Every claim, correction and decision about a paper, oldest first, superseded ones too."""
        from ontodoc.curation.history import history

        return history(self.ledger, paper)

    def take_back(self, paper: PaperName, claim: int) -> Paper:
        """Stop counting the claim or the correction with this number in a paper's history."""
        from ontodoc.curation.history import take_back

        return take_back(self.ledger, paper, claim)

    def bring_back(self, paper: PaperName, claim: int) -> Paper:
        from ontodoc.curation.history import bring_back

        return bring_back(self.ledger, paper, claim)

    def steps(self) -> list[Step]:
        """All that was done to the library, oldest first."""
        return self.ledger.steps.all()

    def step(self, kind: StepKind, summary: str) -> AbstractContextManager[OpenStep]:
        """All that is done inside it is one step, which one `undo` takes back."""
        return self.ledger.steps.open(kind, summary)

    def undo(self, number: int | None = None) -> Step:
        """Take back the step with this number, or the latest."""
        from ontodoc.curation.undo import undo

        return undo(self.ledger, number)

    def redo(self, number: int | None = None) -> Step:
        """Bring back the step with this number, or the one that was undone last."""
        from ontodoc.curation.undo import undo

        return undo(self.ledger, number, redo=True)

    # Review. Drafts wait in the queue, and so do live papers that the extractor doubts or that a draft disputes.

    def queue(self, limit: int = 50, offset: int = 0) -> Queue:
        from ontodoc.curation.review import queue

        return queue(self.ledger, limit, offset)

    def count_waiting(self) -> int:
        return self.ledger.reviews.count()

    def is_waiting(self, paper: Paper) -> bool:
        return self.ledger.reviews.has(self.ledger.papers.find(paper))

    def next_waiting(self, paper: Paper) -> str | None:
        """The id of the paper after this one in the queue, or else of the first."""
        return self.ledger.reviews.id_after(self.ledger.papers.find(paper))

    def disagreements(self, paper: PaperName) -> list[Disagreement]:
        """Where the drafts that have joined a live paper say something else."""
        from ontodoc.curation.review import disagreements

        return disagreements(self.ledger, self.ledger.papers.find(paper))

    def suggestions(self, paper: Paper) -> list[Subject]:
        """Subjects for a person to pick from: more of them, and less sure, than the ones that are stored."""
        from ontodoc.curation.review import suggestions

        return suggestions(self.ledger, paper)

    def publish_confident(self) -> int:
        """Put the drafts that nothing casts doubt on in the graph. Nobody saw them, so they are no training data."""
        from ontodoc.curation.editing import publish_confident

        return publish_confident(self.ledger)

    def removed(self, limit: int = 50, offset: int = 0) -> list[Paper]:
        """The latest removals first."""
        return list(self.ledger.records.papers(self.ledger.papers.removed(limit, offset)))

    # Search. Only live papers are found. An example is a paper of the library, a Record, or a PDF that is not in it.

    def search(
        self,
        words: str = "",
        *,
        limit: int = 10,
        offset: int = 0,
        newest: bool = False,
        facets: bool | Collection[str] = False,
        **filters: Unpack[Filters],
    ) -> Results:
        """The papers with these words, best first; with neither words nor an example, the `newest` first."""
        return self._finder.search(words, filters, limit, offset, newest, facets)

    def search_all(self, words: str = "", **filters: Unpack[Filters]) -> Iterator[Paper]:
        """Every paper that a search finds, read a page at a time."""
        return self._finder.search_all(words, filters)

    def reviewers(self, paper: Like, *, limit: int = 10, conflicts: bool = True, years: int = 5) -> list[Reviewer]:
        """The people whose papers are most like this one, by its text and areas.

        With `conflicts` on, its authors are left out, and their co-authors and colleagues of the last `years`.
        """
        return self._finder.reviewers(paper, limit, conflicts, years)

    def reindex(self) -> None:
        """Make the search index anew from the library's records."""
        self._finder.reindex()

    def lookup(self, id_or_iri: str, *, private: bool = False) -> Paper:
        """The paper at an address, also after a merge. With `private`, it may be a draft or a removed one."""
        from ontodoc.search.browsing import lookup

        return lookup(self.ledger, id_or_iri, private=private)

    def lookup_all(self, iris: Iterable[str]) -> dict[str, Paper]:
        """Those of these IRIs that are live papers."""
        from ontodoc.search.browsing import lookup_all

        return lookup_all(self.ledger, iris)

    def profile(self, id_or_iri: str, limit: int = 20, offset: int = 0) -> Profile:
        """A person or an organization, also after a merge, with a page of its papers, latest additions first."""
        from ontodoc.search.browsing import profile

        return profile(self.ledger, id_or_iri, limit, offset)

    def coauthors(self, people: Iterable[str]) -> Coauthors:
        """Who among these people, named by IRI, wrote with whom."""
        from ontodoc.search.browsing import coauthors

        return coauthors(self.ledger, people)

    def feed(self, after: int = 0, since: str = "", until: str = "9", area: str = "") -> Iterator[tuple[int, Paper]]:
        """Papers that are or once were live, changed between two datestamps, each with the `after` that resumes it."""
        from ontodoc.search.browsing import feed

        return feed(self.ledger, after, since, until, area)

    def feed_item(self, iri: str) -> Paper | None:
        """The paper that was published under this very IRI. One that was merged away comes as removed."""
        from ontodoc.search.browsing import feed_item

        return feed_item(self.ledger, iri)

    def count_feed(self, since: str = "", until: str = "9") -> int:
        return self.ledger.papers.count_published(since, until)

    def earliest_datestamp(self) -> str | None:
        return self.ledger.papers.earliest_datestamp()

    # The graph

    @staticmethod
    def stored_queries() -> dict[str, StoredQuery]:
        from ontodoc.graph.query.stored import stored_queries

        return stored_queries()

    def query(
        self, query: str | Path, params: Parameters = None, *, allow_network: bool = False, **more: Any
    ) -> Rows | bool:
        """Run a stored query by its name, SPARQL text, or a Path. ASK gives a bool, and every other form gives Rows.

        Parameters come as a mapping or as keywords: `library.query("papers-by-year", year=2008)`.
        """
        from ontodoc.graph.query.results import as_python

        with self._graph.answering(query, {**(params or {}), **more}, allow_network) as answer:
            return as_python(answer)

    def write_query(
        self, query: str | Path, params: Parameters, out: BinaryIO, *, format: str, allow_network: bool = False
    ) -> None:
        """Stream an answer as json, xml, csv or tsv, or its triples as turtle, rdfxml, ntriples or jsonld."""
        from ontodoc.graph.query.results import write

        with self._graph.answering(query, params, allow_network) as answer:
            write(answer, [format], out)

    def query_document(
        self,
        query: str | Path,
        params: Parameters = None,
        *,
        format: str | Sequence[str] = ("json", "turtle"),
        timeout: float = 30,
        max_bytes: int = 64 << 20,
        allow_network: bool = False,
    ) -> tuple[str, bytes]:
        """An answer's media type and bytes, in the first format that suits the query's form.

        It runs in a process of its own, and past either limit it is stopped with a QueryLimitError.
        """
        formats = [format] if isinstance(format, str) else format
        return self._graph.document(query, params, formats, timeout, max_bytes, allow_network)

    def update_graph(self, *, rebuild: bool = False, progress: Progress | None = None) -> None:
        """Do now what the next query would. `progress` gets the papers of a whole build and their count."""
        with self._graph.current(progress, rebuild=rebuild):
            pass

    @property
    def store(self) -> dict[str, str] | None:
        """The addresses and the named graph of a remote store, or None for the embedded one."""
        return self._graph.addresses

    def use_store(self, url: str | None, update_url: str | None = None, *, progress: Progress | None = None) -> None:
        """Keep the graph on a SPARQL 1.1 server from now on, or with None in the library's folder again."""
        self._graph.move_to(url, update_url, progress)

    def validate(self, *, reason: bool = False) -> Validation:
        """Check the graph against the shapes, and with `reason` its consistency by HermiT, which needs Java."""
        from ontodoc.graph.bridges import is_consistent
        from ontodoc.graph.validation import check_shapes

        with self.snapshot():
            consistent = is_consistent(self._everything()) if reason else None
        with self._graph.current() as store:
            return check_shapes(store, self.base)._replace(consistent=consistent)

    def export(
        self,
        format: str,
        out: BinaryIO | str | PathLike[str],
        *,
        papers: Iterable[PaperName] | None = None,
        query: str | Path | None = None,
        params: Parameters = None,
        inferred: bool = False,
        collection: str = "",
        pdfs: bool | None = None,
        progress: Progress | None = None,
    ) -> int:
        """Write all live papers, the given ones, or those among a query's answers. Returns how many.

        `out` is a binary stream or a file. oai_dc, qdc, saf and dc-csv also take a folder. `collection` is the handle
        of the DSpace collection to deposit in. `pdfs` says whether they go along: unless told, only with saf.
        """
        from ontodoc.export.writing import Options, export

        chosen = None if papers is None else list(map(self.ledger.papers.find, papers))
        if query is not None:
            chosen = (chosen or []) + self._graph.papers_found(query, params)
        return export(self.ledger, format, out, chosen, Options(inferred, collection, pdfs), progress)

    def to_rdflib(self, *, inferred: bool = False) -> rdflib.Graph:
        """A copy of the graph, with the ontologies."""
        from ontodoc.graph.bridges import to_rdflib

        with self.snapshot():
            return to_rdflib(self._everything(inferred=inferred))

    def to_owlready(self, *, inferred: bool = False) -> Any:
        """A copy as an owlready2 Ontology in a World of its own: `onto.Document.instances()` are the papers."""
        from ontodoc.graph.bridges import to_owlready

        self.export("rdfxml", rdfxml := io.BytesIO(), inferred=inferred)
        return to_owlready(rdfxml.getvalue())

    # Subjects, topics and the extractor's training

    def classify(self, method: Method = "both") -> Classified:
        """Predict every paper's subjects afresh. Those that sources gave or people chose stay, and outrank them."""
        from ontodoc.subjects.stored import classify

        return classify(self.ledger, method)

    def train_subjects(self, scheme: str | None = None, **settings: Any) -> list[TrainedScheme]:
        """Fit a classifier to the given and confirmed subjects in one scheme, or in each that has enough of them.

        `settings` are those of `ontodoc.subjects.settings.Settings`. New papers get its predictions; `classify` brings
        them to the rest.
        """
        from ontodoc.subjects.settings import Settings
        from ontodoc.subjects.stored import train

        return train(self.ledger, scheme, Settings(**settings))

    def evaluate_subjects(self, scheme: str | None = None, *, folds: int = 5, **settings: Any) -> list[Evaluation]:
        """Cross-validate what `train_subjects` would fit. Nothing is stored."""
        from ontodoc.subjects.settings import Settings
        from ontodoc.subjects.stored import training_sets_of
        from ontodoc.subjects.training.evaluation import cross_validate

        return [cross_validate(each, folds) for each in training_sets_of(self.ledger, scheme, Settings(**settings))]

    def find_topics(self, **settings: Any) -> Run:
        """Find the topics of the live papers, in place of any earlier ones. Takes the fields of `Settings`.

        Papers that come or change later are assigned to these topics as they are stored.
        """
        from ontodoc.topics.run import Settings
        from ontodoc.topics.stored import find_topics

        return find_topics(self.ledger, Settings(**settings))

    def topics(self, *, with_papers: bool = True) -> Run | None:
        """The library's topics as they stand. `weights` is by the id of each live paper.

        Without the papers it is immediate, but has no weights, and the sizes are those at the time of the run.
        """
        from ontodoc.topics.stored import stored_topics

        return stored_topics(self.ledger, with_papers=with_papers)

    def clear_topics(self) -> None:
        from ontodoc.topics.stored import clear_topics

        clear_topics(self.ledger)

    def compare_topics(self, *methods: TopicMethod, **settings: Any) -> Comparison:
        """Score methods on the live papers: these, or all that can run. Nothing is stored."""
        from ontodoc.topics.compare import compare
        from ontodoc.topics.run import Settings
        from ontodoc.topics.stored import collection_of

        return compare(collection_of(self.ledger), methods, Settings(**settings))

    def train(self, truth: Paths = (), **options: Any) -> TrainingResult:
        """Train the extractor, and adopt the new model if it reads held-out papers no worse. See `training_set`."""
        return self.training_set(truth, **options).improve(self.extractor_path)

    def evaluate(
        self, truth: Paths = (), *, folds: int = 10, by_source: bool = False, **options: Any
    ) -> dict[str, Score]:
        """Cross-validate the training, by field. Nothing is changed."""
        return self.training_set(truth, **options).cross_validate(folds, by_source=by_source)

    def training_set(self, truth: Paths = (), **options: Any) -> TrainingSet:
        """The papers of truth files, or else the library's. Takes `kernel`, `similarity`, `jobs` and `on_skip`."""
        from ontodoc.curation.training_data import trusted_papers
        from ontodoc.extraction.training.training_set import TrainingSet

        return (
            TrainingSet.from_truth(truth, **options) if truth else TrainingSet(trusted_papers(self.ledger), **options)
        )

    @cached_property
    def _finder(self) -> Finder:
        from ontodoc.search.finder import Finder

        return Finder(self.ledger, partial(_read_example, models=self.models))

    @cached_property
    def _graph(self) -> LibraryGraph:
        from ontodoc.graph.library_graph import LibraryGraph

        return LibraryGraph(self.ledger)

    def _everything(self, *, inferred: bool = False) -> Iterator[str]:
        from ontodoc.export.rdf import contents

        return contents(self.ledger, self.ledger.records.public(), whole=True, inferred=inferred, ontology=True)


def _read_example(path: Path, models: Path) -> Record:
    from ontodoc.sources.extracting import extract_one

    return extract_one(path, models)


def _after_migrating(ledger: Ledger) -> None:
    from ontodoc.resolve.agents.naming import forget_unpublished

    forget_unpublished(ledger)
    if ledger.citations.has_lists():
        from ontodoc.ingest.reference_lists import parse_stored_entries

        parse_stored_entries(ledger)
