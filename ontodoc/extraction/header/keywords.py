"""The lists that follow a heading: keywords and ACM categories."""

import re
from collections.abc import Container
from itertools import pairwise
from typing import NamedTuple

from ontodoc.extraction.cues import INLINE_KEYWORDS, OPENING
from ontodoc.extraction.page_features import PageFeatures
from ontodoc.normalize.text import clean
from ontodoc.pdf.lines import Line
from ontodoc.pdf.prose import join_lines

_AFTER_HEADING = " :：.—–-‐|•·■"
# In order of trust. Old Springer fonts turn the dot between keywords into "Á", "Æ" or a private character.
_SEPARATORS = [
    r"[·•∙⋅|■▪●♦◆\ue000-\uf8ff]| [ÁÆ*] ",
    "[;；؛]",
    r"[,，、،](?![^()]*\))",
    r"\s[-–—/.]\s|—",
    r"(?<=\w\w)\.\s",
    "\t",
]
_MAX_LINES = 14
_MAX_WORDS = 12  # in a keyword


class Listing(NamedTuple):
    heading: str
    texts: list[str]
    lines: list[Line]


def listings(page: PageFeatures, cue: str) -> list[Listing]:
    """What stands after each heading of a kind."""
    return [_listing(page, index, OPENING) for index, found in enumerate(page.headings) if found == cue]


def inline_keywords(page: PageFeatures, abstract: list[int]) -> list[Listing]:
    """Keywords that run on from the abstract's last sentence."""
    near_end = range(max(0, abstract[-1] - 3), min(len(page.lines), abstract[-1] + 3)) if abstract else ()
    return [_listing(page, i, INLINE_KEYWORDS) for i in near_end if INLINE_KEYWORDS.search(page.lines[i].text)]


def split_keywords(listing: Listing, words: Container[str]) -> list[str]:
    text = join_lines(listing.texts, words)
    separator = next((s for s in _SEPARATORS if re.search(s, text.rstrip(".;, "))), None)
    if _is_column(listing.texts) or separator is None:
        parts = _column(listing.texts, words)
    else:
        parts = re.split(separator, text)
        parts[-1] = re.split(r"(?<=\w{3})\. +(?=[A-Z])", parts[-1])[0]
    keywords = [clean(part).strip(" .;,:·•–-").removeprefix("and ") for part in parts]
    return list(dict.fromkeys(word for word in keywords if word and len(word.split()) <= _MAX_WORDS))


def _listing(page: PageFeatures, index: int, heading: re.Pattern[str]) -> Listing:
    line = page.lines[index]
    text = _with_gaps(line)
    cue = heading.search(text.replace("\t", " "))
    rest = text[cue.end() if cue else 0 :].lstrip(_AFTER_HEADING + "\t")
    if again := OPENING.match(rest):  # a heading in two languages
        rest = rest[again.end() :].lstrip(_AFTER_HEADING) if again.lastgroup == "keywords" else rest
    listing = Listing(cue[0] if cue else "", [rest] if rest else [], [line])
    if not rest and (beside := _beside(page, line)) is not None:
        listing.texts.append(_with_gaps(page.lines[index := beside]))
        listing.lines.append(page.lines[index])
    while len(listing.lines) < _MAX_LINES and (below := page.layout.below[index]) >= 0:
        if not _goes_on(listing, page, below):
            break
        listing.texts.append(_with_gaps(page.lines[index := below]))
        listing.lines.append(page.lines[index])
    return listing


def _beside(page: PageFeatures, heading: Line) -> int | None:
    """The list may be a tab away from its heading."""
    for index, line in enumerate(page.lines):
        if abs(line.baseline - heading.baseline) < 0.3 * line.size and 0 < line.left - heading.right < 6 * line.size:
            return index if page.near.first[index] == index and not page.cues[index] else None
    return None


def _goes_on(listing: Listing, page: PageFeatures, index: int) -> bool:
    line, last = page.lines[index], listing.lines[-1]
    drop = line.baseline - last.baseline
    if page.cues[index] not in (None, "part", "kind") and not (line.text[0].islower() or last.text[-1] in ",;"):
        return False
    if not listing.texts:
        return drop < 3.5 * line.size
    if abs(line.size - last.words[-1].size) > 0.08 * line.size and abs(line.size - last.size) > 0.08 * line.size:
        return False
    is_open = last.text.endswith((",", ";", "-", "·", "•", " .")) or line.text[0].islower()
    if not is_open and len(listing.lines) > 1 and len(last.text) < 0.75 * len(line.text) and "," in last.text:
        return False  # a short line ended the list
    if last.text[-1] == "." and not is_open and not re.search(r"[A-K]\.\d|→|\w\. .*\.", last.text[1:]):
        return False
    return drop < (2.6 if is_open else 1.65) * line.size and (is_open or line.font.bold <= last.words[-1].font.bold)


def _with_gaps(line: Line) -> str:
    """The text, with a tab for each gap that is wide enough to be a separator."""
    text = line.words[0].text
    for a, b in pairwise(line.words):
        text += ("\t" if b.left - a.right > 0.7 * line.size else "" if b.glued else " ") + b.text
    return "\t".join(map(clean, re.sub("[\x01-\x08\x0b-\x1f\x7f-\x9f]", " · ", text).split("\t")))


def _is_column(texts: list[str]) -> bool:
    return len(texts) > 2 and 2 * sum(bool(re.search("[,;·•|]", text)) for text in texts) < len(texts)


def _column(texts: list[str], words: Container[str]) -> list[str]:
    """One keyword to a line, but a long one wraps."""
    groups: list[list[str]] = []
    capitals = texts and texts[0][0].isupper()
    for text in texts:
        wraps = groups and (
            groups[-1][-1][-1] == "-" or text[0] == "(" or (capitals and text.islower() and len(groups[-1][-1]) > 22)
        )
        if not wraps:
            groups.append([])
        groups[-1].append(text)
    return [join_lines(group, words) for group in groups]
