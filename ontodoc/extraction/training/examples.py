"""Training examples: pages whose lines are labelled from what is known of the paper."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ontodoc.extraction.cues import OPENING
from ontodoc.extraction.features import Floats
from ontodoc.extraction.page_features import (
    ABSTRACT,
    ABSTRACT_FIRST,
    ABSTRACT_LAST,
    CREATOR,
    LABELS,
    TITLE,
    TITLE_FIRST,
    TITLE_LAST,
)
from ontodoc.extraction.training.alignment import DEFAULT_SIMILARITY, Aligner
from ontodoc.normalize.detect import detect_language
from ontodoc.pdf.layout import Layout, lay_out
from ontodoc.pdf.legibility import Fault, fault_of
from ontodoc.pdf.words import Font, Page, Word
from ontodoc.record import Record

_PLAIN = Font(), Font("bold", bold=True)
_TITLE = [TITLE, TITLE_FIRST, TITLE_LAST]
_ABSTRACT = [ABSTRACT, ABSTRACT_FIRST, ABSTRACT_LAST]


class KnownPaper(NamedTuple):
    """A paper's first pages and its true metadata, in which None is unknown and "" is known to be absent."""

    record: Record
    source: str
    pages: list[Page]
    page_count: int
    embedded: dict[str, str]

    def layout(self, number: int) -> Layout | None:
        is_legible = number <= len(self.pages) and fault_of(self.pages[number - 1]) is not Fault.GARBAGE
        return lay_out(self.pages[number - 1]) if is_legible else None


class Example(NamedTuple):
    """`labels` has a row per line and a column per label: 1 for yes, -1 for no and 0 for unknown."""

    paper: KnownPaper
    layout: Layout
    labels: Floats


def label(paper: KnownPaper, similarity: float = DEFAULT_SIMILARITY) -> list[Example]:
    """The pages that hold a field, or the first page of a document that is known to be no paper."""
    layouts = [layout for layout in map(lay_out, paper.pages[:2]) if layout.lines]
    record = paper.record
    if record.title == "":
        return [Example(paper, x, -np.ones((len(x.lines), len(LABELS)), np.float32)) for x in layouts[:1]]
    lines = [line for layout in layouts for line in layout.lines]
    abstract = Aligner(lines, similarity).abstract(record.abstract) if record.abstract and lines else []
    examples, start = [], 0
    for layout in layouts:
        labels = _header_labels(layout, record, similarity)
        here = [index - start for index in abstract if 0 <= index - start < len(layout.lines)]
        if record.abstract == "" or (abstract and (not here or abstract[0] >= start)):
            _mark(labels, _ABSTRACT, here)
            _hide_translations(labels, layout, record.abstract or "")
            if here and here[-1] + start < abstract[-1]:
                labels[here[-1], ABSTRACT_LAST] = 0
        labels[:, _ABSTRACT] = np.where(labels[:, :ABSTRACT].max(axis=1, keepdims=True) > 0, -1, labels[:, _ABSTRACT])
        if labels.max() > 0:
            examples.append(Example(paper, layout, labels))
        start += len(layout.lines)
    return examples


def plainer(paper: KnownPaper) -> KnownPaper:
    """The paper as a sparer template would set it: in one nameless font, and with no heading over its abstract."""

    def plain(word: Word) -> Word | None:
        cue = OPENING.match(word.text)
        text = word.text[cue.end() :].lstrip(" :.—–") if cue and cue.lastgroup == "abstract" else word.text
        return replace(word, text=text, font=_PLAIN[word.font.bold]) if text else None

    pages = [replace(page, words=list(filter(None, map(plain, page.words)))) for page in paper.pages]
    return paper._replace(pages=pages)


def _header_labels(layout: Layout, record: Record, similarity: float) -> Floats:
    labels = np.zeros((len(layout.lines), len(LABELS)), dtype=np.float32)
    aligner = Aligner(layout.lines, similarity)
    title = aligner.title(record.title or "")
    byline = aligner.authors([author.name for author in record.authors], title) if title or not record.title else []
    is_running_head = layout.page.number > 1 and title and layout.lines[title[0]].top < 0.09 * layout.page.height
    if title and not is_running_head and (byline or layout.page.number == 1):
        _mark(labels, _TITLE, title)
    if byline and (labels.any() or layout.page.number == 1):
        _mark(labels, [CREATOR], byline)
    return labels


def _mark(labels: Floats, columns: list[int], lines: list[int]) -> None:
    labels[:, columns] = -1
    for column, chosen in zip(columns, (lines, lines[:1], lines[-1:]), strict=False):
        labels[chosen, column] = 1


def _hide_translations(labels: Floats, layout: Layout, abstract: str) -> None:
    """A paragraph in another language may be the abstract too, so it is no example of what is not."""
    if not (language := detect_language(abstract)):
        return
    paragraphs = np.array(layout.paragraph)
    for number in np.flatnonzero(np.bincount(paragraphs) > 2):
        members = np.flatnonzero(paragraphs == number)
        other = detect_language(" ".join(layout.lines[index].text for index in members))
        if other not in (None, language) and labels[members, ABSTRACT].max() < 0:
            labels[members[:, None], _ABSTRACT] = 0
