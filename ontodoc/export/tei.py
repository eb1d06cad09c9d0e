"""A record's header as TEI, under the paths where GROBID puts each field."""

from lxml import etree

from ontodoc.normalize.kinds import kind_of
from ontodoc.normalize.languages import language_tag
from ontodoc.normalize.names import name_parts, name_suffix
from ontodoc.record import Author, Record

TEI = "http://www.tei-c.org/ns/1.0"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"

Element = etree._Element


def tei_header(record: Record, *, md5: str | None = None, raw_affiliations: bool = False) -> bytes:
    """`md5` is the hash of the PDF. With `raw_affiliations`, each affiliation is also given whole in a note."""
    root = etree.Element(f"{{{TEI}}}TEI", nsmap={None: TEI})  # type: ignore[dict-item]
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
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _add_analytic(source: Element, record: Record, raw_affiliations: bool) -> None:
    analytic = _add(source, "analytic")
    keys: dict[str, int] = {}
    for author in record.authors:
        element = _add_author(analytic, author)
        for name in author.affiliations:
            affiliation = _add(element, "affiliation", key=f"aff{keys.setdefault(name, len(keys))}")
            _fill(affiliation, "note", name if raw_affiliations else None, type="raw_affiliation")
            _add(affiliation, "orgName", name, type="institution")
    _fill(analytic, "title", record.title, level="a", type="main")


def _add_author(analytic: Element, author: Author) -> Element:
    element = _add(analytic, "author")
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


def _add_container(source: Element, record: Record) -> None:
    container = _add(source, "monogr")
    level = "m" if kind_of(record.kind).is_in_book else "j"
    _fill(container, "title", record.venue, level=level, type="main")
    imprint = _add(container, "imprint")
    _fill(imprint, "publisher", record.publisher)
    for unit, value in (("volume", record.volume), ("issue", record.issue), ("page", record.pages)):
        _fill(imprint, "biblScope", value, unit=unit)
    _add(imprint, "date", record.date, **({"type": "published", "when": record.date} if record.date else {}))


def _add_profile(header: Element, record: Record) -> None:
    profile = _add(header, "profileDesc")
    if record.keywords:
        keywords = _add(_add(profile, "textClass"), "keywords")
        for keyword in record.keywords:
            _add(keywords, "term", keyword)
    _fill(_add(profile, "abstract"), "p", record.abstract)


def _add(parent: Element, tag: str, text: str | None = None, /, **attributes: str | None) -> Element:
    element = etree.SubElement(parent, f"{{{TEI}}}{tag}", {name: value or "" for name, value in attributes.items()})
    element.text = text
    return element


def _fill(parent: Element, tag: str, text: str | None, /, **attributes: str | None) -> None:
    """Like `_add`, but leaves out what is unknown."""
    if text:
        _add(parent, tag, text, **attributes)
