"""The default reader. It asks PDFium as little as it can: per line of prose, else per word, else per character."""

import ctypes
import math
import re
import threading
from collections import Counter
from typing import TYPE_CHECKING, Any

import pypdfium2
import pypdfium2.raw as raw

from ontodoc.errors import InputError
from ontodoc.pdf.words import ACCENTS, DAMAGED, ENCRYPTED, Font, Link, Page, Word, font_named, join_glyphs, turns_of, upright

if TYPE_CHECKING:
    from PIL.Image import Image

_LOCK = threading.RLock()  # PDFium is not thread-safe
# PDFium's line-end hyphen stands for the line break too, and it may start a new line for an accent.
_LINE = re.compile(f"[^\r\n\ufffe\x02]+(?:\r\n[{''.join(ACCENTS)}][^\r\n\ufffe\x02]*)*[\ufffe\x02]?")
_WORD = re.compile("[^ \t\xa0]+")
_ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
_PROSE = re.compile(r"[^\W\d].*? [a-z]{2,}\W? [a-z]+\W? [a-z]{2}")
_PLAIN_WORD = re.compile(r"[^\W\d]+")
_LONGEST_PROSE = 135  # a longer line may be two columns drawn across
_MAX_PIXELS = 5000


def _unchecked(function: Any, result: Any = ctypes.c_int) -> Any:
    """The same C function without ctypes' argument conversion, which takes longer than the call."""
    return ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)


_get_object = _unchecked(raw.FPDFText_GetTextObject, ctypes.c_void_p)
_get_font = _unchecked(raw.FPDFTextObj_GetFont, ctypes.c_void_p)
_get_size = _unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
_get_matrix = _unchecked(raw.FPDFText_GetMatrix)
_get_origin = _unchecked(raw.FPDFText_GetCharOrigin)
_get_box = _unchecked(raw.FPDFText_GetLooseCharBox)
_next_link = _unchecked(raw.FPDFLink_Enumerate)
_get_link_box = _unchecked(raw.FPDFLink_GetAnnotRect)
_get_unicode = _unchecked(raw.FPDFText_GetUnicode)

Style = tuple[Font, float, int, float]  # font, size, turns, baseline


class Reader:
    def __init__(self, data: bytes) -> None:
        with _LOCK:
            try:
                self._pdf = pypdfium2.PdfDocument(data)
            except pypdfium2.PdfiumError as error:
                locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
                raise InputError(ENCRYPTED if locked else DAMAGED) from error
            self._length = len(self._pdf)

    def __len__(self) -> int:
        return self._length

    def page(self, number: int) -> Page:
        with _LOCK:
            if not (page := raw.FPDF_LoadPage(self._pdf, number - 1)):
                raise InputError(DAMAGED)
            text_page = raw.FPDFText_LoadPage(page)
            try:
                return _PageText(self._pdf, page, text_page).read(number)
            finally:
                raw.FPDFText_ClosePage(text_page)
                raw.FPDF_ClosePage(page)

    def metadata(self) -> dict[str, str]:
        """The embedded title, and the entries in which publishers state the DOI."""
        buffer = ctypes.create_string_buffer(1024)
        entries = {}
        with _LOCK:
            for key in ("Title", "Subject", "doi"):
                if 2 < (length := raw.FPDF_GetMetaText(self._pdf, key.encode(), buffer, len(buffer))) <= len(buffer):
                    entries[key] = buffer.raw[: length - 2].decode("utf-16-le", "replace")
        return entries

    def is_scan(self, number: int) -> bool:
        """Whether pictures cover most of the page."""
        with _LOCK:
            page = self._pdf[number - 1]
            boxes = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
            return bool(sum((r - x) * (t - y) for x, y, r, t in boxes) > 0.5 * math.prod(page.get_size()))

    def render(self, number: int, dpi: float, rotation: int) -> "Image":
        with _LOCK:
            try:
                page = self._pdf[number - 1]
            except pypdfium2.PdfiumError as error:
                raise InputError(DAMAGED) from error
            bitmap = page.render(scale=min(dpi / 72, _MAX_PIXELS / max(page.get_size())), rotation=rotation)
            image: Image = bitmap.to_pil().convert("RGB")
            bitmap.close()
            return image

    def close(self) -> None:
        with _LOCK:
            self._pdf.close()


def render_page(data: bytes, number: int = 1, *, dpi: float = 200, rotation: int = 0) -> "Image":
    """A page as a viewer shows it, turned clockwise by `rotation` degrees, and at most 5,000 pixels a side."""
    reader = Reader(data)
    try:
        return reader.render(number, dpi, rotation)
    finally:
        reader.close()


class _PageText:
    def __init__(self, pdf: Any, page: Any, text_page: Any) -> None:
        self._pdf, self._page = pdf, page
        self._handle = ctypes.cast(text_page, ctypes.c_void_p)
        self._text = self._read_text(text_page)
        self._floats, self._x, self._y = (ctypes.c_float * 6)(), ctypes.c_double(), ctypes.c_double()
        self._point = ctypes.byref(self._x), ctypes.byref(self._y)
        self._styles: dict[int | None, Style] = {None: (Font(), 0.0, -1, 0.0)}
        self._fonts: dict[int, tuple[Font, float]] = {}
        self._turns = self._usual_turns()
        self._rotation = (self._turns - raw.FPDFPage_GetRotation(page)) % 4 * 90
        raw.FPDF_GetPageBoundingBox(page, box := raw.FS_RECTF())
        self._width, self._height, *self._matrix = upright((box.left, box.bottom, box.right, box.top), self._turns)
        self._stamps: list[str] = []

    def read(self, number: int) -> Page:
        words = [word for line in _LINE.finditer(self._text) for word in self._line(line[0], line.start())]
        return Page(number, self._width, self._height, words, " ".join(self._stamps), self._rotation, self._links())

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
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        length = max(0, raw.FPDFText_GetText(text_page, 0, count, buffer) - 1)
        text = ctypes.string_at(buffer, 2 * length).decode("utf-16-le", "replace")
        if len(text) == length == count:
            return text
        return "".join([chr(_get_unicode(self._handle, index) % 0x110000) for index in range(count)])

    def _usual_turns(self) -> int:
        votes = Counter({0: 0})
        for index in range(0, len(self._text), len(self._text) // 15 + 1):
            if self._text[index].isalnum() and _get_matrix(self._handle, index, self._floats):
                votes[turns_of(self._floats[0], self._floats[1])] += 1
        return max(0, votes.most_common(1)[0][0])

    def _line(self, text: str, offset: int) -> list[Word]:
        start, text = offset + len(text) - len(text.lstrip()), text.strip()
        if not text:
            return []
        end = start + len(text)
        first, last = self._style(start), self._style(end - 1)
        if first[2] != self._turns != last[2]:
            self._stamps.append(text)
            return []
        if _ACCENT.search(text):
            return self._glyphs(start, end)
        if first == last and len(text) < _LONGEST_PROSE and _PROSE.match(text) and not text[-1].isdigit():
            run = self._word(start, end, first)
            if 0.25 < (run.right - run.left) / (len(text) * run.size) < 0.6:
                return [run]
        words = []
        for match in _WORD.finditer(self._text, start, end):
            start, end = match.span()
            style = self._style(start)
            if self._is_uniform(match[0], start, style):
                words.append(self._word(start, end, style))
            else:
                words += self._glyphs(start, end)
        return words

    def _is_uniform(self, text: str, start: int, style: Style) -> bool:
        if style[2] != self._turns or self._style(start + len(text) - 1) != style:
            return False
        # The comma after a superscript is back in the name's style.
        return len(text) < 3 or text[-1].isalpha() or self._style(start + len(text) - 2) == style

    def _glyphs(self, start: int, end: int) -> list[Word]:
        glyphs = []
        for index in range(start, end):
            if not self._text[index].isspace() and (style := self._style(index))[2] == self._turns:
                glyphs.append(self._word(index, index + 1, style))
                glyphs[-1].glued = index > start
        return join_glyphs(glyphs)

    def _word(self, start: int, end: int, style: Style) -> Word:
        a, _, c, _, e, _ = self._matrix
        box = self._floats
        _get_origin(self._handle, start, *self._point)
        _get_box(self._handle, end - 1, box)
        left = a * self._x.value + c * self._y.value + e
        right = (box[2], box[1], -box[0], -box[3])[self._turns] + e
        text = self._text[start:end]
        return Word(text[:-1] + "-" if text[-1] in "\ufffe\x02" else text, left, right, style[3], style[1], style[0])

    def _style(self, index: int) -> Style:
        """The style of the text object that holds a character."""
        address = _get_object(self._handle, index)
        if style := self._styles.get(address):
            return style
        _get_matrix(self._handle, index, self._floats)
        _get_origin(self._handle, index, *self._point)
        a, b, c, d = self._floats[:4]
        size = _get_size(self._handle, index)
        scale = abs(a * d - b * c) / (math.hypot(a, b) or 1)
        baseline = self._matrix[1] * self._x.value + self._matrix[3] * self._y.value + self._matrix[5]
        font_address = _get_font(ctypes.c_void_p(address))
        font, correction = self._fonts.get(font_address) or self._font(font_address, index, abs(size) * scale)
        style = self._styles[address] = (
            font,
            max(0.1, round(abs(size) * scale * correction, 1)),
            turns_of(a * size, b * size),
            round(baseline, 1),
        )
        return style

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
