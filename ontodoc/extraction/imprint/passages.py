"""The passages of a page in which an imprint may stand, with the parts that the labeller finds in them."""

import re
from bisect import bisect
from functools import cached_property
from itertools import accumulate, groupby, pairwise

from ontodoc.extraction.front.pages import FrontPage, on_one_row
from ontodoc.extraction.imprint.spans import Span, find_spans
from ontodoc.extraction.network import steps
from ontodoc.record import Box

_TOP, _FOOT = 0.11, 0.89  # of the page's height
_MARK = re.compile(
    r"©|(?<!\d)(?:19|20)\d\d(?!\d)"
    r"|Vol|VOL|Publishe[dr]|published by|[Cc]opyright|Proceedings|Report|Working Paper|IS[SB]N"
)
_CITATION = re.compile(r"citation|(?:how to |to |please )?cite|published in", re.IGNORECASE)
_CITED = re.compile(r"Vol\. ?\d|\d \((?:19|20)\d\d\) \d|(?:19|20)\d\d; ?\d+[:(]")
_NAMES_OR_NUMBERS = re.compile(r"\d\d|[^\W\d_a-zß-ÿ]\w\w")
_LATER_FOLIO = re.compile(r"\(?(?!123$)[1-9]\d{1,3}\)?")  # Springer's logo reads "123"
_NOTE = re.compile(r"\[?\d\d?[.\]]? ?[A-Z][a-z.]")
_MAX_LINES = 8


class Passage:
    """A few lines that belong together."""

    def __init__(self, page: FrontPage, indexes: list[int]) -> None:
        self.page, self.indexes = page, indexes
        lines = [page.lines[index] for index in indexes]
        self.text = lines[0].text
        for last, line in pairwise(lines):
            self.text += (
                " " if on_one_row(last, line) and line.left - last.right < 3 * line.size else "\n"
            ) + line.text
        self._ends = list(accumulate(len(line.text) + 1 for line in lines))
        y = lines[0].baseline / page.height
        head, foot = _margins(page)
        self.zone = "head" if lines[0].baseline < head else "foot" if lines[-1].baseline > foot else "inside"
        self._y = y

    @cached_property
    def spans(self) -> list[Span]:
        return find_spans(self.text) if len(self.text) > 4 and _NAMES_OR_NUMBERS.search(self.text) else []

    @cached_property
    def cues(self) -> set[str]:
        return set().union(*map(self.page.cues, self.indexes))

    @property
    def has_volume(self) -> bool:
        return any(span.label == "volume" for span in self.spans)

    def lines_at(self, start: int, end: int) -> list[int]:
        return self.indexes[bisect(self._ends, start) : bisect(self._ends, end - 1) + 1]

    def boxes(self, start: int, end: int) -> list[Box]:
        return self.page.boxes(self.lines_at(start, end))

    @cached_property
    def features(self) -> list[str]:
        page, first = self.page, self.page.lines[self.indexes[0]]
        labels = sorted({span.label for span in self.spans})
        return [
            f"zone {self.zone} {min(page.rank, 2)} {page.is_sparse}",
            *steps("top", self._y, (0.3, 0.6, 0.8)),
            *steps("passage length", len(self.text), (12, 50, 120)),
            f"labels {' '.join(labels)}",
            f"footnote {first.is_marker(first.words[0]) or first.text[0] in '*∗†'}",
            *steps("paragraph", page.paragraph_lengths[self.indexes[0]], (2, 4, 7)),
            f"opens paragraph {page.header.page.near.first[self.indexes[0]] == self.indexes[0]}",
            f"numbered {bool(_NOTE.match(self.text))} {self.text[-1] == '.'}",
            f"edge {first.baseline < page.rows[0] + 3} {page.lines[self.indexes[-1]].baseline > page.rows[-1] - 3}",
            f"lines {min(len(self.indexes), 3)} {self.zone} {min(page.rank, 1)}",
            *(f"with {label}" for label in labels),
            *(f"passage has {cue}" for cue in self.cues),
        ]


def passages_on(page: FrontPage, taken: set[int], title_top: float, *, may_be_cover: bool = False) -> list[Passage]:
    """`taken` are the lines of other fields, and whatever is above `title_top` is a masthead."""
    head, foot = _margins(page)
    head = max(head, title_top * page.height)
    is_cover = may_be_cover and page.length < 3500 and bool(page.all_cues & {"repository", "download", "cite", "isbn"})
    chosen: set[int] = set()
    for index, line in enumerate(page.lines):
        length, is_inside = page.paragraph_lengths[index], head < line.baseline < foot
        if index in taken:
            continue
        if page.is_sparse and not page.is_contents:
            chosen.add(index)
        elif page.header.page.cues[index] == "notice" and _CITATION.match(line.text):
            chosen.update(_citation(page, index))
        elif (page.rank < 2 or "©" in line.text) and _MARK.search(line.text) and _stands_apart(page, index):
            chosen.update(_around(page, index))
        if length < 4 if is_cover or not is_inside else length == 1 and not 0.17 < line.baseline / page.height < 0.86:
            chosen.update([] if _is_prose(line.text) else [index])
        elif line.baseline < head and not page.rank and not _is_prose(line.text):
            chosen.add(index)
    groups: list[list[int]] = []
    paragraph = page.layout.paragraph
    for _, run in groupby(enumerate(sorted(chosen - taken)[:70]), lambda pair: (pair[1] - pair[0], paragraph[pair[1]])):
        indexes = [index for _, index in run]
        groups += [indexes[start : start + _MAX_LINES] for start in range(0, len(indexes), _MAX_LINES)]
    return [Passage(page, group) for group in _joined_across(page, groups)]


def _citation(page: FrontPage, start: int) -> range:
    """The end of a "cite as" note, where the venue is."""
    last = page.header.page.near.last
    end = int(last[min(start + (page.paragraph_lengths[start] == 1), len(page.lines) - 1)])
    following = range(start, min(start + 20, len(page.lines)))
    end = next((index for index in following if "doi" in page.lines[index].text.lower()), min(end, start + 12))
    return range(max(start, end - 5), end + 1)


def _around(page: FrontPage, index: int) -> list[int]:
    """A line, with as much of its paragraph as may belong to the same statement."""
    line, near = page.lines[index], page.header.page.near
    is_note = page.paragraph_lengths[index] < 6 and "©" not in line.text and line.baseline > 0.75 * page.height
    before, after = (3, 3) if is_note else (2 * bool(_CITED.search(line.text)), int(line.text[-1] not in ".)"))
    return list(range(max(near.first[index], index - before), min(near.last[index], index + after) + 1))


def needs_running_heads(passages: list[Passage], doi: str | None) -> bool:
    """Whether a first page shows that it is part of a volume, by its number or its DOI, and yet not of which."""
    labels = {span.label for passage in passages for span in passage.spans if span.probability > 0.7}
    if any(_LATER_FOLIO.fullmatch(passage.text) for passage in passages if passage.zone != "inside"):
        return "venue" not in labels
    return bool(doi) and "volume" not in labels and not any("conference" in passage.cues for passage in passages)


def _margins(page: FrontPage) -> tuple[float, float]:
    """Where the head ends and the foot starts. The first and last rows belong to them, however wide the margins."""
    head = max(_TOP * page.height, min(page.rows[0] + 3, 0.25 * page.height))
    return head, min(_FOOT * page.height, max(page.rows[-1] - 3, 0.7 * page.height))


def _is_prose(text: str) -> bool:
    return sum(map(str.islower, words := text.split())) > max(4, 0.55 * len(words)) and not _CITED.search(text)


def _stands_apart(page: FrontPage, index: int) -> bool:
    """Running text cites years too."""
    line = page.lines[index]
    if "©" in line.text or "published by" in line.text or page.header.page.cues[index] == "notice":
        return True
    if _CITED.search(line.text) and not page.rank and line.baseline < 0.3 * page.height:
        return True
    lengths = page.paragraph_lengths
    is_last = index + 2 >= len(page.lines) or page.layout.paragraph[index + 2] != page.layout.paragraph[index]
    return not _is_prose(line.text) and (lengths[index] < 5 or (is_last and line.baseline > 0.75 * page.height))


def _joined_across(page: FrontPage, groups: list[list[int]]) -> list[list[int]]:
    """A running head comes in pieces along one row."""
    lines = page.lines
    rows: list[list[int]] = []
    for (index,) in sorted(
        (g for g in groups if len(g) == 1), key=lambda g: (lines[g[0]].baseline // 3, lines[g[0]].left)
    ):
        last = lines[rows[-1][-1]] if rows else None
        if last and on_one_row(last, lines[index]) and 0 < lines[index].left - last.right < 4 * last.size:
            rows[-1].append(index)
        else:
            rows.append([index])
    return sorted(rows + [group for group in groups if len(group) > 1])
