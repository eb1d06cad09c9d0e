"""The types that cross packages: what a source says about a paper, and what a library makes of it."""

from typing import Literal

from msgspec import Struct

Method = Literal["extraction", "page", "oai-pmh", "bibliography", "lookup", "jsonl", "rdf", "correction"]
State = Literal["draft", "live", "removed"]
SubjectOrigin = Literal["given", "confirmed", "predicted", "topic"]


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


class Record(Struct, omit_defaults=True, kw_only=True, gc=False):
    """A paper's metadata. What is unknown is None or empty.

    `date` is the issue date at its source's precision (2008, 2008-03 or 2008-03-17), `kind` a CSL item type and
    `language` an ISO 639-2 code. `terms` holds every other Dublin Core value by the property's local name, such as
    a second-language title under "alternative" and a second-language abstract under "abstract".
    A file or an entry that could not be read is a Record with `file` and `error` alone.
    """

    file: str | None = None
    title: str | None = None
    authors: list[Author] = []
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
    language: str | None = None
    license: str | None = None
    url: str | None = None
    pdf_url: str | None = None
    subjects: list[Subject] = []
    terms: dict[str, list[Value]] = {}
    evidence: dict[str, Evidence] = {}
    doubtful: bool = False
    error: str | None = None


class Claim(Struct, omit_defaults=True, kw_only=True, gc=False):
    """What one source says about one paper. A later claim with the same `key` replaces it."""

    key: str  # stable across runs: a PDF's hash, a page's URL, an OAI identifier with its endpoint
    method: Method
    source: str  # may be published: a file's base name or a URL, never a local path
    record: Record
    path: str | None = None  # private: where the file lay
    pdf: str | None = None  # SHA-256 of the PDF that the library keeps
    companion: str | None = None  # the key of a claim known to be about the same paper, such as a PDF's page
    cleared: list[str] = []  # fields that a correction empties
    withdrawn: bool = False  # the source says that it has deleted the record with this key
    time: str = ""  # set by the ledger, in ISO 8601 UTC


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
