"""Simple and qualified Dublin Core, from XML or from any other list of statements."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from harvest.entry import Entry, Term
from harvest.fields import Synonyms, name_in
from harvest.text import plain
from harvest.text_file import TextFile
from harvest.xml import Element, all_elements, local_name, parse_xml, place_of, release, text_of

NAMESPACES = ("http://purl.org/dc/elements/1.1/", "http://purl.org/dc/terms/")
ELEMENTS = [f"{{{namespace}}}*" for namespace in NAMESPACES]
_TITLES = [f"{{{namespace}}}title" for namespace in NAMESPACES]
_TERM_NAMES = """title alternative description abstract tableOfContents date created issued modified valid available
    dateSubmitted dateAccepted dateCopyrighted identifier bibliographicCitation rights accessRights license audience
    educationLevel mediator source provenance creator contributor publisher rightsHolder subject language type format
    medium extent coverage spatial temporal relation references isReferencedBy isPartOf hasPart isVersionOf hasVersion
    isFormatOf hasFormat replaces isReplacedBy requires isRequiredBy conformsTo"""
TERMS = {name.lower(): name for name in _TERM_NAMES.split()}
# DSpace's qualifiers that are no DCMI term. Its deposit times and its provenance, which names staff, are not kept.
_QUALIFIED = {
    "contributor.author": "creator", "date.accessioned": "", "date.updated": "modified", "date.embargo": "",
    "date.submitted": "datesubmitted", "date.copyright": "datecopyrighted", "description.provenance": "",
    "description.sponsorship": "", "description.resumo": "abstract", "identifier.citation": "bibliographiccitation",
    "identifier.uri": "uri", "identifier.doi": "doi",
    "identifier.arxiv": "arxiv",  "rights.uri": "license",
    "rights.holder": "rightsholder", "citation.title": "venue", "citation.volume": "volume", "citation.issue": "issue",
    "citation.startpage": "startpage", "citation.endpage": "endpage", "subject.classification": "classification",
    "contributor.editor": "editors", "contributor.advisor": "advisors", "contributor.supervisor": "advisors",
    "identifier.isbn": "isbn", "identifier.issn": "issn", "identifier.eissn": "issn", "relation.issn": "issn",
    "identifier.govdoc": "number", "description.degree": "degree", "degree.level": "degree", "degree.name": "degree",
    "type.qualificationlevel": "degree", "degree.grantor": "publisher",
}  # fmt: skip
_CITATION = Synonyms(
    venue="venue", volume="volume", issue="issue", pages="pages", first_page="startpage", last_page="endpage",
    doi="doi", arxiv="arxiv", classification="classification", editors="editors", advisors="advisors", isbn="isbn",
    issn="issn", number="number",
)  # fmt: skip
_DOI = re.compile(r"\b10\.\d{4,9}/\S")
_PDF = r"(?i)^https?://\S*(?:\.pdf(?:$|\?)|viewcontent\.cgi|[?&]type=pdf|/pdf/)"
_ARXIV = re.compile(r"arxiv(?:\.org/|[ :/]+)(?:abs/)?(\S*\d{4}\S*)", re.IGNORECASE)
_LABELLED = re.compile(r"(?:urn:)?(isbn|issn)[: ]+[\dX -]+|(?:report )?(number): (.+)", re.IGNORECASE)
_ARTICLE = re.compile("article(?!-)", re.IGNORECASE)  # not in CSL's words, as OntoDoc's own relations are citations
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_OJS_SOURCE = re.compile(
    r"([^;]+); (?=Vol|v\.|No)(?:(?:Vol|v)\.? ?(\w+),? ?)?(?:(?:No|n)\.? ?([\w-]+))?[^;]*(?:; (\S+))?", re.IGNORECASE
)
_OTHER_DCMI_TYPES = frozenset(
    ("Collection", "Dataset", "Event", "Image", "InteractiveResource", "MovingImage", "PhysicalObject", "Service",
     "Software", "Sound", "StillImage")
)  # fmt: skip
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


class Statement(NamedTuple):
    element: str
    qualifier: str
    text: str
    language: str = ""


def read_dublin_core(file: TextFile) -> Iterator[Entry]:
    """The records in XML, as it streams by: every element that has a Dublin Core title as its child."""
    for element in all_elements(file):
        if len(element) and next(element.iterchildren(*_TITLES), None) is not None:
            entry = entry_from(statements := list(statements_in(element)))
            entry.place = place_of(element)
            entry.identifier = next((each.text for each in reversed(statements) if each.element == "identifier"), "")
            yield entry
            if next(element.iterancestors(*ELEMENTS), None) is None:  # else it is also another record's value
                release(element)


def read_dspace_item(file: TextFile, *, is_local: bool) -> Entry:
    """The dublin_core.xml of an item in DSpace's Simple Archive Format. If it is local, also the files beside it."""
    folder = file.path.parent
    others = map(TextFile, sorted(folder.glob("metadata_*.xml")) if is_local else ())
    entry = entry_from(each for part in (file, *others) for each in statements_in(parse_xml(part.text())))
    if is_local and (contents := folder / "contents").is_file():
        entry.identifier = folder.absolute().name
        entry.files = [line.partition("\t")[0].strip() for line in TextFile(contents).lines()]
    return entry


def statements_in(record: Element) -> Iterator[Statement]:
    """One record's statements, as DCMI's elements or as DSpace's `dcvalue` and `field`."""
    for child in record:
        if isinstance(child.tag, str):
            element = child.get("element") or local_name(child)
            language = child.get(_XML_LANG) or child.get("language") or child.get("lang", "")
            yield Statement(element.lower(), child.get("qualifier", "").lower(), text_of(child), language)


def entry_from(statements: Iterable[Statement], *, trust_relations: bool = True) -> Entry:
    """With `trust_relations`, an article without a DOI takes that of its one related work."""
    terms: defaultdict[str, list[Term]] = defaultdict(list)
    for element, qualifier, text, language in statements:
        name = _QUALIFIED.get(f"{element}.{qualifier}", qualifier if qualifier in TERMS else element)
        if name and (text := plain(text)):
            terms[name].append(Term(name, text, language))
    entry = _CITATION.entry({name: _texts(terms.pop(name)) for name in _CITATION.tags() & terms.keys()})
    entry.authors = list(map(name_in, _texts(terms.pop("creator", []))))
    entry.degree = "; ".join(_texts(terms.pop("degree", [])))
    entry.keywords = [word.strip() for term in terms.pop("subject", []) for word in term.text.split(";")]
    entry.kind = "; ".join(_texts(terms["type"]))
    entry.date = _issue_date(terms)
    entry.abstract = _abstract(terms)
    entry.title, entry.publisher, entry.language = (_take(terms[name]) for name in ("title", "publisher", "language"))
    entry.license = _take(terms["license"]) or _take(terms["rights"], r"^https?://creativecommons\.org/")
    _identify(entry, terms, trust_relations)
    _link(entry, terms)
    _locate(entry, terms)
    terms["alternative"] += terms.pop("title")
    terms["type"] = [term for term in terms["type"] if term.text in _OTHER_DCMI_TYPES]
    entry.terms = [Term(TERMS[name], t.text, t.language) for name in terms if name in TERMS for t in terms[name]]
    entry.extra = {name: "; ".join(_texts(terms[name])) for name in terms if name not in TERMS and name != "uri"}
    return entry


def _texts(terms: list[Term]) -> list[str]:
    return [term.text for term in terms]


def _take(terms: list[Term], pattern: str = "") -> str:
    """Remove the first value that matches from the list, and return it."""
    index = next((index for index, term in enumerate(terms) if re.search(pattern, term.text)), None)
    return "" if index is None else terms.pop(index).text


def _issue_date(terms: defaultdict[str, list[Term]]) -> str:
    """Simple Dublin Core lists deposit times, embargoes and the issue date alike. The last has no time of day."""
    dates = _texts(terms.pop("date", []))
    if issued := terms.pop("issued", []):
        return issued[0].text
    days = [(year[0], date) for date in dates if (year := _YEAR.search(date)) and not _TIMESTAMP.match(date)]
    if days := [day for day in days if not day[1].startswith("info:")]:
        return min(days, key=lambda day: day[0])[1]
    if len(dates) == 1 and ":00:00" in dates[0]:  # local midnight, as Digital Commons writes a date or a bare year
        return dates[0][:10].removesuffix("-01-01")
    return next(iter(_texts(terms["created"] or terms["datecopyrighted"])), "")


def _abstract(terms: defaultdict[str, list[Term]]) -> str:
    """Descriptions also hold sponsors, notes and links. The abstract is the first of the long ones in prose."""
    descriptions = terms["description"]
    abstract = _take(terms["abstract"])
    if not abstract:
        prose = [text for text in _texts(descriptions) if _is_prose(text)]
        abstract = next((text for text in prose if len(text) * 2 >= max(map(len, prose))), "")
    known = {abstract, *_texts(terms["abstract"])}
    terms["description"] = [term for term in descriptions if term.text not in known]
    return abstract


def _is_prose(text: str) -> bool:
    is_note = text.startswith(("http", "Citation:", "Includes ", "Thesis (", "Submitted by ", "Made available in "))
    return not is_note and (len(text) >= 80 or (" " in text and text.endswith((".", "?", "!"))))


def _identify(entry: Entry, terms: defaultdict[str, list[Term]], trust_relations: bool) -> None:
    relations = _texts(terms["relation"])
    own = _texts(terms["identifier"] + terms["uri"]) + [text for text in relations if "/altIdentifier/" in text]
    dois = sorted((text for text in own if _DOI.search(text)), key=lambda text: text.count(" ") > 2)  # citations last
    related = [text for text in relations + _texts(terms["isversionof"]) if _DOI.search(text)]
    # Repositories give the published article's DOI as a relation. For other kinds, that DOI is another work's.
    if not dois and len(related) == 1 and trust_relations and _ARTICLE.search(entry.kind):
        dois = related
    entry.doi = entry.doi or next(iter(dois), "")
    entry.arxiv = entry.arxiv or next((match[1] for match in map(_ARXIV.search, own) if match), "")
    used = [text for text in (f"arXiv:{entry.arxiv}", entry.doi) if text.count(" ") <= 2]
    for match in filter(None, map(_LABELLED.fullmatch, _texts(terms["identifier"]))):
        used.append(match[0])
        if match[1]:
            getattr(entry, match[1].lower()).append(match[0])
        else:
            entry.number = match[3]
    terms["identifier"] = [term for term in terms["identifier"] if term.text not in used]


def _link(entry: Entry, terms: defaultdict[str, list[Term]]) -> None:
    """The PDF, and the paper's page: a handle if there is one, and in EPrints the relation that the PDF lies under."""
    identifiers = terms["identifier"]
    entry.pdf_url = (
        _take(terms["hasformat"], r"(?i)^https?://\S*(?:pdf|download|bitstream|document|file|stamp|cgi)")
        or _take(identifiers, _PDF)
        or _take(terms["source"], _PDF)
    )
    above_pdf = [text for text in _texts(terms["relation"]) if entry.pdf_url.startswith(text)]
    entry.url = (
        _take(terms["uri"], r"^https?://\S*handle")
        or _take(terms["uri"], r"^https?://")
        or _take(identifiers, r"^https?://\S*handle\S*$")
        or _take(identifiers, r"(?i)^https?://(?!\S*(?:doi\.org/|\.pdf|arxiv\.org/|/paper/[0-9a-f]{12}$))\S+$")
        or _take(identifiers, r"(?i)^https?://(?!\S*(?:doi\.org/|\.pdf))\S+$")
        or next(iter(above_pdf), "")
    )
    identifiers += terms["uri"]


def _locate(entry: Entry, terms: defaultdict[str, list[Term]]) -> None:
    """The venue: what the paper is part of, or Open Journal Systems' "Journal; Vol 1 No 2 (2015); 3-9"."""
    entry.venue = entry.venue or _take(terms["ispartof"], r"^(?!https?:|urn:|doi:)")
    for source in _texts(terms["source"] + terms["bibliographiccitation"]):
        if not entry.volume and (match := _OJS_SOURCE.match(source)) and entry.venue in ("", match[1]):
            entry.venue, entry.volume, entry.issue, entry.pages = match.groups("")
        elif (
            entry.venue and not entry.pages and re.fullmatch(r"[\w-]+", rest := source.removeprefix(f"{entry.venue}; "))
        ):
            entry.pages = rest if rest != source else ""
