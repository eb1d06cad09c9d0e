"""What the publisher prints around a paper: its DOI or arXiv id, year, venue and licence."""

import re

from ontodoc.extraction.model import Sheet
from ontodoc.normalize.identifiers import find_arxiv, find_doi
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
_YEAR = r"(?<![\d./-])((?:19[5-9]|20[0-3])\d)(?![\d/-]|[–.]\d)"
_YEAR_CUES = [
    re.compile(cue + _YEAR, re.IGNORECASE)
    for cue in (r"(?:©|copyright|\(c\)|ⓒ)\D{0,40}", r"published\b.{0,30}?", r"accepted\b.{0,25}?")
]
_NOT_THE_ISSUE = re.compile(r"[Rr]eceiv|[Ss]ubmit|[Rr]evis|[Dd]ownload|[Aa]ccessed|et al\.?, \d|(?: [a-z]+){4}")
_ANY_YEAR = re.compile(_YEAR)
_VENUE_WORD = re.compile(
    r"\b(?:proceedings|journal|transactions|conference|workshop|symposium|simpósio|revista|revue|actes|anais|zeitschrift)\b"
)
_VENUE = re.compile(rf"(?:\d+(?:st|nd|rd|th) )?(?:[A-Z][\w&.-]* ){{0,4}}(?i:{_VENUE_WORD.pattern})[^,;(|©]*")
_CITED_AS = re.compile(
    r"([A-Z][A-Za-z&.:’' -]{4,70}?),? "
    r"(?:\(?(?:19|20)\d\d\)?[,;]? ?\(?\d|\d+,? ?\((?:19|20)\d\d\)|(?i:vol(?:ume|\.) ?\d))"
)
_VENUE_START = re.compile(r"^(?:.* et al\.? |.*\w{4}\. (?=Journal|Proceedings)|In:? )")
_NO_VENUE = re.compile(
    r"[a-z]|.* of$|(?i:copyright|received|published|accepted|article|the author|(?:journal|conference|symposium)$)"
)
_VENUE_END = re.compile(
    r"\.? (?:\(?\d+\b(?!th|st|nd|rd)|(?i:vol(?:ume)?\b|pp\b|pages\b|issn|doi\b|homepage|published|https?:)).*"
)
_LICENCE_URL = re.compile(r"creativecommons\.org/(licenses/by(?:-nc)?(?:-nd|-sa)?|publicdomain/zero)/(\d\.\d)")
_LICENCE_NAME = re.compile(r"CC[ -]BY(?:[ -](?:NC|ND|SA))*\b|Creative Commons (?:Licen[cs]e )?[“\"]?Attribution")
_LICENCE_TERMS = {"nc": r"\bNC\b|Non-? ?Commercial", "nd": r"\bND\b|No-? ?Deriv", "sa": r"\bSA\b|Share-? ?Alike"}
_MARGIN = 0.11  # of the page's height, at its top and its foot


Found = tuple[str, Line | None]


def read_imprint(
    sheet: Sheet, fields: set[int], title: list[int], embedded: str
) -> dict[str, tuple[str | int, Line | None]]:
    """Values by the Record's field, each with the line that it was read from unless that was a stamp.

    `fields` are the lines of the title, byline and abstract, and `embedded` is the file's own metadata.
    """
    page = sheet.layout.page
    top = sheet.lines[title[0]].top if title else _MARGIN * page.height
    edges: list[Found] = [
        (line.text, line)
        for index, (line, length) in enumerate(
            zip(sheet.lines, sheet.near.length[sheet.near.paragraph].tolist(), strict=True)
        )
        if index not in fields and (line.baseline < top or (line.baseline > (1 - _MARGIN) * page.height and length < 5))
    ]
    notices: list[Found] = [
        (line.text, line) for line, cue in zip(sheet.lines, sheet.cues, strict=True) if cue == "notice"
    ]
    stamps: list[Found] = [(page.stamps, None)] if "arXiv" in page.stamps else []
    arxiv = next(
        ((name, line) for text, line in stamps + edges if "arXiv" in text and (name := find_arxiv(text))), None
    )
    found: dict[str, tuple[str | int, Line | None] | None] = {
        "doi": _doi(sheet, fields, embedded),
        "arxiv": arxiv,
        "year": _year(notices, edges + stamps),
        "venue": _venue(edges),
        "license": _licence(sheet),
    }
    return {name: value for name, value in found.items() if value}


def _doi(sheet: Sheet, fields: set[int], embedded: str) -> Found | None:
    """The paper's own DOI stands apart and is often repeated; a data set's or a cited work's stands in prose."""
    scores: dict[str, float] = {}
    places: dict[str, Line | None] = {}
    for index, line in enumerate(sheet.lines):
        if "10." not in line.text or line.size < 2:
            continue
        below = sheet.layout.below[index]
        for start in _DOI_START.finditer(text := _with_rest(line.text, sheet.lines[below].text if below >= 0 else "")):
            if start.start() < len(line.text) and (
                doi := find_doi(start[0].replace(" ", "") + text[start.end() :].partition(" ")[0])
            ):
                doi = _PART.sub("", doi)
                before = sheet.lines[index - 1].text if sheet.near.first[index] != index else ""
                is_apart = len(line.text) - len(doi) < 30 or sheet.cues[index] == "notice"
                score = 1 + is_apart - 2 * (index in fields) - 1.5 * bool(_NOT_OWN.search(before[-40:] + line.text))
                scores[doi] = max(scores.get(doi, -9) + 0.3, score)
                places.setdefault(doi, line)
    if stamped := find_doi(sheet.layout.page.stamps):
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


def _year(notices: list[Found], edges: list[Found]) -> tuple[int, Line | None] | None:
    """That of the issue in the running head or foot, else of the copyright, publication or acceptance."""
    dated = [
        (text, line)
        for text, line in edges
        if not _NOT_THE_ISSUE.search(text) and not (line and line.is_marker(line.words[0]))
    ]
    for pattern, texts in [(_ANY_YEAR, dated), *((cue, notices + edges) for cue in _YEAR_CUES)]:
        for text, line in texts:
            if found := pattern.search(text):
                return int(found[1]), line
    return None


def _venue(edges: list[Found]) -> Found | None:
    for text, line in edges:
        if len(text) < 200 and (
            found := _CITED_AS.match(text) or (_VENUE_WORD.search(text.lower()) and _VENUE.search(text))
        ):
            venue = _VENUE_START.sub("", _VENUE_END.sub("", found[found.lastindex or 0])).strip(" .,:-")
            if venue and not _NO_VENUE.match(venue):
                return venue, line
    return None


def _licence(sheet: Sheet) -> Found | None:
    """A Creative Commons licence, as its URL if the version is printed."""
    for index, line in enumerate(sheet.lines):
        if "reative" in line.text or "CC" in line.text:
            text = " ".join(other.text for other in sheet.lines[max(0, index - 1) : index + 4])
            if licence := _licence_in(text):
                return licence, line
    return None


def _licence_in(text: str) -> str | None:
    url, name = _LICENCE_URL.search(text.replace(" ", "")), _LICENCE_NAME.search(text)
    if url and (url[1].startswith("licenses") or not name):  # beside a licence, a waiver is for the data only
        return f"https://creativecommons.org/{url[1]}/{url[2]}/"
    if not name:
        return None
    wording = text[name.start() : name.end() + 60]
    code = "-".join(["by", *(term for term, cue in _LICENCE_TERMS.items() if re.search(cue, wording))])
    version = re.search(r"\b[1-4]\.[05]\b", wording)
    return f"https://creativecommons.org/licenses/{code}/{version[0]}/" if version else f"CC {code.upper()}"
