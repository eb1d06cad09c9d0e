"""What every reader yields: words on an upright page, in points from its top left corner."""

import re
import unicodedata
from functools import lru_cache

from msgspec import Struct

ENCRYPTED = "the PDF is encrypted and needs a password"
NO_PAGES = "the PDF has no pages"
DAMAGED = "the PDF is damaged and cannot be read"

ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛~^",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0303\u0302",
        strict=True,
    )
)
UNNAMED = "\x01\x02\x03\x04\x05\x06\x07\x08"  # what readers give for a glyph that its font does not name
# Romanian's comma below is an accent too. An unnamed accent can only be left out.
_MARKS = ACCENTS | {",": "\u0326"} | dict.fromkeys(UNNAMED, "")
_BOLD = re.compile(
    r"(?i:bold|black|heavy|demi|medi(?!cal)|cmbx|sfbx|ssbx|sfsx|cmb10)|[-.]BI?$|[a-z]T?[BZ]I?$|-Bd|-S[bB]"
)
_ITALIC = re.compile(r"(?i:ital|obli|cmti|sfti|cmsl)|[-.]B?It?$|[a-z]T?B?I$")
_SUBSET_TAG = re.compile(r"^[A-Z]{6}\+|\+\w\w$")
_SPACE = 0.14  # of the font size: wider than any kerning, narrower than a tight space


class Font(Struct, frozen=True, gc=False):
    name: str = ""
    bold: bool = False
    italic: bool = False


class Word(Struct, gc=False):
    """Text in one style on one baseline: a word, part of one, or a run of prose that needs no closer look."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: Font = Font()
    glued: bool = False  # no space parts it from the word before


class Link(Struct, gc=False):
    """Where a link leads, and its middle."""

    url: str
    x: float
    y: float


class Page(Struct, gc=False):
    """`words` are in the order drawn. `stamps` is the text that runs another way, such as up the margin."""

    number: int
    width: float
    height: float
    words: list[Word]
    stamps: str = ""
    rotation: int = 0  # degrees clockwise that turn the page, as a viewer shows it, upright
    links: list[Link] = []


@lru_cache(maxsize=1024)
def font_named(name: str) -> Font:
    name = _SUBSET_TAG.sub("", name)
    return Font(name, bool(_BOLD.search(name)), bool(_ITALIC.search(name)))


def upright(box: tuple[float, float, float, float], turns: int) -> tuple[float, ...]:
    """The page's size, then the matrix from PDF space to it, for text that runs `turns` right angles anticlockwise."""
    left, bottom, right, top = box
    width, height = right - left, top - bottom
    return (
        (width, height, 1, 0, 0, -1, -left, top),
        (height, width, 0, 1, 1, 0, -bottom, -left),
        (width, height, -1, 0, 0, 1, right, -bottom),
        (height, width, 0, -1, -1, 0, top, right),
    )[turns]


def turns_of(a: float, b: float) -> int:
    """The right angles by which a text matrix turns its text, or -1 for a diagonal, such as a watermark's."""
    if abs(b) <= 0.2 * abs(a):
        return 0 if a > 0 else 2
    if abs(a) <= 0.2 * abs(b):
        return 1 if b > 0 else 3
    return -1


def join_glyphs(glyphs: list[Word]) -> list[Word]:
    """Words from single characters. A change of style or baseline starts a new word, glued to the last."""
    words: list[Word] = []
    last = None
    for glyph in _place_accents(glyphs):
        if last:
            glyph.glued = glyph.glued and -glyph.size < glyph.left - last.right < _SPACE * max(glyph.size, last.size)
            if (
                glyph.glued
                and glyph.font is last.font
                and abs(glyph.size - last.size) < 0.1
                and abs(glyph.baseline - last.baseline) < 0.1 * last.size
            ):
                last.text += glyph.text
                last.right = glyph.right
                continue
        words.append(last := glyph)
    return words


def _place_accents(glyphs: list[Word]) -> list[Word]:
    """Compose each accent that was drawn on its own with the letter that it stands over."""
    placed = set()
    for index, accent in enumerate(glyphs):
        if accent.text not in _MARKS:
            continue
        middle = (accent.left + accent.right) / 2
        for letter in glyphs[max(0, index - (1 if accent.text == "," else 100)) : index + 8]:
            if (
                letter.left <= middle <= letter.right
                and abs(letter.baseline - accent.baseline) < 0.6 * letter.size
                and letter.text not in ACCENTS
                and (letter.text in "sStT" if accent.text == "," else letter.text.isalpha())
            ):
                letter.text = unicodedata.normalize("NFC", letter.text.replace("ı", "i") + _MARKS[accent.text])
                if index + 1 < len(glyphs):
                    glyphs[index + 1].glued = True  # unless the gap says otherwise
                placed.add(index)
                break
    return [glyph for index, glyph in enumerate(glyphs) if index not in placed] if placed else glyphs
