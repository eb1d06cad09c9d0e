"""The numbers that may be a document's date, volume, issue, pages or report number."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from ontodoc.extraction.imprint.passages import Passage
from ontodoc.extraction.imprint.places import Place, code_shape, labelled, place_features
from ontodoc.extraction.imprint.spans import shape_of
from ontodoc.extraction.network import Option, steps
from ontodoc.normalize.dates import parse_date
from ontodoc.normalize.text import squeeze
from ontodoc.record import Record

_YEAR = re.compile(r"(?<![\d_])(?<!\d[./])(?:19\d\d|20[0-3]\d)(?!\d|\.\d{3})|(?<=\d[./])(?:19|20)\d\d(?![\d./])")
_FOLIO = re.compile(r"^[(\[]?([Se]?\d{1,5})[)\]]?(?: |$)|(?: )([Se]?\d{1,5})$", re.MULTILINE)
_DASH = re.compile(r" ?[-–—−‐±] ?")
_REPORT_CODE = re.compile(
    r"(?:(?i:reports?|papers?|memo|series|rapport|bericht|no\.?|nr\.?|n°|#):?\s|^(?=[A-Z]{2,}[-/]))"
    r"((?:[A-Z]+[-/ ])*[\w./–-]*\d[\w/:–-]*)",
    re.MULTILINE,
)
_RANGE = r"\d{1,4}(?: ?[-–−/] ?\d{1,4})?"
_CODES = {
    "volume": re.compile(rf"(?!0+$){_RANGE}[A-Z]?|[IVXLC]+"),
    "issue": re.compile(rf"(?!0+$)S?{_RANGE}"),
    "pages": re.compile(r"[A-Za-z]{0,4}\d+[A-Z]?(?: ?[-–—−‐±] ?[A-Za-z]?\d+)?"),
    "number": re.compile(r".*\d.*"),
}
_LOGO = "123"  # how Springer's reads


def year_options(passages: list[Passage], record: Record, stamps: str) -> list[Option]:
    """Each value is a date, as exact as it is printed. `stamps` is what runs up the margin."""
    found = []
    for passage in passages:
        for year in _YEAR.finditer(passage.text):
            span = next((span for span in passage.spans if span.start <= year.start() < span.end), None)
            if span and span.label == "date" and len(_YEAR.findall(passage.text, span.start, span.end)) == 1:
                place = Place(passage, span.start, span.end, span.probability)
            else:
                place = Place(passage, *year.span(), 0)
            date = parse_date(place.text) or year[0]
            features = [*place_features(place, record), f"label {span and span.label}", f"precision {len(date)}"]
            found.append(Option(date, year[0], features, partial(passage.boxes, *year.span())))
    if "rXiv" in stamps:
        words = stamps.partition("]")[2]
        found += [Option(date, date[:4], ["arXiv's stamp"]) for date in [parse_date(words)] if date]
    counts = Counter(option.key for option in found)
    for option in found:
        later = [int(year) - int(option.key) for year in counts if year > option.key]
        option.features.extend(
            [
                *steps("printed", counts[option.key], (2, 3, 5)),
                f"later years {min(len(later), 2)} {min(later, default=0) == 1}",
                f"earlier years {any(year < option.key for year in counts)}",
                *steps("years", len(counts), (2, 3, 5)),
                f"in title {option.key in (record.title or '')}",
                f"in DOI {option.key in (record.doi or '')}",
            ]
        )
    return found


def code_options(field: str, passages: list[Passage], record: Record) -> list[Option]:
    """For the volume, issue, pages or number."""
    places = [place for place in labelled(passages, field) if _CODES[field].fullmatch(place.text)]
    if field == "number":
        coded = [(passage, found) for passage in passages for found in _REPORT_CODE.finditer(passage.text)]
        places += [Place(passage, *found.span(1), 0) for passage, found in coded]
    values = [_DASH.sub("-", place.text).strip(" .,;:") for place in places]
    options = [
        Option(
            value,
            squeeze(value.partition("-")[0] if field == "pages" else value),
            [*place_features(place, record), f"shape {code_shape(value)}", f"in DOI {value in (record.doi or '')[7:]}"],
            partial(place.passage.boxes, place.start, place.end),
        )
        for place, value in zip(places, values, strict=True)
    ]
    options += _folios(passages, record) if field == "pages" else []
    counts = Counter(option.key for option in options)
    for option in options:
        option.features.extend(steps("printed", counts[option.key], (2, 3)) + steps("rivals", len(counts), (2, 3)))
    return [option for option in options if option.key]


def _folios(passages: list[Passage], record: Record) -> Iterator[Option]:
    """The number that the title's page has, or that a later page's number implies."""
    title = record.evidence["title"].boxes[0].page if "title" in record.evidence else 1
    opening = (
        max(title, 2)
        if passages and passages[0].page.is_sparse and "repository" in passages[0].page.all_cues
        else title
    )
    for passage in passages:
        for found in _FOLIO.finditer(passage.text) if passage.zone != "inside" or len(passage.text) < 6 else ():
            printed, later = found[1] or found[2], passage.page.layout.page.number - opening
            prefix, digits = printed.rstrip("0123456789"), printed.lstrip("Se")
            if later >= 0 and (number := int(digits) - later) > 1 and passage.text != _LOGO:
                features = [
                    f"folio {min(later, 2)} {passage.zone} {len(printed) + 2 >= len(passage.text)}",
                    f"folio {shape_of(digits)}",
                    f"folio digits {len(digits)} {number < 4}",
                    *(f"folio {feature}" for feature in passage.features),
                ]
                yield Option(
                    f"{prefix}{number}", f"{prefix}{number}".lower(), features, partial(passage.boxes, *found.span())
                )
