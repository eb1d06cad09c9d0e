"""Saved pages, saved OAI-PMH responses and bibliographies, told apart by what they hold."""

import re
from collections import deque
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Literal, NamedTuple

from harvest.entry import Entry, HarvestError
from harvest.text import decode

MAX_BYTES = 500_000_000
MAX_PAGE_BYTES = 50_000_000
_HTML = re.compile(r"<!doctype\s+html|<(?:html|head|body|meta)[\s>]", re.IGNORECASE)
_BIBTEX = re.compile(r"^[ \t]*@[ \t]*[a-zA-Z]+[ \t]*[{(]", re.MULTILINE)
_JSON = re.compile(r'^\s*(?:\[\s*[{\]]|\{\s*["}])', re.MULTILINE)
_XML = re.compile(r"\s*<|.{0,2000}?<(?:\?xml|OAI-PMH|rdf:RDF)", re.DOTALL)


class Contents(NamedTuple):
    kind: Literal["page", "oai-pmh", "bibliography"]
    entries: Iterable[Entry]
    endpoint: str = ""  # of a saved OAI-PMH response


def read_file(path: Path, rules: Path | None = None) -> Contents:
    if path.stat().st_size > MAX_BYTES:
        raise HarvestError(f"larger than the limit of {MAX_BYTES // 10**6} MB")
    return read_bytes(path.read_bytes(), suffix=path.suffix.lower(), rules=rules)


def read_bytes(data: bytes, *, suffix: str = "", url: str = "", rules: Path | None = None) -> Contents:
    """Each reader is imported when it is needed: together they take longer to load than a file to read."""
    if suffix in (".html", ".htm", ".xhtml") and b"OAI-PMH xmlns" not in data[:3000]:
        return Contents("page", [_page(data, url, rules)])
    if not (text := decode(data)) or text.isspace():
        raise HarvestError("the file is empty")
    is_markup = bool(_XML.match(text))
    if is_markup and _HTML.search(text, 0, 3000) and "OAI-PMH xmlns" not in text[:3000]:
        return Contents("page", [_page(data, url, rules)])
    if is_markup:
        return _xml(text)
    text = re.sub(r"\r+\n?", "\n", text)
    return Contents("bibliography", _bibliography(text, suffix))


def _page(data: bytes, url: str, rules: Path | None) -> Entry:
    from harvest.pages import read_page
    from harvest.pages.page import decode_page
    from harvest.pages.rules import load_rules

    if len(data) > MAX_PAGE_BYTES:
        raise HarvestError(f"larger than the limit of {MAX_PAGE_BYTES // 10**6} MB for a page")
    return read_page(decode_page(data), url, load_rules(rules))


def _xml(text: str) -> Contents:
    from harvest.bibliography.zotero import NAMESPACE, read_zotero
    from harvest.dublin_core import read_dublin_core
    from harvest.oai import read_response
    from harvest.xml import local_name, stream_xml

    elements = stream_xml(text)
    root = (first := next(elements)).getroottree().getroot()
    if local_name(root) == "OAI-PMH":
        deque(elements, 0)  # completes the tree
        batch = read_response(root)
        return Contents("oai-pmh", batch.entries, batch.endpoint)
    if NAMESPACE in root.nsmap.values():
        deque(elements, 0)
        return Contents("bibliography", read_zotero(root))
    return Contents("bibliography", read_dublin_core(chain([first], elements)))


def _bibliography(text: str, suffix: str) -> Iterable[Entry]:
    from harvest.bibliography import csl, table, tagged

    if start := _JSON.search(text) if suffix == ".json" else _JSON.match(text):
        is_fenced = text.rfind("`") > text.rfind("}")  # as pasted from Markdown; stripping would copy any large file
        return csl.read_csl(text[start.start() :].rstrip("`\n ") if is_fenced else text[start.start() :])
    if suffix not in (".csv", ".tsv", ".bib"):
        if tagged.RIS_START.search(text):
            return tagged.read_ris(text)
        if tagged.WOS_START.search(text):
            return tagged.read_wos(text)
    if suffix == ".bib" or (suffix not in (".csv", ".tsv") and _BIBTEX.search(text)):
        from harvest.bibliography.bibtex import read_bibtex

        return read_bibtex(text)
    return table.read_table(text)
