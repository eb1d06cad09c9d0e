"""Which spans of the byline are authors, as decided by a linear SVM over their tokens and type."""

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np

from harvest.lexicon import LOWER_CASE_NAME_WORDS, SUFFIXES, TEAM
from ontodoc.extraction.features import Floats
from ontodoc.extraction.header.grids import in_reading_order
from ontodoc.extraction.header.name_spans import ROLE, NameSpan, read_spans
from ontodoc.extraction.lexicon import GIVEN, use_of
from ontodoc.extraction.page_features import ABSTRACT, CREATOR, PageFeatures
from ontodoc.extraction.stems import Vocabulary
from ontodoc.extraction.svm import FeatureValues
from ontodoc.normalize.names import names_institution, parse_name
from ontodoc.normalize.text import fold
from ontodoc.pdf.lines import Line
from ontodoc.record import Author

_GROUP = re.compile(rf"\b{TEAM}", re.IGNORECASE)
_GROUP_LEAD = re.compile(r"^(?:on behalf of|for|and) ", re.IGNORECASE)
_TRAILING_INITIALS = re.compile(r"[a-z] (?:[A-Z]\.? ?){1,3}$")
_BARE_INITIALS = re.compile(r" [A-Z] [A-Z]$")
_DEGREE = re.compile(r"(?<!\.) (?:M\.?D|B\.?[AS]|M\.?[AS]|RN)\.?$")
_NAME_SHAPE = re.compile(r",[WI]+p?|[WAI][WAIp]{0,5}[WA]|p*WI{1,3}")
# A label such as "Supervisor:", but not "Authors:".
_OTHER_PEOPLE = re.compile(r"(?!.{0,12}(?:[Aa]ut[eh]?[ou]|[Bb]y|Name))[A-Z][a-z]+(?: [a-z]+){0,2} ?: ")
_SURE, _LIKELY, _POSSIBLE = 0.8, -0.75, -1.1  # of a line's margin


class Candidate(NamedTuple):
    span: NameSpan
    features: FeatureValues


def candidates(page: PageFeatures, margins: Floats, title: list[int], words: Vocabulary) -> list[Candidate]:
    """The spans of the likely lines, and of the lines near them that start in the same type."""
    scores = np.where(margins[:, ABSTRACT] > 0.5, -9, margins[:, CREATOR])
    scores[title] = -9
    best = page.lines[scores.argmax()]
    if (top := float(scores.max())) < _POSSIBLE:
        return []
    style = best.words[0].font, best.words[0].size
    chosen = [
        index
        for index, (line, score) in enumerate(zip(page.lines, scores.tolist(), strict=True))
        if (
            score > min(_LIKELY, top - 0.1)
            or (score > -9 and (line.words[0].font, line.words[0].size) == style and _may_hold_names(line, best))
        )
        and not (_OTHER_PEOPLE.match(line.text) or (page.cues[index] == "notice" and score < 0))
    ]
    place = {id(page.lines[index]): index for index in chosen}
    likely = [
        page.lines[index] for index in chosen if scores[index] > 0 and not names_institution(page.lines[index].text)
    ]
    spans = read_spans(in_reading_order([page.lines[index] for index in chosen], likely, page.lines))
    if not spans:
        return []
    surroundings = _Surroundings(page, scores.clip(-1.5, 1.5).tolist(), place, spans, words)
    return [surroundings.candidate(number) for number in range(len(spans))]


def _may_hold_names(line: Line, best: Line) -> bool:
    return abs(line.baseline - best.baseline) < 12 * best.size and (len(line.words) > 1 or len(line.text) < 25)


class _Surroundings:
    """What a span is compared with."""

    def __init__(
        self, page: PageFeatures, scores: list[float], place: dict[int, int], spans: list[NameSpan], words: Vocabulary
    ) -> None:
        self._sheet, self._spans, self._words = page, spans, words
        self._indexes = [place[id(span.line)] for span in spans]
        self._scores = [scores[index] for index in self._indexes]
        self._is_place = [names_institution(span.text) for span in spans]
        self._likeliest = spans[max(range(len(spans)), key=lambda n: self._scores[n] - self._is_place[n])]
        self._top = max(self._scores)
        self._by_type: dict[tuple[str, int], float] = {}  # the best margin of a line that has a span in each type
        for span, score in zip(spans, self._scores, strict=True):
            self._by_type[span.style] = max(score, self._by_type.get(span.style, -9))
        self._openers = {index: number for number, index in reversed(list(enumerate(self._indexes)))}

    def candidate(self, number: int) -> Candidate:
        span, score = self._spans[number], self._scores[number]
        shape = "".join(map(_shape, span.spaced.replace(".", ". ").split()[:6]))
        shape = shape[max(0, shape.find(",")) :]
        is_name_shaped = bool(_NAME_SHAPE.fullmatch(shape)) and not self._is_place[number]
        alike = span.style == self._likeliest.style and span.text.isupper() == self._likeliest.text.isupper()
        if is_name_shaped and alike and score > _SURE and not any(self._is_place):
            return Candidate(span, {"bias": 1, "plain name": 2, "line": 2 * score})  # most need no closer look
        names = [
            "bias",
            f"shape {shape}",
            *self._token_features(span, f"{is_name_shaped} {alike} {self._top > 0.3}"),
            *self._place_features(number, alike),
        ]
        in_type = 2 * self._by_type[span.style] * is_name_shaped
        features = dict.fromkeys(names, 1.0) | {"line": 2 * score, "lag": score - self._top, "type": in_type}
        return Candidate(span, features)

    @cached_property
    def _emails(self) -> str:
        return " ".join([line.text for line in self._sheet.lines if "@" in line.text]).lower()

    def _token_features(self, span: NameSpan, look: str) -> list[str]:
        tokens = fold(span.spaced).split()
        common = sum(token in self._words for token in tokens if len(token) > 2)
        return [
            f"name {look} {min(common, 2)}",
            f"words {min(len(span.spaced.split()), 7)}",
            f"common {min(common, 3)} {common == len(tokens)}",
            f"email {bool(self._emails)} {any(token in self._emails for token in tokens if len(token) > 3)}",
            f"marked {bool(span.markers)} {bool(self._likeliest.markers)}",
            f"long number {any(len(marker) > 2 for marker in span.markers)}",
            *(f"word {token}" for token in tokens),
            *(f"ending {token[-3:]}" for token in tokens if len(token) > 4),
        ]

    def _place_features(self, number: int, alike: bool) -> list[str]:
        span, index, layout = self._spans[number], self._indexes[number], self._sheet.layout
        line, opener, above = span.line, self._openers[index], self._openers.get(layout.above[index])
        below = layout.lines[layout.below[index]].text if layout.below[index] >= 0 else ""
        return [
            f"alike {alike} {number == opener}",
            f"alike {alike} {round(self._scores[number])}",
            f"after {span.after} {any(self._is_place[opener:number])}",
            f"place {self._is_place[number]} {names_institution(line.text)} {number == opener}",
            f"opens marked {line.is_marker(line.words[0]) or line.text[0].isdigit()}",
            f"cue {self._sheet.cues[index]}",
            f"under {above is not None and self._spans[above].after in ('line', 'gap')} {span.after}",
            f"over place {'@' in below or names_institution(below)}",
            f"row {abs(line.baseline - self._likeliest.line.baseline) < 2} {alike}",
            f"repeated {any(other.words == span.words for other in self._spans[max(0, number - 30) : number])}",
        ]


def _shape(word: str) -> str:
    if word[-1] == ",":
        return ","
    if len(word) == 1 or word[-1] == ".":
        return "I" if word[0].isupper() else "a"
    return "A" if word.isupper() else "W" if not word.islower() else "p" if word in LOWER_CASE_NAME_WORDS else "w"


def to_authors(spans: list[NameSpan], is_name: list[bool]) -> list[tuple[Author, NameSpan]]:
    """What stands beside a name and is none, such as its affiliation, becomes an aside of that name."""
    names: list[NameSpan] = []
    for span, accepted in zip(spans, is_name, strict=True):
        beside = names[-1] if names and names[-1].line is span.line else None
        if (accepted and not _is_no_person(span.text)) or (is_group(span) and (beside or accepted)):
            names.append(span)
        elif beside and (_DEGREE.fullmatch(" " + span.text) or ROLE.search(span.text)) and not beside.asides:
            beside.markers += span.markers  # they follow a degree
        elif beside:
            beside.asides.append(span.text)
    initials_last = _are_surnames_first(names)
    authors = {(name.text, *name.markers): (_author(name, initials_last), name) for name in names}
    return [(author, name) for author, name in authors.values() if author.name]


def _are_surnames_first(names: list[NameSpan]) -> bool:
    """As in "Quill M, Dandekar RK", and unlike the South Indian "Rohit M A", whose own name is the first."""
    return all(
        (_TRAILING_INITIALS.search(name.text) and not _BARE_INITIALS.search(name.text)) or is_group(name)
        for name in names
    )


def _is_no_person(text: str) -> bool:
    return bool(ROLE.search(text)) or names_institution(text) or (text.islower() and " " not in text)


def is_group(span: NameSpan) -> bool:
    return len(span.words) > 1 and bool(_GROUP.search(span.text)) and not names_institution(span.text)


def _author(name: NameSpan, initials_last: bool) -> Author:
    if is_group(name):
        return Author(_GROUP_LEAD.sub("", name.text), is_organization=True)
    text = re.sub(r"(?<=\.)(?=[^\W\d_]{2})", " ", name.text)
    if text.isupper():
        text = " ".join(word if word in SUFFIXES else word.title() for word in text.split())
    elif len(name.words) > 2:
        text = _DEGREE.sub("", text)
    text = re.sub(r"(?<=\w{3})\.$", "", text)
    if _TRAILING_INITIALS.search(text) and not initials_last and "," not in text:
        return Author(text)  # as printed
    person = parse_name(text)
    return Author(text) if person.is_organization and _is_personal(text) else person


def _is_personal(text: str) -> bool:
    """A given name and one word, as in "Pedro Company"."""
    words = fold(text).split()
    return len(words) == 2 and use_of(words[0]) == GIVEN
