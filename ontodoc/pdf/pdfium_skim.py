"""A page's words for reading a whole paper, which needs no superscripts but must know where a heading ends."""

import re

from ontodoc.pdf.pdfium_text import PageText, Style
from ontodoc.pdf.words import Link

_NUMBERED = re.compile(r"(\[?\d{1,4}[.\])]?) +")
_LONGEST = 150  # a longer line may be two columns drawn across


class SkimmedText(PageText):
    def _links(self) -> list[Link]:
        return []

    def _as_prose(self, text: str, start: int, first: Style, last: Style) -> bool:
        """Any line whose ends agree. A number that opens it comes apart, since it may count lines or entries."""
        number = _NUMBERED.match(text)
        if first != last or not 11 < len(text) <= _LONGEST or text.rpartition(" ")[2].isdigit():
            return False
        if text[0].isdigit() and not number:  # a section's number, before a heading in a font of its own
            return False
        rest = text[number.end() :] if number else text
        run = self._word(rest, start + len(text) - len(rest), first)
        if not 0.25 < (run.right - run.left) / (len(rest) * run.size) < (0.56 if rest[0].isupper() else 0.6):
            return False
        self._words += [self._word(number[1], start, first), run] if number else [run]
        return True
