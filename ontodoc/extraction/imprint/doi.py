"""A paper's own DOI, among those on its page."""

import re

from ontodoc.extraction.page_features import PageFeatures
from ontodoc.normalize.identifiers import find_doi
from ontodoc.pdf.lines import Line

_DOI_START = re.compile(r"(?<![\d.])10 ?\. ?\d{4,5} ?/ ?")
# In lower case, since the same words in capitals are in the names of venues.
_NOT_OWN = re.compile(
    r"\b(?:data|dataset|code|software|archived|related|commentary)\b|[Rr]efers to|article:|[Ss]upplement|[Ss]upporting"
    r"|Data (?:are|is|[Aa]vail|[Ss]et)|Dataset|[Ee]rratum|\.[gts]\d{3}\b"
)
_REPOSITORIES = ("10.5281/", "10.5061/", "10.6084/", "10.17605/", "10.7910/", "10.17632/", "10.13039/")
_PART = re.compile(r"(?<=/elife\.\d{5})\.\d{3}$")  # eLife gives the abstract a DOI of its own
_PLACEHOLDER = re.compile(r"x{4}|n{5}|/0{5,}|1122445\.1122456")


def read_doi(page: PageFeatures, fields: set[int], embedded: str) -> tuple[str, Line | None] | None:
    """The paper's own DOI stands apart and is often repeated; a data set's or a cited work's stands in prose."""
    scores: dict[str, float] = {}
    places: dict[str, Line | None] = {}
    for index, line in enumerate(page.lines):
        if "10." not in line.text or line.size < 2:
            continue
        below = page.layout.below[index]
        for start in _DOI_START.finditer(text := _with_rest(line.text, page.lines[below].text if below >= 0 else "")):
            if start.start() < len(line.text) and (
                doi := find_doi(start[0].replace(" ", "") + text[start.end() :].partition(" ")[0])
            ):
                doi = _PART.sub("", doi)
                before = page.lines[index - 1].text if page.near.first[index] != index else ""
                is_apart = len(line.text) - len(doi) < 30 or page.cues[index] == "notice"
                score = 1 + is_apart - 2 * (index in fields) - 1.5 * bool(_NOT_OWN.search(before[-40:] + line.text))
                scores[doi] = max(scores.get(doi, -9) + 0.3, score)
                places.setdefault(doi, line)
    if stamped := find_doi(page.layout.page.stamps):
        scores[stamped] = scores.get(stamped, 0) + 0.5
    for doi in scores:
        scores[doi] += (
            2 * (doi in embedded.lower()) - doi.startswith(_REPOSITORIES) - 9 * bool(_PLACEHOLDER.search(doi))
        )
        scores[doi] -= any(other != doi and other.startswith(doi) and other[len(doi)] not in "./-" for other in scores)
    best = max(scores, key=scores.__getitem__, default=None)
    return (best, places.get(best)) if best and scores[best] > 0 else None


def _with_rest(text: str, below: str) -> str:
    """The line, with the rest of a DOI that its end cut off."""
    last, first = text.rpartition(" ")[2], below.partition(" ")[0]
    is_cut = "10." in last and (
        last[-1] in "/-_"
        or last.endswith("10.")
        or (last[-1] == "." and re.fullmatch(r"[a-z\d][\w./-]*\d[\w./-]*|\d+\.?", first))
    )
    return text + first if is_cut else text
