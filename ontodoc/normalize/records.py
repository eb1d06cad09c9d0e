"""The last cleaning of a record, the same for every source."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from ontodoc.normalize.dates import parse_date
from ontodoc.normalize.detect import detect_language
from ontodoc.normalize.emails import find_email, without_emails
from ontodoc.normalize.identifiers import find_arxiv, find_doi, find_isbns, find_issns, find_orcid
from ontodoc.normalize.kinds import guess_degree
from ontodoc.normalize.languages import language_code
from ontodoc.normalize.text import clean, clean_paragraphs
from ontodoc.record import ROLES, Author, Record, Value

_PLAIN_FIELDS = ("title", "venue", "volume", "issue", "pages", "publisher", "kind", "number", "license")
_PARSERS: dict[str, Callable[[str], str | None]] = {
    "doi": find_doi,
    "arxiv": find_arxiv,
    "date": parse_date,
    "language": language_code,
    "degree": guess_degree,
}
_FINDERS = {"isbn": find_isbns, "issn": find_issns}
_LOCAL = re.compile(r"file:|[/\\~]|[a-z]:[/\\]", re.IGNORECASE)


def normalize(record: Record, *, detect: bool = True, keep_lines: bool = False) -> Record:
    """A copy with clean text and standard identifiers. A value that cannot be read is left out.

    A machine's line breaks only wrap its text. A person's are meant, so `keep_lines` in the abstract and the terms.
    """
    prose = clean_paragraphs if keep_lines else clean
    record = replace(
        record,
        abstract=prose(record.abstract or "") or None,
        keywords=_distinct(record.keywords),
        subjects=list(dict.fromkeys(replace(s, label=s.label and clean(s.label)) for s in record.subjects)),
        terms={term: kept for term, values in sorted(record.terms.items()) if (kept := _values(values, prose))},
    )
    for role in ROLES:
        if people := getattr(record, role):
            setattr(record, role, [person for person in map(_author, people) if person.name])
    for name, find in _FINDERS.items():
        if texts := getattr(record, name):
            setattr(record, name, list(dict.fromkeys(find("; ".join(texts)))))
    for name in _PLAIN_FIELDS:
        if (text := getattr(record, name)) is not None:
            setattr(record, name, clean(text) or None)
    for name, parse in _PARSERS.items():
        if (text := getattr(record, name)) is not None:
            setattr(record, name, parse(clean(text)))
    record.url, record.pdf_url = _public(record.url), _public(record.pdf_url)
    _agree_on_year(record)
    if detect and not record.language:
        record.language = detect_language(record.abstract or record.title or "")
    return record


def _agree_on_year(record: Record) -> None:
    if record.year is None or not 1000 <= record.year <= 2999:
        record.year = int(record.date[:4]) if record.date else None
    if record.year and not (record.date or "").startswith(str(record.year)):
        record.date = str(record.year)


def _author(author: Author) -> Author:
    """Sources put e-mail addresses inside names and affiliations. They move to their own field."""
    texts, email = [author.name, *author.affiliations], clean(author.email or "")
    for place, text in enumerate(texts):
        if (bare := without_emails(text)) != text:
            email = email or find_email(text) or ""
            texts[place] = bare.strip(" ,;.")
    return Author(
        clean(texts[0]),
        _distinct(texts[1:]),
        email or None,
        author.orcid and find_orcid(author.orcid),
        author.family and (clean(author.family) or None),
        author.is_organization,
    )


def _distinct(texts: list[str]) -> list[str]:
    if len(texts) < 2:  # most are, and this is the quicker way
        return [cleaned] if texts and (cleaned := clean(texts[0])) else []
    first: dict[str, str] = {}
    for text in filter(None, map(clean, texts)):
        first.setdefault(text.casefold(), text)
    return list(first.values())


def _values(values: list[Value], prose: Callable[[str], str]) -> list[Value]:
    cleaned = (
        Value(prose(value.text or "") or None, value.language and language_code(value.language), _public(value.iri))
        for value in values
    )
    return list(dict.fromkeys(value for value in cleaned if value.text or value.iri))


def _public(address: str | None) -> str | None:
    """Reference managers put local paths where addresses belong, and those must not be published."""
    address = clean(address or "")
    return address if address and not _LOCAL.match(address) else None
