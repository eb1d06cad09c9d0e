"""CSL-JSON, as reference managers export it and as doi.org serves it."""

import json
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from harvest.entry import Entry, HarvestError, Name, Term
from harvest.fields import Synonyms, listed
from harvest.text import plain

# What CSL means by the words that other formats use in another sense.
_SENSES = {"article": "preprint", "review": "review of a work", "collection": "archival collection"}
_CSL = Synonyms(
    identifier="id", title="title", abstract="abstract", keywords="keyword keywords categories",
    doi="doi", arxiv="arxiv",
    venue="container-title event-title", volume="volume", issue="issue", pages="page", publisher="publisher",
    kind="type", language="language", license="license", url="url", pdf_url="pdf", classification="acm",
)  # fmt: skip
JSON_START = re.compile(r'^\s*(?:\[\s*[{\]]|\{\s*["}])', re.MULTILINE)


def read_csl(text: str) -> Iterator[Entry]:
    """Words before the JSON and a Markdown fence after it are passed over."""
    text = text[start.start() :] if (start := JSON_START.search(text)) else text
    is_fenced = text.rfind("`") > text.rfind("}")  # stripping would copy any large file
    try:
        document = json.loads(text.rstrip("`\n ") if is_fenced else text, strict=False)
    except (ValueError, RecursionError) as error:
        raise HarvestError(f"not valid JSON: {error}") from error
    return _entries(document.get("items", [document]) if isinstance(document, dict) else document)


def _entries(items: list[Any]) -> Iterator[Entry]:
    """Apart from the parsing, so that the file's text is freed while the entries are stored."""
    for number, item in enumerate(items, 1):
        try:
            yield _entry(_lower_keys(item))
        except (AttributeError, TypeError, LookupError):
            yield Entry(error=f"item {number} is not a CSL item")


def _lower_keys(item: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in item.items() if value is not None}


def _entry(item: dict[str, Any]) -> Entry:
    values = _lower_keys(item.get("custom", {})) | item
    fields = {key: [str(v) for v in listed(value) if isinstance(v, str | int)] for key, value in values.items()}
    entry = _CSL.entry(fields)
    if subtitle := " ".join(fields.get("subtitle", [])):
        entry.title += ": " + plain(subtitle)
    entry.kind = _SENSES.get(entry.kind, entry.kind)
    entry.date = _date(item.get("issued", {}))
    people: Iterator[Any] = zip_longest(
        listed(item.get("author", [])), item.get("custom", {}).get("authors", []), fillvalue={}
    )
    entry.authors = [_name(name | details if details else name) for name, details in people]
    entry.keywords = list(map(plain, item.get("custom", {}).get("keywords", []))) or entry.keywords
    editors = [_name(name) for name in listed(item.get("editor", []))]
    entry.terms = [Term("contributor", name.text or f"{name.family}, {name.given}") for name in editors]
    return entry


def _date(issued: Any) -> str:
    if not isinstance(issued, dict):
        return str(issued)
    issued = _lower_keys(issued)
    parts = (issued.get("date-parts") or [[]])[0]
    return "-".join(str(part) for part in listed(parts) if part) or str(issued.get("raw") or issued.get("literal", ""))


def _name(name: dict[str, Any] | str) -> Name:
    if isinstance(name, str):
        return Name(name)
    name = _lower_keys(name)
    family = " ".join(filter(None, map(name.get, ("dropping-particle", "non-dropping-particle", "family"))))
    literal = plain(name.get("literal") or name.get("name", ""))
    places = [place["name"] if isinstance(place, dict) else place for place in listed(name.get("affiliation", []))
              if isinstance(place, str) or "name" in place]  # fmt: skip
    return Name(
        "" if family else literal,
        given=plain(name.get("given", "")),
        family=plain(family),
        suffix=plain(name.get("suffix", "")),
        is_organization=not family and "," not in literal,
        affiliations=[plain(place) for place in places],
        orcid=plain(name.get("orcid", "")),
    )
