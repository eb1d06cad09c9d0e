"""The names that may be a document's venue or its publisher."""

import re
from functools import partial
from itertools import pairwise

from ontodoc.extraction.front.pages import name_likeness
from ontodoc.extraction.imprint.passages import Passage
from ontodoc.extraction.imprint.places import Place, labelled, place_features
from ontodoc.extraction.lexicon import cue_of, cues_in, words_in
from ontodoc.extraction.network import Option, steps
from ontodoc.normalize.text import fold, squeeze
from ontodoc.record import Record

_WORDED = re.compile(r"[^\W\d_](?:(?! / )[^\n|•])*[^\W\d_][.)]?")
_SENTENCE = re.compile(r"(?<=\w{3})\. |: |\n| [|/•] |et al\.,? |\),? ")
_CLAUSE = re.compile(
    r"(?<=\w{4})\. |[,;:|] | [-–—/] | ?\(|\)|\n| (?i:in partial|for the degree)|(?:^| )(?:the|at|to|ao|à) "
)
_LAST_WORDS = re.compile(r"(?:^|et al\.,? |\n|\w{4}\. )((?:(?!et al)[^\d\n]){3,70}?)[\s,(]*(?:[Vv]ol\w*\.? ?)?$")
_BODIES = {"university", "institute", "press"}
_TELLING = {*_BODIES, "journal", "conference"}


def venue_options(passages: list[Passage], record: Record, embedded: str) -> list[Option]:
    """What the labeller found, and any masthead or running head."""
    places = list(labelled(passages, "venue"))
    places += _pieces(places, _SENTENCE) + _before_numbers(passages, places)
    places += _joined(passages)
    is_cited = any(
        place.chance > 0.9 and place.passage.zone != "inside" and place.passage.has_volume for place in places
    )
    for passage in () if is_cited else passages:
        if passage.zone != "inside" or passage.page.is_sparse or passage.indexes[0] < 6:
            places += _whole_lines(passage, places)
    title, names = squeeze(record.title or ""), {fold(a.name).rpartition(" ")[2] for a in record.authors}
    options = _named(places, record, embedded)
    for option in options:
        long = [word for word in words_in(option.value) if len(word) > 4]
        option.features.extend(
            [
                f"in title {option.key[:20] in title} {len(option.key) > 12}",
                f"words of the title {2 * sum(word in title for word in long) > len(long)}",
                f"has author {bool(names.intersection(fold(option.value).split()))}",
            ]
        )
    return options


def publisher_options(passages: list[Passage], record: Record) -> list[Option]:
    places = list(labelled(passages, "publisher"))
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


def _pieces(places: list[Place], separator: re.Pattern[str]) -> list[Place]:
    """The parts of spans that may have taken in too much."""
    known = {(id(place.passage), place.start, place.end) for place in places}
    pieces = {}
    for passage, start, end, chance in places:
        edges = [start, *(edge for cut in separator.finditer(passage.text, start, end) for edge in cut.span()), end]
        for a, b in zip(edges[::2], edges[1::2], strict=True):
            if b - a > 2 and (id(passage), a, b) not in known:
                pieces[id(passage), a, b] = Place(passage, a, b, -chance)
    return list(pieces.values())


def _joined(passages: list[Passage]) -> list[Place]:
    """A journal that is named after a university may pass for a publisher and a venue."""
    return [
        Place(passage, a.start, b.end, b.probability)
        for passage in passages
        for a, b in pairwise(passage.spans)
        if (a.label, b.label) == ("publisher", "venue") and passage.text[a.end : b.start] == " "
    ]


def _before_numbers(passages: list[Passage], known: list[Place]) -> list[Place]:
    """The words before a volume, where the labeller found no venue."""
    places = []
    for passage in passages:
        if passage.has_volume and all(p.passage is not passage for p in known):
            first = next(span for span in passage.spans if span.label in ("volume", "date"))
            if found := _LAST_WORDS.search(passage.text, 0, first.start):
                places.append(Place(passage, *found.span(1), 0))
    return places


def _whole_lines(passage: Passage, known: list[Place]) -> list[Place]:
    """Each short line without the numbers at its ends, and the lines together."""
    lines = [found.span() for found in _WORDED.finditer(passage.text)]
    ranges = dict.fromkeys(
        [*lines, *((a[0], b[1]) for gap in (1, 2) for a, b in zip(lines, lines[gap:], strict=False))]
    )
    taken = {(place.start, place.end) for place in known if place.passage is passage}
    places = [
        Place(passage, start, end, 0) for start, end in ranges if 3 < end - start < 100 and (start, end) not in taken
    ]
    return [place for place in places if not re.search(r"[/@©]\S|\d.*\d|©", place.text)]


def _named(places: list[Place], record: Record, embedded: str) -> list[Option]:
    texts = [place.text.strip(" ,;:|-–") for place in places]
    keys, embedded = list(map(squeeze, texts)), squeeze(embedded)
    first = places[0].passage.page.lines if places else []
    links = [squeeze(line.text) for line in first if "www." in line.text]
    options = []
    for place, text, key in zip(places, texts, keys, strict=True):
        if len(key) < 2:
            continue
        words, page = words_in(text), place.passage.page
        pages = {other.passage.page.rank for other, same in zip(places, keys, strict=True) if same == key}
        line = page.lines[place.passage.lines_at(place.start, place.end)[0]]
        features = [
            *place_features(place, record),
            *steps("words", len(words), (2, 3, 6, 12)),
            *steps("printed", keys.count(key), (2, 3)),
            *steps("size", line.size, (9, 11.5, 15)),
            f"on other pages {len(pages) > 1}",
            f"part of another {any(key in other and key != other for other in keys)}",
            f"embedded {key in embedded}",
            f"in an address {len(key) > 4 and any(key in link for link in links)}",
            f"with a volume {place.passage.has_volume} {place.chance > 0}",
            f"sure under a copyright {place.chance > 0.7} {'copyright' in place.passage.cues} {page.is_sparse}",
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
        options.append(Option(value, key, features, partial(place.passage.boxes, place.start, place.end)))
    return options
