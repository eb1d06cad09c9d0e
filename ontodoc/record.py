"""The types that cross packages: what a source says about a paper, and what a library makes of it."""

from itertools import compress
from operator import attrgetter
from os import PathLike
from typing import Any, Literal, NamedTuple

from msgspec import Struct

Method = Literal[
    "extraction", "page", "oai-pmh", "bibliography", "lookup", "jsonl", "rdf", "manual", "correction", "confirmation"
]
State = Literal["draft", "live", "removed"]
SubjectOrigin = Literal["given", "confirmed", "predicted", "topic"]

AMENDMENTS = ("correction", "confirmation")  # what people say of a paper that sources have brought


class Author(Struct, omit_defaults=True, gc=False):
    """One name in a byline, as "Given Family". `family` is set when the source said where the surname starts."""

    name: str
    affiliations: list[str] = []
    email: str | None = None
    orcid: str | None = None
    family: str | None = None
    is_organization: bool = False


class Subject(Struct, omit_defaults=True, frozen=True, gc=False):
    """An ACM CCS 1998 area by its `code`, or any other concept by its `iri`."""

    code: str | None = None
    label: str | None = None
    score: float | None = None
    origin: SubjectOrigin = "given"
    iri: str | None = None

    @property
    def key(self) -> str:
        """What tells it from other subjects, whatever its origin and score."""
        return self.iri or self.code or self.label or ""


class Value(Struct, omit_defaults=True, frozen=True, gc=False):
    """One value of a Dublin Core property: text in an ISO 639-2 language, a link, or a link with its name."""

    text: str | None = None
    language: str | None = None
    iri: str | None = None


class Box(Struct, array_like=True, frozen=True, gc=False):
    """A region of a page (counted from 1), in shares of the upright page's size from its top left corner."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class Evidence(Struct, omit_defaults=True, gc=False):
    """How sure the extractor is of a field, and where it read it."""

    confidence: float
    boxes: list[Box] = []


class Section(Struct, gc=False):
    """A heading and the paragraphs up to the next one. The text before the first heading has none."""

    heading: str | None
    level: int
    paragraphs: list[str]


class Record(Struct, omit_defaults=True, kw_only=True, gc=False):
    """A paper's metadata. What is unknown is None or empty.

    `date` is the issue date at its source's precision (2008, 2008-03 or 2008-03-17), `kind` a CSL item type and
    `language` an ISO 639-2 code. `terms` holds every other Dublin Core value by the property's local name, such as
    a second-language title under "alternative" and a second-language abstract under "abstract".
    A thesis has a `degree` and its university as the `publisher`; `number` is a report's.
    A file or an entry that could not be read is a Record with `file` and `error` alone.
    `references`, `sections` and `captions` are the whole paper's. A library keeps them apart from its records.
    """

    file: str | None = None
    title: str | None = None
    authors: list[Author] = []
    editors: list[Author] = []
    advisors: list[Author] = []
    abstract: str | None = None
    keywords: list[str] = []
    doi: str | None = None
    arxiv: str | None = None
    year: int | None = None
    date: str | None = None
    venue: str | None = None
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    publisher: str | None = None
    kind: str | None = None
    degree: str | None = None
    number: str | None = None
    isbn: list[str] = []
    issn: list[str] = []
    language: str | None = None
    license: str | None = None
    url: str | None = None
    pdf_url: str | None = None
    subjects: list[Subject] = []
    terms: dict[str, list[Value]] = {}
    evidence: dict[str, Evidence] = {}
    doubtful: bool = False
    error: str | None = None
    text: str | None = None  # of a reference: the entry as printed
    references: list["Record"] = []
    sections: list[Section] = []
    captions: list[str] = []


class Claim(Struct, omit_defaults=True, kw_only=True, gc=False):
    """What one source or one person says about one paper. Claims with the same `key` are versions of each other."""

    key: str  # a PDF's hash, a page's URL, an OAI identifier with its endpoint; for an entry, a hash of its first text
    method: Method
    source: str  # may be published: a file's base name or a URL, never a local path
    record: Record
    path: str | None = None  # private: where the file lay. An upload has none
    pdf: str | None = None  # SHA-256 of the PDF that the library keeps
    companion: str | None = None  # the key of a claim known to be about the same paper, such as a PDF's page
    address: str | None = None  # the key that it came with, where another work had that one
    is_entry: bool = False  # one of a file's entries, which have no address of their own
    label: str | None = None  # what the file calls the entry, such as a citation key
    extra: dict[str, str] = {}  # private: what else the source says, by its own names for it
    has_more_authors: bool = False  # the byline ended in "and others"
    references: str | None = None  # the name of the reference list that came with it, unless that is its PDF's
    cleared: list[str] = []  # fields that a correction empties
    is_exact: bool = False  # a correction took details off its authors, so no source may fill them in
    is_draft: bool = False  # nobody has reviewed it, so it only fills a live paper's gaps
    time: str = ""  # set by the ledger, in ISO 8601 UTC

    @property
    def is_source(self) -> bool:
        return self.method not in AMENDMENTS


class Contents(NamedTuple):
    """What a library keeps beside a claim: a reference list, and the text of each page if it is a PDF's."""

    name: str  # the PDF's hash, or the claim's `references`
    references: list[Record]
    pages: list[str] | None


class Source(Struct, omit_defaults=True, frozen=True, gc=False):
    """The public trace of a claim: where it came from, and the fields of the record that it won."""

    name: str
    method: Method
    time: str
    fields: tuple[str, ...] = ()
    pdf: str | None = None


class Agent(Struct, omit_defaults=True, frozen=True, gc=False):
    """A person or an organization that papers share. `aliases` are the IRIs that merges retired."""

    iri: str
    name: str
    orcid: str | None = None
    is_organization: bool = False
    aliases: tuple[str, ...] = ()


class Paper(Struct, omit_defaults=True, kw_only=True, gc=False):
    """A paper as a library holds it. `id` is the last segment of its IRI."""

    id: str
    iri: str
    record: Record
    state: State = "live"
    revision: int = 1
    datestamp: str = ""
    sources: list[Source] = []
    creators: list[Agent] = []  # in step with record.authors
    organizations: dict[str, Agent] = {}  # by affiliation or publisher, as printed
    aliases: list[str] = []  # IRIs that merges retired


class Work(Struct, gc=False):
    """A publication that the library's papers cite and the library does not hold, as their references describe it."""

    id: str
    iri: str
    record: Record


PaperName = Paper | str | PathLike[str]  # a paper, or its id, IRI, DOI, arXiv id, URL, PDF file or title

_BOOKKEEPING = {"file", "error", "terms", "evidence", "doubtful", "text", "references", "sections", "captions"}
FIELDS = tuple(name for name in Record.__struct_fields__ if name not in _BOOKKEEPING)
ROLES = ("authors", "editors", "advisors")  # the fields that list people
DEGREES = ("doctoral", "master", "bachelor")
_values_of = attrgetter(*FIELDS)
HEADER = ("title", "authors", "abstract")


def fields_of(record: Record) -> dict[str, Any]:
    """The values that a record states, by field. A Dublin Core term's field is "terms.NAME"."""
    stated = dict(compress(zip(FIELDS, values := _values_of(record), strict=True), values))
    for term, given in record.terms.items():
        if given:
            stated[f"terms.{term}"] = given
    return stated


def record_with(fields: dict[str, Any]) -> Record:
    """The inverse of `fields_of`."""
    terms = {name[6:]: values for name, values in sorted(fields.items()) if name.startswith("terms.")}
    return Record(**{name: value for name, value in fields.items() if "." not in name}, terms=terms)


def with_inferred(stated: list[Subject], inferred: list[Subject], *, chosen: bool = False) -> list[Subject]:
    """Predictions give way to a person's choice, and predicted ACM codes to given ones. Topics always show."""
    coded = any(subject.code and not subject.iri and subject.origin != "predicted" for subject in stated)
    concepts = {subject.iri for subject in stated}
    return stated + [
        subject
        for subject in inferred
        if subject.origin == "topic" or not (chosen or (subject.iri in concepts if subject.iri else coded))
    ]


def gist(value: Any) -> str:
    """Any field's value as one text."""
    if isinstance(value, list):
        return "; ".join(map(gist, value))
    named = (getattr(value, part, None) for part in ("name", "text", "label", "code", "iri"))
    return str(next(filter(None, named), value))
