"""DSpace's CSV for batch metadata import."""

import codecs
import csv
import re
from collections.abc import Iterable
from typing import BinaryIO

from ontodoc.export.dspace import dspace_fields
from ontodoc.export.sparse_rows import dense_rows
from ontodoc.record import Paper

# DSpace cannot escape "||" between values or "::" before an authority key, and would keep an apostrophe that guards
# against formulas. A zero-width space serves for all three, and OntoDoc drops it when it reads the file.
_NEEDS_SPACE = re.compile(r"(?<=\|)(?=\||$)|(?<=:)(?=:)|^(?=[|=+\-@'])")


def write(papers: Iterable[Paper], out: BinaryIO, *, collection: str = "") -> None:
    """The id "+" asks DSpace for a new item in the collection."""
    rows = ({"id": "+", "collection": collection} | _cells(paper) for paper in papers)
    csv.writer(codecs.getwriter("utf-8")(out)).writerows(dense_rows(rows, ("id", "collection", "dc.title")))


def _cells(paper: Paper) -> dict[str, str]:
    fields = dspace_fields(paper.record)
    return {name: "||".join(_NEEDS_SPACE.sub("\u200b", text) for text in texts) for name, texts in fields.items()}
