"""The default reader, which also renders pages."""

import ctypes
import math
import threading
from typing import TYPE_CHECKING

import pypdfium2
import pypdfium2.raw as raw

from ontodoc.errors import InputError
from ontodoc.pdf.pdfium_skim import SkimmedText
from ontodoc.pdf.pdfium_text import PageText
from ontodoc.pdf.words import DAMAGED, ENCRYPTED, Page

if TYPE_CHECKING:
    from PIL.Image import Image

_LOCK = threading.RLock()  # PDFium is not thread-safe
_MAX_PIXELS = 5000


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
        return self._read(number, PageText)

    def skim(self, number: int) -> Page:
        return self._read(number, SkimmedText)

    def _read(self, number: int, text: type[PageText]) -> Page:
        with _LOCK:
            if not (page := raw.FPDF_LoadPage(self._pdf, number - 1)):
                raise InputError(DAMAGED)
            text_page = raw.FPDFText_LoadPage(page)
            try:
                return text(self._pdf, page, text_page).read(number)
            finally:
                raw.FPDFText_ClosePage(text_page)
                raw.FPDF_ClosePage(page)

    def metadata(self) -> dict[str, str]:
        buffer = ctypes.create_string_buffer(1024)
        entries = {}
        with _LOCK:
            for key in ("Title", "Subject", "doi"):
                if 2 < (length := raw.FPDF_GetMetaText(self._pdf, key.encode(), buffer, len(buffer))) <= len(buffer):
                    entries[key] = buffer.raw[: length - 2].decode("utf-16-le", "replace")
        return entries

    def is_scan(self, number: int) -> bool:
        with _LOCK:
            page = self._pdf[number - 1]
            boxes = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
            return bool(sum((r - x) * (t - y) for x, y, r, t in boxes) > 0.5 * math.prod(page.get_size()))

    def render(self, number: int, dpi: float, rotation: int) -> "Image":
        """A page as a viewer shows it, turned clockwise by `rotation` degrees."""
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
