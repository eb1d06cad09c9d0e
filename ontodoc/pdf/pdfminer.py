"""The second reader: pure Python and about ten times slower, for files that PDFium reads badly."""

import io
import logging
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pdfminer.converter import PDFLayoutAnalyzer
from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdffont import PDFFont, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import resolve1
from pdfminer.utils import MATRIX_IDENTITY, Matrix, apply_matrix_pt, decode_text

from ontodoc.errors import InputError
from ontodoc.pdf.words import DAMAGED, ENCRYPTED, Link, Page, Word, font_named, join_glyphs, turns_of, upright

logging.getLogger("pdfminer").addHandler(logging.NullHandler())  # it warns of every oddity in a font


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except PDFEncryptionError as error:
        raise InputError(ENCRYPTED) from error
    except MemoryError:
        raise
    except Exception as error:  # pdfminer lets errors of any class escape from a broken file
        raise InputError(DAMAGED) from error


class Reader:
    def __init__(self, data: bytes) -> None:
        with _reporting_damage():
            self._pdf = PDFDocument(PDFParser(io.BytesIO(data)))
            self._pages = list(PDFPage.create_pages(self._pdf))
        self._resources = PDFResourceManager()

    def __len__(self) -> int:
        return len(self._pages)

    def page(self, number: int) -> Page:
        page, drawn = self._pages[number - 1], self._draw(number)
        turns = max(0, Counter(glyph[0] for glyph in drawn.glyphs).most_common(1)[0][0]) if drawn.glyphs else 0
        width, height, *numbers = upright(page.cropbox, turns)
        matrix: Any = tuple(numbers)
        glyphs, stamps, glued = [], "", False
        for direction, text, start, end, size, font in drawn.glyphs:
            if direction != turns:
                stamps += text
            elif not text.isspace():
                (left, baseline), (right, _) = apply_matrix_pt(matrix, start), apply_matrix_pt(matrix, end)
                glyphs.append(Word(text, left, right, round(baseline, 1), size, font_named(font), glued))
            glued = not text.isspace() or math.dist(start, end) < 0.1 * size
        with _reporting_damage():
            links = list(_links(page, matrix))
        return Page(number, width, height, join_glyphs(glyphs), stamps, (90 * turns - page.rotate) % 360, links)

    def skim(self, number: int) -> Page:
        return self.page(number)

    def metadata(self) -> dict[str, str]:
        with _reporting_damage():
            values = {key: resolve1(info.get(key)) for info in self._pdf.info for key in ("Title", "Subject", "doi")}
        return {key: decode_text(value) for key, value in values.items() if isinstance(value, bytes)}

    def is_scan(self, number: int) -> bool:
        left, bottom, right, top = self._pages[number - 1].cropbox
        return self._draw(number).pictured > 0.5 * (right - left) * (top - bottom)

    def close(self) -> None:
        """There is nothing to release."""

    def _draw(self, number: int) -> "_Drawing":
        drawing, page = _Drawing(self._resources), self._pages[number - 1]
        with _reporting_damage():
            drawing.begin_page(page, MATRIX_IDENTITY)
            PDFPageInterpreter(self._resources, drawing).render_contents(page.resources, page.contents)
        return drawing


class _Drawing(PDFLayoutAnalyzer):
    """Takes down each character and the area under pictures, and builds none of pdfminer's own layout."""

    def __init__(self, resources: PDFResourceManager) -> None:
        super().__init__(resources)
        self.glyphs: list[tuple[int, str, tuple[float, float], tuple[float, float], float, str]] = []
        self.pictured = 0.0

    def render_char(
        self, matrix: Matrix, font: PDFFont, size: float, scaling: float, rise: float, cid: int, *_: Any
    ) -> float:
        try:
            text = font.to_unichr(cid)
        except PDFUnicodeNotDefined:
            text = chr(cid) if cid < 32 else "\ufffd"
        advance = font.char_width(cid) * size * scaling
        a, b, c, d, *_rest = matrix
        height = abs(size * (a * d - b * c)) / (math.hypot(a, b) or 1)
        if font.fontname == "unknown":  # a Type 3 font may state any size at all, but letters are half as wide as it
            widths = [width for width in font.widths.values() if width] or [0]
            ratio = 2 * abs(font.hscale) * sum(widths) / len(widths)
            height *= 1 if 0.6 < ratio < 1.7 or not ratio else 0.9 * ratio
        start, end = apply_matrix_pt(matrix, (0, rise)), apply_matrix_pt(matrix, (advance, rise))
        name = f"unnamed {id(font)}" if font.fontname == "unknown" else str(font.fontname)
        if text:
            self.glyphs.append((turns_of(a * size, b * size), text, start, end, max(0.1, round(height, 1)), name))
        return advance

    def render_image(self, *_: Any) -> None:
        a, b, c, d, *_rest = self.ctm
        self.pictured += abs(a * d - b * c)

    def paint_path(self, *_: Any) -> None:
        """Drawings are of no use here."""


def _links(page: PDFPage, matrix: Matrix) -> Iterator[Link]:
    for annotation in map(resolve1, resolve1(page.annots) or ()):
        action = resolve1(annotation.get("A")) if isinstance(annotation, dict) else None
        if isinstance(action, dict) and isinstance(url := resolve1(action.get("URI")), bytes) and "Rect" in annotation:
            left, bottom, right, top = map(resolve1, resolve1(annotation["Rect"]))
            if abs(right - left) < 20:
                yield Link(url.decode("latin-1"), *apply_matrix_pt(matrix, ((left + right) / 2, (bottom + top) / 2)))
