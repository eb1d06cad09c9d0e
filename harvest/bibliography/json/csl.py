"""A CSL item, as reference managers export it and as Crossref and DataCite extend it."""

import json
import re
from itertools import zip_longest
from typing import Any

from harvest.entry import Entry, Name
from harvest.fields import Synonyms, listed, name_in
from harvest.text import plain

# What CSL means by the words that other formats use in another sense.
SENSES = {"article": "preprint", "review": "review of a work", "collection": "archival collection"}
_KEYS = Synonyms(
    identifier="id", title="title", subtitle="subtitle", abstract="abstract abstractnote", doi="doi", arxiv="arxiv",
    keywords="keyword keywords categories", year="year", date="date", pmid="pmid", kind="type itemtype kind",
    venue="container-title event-title venue journal publicationtitle", volume="volume", issue="issue",
    pages="page pages", publisher="publisher", number="number", isbn="isbn", issn="issn", language="language",
    license="license copyright", url="url", pdf_url="pdf", classification="acm",
)  # fmt: skip
_ROLES = {"authors": ("author", "authors", "creators"), "editors": ("editor", "editors"), "advisors": ("advisor",)}
_DATES = ("published-print", "issued", "published", "published-online", "approved", "posted")
_READ_APART = {"custom", "reference", "issued", *(key for keys in _ROLES.values() for key in keys)}
_REFERENCE_PARTS = ("author", "article-title", "volume-title", "journal-title", "volume", "first-page", "year", "DOI")
_PERSONAL = re.compile(r"(?:[^\W\d][\w.'’-]* ){1,3}[^\W\d][\w'’-]+")


def csl_entry(item: dict[str, Any]) -> Entry:
    """`custom` is OntoDoc's, for what CSL has no variable for."""
    item = _lower_keys(item)
    custom = _lower_keys(item.get("custom", {}))
    if any(isinstance(each, dict) for each in listed(item.get("license"))):
        item["licenses"], item["license"] = item["license"], _license(listed(item["license"]))
    item = {key: value for key, value in custom.items() if key not in _ROLES} | item
    values = {key: value for key, value in item.items() if key not in _READ_APART}
    entry = _KEYS.whole_entry({key: texts_in(value) for key, value in values.items()})
    entry.kind = str(custom.get("type") or SENSES.get(entry.kind, entry.kind))
    entry.date = _date(item) or entry.date
    entry.keywords = list(map(plain, custom.get("keywords", []))) or entry.keywords
    is_datacite = entry.identifier.startswith("https://doi.org/")
    for role, keys in _ROLES.items():
        names = next((listed(item[key]) for key in keys if key in item), [])
        people: Any = zip_longest(names, custom.get(role, []), fillvalue={})
        is_loose = is_datacite or keys[0] not in item
        setattr(entry, role, [_name(name | details if details else name, is_loose) for name, details in people])
    if "degree" in values or entry.kind in ("thesis", "dissertation"):
        entry.degree = " ".join(texts_in(values.get("degree") or item.get("genre", "")))
        schools = (each.get("name", "") for each in listed(item.get("institution", [])) if isinstance(each, dict))
        entry.publisher = next(schools, entry.publisher)
    entry.references = list(filter(None, map(_reference, listed(item.get("reference", [])))))
    return entry


def texts_in(value: Any) -> list[str]:
    """What is no plain value stays JSON."""
    return [
        each if isinstance(each, str) else json.dumps(each, ensure_ascii=False)
        for each in listed(value)
        if each not in (None, {}, [])
    ]


def _lower_keys(item: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in item.items() if value is not None}


def _license(licenses: list[dict[str, Any]]) -> str:
    """Crossref lists one for each version of the content. Those for text mining and sharing are not the paper's."""
    by_version = {each.get("content-version", "unspecified"): each.get("URL", "") for each in reversed(licenses)}
    own = [by_version[version] for version in ("vor", "unspecified", "am") if version in by_version]
    return next((url for url in own if "creativecommons.org" in url), own[0] if own else "")


def _date(item: dict[str, Any]) -> str:
    """Crossref's `issued` is the earliest date, which may be a year before that of the issue in print."""
    dates = [date for key in _DATES if key in item and (date := _date_of(item[key]))]
    return next((date for date in dates[1:2] if date.startswith(f"{dates[0]}-")), dates[0]) if dates else ""


def _date_of(date: Any) -> str:
    if not isinstance(date, dict):
        return str(date)
    date = _lower_keys(date)
    parts = (date.get("date-parts") or [[]])[0]
    return "-".join(str(part).removesuffix(".0") for part in listed(parts) if part) or str(
        date.get("raw") or date.get("literal", "")
    )


def _name(name: dict[str, Any] | str, is_loose: bool) -> Name:
    """A name in one piece is an organization's, except where the source gives people's that way too."""
    if isinstance(name, str):
        return name_in(name)
    name = _lower_keys(name)
    family = " ".join(filter(None, map(name.get, ("dropping-particle", "non-dropping-particle", "family", "lastname"))))
    literal = plain(name.get("literal") or name.get("name", ""))
    places = listed(name.get("affiliation") or name.get("affiliations", []))
    return Name(
        "" if family else literal,
        given=plain(name.get("given") or name.get("firstname", "")),
        family=plain(family),
        suffix=plain(name.get("suffix", "")),
        is_organization=not (family or "," in literal or (is_loose and _PERSONAL.fullmatch(literal))),
        affiliations=[plain(place.get("name", "") if isinstance(place, dict) else place) for place in places],
        orcid=plain(name.get("orcid", "")),
    )


def _reference(reference: dict[str, Any]) -> str:
    """Crossref has the printed text, or its parts, or only a DOI."""
    if text := plain(reference.get("unstructured", "")):
        doi = reference.get("DOI", "")
        return text if doi.lower() in text.lower() else f"{text} doi:{doi}"
    return ", ".join(f"{'doi:' * (key == 'DOI')}{reference[key]}" for key in _REFERENCE_PARTS if reference.get(key))
