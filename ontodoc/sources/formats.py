"""The formats that OntoDoc reads: how each is recognised, and what reads it."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pkgutil import resolve_name
from typing import Any, NamedTuple

from harvest.entry import HarvestError
from ontodoc.errors import InputError
from ontodoc.json_lines import is_json_lines
from ontodoc.sources.containers import is_workbook, refuse_binary
from ontodoc.sources.items import Failure, Item, SourceFile

Test = Callable[[SourceFile], object]

_RDF_SUFFIXES = (".ttl", ".nt", ".nq", ".trig", ".n3", ".owl", ".jsonld")
_RDF_OPENINGS = {".rdf": b"", ".xml": rb"\A[^<]*(<[?!][^>]*>\s*)*<rdf:RDF", ".json": rb'"@(context|graph|id)"'}
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_TABLE_SUFFIXES = (".csv", ".tsv")
_ZOTERO = "zotero.org/namespaces/export#"
_IN_PLAIN_TEXT = re.compile(rb"VR 1\.0\s+PT |(?m:^\W{0,3}PT(?: [A-Z]\s*$|\tAU\t))|TY  - |PMID- |(?m:^\W{0,3}%0 \w)")
_OAI = re.compile(rb"<(?:[\w.-]+:)?OAI-PMH[\s>]")
_HTML = re.compile(r"<!doctype\s+html|<(?:html|head|body|meta)[\s>]", re.IGNORECASE)
_XML = re.compile(r"\s*<|.{0,2000}?<(?:\?xml|OAI-PMH|rdf:RDF)", re.DOTALL)
_JSON = re.compile(r'\s*(?:\[\s*[{\]]|\{\s*["}])')
_FEW_FAILURES = 3


class Format(NamedTuple):
    """`reader` is imported only when it is needed: together, the readers take longer to load than a file to read."""

    name: str
    suffixes: tuple[str, ...]  # of the files that a folder is searched for
    test: Test
    reader: str  # in `harvest.bibliography`, a function that gives entries; in `ontodoc`, one that gives items

    def read(self, file: SourceFile) -> Iterable[Item]:
        is_bibliography = not self.reader.startswith("ontodoc.")
        read: Callable[[SourceFile], Iterable[Any]] = resolve_name(
            "harvest.bibliography." * is_bibliography + self.reader
        )
        if not is_bibliography:
            return read(file)
        from ontodoc.sources.entries import items_of

        return items_of(read(file), file, "bibliography")


def _is_pdf(file: SourceFile) -> bool:
    if file.suffix in SUFFIXES:
        return file.suffix == ".pdf"
    return b"%PDF-" in file.opening[:1024] and not file.opening.startswith(b"PK") and file.suffix != ".tar"


def _is_rdf(file: SourceFile) -> object:
    """Some suffixes are shared with bibliographies, so the file's opening decides."""
    if file.suffix not in _RDF_OPENINGS:
        return file.suffix in _RDF_SUFFIXES
    return _ZOTERO.encode() not in file.opening and re.search(_RDF_OPENINGS[file.suffix], file.opening)


def _is_page(file: SourceFile) -> object:
    if file.suffix in _PAGE_SUFFIXES or "html" in file.media_type:
        return True
    return _XML.match(file.head) and _HTML.search(file.head, 0, 3000) and not _is_jats(file)


def _is_oai(file: SourceFile) -> object:
    return _OAI.search(file.opening, 0, 3000) and (file.suffix in _PAGE_SUFFIXES or _XML.match(file.head))


def _is_json(file: SourceFile) -> object:
    return file.suffix == ".json" or _JSON.match(file.head)


def _xml_with(pattern: str) -> Test:
    return lambda file: _XML.match(file.head) and re.search(pattern, file.head)


def _line(pattern: str, unless: tuple[str, ...] = (*_TABLE_SUFFIXES, ".bib")) -> Test:
    """A table's cells and a BibTeX file's notes may hold such a line too."""
    return lambda file: file.suffix not in unless and re.search(rf"(?im)^[ \t\ufeff]*{pattern}", file.head)


def _is_bibtex(file: SourceFile) -> object:
    return file.suffix == ".bib" or _line(r"@[ \t]*[a-z]+[ \t]*[{(]", _TABLE_SUFFIXES)(file)


_is_jats = _xml_with(r"<(?:\w+:)?article-meta[\s>]")
_OURS = "ontodoc.sources"
PDF = Format("PDF", (".pdf",), _is_pdf, f"{_OURS}.items:as_pdf")
RDF = Format("RDF", (*_RDF_SUFFIXES, ".rdf"), _is_rdf, f"{_OURS}.rdf.claims:read_claims")
_OTHERS = (
    PDF,
    Format("JSON lines", (".jsonl", ".ndjson"), lambda file: is_json_lines(file.path), f"{_OURS}.jsonl:read_lines"),
    Format("Excel workbook", (".xlsx",), is_workbook, "tables.columns:read_workbook"),
    RDF,
)
_TEXTS = (
    Format("OAI-PMH", (".xml",), _is_oai, f"{_OURS}.entries:read_oai"),
    Format("web page", _PAGE_SUFFIXES, _is_page, f"{_OURS}.entries:read_page"),
    Format("Zotero RDF", (".rdf",), _xml_with(_ZOTERO), "xml.zotero:read_zotero"),
    Format("JATS", (".xml", ".nxml", ".jats"), _is_jats, "xml.jats:read_jats"),
    Format("MODS", (".xml", ".mods"), _xml_with(r"<(?:\w+:)?mods[\s>]"), "xml.mods:read_mods"),
    Format("MARCXML", (".xml", ".marcxml"), _xml_with(r"<(?:\w+:)?datafield\s"), "xml.marc:read_marc"),
    Format("EndNote XML", (".xml",), _xml_with(r"<ref-type[\s>]|<xml>\s*<records>"), "endnote:read_xml"),
    Format("DSpace item", (".xml",), _xml_with(r"<dublin_core[\s>]"), f"{_OURS}.entries:read_dspace_item"),
    Format("Dublin Core XML", (".xml",), _xml_with(""), f"{_OURS}.entries:read_dublin_core"),
    Format("CSL, Crossref or OpenAlex JSON", (".json",), _is_json, "json:read_json"),
    Format("RIS", (".ris",), _line(r"TY[^\S\n]+[-–][^\S\n]"), "tagged.ris:read_ris"),
    Format("MEDLINE", (".nbib", ".medline"), _line(r"PMID-\s*\d"), "tagged.medline:read_medline"),
    Format("Web of Science", (".ciw",), _line(r"PT[ \t\xa0][A-Z][ \t]*$"), "tagged.wos:read_wos"),
    Format("EndNote", (".enw",), _line(r"%0[^\S\n]+\w"), "endnote:read_tagged"),
    Format("BibTeX", (".bib", ".bibtex"), _is_bibtex, "bibtex:read_bibtex"),
    Format("table", _TABLE_SUFFIXES, lambda _: True, "tables.columns:read_table"),
)
FORMATS = _OTHERS + _TEXTS  # the first that fits is taken
SUFFIXES = frozenset(suffix for format_ in FORMATS for suffix in format_.suffixes)


def format_of(file: SourceFile) -> Format:
    if not file.path.is_file():
        file.path.stat()  # says why, if it cannot be reached
        raise InputError(
            "no PDFs, pages or bibliographies in this folder" if file.path.is_dir() else "not a regular file"
        )
    if found := next((format_ for format_ in _OTHERS if format_.test(file)), None):
        return found
    refuse_binary(file)
    return next(format_ for format_ in _TEXTS if format_.test(file))


def read_file(file: SourceFile) -> Iterator[Item]:
    try:
        format_ = format_of(file)
        yield from _unless_all_fail(iter(format_.read(file)), format_)
    except HarvestError as error:  # that package knows nothing of OntoDoc's errors
        raise InputError(str(error)) from error


def is_worth_reading(file: SourceFile) -> bool:
    """Of a file in a folder: by its name, or for plain text by its opening."""
    if file.suffix in SUFFIXES or is_json_lines(file.path):
        return True
    return file.suffix == ".txt" and file.path.is_file() and bool(_IN_PLAIN_TEXT.search(file.opening))


def _unless_all_fail(items: Iterator[Item], format_: Format) -> Iterator[Item]:
    """A file of which no entry can be read is in some other format, and that is said once."""
    failures: list[Failure] = []
    for item in items:
        if not isinstance(item, Failure):
            yield from chain(failures, [item], items)
            return
        failures.append(item)
    if len(failures) > _FEW_FAILURES:
        raise InputError(
            f"taken for {format_.name}, none of its {len(failures):,} entries can be read ({failures[0].cause})"
        )
    yield from failures
