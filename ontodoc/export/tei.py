"""Records as TEI, under the paths where GROBID puts each field."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

from lxml import etree

from ontodoc.normalize.affiliations import country_code, parse_affiliation
from ontodoc.normalize.kinds import kind_of
from ontodoc.normalize.languages import language_tag
from ontodoc.normalize.names import name_parts, name_suffix
from ontodoc.record import Author, Record

TEI = "http://www.tei-c.org/ns/1.0"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_ID = "{http://www.w3.org/XML/1998/namespace}id"
_CORPUS = f'<?xml version="1.0" encoding="UTF-8"?>\n<teiCorpus xmlns="{TEI}">\n'.encode()
_NUMBERED = re.compile(r"(\d+(?:\.\d+)*\.?) (.+)")

Element = etree._Element


def tei_document(
    record: Record, *, md5: str | None = None, raw_affiliations: bool = False, raw_citations: bool = False
) -> bytes:
    """The header, and whatever the record has of its body and its references.

    `md5` is the hash of the PDF. The `raw` options also give each affiliation or reference whole, in a note.
    """
    return _written(_paper(record, md5, raw_affiliations, raw_citations))


@contextmanager
def corpus(out: BinaryIO) -> Iterator[Callable[[Record], None]]:
    """Writes one XML document: a single paper's TEI, or a `teiCorpus` of any other number."""
    waiting: list[Element] = []
    count = 0

    def write(record: Record) -> None:
        nonlocal count
        waiting.append(paper := _paper(record, None, True, True))
        if (count := count + 1) == 2:
            out.write(_CORPUS)
        for element in paper.iterfind(f".//*[@{_ID}]") if count > 1 else ():  # ids must be unique in a document
            element.set(_ID, f"{element.get(_ID)}_{count}")
        while count > 1 and waiting:
            out.write(etree.tostring(waiting.pop(0), encoding="UTF-8", xml_declaration=False, pretty_print=True))

    yield write
    out.write(_written(waiting[0]) if count == 1 else _CORPUS * (not count) + b"</teiCorpus>\n")


def _paper(record: Record, md5: str | None, raw_affiliations: bool, raw_citations: bool) -> Element:
    root = _root("TEI")
    header, text = _add(root, "teiHeader"), _add(root, "text")
    if record.language:
        for element in (header, text):
            element.set(_LANGUAGE, language_tag(record.language))
    file = _add(header, "fileDesc")
    _add(_add(file, "titleStmt"), "title", record.title, level="a", type="main")
    publication = _add(file, "publicationStmt")
    _add(publication, "publisher", record.publisher)
    _fill(publication, "date", record.date, type="published", when=record.date)
    source = _add(_add(file, "sourceDesc"), "biblStruct")
    _add_analytic(source, record, raw_affiliations)
    _add_container(source, record)
    for kind, value in (("MD5", md5 and md5.upper()), ("DOI", record.doi), ("arXiv", record.arxiv)):
        _fill(source, "idno", value, type=kind)
    _add_profile(header, record)
    if record.sections or record.captions:
        _add_body(_add(text, "body"), record)
    if record.references:
        _add_list(_add(_add(text, "back"), "div", type="references"), record.references, raw_citations)
    return root


def tei_references(references: list[Record], *, raw_citations: bool = False) -> bytes:
    _add(root := _root("TEI"), "teiHeader")
    text = _add(root, "text")
    _add(text, "front")
    _add(text, "body")
    _add_list(_add(_add(text, "back"), "div"), references, raw_citations)
    return _written(root)


def tei_citation(reference: Record, *, raw_citations: bool = False) -> bytes:
    """A fragment, which in GROBID has no namespace."""
    _describe_reference(root := _root("biblStruct"), reference, raw_citations)
    for element in root.iter():
        element.tag = etree.QName(element).localname
    etree.cleanup_namespaces(root)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=False, pretty_print=True)


def _add_body(body: Element, record: Record) -> None:
    """Sections lie side by side, whatever their level, and a heading's number is its `n`."""
    for section in record.sections:
        division = _add(body, "div")
        if numbered := _NUMBERED.match(section.heading or ""):
            _add(division, "head", numbered[2], n=numbered[1])
        else:
            _fill(division, "head", section.heading)
        for paragraph in section.paragraphs:
            _add(division, "p", paragraph)
    for number, caption in enumerate(record.captions):
        _add(_add(body, "figure", **{_ID: f"fig_{number}"}), "figDesc", caption)


def _add_list(parent: Element, references: list[Record], raw: bool) -> None:
    entries = _add(parent, "listBibl")
    for number, reference in enumerate(references):
        _describe_reference(_add(entries, "biblStruct", **{_ID: f"b{number}"}), reference, raw)


def _describe_reference(entry: Element, record: Record, raw: bool) -> None:
    """What appeared in nothing larger has its title and its authors under `monogr`."""
    level = _add(entry, "analytic") if record.venue else _add_container(entry, record)
    _fill(level, "title", record.title, level="a" if record.venue else "m", type="main")
    for author in record.authors:
        _add_author(level, author)
    for kind, value in (("DOI", record.doi), ("arXiv", record.arxiv)):
        _fill(level, "idno", value, type=kind)
    if record.url:
        _add(level, "ptr", target=record.url)
    container = _add_container(entry, record) if record.venue else level
    for editor in record.editors:
        _add_author(container, editor, "editor")
    container.extend(container.findall(f"{{{TEI}}}imprint"))  # it comes last
    _fill(entry, "note", record.text if raw else None, type="raw_reference")


def _add_analytic(source: Element, record: Record, raw_affiliations: bool) -> None:
    analytic = _add(source, "analytic")
    keys: dict[str, int] = {}
    for author in record.authors:
        element = _add_author(analytic, author)
        for name in author.affiliations:
            affiliation = _add(element, "affiliation", key=f"aff{keys.setdefault(name, len(keys))}")
            _fill(affiliation, "note", name if raw_affiliations else None, type="raw_affiliation")
            _add_parts(affiliation, name)
    _fill(analytic, "title", record.title, level="a", type="main")


def _add_parts(affiliation: Element, printed: str) -> None:
    names, address = parse_affiliation(printed)
    for kind, name in names:
        _add(affiliation, "orgName", name, type=kind)
    if address:
        element = _add(affiliation, "address")
        for tag, text in address:
            _add(element, tag, text, **({"key": country_code(text)} if tag == "country" else {}))


def _add_author(parent: Element, author: Author, role: str = "author") -> Element:
    element = _add(parent, role)
    if author.is_organization:
        _add(element, "orgName", author.name, type="collaboration")
    else:
        name, (given, family) = _add(element, "persName"), name_parts(author)
        first, _, middle = " ".join(given.replace(".-", "-").replace(".", " ").split()).partition(" ")
        _fill(name, "forename", first, type="first")
        _fill(name, "forename", middle, type="middle")
        _fill(name, "surname", family)
        _fill(name, "genName", name_suffix(author))
    _fill(element, "email", author.email)
    _fill(element, "idno", author.orcid, type="ORCID")
    return element


def _add_container(source: Element, record: Record) -> Element:
    container = _add(source, "monogr")
    level = "m" if kind_of(record.kind).is_in_book else "j"
    _fill(container, "title", record.venue, level=level, type="main")
    imprint = _add(container, "imprint")
    _fill(imprint, "publisher", record.publisher)
    for unit, value in (("volume", record.volume), ("issue", record.issue)):
        _fill(imprint, "biblScope", value, unit=unit)
    first, _, last = (record.pages or "").partition("-")
    if first and last:
        _add(imprint, "biblScope", unit="page", **{"from": first, "to": last})
    else:
        _fill(imprint, "biblScope", record.pages, unit="page")
    date = record.date or (str(record.year) if record.year else None)
    _add(imprint, "date", date, **({"type": "published", "when": date} if date else {}))
    return container


def _add_profile(header: Element, record: Record) -> None:
    profile = _add(header, "profileDesc")
    if record.keywords:
        keywords = _add(_add(profile, "textClass"), "keywords")
        for keyword in record.keywords:
            _add(keywords, "term", keyword)
    _fill(_add(profile, "abstract"), "p", record.abstract)


def _root(tag: str) -> Element:
    return etree.Element(f"{{{TEI}}}{tag}", nsmap={None: TEI})  # type: ignore[dict-item]


def _written(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _add(parent: Element, tag: str, text: str | None = None, /, **attributes: str | None) -> Element:
    element = etree.SubElement(parent, f"{{{TEI}}}{tag}", {name: value or "" for name, value in attributes.items()})
    element.text = text
    return element


def _fill(parent: Element, tag: str, text: str | None, /, **attributes: str | None) -> None:
    """Like `_add`, but leaves out what is unknown."""
    if text:
        _add(parent, tag, text, **attributes)
