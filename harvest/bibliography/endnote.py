"""EndNote's tagged text (.enw) and its XML, read as the RIS that EndNote would write."""

import re
from collections.abc import Iterator

from harvest.bibliography.tagged import Syntax, fields_of, records_in
from harvest.bibliography.tagged.ris import ris_entry
from harvest.entry import Entry
from harvest.text_file import TextFile
from harvest.xml import Element, local_name, place_of, stream_xml, text_of

_FIELDS = (  # RIS, tagged, XML
    ("ty", "0", "ref-type"), ("id", "f", "label"), ("an", "m", "accession-num"),
    ("au", "a", "authors/author"), ("a2", "e", "secondary-authors/author"), ("a3", "y", "tertiary-authors/author"),
    ("ti", "t", "titles/title"), ("t2", "b", "titles/secondary-title"), ("t3", "s", "titles/tertiary-title"),
    ("jo", "j", "periodical/full-title"), ("tt", "q", "titles/translated-title"), ("c3", "3", "custom3"),
    ("py", "d", "dates/year"), ("da", "8", "pub-dates/date"), ("vl", "v", "volume"), ("is", "n", "number"),
    ("sp", "p", "pages"), ("pb", "i", "publisher"), ("cy", "c", "pub-location"), ("sn", "@", "isbn"),
    ("do", "r", "electronic-resource-num"), ("ur", "u", "related-urls/url"), ("ur", "u", "web-urls/url"),
    ("l1", ">", "pdf-urls/url"), ("ab", "x", "abstract"), ("kw", "k", "keywords/keyword"), ("la", "g", "language"),
    ("m3", "9", "work-type"), ("n1", "z", "notes"), ("ad", "+", "auth-address"),
)  # fmt: skip
_BY_TAG = {tag: ris for ris, tag, _ in _FIELDS}
_BY_PATH = {path: ris for ris, _, path in _FIELDS}
_TYPES = {  # by their names, and by the numbers that the XML has for them
    "JOUR": "journal article|electronic article|17|43", "BOOK": "book|electronic book|6|44",
    "EDBOOK": "edited book|28", "CHAP": "book section|electronic book section|5", "THES": "thesis|32",
    "CONF": "conference proceedings|conference paper|10|47", "RPRT": "report|27", "ELEC": "web page|12",
    "GEN": "generic|13",
}  # fmt: skip
_RIS_TYPE = {name: ris for ris, names in _TYPES.items() for name in names.split("|")}
_SYNTAX = Syntax(re.compile(r"[ \t\ufeff]*%(\S)(?=\s|$)(.*)"), "0", substance=("t",))


def read_tagged(file: TextFile) -> Iterator[Entry]:
    for place, record in records_in(file, _SYNTAX):
        fields = fields_of(record, set("aeyku>@"))
        yield _entry({_BY_TAG.get(tag, f"%{tag}"): values for tag, values in fields.items()}, place)


def read_xml(file: TextFile) -> Iterator[Entry]:
    for record in stream_xml(file, "record"):
        fields: dict[str, list[str]] = {}
        for path, text in _values(record, ""):
            fields.setdefault(_BY_PATH.get(path, path), []).append(text)
        yield _entry(fields, place_of(record))


def _values(element: Element, prefix: str) -> Iterator[tuple[str, str]]:
    """A value is cut into `style` elements wherever its font changes."""
    for child in element.iterchildren("{*}*"):
        name = local_name(child)
        if len(child) and child[0].tag != "style" and name != "title" and not (child.text or "").strip():
            yield from _values(child, f"{name}/")
        elif text := (name == "ref-type" and child.get("name")) or text_of(child):
            yield prefix + name, text


def _entry(fields: dict[str, list[str]], place: str) -> Entry:
    kind = fields.get("ty", [""])[0].strip()
    fields["ty"] = [_RIS_TYPE.get(kind.lower(), kind)]
    if fields["ty"] == ["THES"] and not "".join(fields.get("vl", "0")).isdecimal():  # its Degree field
        fields["m3"] = ["; ".join(fields.pop("vl") + fields.get("m3", []))]
    return ris_entry(fields, place)
