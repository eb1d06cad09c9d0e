"""Entries, as their sources spelled them, turned into Records."""

import re
from collections import defaultdict
from itertools import chain
from typing import Any

from harvest.entry import Entry, Name, Term
from harvest.text import without_label
from ontodoc.graph.vocabulary import TERMS
from ontodoc.normalize.dates import parse_date
from ontodoc.normalize.identifiers import find_arxiv, find_doi, find_isbns, find_issns
from ontodoc.normalize.kinds import guess_degree, guess_kind
from ontodoc.normalize.names import name_parts, parse_name, split_names
from ontodoc.normalize.placeholders import drop_placeholders, is_placeholder
from ontodoc.normalize.text import fold, squeeze
from ontodoc.record import Author, Record, Subject, Value
from ontodoc.subjects.schemes import acm_subjects

_CODED = re.compile(r"(?:ACM: ?)?[A-K]\.(?:\d|m\b|: )")  # "H.3.3", with or without its label
_PAGE_RANGE = re.compile(r"\s*[-‐‑–—]+\s*")
_PLAIN_FIELDS = ("title", "venue", "volume", "issue", "publisher", "number", "language", "license", "pdf_url")


def record_of(entry: Entry) -> Record:
    date = parse_date(entry.date)
    url = f"https:{entry.url}" if entry.url.startswith("//") else entry.url
    coded = {word: found for word in entry.keywords if _CODED.match(word) and (found := _most_specific([word]))}
    plain: dict[str, Any] = {field: getattr(entry, field) or None for field in _PLAIN_FIELDS}
    record = Record(
        **plain,
        abstract=without_label(entry.abstract) or None,
        authors=_people(entry.authors),
        editors=_people(entry.editors),
        advisors=_people(entry.advisors),
        keywords=[word for word in entry.keywords if word not in coded],
        doi=find_doi(entry.doi) or (find_doi(url) if "doi.org/" in url else None),
        arxiv=find_arxiv(entry.arxiv) or (find_arxiv(f"{url} {entry.venue} {entry.doi}")),
        year=int(date[:4]) if date else None,
        date=date,
        pages=_pages(entry.pages),
        kind=(kind := guess_kind(entry.kind)),
        degree=guess_degree(entry.degree) or (guess_degree(entry.kind) if kind == "thesis" else None),
        isbn=find_isbns("; ".join(entry.isbn)) if entry.isbn else [],
        issn=find_issns("; ".join(entry.issn)) if entry.issn else [],
        url=url or None,
        subjects=[*chain(*coded.values()), *_most_specific(entry.classification)],
        terms=_terms(entry.terms),
        references=[Record(text=text) for text in entry.references],
    )
    drop_placeholders(record)
    if entry.author_details:
        _add_details(record.authors, entry.author_details)
    return record


def unread_values(entry: Entry, record: Record) -> dict[str, str]:
    """What the entry gives for a field, and is no valid value of it."""
    given = {
        "date": "" if record.date else entry.date,
        "DOI": "" if record.doi else entry.doi,
        "pages": "" if record.pages else entry.pages,
        "ISBN or ISSN": "" if record.isbn or record.issn else "; ".join(dict.fromkeys(entry.isbn + entry.issn)),
    }
    return {part: text for part, text in given.items() if text and not is_placeholder(text)}


def _people(names: list[Name]) -> list[Author]:
    return [author for name in names for author in _authors(name)]


def _authors(name: Name) -> list[Author]:
    if name.family and name.given:
        authors = [parse_name(", ".join(filter(None, (name.family, name.given, name.suffix))))]
        if authors[0].is_organization:  # a surname such as Center
            authors = [Author(f"{name.given} {name.family}", family=name.family)]
    elif name.is_organization:
        authors = [Author(name.text, is_organization=True)]
    else:
        authors = split_names(name.text) if name.is_list else [parse_name(name.text or name.family)]
    if len(authors) == 1:
        (author,) = authors
        author.affiliations = name.affiliations
        author.email, author.orcid = name.email or author.email, name.orcid or author.orcid
    return authors


def _add_details(authors: list[Author], details: list[Name]) -> None:
    """A detail goes only to the one author whom its name fits: by the whole name, or else by surname and initial."""
    by_key: dict[object, list[Author]] = defaultdict(list)
    for author in authors:
        for key in _name_keys(author):
            by_key[key].append(author)
    is_in_step = len(details) == len(authors)
    for position, detail in enumerate(details):
        keys = _name_keys(parse_name(detail.text)) if detail.text else ()
        fitting = next((by_key[key] for key in keys if by_key.get(key)), [])
        if is_in_step and (not keys or any(author is authors[position] for author in fitting)):
            fitting = [authors[position]]
        if len(fitting) == 1:
            places = [place for place in detail.affiliations if not is_placeholder(place)]
            fitting[0].affiliations = fitting[0].affiliations + places
            fitting[0].orcid = fitting[0].orcid or detail.orcid or None


def _name_keys(author: Author) -> tuple[object, ...]:
    given, family = name_parts(author)
    return squeeze(author.name), (squeeze(family), fold(given)[:1])


def _pages(text: str) -> str | None:
    pages = re.sub(r"^(\w+)-\1$", r"\1", _PAGE_RANGE.sub("-", re.sub(r"^(?:Pages?|pp?\.) ", "", text)))
    return pages if re.search(r"\d|^[ivxlc-]+$", pages, re.IGNORECASE) else None


def _most_specific(passages: list[str]) -> list[Subject]:
    """Publishers show each area under its ancestors."""
    subjects = [subject for passage in passages for subject in acm_subjects(passage)]
    paths = [subject.code or subject.iri or "" for subject in subjects]
    return [s for s, path in zip(subjects, paths, strict=True) if not any(p.startswith(f"{path}.") for p in paths)]


def _terms(terms: list[Term]) -> dict[str, list[Value]]:
    values = defaultdict(list)
    for term in terms:
        values[term.name].append(_value(term))
    return dict(values)


def _value(term: Term) -> Value:
    known = TERMS[term.name]
    if not known.is_literal and re.fullmatch(r"https?://\S+", term.text):
        return Value(iri=term.text)
    if known.kind == "agent":
        return Value(parse_name(term.text).name)
    return Value(parse_date(term.text)) if known.kind == "date" else Value(term.text, term.language or None)
