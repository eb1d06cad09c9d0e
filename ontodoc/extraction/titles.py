"""A title's text, and its translation."""

import re
from collections.abc import Container

from ontodoc.extraction.model import Sheet
from ontodoc.normalize.detect import detect_language
from ontodoc.normalize.text import clean
from ontodoc.pdf.lines import Line
from ontodoc.pdf.prose import join_lines

_FOOTNOTE_SIGNS = " *∗⋆★☆✩†‡§¶"
_LABEL = re.compile(r"^(?:Title|Título|Titre|Titel) ?: *")


def title_text(lines: list[Line], words: Container[str]) -> str:
    """Without footnote markers. A subtitle in smaller type follows a colon."""
    texts = [line.text for line in lines]
    last = lines[-1]
    kept = list(last.words)
    while len(kept) > 1 and last.is_marker(kept[-1]) and not _is_exponent(kept[-2].text, kept[-1].text):
        kept.pop()
    texts[-1] = clean("".join(word.text if word.glued else " " + word.text for word in kept))
    for index in range(len(lines) - 1):
        if (
            lines[index + 1].size < 0.9 * lines[index].size
            and texts[index][-1].isalnum()
            and texts[index + 1][:1].isupper()
        ):
            texts[index] += ":"
    title = _LABEL.sub("", join_lines(texts, words))
    return title if re.search(r"\b[A-Z]\*$", title) else title.rstrip(_FOOTNOTE_SIGNS)


def largest_heading(sheet: Sheet) -> list[int]:
    """What may stand for the title of a page that is no paper: its largest words, if they stand out."""
    worded = [index for index, line in enumerate(sheet.lines) if re.search(r"[^\W\d_]{3}", line.text)]
    largest = max(worded, key=lambda index: sheet.lines[index].size, default=None)
    if largest is None or sheet.lines[largest].size < 1.15 * min(sheet.lines[index].size for index in worded):
        return []
    lines = list(range(sheet.near.first[largest], sheet.near.last[largest] + 1))
    return lines if len(lines) < 5 else []


def _is_exponent(base: str, raised: str) -> bool:
    """As in "R²" or "Ca²⁺", and unlike the footnote after a word."""
    return raised in ("+", "−", "2+", "TM", "®") or (raised.isalnum() and len(base.rpartition(" ")[2]) < 3)


def _is_wordy(sheet: Sheet, lines: list[int]) -> bool:
    return sum(word.isalpha() for index in lines for word in sheet.lines[index].text.split()) > 3


def split_languages(sheet: Sheet, title: list[int], taken: set[int]) -> tuple[list[int], list[int]]:
    """The title's own lines and those of its translation, which follows it as a paragraph of its own."""
    paragraph = sheet.layout.paragraph
    own = [index for index in title if paragraph[index] == paragraph[title[0]]]
    other = title[len(own) :]
    if not other and (below := sheet.layout.below[title[-1]]) >= 0 and below not in taken:
        other = [i for i in range(below, min(below + 5, len(paragraph))) if paragraph[i] == paragraph[below]]
        if len(other) > 4 or sheet.lines[below].size < 0.65 * sheet.lines[title[0]].size or sheet.cues[below]:
            return title, []
    first, second = (
        detect_language(" ".join(sheet.lines[i].text for i in lines)) if _is_wordy(sheet, other) else None
        for lines in (own, other)
    )
    return (own, other) if first and second and first != second else (title, [])
