"""Records and papers as text for a terminal."""

import shutil
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ontodoc.record import Author, Paper, Record, Subject
    from ontodoc.resolve.papers.values import Disagreement

Row = tuple[str, object]

_PLAIN = (
    *("date", "venue", "volume", "issue", "number", "pages", "publisher", "kind", "degree", "language", "license"),
    *("isbn", "issn", "doi", "arxiv", "url", "pdf_url"),
)
_LABELS = {"isbn": "ISBN", "issn": "ISSN", "doi": "DOI", "arxiv": "arXiv", "url": "URL", "pdf_url": "PDF"}


def describe(record: "Record", first: Sequence[Row] = (), last: Sequence[Row] = ()) -> str:
    from ontodoc.doubt import reasons

    rows: list[Row] = [*first, ("Title", record.title)]
    for role, people in (("Author", record.authors), ("Editor", record.editors), ("Advisor", record.advisors)):
        rows += [(role, _author(person)) for person in people]
    rows += [("Abstract", record.abstract), ("Keywords", "; ".join(record.keywords))]
    rows += [("Subject", _subject(subject)) for subject in record.subjects]
    rows += [(_LABELS.get(name, name.capitalize()), getattr(record, name)) for name in _PLAIN]
    rows += [
        (term, " ".join(filter(None, (value.text, value.iri, value.language and f"[{value.language}]"))))
        for term, values in record.terms.items()
        for value in values
    ]
    rows += [("Doubtful", reasons(record)), *last]
    shown = [(label, "; ".join(value) if isinstance(value, list) else str(value)) for label, value in rows if value]
    indent = max(len(label) for label, _ in shown) + 2
    wrapper = textwrap.TextWrapper(
        max(shutil.get_terminal_size((120, 0)).columns, 60), break_long_words=False, break_on_hyphens=False
    )
    wrapper.subsequent_indent = " " * indent
    return "\n".join(wrapper.fill(label.ljust(indent) + value) for label, value in shown)


def describe_paper(paper: "Paper", disagreements: Sequence["Disagreement"] = ()) -> str:
    from ontodoc.record import gist

    sources: list[Row] = [
        ("Source", f"{source.name} ({source.method}, {source.time}): {', '.join(source.fields) or 'nothing used'}")
        for source in paper.sources
    ]
    sources += [("Disputed", f"{each.source} has the {each.field} {gist(each.offered)}") for each in disagreements]
    state = paper.state != "live" and paper.state
    return describe(paper.record, [("Id", paper.id), ("IRI", paper.iri), ("State", state)], sources)


def describe_value(value: object) -> str:
    """Any field's value on one line, with people's details."""
    from ontodoc.record import Author, gist

    items = value if isinstance(value, list) else [value or ""]
    return " ".join("; ".join(_author(item) if isinstance(item, Author) else gist(item) for item in items).split())


def untitled(paper: "Paper") -> str:
    return f"(untitled: {', '.join(source.name for source in paper.sources)})"


def _author(author: "Author") -> str:
    details = "; ".join(filter(None, (*author.affiliations, author.email, author.orcid)))
    return f"{author.name} ({details})" if details else author.name


def _subject(subject: "Subject") -> str:
    name = " ".join(filter(None, (subject.code, subject.label))) or subject.iri
    return f"{name} ({subject.origin})" if subject.score is None else f"{name} ({subject.origin}, {subject.score:.2f})"
