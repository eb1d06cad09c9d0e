"""RIS. EndNote's own formats have the same fields under other names."""

import re
from collections.abc import Iterator

from harvest.bibliography.indexes import scopus_references, shared_addresses
from harvest.bibliography.tagged import Syntax, fields_of, records_in
from harvest.entry import Entry
from harvest.fields import Synonyms, name_in
from harvest.text_file import TextFile

_SYNTAX = Syntax(
    re.compile(r"[ \t\ufeff]*([A-Z][A-Z\d]|[A-Za-z][A-Za-z\d](?=\s\s))\s+[-–](?=\s|$)(.*)"), "ty", "er", ("ti", "t1")
)
_LISTING = {"au", "a1", "a2", "a3", "ed", "kw", "ur", "l1", "l2", "do", "pb", "an", "sn", "ad"}
_COMMON = {
    "identifier": "id an", "title": "ti t1 ct", "authors": "au a1", "editors": "ed", "abstract": "ab n2",
    "keywords": "kw", "doi": "do di", "date": "da y1", "year": "py y1", "month": "da", "venue": "jf t2 jo ja j2 j1 bt",
    "volume": "vl vo", "issue": "is", "first_page": "sp", "last_page": "ep", "publisher": "pb", "kind": "ty",
    "language": "la", "url": "ur", "files": "l1", "isbn": "sn", "issn": "sn", "alternative": "tt",
}  # fmt: skip
# What a tag means depends on the type of the record.
_BY_TYPE = {
    "CONF CPAPER": {"editors": "ed a2", "venue": "c3 jf t2 bt jo ja j2"},
    "CHAP ECHAP ENCYC DICT": {"editors": "ed a2"},
    "BOOK EBOOK": {"title": "ti t1 bt ct", "editors": "ed a3 a2"},
    "EDBOOK": {"title": "ti t1 bt ct", "authors": "", "editors": "ed au a1 a2"},
    "THES": {"advisors": "a3", "degree": "m3"},
    "RPRT": {"number": "sn m1"},
    "GEN": {"kind": "m3"},
}
_ANY = Synonyms(**_COMMON)
_TAGS = {name: Synonyms(**_COMMON | tags) for names, tags in _BY_TYPE.items() for name in names.split()}
_NOTES = {"arXiv": "arxiv", "License": "license", "Number": "number", "Degree": "degree"}
_LISTED_NOTES = {"ACM classes": "classification", "ISBN": "isbn", "ISSN": "issn"}
_DOI = re.compile(r"(?:https?://(?:dx\.)?doi\.org/|doi: ?)?10\.\d{4,9}/\S+", re.IGNORECASE)
_STANDARD_NUMBER = re.compile(r"IS[BS]N|97[89](?:-?\d){10}")


def read_ris(file: TextFile) -> Iterator[Entry]:
    for place, record in records_in(file, _SYNTAX):
        yield ris_entry(fields_of(record, _LISTING), place)


def ris_entry(fields: dict[str, list[str]], place: str) -> Entry:
    kind = fields["ty"][0].upper() if "ty" in fields else ""
    fields["ty"], notes = [kind], fields.pop("n1", [])
    for tag in fields.keys() & {"ti", "t1", "ab", "n2"}:  # some sources repeat the tag for each paragraph
        fields[tag] = [" ".join(dict.fromkeys(fields[tag]))]
    entry = _TAGS.get(kind, _ANY).whole_entry(fields)
    entry.place = place
    if not entry.title and entry.venue in fields.get("bt", ()):
        entry.title, entry.venue = entry.venue, ""
    if entry.number:  # a report's, under the tag that the others have for their ISBN or ISSN
        is_standard = _STANDARD_NUMBER.search(entry.number)
        entry.number, entry.isbn, entry.issn = ("", entry.isbn, entry.issn) if is_standard else (entry.number, [], [])
    if not entry.doi:
        texts = (text for tag in ("l3", "m3", "l2", "ur") for text in fields.get(tag, ()))
        entry.doi = next(filter(_DOI.fullmatch, (*texts, *notes)), "")
    entry.pdf_url = next((link for link in entry.files if link.startswith("http")), "")
    if fields.get("db") == ["Scopus"]:  # elsewhere a lone address is often only the first author's
        entry.author_details = shared_addresses(fields.get("ad", []), entry.authors)
    if others := [note for note in notes if not _take_note(note, entry)]:
        entry.extra["n1"] = "; ".join(others)
    return entry


def _take_note(note: str, entry: Entry) -> bool:
    """Whether the note held something for which RIS has no tag."""
    label, _, value = note.partition(": ")
    if label in _NOTES:
        setattr(entry, _NOTES[label], value)
    elif label in _LISTED_NOTES:
        setattr(entry, _LISTED_NOTES[label], [*getattr(entry, _LISTED_NOTES[label]), value])
    elif label == "Advisor":
        entry.advisors.append(name_in(value))
    elif label == "References":
        entry.references = scopus_references(value)
    else:
        return False
    return True
