"""What a source says about one paper, in the source's own spelling."""

from msgspec import Struct


class HarvestError(Exception):
    """A file, a page or a server cannot be read. The message is written for the user."""


class Name(Struct, gc=False):
    """A name as `text`, or in parts if the source has them. With `is_list`, the text may hold several names."""

    text: str = ""
    given: str = ""
    family: str = ""
    suffix: str = ""
    is_organization: bool = False
    is_list: bool = False
    affiliations: list[str] = []
    email: str = ""
    orcid: str = ""


def catalogued(text: str) -> Name:
    """A name from a reference manager or a repository. They end an organization's with a comma, to keep it whole."""
    return Name(text[:-1], is_organization=True) if text.endswith(",") and text.count(",") == 1 else Name(text)


class Term(Struct, frozen=True, gc=False):
    """A value of a DCMI term that Entry has no field for."""

    name: str
    text: str
    language: str = ""


class Entry(Struct, kw_only=True, gc=False):
    """One paper, one deletion, or with `error` one entry that could not be read. What is unknown is empty."""

    identifier: str = ""  # the source's own: a citation key, an accession number, an OAI identifier
    title: str = ""
    authors: list[Name] = []
    author_details: list[Name] = []  # addresses and ORCIDs listed apart: by name, or with none in step with the authors
    has_more_authors: bool = False  # the list ended in "and others"
    editors: list[Name] = []
    advisors: list[Name] = []
    abstract: str = ""
    keywords: list[str] = []
    classification: list[str] = []  # passages that hold ACM codes or concepts
    doi: str = ""
    arxiv: str = ""
    date: str = ""
    venue: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    publisher: str = ""
    kind: str = ""
    degree: str = ""  # what the source calls a thesis or its degree
    number: str = ""  # of a report
    isbn: list[str] = []
    issn: list[str] = []
    language: str = ""
    license: str = ""
    url: str = ""
    pdf_url: str = ""
    files: list[str] = []  # paths of attachments on the exporting computer
    terms: list[Term] = []
    references: list[str] = []  # the works that it cites, as printed
    extra: dict[str, str] = {}  # the source's other fields, by its own names for them
    place: str = ""  # where it stands in its file, such as "line 12"
    deleted: bool = False
    error: str = ""
