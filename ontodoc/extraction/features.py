"""Each line of a page as numbers: its layout, measured against the page and its neighbours, and its characters."""

import re
import unicodedata
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontodoc.extraction.cues import OPENING, OPENINGS, ends_sentence
from ontodoc.pdf.layout import Layout
from ontodoc.pdf.lines import Line

Floats = NDArray[np.float32]
Indexes = NDArray[np.intp]

_CUE_OF = {name: number for number, name in enumerate(OPENINGS)}
_SECTION_OF: dict[str | None, int] = {
    "abstract": 1,
    "keywords": 2,
    "categories": 2,
    "codes": 2,
    "introduction": 3,
    "box": 4,
}
_CUES = np.eye(len(OPENINGS) + 1, len(OPENINGS), dtype=np.float32)
_UPPER, _LOWER, _DIGIT, _SPACE, _COMMA, _STOP, _AT, _COLON, _HYPHEN, _MARK, _OTHER, _KINDS = range(12)
_ONE_HOT = np.eye(_KINDS, dtype=np.float32)
_CAPITAL = "[A-ZÀ-ÝĀ-Ž]"
_GIVEN = rf"{_CAPITAL}(?:[^\W\d][\w'’-]{{0,20}} |\.[ -]?| )(?:[dv][aeio][lnrs]? )?"
_NAME_SHAPE = rf"(?:{_GIVEN}){{1,3}}{_CAPITAL}[^\W\d][\w'’-]{{0,25}}(?:$| ?[,;\d*∗†·|&(]| and )"
_NAME, _LISTED_NAME = re.compile(_NAME_SHAPE), re.compile(f"(?:[,;·|&]|and) {_NAME_SHAPE}")
_INITIAL = re.compile(r"\.(?<=\b[A-Z]\.)")


class Neighbours:
    """Indexes for looking around from each line. The index of a missing neighbour is -1."""

    def __init__(self, layout: Layout) -> None:
        self.above, self.below, self.paragraph = np.array([layout.above, layout.below, layout.paragraph])
        self.index = np.arange(len(layout.lines))
        self.length = np.bincount(self.paragraph)
        self.ends = self.length.cumsum()
        self.starts = self.ends - self.length
        self.first, self.last = self.starts[self.paragraph], self.ends[self.paragraph] - 1
        self.over, self.under = self.above[self.first], self.below[self.last]  # the lines around the paragraph
        styles: dict[tuple[str, int], int] = {}
        self.style = np.array([styles.setdefault((x.font.name, round(2 * x.size)), len(styles)) for x in layout.lines])

    def paragraph_mean(self, values: Floats) -> Floats:
        means: Floats = (np.add.reduceat(values, self.starts) / self.length[:, None]).astype(np.float32)
        return means[self.paragraph]


def beside(columns: list[NDArray[Any]]) -> Floats:
    return np.concatenate(columns, axis=1, dtype=np.float32)


def padded(values: Floats, fill: float = 0) -> Floats:
    """With one more row, which the index of a missing neighbour reaches."""
    return np.concatenate([values, np.full((1, values.shape[1]), fill, dtype=np.float32)])


def opening_cues(lines: list[Line]) -> list[str | None]:
    return [_opening_cue(line) for line in lines]


def _opening_cue(line: Line) -> str | None:
    text = line.text
    if text[0].islower() and len(text) > 25 and not text.startswith(("http", "doi", "www", "e-mail", "email")):
        return None  # the middle of a sentence
    cue = (found := OPENING.match(text, 0, 70)) and found.lastgroup
    return None if cue == "introduction" and line.is_marker(line.words[0]) else cue


def measure(layout: Layout) -> Floats:
    """Per line: left, right, baseline, size, length, then the signs of its style."""
    return np.array(
        [
            (
                line.left,
                line.right,
                line.baseline,
                line.size,
                len(line.text),
                line.font.bold,
                line.font.italic,
                (first := line.words[0]).font is not line.font and first.font != line.font,
                first.font.bold,
                4 * (first.size / line.size - 1),
                *(_word_signs(line) if len(line.words) > 1 else (0, 0, 0, 0, 0)),
                ends_sentence(line.text),
            )
            for line in layout.lines
        ],
        dtype=np.float32,
    )


def _word_signs(line: Line) -> tuple[int, ...]:
    """Whether the line opens like a name, its other names and its initials; then its opening and other markers."""
    text = "" if line.text[0].islower() else line.text
    return (
        _NAME.match(text) is not None,
        len(_LISTED_NAME.findall(text)),
        len(_INITIAL.findall(text)),
        line.is_marker(line.words[0]),
        sum([word.baseline < line.baseline - 1.5 for word in line.words[1:]]),
    )


def describe(layout: Layout, near: Neighbours, measures: Floats, cues: list[str | None], words: Floats) -> Floats:
    """One row per line. `words` holds what the vocabulary says of each line."""
    characters = _characters(layout.lines)
    placed = _placement(layout, near, measures, characters[:, _UPPER] + characters[:, _LOWER] > 0.6)
    text = beside([characters, words, measures[:, 5:].clip(-1, 2)])
    return beside(
        [
            text,
            placed,
            near.paragraph_mean(beside([characters[:, :3], characters[:, _KINDS : _KINDS + 2], words])),
            padded(text[:, -1:])[near.above],
            text[near.last, -1:],
            _spacing(near, measures),
            _cue_context(near, cues),
        ],
    )


@cache
def _kinds() -> NDArray[np.uint8]:
    """The kind of each character up to U+2800. Later ones, such as Chinese, count as the last: lower case."""
    by_category = {"Lu": _UPPER, "Ll": _LOWER, "Lo": _LOWER, "Nd": _DIGIT}
    kinds = np.array(
        [by_category.get(unicodedata.category(chr(c)), _OTHER) for c in range(0x2800)] + [_LOWER], np.uint8
    )
    signs = {" \n": _SPACE, ",;·•|&": _COMMA, ".?!": _STOP, "@": _AT, ":": _COLON, "-‐–—": _HYPHEN, "*∗†‡§¶": _MARK}
    for characters, kind in signs.items():
        kinds[[ord(character) for character in characters]] = kind
    return kinds


def _characters(lines: list[Line]) -> Floats:
    """The share of each kind of character, the shares of words by their initial, and how the line starts and ends."""
    text = "".join([line.text + "\n" for line in lines])
    kinds = _kinds().take(np.frombuffer(text.encode("utf-32-le", "replace"), dtype=np.uint32), mode="clip")
    lengths = np.array([len(line.text) + 1 for line in lines])
    ends = lengths.cumsum()
    keys = np.repeat(np.arange(len(lines)) * _KINDS, lengths) + kinds
    initials = np.append(keys[:1], keys[1:][kinds[:-1] == _SPACE])
    counts, by_initial = (np.bincount(k, minlength=len(lines) * _KINDS).reshape(-1, _KINDS) for k in (keys, initials))
    shares = counts / lengths[:, None]
    shares[:, _COMMA:] = np.sqrt(np.minimum(1, 8 * shares[:, _COMMA:]))
    return beside(
        [
            shares,
            by_initial[:, :_SPACE] / counts[:, _SPACE, None],
            _ONE_HOT[kinds[ends - lengths], :_SPACE],
            _ONE_HOT[kinds[ends - 2]][:, [_COMMA, _COLON, _HYPHEN]],
        ],
    )


def _placement(layout: Layout, near: Neighbours, measures: Floats, wordy: NDArray[np.bool_]) -> Floats:
    """Where the line stands and how large it is, against the rest of the page."""
    left, right, baseline, size, length = measures[:, :5].T
    by_size = size.argsort()
    characters = length[by_size].cumsum()
    body = size[by_size[characters.searchsorted(characters[-1] / 2)]]
    candidates = size[wordy & (length > 10)]
    largest = candidates.max() if len(candidates) else body
    is_prose = length > 35
    margins = (left[is_prose].min(), right[is_prose].max()) if is_prose.any() else (0, layout.page.width)
    span = max(margins[1] - margins[0], 1)
    in_style = np.bincount(near.style, length)
    paragraph_width = np.maximum.reduceat(right, near.starts) - np.minimum.reduceat(left, near.starts)
    width = np.maximum(paragraph_width[near.paragraph], 1)
    before = length.cumsum() - length
    paragraph_length = np.add.reduceat(length, near.starts)[near.paragraph]
    rows = np.sort(baseline)
    return np.array(
        [
            np.log1p(near.index),
            np.log(size / body).clip(-0.7, 1),
            np.minimum(size / largest, 1.3),
            np.abs(size - largest) < 0.3,
            np.abs(size - body) < 0.15,
            np.log1p((characters[-1] - characters[size[by_size].searchsorted(size + 0.3) - 1]) / 20),
            np.sqrt(np.minimum(baseline / layout.page.height, 1)),
            ((left - margins[0]) / span).clip(-0.2, 1),
            ((margins[1] - right) / span).clip(-0.2, 1),
            np.sqrt(np.minimum(np.abs(left + right - margins[0] - margins[1]) / span, 1)),
            np.minimum(width / span, 1.2),
            (right - left) / width,
            np.log(np.minimum(length, 150)),
            np.log(np.minimum(paragraph_length, 2000)),
            np.log(np.minimum(near.length[near.paragraph], 20)),
            np.log1p(before[near.first] / 100),
            np.sqrt(in_style[near.style] / characters[-1]),
            near.style == in_style.argmax(),
            near.index == near.first,
            near.index == near.last,
            np.minimum(rows.searchsorted(baseline + 1) - rows.searchsorted(baseline - 1), 3),
            np.full(len(size), np.log(min(characters[-1], 5000))),
        ],
        dtype=np.float32,
    ).T


def _spacing(near: Neighbours, measures: Floats) -> Floats:
    """Gaps, alignment and changes of style towards the lines above and below, and around the paragraph."""
    others = np.array([near.above, near.below, near.over, near.under])
    selves = np.array([near.index, near.index, near.first, near.last])
    size = measures[:, 3]
    left, right, drop, growth = ((measures[others, :4] - measures[selves, :4]) / size[:, None]).transpose(2, 0, 1)
    present = others >= 0
    return np.concatenate(
        [
            np.where(present, np.log(np.abs(drop).clip(1, 8)), 2.3),
            np.tanh(3 * growth) * present,
            (near.style[others] == near.style) & present,
            np.tanh(left / 2) * present,
            np.tanh(right[:2] / 4) * present[:2],
            (np.abs(left + right)[:2] < 1) & present[:2],
            ~present[2:],
        ],
        dtype=np.float32,
    ).T


def _cue_context(near: Neighbours, cues: list[str | None]) -> Floats:
    """The line's own cue, those around it, and the section that it stands in."""
    own = _CUES[[_CUE_OF[cue] if cue else -1 for cue in [*cues, None]]]
    section, sections = 0, []
    for cue in cues:
        section = _SECTION_OF.get(cue, section)
        sections.append(section)
    seen = own[:-1, [0, 4]].cumsum(axis=0)
    return beside(
        [
            own[:-1],
            own[near.first, :8],
            own[near.above, :1],
            own[near.over, :7],
            own[near.below, 1:6],
            own[near.under, :6],
            _ONE_HOT[sections, 1:5],
            seen > 0,
            seen < seen[-1],
        ],
    )
