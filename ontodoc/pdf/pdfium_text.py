"""A page's words from PDFium, which is asked as little as will do: per line of prose, else per word or character."""

import ctypes
import math
import re
from array import array
from collections import Counter
from itertools import repeat
from typing import Any

import pypdfium2.raw as raw

from ontodoc.pdf.words import ACCENTS, UNNAMED, Font, Link, Page, Word, font_named, join_glyphs, turns_of, upright

_UNNAMED = re.compile(f"[{UNNAMED}](?<=[A-Za-z].)(?= ?[a-zı])")  # inside a word, it may be an accent
_ACCENT = re.compile(f"(?:[{''.join(ACCENTS)}]|{_UNNAMED.pattern})")
_STRAY_ACCENT = re.compile(rf"{_ACCENT.pattern}(?![^\W\d_])")  # its letter may be anywhere on the line
_ACCENTED_BREAK = re.compile(rf"\r\n(?={_ACCENT.pattern})")  # PDFium may start a new line for an accent
_PROSE = re.compile(r" [a-zà-ÿ]{2,}\W? [a-zà-ÿ]+\W? [a-zà-ÿ]{2}")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LONGEST_PROSE = 135  # a longer line may be two columns drawn across


def _unchecked(function: Any, result: Any = ctypes.c_int) -> Any:
    """The same C function without ctypes' argument conversion, which takes longer than the call."""
    return ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)


_get_text = _unchecked(raw.FPDFText_GetText)
_is_hyphen = _unchecked(raw.FPDFText_IsHyphen)
_get_object = _unchecked(raw.FPDFText_GetTextObject, ctypes.c_void_p)
_get_font = _unchecked(raw.FPDFTextObj_GetFont, ctypes.c_void_p)
_get_size = _unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
_get_matrix = _unchecked(raw.FPDFText_GetMatrix)
_get_origin = _unchecked(raw.FPDFText_GetCharOrigin)
_get_box = _unchecked(raw.FPDFText_GetLooseCharBox)
_next_link = _unchecked(raw.FPDFLink_Enumerate)
_get_link_box = _unchecked(raw.FPDFLink_GetAnnotRect)
_get_unicode = _unchecked(raw.FPDFText_GetUnicode, ctypes.c_uint)

Style = tuple[Font, float, int, float]  # font, size, turns, baseline


class PageText:
    def __init__(self, pdf: Any, page: Any, text_page: Any) -> None:
        self._pdf, self._page = pdf, page
        self._handle = ctypes.cast(text_page, ctypes.c_void_p)
        self._text = self._read_text(text_page)
        self._floats, self._x, self._y = (ctypes.c_float * 6)(), ctypes.c_double(), ctypes.c_double()
        self._at_x, self._at_y = ctypes.byref(self._x), ctypes.byref(self._y)
        self._styles: dict[int | None, Style] = {None: (Font(), 0.0, -1, 0.0)}
        self._faces: dict[tuple[float, ...], tuple[Font, float, int]] = {}
        self._fonts: dict[int, tuple[Font, float]] = {}
        self._turns = self._usual_turns()
        self._rotation = (self._turns - raw.FPDFPage_GetRotation(page)) % 4 * 90
        raw.FPDF_GetPageBoundingBox(page, box := raw.FS_RECTF())
        self._width, self._height, *self._matrix = upright((box.left, box.bottom, box.right, box.top), self._turns)
        # Which of a point's coordinates and a box's edges lie along the upright line, and in which sense.
        self._along, self._edge = self._y if self._turns % 2 else self._x, (2, 1, 0, 3)[self._turns]
        self._sense, self._shift = self._matrix[0] + self._matrix[2], self._matrix[4]
        self._words: list[Word] = []
        self._stamps: list[str] = []

    def read(self, number: int) -> Page:
        if has_accents := any(map(self._text.__contains__, ACCENTS)) or bool(_UNNAMED.search(self._text)):
            self._text = _ACCENTED_BREAK.sub("  ", self._text)
        # PDFium's own sign for a line-end hyphen stands for the line break too.
        lines = self._text.replace("\ufffe", "-\r\n")
        self._text = self._text.replace("\ufffe", "-")
        start = 0
        for line in lines.split("\r\n"):
            if text := line.strip():
                self._line(text, start + line.index(text[0]), has_accents and _ACCENT.search(text) is not None)
            start += len(line)
            start += 2 * self._text.startswith("\r\n", start)
        return Page(
            number, self._width, self._height, self._words, " ".join(self._stamps), self._rotation, self._links()
        )

    def _links(self) -> list[Link]:
        """Only the small square ones, as ORCID's icon is: asking where a link leads takes time."""
        links, place, link, box = [], ctypes.c_int(), ctypes.c_void_p(), self._floats
        page, url = ctypes.cast(self._page, ctypes.c_void_p), ctypes.create_string_buffer(256)
        a, b, c, d, e, f = self._matrix
        while _next_link(page, ctypes.byref(place), ctypes.byref(link)) and _get_link_box(link, box):
            if 5 < box[2] - box[0] < 20 and (action := raw.FPDFLink_GetAction(ctypes.cast(link, raw.FPDF_LINK))):
                url.value = b""
                raw.FPDFAction_GetURIPath(self._pdf, action, url, len(url))
                x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
                links.append(Link(url.value.decode("latin-1"), a * x + c * y + e, b * x + d * y + f))
        return links

    def _read_text(self, text_page: Any) -> str:
        """One character for each of PDFium's indexes."""
        count = max(0, raw.FPDFText_CountChars(text_page))
        buffer = array("H", bytes(4 * count + 2))
        length = max(0, _get_text(self._handle, 0, count, ctypes.c_void_p(buffer.buffer_info()[0])) - 1)
        text = buffer[:length].tobytes().decode("utf-16-le", "replace")
        if len(text) == length == count:
            return text
        text = (
            array("I", map(_get_unicode, repeat(self._handle), range(count))).tobytes().decode("utf-32-le", "replace")
        )
        # This call gives the line-end hyphen a code that a font may use too.
        return re.sub("\x02", lambda code: "\ufffe" if _is_hyphen(self._handle, code.start()) else "\x02", text)

    def _usual_turns(self) -> int:
        votes = Counter({0: 0})
        for index in range(0, len(self._text), len(self._text) // 9 + 1):
            if self._text[index].isalnum() and _get_matrix(self._handle, index, self._floats):
                votes[turns_of(self._floats[0], self._floats[1])] += 1
        return max(0, votes.most_common(1)[0][0])

    def _line(self, text: str, start: int, has_accent: bool) -> None:
        end = start + len(text)
        first, last = self._style(start), self._style(end - 1)
        if first[2] != self._turns != last[2]:
            self._stamps.append(text)
        elif not text.isascii() and 2 * len(_RIGHT_TO_LEFT.findall(text)) > len(text):
            self._right_to_left(text, start, first)
        elif has_accent and _STRAY_ACCENT.search(text):
            self._glyphs(start, end)
        elif has_accent or not self._as_prose(text, start, first, last):
            self._word_by_word(text, start, first if first is last else None, has_accent)

    def _right_to_left(self, text: str, start: int, style: Style) -> None:
        """PDFium gives such a line in the order read, which only a line that is taken whole keeps."""
        letters = [self._word(letter, start + place, style) for place, letter in enumerate(text) if letter != " "]
        left, right = min(letter.left for letter in letters), max(letter.right for letter in letters)
        self._words.append(Word(text, left, right, style[3], style[1], style[0]))

    def _as_prose(self, text: str, start: int, first: Style, last: Style) -> bool:
        """Take a line of running text whole, if its two ends agree. It may open with a heading in another font."""
        if (
            (first is not last and first[1:] != last[1:])
            or text[0].isdigit()
            or text[-1].isdigit()
            or len(text) > _LONGEST_PROSE
        ):
            return False
        # A name and its affiliation in two fonts is no prose.
        if not _PROSE.search(text) or (first[0] is not last[0] and "," in text[:30] and text[0].isupper()):
            return False
        run = self._word(text, start, first)
        if not 0.25 < (run.right - run.left) / (len(text) * run.size) < 0.6:
            return False
        if first[0] is not last[0]:
            opening, rest = text.split(" ", 1)
            self._words.append(self._word(opening, start, first))
            middle = self._style(start + len(text[: len(text) // 2].rstrip()) - 1)
            run = self._word(rest, start + len(opening) + 1, middle if middle[1:] == last[1:] else last)
        self._words.append(run)
        return True

    def _word_by_word(self, text: str, start: int, shared: Style | None, has_accent: bool) -> None:
        """`shared` is the style of the one text object that holds the whole line, if one does."""
        for word in text.replace("\xa0", " ").replace("\t", " ").split(" "):
            if word:
                style = shared or self._uniform_style(word, start)
                if style and not (has_accent and _ACCENT.search(word)):
                    self._words.append(self._word(word, start, style))
                else:
                    self._glyphs(start, start + len(word))
            start += len(word) + 1

    def _uniform_style(self, word: str, start: int) -> Style | None:
        style, length = self._style(start), len(word)
        last = self._style(start + length - 1) if length > 1 else style
        if style[2] != self._turns or last != style:
            return None
        # The comma after a superscript is back in the name's style.
        return (
            style
            if last is style or length < 3 or word[-1].isalpha() or self._style(start + length - 2) == style
            else None
        )

    def _glyphs(self, start: int, end: int) -> None:
        """Find where the style changes. Only a text with accents needs the place of every character."""
        by_letter = _ACCENT.search(self._text, start, end) is not None
        runs: list[tuple[int, int, Style]] = []
        for index in range(start, end):
            if not self._text[index].isspace() and (style := self._style(index))[2] == self._turns:
                if runs and not by_letter and runs[-1][1:] == (index, style):
                    runs[-1] = runs[-1][0], index + 1, style
                else:
                    runs.append((index, index + 1, style))
        glyphs = [self._word(self._text[first:last], first, style) for first, last, style in runs]
        for glyph, (first, _, _) in zip(glyphs[1:], runs[1:], strict=True):
            glyph.glued = not self._text[first - 1].isspace()  # unless the gap says otherwise
        self._words += join_glyphs(glyphs)

    def _word(self, text: str, start: int, style: Style) -> Word:
        _get_origin(self._handle, start, self._at_x, self._at_y)
        _get_box(self._handle, start + len(text) - 1, self._floats)
        left, right = self._sense * self._along.value, self._sense * self._floats[self._edge]
        return Word(text, left + self._shift, right + self._shift, style[3], style[1], style[0])

    def _style(self, index: int) -> Style:
        """The style of the text object that holds a character."""
        address = _get_object(self._handle, index)
        if style := self._styles.get(address):
            return style
        _get_matrix(self._handle, index, self._floats)
        a, b, c, d, x, y = self._floats[:]
        key = _get_font(ctypes.c_void_p(address)), _get_size(self._handle, index), a, b, c, d
        font, size, turns = self._faces.get(key) or self._faces.setdefault(key, self._face(index, *key))
        baseline = self._matrix[1] * x + self._matrix[3] * y + self._matrix[5]
        style = self._styles[address] = font, size, turns, (10 * baseline + 0.5) // 1 / 10
        return style

    def _face(
        self, index: int, address: int, size: float, a: float, b: float, c: float, d: float
    ) -> tuple[Font, float, int]:
        height = abs(size * (a * d - b * c)) / (math.hypot(a, b) or 1)
        font, correction = self._fonts.get(address) or self._font(address, index, height)
        return font, max(0.1, round(height * correction, 1)), turns_of(a * size, b * size)

    def _font(self, address: int, index: int, size: float) -> tuple[Font, float]:
        """A font, and what to multiply its stated size by: a nameless (Type 3) font may state any size at all."""
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(ctypes.cast(self._handle, raw.FPDF_TEXTPAGE), index, name, len(name), None)
        correction = 1.0 if name.value else self._measured_size(address, index) / (size or 1)
        font = font_named(name.value.decode("latin-1") or f"unnamed {len(self._fonts)}")
        self._fonts[address] = font, 1.0 if 0.6 < correction < 1.7 or not correction else correction
        return self._fonts[address]

    def _measured_size(self, font: int, start: int) -> float:
        """Letters are half as wide as their font's size, on average."""
        widths = []
        for index in range(start, min(len(self._text), start + 400)):
            if self._text[index].isalnum() and _get_font(ctypes.c_void_p(_get_object(self._handle, index))) == font:
                _get_box(self._handle, index, box := self._floats)
                widths.append(abs(box[1] - box[3] if self._turns % 2 else box[2] - box[0]))
        return 2 * sum(widths) / len(widths) if widths else 0.0
