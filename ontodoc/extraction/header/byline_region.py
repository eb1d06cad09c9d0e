"""The part of a page where a byline could be, for a second look at a doubtful one."""

from pathlib import Path

from ontodoc.pdf import Document
from ontodoc.record import Record


def byline_region(pdf: Path, record: Record) -> list[str]:
    """The lines from just above a title down to the abstract. It parses a PDF, so call it in a worker."""
    title, abstract = (record.evidence[name].boxes if name in record.evidence else [] for name in ("title", "abstract"))
    if not title:
        return []
    number = title[0].page
    ends = [box.top for box in abstract[:1] if box.page == number and box.top > title[-1].bottom]
    top, bottom = title[0].top - 0.05, min([title[-1].bottom + 0.25, *ends])
    with Document(pdf.read_bytes()) as document:
        height = document.page(number).height
        return [line.text for line in document.lines(number) if top < line.top / height < bottom]
