"""Records in a page's scripts: JSON-LD, and the JSON from which a page draws itself."""

import json
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from harvest.entry import Entry, Name
from harvest.fields import Synonyms, listed
from harvest.pages.lines import text_in
from harvest.pages.page import Page, squeeze
from harvest.text import plain

_WORK = re.compile(r"Article|Thesis|Chapter|Report|Book|Dataset|CreativeWork|SoftwareSourceCode|Posting")
_KEYS = Synonyms(
    title="headline title displayTitle name", abstract="abstract abstractText description", keywords="keywords",
    doi="doi identifier @id sameAs", date="datePublished publicationDate publicationYear year",
    venue="publicationTitle journal", volume="volume", issue="issue", pages="pagination",
    first_page="pageStart startPage", last_page="pageEnd endPage", language="inLanguage", license="license",
)  # fmt: skip
_OBJECT_START = re.compile(r"""(?:^|[=(,:])\s*(?=[{\[]\s*[{"])""")
_DECODER = json.JSONDecoder(strict=False)


def linked_data(page: Page, title: str) -> Entry:
    """The work that the page's schema.org data describes, unless that is about the site."""
    for text in page.scripts(linked_data=True):
        for node in _nodes(next(objects_in(text), None)):
            if _WORK.search(str(node.get("@type"))) and _is_about_page(entry := _entry(node), page, title):
                return entry
    return Entry()


def embedded_record(page: Page, title: str) -> Entry:
    """An object with authors whose title is the page's."""
    for text in page.scripts():
        if '"author' in text:
            for node in (node for value in objects_in(text) for node in _nodes(value)):
                if "authors" in node or "author" in node:
                    entry = _entry(node)
                    if entry.authors and len(entry.title) > 8 and _is_about_page(entry, page, title):
                        return entry
    return Entry()


def _is_about_page(entry: Entry, page: Page, title: str) -> bool:
    headings = (text_in(heading) for heading in page.root.iter("h1"))
    names = chain((title, page.window_title, page.first("og:title")), headings)
    is_bare = not (title or page.window_title)
    return bool(entry.title) and (is_bare or any(squeeze(entry.title)[:30] in squeeze(name) for name in names))


def objects_in(script: str) -> Iterator[Any]:
    """The JSON values that a script assigns or passes."""
    position, failures = 0, 0
    while failures < 20 and (start := _OBJECT_START.search(script, position)):
        position, failures = start.end() + 1, failures + 1
        with suppress(ValueError, RecursionError):
            value, position = _DECODER.raw_decode(script, start.end())
            failures -= 1
            yield value


def _nodes(value: Any) -> Iterator[dict[str, Any]]:
    """Every object, the outermost first, but not the works that one cites or belongs to."""
    queue = deque([value])
    while queue:
        if isinstance(value := queue.popleft(), dict):
            yield value
            queue += [inner for key, inner in value.items() if key not in ("citation", "isPartOf", "itemListElement")]
        elif isinstance(value, list):
            queue += value


def _texts(value: Any) -> list[str]:
    """A value is text, or an object with a name or a value, or a list of those."""
    inner = (v.get("name") or v.get("@value") or v.get("value") if isinstance(v, dict) else v for v in listed(value))
    return [str(text) for text in inner if isinstance(text, str) or type(text) is int]


def _entry(node: dict[str, Any]) -> Entry:
    fields = {key: _texts(node[key]) for key in _KEYS.tags() & node.keys()}
    entry = _KEYS.entry(fields)
    people = listed(node.get("authors") or node.get("author") or node.get("creator") or [])
    entry.authors = [name for name in map(_name, people) if name.text or name.family]
    entry.venue = entry.venue or plain("".join(_texts(node.get("isPartOf"))[:1]))
    return entry


def _name(person: Any) -> Name:
    def part(*keys: str) -> str:
        return next((plain(text) for key in keys for text in _texts(person.get(key))), "")

    if not isinstance(person, dict):
        return Name(plain("".join(_texts(person))))
    return Name(
        part("name", "fullName", "full_name", "displayName"),
        given=part("givenName", "firstName", "first_name", "given"),
        family=part("familyName", "lastName", "last_name", "family", "surname"),
        is_organization=person.get("@type") == "Organization",
        affiliations=[plain(text) for text in _texts(person.get("affiliation"))],
        orcid=part("orcid", "@id", "sameAs"),
    )
