"""The pages of a document that matter, and what their lines look like."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import count

from harvest.lexicon import LOWER_CASE_NAME_WORDS
from ontodoc.extraction.header.fields import Header
from ontodoc.extraction.lexicon import FAMILY, GIVEN, PLACE, WORD, cue_of, cues_in, use_of, words_in
from ontodoc.extraction.network import steps
from ontodoc.normalize.text import squeeze
from ontodoc.pdf.lines import Line
from ontodoc.record import Box

HeaderOn = Callable[[int], Header | None]  # by page number; None for a page with nothing to read
LAST_PAGE = 8
_SPARSE = 1500  # characters
_LEADERS = re.compile(r"\. ?\. ?\. ?\.")
_TELLING = {"thesis", "degree", "submitted", "advisor", "repository", "download", "isbn", "contents", "cite", "preface"}


class FrontPage:
    """`rank` counts the pages that have text, from 0."""

    def __init__(self, header: Header, rank: int) -> None:
        self.header, self.rank, self.layout, self.lines = header, rank, header.page.layout, header.page.lines
        self.width, self.height = self.layout.page.width, self.layout.page.height
        self.length = sum([len(line.text) for line in self.lines])
        self.is_sparse = self.length < _SPARSE
        self._cues: dict[int, set[str]] = {}

    def cues(self, index: int) -> set[str]:
        if index not in self._cues:
            self._cues[index] = cues_in(self.lines[index].text) - {"function"} if index >= 0 else set()
        return self._cues[index]

    def boxes(self, indexes: list[int]) -> list[Box]:
        return self.layout.boxes([self.lines[index] for index in indexes])

    def lines_in(self, boxes: list[Box]) -> set[int]:
        found: set[int] = set()
        for box in boxes:
            if box.page == self.layout.page.number:
                top, bottom = box.top * self.height, box.bottom * self.height
                left, right = box.left * self.width - 1, box.right * self.width
                found.update(
                    [i for i, x in enumerate(self.lines) if top < x.baseline < bottom and left < x.left < right]
                )
        return found

    @cached_property
    def rows(self) -> list[float]:
        """The baselines, from the top."""
        return sorted([line.baseline for line in self.lines])

    @cached_property
    def paragraph_lengths(self) -> list[int]:
        near = self.header.page.near
        lengths: list[int] = near.length[near.paragraph].tolist()
        return lengths

    @cached_property
    def display(self) -> list[int]:
        """The lines that are not running text."""
        if self.is_sparse:
            return list(range(min(len(self.lines), 80)))
        lengths = self.paragraph_lengths
        return [i for i, x in enumerate(self.lines) if lengths[i] < 4 or (i < 25 and len(x.text) < 35)][:60]

    @cached_property
    def all_cues(self) -> set[str]:
        return set().union(*map(self.cues, self.display))

    @cached_property
    def is_contents(self) -> bool:
        return sum(bool(_LEADERS.search(line.text)) for line in self.lines[:40]) > 4

    @cached_property
    def body_size(self) -> float:
        sizes = sorted([line.size for line in self.lines if len(line.text) > 30] or [line.size for line in self.lines])
        return sizes[(len(sizes) - 1) // 2]

    @cached_property
    def largest_size(self) -> float:
        return max((line.size for line in self.lines if len(squeeze(line.text[:12])) > 3), default=self.body_size)

    @cached_property
    def squeezed(self) -> str:
        return squeeze(" ".join(line.text for line in self.lines[:60]))

    @cached_property
    def features(self) -> list[str]:
        return [
            f"page {min(self.rank, 3)} {self.is_sparse}",
            *steps("page length", self.length, (100, 400, 2500)),
            *(["contents page"] if self.is_contents else []),
            *(f"page has {cue}" for cue in self.all_cues & _TELLING),
        ]

    def left_of(self, index: int) -> int:
        """The nearest line on the same row, as a table's label is, or -1."""
        line = self.lines[index]
        row = [i for i in self.display if self.lines[i].right < line.left + 1 and on_one_row(self.lines[i], line)]
        return max(row, key=lambda i: self.lines[i].right, default=-1)


def on_one_row(a: Line, b: Line) -> bool:
    return abs(a.baseline - b.baseline) < 0.5 * max(a.size, b.size)


def front_pages(header_on: HeaderOn, page_count: int) -> list[FrontPage]:
    """Covers, title pages and imprints, up to the contents or the second page of running text."""
    pages: list[FrontPage] = []
    dense = count(1)
    for number in range(1, min(page_count, LAST_PAGE) + 1):
        if header := header_on(number):
            pages.append(page := FrontPage(header, len(pages)))
            is_slide = page.width > 1.2 * page.height and page.is_sparse
            has_ended = not page.is_sparse and next(dense) > (1 if page_count < 60 else 2) + (page.rank == 1)
            if has_ended or (page.rank and pages[0].is_sparse and (page.is_contents or is_slide)) or len(pages) == 6:
                break
    return pages


def name_pattern(text: str) -> str:
    """A letter for each word: its use by the lexicon, "I" for an initial, "p" for a particle and "c" for a cue."""
    return "".join(map(_letter, words_in(text)))


@lru_cache(maxsize=20_000)
def _letter(word: str) -> str:
    if len(word) == 1 or word.isdigit():
        return "0" if word.isdigit() else "I"
    use = use_of(word)
    return "p" if word in LOWER_CASE_NAME_WORDS else "c" if use not in (GIVEN, FAMILY) and cue_of(word) else use


@lru_cache(maxsize=2000)
def name_likeness(text: str) -> int:
    """From 0 for a line of plain words to 2 for one that is nearly all names."""
    pattern = name_pattern(text).replace("0", "").replace("c", "").replace("p", "")
    names, words = sum(map(pattern.count, (GIVEN, FAMILY, "I"))), pattern.count(WORD) + pattern.count(PLACE)
    if len(pattern) < 2 or 2 * words >= len(pattern):
        return 0
    return 2 if names and 4 * words < len(pattern) else 1
