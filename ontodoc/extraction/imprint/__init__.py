"""What the publisher prints around a paper: its DOI or arXiv id, year, venue and licence."""

from ontodoc.extraction.imprint.doi import read_doi
from ontodoc.extraction.imprint.licence import read_licence
from ontodoc.extraction.imprint.margins import Found, in_margins
from ontodoc.extraction.imprint.venue import read_venue
from ontodoc.extraction.imprint.year import read_year
from ontodoc.extraction.page_features import PageFeatures
from ontodoc.normalize.identifiers import find_arxiv
from ontodoc.pdf.lines import Line


def read_imprint(
    page: PageFeatures, fields: set[int], title: list[int], embedded: str
) -> dict[str, tuple[str | int, Line | None]]:
    """Values by the Record's field, each with the line that it was read from unless that was a stamp.

    `fields` are the lines of the title, byline and abstract, and `embedded` is the file's own metadata.
    """
    edges, stamped = in_margins(page, fields, title), page.layout.page.stamps
    notices: list[Found] = [
        (line.text, line) for line, cue in zip(page.lines, page.cues, strict=True) if cue == "notice"
    ]
    stamps: list[Found] = [(stamped, None)] if "arXiv" in stamped else []
    arxiv = next(
        ((name, line) for text, line in stamps + edges if "arXiv" in text and (name := find_arxiv(text))), None
    )
    found: dict[str, tuple[str | int, Line | None] | None] = {
        "doi": read_doi(page, fields, embedded),
        "arxiv": arxiv,
        "year": read_year(notices, edges + stamps),
        "venue": read_venue(edges),
        "license": read_licence(page),
    }
    return {name: value for name, value in found.items() if value}
