"""Whether a page's own text can be read, or OCR has to stand in."""

import re
from enum import StrEnum

from ontodoc.normalize.text import fold
from ontodoc.pdf.words import Page

_NO_LETTER = re.compile(r"[\W\d_]+")
_SYMBOL = re.compile(r"[\x00-\x1f\x7f-\x9f#$%&<=>?@[\\\]^{|}~¡-¿]")
_STAMP = 150  # characters: a scan may carry as much real text, from the library that served it


class Fault(StrEnum):
    NO_TEXT = "the PDF has no text, as with a scan"
    GARBAGE = "the PDF's text is unreadable, as its fonts do not say which letters they draw"


def fault_of(page: Page) -> Fault | None:
    """Judged on a sample: most of a readable page is letters, and over a quarter of Latin letters are vowels."""
    texts = [word.text for word in page.words if word.text != "."]  # a table of contents is mostly dots
    text = "".join([text[:30] for text in texts[:: len(texts) // 30 + 1]]).replace(" ", "").replace("..", "")
    letters = fold(_NO_LETTER.sub("", text))
    if 3 * len(letters) < len(text):
        return Fault.GARBAGE if sum(map(len, texts)) >= _STAMP else Fault.NO_TEXT
    if len(text) < _STAMP and sum(map(len, texts)) < _STAMP:
        return Fault.NO_TEXT
    if len(_SYMBOL.findall(text)) > 0.17 * len(text):
        return Fault.GARBAGE
    latin = letters.encode("ascii", "ignore")
    is_latin = len(latin) > max(100, 0.8 * len(letters))
    return Fault.GARBAGE if is_latin and len(latin.translate(None, b"aeiouy")) > 0.73 * len(latin) else None
