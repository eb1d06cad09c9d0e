"""MARC 21 bibliographic records in MARCXML."""

import re
from collections.abc import Iterator

from harvest.bibliography.xml.mods import add_person
from harvest.entry import Entry, Name
from harvest.fields import Synonyms
from harvest.text_file import TextFile
from harvest.xml import Element, place_of, stream_xml

_SUBFIELDS = Synonyms(
    identifier="001", title="245a", subtitle="245b", alternative="242a 246a", abstract="520a", venue="773t 773p",
    date="264c 260c 502d 773y 008/07", publisher="502c 264b 260b", language="041a 008/35", isbn="020a 773z",
    issn="022a 773x", doi="024doi", number="027a 088a", degree="502b 502a", url="856u", license="540u", rights="540a",
    volume="773v", issue="773n", pages="773c",
)  # fmt: skip
_PROSE = ("520a", "540a", "502a", "856u", "024doi")  # whose last stop is their own
# Cataloguers end a subfield with the mark that announces the next. The stop after an initial or "Inc" stays.
_CLOSING_MARK = re.compile(r"\s*[,:;/=]$|(?<!\b\w)(?<!\.)(?<!\b(?:Inc|Ltd))(?<!\b(?:Co|Jr|Sr))\.$")
_IN_HOST = {
    "volume": re.compile(r"\b(?:vol|v|bd)\.? ?(\w+)", re.IGNORECASE),
    "issue": re.compile(r"\b(?:no|nr|issue)\.? ?(\w+)", re.IGNORECASE),
    "pages": re.compile(r"\b(?:pp?\.|pages?) ?(\w+(?:-\w+)?)", re.IGNORECASE),
    "date": re.compile(r"\(([^()]*\d{4})\)"),
}


def read_marc(file: TextFile) -> Iterator[Entry]:
    for record in stream_xml(file, "record"):
        if record.find("{*}datafield") is not None or record.find("{*}leader") is not None:  # not a service's wrapper
            yield _entry(record)


def _entry(record: Element) -> Entry:
    fields = {each.get("tag", ""): [each.text or ""] for each in record.iterfind("{*}controlfield")}
    fixed = fields.get("008", [""])[0]
    fields |= {"008/07": [fixed[7:11]], "008/35": [fixed[35:38].strip("| ")]}
    people = []
    for field in record.iterfind("{*}datafield"):
        tag, parts = field.get("tag", ""), [(part.get("code", ""), (part.text or "").strip()) for part in field]
        if tag in ("100", "110", "700", "710", "720"):
            people += [] if "t" in dict(parts) else [(tag, parts)]  # with a title, it names another work
        elif tag == "024" and dict(parts).get("2", "").lower() == "doi":
            fields["024doi"] = [dict(parts).get("a", "")]
        elif (tag, field.get("ind2")) not in (("264", "2"), ("264", "3"), ("856", "2")):  # printers, related links
            for code, text in parts:
                key = tag + code
                fields.setdefault(key, []).append(text if key in _PROSE else _CLOSING_MARK.sub("", text))
    entry = _SUBFIELDS.whole_entry(fields)
    entry.place, entry.kind = place_of(record), _kind(record.findtext("{*}leader") or "", fields, entry)
    entry.title = ". ".join([entry.title, *fields.get("245n", ()), *fields.get("245p", ())]) if entry.title else ""
    entry.keywords = [*fields.get("650a", ()), *fields.get("653a", ())]
    entry.publisher = "" if re.match(r"\[?(?:s\.n\b|publisher not)", entry.publisher) else entry.publisher.strip("[]")
    for part, pattern in _IN_HOST.items():
        if not getattr(entry, part) and (match := pattern.search(" ".join(fields.get("773g", ())))):
            setattr(entry, part, match[1])
    is_edited = re.match(r"\[?edit", "".join(fields.get("245c", ())), re.IGNORECASE)
    for tag, parts in people:
        unstated = {"700": ["editor"] if is_edited else [], "710": ["corporate body"]}.get(tag, [])
        add_person(entry, _name(tag, parts), [text for code, text in parts if code in ("e", "4")] or unstated)
    return entry


def _name(tag: str, parts: list[tuple[str, str]]) -> Name:
    is_body = tag.endswith("10")
    text = " ".join(text for code, text in parts if code == "a" or (is_body and code == "b"))
    return Name(
        _CLOSING_MARK.sub("", text),
        is_organization=is_body,
        affiliations=[text for code, text in parts if code == "u"],
        orcid=next((text for code, text in parts if code in ("0", "1") and "orcid" in text.lower()), ""),
    )


def _kind(leader: str, fields: dict[str, list[str]], entry: Entry) -> str:
    """The leader has the type of the material, and then whether it is a monograph, a serial or a part of one."""
    if any(tag.startswith("502") for tag in fields):
        return "thesis"
    if entry.venue:
        return "chapter" if "773z" in fields else "journal article"
    return "report" if "027a" in fields else {"am": "book", "as": "periodical", "tm": "manuscript"}.get(leader[6:8], "")
