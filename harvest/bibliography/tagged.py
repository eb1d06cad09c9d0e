"""RIS and Web of Science's tagged text."""

import re
import string
from collections.abc import Iterator

import rispy

from harvest.entry import Entry
from harvest.fields import Fields, Synonyms

RIS_START = re.compile(r"^[ \t\ufeff]*TY[^\S\n]+[-–][^\S\n]", re.MULTILINE | re.IGNORECASE)
WOS_START = re.compile(r"^PT[ \t\xa0][A-Z][ \t]*$", re.MULTILINE | re.IGNORECASE)
WOS = Synonyms(
    identifier="ut", title="ti", authors="af au ca", editors="be", abstract="ab", keywords="de id", doi="di",
    year="py", month="pd", venue="so", volume="vl", issue="is", first_page="bp", last_page="ep", publisher="pu",
    kind="dt pt", language="la",
)  # fmt: skip
_RIS = Synonyms(
    identifier="id an", title="ti t1 ct bt", authors="au a1", editors="ed", abstract="ab n2", keywords="kw",
    doi="do", date="da y1", year="py y1", venue="jf t2 jo ja j2 j1", volume="vl vo", issue="is", first_page="sp",
    last_page="ep", publisher="pb", kind="ty", language="la", url="ur", files="l1",
)  # fmt: skip
_TAGS = [first + second for first in string.ascii_uppercase for second in string.ascii_uppercase + string.digits]
_ONE_VALUE_A_LINE = {"AU", "AF", "A1", "BE", "CA", "ED", "KW", "UR", "L1", "N1", "DO", "PB", "AN", "CR"}
_NOTES = {"arXiv": "arxiv", "License": "license"}


class _Ris(rispy.RisParser):  # type: ignore[misc]
    LINE = re.compile(r"[ \t\ufeff]*(?:([A-Z][A-Z\d])\s+|([A-Za-z][A-Za-z\d])\s\s)[-–](?:\s(.*)|$)")

    def parse_line(self, line: str) -> tuple[str | None, str]:
        match = self.LINE.match(line)
        return ((match[1] or match[2]).upper(), (match[3] or "").strip()) if match else (None, line.strip())


class _WebOfScience(_Ris):
    START_TAG = "PT"
    LINE = re.compile(r"(?:([A-Z][A-Z\d])|([A-Za-z][A-Za-z\d]))(?:\s(.*)|$)")


def read_ris(text: str) -> Iterator[Entry]:
    for fields in _records(text, RIS_START, _Ris):
        entry = _RIS.entry(fields)
        if "ti" in fields or "t1" in fields:
            entry.venue = entry.venue or " ".join(fields.get("bt", []))
        if entry.kind.upper() == "GEN":
            entry.kind = "".join(fields.get("m3", []))
        entry.pdf_url = next((link for link in entry.files if link.startswith("http")), "")
        for note in fields.get("n1", []):
            label, _, value = note.partition(": ")
            if label in _NOTES:
                setattr(entry, _NOTES[label], value)
            elif label == "ACM classes":
                entry.classification.append(value)
        yield entry


def read_wos(text: str) -> Iterator[Entry]:
    return map(WOS.entry, _records(text, WOS_START, _WebOfScience))


def _records(text: str, start: re.Pattern[str], dialect: type[_Ris]) -> Iterator[Fields]:
    """Each record is parsed alone, so that one without its end tag neither vanishes nor swallows the next."""
    parser = dialect(
        mapping={tag: tag for tag in _TAGS},
        list_tags=frozenset(_TAGS),
        delimiter_tags_mapping={},
        skip_unknown_tags=True,
    )
    starts = [match.start() for match in start.finditer(text)]
    for begin, end in zip(starts, [*starts[1:], len(text)], strict=True):
        first, *lines = filter(str.strip, text[begin:end].split("\n"))
        record = parser.parse_lines(iter([first.lstrip(" \t\ufeff").upper(), *lines, "ER  -"]))[0]
        record[dialect.START_TAG] = [parser.parse_line(first.upper())[1]]
        yield {tag.lower(): lines if tag in _ONE_VALUE_A_LINE else [" ".join(lines)] for tag, lines in record.items()}
