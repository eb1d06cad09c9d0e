"""A title's text, and its translation."""

import re
from collections.abc import Container
from itertools import pairwise

from ontodoc.extraction.features import Floats
from ontodoc.extraction.page_features import CREATOR, TITLE, PageFeatures
from ontodoc.normalize.detect import detect_language
from ontodoc.normalize.text import clean
from ontodoc.pdf.lines import Line, text_of
from ontodoc.pdf.prose import join_lines

_FOOTNOTE_SIGNS = " *∗⋆★☆✩†‡§¶"
_LABEL = re.compile(r"^(?:Title|Título|Titre|Titel) ?: *")
_ARTICLE_TYPE = re.compile(
    r"""\W*(?:(?:original|research|review|regular|short|full|length|brief|rapid|case|technical|invited|special|clinical
        |scientific|mini|tool|position|feature|data|conference|systematic)[ -]?)*
    (?:articles?|papers?|reports?|research|communications?|notes?|reviews?|contributions?|investigations?|invited
        |letters?(?:\ to\ the\ editors?)?|editorial|commentary|perspectives?|viewpoint|opinion|survey\ and\ summary
        |chapter\ \d+|artigo\ original|artículo\ original|article\ original|originalarbeit)[ )\]–—-]*""",
    re.VERBOSE | re.IGNORECASE,
)
_POSSIBLE = -0.75  # of a line's margin


def whole_title(page: PageFeatures, margins: Floats, lines: list[int]) -> list[int]:
    """With a first or last part in another style, and without a line that only gives the type of article."""
    above, below = page.layout.above[lines[0]], page.layout.below[lines[-1]]
    if above >= 0 and above not in lines and _is_first_part(page, margins, above, lines[0]):
        lines = [above, *lines]
    if below >= 0 and below not in lines and _is_last_part(page, margins, lines[-1], below):
        lines = [*lines, below]
    texts = [page.lines[index].text for index in lines]
    start = len(lines) > 1 and bool(_ARTICLE_TYPE.fullmatch(texts[0])) and not texts[1].split()[0].islower()
    is_noted = len(lines) > start + 1 and texts[-1][0] in "([" and bool(_ARTICLE_TYPE.fullmatch(texts[-1]))
    return lines[start : len(lines) - is_noted]


def _is_first_part(page: PageFeatures, margins: Floats, index: int, first: int) -> bool:
    """A line as large, close above and in line with the title, as a system's name stands over its description."""
    line, title = page.lines[index], page.lines[first]
    if line.text.isupper() and " " in line.text and not title.text.isupper():
        return False  # a journal's section
    is_centred_word = " " not in line.text and line.text[0].isalpha() and line.left > title.left + line.size
    is_likely = margins.item(index, TITLE) > _POSSIBLE or is_centred_word or title.text[0] in "–—"
    return is_likely and line.size >= title.size and not page.cues[index] and _are_stacked(line, title, 2.1)


def _is_last_part(page: PageFeatures, margins: Floats, last: int, index: int) -> bool:
    """A line of the same size and weight and no byline, as when a title ends with a species in italics."""
    title, line = page.lines[last], page.lines[index]
    is_alike = line.size == title.size >= 12 and line.font.bold == title.font.bold and line.font != title.font
    return is_alike and margins.item(index, CREATOR) < -0.3 and not page.cues[index] and _are_stacked(title, line, 1.5)


def _are_stacked(upper: Line, lower: Line, leading: float) -> bool:
    shift = min(abs(upper.left - lower.left), abs(upper.left + upper.right - lower.left - lower.right) / 2)
    return shift < 0.5 * lower.size and lower.baseline - upper.baseline < leading * upper.size


def title_text(lines: list[Line], words: Container[str]) -> str:
    """Without footnote markers. A subtitle in smaller type follows a colon."""
    texts = [line.text for line in lines]
    last = lines[-1]
    kept = list(last.words)
    while len(kept) > 1 and last.is_marker(kept[-1]) and not _is_exponent(kept[-2].text, kept[-1].text):
        kept.pop()
    texts[-1] = clean(text_of(kept))
    for index, (upper, lower) in enumerate(pairwise(lines)):
        is_smaller = lower.size < (0.9 if lower.font == upper.font else 0.97) * upper.size
        if is_smaller and texts[index][-1].isalnum() and texts[index + 1][:1].isupper():
            texts[index] += ":"
    title = _LABEL.sub("", join_lines(texts, words))
    return title if re.search(r"\b[A-Z]\*$", title) else title.rstrip(_FOOTNOTE_SIGNS)


def largest_heading(page: PageFeatures) -> list[int]:
    """What may stand for the title of a page that is no paper: its largest words, if they stand out."""
    worded = [index for index, line in enumerate(page.lines) if re.search(r"[^\W\d_]{3}", line.text)]
    largest = max(worded, key=lambda index: page.lines[index].size, default=None)
    if largest is None or page.lines[largest].size < 1.15 * min(page.lines[index].size for index in worded):
        return []
    lines = list(range(page.near.first[largest], page.near.last[largest] + 1))
    return lines if len(lines) < 5 else []


def _is_exponent(base: str, raised: str) -> bool:
    """As in "R²" or "Ca²⁺", and unlike the footnote after a word."""
    return raised in ("+", "−", "2+", "TM", "®") or (raised.isalnum() and len(base.rpartition(" ")[2]) < 3)


def _word_count(page: PageFeatures, lines: list[int]) -> int:
    return sum(word.isalpha() for index in lines for word in page.lines[index].text.split())


def split_languages(page: PageFeatures, title: list[int], taken: set[int]) -> tuple[list[int], list[int]]:
    """The title's own lines and those of its translation, which follows it as a paragraph of its own."""
    paragraph = page.layout.paragraph
    own = [index for index in title if paragraph[index] == paragraph[title[0]]]
    other = title[len(own) :]
    if not other and (below := page.layout.below[title[-1]]) >= 0 and below not in taken:
        other = [i for i in range(below, min(below + 5, len(paragraph))) if paragraph[i] == paragraph[below]]
        if len(other) > 4 or page.lines[below].size < 0.65 * page.lines[title[0]].size or page.cues[below]:
            return title, []
    if _word_count(page, other) < 4 or _word_count(page, own) < 2:
        return title, []
    first, second = (detect_language(" ".join(page.lines[i].text for i in lines)) for lines in (own, other))
    return (own, other) if first and second and first != second else (title, [])
