"""The labeller sees a few lines at a time. A reference list is regular from end to end, which mends its slips."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from ontodoc.extraction.body.cues import CAPTION, ENTRY_NUMBER, YEAR, part_named
from ontodoc.extraction.body.rows import Row
from ontodoc.extraction.body.wording import wording_of

_LEADER = re.compile(r"(?:\. ?){6}")
_CLOSED = re.compile(r"(?:, \d{4}|\d[-–]\d+)\.$")
_NAMES = re.compile(r"[^\W\da-z][\w'’-]+(?:, [A-Z]\.| [A-Z]{1,2},)")
_FEWEST = 3  # dated entries in a list that no heading announces
_SURE = 10  # dated entries that are a list, however their authors are spelt
_LONGEST_GAP = 30  # rows that the labeller may have missed inside a list


def mend_lists(rows: list[Row], labels: list[str]) -> None:
    for index, label in enumerate(labels):
        if label == "entry" and (found := CAPTION.match(rows[index].text)) and found["mark"]:
            labels[index] = "caption"
        elif label.startswith("entry") and _LEADER.search(rows[index].text):
            labels[index] = "other"  # a line of the contents
    _drop_strays(rows, labels)
    _fill_gaps(rows, labels)
    listed = [index for index, label in enumerate(labels) if label.startswith("entry")]
    if not _follow_numbers(rows, labels, listed):
        _follow_names(rows, labels, listed)
        _follow_margins(rows, labels, listed)


def _drop_strays(rows: list[Row], labels: list[str]) -> None:
    """Numbered steps, footnotes and contents look like entries, but lack their years or their authors."""
    headings = [index for index, label in enumerate(labels) if label == "heading"]
    for start, end in pairwise([0, *headings, len(rows)]):
        listed = [index for index in range(start, end) if labels[index].startswith("entry")]
        dated = sum(bool(YEAR.search(rows[index].text)) for index in listed)
        named = [wording_of(rows[index].text).has_name for index in listed if labels[index] == "entry"]
        if listed and (dated < max(_FEWEST, 0.4 * len(named)) or 3 * sum(named) < len(named) < _SURE):
            before = rows[max(0, listed[0] - 3) : listed[0]]
            if all(part_named(row.text) != "references" for row in (rows[start], *before)):
                for index in listed:
                    labels[index] = labels[index].replace("entry", "text")


def _fill_gaps(rows: list[Row], labels: list[str]) -> None:
    """Lines in the list's own size and at its margins, with entries on both sides and nothing else between."""
    listed = [index for index, label in enumerate(labels) if label.startswith("entry")]
    margins = {round(rows[index].left) + slack for index in listed for slack in (-1, 0, 1)}
    for before, after in pairwise(listed):
        between, size = range(before + 1, after), rows[before].size
        if 0 < len(between) <= _LONGEST_GAP and all(
            abs(rows[at].size - size) < 0.2
            and round(rows[at].left) in margins
            and rows[at].cells == 1
            and labels[at] in ("other", "text", "text+")
            and not rows[at].is_lead
            and rows[at].baseline - rows[at - 1].baseline < 2.2 * size
            for at in between
        ):
            labels[before + 1 : after] = ["entry+"] * len(between)


def _follow_numbers(rows: list[Row], labels: list[str], listed: list[int]) -> bool:
    """In a numbered list, the next number starts an entry and nothing else does. Returns whether it is one."""
    numbers = {at: found for at in listed if (found := ENTRY_NUMBER.match(rows[at].text))}
    starts = [at for at in listed if labels[at] == "entry"]
    forms = [numbers[at].lastindex for at in starts if at in numbers]
    if len(forms) < 0.85 * len(starts) or len(forms) < _FEWEST:
        return False
    form, last = max(set(forms), key=forms.count) or 0, 0
    for at in listed:
        number = int(numbers[at][form] or 0) if at in numbers else 0
        is_start = number == last + 1 or (number > 0 and labels[at] == "entry")
        follows_list = at > 0 and labels[at - 1].startswith("entry")
        labels[at] = "entry" if is_start else "entry+" if follows_list or labels[at] == "entry+" else "other"
        last = number if is_start else last
    return True


def _follow_names(rows: list[Row], labels: list[str], listed: list[int]) -> None:
    """In a list that is set flush, names after a closing year or page number start an entry."""
    margins = Counter(round(rows[at].left) for at in listed if labels[at] == "entry")
    for before, at in pairwise(listed):
        is_flush = margins[round(rows[at].left)] or rows[at].baseline < rows[before].baseline
        if is_flush and _CLOSED.search(rows[before].text) and _NAMES.match(rows[at].text):
            labels[at] = "entry"


def _follow_margins(rows: list[Row], labels: list[str], listed: list[int]) -> None:
    """Where entries start at one margin of a column and go on at another, the margin decides."""
    pages: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for at in listed:
        margins, left = pages[rows[at].page], round(rows[at].left)
        if not rows[at - 1].is_lead:
            margins[next((near for near in (left - 1, left + 1) if near in margins), left)].append(at)
    for margins in pages.values():
        shares = {left: sum(labels[at] == "entry" for at in found) / len(found) for left, found in margins.items()}
        for one, other in pairwise(sorted(margins)):
            start, rest = sorted((one, other), key=shares.__getitem__, reverse=True)
            is_telling = min(len(margins[start]), len(margins[rest])) > 1 and shares[start] - shares[rest] > 0.45
            if is_telling and other - one < 70:
                for left, label in ((start, "entry"), (rest, "entry+")):
                    for at in margins[left]:
                        labels[at] = label
