"""One pass over a PDF's lines: each gets a label, and the labels give sections, captions and entries."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from harvest.lexicon import PARTICLES
from ontodoc.batches import batched
from ontodoc.errors import InputError, NoTextError
from ontodoc.extraction.body.blocks import mend_captions, mend_headings, mend_text
from ontodoc.extraction.body.cues import CAPTION, DITTO, ENTRY_KEY, ENTRY_NUMBER, SECTION_NUMBER, part_named
from ontodoc.extraction.body.features import Features
from ontodoc.extraction.body.lists import mend_lists
from ontodoc.extraction.body.rows import Row, Style, rows_of
from ontodoc.extraction.labeller import Labeller
from ontodoc.normalize.emails import without_emails
from ontodoc.pdf import Document
from ontodoc.pdf.lines import build_lines
from ontodoc.pdf.prose import join_lines
from ontodoc.record import Section

MODEL = Labeller(Path(__file__).with_name("lines.crf"), version=2)
MAX_PAGES = 2000
_STRETCH = 4000  # rows that are labelled together, which bounds the memory that a book takes
_CONTINUED = re.compile(r"(?i)\W*cont(?:inued?\b.*|\W*|d\W*)")
_NUMBER_END = re.compile(r"^(\d{1,2}(?:\.\d{1,2})*\.?)(?: ?\| ?|(?=[A-Z][A-Za-z]{2}))")
_SMALL_WORD = "|".join(["and", "&", *sorted(PARTICLES)])
_BYLINE = re.compile(rf"(?:(?:(?:[^\W\da-z]\.-?)+|[^\W\da-z][\w'’-]*|{_SMALL_WORD})[,;]? )*[^\W\da-z][\w'’-]*[.,:]")


class Body(NamedTuple):
    sections: list[Section]
    captions: list[str]
    entries: list[str]  # of every reference list, in order, without their numbers
    pages: list[str]  # all the text on each but its entries, for searching


class _Block(NamedTuple):
    label: str
    rows: list[Row]


def read_body(document: Document) -> Body:
    rows = read_rows(document)
    labels = [label for items in batched(Features(rows), _STRETCH) for label in MODEL.tag(items)]
    return assemble(rows, mended(rows, labels))


def mended(rows: list[Row], labels: list[str]) -> list[str]:
    for mend in (mend_lists, mend_captions, mend_text, mend_headings):
        mend(rows, labels)
    return labels


def read_rows(document: Document) -> list[Row]:
    if len(document) > MAX_PAGES:
        raise InputError(f"the PDF has {len(document):,} pages, and up to {MAX_PAGES:,} are read whole")
    pages = []
    for number in document.page_numbers:
        with suppress(InputError):  # a damaged page costs only itself
            pages.append((page := document.skim(number), build_lines(page)))
    if not (rows := rows_of(pages)):
        raise NoTextError("the PDF has no text, and only the header is read from a scan")
    return rows


def assemble(rows: list[Row], labels: list[str]) -> Body:
    """A label is "heading", "text", "caption" or "entry", with a "+" where one goes on, or "front" or "other"."""
    words = set(" ".join([row.text for row in rows]).lower().replace(",", " ").replace(".", " ").split())
    blocks = _blocks(rows, labels)
    levels = _levels([block.rows[0] for block in blocks if block.label == "heading"])
    body = Body([], [], [], _pages(rows, labels, words))
    for label, lines in blocks:
        text = join_lines([row.text for row in lines], words)
        if label == "heading":
            body.sections.append(Section(_NUMBER_END.sub(r"\1 ", text).rstrip(".: ") or text, next(levels), []))
        elif label == "text":
            if not body.sections:
                body.sections.append(Section(None, 1, []))
            body.sections[-1].paragraphs.append(text)
        elif label == "caption":
            body.captions.append(text[found.end() :] if (found := CAPTION.match(text)) else text)
        else:
            body.entries.append(_entry(text, body.entries[-1] if body.entries else ""))
    captions = [caption for caption in body.captions if caption and not _CONTINUED.fullmatch(caption)]
    entries = list(dict.fromkeys(filter(None, body.entries)))
    return Body(_of_body(body.sections), captions, entries, body.pages)


def _of_body(sections: list[Section]) -> list[Section]:
    """The abstract and the references are given apart, but text that follows them under no heading stays.

    A publisher's notices are no part of the paper.
    """
    for place, section in enumerate(sections):
        part = part_named(section.heading or "-")
        if part == "notices":
            section.heading, section.paragraphs = None, []
        elif part == "references" or (part == "abstract" and not place):
            section.heading, section.paragraphs = None, section.paragraphs[part == "abstract" :]
    return [section for section in sections if section.heading or section.paragraphs]


def _pages(rows: list[Row], labels: list[str], words: set[str]) -> list[str]:
    pages: list[list[str]] = [[] for _ in range(rows[-1].page)]
    for row, label in zip(rows, labels, strict=True):
        if not label.startswith("entry"):
            pages[row.page - 1].append(row.text)
    return [without_emails(join_lines(lines, words)) for lines in pages]


def _blocks(rows: list[Row], labels: list[str]) -> list[_Block]:
    """A paragraph or an entry goes on past the floats and the footnotes that interrupt it."""
    blocks: list[_Block] = []
    unfinished: dict[str, _Block] = {}
    for row, label in zip(rows, labels, strict=True):
        kind = label.rstrip("+")
        if kind in ("front", "other"):
            continue
        if kind == label or kind not in unfinished:
            blocks.append(_Block(kind, []))
            unfinished[kind] = blocks[-1]
        unfinished[kind].rows.append(row)
        unfinished.pop("text" if kind == "heading" else "heading", None)
    return blocks


def _levels(headings: list[Row]) -> Iterator[int]:
    """By a heading's number, or else by how many other looks have opened sections around it."""
    open_looks: list[tuple[Style, bool, bool]] = []
    for row in headings:
        look = row.style, row.text.isupper(), row.is_lead
        if look in open_looks:
            del open_looks[open_looks.index(look) :]
        elif part_named(row.text) in ("references", "appendix", "notes", "notices"):
            open_looks.clear()
        while open_looks and open_looks[-1][0][1] < look[0][1] - 0.6:  # a larger heading lies under no smaller one
            open_looks.pop()
        open_looks.append(look)
        number = SECTION_NUMBER.match(row.text)
        is_decimal = number and (number[1] or row.text[0].isdigit())
        yield 1 + number[1].count(".") if number and is_decimal else min(len(open_looks), 4)


def _entry(text: str, previous: str) -> str:
    """Without its number or a key such as [Knu84], and with the authors for whom a dash stands."""
    if label := ENTRY_NUMBER.match(text) or ENTRY_KEY.match(text):
        text = text[label.end() :]
    if (ditto := DITTO.match(text)) and (byline := _BYLINE.match(previous)):
        return f"{byline[0]} {text[ditto.end() :]}"
    return text
