"""The values that each field of an imprint may have, with the features by which to choose among them."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ontodoc.extraction.front.pages import name_likeness
from ontodoc.extraction.imprint.passages import Passage
from ontodoc.extraction.imprint.spans import shape_of
from ontodoc.extraction.lexicon import cue_of, cues_in, words_in
from ontodoc.extraction.network import Option, steps
from ontodoc.normalize.dates import parse_date
from ontodoc.normalize.text import fold, squeeze
from ontodoc.pdf.prose import join_lines
from ontodoc.record import Record

_YEAR = re.compile(r"(?<![\d_])(?<!\d[./])(?:19\d\d|20[0-3]\d)(?!\d|\.\d{3})|(?<=\d[./])(?:19|20)\d\d(?![\d./])")
_WORDED = re.compile(r"[^\W\d_][^\n]*[^\W\d_][.)]?")
_NEAR = re.compile(r"\w+|[^\w\s]")
_FOLIO = re.compile(r"^[(\[]?([Se]?\d{1,5})[)\]]?(?: |$)|(?: )([Se]?\d{1,5})$", re.MULTILINE)
_DASH = re.compile(r" ?[-–—−‐±] ?")
_SENTENCE = re.compile(r"(?<=\w{3})\. |: |\n")
_CLAUSE = re.compile(
    r"(?<=\w{4})\. |[,;:|] | [-–—/] | ?\(|\)|\n| (?i:in partial|for the degree)|(?:^| )(?:the|at|to|ao|à) "
)
_LAST_WORDS = re.compile(r"(?:^|et al\.,? |\n|\w{4}\. )((?:(?!et al)[^\d\n]){3,70}?)[\s,(]*(?:[Vv]ol\w*\.? ?)?$")
_REPORT_CODE = re.compile(r"(?i:report|paper|memo|no\.|nr\.|n°):?\s((?:[A-Z]+[-/ ])*[\w./–-]*\d[\w/–-]*)")
_RANGE = r"\d{1,4}(?: ?[-–−/] ?\d{1,4})?"
_CODES = {
    "volume": re.compile(rf"{_RANGE}[A-Z]?|[IVXLC]+"),
    "issue": re.compile(rf"S?{_RANGE}"),
    "pages": re.compile(r"[A-Za-z]{0,4}\d+[A-Z]?(?: ?[-–—−‐±] ?[A-Za-z]?\d+)?"),
    "number": re.compile(r".*\d.*"),
}
_CHANCES = (0.3, 0.6, 0.8, 0.95)
_BODIES = {"university", "institute", "press"}
_TELLING = {*_BODIES, "journal", "conference"}


class _Place(NamedTuple):
    passage: Passage
    start: int
    end: int
    chance: float  # the labeller's: 0 where it found nothing, and negated for a part of what it found

    @property
    def text(self) -> str:
        return join_lines(self.passage.text[self.start : self.end].split("\n"))


def year_options(passages: list[Passage], record: Record, stamps: str) -> list[Option]:
    """Each value is a date, as exact as it is printed. `stamps` is what runs up the margin."""
    found = []
    for passage in passages:
        for year in _YEAR.finditer(passage.text):
            span = next((span for span in passage.spans if span.start <= year.start() < span.end), None)
            if span and span.label == "date" and len(_YEAR.findall(passage.text, span.start, span.end)) == 1:
                place = _Place(passage, span.start, span.end, span.probability)
            else:
                place = _Place(passage, *year.span(), 0)
            date = parse_date(place.text) or year[0]
            features = [*_features(place, record), f"label {span and span.label}", f"precision {len(date)}"]
            found.append(Option(date, year[0], features, passage.boxes(*year.span())))
    if "rXiv" in stamps:
        words = stamps.partition("]")[2]
        found += [Option(date, date[:4], ["arXiv's stamp"], []) for date in [parse_date(words)] if date]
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


def venue_options(passages: list[Passage], record: Record, embedded: str) -> list[Option]:
    """What the labeller found, and any masthead or running head."""
    places = list(_labelled(passages, "venue"))
    places += _pieces(places, _SENTENCE) + _before_numbers(passages, places)
    is_cited = any(
        place.chance > 0.9 and place.passage.zone != "inside" and place.passage.has_volume for place in places
    )
    for passage in () if is_cited else passages:
        if passage.zone != "inside" or passage.page.is_sparse or passage.indexes[0] < 6:
            places += _whole_lines(passage, places)
    title, names = squeeze(record.title or ""), {fold(a.name).rpartition(" ")[2] for a in record.authors}
    options = _named(places, record, embedded)
    for option in options:
        option.features.extend(
            [
                f"in title {option.key[:20] in title} {len(option.key) > 12}",
                f"has author {bool(names.intersection(fold(option.value).split()))}",
            ]
        )
    return options


def publisher_options(passages: list[Passage], record: Record) -> list[Option]:
    places = list(_labelled(passages, "publisher"))
    for passage in passages:
        if passage.page.is_sparse and any(passage.page.cues(index) & _BODIES for index in passage.indexes):
            places += _whole_lines(passage, places)
    places += [piece for piece in _pieces(places, _CLAUSE) if cues_in(piece.text) & _BODIES or piece.text.isupper()]
    options = _named(sorted(places, key=lambda p: (p.passage.page.rank, p.passage.indexes[0], p.start)), record, "")
    seen: set[str] = set()
    for option in options:
        bodies = {cue for word in fold(option.value).split() if (cue := cue_of(word)) in _BODIES}
        option.features.extend(f"first {cue} {record.kind}" for cue in bodies - seen)
        option.features.append(f"repeated in {record.kind} {'printed>2' in option.features}")
        option.features.extend(f"{cue} of {record.kind}" for cue in bodies or ["nothing"])
        seen |= bodies
    return options


def code_options(field: str, passages: list[Passage], record: Record) -> list[Option]:
    """For the volume, issue, pages or number."""
    places = [place for place in _labelled(passages, field) if _CODES[field].fullmatch(place.text)]
    if field == "number":
        coded = [(passage, found) for passage in passages for found in _REPORT_CODE.finditer(passage.text)]
        places += [_Place(passage, *found.span(1), 0) for passage, found in coded]
    values = [_DASH.sub("-", place.text).strip(" .,;:") for place in places]
    options = [
        Option(
            value,
            squeeze(value.partition("-")[0] if field == "pages" else value),
            [*_features(place, record), f"shape {_shape(value)}", f"in DOI {value in (record.doi or '')[7:]}"],
            place.passage.boxes(place.start, place.end),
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
    opening = max(title, 2) if passages and "repository" in passages[0].page.all_cues else title
    for passage in passages:
        for found in _FOLIO.finditer(passage.text) if passage.zone != "inside" or len(passage.text) < 6 else ():
            printed, later = found[1] or found[2], passage.page.layout.page.number - opening
            prefix, digits = printed.rstrip("0123456789"), printed.lstrip("Se")
            if later >= 0 and (number := int(digits) - later) > 0:
                features = [
                    f"folio {min(later, 2)} {passage.zone} {len(printed) + 2 >= len(passage.text)}",
                    f"folio {shape_of(digits)}",
                    f"folio digits {len(digits)} {number < 3} {printed == '123'}",
                    *(f"folio {feature}" for feature in passage.features),
                ]
                yield Option(f"{prefix}{number}", f"{prefix}{number}".lower(), features, passage.boxes(*found.span()))


def _labelled(passages: list[Passage], label: str) -> Iterator[_Place]:
    return (
        _Place(p, span.start, span.end, span.probability) for p in passages for span in p.spans if span.label == label
    )


def _pieces(places: list[_Place], separator: re.Pattern[str]) -> list[_Place]:
    """The parts of spans that may have taken in too much."""
    known = {(id(place.passage), place.start, place.end) for place in places}
    pieces = {}
    for passage, start, end, chance in places:
        edges = [start, *(edge for cut in separator.finditer(passage.text, start, end) for edge in cut.span()), end]
        for a, b in zip(edges[::2], edges[1::2], strict=True):
            if b - a > 2 and (id(passage), a, b) not in known:
                pieces[id(passage), a, b] = _Place(passage, a, b, -chance)
    return list(pieces.values())


def _before_numbers(passages: list[Passage], known: list[_Place]) -> list[_Place]:
    """The words before a volume, where the labeller found no venue."""
    places = []
    for passage in passages:
        if passage.has_volume and all(p.passage is not passage for p in known):
            first = next(span for span in passage.spans if span.label in ("volume", "date"))
            if found := _LAST_WORDS.search(passage.text, 0, first.start):
                places.append(_Place(passage, *found.span(1), 0))
    return places


def _whole_lines(passage: Passage, known: list[_Place]) -> list[_Place]:
    """Each short line without the numbers at its ends, and the lines together."""
    lines = [found.span() for found in _WORDED.finditer(passage.text)]
    ranges = dict.fromkeys(
        [*lines, *((a[0], b[1]) for gap in (1, 2) for a, b in zip(lines, lines[gap:], strict=False))]
    )
    taken = {(place.start, place.end) for place in known if place.passage is passage}
    places = [
        _Place(passage, start, end, 0) for start, end in ranges if 3 < end - start < 100 and (start, end) not in taken
    ]
    return [place for place in places if not re.search(r"[/@©]\S|\d.*\d|©", place.text)]


def _named(places: list[_Place], record: Record, embedded: str) -> list[Option]:
    texts = [place.text.strip(" ,;:|-–") for place in places]
    keys, embedded = list(map(squeeze, texts)), squeeze(embedded)
    options = []
    for place, text, key in zip(places, texts, keys, strict=True):
        if len(key) < 2:
            continue
        words, page = words_in(text), place.passage.page
        pages = {other.passage.page.rank for other, same in zip(places, keys, strict=True) if same == key}
        line = page.lines[place.passage.lines_at(place.start, place.end)[0]]
        features = [
            *_features(place, record),
            *steps("words", len(words), (2, 3, 6, 12)),
            *steps("printed", keys.count(key), (2, 3)),
            *steps("size", line.size, (9, 11.5, 15)),
            f"on other pages {len(pages) > 1}",
            f"part of another {any(key in other and key != other for other in keys)}",
            f"embedded {key in embedded}",
            f"in DOI {len(key) > 3 and key in squeeze(record.doi or '')}",
            f"name {name_likeness(text)}",
            f"starts with name {name_likeness(' '.join(words[:2]))}",
            f"font {line.font.italic} {line.font.bold}",
            f"case {text.isupper()} {text[0].islower()} {text.count('.') > 1}",
            f"lines {place.passage.text.count(chr(10), place.start, place.end)} {place.chance > 0}",
            f"opens {cue_of(words[0])}",
            f"closes {cue_of(words[-1])}",
            *{f"has {cue}" for word in words if (cue := cue_of(word))},
            *{f"word {word}" for word in words[:8]},
            f"telling {bool(cues_in(text) & _TELLING)} {place.chance > 0.8} {page.is_sparse}",
        ]
        text = text.removeprefix("the ")
        value = text if "." in text[:-1] or text.endswith(("Inc.", "Ltd.", "Co.")) else text.rstrip(".")
        options.append(Option(value, key, features, place.passage.boxes(place.start, place.end)))
    return options


def _features(place: _Place, record: Record) -> list[str]:
    passage, start, end, chance = place
    text = passage.text
    before = [_word(token) for token in _NEAR.findall(text[max(0, start - 40) : start])[-4:]]
    after = [_word(token) for token in _NEAR.findall(text[end : end + 25])[:2]]
    following = next((span.label for span in passage.spans if span.start >= end), None)
    preceding = next((span.label for span in reversed(passage.spans) if span.end <= start), None)
    cues = [
        cue
        for word in fold(text[max(0, start - 60) : start]).split()
        if (cue := cue_of(word)) and cue not in ("function", "month")
    ]
    line = text[text.rfind("\n", 0, start) + 1 : (text + "\n").find("\n", end)]
    features = [
        *passage.features,
        *(f"line has {cue}" for cue in cues_in(line) - {"function"}),
        *steps("chance", chance, _CHANCES),
        f"labelled {chance > 0} {chance < 0} {passage.zone}",
        f"after {before[-1] if before else ''}",
        f"before {after[0] if after else ''}",
        f"between {preceding} {following}",
        f"last cue {cues[-1] if cues else None}",
        f"fills line {text[start - 1 : start] in ('', chr(10))} {text[end : end + 1] in ('', chr(10))}",
        *{f"near {word}" for word in before[:-1] + after[1:]},
    ]
    if record.venue:
        features += [f"cited with the venue {passage.has_volume}"] * (record.venue[:15].lower() in text.lower())
        features.append(f"with the venue {record.venue[:15] in text} {record.venue[-8:] in line}")
    if "title" in record.evidence and (boxes := record.evidence["title"].boxes):
        is_above = passage.page.lines[passage.indexes[0]].baseline < boxes[0].top * passage.page.height
        features.append(
            f"title's page {is_above}" if boxes[0].page == passage.page.layout.page.number else "other page"
        )
    return features


@lru_cache(maxsize=10_000)
def _word(token: str) -> str:
    return (cue_of(word := fold(token)) or word) if token.isalpha() and len(token) > 1 else shape_of(token)


def _shape(value: str) -> str:
    return "".join(map(shape_of, _NEAR.findall(value)[:3]))
