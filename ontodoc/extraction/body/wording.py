"""How each line reads, and in which part of the paper that puts it."""

from bisect import bisect
from collections import Counter
from itertools import accumulate
from typing import NamedTuple

from ontodoc.extraction.body import cues
from ontodoc.extraction.body.rows import Row, Style


class Wording(NamedTuple):
    part: str
    start: str
    end: str
    is_dated: bool
    has_name: bool
    is_citing: bool
    number: int  # that it would have as an entry


def wording_of(text: str) -> Wording:
    first, last, number, rest = text[0], text[-1], 0, text
    if first.islower():
        start = "address" if text.startswith(("http", "doi", "www")) else "lower"
    elif label := cues.CAPTION.match(text):
        after = text[label.end() : label.end() + 1]
        start = "caption." if label["mark"] or not after else "captionA" if after.isupper() else "captiona"
    elif (section := cues.SECTION_NUMBER.match(text)) and (section[1] or first.isalpha()):
        start = "1.1" + "Aa"[not text[section.end()].isupper()] if section[1] else "A."
    elif entry := cues.ENTRY_NUMBER.match(text):
        number, rest = int(entry[entry.lastindex or 0]), text[entry.end() :]
        start = f"number{entry.lastindex}"
    elif key := cues.ENTRY_KEY.match(text):
        start, rest = "key", text[key.end() :]
    elif first.isalpha():
        start = "upper" if text[:12].isupper() else "title"
    else:
        start = "digit" if first.isdigit() else "(" if first == "(" else "dash" if cues.DITTO.match(text) else "sign"
    end = last if last in ".,:;-)" else "a" if last.isalpha() else "1" if last.isdigit() else "?"
    has_name = ("," in text or "." in text) and len(text) > 8 and bool(cues.NAME.match(rest[:45]))
    is_citing = has_name or "et al" in text or "doi" in text or "pp. " in text or bool(cues.CITATION.search(text))
    return Wording(cues.part_named(text), start, end, bool(cues.YEAR.search(text)), has_name, is_citing, number)


def zones_of(rows: list[Row], styles: list[Style], wordings: list[Wording]) -> list[str]:
    """For each row, the part that the last telling heading opened."""
    first = _opening(rows, wordings)
    zones, zone, list_style = [], "front" if first else "unknown", None
    for index, (part, *_) in enumerate(wordings):
        stands_apart = bool(part) and styles[index] != styles[index - 1]
        if index == first > 0 or (index > first and part in ("usual", "appendix") and zone != "unknown"):
            zone = "body" if zone != "references" or stands_apart else zone
        elif index > first and part == "references" and _is_dated(rows, wordings, slice(index + 1, index + 9)):
            zone, list_style = part, Counter(styles[index + 1 : index + 9]).most_common(1)[0][0]
        elif zone != "references" and styles[index] == list_style and _reads_as_list(wordings[index : index + 8]):
            zone = "references"  # notes and floats can interrupt a list
        elif index > first and part in ("notes", "notices") and rows[index].page > 1 and stands_apart:
            zone = "notes"
        zones.append(zone)
    return zones


def citing_densities(wordings: list[Wording]) -> list[int]:
    """How much the rows around each read like references, from 0 to 4: with names, years and page numbers."""
    sums = [0] * 5 + list(accumulate([*map(_marks, wordings), 0, 0, 0, 0]))
    return [bisect((3, 7, 10, 13), after - before) for before, after in zip(sums, sums[9:], strict=False)]


def _opening(rows: list[Row], wordings: list[Wording]) -> int:
    """The row of the introduction's heading, or 0. A structured abstract has a smaller or an earlier one."""
    found = [at for at, wording in enumerate(wordings) if wording.part == "opening" and rows[at].text[-1] != ":"]
    last_page = max(3, rows[found[0]].page) if found and rows[-1].page > 40 else 4  # a thesis starts later
    early = [at for at in found if rows[at].page <= last_page and not rows[at].is_lead]
    return max(early, key=lambda at: (rows[at].size, at), default=0)


def _is_dated(rows: list[Row], wordings: list[Wording], following: slice) -> bool:
    """The word "References" may also head a table's column, or be a line of the contents."""
    return any(own.is_dated and row.cells < 3 for row, own in zip(rows[following], wordings[following], strict=True))


def _reads_as_list(wordings: list[Wording]) -> bool:
    return wordings[0].has_name and sum(map(_marks, wordings)) > 7


def _marks(wording: Wording) -> int:
    return wording.has_name + wording.is_dated + wording.is_citing
