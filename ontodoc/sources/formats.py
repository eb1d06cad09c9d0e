"""The formats that OntoDoc reads: how each is recognised, and what reads it."""

import re
from collections.abc import Callable, Iterable, Iterator
from pkgutil import resolve_name
from typing import Any, NamedTuple

from harvest.entry import HarvestError
from ontodoc.errors import InputError
from ontodoc.json_lines import is_json_lines
from ontodoc.sources.items import Item, SourceFile

Test = Callable[[SourceFile], object]

_RDF_SUFFIXES = (".ttl", ".nt", ".nq", ".trig", ".n3", ".owl", ".jsonld")
_RDF_OPENINGS = {".rdf": b"", ".xml": rb"\A[^<]*(<[?!][^>]*>\s*)*<rdf:RDF", ".json": rb'"@(context|graph|id)"'}
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_TABLE_SUFFIXES = (".csv", ".tsv")
_ZOTERO = b"zotero.org/namespaces/export#"
_TAGGED = re.compile(rb"VR 1\.0\s+PT |TY  - ")  # Web of Science, RIS
_OAI = re.compile(rb"<(?:[\w.-]+:)?OAI-PMH[\s>]")
_HTML = re.compile(r"<!doctype\s+html|<(?:html|head|body|meta)[\s>]", re.IGNORECASE)
_XML = re.compile(r"\s*<|.{0,2000}?<(?:\?xml|OAI-PMH|rdf:RDF)", re.DOTALL)
_BIBTEX = re.compile(r"^[ \t]*@[ \t]*[a-zA-Z]+[ \t]*[{(]", re.MULTILINE)


class Format(NamedTuple):
    """`reader` is imported only when it is needed: together, the readers take longer to load than a file to read."""

    name: str
    suffixes: tuple[str, ...]  # of the files that a folder is searched for
    test: Test
    reader: str  # in `harvest`, a function from text to entries; in `ontodoc`, one from a SourceFile to items

    def read(self, file: SourceFile) -> Iterable[Item]:
        read: Callable[[Any], Iterable[Any]] = resolve_name(self.reader)
        if self.reader.startswith("ontodoc."):
            return read(file)
        from ontodoc.sources.entries import items_of

        entries = read(file.text)
        del file.text  # a reader that has parsed it need not hold it while the entries are stored
        return items_of(entries, file, "bibliography")


def _is_pdf(file: SourceFile) -> bool:
    return file.suffix == ".pdf" if file.suffix in SUFFIXES else b"%PDF-" in file.opening[:1024]


def _is_rdf(file: SourceFile) -> object:
    """Some suffixes are shared with bibliographies, so the file's opening decides."""
    if file.suffix not in _RDF_OPENINGS:
        return file.suffix in _RDF_SUFFIXES
    return _ZOTERO not in file.opening and re.search(_RDF_OPENINGS[file.suffix], file.opening)


def _is_page(file: SourceFile) -> object:
    if file.suffix in _PAGE_SUFFIXES or "html" in file.media_type:
        return True
    return _XML.match(file.text) and _HTML.search(file.text, 0, 3000)


def _is_json(file: SourceFile) -> object:
    from harvest.bibliography.csl import JSON_START

    return JSON_START.search(file.text) if file.suffix == ".json" else JSON_START.match(file.text)


def _is_tagged(start: str) -> Test:
    def test(file: SourceFile) -> object:
        pattern = resolve_name(f"harvest.bibliography.tagged:{start}")
        return file.suffix not in (*_TABLE_SUFFIXES, ".bib") and pattern.search(file.text)

    return test


def _is_bibtex(file: SourceFile) -> object:
    return file.suffix == ".bib" or (file.suffix not in _TABLE_SUFFIXES and _BIBTEX.search(file.text))


def _is_oai(file: SourceFile) -> object:
    return _OAI.search(file.opening, 0, 3000) and (file.suffix in _PAGE_SUFFIXES or _XML.match(file.text))


PDF = Format("PDF", (".pdf",), _is_pdf, "ontodoc.sources.items:as_pdf")
RDF = Format("RDF", (*_RDF_SUFFIXES, ".rdf"), _is_rdf, "ontodoc.sources.rdf.claims:read_claims")
FORMATS = (  # the first that fits is taken
    PDF,
    Format(
        "JSON lines", (".jsonl", ".ndjson"), lambda file: is_json_lines(file.path), "ontodoc.sources.jsonl:read_lines"
    ),
    RDF,
    Format("OAI-PMH", (".xml",), _is_oai, "ontodoc.sources.entries:read_oai"),
    Format("web page", _PAGE_SUFFIXES, _is_page, "ontodoc.sources.entries:read_page"),
    Format(
        "Zotero RDF",
        (".rdf",),
        lambda file: _ZOTERO in file.opening and _XML.match(file.text),
        "harvest.bibliography.zotero:read_zotero",
    ),
    Format("Dublin Core XML", (".xml",), lambda file: _XML.match(file.text), "harvest.dublin_core:read_dublin_core"),
    Format("CSL-JSON", (".json",), _is_json, "harvest.bibliography.csl:read_csl"),
    Format("RIS", (".ris",), _is_tagged("RIS_START"), "harvest.bibliography.tagged:read_ris"),
    Format("Web of Science", (".ciw",), _is_tagged("WOS_START"), "harvest.bibliography.tagged:read_wos"),
    Format("BibTeX", (".bib", ".bibtex"), _is_bibtex, "harvest.bibliography.bibtex:read_bibtex"),
    Format("table", _TABLE_SUFFIXES, lambda _: True, "harvest.bibliography.table:read_table"),
)
SUFFIXES = frozenset(suffix for format_ in FORMATS for suffix in format_.suffixes)


def format_of(file: SourceFile) -> Format:
    if not file.path.is_file():
        file.path.stat()  # says why, if it cannot be reached
        raise InputError(
            "no PDFs, pages or bibliographies in this folder" if file.path.is_dir() else "not a regular file"
        )
    return next(format_ for format_ in FORMATS if format_.test(file))


def read_file(file: SourceFile) -> Iterator[Item]:
    try:
        yield from format_of(file).read(file)
    except HarvestError as error:  # that package knows nothing of OntoDoc's errors
        raise InputError(str(error)) from error


def is_worth_reading(file: SourceFile) -> bool:
    """Of a file in a folder: by its name, or for plain text by its opening."""
    if file.suffix in SUFFIXES or is_json_lines(file.path):
        return True
    return file.suffix == ".txt" and file.path.is_file() and bool(_TAGGED.search(file.opening))
