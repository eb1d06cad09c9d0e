"""Site rules: selectors in small TOML files, for what the generic reader cannot know."""

import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, Literal

import msgspec
from cssselect import SelectorError
from lxml.cssselect import CSSSelector

from harvest.entry import Entry, HarvestError, Name
from harvest.fields import keywords_in, listed
from harvest.pages.abstract import prose_of
from harvest.pages.byline import names_in
from harvest.pages.labels import split_label
from harvest.pages.lines import lines_in, text_in
from harvest.pages.page import Page
from harvest.pages.scripts import objects_in
from harvest.text import decode, plain
from harvest.xml import Element

SHIPPED = Path(__file__).parent.with_name("rules")
Field = Literal[
    "title", "authors", "abstract", "keywords", "classification", "doi", "date", "venue", "volume", "issue", "pages",
    "publisher", "kind", "pdf_url",
]  # fmt: skip
_STEP = re.compile(r"(\w+)(?:\[(\w+)=([^\]]*)\])?")


class Rule(msgspec.Struct, forbid_unknown_fields=True):
    hosts: list[str] = []
    when: str = ""  # recognizes the site's pages wherever they lie
    page: dict[Field, str] = {}
    variable: str = ""  # what the site's script assigns its record to
    script: dict[Field, str] = {}
    links: str = ""
    next: str = ""

    def applies(self, page: Page) -> bool:
        host = (page.url.split("/") + [""] * 3)[2].lower().partition(":")[0]
        is_site = any(host == name or host.endswith(f".{name}") for name in self.hosts)
        return is_site or self._record(page) is not None or self._is_recognized(page)

    def read(self, page: Page) -> Entry:
        record = self._record(page)
        values = {field: [plain(text) for text in _follow(record, path)] for field, path in self.script.items()}
        for field, selector in self.page.items():
            values[field] = [split_label(text)[1] for text in texts(page, selector)] or values.get(field, [])
        entry = Entry(
            authors=self._authors(page) or [Name(text, is_list=True) for text in values.get("authors", [])],
            keywords=keywords_in(values.get("keywords", [])),
            classification=values.get("classification", []),
            abstract=self._abstract(page) or " ".join(values.get("abstract", [])),
        )
        for field in values.keys() - {"authors", "keywords", "classification", "abstract"}:
            setattr(entry, field, next(filter(None, values[field]), ""))
        return entry

    def _is_recognized(self, page: Page) -> bool:
        names = re.findall(r"[.#]([\w-]+)", self.when)  # looking for them is quicker than trying the selector
        return bool(self.when and (not names or any(name in page.html for name in names)) and select(page, self.when))

    def _abstract(self, page: Page) -> str:
        found = select(page, self.page["abstract"]) if "abstract" in self.page else []
        return prose_of(line for element in found for line in lines_in(element))

    def _authors(self, page: Page) -> list[Name]:
        """From the markup, which tells names from what stands beside them."""
        found = select(page, self.page["authors"]) if "authors" in self.page else []
        lists = [names_in(element) for element in found]
        return list({name.text: name for names in lists for name in names}.values()) if all(lists) else []

    def _record(self, page: Page) -> Any:
        for text in page.scripts() if self.variable and self.variable in page.html else ():
            if start := re.search(re.escape(self.variable) + r"\s*(?==)", text):
                return next(objects_in(text[start.end() :]), None)
        return None


def load_rules(own: Path | None = None) -> list[Rule]:
    """The user's rules, then the shipped ones. A user's file replaces the shipped file of the same name."""
    mine = [] if own is None else [own] if own.is_file() else sorted(own.glob("*.toml"))
    names = {path.name for path in mine}
    shipped = {} if os.environ.get("ONTODOC_SITE_RULES") == "off" else _shipped()
    return [*map(_load, mine), *(rule for name, rule in shipped.items() if name not in names)]


@cache
def _shipped() -> dict[str, Rule]:
    return {path.name: _load(path) for path in sorted(SHIPPED.glob("*.toml"))}


def _load(path: Path) -> Rule:
    try:
        rule = msgspec.toml.decode(decode(path.read_bytes()), type=Rule)
        for selector in filter(None, (rule.when, rule.links, rule.next, *rule.page.values())):
            _compile(selector)
    except (msgspec.DecodeError, SelectorError) as error:
        raise HarvestError(f"the site rule {path.name} cannot be used: {error}") from error
    return rule


@cache
def _compile(selector: str) -> tuple[CSSSelector, str]:
    css, _, attribute = selector.partition(" @")
    return CSSSelector(css, translator="html"), attribute


def select(page: Page, selector: str) -> list[Element]:
    found: Any = _compile(selector)[0](page.root)
    return list(found)


def texts(page: Page, selector: str) -> list[str]:
    """What the selector finds: the text, a meta tag's content, or the attribute named after " @"."""
    attribute = _compile(selector)[1]
    return [
        plain(element.get(attribute or "content", "")) if attribute or element.tag == "meta" else text_in(element)
        for element in select(page, selector)
    ]


def _follow(record: Any, path: str) -> Iterable[str]:
    """The values at a path such as `keywords[type=Author Keywords].kwd`. Lists are opened on the way."""
    values = [record]
    for key, filter_key, wanted in _STEP.findall(path):
        found = [value.get(key) for value in values if isinstance(value, dict)]
        values = [item for value in found for item in listed(value)]
        if filter_key:
            values = [v for v in values if isinstance(v, dict) and str(v.get(filter_key)).strip() == wanted]
    return [str(value) for value in values if isinstance(value, str | int)]
