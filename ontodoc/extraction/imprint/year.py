"""The year of publication."""

import re

from ontodoc.extraction.imprint.margins import Found
from ontodoc.pdf.lines import Line

_YEAR = r"(?<![\d./-])((?:19[5-9]|20[0-3])\d)(?![\d/-]|[–.]\d)"
_YEAR_CUES = [
    re.compile(cue + _YEAR, re.IGNORECASE)
    for cue in (r"(?:©|copyright|\(c\)|ⓒ)\D{0,40}", r"published\b.{0,30}?", r"accepted\b.{0,25}?")
]
_NOT_THE_ISSUE = re.compile(r"[Rr]eceiv|[Ss]ubmit|[Rr]evis|[Dd]ownload|[Aa]ccessed|et al\.?, \d|(?: [a-z]+){4}")
_ANY_YEAR = re.compile(_YEAR)


def read_year(notices: list[Found], edges: list[Found]) -> tuple[int, Line | None] | None:
    """That of the issue in the running head or foot, else of the copyright, publication or acceptance."""
    dated = [
        (text, line)
        for text, line in edges
        if not _NOT_THE_ISSUE.search(text) and not (line and line.is_marker(line.words[0]))
    ]
    for pattern, texts in [(_ANY_YEAR, dated), *((cue, notices + edges) for cue in _YEAR_CUES)]:
        for text, line in texts:
            if found := pattern.search(text):
                return int(found[1]), line
    return None
