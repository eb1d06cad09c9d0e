"""Where on a page the publisher prints."""

from ontodoc.extraction.page_features import PageFeatures
from ontodoc.pdf.lines import Line

_MARGIN = 0.11  # of the page's height, at its top and its foot

Found = tuple[str, Line | None]  # a text and its line; a stamp has none


def in_margins(page: PageFeatures, fields: set[int], title: list[int]) -> list[Found]:
    """What stands above the title, and the short paragraphs at the foot."""
    height = page.layout.page.height
    top = page.lines[title[0]].top if title else _MARGIN * height
    lengths = page.near.length[page.near.paragraph].tolist()
    return [
        (line.text, line)
        for index, (line, length) in enumerate(zip(page.lines, lengths, strict=True))
        if index not in fields and (line.baseline < top or (line.baseline > (1 - _MARGIN) * height and length < 5))
    ]
